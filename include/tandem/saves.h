// Saves. A TD_SAVED trait on a player's seat is in that player's save, and one on TD_ROOT is in the room's.
// On any other entity it is an error, and a TD_REF is never saved. docs/saves.md has the rest.
//
//     TD_TRAIT(Purse, "purse", TD_SAVED, TD_OWNER_ONLY, TD_U32(coins, 0));
//
//     TD_SET(world, td_seat(world, player), Purse, .coins = 5);
//
// A seat has what its save held by the time that td_joined is heard, and TD_ROOT by the first step. A room
// saves itself and all its players as they were at the end of one step, together or not at all. A leaver's
// save is their seat as it was before the step in which td_left is heard.
//
// Adding, removing, reordering or widening a field needs nothing more. Any other change needs a migration:
//
//     TD_MIGRATION(b, Purse, 2, .rename = "gold", .to = "coins");
#pragma once

#include "game.h"

/// Fills `after`, which starts at its defaults. Its strings must be literals, or come from `before`.
typedef void td_convert_fn(const void *before, void *after);

/// One change that brings a saved trait up to `version`. Set one of `was_named`, `rename` and `before`.
typedef struct td_migration_def {
    uint32_t size;
    const td_trait *trait;
    uint32_t version; ///< From 2: a trait without migrations is at version 1.

    const char *was_named; ///< The trait's name until this version.

    const char *rename; ///< A field's name until this version. A record's field is "stacks.amount",
    const char *to;     ///< and its new name is then just "count".

    const td_trait *before; ///< A TD_RECORD of the fields that are taken out of the save,
    const td_trait *after;  ///< and one of those that `convert` puts in. Without these two they are dropped.
    td_convert_fn *convert;

    td_source source;
} td_migration_def;

/// Lists the trait `T` and a migration. List them oldest first, and keep them for as long as a save may need
/// them. Several may share a version. A build refuses a save whose version of a trait is above its own.
#define TD_MIGRATION(builder, T, version_, ...)                                      \
    td_list_migration(builder, &(td_migration_def){.size = sizeof(td_migration_def), \
                                                   .trait = TD_TRAIT_OF(T),          \
                                                   .version = (version_),            \
                                                   .source = TD_HERE,                \
                                                   __VA_ARGS__})
TD_API void td_list_migration(td_builder *builder, const td_migration_def *def);
