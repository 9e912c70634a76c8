// Other programs, run without a shell, and the files that are installed with this one.
#pragma once

#include "files/disk.h"

#include <sys/types.h>

typedef struct tdi_launch {
    const char *const *arguments; // The first is looked for on the PATH. NULL ends them.
    const char *folder;           // Where it runs, if not here.
    int given, given_as; // A descriptor that it gets, and its number there. `given_as` is 0 for none.
} tdi_launch;

// Starts a program, which shares standard error. Returns its id, or -1.
pid_t tdi_process_start(const tdi_launch *launch, td_error *error);

// Waits for it to end, and returns whether it succeeded.
bool tdi_process_wait(pid_t process);

// The path of something beside the program's bin/, such as "include". Fails if it is not there.
bool tdi_installed_path(const char *relative, tdi_path *path, td_error *error);
