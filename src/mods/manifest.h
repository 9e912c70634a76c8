// mod.json. docs/mods.md describes it.
#pragma once

#include "mods/set.h"

// Fills in a mod from the manifest of its `code`. `name` is the one that it must have, or NULL.
bool tdi_read_manifest(const tdi_mod_set *set, tdi_mod *mod, const char *name, td_error *error);

// Reads one member of "archetypes". `world` is one of the set's game, to try it in.
bool tdi_read_archetype(const tdi_mod_set *set, tdi_mod *mod, td_world *world, const tdi_at *at,
                        tdi_archetype *archetype);
