// A command's flags. One table gives their parsing, their checks and the text of --help:
//
//     int64_t port = 8080;
//     const tdi_option options[] = {
//         {"port", "N", "the port to listen on (default: 8080)", .integer = &port, .maximum = 65535},
//         {0},
//     };
//     tdi_exit status;
//     if (!tdi_parse_options(&(tdi_usage){&tdi_serve_command, .options = options}, argc, argv, &status)) {
//         return status;
//     }
#pragma once

#include "cli/commands.h"

#define TDI_MAX_REPEATS 1024

// The values of a flag that may be repeated.
typedef struct tdi_texts {
    const char *items[TDI_MAX_REPEATS];
    uint32_t count;
} tdi_texts;

typedef struct tdi_option {
    const char *name;       // Without its dashes. NULL ends the table.
    const char *value_name; // Such as "FILE". NULL if it takes no value.
    const char *help;

    // Where the value goes. Set one. What it holds beforehand is the default. Text points into `argv`.
    bool *flag;
    const char **text;
    tdi_texts *texts;
    int64_t *integer;
    uint64_t *natural; // Any 64-bit value.
    double *number;

    double minimum, maximum; // For an integer or a number.
    const char *needs;       // Another flag, without which this one means nothing.
} tdi_option;

// The flags that most commands share. `folder` should start as ".".
#define TDI_GAME_OPTION(folder) \
    {"game", "DIR", "the game's folder (default: the current one)", .text = (folder)}
#define TDI_JSON_OPTION(is_json) {"json", NULL, "print one JSON object", .flag = (is_json)}

typedef struct tdi_usage {
    const tdi_command *command;
    const tdi_option *options;
    const char *operand_name; // Of the one argument that it must have besides flags, if any.
    const char **operand;
    const char *notes; // Printed after the flags, if set.
} tdi_usage;

// Returns false if the command must end now with `*status`: it has printed the help, or what is wrong.
bool tdi_parse_options(const tdi_usage *usage, int argc, char **argv, tdi_exit *status);
