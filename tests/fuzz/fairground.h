// A game that has every plugin and uses every part of the wire, and its folder of files.
#pragma once

#include "files/bakery.h"
#include "files/settings.h"
#include "step/game.h"

#include <tandem/player.h>
#include <tandem/plugins/characters.h>

// The props of the scene "fair". The market is scenes/market.json.
TD_TRAIT(Fair, "fairProps", TD_ENUM(td_mover, movedBy, TD_MOVED_BY_CLIENT), TD_BOOL(hasMarket, false));

// Each ends the process, with the message, unless `ok`.
void require(bool ok, const td_error *error);
void require_that(bool ok, const char *message);

void list_fairground(td_builder *b);
const td_game *fairground_game(void);

// Runs forward, talks, acts and jumps, all in 8 ticks.
td_input honest_input(int64_t tick);

// ---- Files

static const char *const FAIR_FILES[] = {"tandem.json",       "mod.json",          "scenes/market.json",
                                         "scenes/cellar.tmj", "parts/corner.json", "parts/things.tsj"};

// A path in this process's own copy of tests/fuzz/fair, with some of the examples' assets in assets/.
tdi_path fair_path(const char *relative);

// The bytes of a file of the project. Free them.
tdi_writer project_file(const char *relative);

// Zeroed, it is ready for bake_fair.
typedef struct baking {
    tdi_arena arena;
    tdi_bakery bakery;
    tdi_settings settings;
    const char *scene;
} baking;

// Reads tandem.json, and bakes the scene in `file` or, if that is NULL, all of them. Free it even if this
// fails.
bool bake_fair(baking *baked, const char *file, td_error *error);

// Adds a pyramid with a lid for each model, which spares running the measuring tool. Returns the content.
td_bytes with_stand_ins(baking *baked);

void free_baking(baking *baked);

// The content of the files as they were at the first call.
td_bytes fair_content(void);
