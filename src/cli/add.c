// `tandem add KIND`: finds the kind's own command and runs it.
#include "base/error.h"
#include "base/memory.h"
#include "cli/commands.h"

#include <stdio.h>
#include <string.h>

// Each is named "add KIND".
static const tdi_command *const kinds[] = {&tdi_add_behaviour_command, &tdi_add_scene_command,
                                           &tdi_add_asset_command, &tdi_add_mod_command};

static const char *kind_of(const tdi_command *command) {
    return command->name + strlen("add ");
}

static void print_help(FILE *to) {
    (void)fprintf(to, "Usage: tandem add KIND ...\n%s\n\n", tdi_add_command.summary);
    for (size_t i = 0; i < TDI_COUNT(kinds); i++) {
        (void)fprintf(to, "  %-12s%s\n", kind_of(kinds[i]), kinds[i]->summary);
    }
    (void)fprintf(to, "\n`tandem add KIND --help` lists a kind's flags.\n");
}

static tdi_exit add(int argc, char **argv) {
    if (argc < 2) {
        print_help(stderr);
        return TDI_EXIT_BAD_INPUT;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        print_help(stdout);
        return TDI_EXIT_OK;
    }
    tdi_suggestion suggestion = {.typed = argv[1]};
    for (size_t i = 0; i < TDI_COUNT(kinds); i++) {
        if (strcmp(kind_of(kinds[i]), argv[1]) == 0) {
            return kinds[i]->run(argc - 1, argv + 1);
        }
        tdi_suggestion_offer(&suggestion, kind_of(kinds[i]));
    }
    td_error error;
    td_fail(&error, TD_BAD_DATA, "'%.64s' is not a kind of thing to add%s", argv[1],
            suggestion.best ? "" : "; see 'tandem add --help'");
    tdi_error_suggest(&error, &suggestion);
    return tdi_complain(&error);
}

const tdi_command tdi_add_command = {"add", "Adds something to a game, and lists it there.", add};
