// The commands of the `tandem` program. Each lives in a file of its name, and main.c lists them.
#pragma once

#include <tandem/base.h>

typedef enum tdi_exit {
    TDI_EXIT_OK = 0,
    TDI_EXIT_CHECK_FAILED = 1, // The check that was asked for.
    TDI_EXIT_BAD_INPUT = 2,    // Or bad usage.
} tdi_exit;

typedef struct tdi_command {
    const char *name;
    const char *summary; // One line, for --help.
    // `argv[0]` is the command's name.
    tdi_exit (*run)(int argc, char **argv);
} tdi_command;

extern const tdi_command tdi_add_command, tdi_bots_command, tdi_build_command, tdi_create_command,
    tdi_dev_command, tdi_lint_command, tdi_measure_command, tdi_replay_command, tdi_screenshot_command,
    tdi_serve_command, tdi_simulate_command, tdi_test_command, tdi_token_command;

// What `add` can add.
extern const tdi_command tdi_add_asset_command, tdi_add_behaviour_command, tdi_add_mod_command,
    tdi_add_scene_command;

// Prints the error on standard error, and returns TDI_EXIT_BAD_INPUT.
tdi_exit tdi_complain(const td_error *error);
