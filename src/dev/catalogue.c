#include "dev/catalogue.h"

#include "dev/json.h"
#include "scene/content.h"
#include "schema/json.h"
#include "step/game.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <string.h>

static const char *const SIDES[] = {[TD_SERVER] = "server", [TD_BOTH] = "both", [TD_CLIENT] = "client"};

static void write_source(tdi_writer *json, td_source source) {
    tdi_json_text(json, "source", tdi_where_of(source).text);
}

// JSON has no infinity, and a range may be open at one end.
static double finite_part(double value) {
    return fmax(fmin(value, DBL_MAX), -DBL_MAX);
}

static void write_fields(tdi_writer *json, const td_trait *trait);

static void write_field(tdi_writer *json, const td_field *field, const void *defaults) {
    static const char *const kinds[] = {"bool",  "int",    "uint", "f32",  "f64",    "enum",
                                        "color", "string", "vec3", "quat", "entity", "record"};
    static const char *const arities[] = {"one", "array", "list"};
    const td_type *type = field->type;
    tdi_json_next(json, "{");
    tdi_json_text(json, "name", field->name);
    tdi_json_text(json, "kind", kinds[type->kind]);
    tdi_json_text(json, "arity", arities[field->arity]);
    tdi_json_next(json, "\"capacity\":%u,\"default\":", field->capacity);
    tdi_json_field(json, field, defaults);
    if (field->range.is_set) {
        tdi_json_next(json, "\"range\":{\"minimum\":%.17g,\"maximum\":%.17g,\"step\":%.17g}",
                      finite_part(field->range.minimum), finite_part(field->range.maximum),
                      finite_part(field->range.step));
    }
    if (field->precision > 0) {
        tdi_json_next(json, "\"precision\":%.17g", finite_part(field->precision));
    }
    if (type->kind == TD_KIND_INT || type->kind == TD_KIND_UINT) {
        tdi_json_next(json, "\"bits\":%u", type->size * CHAR_BIT);
    }
    if (type->kind == TD_KIND_ENUM) {
        tdi_json_next(json, "\"choices\":[");
        for (uint32_t i = 0; i < type->choice_count; i++) {
            tdi_json_text(json, NULL, type->choices[i]);
        }
        tdi_print(json, "]");
    }
    if (type->kind == TD_KIND_RECORD) {
        write_fields(json, type->record);
    }
    if (field->media) {
        tdi_json_text(json, "media", tdi_media_word(field->media));
    }
    tdi_json_bool(json, "isClientWritable", field->client_writable);
    tdi_json_bool(json, "isModel", field->is_model);
    tdi_print(json, "}");
}

static void write_fields(tdi_writer *json, const td_trait *trait) {
    tdi_json_next(json, "\"fields\":[");
    for (uint32_t i = 0; i < trait->field_count; i++) {
        write_field(json, &trait->fields[i], trait->defaults);
    }
    tdi_print(json, "]");
}

static const char *reach_of(uint32_t flags) {
    static const struct {
        uint32_t flag;
        const char *name;
    } reaches[] = {{TD_TRAIT_LOCAL, "local"},
                   {TD_TRAIT_SERVER_ONLY, "server"},
                   {TD_TRAIT_OWNER_ONLY | TD_TRAIT_INPUT, "owner"},
                   {TD_TRAIT_PREDICTED, "predicted"}};
    for (size_t i = 0; i < TDI_COUNT(reaches); i++) {
        if (flags & reaches[i].flag) {
            return reaches[i].name;
        }
    }
    return "everyone";
}

static void write_trait(tdi_writer *json, const tdi_trait *trait, const td_plugin *plugin) {
    const char *role = trait->flags & TD_TRAIT_INPUT ? "input" : "trait";
    tdi_json_next(json, "{");
    tdi_json_text(json, "name", trait->name);
    tdi_json_text(json, "type", trait->declared->type_name);
    write_source(json, trait->declared->source);
    if (plugin) {
        tdi_json_text(json, "plugin", plugin->name);
    }
    tdi_json_text(json, "role", trait->flags & TD_TRAIT_EVENT ? "event" : role);
    tdi_json_text(json, "reach", reach_of(trait->flags));
    tdi_json_bool(json, "isSaved", trait->flags & TD_TRAIT_SAVED);
    write_fields(json, trait->declared);
    tdi_print(json, "}");
}

static void write_behaviour(tdi_writer *json, const td_game *game, const tdi_behaviour *behaviour) {
    const td_behaviour_def *def = &behaviour->def;
    tdi_json_next(json, "{");
    tdi_json_text(json, "name", def->name);
    tdi_json_text(json, "description", def->description);
    tdi_json_text(json, "trait", game->schema.traits.items[behaviour->trait_id].name);
    tdi_json_text(json, "trust", SIDES[def->trust]);
    write_source(json, def->source);
    tdi_json_next(json, "\"callbacks\":[");
    for (uint32_t i = 0; i < TD_MAX_CALLBACKS && def->callbacks[i]; i++) {
        tdi_json_text(json, NULL, def->callbacks[i]);
    }
    tdi_print(json, "]}");
}

static void write_system(tdi_writer *json, const td_system_def *def) {
    tdi_json_next(json, "{");
    tdi_json_text(json, "name", def->name);
    tdi_json_text(json, "phase", tdi_phase_name(def->phase));
    tdi_json_text(json, "side", SIDES[def->side]);
    write_source(json, def->source);
    tdi_print(json, "}");
}

static void write_plugin(tdi_writer *json, const td_game *game, const td_plugin *plugin) {
    tdi_json_next(json, "{");
    tdi_json_text(json, "name", plugin->name);
    tdi_json_text(json, "description", plugin->description);
    tdi_json_bool(json, "isEngine", plugin->is_engine);
    write_source(json, plugin->source);
    if (plugin->options && plugin->options->name) {
        tdi_json_text(json, "options", plugin->options->name);
    }
    tdi_json_next(json, "\"behaviours\":[");
    for (uint32_t i = 0; i < game->behaviours.count; i++) {
        if (game->behaviours.items[i].plugin == plugin) {
            write_behaviour(json, game, &game->behaviours.items[i]);
        }
    }
    tdi_print(json, "],\"systems\":[");
    for (uint32_t i = 0; i < game->systems.count; i++) {
        if (game->systems.items[i].plugin == plugin) {
            write_system(json, &game->systems.items[i].def);
        }
    }
    tdi_print(json, "]}");
}

static void write_names(tdi_writer *json, const tdi_scene_list *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        tdi_json_text(json, NULL, list->items[i].name);
    }
}

void tdi_write_catalogue(tdi_writer *json, const char *name, const td_game *game, td_bytes content) {
    tdi_print(json, "{\"type\":\"game\"");
    tdi_json_text(json, "name", name);
    tdi_print(json, ",\"plugins\":[");
    for (uint32_t i = 0; i < game->plugins.count; i++) {
        write_plugin(json, game, game->plugins.items[i].plugin);
    }
    tdi_print(json, "],\"traits\":[");
    for (uint32_t i = 0; i < game->schema.traits.count; i++) {
        if (game->schema.traits.items[i].name) {
            write_trait(json, &game->schema.traits.items[i], game->listers.items[i]);
        }
    }
    tdi_print(json, "],\"scenes\":[");
    write_names(json, &game->scenes);
    const char *scene;
    for (tdi_cursor cursor = tdi_content_open(content);
         tdi_content_next_scene(&cursor, &scene, &(td_bytes){0});) {
        tdi_json_text(json, NULL, scene);
    }
    tdi_print(json, "],\"prefabs\":[");
    write_names(json, &game->prefabs);
    tdi_print(json, "],\"models\":[");
    tdi_model model;
    for (tdi_cursor cursor = tdi_content_open(content); tdi_content_next_model(&cursor, &model);) {
        tdi_json_text(json, NULL, model.name);
    }
    tdi_print(json, "]}");
}

bool tdi_check_scene_name(const td_game *game, td_bytes content, const char *name, td_error *error) {
    tdi_suggestion suggestion = {.typed = name};
    const char *scene;
    for (tdi_cursor cursor = tdi_content_open(content);
         tdi_content_next_scene(&cursor, &scene, &(td_bytes){0});) {
        if (strcmp(scene, name) == 0) {
            return true;
        }
        tdi_suggestion_offer(&suggestion, scene);
    }
    if (tdi_find_scene_def(&game->scenes, name)) {
        return true;
    }
    for (uint32_t i = 0; i < game->scenes.count; i++) {
        tdi_suggestion_offer(&suggestion, game->scenes.items[i].name);
    }
    td_fail(error, TD_BAD_SCENE, "there is no scene '%.64s'", name);
    return tdi_error_suggest(error, &suggestion);
}
