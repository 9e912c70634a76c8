#include "mods/set.h"

#include "mods/manifest.h"
#include "scene/declare.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <tandem/plugins/characters.h>

static uint64_t next_edition(void) {
    static atomic_uint_least64_t editions;
    return ++editions;
}

static uint32_t event_id(const td_game *game, const char *name) {
    const tdi_trait *event = tdi_schema_event(&game->schema, name);
    return event ? event->id : TDI_ABSENT;
}

static bool check_prefabs(const td_game *game, const tdi_modding *modding, td_error *error) {
    for (uint32_t i = 0; i < modding->prefabs.count; i++) {
        if (!tdi_find_prefab(game, modding->prefabs.items[i], error)) {
            return tdi_error_prefix(error, "modding.prefabs[%u]: ", i);
        }
    }
    return true;
}

tdi_mod_set *tdi_mod_set_create(const td_game *game, td_bytes content, const tdi_modding *modding,
                                td_error *error) {
    tdi_mod_set *set = malloc(sizeof *set);
    if (!set) {
        tdi_out_of_memory(error);
        return NULL;
    }
    *set = (tdi_mod_set){.game = game,
                         .content = content,
                         .modding = *modding,
                         .edition = next_edition(),
                         .has_characters = tdi_game_lists(game, &td_characters_plugin),
                         .events = {event_id(game, "joined"), event_id(game, "left"),
                                    event_id(game, "interacted"), event_id(game, "contact")}};
    if (!tdi_list_rows(&set->rows, game, modding, error) || !check_prefabs(game, modding, error)) {
        tdi_error_prefix(error, "tandem.json: ");
        free(set);
        return NULL;
    }
    return set;
}

static void free_mod(tdi_mod *mod) {
    if (mod) {
        TDI_FREE_ARRAY(&tdi_heap, &mod->archetypes);
        tdi_arena_free(&mod->arena);
        free(mod);
    }
}

void tdi_mod_set_destroy(tdi_mod_set *set) {
    for (uint32_t i = 0; set && i < set->count; i++) {
        free_mod(set->mods[i]);
    }
    free(set);
}

static bool check_company(const tdi_mod_set *set, uint32_t slot, const tdi_mod *mod, td_error *error) {
    const char *path = mod->code->manifest_path.text;
    for (uint32_t i = 0; i < set->count; i++) {
        const tdi_mod *other = i == slot ? NULL : set->mods[i];
        if (other && strcmp(other->name, mod->name) == 0) {
            return td_fail(error, TD_BAD_DATA, "%.200s: a mod named '%s' is loaded already, from %.160s",
                           path, mod->name, other->code->manifest_path.text);
        }
        if (other && other->is_gamemode && mod->is_gamemode) {
            return td_fail(error, TD_BAD_DATA, "%.200s: a room has one gamemode, and '%s' is that already",
                           path, other->name);
        }
    }
    return true;
}

bool tdi_mod_set_put(tdi_mod_set *set, uint32_t slot, const tdi_mod_code *code, const char *name,
                     td_error *error) {
    tdi_mod *mod = malloc(sizeof *mod);
    if (!mod) {
        return tdi_out_of_memory(error);
    }
    *mod = (tdi_mod){.code = code, .edition = next_edition(), .arena.allocator = &tdi_heap};
    if (!tdi_read_manifest(set, mod, name, error) || !check_company(set, slot, mod, error)) {
        free_mod(mod);
        return false;
    }
    free_mod(set->mods[slot]);
    set->mods[slot] = mod;
    set->count = slot < set->count ? set->count : slot + 1;
    set->edition = next_edition();
    return true;
}

const tdi_mod *tdi_find_mod(const tdi_mod_set *set, const char *name) {
    for (uint32_t i = 0; i < set->count; i++) {
        if (set->mods[i] && strcmp(set->mods[i]->name, name) == 0) {
            return set->mods[i];
        }
    }
    return NULL;
}

const tdi_archetype *tdi_find_archetype(const tdi_mod *mod, const char *name) {
    for (uint32_t i = 0; i < mod->archetypes.count; i++) {
        if (strcmp(mod->archetypes.items[i].name, name) == 0) {
            return &mod->archetypes.items[i];
        }
    }
    return NULL;
}
