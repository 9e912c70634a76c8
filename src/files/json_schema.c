// What each field accepts here is what files/values.c reads.
#include "files/json_schema.h"

#include "files/bakery.h"
#include "files/settings.h"
#include "schema/json.h"
#include "step/game.h"

#include <float.h>
#include <math.h>
#include <string.h>

// Both take `item` whether or not it can be added, and return it or NULL.
static cJSON *put(cJSON *object, const char *key, cJSON *item) {
    if (!cJSON_AddItemToObject(object, key, item)) {
        cJSON_Delete(item);
        return NULL;
    }
    return item;
}

static cJSON *append(cJSON *list, cJSON *item) {
    if (!cJSON_AddItemToArray(list, item)) {
        cJSON_Delete(item);
        return NULL;
    }
    return item;
}

// ---- Traits

static cJSON *describe_record(const td_trait *trait);

static cJSON *describe_number(const char *type, double lowest, double highest, td_range range) {
    cJSON *schema = cJSON_CreateObject();
    cJSON_AddStringToObject(schema, "type", type);
    // Written as text, since cJSON would round the largest integers to 15 digits.
    put(schema, "minimum",
        cJSON_CreateRaw(tdi_path_of("%.16g", range.is_set ? fmax(lowest, range.minimum) : lowest).text));
    put(schema, "maximum",
        cJSON_CreateRaw(tdi_path_of("%.16g", range.is_set ? fmin(highest, range.maximum) : highest).text));
    return schema;
}

static cJSON *describe_float(td_kind kind, td_range range) {
    return kind == TD_KIND_F64 && !range.is_set ? cJSON_Parse("{\"type\": \"number\"}")
           : kind == TD_KIND_F64                ? describe_number("number", -DBL_MAX, DBL_MAX, range)
                                                : describe_number("number", -FLT_MAX, FLT_MAX, range);
}

static cJSON *describe_integer(const td_type *type, td_range range) {
    bool is_signed = type->kind == TD_KIND_INT;
    double past = ldexp(1, (int)type->size * 8 - is_signed);
    cJSON *schema = describe_number("integer", is_signed ? fmax(-past, -TDI_LARGEST_EXACT) : 0,
                                    fmin(past - 1, TDI_LARGEST_EXACT), range);
    if (type->size == 8) {
        cJSON_DeleteItemFromObject(schema, "type");
        put(schema, "type", cJSON_Parse("[\"integer\", \"string\"]"));
        cJSON_AddStringToObject(schema, "pattern", is_signed ? "^-?0*[0-9]{1,19}$" : "^0*[0-9]{1,20}$");
    }
    return schema;
}

static cJSON *describe_list(cJSON *item, uint32_t fewest, uint32_t most) {
    cJSON *schema = cJSON_Parse("{\"type\": \"array\"}");
    put(schema, "items", item);
    cJSON_AddNumberToObject(schema, "minItems", fewest);
    cJSON_AddNumberToObject(schema, "maxItems", most);
    return schema;
}

static cJSON *describe_choices(const td_type *type) {
    cJSON *schema = cJSON_CreateObject();
    put(schema, "enum", cJSON_CreateStringArray(type->choices, (int)type->choice_count));
    return schema;
}

static cJSON *describe_text(const td_field *field) {
    cJSON *schema = cJSON_Parse("{\"type\": \"string\"}");
    cJSON_AddNumberToObject(schema, "maxLength", TD_MAX_TEXT);
    const char *kind = field->is_model                  ? "model"
                       : field->media == TD_MEDIA_IMAGE ? "image"
                       : field->media == TD_MEDIA_SOUND ? "sound"
                                                        : NULL;
    if (kind) {
        put(schema, "allOf", cJSON_Parse(tdi_path_of("[{\"$ref\": \"#/definitions/%sName\"}]", kind).text));
    }
    return schema;
}

static cJSON *describe_rotation(void) {
    cJSON *schema = describe_list(describe_float(TD_KIND_F32, (td_range){0}), 4, 4);
    put(schema, "contains", cJSON_Parse("{\"not\": {\"const\": 0}}"));
    return schema;
}

static cJSON *describe_item(const td_field *field) {
    switch (field->type->kind) {
    case TD_KIND_BOOL:
        return cJSON_Parse("{\"type\": \"boolean\"}");
    case TD_KIND_INT:
    case TD_KIND_UINT:
        return describe_integer(field->type, field->range);
    case TD_KIND_F32:
    case TD_KIND_F64:
        return describe_float(field->type->kind, field->range);
    case TD_KIND_ENUM:
        return describe_choices(field->type);
    case TD_KIND_COLOR:
        return cJSON_Parse("{\"type\": \"string\", \"pattern\": \"^#[0-9a-fA-F]{6}$\"}");
    case TD_KIND_STRING:
        return describe_text(field);
    case TD_KIND_VEC3:
        return describe_list(describe_float(TD_KIND_F32, field->range), 3, 3);
    case TD_KIND_QUAT:
        return describe_rotation();
    case TD_KIND_ENTITY:
        return cJSON_Parse("{\"type\": \"null\"}");
    case TD_KIND_RECORD:
        return describe_record(field->type->record);
    }
    return NULL;
}

static cJSON *describe_field(const td_field *field, const void *defaults) {
    cJSON *schema = describe_item(field);
    if (field->arity != TD_ARITY_ONE) {
        schema = describe_list(schema, field->arity == TD_ARITY_LIST ? 0 : field->capacity, field->capacity);
    }
    tdi_writer initial = {.allocator = &tdi_heap};
    tdi_json_field(&initial, field, defaults);
    put(schema, "default", cJSON_Parse(tdi_written_text(&initial)));
    tdi_writer_free(&initial);
    return schema;
}

static cJSON *closed_object(void) {
    return cJSON_Parse("{\"type\": \"object\", \"additionalProperties\": false}");
}

static cJSON *describe_record(const td_trait *trait) {
    cJSON *schema = closed_object();
    cJSON *properties = cJSON_AddObjectToObject(schema, "properties");
    for (uint32_t i = 0; i < trait->field_count; i++) {
        put(properties, trait->fields[i].name, describe_field(&trait->fields[i], trait->defaults));
    }
    return schema;
}

// ---- What the game lists

static cJSON *describe_behaviours(const td_game *game) {
    static const char *const sides[] = {[TD_SERVER] = "Server", [TD_BOTH] = "Both", [TD_CLIENT] = "Client"};
    cJSON *schema = closed_object();
    cJSON *properties = cJSON_AddObjectToObject(schema, "properties");
    for (uint32_t i = 0; i < game->behaviours.count; i++) {
        const tdi_behaviour *behaviour = &game->behaviours.items[i];
        const td_behaviour_def *def = &behaviour->def;
        cJSON_AddStringToObject(put(properties, def->name, describe_record(def->trait)), "description",
                                tdi_path_of("%s%s(%s; plugin %s)", def->description,
                                            *def->description ? " " : "", sides[def->trust],
                                            behaviour->plugin->name)
                                    .text);
    }
    return schema;
}

// Adds to `rules` that an entity whose `key` has a value that `when` accepts takes these props, or none.
static void add_props_rule(cJSON *rules, const char *key, cJSON *when, const td_trait *props) {
    cJSON *rule = append(rules, cJSON_CreateObject());
    cJSON *condition = cJSON_AddObjectToObject(rule, "if");
    put(condition, "required", cJSON_CreateStringArray(&key, 1));
    put(cJSON_AddObjectToObject(condition, "properties"), key, when);
    put(cJSON_AddObjectToObject(cJSON_AddObjectToObject(rule, "then"), "properties"), "props",
        props ? describe_record(props) : cJSON_CreateFalse());
}

static void add_props_rules(cJSON *rules, const char *key, const tdi_scene_list *list) {
    cJSON *others = cJSON_CreateObject();
    cJSON *with_props = cJSON_CreateArray();
    for (uint32_t i = 0; i < list->count; i++) {
        const td_scene_def *def = &list->items[i];
        if (def->props) {
            cJSON *named = cJSON_CreateObject();
            cJSON_AddStringToObject(named, "const", def->name);
            add_props_rule(rules, key, named, def->props);
            append(with_props, cJSON_CreateString(def->name));
        }
    }
    if (cJSON_GetArraySize(with_props) > 0) {
        put(cJSON_AddObjectToObject(others, "not"), "enum", with_props);
    } else {
        cJSON_Delete(with_props);
    }
    add_props_rule(rules, key, others, NULL);
}

static cJSON *names_of(const tdi_scene_list *list) {
    cJSON *names = cJSON_CreateArray();
    for (uint32_t i = 0; i < list->count; i++) {
        append(names, cJSON_CreateString(list->items[i].name));
    }
    return names;
}

// Files can be added with no build, so their names are offered and not required.
static void offer(cJSON *definitions, const char *key, cJSON *names) {
    put(put(definitions, key, cJSON_Parse("{\"type\": \"string\"}")), "examples", names);
}

static void offer_scenes(cJSON *definitions, const td_game *game, const char *folder) {
    cJSON *names = names_of(&game->scenes);
    tdi_arena arena = {.allocator = &tdi_heap};
    tdi_names files = {0};
    tdi_list_scene_files(folder, &files, &arena, NULL);
    for (uint32_t i = 0; i < files.count; i++) {
        append(names, cJSON_CreateString(tdi_scene_name_of(files.items[i]).text));
    }
    offer(definitions, "sceneName", names);
    TDI_FREE_ARRAY(&tdi_heap, &files);
    tdi_arena_free(&arena);
}

static cJSON *keys_of(const cJSON *settings, const char *member) {
    cJSON *names = cJSON_CreateArray();
    const cJSON *file;
    cJSON_ArrayForEach(file, cJSON_GetObjectItemCaseSensitive(settings, member)) {
        append(names, file->string ? cJSON_CreateString(file->string) : NULL);
    }
    return names;
}

static void offer_files(cJSON *definitions, const char *folder) {
    cJSON *settings = tdi_document_read(tdi_path_in(folder, "tandem.json").text, NULL);
    offer(definitions, "modelName", keys_of(settings, "models"));
    offer(definitions, "imageName", keys_of(settings, "images"));
    offer(definitions, "soundName", keys_of(settings, "sounds"));
    cJSON_Delete(settings);
}

void tdi_fill_scene_schema(cJSON *definitions, const td_game *game, const char *folder) {
    // The keys of an entity that are traits. One whose plugin the game does not list accepts nothing.
    static const char *const traits[] = {"transform", "collider", "body", "authority", "material", "label"};
    for (size_t i = 0; i < TDI_COUNT(traits); i++) {
        const tdi_trait *trait = tdi_schema_trait(&game->schema, traits[i]);
        put(definitions, traits[i], trait ? describe_record(trait->declared) : cJSON_CreateFalse());
    }
    put(definitions, "behaviours", describe_behaviours(game));
    cJSON *prefab =
        put(definitions, "prefabName", game->prefabs.count ? cJSON_CreateObject() : cJSON_CreateFalse());
    if (game->prefabs.count) {
        put(prefab, "enum", names_of(&game->prefabs));
    }
    cJSON *rules = cJSON_AddArrayToObject(cJSON_AddObjectToObject(definitions, "props"), "allOf");
    add_props_rules(rules, "prefab", &game->prefabs);
    add_props_rules(rules, "scene", &game->scenes);
    offer_scenes(definitions, game, folder);
    offer_files(definitions, folder);
}

void tdi_fill_settings_schema(cJSON *definitions, const td_game *game, const char *folder) {
    put(definitions, "room", describe_record(TD_TRAIT_OF(tdi_room_settings)));
    put(definitions, "modding", describe_record(TD_TRAIT_OF(tdi_modding)));
    offer_scenes(definitions, game, folder);
}
