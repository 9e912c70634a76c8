// What `create` and the `add` commands share: writing files from templates, all of them or none.
#pragma once

#include "cli/commands.h"
#include "cli/project.h"
#include "files/changes.h"

// A word in a template's text or file names, and what takes its place.
typedef struct tdi_blank {
    const char *word, *value;
} tdi_blank;

typedef struct tdi_scaffold {
    const char *folder; // The game's.
    tdi_arena arena;
    tdi_changes changes;
    tdi_names written;   // The new files, from the game's folder.
    const char *changed; // The file that holds TD_GAME, from the game's folder, once it has been added to.
    int lock;
    td_error error;
} tdi_scaffold;

void tdi_scaffold_begin(tdi_scaffold *scaffold, const char *folder);

// Waits for any other addition to the game to end, and opens its code. The caller closes the project.
tdi_project *tdi_scaffold_open_game(tdi_scaffold *scaffold);

// Writes the files of templates/`name` into `within`, a folder from the game's. `blanks` ends with a zeroed
// one. A name that starts with "dot-" starts with "." instead, so that it does not take effect among the
// templates.
bool tdi_scaffold_write(tdi_scaffold *scaffold, const char *name, const char *within,
                        const tdi_blank *blanks);

// Writes a template's C files beside the game's TD_GAME block, includes `stem`.h there, and adds the
// statement `macro(builder, symbol);` to it. Then builds the game again, to be sure of it.
bool tdi_scaffold_add_code(tdi_scaffold *scaffold, const td_game *game, const char *name,
                           const tdi_blank *blanks, const char *stem, const char *macro, const char *symbol);

// Undoes everything unless `ok`, prints what was done or the error, and frees the scaffold. `next` is advice
// on what to do now, for people.
tdi_exit tdi_scaffold_end(tdi_scaffold *scaffold, bool ok, bool is_json, const char *name, const char *next);
