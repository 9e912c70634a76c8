// Building a game, and looking things up in it.
#include "base/error.h"
#include "schema/record.h"
#include "step/builder.h"
#include "step/migrations.h"
#include "step/writes.h"

#include <tandem/prediction.h>
#include <tandem/transform.h>

static void list_core_traits(td_builder *b) {
    TD_LIST_TRAIT(b, td_transform);
    TD_LIST_TRAIT(b, td_teleports);
    TD_LIST_TRAIT(b, td_velocity);
    TD_LIST_TRAIT(b, td_authority);
    TD_LIST_TRAIT(b, td_predicted);
    TD_LIST_TRAIT(b, td_spawn_key);
    TD_LIST_TRAIT(b, td_vanished);
    TD_LIST_TRAIT(b, td_accepted);
    TD_LIST_TRAIT(b, td_refused);
    TD_LIST_TRAIT(b, tdi_refusals);
    TD_LIST_TRAIT(b, td_player);
    TD_LIST_TRAIT(b, td_control);
    TD_LIST_TRAIT(b, td_input);
    TD_LIST_TRAIT(b, td_joined);
    TD_LIST_TRAIT(b, td_left);
    TD_LIST_TRAIT(b, td_identity);
    TD_LIST_TRAIT(b, td_presence);
    TD_LIST_TRAIT(b, td_viewpoint);
}

static void build_plugin(td_builder *builder, const td_plugin *plugin) {
    builder->plugin = plugin;
    if (plugin->options) {
        td_list_trait(builder, plugin->options);
    }
    plugin->build(builder);
}

td_game *tdi_game_build(const td_game_def *def, const td_plugin *core, td_error *error) {
    td_game_def own;
    tdi_copy_def(&own, sizeof own, def);
    if (own.abi != TD_ABI) {
        td_fail(error, TD_BAD_DEFINITION,
                "the game was compiled for another release of Tandem; build it again");
        return NULL;
    }
    td_game *game = tdi_alloc(&own.allocator, sizeof *game);
    if (!game) {
        tdi_out_of_memory(error);
        return NULL;
    }
    game->def = own;
    game->def.build_id = own.build_id ? own.build_id : "";
    game->arena.allocator = game->schema.allocator = &game->def.allocator;

    td_builder builder = {.game = game};
    list_core_traits(&builder);
    td_use_plugin(&builder, core, (td_props){0}, core->source);
    own.build(&builder);
    for (uint32_t i = 0; i < game->plugins.count && tdi_is_building(&builder); i++) {
        build_plugin(&builder, game->plugins.items[i].plugin);
    }
    if (!tdi_error_pass(error, &builder.error) || !tdi_check_saves(game, error)) {
        td_game_destroy(game);
        return NULL;
    }
    return game;
}

void td_game_destroy(td_game *game) {
    if (!game) {
        return;
    }
    td_allocator allocator = game->def.allocator;
    tdi_schema_free(&game->schema);
    tdi_arena_free(&game->arena);
    TDI_FREE_ARRAY(&allocator, &game->plugins);
    TDI_FREE_ARRAY(&allocator, &game->systems);
    TDI_FREE_ARRAY(&allocator, &game->behaviours);
    TDI_FREE_ARRAY(&allocator, &game->listers);
    TDI_FREE_ARRAY(&allocator, &game->views);
    TDI_FREE_ARRAY(&allocator, &game->guards);
    TDI_FREE_ARRAY(&allocator, &game->migrations);
    TDI_FREE_ARRAY(&allocator, &game->interest_rules);
    TDI_FREE_ARRAY(&allocator, &game->hooks);
    TDI_FREE_ARRAY(&allocator, &game->scenes);
    TDI_FREE_ARRAY(&allocator, &game->prefabs);
    tdi_free(&allocator, game);
}

const char *tdi_phase_name(td_phase phase) {
    static const char *const names[TD_PHASE_COUNT] = {"input", "motion", "rules", "physics"};
    return names[phase];
}

bool tdi_game_lists(const td_game *game, const td_plugin *plugin) {
    for (uint32_t i = 0; i < game->plugins.count; i++) {
        if (game->plugins.items[i].plugin == plugin) {
            return true;
        }
    }
    return false;
}

const tdi_behaviour *tdi_behaviour_of(const td_game *game, uint32_t trait_id) {
    for (uint32_t i = 0; i < game->behaviours.count; i++) {
        if (game->behaviours.items[i].trait_id == trait_id) {
            return &game->behaviours.items[i];
        }
    }
    return NULL;
}

const char *tdi_game_callback(const td_game *game, const tdi_trait *trait, const char *name,
                              td_error *error) {
    const tdi_behaviour *behaviour = tdi_behaviour_of(game, trait->id);
    if (!behaviour || behaviour->def.trust != TD_CLIENT) {
        td_fail(error, TD_BAD_CALL,
                "'%s' is not a Client behaviour, so it cannot carry a callback; make the consequence "
                "a trait or an event",
                tdi_title(trait->declared));
        return NULL;
    }
    tdi_suggestion suggestion = {.typed = name};
    const char *const *offered = behaviour->def.callbacks;
    for (uint32_t i = 0; i < TD_MAX_CALLBACKS && offered[i]; i++) {
        if (strcmp(offered[i], name) == 0) {
            return offered[i];
        }
        tdi_suggestion_offer(&suggestion, offered[i]);
    }
    td_fail(error, TD_BAD_CALL, "the behaviour '%s' has no callback '%s'", behaviour->def.name, name);
    tdi_error_suggest(error, &suggestion);
    return NULL;
}

const td_scene_def *tdi_find_scene_def(const tdi_scene_list *list, const char *name) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].name, name) == 0) {
            return &list->items[i];
        }
    }
    return NULL;
}

// ---- Naming the plugin that is missing

bool tdi_advise_listing(const td_game *game, const td_plugin *plugin, td_error *error) {
    return tdi_error_append(error, "; add TD_USE_PLUGIN(b, %s) to the game in %s", plugin->symbol,
                            tdi_where_of((td_source){game->def.source.file, 0}).text);
}

static const td_plugin *search_catalogue(const td_game *game, const td_plugin *const *at,
                                         const td_plugin *const *end, td_builder *probe) {
    for (; at != end; at++) {
        if (!tdi_game_lists(game, *at)) {
            build_plugin(probe, *at);
            if (probe->has_found) {
                return *at;
            }
        }
    }
    return NULL;
}

// The plugin that would list what `probe` seeks, if the game's code or the engine has one.
static const td_plugin *search_catalogues(const td_game *game, td_builder probe) {
    const td_plugin *plugin = search_catalogue(game, game->def.catalogue, game->def.catalogue_end, &probe);
    return plugin ? plugin : search_catalogue(game, TD_CATALOGUE_, TD_CATALOGUE_END_, &probe);
}

const td_plugin *tdi_unlisted_owner(const td_game *game, const char *name) {
    return search_catalogues(game, (td_builder){.sought_name = name});
}

static bool blame_unlisted_plugin(const td_game *game, td_builder probe, const char *name, td_error *error) {
    const td_plugin *plugin = search_catalogues(game, probe);
    if (plugin) {
        td_fail(error, TD_BAD_SCENE, "'%s' belongs to the plugin '%s', which the game does not list", name,
                plugin->name);
        tdi_advise_listing(game, plugin, error);
    }
    return plugin != NULL;
}

const tdi_behaviour *tdi_game_behaviour(const td_game *game, const char *name, td_error *error) {
    for (uint32_t i = 0; i < game->behaviours.count; i++) {
        if (strcmp(game->behaviours.items[i].def.name, name) == 0) {
            return &game->behaviours.items[i];
        }
    }
    if (error && !blame_unlisted_plugin(game, (td_builder){.sought_name = name}, name, error)) {
        tdi_suggestion suggestion = {.typed = name};
        for (uint32_t i = 0; i < game->behaviours.count; i++) {
            tdi_suggestion_offer(&suggestion, game->behaviours.items[i].def.name);
        }
        td_fail(error, TD_BAD_SCENE, "there is no behaviour '%s'", name);
        tdi_error_suggest(error, &suggestion);
    }
    return NULL;
}

const tdi_trait *tdi_game_trait(const td_game *game, const char *name, td_error *error) {
    const tdi_trait *trait = tdi_schema_trait(&game->schema, name);
    if (!trait && error && !blame_unlisted_plugin(game, (td_builder){.sought_name = name}, name, error)) {
        tdi_suggestion suggestion = {.typed = name};
        for (uint32_t i = 0; i < game->schema.traits.count; i++) {
            const tdi_trait *other = &game->schema.traits.items[i];
            if (other->name && !(other->flags & TD_TRAIT_EVENT)) {
                tdi_suggestion_offer(&suggestion, other->name);
            }
        }
        td_fail(error, TD_BAD_SCENE, "there is no trait '%s'", name);
        tdi_error_suggest(error, &suggestion);
    }
    return trait;
}

const tdi_trait *tdi_game_find_trait(const td_game *game, const td_trait *trait, td_error *error) {
    const tdi_trait *found = tdi_schema_find(&game->schema, trait, error);
    if (!found && error && error->status == TD_BAD_CALL) {
        blame_unlisted_plugin(game, (td_builder){.sought_trait = trait}, tdi_title(trait), error);
    }
    return found;
}
