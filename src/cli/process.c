#include "cli/process.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t tdi_process_start(const tdi_launch *launch, td_error *error) {
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (!failure && launch->folder) {
        failure = posix_spawn_file_actions_addchdir_np(&actions, launch->folder);
    }
    if (!failure && launch->given_as) {
        failure = posix_spawn_file_actions_adddup2(&actions, launch->given, launch->given_as);
    }
    pid_t process = -1;
    if (!failure) {
        failure =
            posix_spawnp(&process, launch->arguments[0], &actions, NULL, (char **)launch->arguments, environ);
    }
    posix_spawn_file_actions_destroy(&actions);
    if (failure) {
        errno = failure;
        tdi_fail_io(error, "run", launch->arguments[0]);
        return -1;
    }
    return process;
}

bool tdi_process_wait(pid_t process) {
    int status;
    return TEMP_FAILURE_RETRY(waitpid(process, &status, 0)) == process && WIFEXITED(status) &&
           WEXITSTATUS(status) == 0;
}

bool tdi_installed_path(const char *relative, tdi_path *path, td_error *error) {
    tdi_path program;
    if (!realpath("/proc/self/exe", program.text)) {
        return tdi_fail_io(error, "find", "the program's own file");
    }
    *path = tdi_path_in(tdi_folder_of(tdi_folder_of(program.text).text).text, relative);
    return access(path->text, R_OK) == 0 ||
           td_fail(error, TD_IO_FAILED,
                   "%.300s is missing; run `make` in Tandem's sources, or install it again", path->text);
}
