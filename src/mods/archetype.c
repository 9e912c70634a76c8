// An archetype is written as an entity of a JSON scene is, without whatever would reach past the whitelist.
#include "files/values.h"
#include "mods/manifest.h"
#include "scene/content.h"
#include "scene/declare.h"
#include "scene/orders.h"
#include "schema/names.h"
#include "schema/record.h"

#include <tandem/plugins/behaviours.h>

#define NODE_KEYS "model", "shape", "collider", "body", "material", "label", "behaviours", "children"

enum { MOST_NODES = 64, MOST_DEPTH = 16 };

TD_TRAIT(interaction, "interact", TD_STRING(prompt, ""), TD_F32(radius, 2, TD_RANGE(0, 20, 0.1)));

typedef struct reader {
    const tdi_mod_set *set;
    tdi_baker baker;
    tdi_arena records;
    uint32_t nodes;
} reader;

static bool check_texts(const tdi_at *at) {
    if (cJSON_IsString(at->value) && strlen(at->value->valuestring) > TDI_MAX_MOD_TEXT) {
        return tdi_refuse(at, "a mod's text is at most %d bytes", TDI_MAX_MOD_TEXT);
    }
    TDI_EACH_CHILD(child, at) {
        if (!check_texts(&child)) {
            return false;
        }
    }
    return true;
}

// A member that is not there gives no props.
static bool read_props(reader *r, const tdi_at *at, const td_trait *trait, td_props *props) {
    *props = (td_props){0};
    if (!at->value) {
        return true;
    }
    void *record = tdi_arena_copy(&r->records, trait->defaults, trait->record_size);
    td_field_set *passed = tdi_arena_copy(&r->records, &(td_field_set){0}, sizeof *passed);
    *props = (td_props){.trait = trait, .record = record, .passed = passed};
    return ((record && passed) || tdi_out_of_memory(at->error)) &&
           (tdi_game_find_trait(r->set->game, trait, at->error) || tdi_locate(at)) &&
           tdi_read_record(at, trait, record, passed);
}

// Layers are few, and the game's rules go by them and by labels.
static bool read_body(reader *r, const tdi_at *entity, const td_trait *trait, td_props *props) {
    static const char *const reserved[] = {"layer", "collidesWith", "label"};
    tdi_at body = tdi_member(entity, trait->name);
    for (size_t i = 0; i < TDI_COUNT(reserved); i++) {
        tdi_at at = tdi_member(&body, reserved[i]);
        if (at.value) {
            return tdi_refuse(&at, "only the game's own bodies may set this");
        }
    }
    return read_props(r, &body, trait, props);
}

static bool use(reader *r, const tdi_at *at, const td_trait *trait, td_source source) {
    td_props props;
    bool ok = read_props(r, at, trait, &props);
    if (ok && props.trait) {
        tdi_bake_use(&r->baker, props, source);
    }
    return ok;
}

// A Client behaviour can change only what a screen shows.
static const td_trait *allowed_behaviour(const tdi_mod_set *set, const tdi_at *at) {
    const char *name = at->value->string;
    const tdi_mod_row *row = tdi_find_row(&set->rows, name, NULL);
    if (row && !row->is_transform) {
        return row->trait;
    }
    const tdi_behaviour *behaviour = tdi_game_behaviour(set->game, name, at->error);
    if (!behaviour) {
        tdi_locate(at->parent);
    } else if (behaviour->def.trust != TD_CLIENT) {
        tdi_refuse(at, "the game does not whitelist '%s' under \"modding\" in its tandem.json", name);
    }
    return behaviour && behaviour->def.trust == TD_CLIENT ? behaviour->def.trait : NULL;
}

static bool use_traits(reader *r, const tdi_at *entity, td_source source) {
    tdi_at shape = tdi_member(entity, "shape");
    tdi_at material = tdi_member(entity, "material");
    tdi_at label = tdi_member(entity, "label");
    tdi_at behaviours = tdi_member(entity, "behaviours");
    bool ok = use(r, &shape, TD_TRAIT_OF(tdi_plain_shape), source) &&
              use(r, &material, TD_TRAIT_OF(td_material), source) &&
              use(r, &label, TD_TRAIT_OF(td_label), source) &&
              (!behaviours.value || tdi_expect(&behaviours, cJSON_IsObject(behaviours.value),
                                               "an object from behaviours to their props"));
    TDI_EACH_CHILD(at, &behaviours) {
        const td_trait *trait = ok ? allowed_behaviour(r->set, &at) : NULL;
        ok = trait && use(r, &at, trait, source);
    }
    return ok;
}

static bool read_node(reader *r, const tdi_at *entity, td_node_def *node) {
    tdi_at key = tdi_member(entity, "key");
    tdi_at model = tdi_member(entity, "model");
    tdi_at position = tdi_member(entity, "position");
    tdi_at rotation = tdi_member(entity, "rotation");
    td_transform offset = {0};
    bool ok = tdi_read_text(&key, &node->key) && tdi_read_text(&model, &node->model) &&
              tdi_read_field(&position, TD_TRAIT_OF(td_transform), &offset, &(td_field_set){0}) &&
              (tdi_check_mod_position(offset.position, entity->error) || tdi_locate(&position)) &&
              tdi_read_field(&rotation, TD_TRAIT_OF(td_transform), &offset, &(td_field_set){0}) &&
              read_body(r, entity, TD_TRAIT_OF(td_collider), &node->collider) &&
              read_body(r, entity, TD_TRAIT_OF(td_body), &node->body);
    node->position = offset.position;
    node->rotation = offset.rotation;
    return ok;
}

// `key` is the archetype's name for its first entity, and NULL for a child.
static bool bake_entity(reader *r, const tdi_at *entity, const char *key, uint32_t depth) {
    static const char *const child_keys[] = {"key", "position", "rotation", NODE_KEYS, NULL};
    if (++r->nodes > MOST_NODES || depth == MOST_DEPTH) {
        return tdi_refuse(entity, "an archetype may have at most %d entities, %d deep", MOST_NODES,
                          MOST_DEPTH);
    }
    // Each spawn's order holds the calls, so they go without sources. An error names its entity by place.
    td_node_def node = {.size = sizeof node, .key = key};
    tdi_at children = tdi_member(entity, "children");
    if (!(key || tdi_expect_keys(entity, child_keys)) || !read_node(r, entity, &node)) {
        return false;
    }
    tdi_bake_node_begin(&r->baker, &node);
    bool ok = use_traits(r, entity, node.source) &&
              (!children.value || tdi_expect(&children, cJSON_IsArray(children.value), "a list of entities"));
    TDI_EACH_CHILD(child, &children) {
        ok = ok && bake_entity(r, &child, NULL, depth + 1);
    }
    tdi_bake_node_end(&r->baker);
    return ok;
}

static bool bake(const tdi_mod_set *set, tdi_mod *mod, td_world *world, const tdi_at *at,
                 tdi_archetype *archetype) {
    static const char *const keys[] = {NODE_KEYS, "prefab", "interact", "contact", NULL};
    reader r = {set, {.game = set->game, .calls.allocator = &tdi_heap}, {.allocator = &tdi_heap}, 0};
    bool ok = tdi_expect_keys(at, keys) && bake_entity(&r, at, archetype->name, 0) &&
              (tdi_error_pass(at->error, &r.baker.error) || tdi_locate(at));
    td_bytes calls = tdi_written(&r.baker.calls);
    tdi_declaration *trial = ok ? tdi_declare_baked(world, archetype->full_name, calls, at->error) : NULL;
    archetype->calls =
        (td_bytes){trial ? tdi_arena_copy(&mod->arena, calls.data, calls.size) : NULL, calls.size};
    ok = ok && (trial || tdi_locate(at)) && (archetype->calls.data || tdi_out_of_memory(at->error));
    tdi_release(trial);
    tdi_writer_free(&r.baker.calls);
    tdi_arena_free(&r.records);
    return ok;
}

static bool read_prefab(const tdi_mod_set *set, const tdi_at *entity, tdi_archetype *archetype) {
    static const char *const keys[] = {"prefab", "interact", "contact", NULL};
    tdi_at at = tdi_member(entity, "prefab");
    if (!tdi_expect_keys(entity, keys) || !tdi_read_text(&at, &archetype->prefab)) {
        return false;
    }
    for (uint32_t i = 0; i < set->modding.prefabs.count; i++) {
        if (strcmp(set->modding.prefabs.items[i], archetype->prefab) == 0) {
            return true;
        }
    }
    return tdi_find_prefab(set->game, archetype->prefab, at.error)
               ? tdi_refuse(&at, "the game does not list '%s' under modding.prefabs in its tandem.json",
                            archetype->prefab)
               : tdi_locate(&at);
}

static bool read_interaction(const tdi_mod_set *set, const tdi_at *at, tdi_archetype *archetype) {
    interaction given = TD_DEFAULTS(interaction);
    bool ok = (tdi_game_find_trait(set->game, TD_TRAIT_OF(td_interact), at->error) || tdi_locate(at)) &&
              tdi_read_record(at, TD_TRAIT_OF(interaction), &given, &(td_field_set){0});
    archetype->prompt = given.prompt;
    archetype->radius = given.radius;
    return ok;
}

bool tdi_read_archetype(const tdi_mod_set *set, tdi_mod *mod, td_world *world, const tdi_at *at,
                        tdi_archetype *archetype) {
    const char *name = at->value->string;
    if (!tdi_check_name(TDI_THING_NAME, "archetype", name, (td_source){at->file, 0}, at->error)) {
        return false;
    }
    *archetype = (tdi_archetype){
        name, tdi_arena_text(&mod->arena, tdi_path_of("%s:%s", mod->name, name).text), .prefab = NULL};
    tdi_at interact = tdi_member(at, "interact");
    tdi_at contact = tdi_member(at, "contact");
    return (archetype->full_name || tdi_out_of_memory(at->error)) && check_texts(at) &&
           (tdi_member(at, "prefab").value ? read_prefab(set, at, archetype)
                                           : bake(set, mod, world, at, archetype)) &&
           (!interact.value || read_interaction(set, &interact, archetype)) &&
           tdi_read_flag(&contact, &archetype->hears_contacts);
}
