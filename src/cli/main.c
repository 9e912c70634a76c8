// The `tandem` program: finds the command and runs it.
#include "base/error.h"
#include "cli/commands.h"
#include "files/disk.h"

#include <stdio.h>
#include <string.h>

static const tdi_command *const commands[] = {
    &tdi_create_command, &tdi_add_command,        &tdi_test_command,    &tdi_lint_command,
    &tdi_build_command,  &tdi_dev_command,        &tdi_serve_command,   &tdi_simulate_command,
    &tdi_replay_command, &tdi_screenshot_command, &tdi_measure_command, &tdi_bots_command,
    &tdi_token_command,
};

static void print_help(FILE *to) {
    (void)fprintf(to, "Usage: tandem COMMAND [flags]\n\n");
    for (size_t i = 0; i < TDI_COUNT(commands); i++) {
        (void)fprintf(to, "  %-12s%s\n", commands[i]->name, commands[i]->summary);
    }
    (void)fprintf(
        to, "\n`tandem COMMAND --help` lists a command's flags. `tandem --version` names this build.\n");
}

static tdi_exit run_command(int argc, char **argv) {
    tdi_suggestion suggestion = {.typed = argv[0]};
    for (size_t i = 0; i < TDI_COUNT(commands); i++) {
        if (strcmp(commands[i]->name, argv[0]) == 0) {
            return commands[i]->run(argc, argv);
        }
        tdi_suggestion_offer(&suggestion, commands[i]->name);
    }
    tdi_suggestion_offer(&suggestion, "--version");
    tdi_suggestion_offer(&suggestion, "--help");
    td_error error;
    td_fail(&error, TD_BAD_DATA, "there is no command '%.64s'%s", argv[0],
            suggestion.best ? "" : "; see 'tandem --help'");
    tdi_error_suggest(&error, &suggestion);
    return tdi_complain(&error);
}

int main(int argc, char **argv) {
    tdi_exit status = TDI_EXIT_OK;
    if (argc < 2) {
        print_help(stderr);
        status = TDI_EXIT_BAD_INPUT;
    } else if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        print_help(stdout);
    } else if (strcmp(argv[1], "--version") == 0) {
        printf("tandem %s (build %s)\n", td_version(), td_build());
    } else {
        status = run_command(argc - 1, argv + 1);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        td_error error;
        tdi_fail_io(&error, "write to", "standard output");
        status = tdi_complain(&error);
    }
    return (int)status;
}
