#include "files/entities.h"

#include "base/hash.h"
#include "files/values.h"
#include "schema/record.h"
#include "step/game.h"

#include <unistd.h>

typedef struct reader {
    tdi_bakery *bakery;
    const tdi_json_scene *scene;
    tdi_baker *baker;
    tdi_arena records; // The props of the call being baked.
    uint32_t depth;
} reader;

static bool read_list(reader *r, const tdi_at *list);

static bool read_props(reader *r, const tdi_at *at, const td_trait *trait, td_props *props) {
    void *record = tdi_arena_copy(&r->records, trait->defaults, trait->record_size);
    td_field_set *passed = tdi_arena_copy(&r->records, &(td_field_set){0}, sizeof *passed);
    if (!record || !passed) {
        return tdi_out_of_memory(at->error);
    }
    *props = (td_props){.trait = trait, .record = record, .passed = passed};
    return tdi_read_record(at, trait, record, passed);
}

// Reads the member, if it is there, that has the name of a trait.
static bool read_trait(reader *r, const tdi_at *entity, const char *name, td_props *props) {
    tdi_at at = tdi_member(entity, name);
    if (!at.value) {
        return true;
    }
    const tdi_trait *trait = tdi_game_trait(r->bakery->game, name, at.error);
    return trait ? read_props(r, &at, trait->declared, props) : tdi_locate(&at);
}

// "authority": "shared" is short for {"mode": "shared"}.
static bool read_authority(reader *r, const tdi_at *entity, td_props *props) {
    tdi_at at = tdi_member(entity, "authority");
    if (!cJSON_IsString(at.value)) {
        return read_trait(r, entity, "authority", props);
    }
    char name[] = "mode";
    cJSON mode = {.type = cJSON_String, .string = name, .valuestring = at.value->valuestring};
    cJSON fields = {.type = cJSON_Object, .string = at.value->string, .child = &mode};
    at.value = &fields;
    return read_props(r, &at, TD_TRAIT_OF(td_authority), props);
}

// Reads the "props" for the scene or prefab `name`, which takes `trait`, or none if that is NULL.
static bool read_given(reader *r, const tdi_at *entity, const char *name, const td_trait *trait,
                       td_props *props) {
    tdi_at at = tdi_member(entity, "props");
    return !at.value ||
           (trait ? read_props(r, &at, trait, props) : tdi_refuse(&at, "'%s' takes no props", name));
}

static bool has_mesh_collider(const tdi_at *entity) {
    tdi_at collider = tdi_member(entity, "collider");
    const char *shape = cJSON_GetStringValue(tdi_member(&collider, "shape").value);
    return shape && strcmp(shape, "mesh") == 0;
}

static bool note_model(reader *r, const tdi_at *at) {
    tdi_arena *arena = r->bakery->models.arena;
    tdi_model_use use = {tdi_arena_text(arena, at->value->valuestring),
                         tdi_arena_text(arena, tdi_describe_place(at, at->file).text),
                         has_mesh_collider(at->parent)};
    return (use.name && use.where && TDI_PUSH(&tdi_heap, &r->bakery->model_uses, use)) ||
           tdi_out_of_memory(at->error);
}

static bool read_node(reader *r, const tdi_at *entity, td_node_def *node) {
    tdi_at key = tdi_member(entity, "key");
    tdi_at model = tdi_member(entity, "model");
    tdi_at part = tdi_member(entity, "part");
    tdi_at position = tdi_member(entity, "position");
    tdi_at rotation = tdi_member(entity, "rotation");
    td_transform transform = {0};
    td_field_set passed = {0};
    bool ok =
        tdi_read_text(&key, &node->key) && tdi_read_text(&model, &node->model) &&
        (!model.value || note_model(r, &model)) && tdi_read_text(&part, &node->part) &&
        (!node->part || *node->part || tdi_refuse(&part, "a part needs a path, such as \"body/skin\"")) &&
        tdi_read_field(&position, TD_TRAIT_OF(td_transform), &transform, &passed) &&
        tdi_read_field(&rotation, TD_TRAIT_OF(td_transform), &transform, &passed) &&
        read_trait(r, entity, "collider", &node->collider) && read_trait(r, entity, "body", &node->body) &&
        read_authority(r, entity, &node->authority);
    node->position = transform.position;
    node->rotation = transform.rotation;
    return ok;
}

static bool begin_prefab(reader *r, const tdi_at *entity, const tdi_at *at, const td_node_def *node) {
    const char *name = "";
    if (!tdi_read_text(at, &name)) {
        return false;
    }
    const tdi_scene_list *prefabs = &r->bakery->game->prefabs;
    const td_scene_def *prefab = tdi_find_scene_def(prefabs, name);
    if (!prefab) {
        tdi_suggestion suggestion = {.typed = name};
        for (uint32_t i = 0; i < prefabs->count; i++) {
            tdi_suggestion_offer(&suggestion, prefabs->items[i].name);
        }
        tdi_refuse(at, "there is no prefab '%.64s'", name);
        return tdi_error_suggest(at->error, &suggestion);
    }
    td_props props = {0};
    if (!read_given(r, entity, name, prefab->props, &props)) {
        return false;
    }
    tdi_bake_prefab_begin(r->baker, name, node, props);
    return true;
}

static bool begin_entity(reader *r, const tdi_at *entity, td_source source) {
    tdi_at prefab = tdi_member(entity, "prefab");
    bool has_scene = tdi_member(entity, "scene").value != NULL;
    if (prefab.value && has_scene) {
        return tdi_refuse(entity, "an entity takes a \"prefab\" or a \"scene\", not both");
    }
    if (!prefab.value && !has_scene && tdi_member(entity, "props").value) {
        return tdi_refuse(entity, "\"props\" are for a \"prefab\" or a \"scene\", and it has neither");
    }
    td_node_def node = {.size = sizeof node, .source = source};
    tdi_arena_clear(&r->records);
    if (!read_node(r, entity, &node)) {
        return false;
    }
    if (prefab.value) {
        return begin_prefab(r, entity, &prefab, &node);
    }
    tdi_bake_node_begin(r->baker, &node);
    return true;
}

static bool use_trait(reader *r, const tdi_at *entity, const char *name, td_source source) {
    td_props props = {0};
    if (!read_trait(r, entity, name, &props)) {
        return false;
    }
    if (props.trait) {
        tdi_bake_use(r->baker, props, source);
    }
    return true;
}

static bool use_hidden(reader *r, const tdi_at *entity, td_source source) {
    tdi_at hidden = tdi_member(entity, "hidden");
    if (cJSON_IsTrue(hidden.value)) {
        tdi_bake_use(r->baker, TD_PROPS(td_hidden_part), source);
    }
    return !hidden.value ||
           (tdi_expect(&hidden, cJSON_IsBool(hidden.value), "true or false") &&
            (tdi_member(entity, "part").value || tdi_refuse(&hidden, "only a \"part\" can be hidden")));
}

static bool use_behaviours(reader *r, const tdi_at *entity, td_source source) {
    tdi_at all = tdi_member(entity, "behaviours");
    if (all.value &&
        !tdi_expect(&all, cJSON_IsObject(all.value), "an object from behaviours to their props")) {
        return false;
    }
    TDI_EACH_CHILD(at, &all) {
        const tdi_behaviour *behaviour = tdi_game_behaviour(r->bakery->game, at.value->string, at.error);
        td_props props = {0};
        if (!(behaviour ? read_props(r, &at, behaviour->def.trait, &props) : tdi_locate(&all))) {
            return false;
        }
        tdi_bake_use(r->baker, props, source);
    }
    return true;
}

// Finds the scene that `at` names, and bakes it if it is a JSON scene.
static bool prepare_include(reader *r, const tdi_at *at, const char *name, tdi_json_scene **json) {
    if (tdi_is_scene_path(name)) {
        tdi_path path = tdi_path_in(tdi_folder_of(at->file).text, name);
        *json = access(path.text, R_OK) == 0 || tdi_fail_io(at->error, "read", path.text)
                    ? tdi_bakery_scene_at(r->bakery, path.text, r->scene->is_outside, at->error)
                    : NULL;
        if (!*json) {
            return tdi_locate(at);
        }
    } else if (!tdi_bakery_scene_named(r->bakery, name, json, at->error)) {
        return tdi_locate(at);
    }
    if (*json && (*json)->state == TDI_BAKING) {
        return tdi_refuse(at, "this include makes a cycle: %.100s would include itself", (*json)->title);
    }
    if (r->bakery->depth > TD_MAX_SCENE_DEPTH) {
        return tdi_refuse(at, "includes are nested past the limit of %d", TD_MAX_SCENE_DEPTH);
    }
    r->bakery->outer_bytes += r->baker->calls.size;
    bool ok = !*json || tdi_bakery_bake(r->bakery, *json, at->error);
    r->bakery->outer_bytes -= r->baker->calls.size;
    return ok;
}

static bool include_scene(reader *r, const tdi_at *entity, td_source source) {
    tdi_at at = tdi_member(entity, "scene");
    const char *name = "";
    tdi_json_scene *json = NULL;
    td_props props = {0};
    if (!at.value) {
        return true;
    }
    if (!tdi_read_text(&at, &name) || !prepare_include(r, &at, name, &json) ||
        !read_given(r, entity, name, json ? NULL : tdi_find_scene_def(&r->bakery->game->scenes, name)->props,
                    &props)) {
        return false;
    }
    tdi_bake_include(r->baker, json ? json->name : name, props, source);
    return true;
}

static bool read_entity(reader *r, const tdi_at *entity) {
    static const char *const keys[] = {"key",       "position", "rotation", "model",      "collider", "body",
                                       "authority", "material", "label",    "behaviours", "children", "scene",
                                       "prefab",    "props",    "part",     "hidden",     NULL};
    if (r->depth == TD_MAX_SCENE_DEPTH) {
        return tdi_refuse(entity, "entities are nested past the limit of %d", TD_MAX_SCENE_DEPTH);
    }
    tdi_where where = tdi_describe_place(entity, r->scene->title);
    td_source source = {where.text, 0};
    tdi_at children = tdi_member(entity, "children");
    r->depth++;
    bool ok = tdi_expect_keys(entity, keys) && begin_entity(r, entity, source) &&
              use_trait(r, entity, "material", source) && use_trait(r, entity, "label", source) &&
              use_hidden(r, entity, source) && use_behaviours(r, entity, source) &&
              (!children.value || read_list(r, &children)) && include_scene(r, entity, source);
    r->depth--;
    if (ok) {
        tdi_bake_node_end(r->baker);
    }
    return ok;
}

// `keys` leads from a hash of each earlier sibling's key to its index.
static bool check_key_is_new(const tdi_at *entity, tdi_map *keys) {
    const char *key = cJSON_GetStringValue(tdi_member(entity, "key").value);
    if (!key) {
        return true;
    }
    uint64_t hash = tdi_hash_text(key, 0);
    uint32_t twin = tdi_map_get(keys, hash);
    if (twin != TDI_ABSENT) {
        return tdi_refuse(entity, "two siblings have the key '%.64s': this one and [%u]", key, twin);
    }
    return tdi_map_put(&tdi_heap, keys, hash, entity->index) || tdi_out_of_memory(entity->error);
}

static bool read_list(reader *r, const tdi_at *list) {
    if (!tdi_expect(list, cJSON_IsArray(list->value), "a list of entities")) {
        return false;
    }
    tdi_map keys = {0};
    bool ok = true;
    TDI_EACH_CHILD(entity, list) {
        ok = check_key_is_new(&entity, &keys) && read_entity(r, &entity) &&
             tdi_bakery_has_room(r->bakery, r->baker, &entity);
        if (!ok) {
            break;
        }
    }
    tdi_map_free(&tdi_heap, &keys);
    return ok;
}

bool tdi_bake_entities(tdi_bakery *bakery, const tdi_json_scene *scene, tdi_baker *baker,
                       const tdi_at *list) {
    reader r = {.bakery = bakery, .scene = scene, .baker = baker, .records.allocator = &tdi_heap};
    bool ok = read_list(&r, list);
    tdi_arena_free(&r.records);
    return ok;
}
