// Listing a game's parts, and checking each as it comes.
#include "step/builder.h"

#include "base/error.h"
#include "schema/named.h"
#include "schema/names.h"
#include "schema/record.h"

#define APPEND(builder, array, ...) \
    (TDI_PUSH(&(builder)->game->def.allocator, array, __VA_ARGS__) || tdi_out_of_memory(&(builder)->error))

static void note_if_sought(td_builder *builder, const td_trait *trait, const char *name) {
    builder->has_found |= builder->sought_trait
                              ? tdi_same_declaration(builder->sought_trait, trait)
                              : name && builder->sought_name && strcmp(name, builder->sought_name) == 0;
}

// The trait's id, or TDI_ABSENT if it was not listed.
static uint32_t list_trait(td_builder *builder, const td_trait *trait, const char *lent_name) {
    note_if_sought(builder, trait, lent_name ? lent_name : trait->name);
    if (!tdi_is_building(builder) ||
        !tdi_schema_add(&builder->game->schema, trait, lent_name, &builder->error)) {
        return TDI_ABSENT;
    }
    td_game *game = builder->game;
    if (game->listers.count < game->schema.traits.count &&
        !APPEND(builder, &game->listers, builder->plugin)) {
        return TDI_ABSENT;
    }
    return tdi_schema_find(&game->schema, trait, NULL)->id;
}

void td_list_trait(td_builder *builder, const td_trait *trait) {
    list_trait(builder, trait, NULL);
}

void tdi_list_hooks(td_builder *builder, const tdi_hooks *hooks) {
    (void)(tdi_is_building(builder) && APPEND(builder, &builder->game->hooks, hooks));
}

// ---- Plugins

static bool keep_options(td_builder *builder, tdi_listed_plugin *listed, td_props options, td_source source) {
    const td_plugin *plugin = listed->plugin;
    if (!plugin->options || !tdi_same_declaration(plugin->options, options.trait)) {
        return td_fail(&builder->error, TD_BAD_DEFINITION, "%s: the plugin '%s' takes %s, not %s",
                       tdi_where_of(source).text, plugin->name,
                       plugin->options ? plugin->options->type_name : "no options", options.trait->type_name);
    }
    TDI_RECORD(record, options.trait);
    td_field_set passed;
    if (!tdi_props_resolve(options, record, &passed, &builder->error) ||
        !tdi_check_fields(options.trait, record, passed, &builder->error)) {
        return tdi_error_prefix(&builder->error, "%s: ", tdi_where_of(source).text);
    }
    tdi_writer writer = {.allocator = &builder->game->def.allocator};
    tdi_put_named(&writer, options.trait, record, passed);
    listed->options.data =
        writer.failed ? NULL : tdi_arena_copy(&builder->game->arena, writer.data, writer.size);
    listed->options.size = writer.size;
    tdi_writer_free(&writer);
    return listed->options.data || tdi_out_of_memory(&builder->error);
}

void td_use_plugin(td_builder *builder, const td_plugin *plugin, td_props options, td_source source) {
    if (!tdi_is_building(builder) ||
        !tdi_check_name(TDI_PLUGIN_NAME, "plugin", plugin->name, plugin->source, &builder->error)) {
        return;
    }
    if (builder->plugin) {
        td_fail(&builder->error, TD_BAD_DEFINITION, "%s: only the game lists plugins; a plugin says TD_NEEDS",
                tdi_where_of(source).text);
        return;
    }
    td_game *game = builder->game;
    for (uint32_t i = 0; i < game->plugins.count; i++) {
        const td_plugin *other = game->plugins.items[i].plugin;
        if (other == plugin) {
            td_fail(&builder->error, TD_BAD_DEFINITION, "%s: the plugin '%s' is already listed",
                    tdi_where_of(source).text, plugin->name);
            return;
        }
        if (strcmp(other->name, plugin->name) == 0) {
            tdi_fail_twice("plugin", plugin->name, other->source, plugin->source, &builder->error);
            return;
        }
    }
    tdi_listed_plugin listed = {.plugin = plugin};
    if ((options.trait && !keep_options(builder, &listed, options, source)) ||
        !APPEND(builder, &game->plugins, listed)) {
        return;
    }
    tdi_listed_plugin *at = &game->plugins.items[game->plugins.count - 1];
    for (; plugin->is_engine && at > game->plugins.items && !at[-1].plugin->is_engine; at--) {
        at[0] = at[-1];
    }
    *at = listed;
}

void td_needs(td_builder *builder, const td_plugin *plugin) {
    if (tdi_is_building(builder) && !tdi_game_lists(builder->game, plugin)) {
        td_fail(&builder->error, TD_BAD_DEFINITION,
                "%s%s%s needs the plugin '%s', which the game does not list",
                builder->plugin ? "the plugin '" : "the game", builder->plugin ? builder->plugin->name : "",
                builder->plugin ? "'" : "", plugin->name);
        tdi_advise_listing(builder->game, plugin, &builder->error);
    }
}

// ---- What plugins list

static bool is_in_plugin(td_builder *builder, const char *kind, const char *name, td_source source) {
    return builder->plugin ||
           td_fail(&builder->error, TD_BAD_DEFINITION, "%s: the %s '%s' must be listed inside a TD_PLUGIN",
                   tdi_where_of(source).text, kind, name);
}

static const char *TD_PRINTF(2, 3) keep_text(td_builder *builder, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *text = tdi_arena_format(&builder->game->arena, format, values);
    va_end(values);
    if (!text) {
        tdi_out_of_memory(&builder->error);
    }
    return text;
}

static bool check_system(td_builder *builder, const td_system_def *def) {
    if (!tdi_check_name(TDI_SYSTEM_NAME, "system", def->name, def->source, &builder->error) ||
        !is_in_plugin(builder, "system", def->name, def->source)) {
        return false;
    }
    if (!def->run || (unsigned)def->phase >= TD_PHASE_COUNT || (unsigned)def->side > TD_CLIENT) {
        return td_fail(&builder->error, TD_BAD_DEFINITION,
                       "%s: the system '%s' needs a function, a phase and a side",
                       tdi_where_of(def->source).text, def->name);
    }
    for (uint32_t i = 0; i < builder->game->systems.count; i++) {
        const td_system_def *other = &builder->game->systems.items[i].def;
        if (strcmp(other->name, def->name) == 0) {
            return tdi_fail_twice("system", def->name, other->source, def->source, &builder->error);
        }
    }
    return true;
}

// Where a system goes among the others, which are in order and followed by one spare place.
static const tdi_system *place_of(const td_game *game, const td_system_def *def) {
    const tdi_system *at = game->systems.items;
    for (; at < game->systems.items + game->systems.count - 1 && at->def.phase <= def->phase; at++) {
        if (at->def.phase == def->phase && def->before && strcmp(at->def.name, def->before) == 0) {
            break;
        }
    }
    return at;
}

void td_list_system(td_builder *builder, const td_system_def *def) {
    tdi_system system = {.plugin = builder->plugin};
    tdi_copy_def(&system.def, sizeof system.def, def);
    if (!tdi_is_building(builder) || !check_system(builder, &system.def)) {
        return;
    }
    system.def.side = system.def.side == TD_USUAL_SIDE ? TD_SERVER : system.def.side;
    system.full_name = keep_text(builder, "%s.%s", builder->plugin->name, system.def.name);
    td_game *game = builder->game;
    if (!system.full_name || !APPEND(builder, &game->systems, system)) {
        return;
    }
    tdi_system *at = &game->systems.items[game->systems.count - 1];
    for (const tdi_system *place = place_of(game, &system.def); at > place; at--) {
        at[0] = at[-1];
    }
    *at = system;
}

static bool check_behaviour(td_builder *builder, const td_behaviour_def *def) {
    if (!tdi_check_name(TDI_THING_NAME, "behaviour", def->name, def->source, &builder->error) ||
        !is_in_plugin(builder, "behaviour", def->name, def->source)) {
        return false;
    }
    const char *fault = NULL;
    if (def->callbacks[0] && def->trust != TD_CLIENT) {
        fault = "has a callback, which only a Client behaviour may; make the consequence a trait or an event";
    } else if (def->trait->flags & TD_TRAIT_EVENT) {
        fault = "wraps an event, and must wrap a trait";
    }
    for (uint32_t i = 0; !fault && i < builder->game->behaviours.count; i++) {
        const td_behaviour_def *other = &builder->game->behaviours.items[i].def;
        if (strcmp(other->name, def->name) == 0) {
            return tdi_fail_twice("behaviour", def->name, other->source, def->source, &builder->error);
        }
        fault = tdi_same_declaration(other->trait, def->trait) ? "wraps a trait that another behaviour wraps"
                                                               : NULL;
    }
    return !fault || td_fail(&builder->error, TD_BAD_DEFINITION, "%s: the behaviour '%s' %s",
                             tdi_where_of(def->source).text, def->name, fault);
}

void td_list_behaviour(td_builder *builder, const td_behaviour_def *def) {
    tdi_behaviour behaviour = {.plugin = builder->plugin};
    td_behaviour_def *own = &behaviour.def;
    tdi_copy_def(own, sizeof *own, def);
    own->name = own->name ? own->name : own->trait->name;
    own->description = own->description ? own->description : "";
    own->trust = own->trust == TD_USUAL_SIDE ? TD_CLIENT : own->trust;
    if (tdi_is_building(builder) && !check_behaviour(builder, own)) {
        return;
    }
    behaviour.trait_id = list_trait(builder, own->trait, own->name);
    if (behaviour.trait_id != TDI_ABSENT && APPEND(builder, &builder->game->behaviours, behaviour) &&
        own->view) {
        td_list_view(builder,
                     &(td_view_def){.size = sizeof(td_view_def), .trait = own->trait, .run = own->view});
    }
}

void td_list_view(td_builder *builder, const td_view_def *def) {
    td_view_def own;
    tdi_copy_def(&own, sizeof own, def);
    tdi_view view = {own.run, list_trait(builder, own.trait, NULL), own.is_fallback, own.instead_of};
    (void)(view.trait_id != TDI_ABSENT && APPEND(builder, &builder->game->views, view));
}

void td_list_interest_rule(td_builder *builder, const td_interest_rule_def *def) {
    td_interest_rule_def own;
    tdi_copy_def(&own, sizeof own, def);
    tdi_interest_rule rule = {own.decide, list_trait(builder, own.trait, NULL), own.only_hides};
    if (rule.trait_id == TDI_ABSENT) {
        return;
    }
    if (!own.decide || own.trait->flags & TD_TRAIT_EVENT) {
        td_fail(&builder->error, TD_BAD_DEFINITION,
                "an interest rule on '%s' needs a function, and a trait that is not an event",
                own.trait->type_name);
    } else {
        (void)APPEND(builder, &builder->game->interest_rules, rule);
    }
}

// ---- Scenes and prefabs

static void list_declarer(td_builder *builder, tdi_scene_list *list, tdi_name_rule rule, const char *kind,
                          const td_scene_def *def) {
    td_scene_def own;
    tdi_copy_def(&own, sizeof own, def);
    if (!tdi_check_name(rule, kind, own.name, own.source, &builder->error)) {
        return;
    }
    const td_scene_def *other = tdi_find_scene_def(list, own.name);
    if (other) {
        tdi_fail_twice(kind, own.name, other->source, own.source, &builder->error);
    } else if (own.props && (!own.props->name || !tdi_reaches_everyone(own.props->flags))) {
        td_fail(&builder->error, TD_BAD_DEFINITION,
                "%s: the props of the %s '%s' must be a named trait that every client holds",
                tdi_where_of(own.source).text, kind, own.name);
    } else if (APPEND(builder, list, own) && own.props) {
        td_list_trait(builder, own.props);
    }
}

void td_list_scene(td_builder *builder, const td_scene_def *def) {
    if (tdi_is_building(builder)) {
        list_declarer(builder, &builder->game->scenes, TDI_FILE_NAME, "scene", def);
    }
}

void td_list_prefab(td_builder *builder, const td_scene_def *def) {
    if (tdi_is_building(builder)) {
        list_declarer(builder, &builder->game->prefabs, TDI_THING_NAME, "prefab", def);
    }
}
