#include "step/migrations.h"

#include "base/error.h"
#include "step/builder.h"

#include <string.h>

uint32_t tdi_saved_version(const td_game *game, const char *trait) {
    uint32_t version = 1;
    for (uint32_t i = 0; i < game->migrations.count; i++) {
        const td_migration_def *migration = &game->migrations.items[i];
        version = strcmp(migration->trait->name, trait) == 0 ? migration->version : version;
    }
    return version;
}

const tdi_trait *tdi_saved_trait(const td_game *game, const char *name) {
    const tdi_trait *trait = tdi_schema_trait(&game->schema, name);
    return trait && (trait->flags & TD_TRAIT_SAVED) ? trait : NULL;
}

bool tdi_game_saves(const td_game *game) {
    for (uint32_t id = 0; id < game->schema.traits.count; id++) {
        if (game->schema.traits.items[id].flags & TD_TRAIT_SAVED) {
            return true;
        }
    }
    return false;
}

static const char *fault_of(const td_game *game, const td_migration_def *def) {
    if (!(def->trait->flags & TD_TRAIT_SAVED) || !def->trait->name) {
        return "needs a trait that is TD_SAVED and has a name of its own";
    }
    if (def->version < 2 || def->version < tdi_saved_version(game, def->trait->name)) {
        return "needs a version from 2, and no lower than that of the one before it";
    }
    if (!!def->was_named + !!def->rename + !!def->before != 1) {
        return "needs exactly one of .was_named, .rename and .before";
    }
    if (!def->rename != !def->to || (def->to && (!*def->to || strchr(def->to, '.')))) {
        return "needs .rename and .to together, and .to is a plain name";
    }
    return !def->after != !def->convert || (def->after && !def->before)
               ? "needs .before, .after and .convert together, or .before alone"
               : NULL;
}

void td_list_migration(td_builder *builder, const td_migration_def *def) {
    td_migration_def own;
    tdi_copy_def(&own, sizeof own, def);
    td_list_trait(builder, own.trait);
    if (!tdi_is_building(builder)) {
        return;
    }
    td_game *game = builder->game;
    const char *fault = fault_of(game, &own);
    if (fault) {
        td_fail(&builder->error, TD_BAD_DEFINITION, "%s: this migration of %s %s",
                tdi_where_of(own.source).text, own.trait->type_name, fault);
    } else if (!TDI_PUSH(&game->def.allocator, &game->migrations, own)) {
        tdi_out_of_memory(&builder->error);
    }
}

bool tdi_check_saves(const td_game *game, td_error *error) {
    for (uint32_t id = 0; id < game->schema.traits.count; id++) {
        const tdi_trait *trait = &game->schema.traits.items[id];
        bool is_unfit = !trait->name || (trait->flags & (TD_TRAIT_EVENT | TD_TRAIT_LOCAL));
        if ((trait->flags & TD_TRAIT_SAVED) && is_unfit) {
            return td_fail(error, TD_BAD_DEFINITION,
                           "%s: %s is TD_SAVED, so it must be a trait with a name that is not TD_LOCAL",
                           tdi_where_of(trait->declared->source).text, trait->declared->type_name);
        }
    }
    for (uint32_t i = 0; i < game->migrations.count; i++) {
        const td_migration_def *migration = &game->migrations.items[i];
        if (migration->was_named && tdi_saved_trait(game, migration->was_named)) {
            return td_fail(
                error, TD_BAD_DEFINITION, "%s: %s was named '%s', so no saved trait may have that name now",
                tdi_where_of(migration->source).text, migration->trait->type_name, migration->was_named);
        }
    }
    return true;
}
