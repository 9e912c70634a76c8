// The rules: what in a game's code would break replays or trust.
#pragma once

#include "cli/lint/program.h"

#define TDI_MAX_PATH_SHOWN 8

typedef struct tdi_finding {
    td_source source;
    const char *rule;
    const char *subject; // The function, variable or trait at fault.
    const char *fault;   // The subject and this make a sentence.
    const char *instead;
    td_source use; // For a variable: where the simulation first uses it. The file is NULL if nothing does.
    // The functions that lead to it, outermost first. Past the limit, the outer ones are left out.
    const char *path[TDI_MAX_PATH_SHOWN];
    uint32_t path_length;
} tdi_finding;

typedef TDI_ARRAY(tdi_finding) tdi_findings;

// Lists the findings in order of file and line, with their text in the program's arena. `game` tells of the
// engine's behaviours, and is NULL if the game does not load. Returns false when memory runs out.
bool tdi_find_faults(tdi_program *program, const td_game *game, tdi_findings *findings);
