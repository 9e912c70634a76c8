#include "dev/listings.h"

#include "dev/json.h"
#include "files/dump.h"
#include "physics/forms.h"
#include "scene/content.h"
#include "schema/json.h"
#include "step/runtime.h"

#include <stdlib.h>
#include <string.h>
#include <tandem/player.h>

bool tdi_parse_entity_id(const char *id, td_entity *entity, td_error *error) {
    char *rest;
    uint32_t index = (uint32_t)strtoul(id, &rest, 10);
    uint32_t life = *rest == 'v' ? (uint32_t)strtoul(rest + 1, NULL, 10) : 1;
    *entity = (td_entity){index, 2 * life - 1};
    return strcmp(tdi_id_of(*entity).text, id) == 0 ||
           td_fail(error, TD_BAD_DATA, "'%.32s' is not an entity's id, such as \"4\" or \"4v2\"", id);
}

// The store of a named trait that the entity has, or NULL.
static const tdi_store *shown_store(const td_world *world, uint32_t id, td_entity entity) {
    const tdi_store *store = world->stores[id];
    bool has =
        store && store->trait->name && (tdi_present_at(store, entity.index) & tdi_bit_of(entity.index));
    return has ? store : NULL;
}

static void write_row(tdi_writer *json, td_world *world, td_entity entity) {
    tdi_json_next(json, "{\"id\":\"%s\"", tdi_id_of(entity).text);
    const char *place = TD_GET(world, entity, td_place).path;
    const char *prefab = TD_GET(world, entity, td_prefab).name;
    td_entity parent = TD_GET(world, entity, td_parent).entity;
    uint32_t player = TD_GET(world, entity, td_player).number;
    player = player ? player : TD_GET(world, entity, td_control).player;
    if (*place) {
        tdi_json_text(json, "place", place);
    }
    if (td_is_alive(world, parent)) {
        tdi_json_text(json, "parent", tdi_id_of(parent).text);
    }
    if (*prefab) {
        tdi_json_text(json, "prefab", prefab);
    }
    if (player) {
        tdi_json_next(json, "\"player\":%u", player);
    }
    tdi_json_next(json, "\"traits\":[");
    for (uint32_t id = 0; id < world->schema->traits.count; id++) {
        const tdi_store *store = shown_store(world, id, entity);
        if (store) {
            tdi_json_text(json, NULL, store->trait->name);
        }
    }
    tdi_print(json, "]}");
}

void tdi_write_entities(tdi_writer *json, td_world *world) {
    tdi_print(json, "{\"type\":\"entities\",\"entities\":[");
    for (uint32_t slot = 0; slot < world->entities[TDI_SHARED_ZONE].slot_count; slot++) {
        td_entity entity = tdi_entity_at(world, slot);
        if (tdi_is_alive(world, entity)) {
            write_row(json, world, entity);
        }
    }
    tdi_print(json, "]}");
}

void tdi_write_values(tdi_writer *json, td_world *world, td_entity entity) {
    bool is_alive = tdi_is_alive(world, entity);
    tdi_print(json, "{\"type\":\"values\",\"entity\":\"%s\",\"traits\":%s", tdi_id_of(entity).text,
              is_alive ? "{" : "null");
    for (uint32_t id = 0; is_alive && id < world->schema->traits.count; id++) {
        const tdi_store *store = shown_store(world, id, entity);
        if (store) {
            tdi_json_next(json, "\"%s\":", store->trait->name);
            tdi_dump_trait(json, store, entity);
        }
    }
    tdi_print(json, "%s}", is_alive ? "}" : "");
}

// ---- Colliders

TD_TRAIT(collider_row, NULL, TD_REF(entity), TD_ENUM(td_collider_shape, shape, TD_COLLIDER_BOX),
         TD_STRING(kind, ""), TD_BOOL(isSensor, false), TD_VEC3(size, 0, 0, 0), TD_VEC3(position, 0, 0, 0),
         TD_QUAT(rotation), TD_STRING(model, ""));

static void write_collider_row(tdi_writer *json, const collider_row *row) {
    tdi_json_next(json, "%s", "");
    tdi_json_record(json, TD_TRAIT_OF(collider_row), row);
}

static void write_collider(tdi_writer *json, td_world *world, td_entity entity, const td_collider *collider) {
    td_transform transform = TD_GET(world, entity, td_transform);
    bool is_primitive = tdi_is_primitive(collider->shape);
    const td_type *kinds = &td_type_of_td_collider_kind;
    write_collider_row(
        json,
        &(collider_row){
            .entity = entity,
            .shape = collider->shape,
            .kind = (uint32_t)collider->kind < kinds->choice_count ? kinds->choices[collider->kind] : "",
            .isSensor = collider->sensor,
            .size = is_primitive ? tdi_primitive_size(collider->shape, collider->size) : collider->size,
            .position = transform.position,
            .rotation = transform.rotation,
            .model = is_primitive ? "" : TD_GET(world, entity, td_model).name});
}

// One that falls upward stands on the ceiling, with its head below its feet.
static void write_walker(tdi_writer *json, td_world *world, td_entity entity, const td_body *body) {
    float up = td_gravity_on(world, entity) > 0 ? -1 : 1;
    td_vec3 feet = TD_GET(world, entity, td_transform).position;
    write_collider_row(json, &(collider_row){.entity = entity,
                                             .shape = TD_COLLIDER_CAPSULE,
                                             .kind = "walker",
                                             .size = {2 * body->radius, body->height, 2 * body->radius},
                                             .position = td_v3_add(feet, td_v3(0, up * body->height / 2, 0)),
                                             .rotation = {0, 0, 0, 1}});
}

void tdi_write_colliders(tdi_writer *json, td_world *world) {
    tdi_print(json, "{\"type\":\"colliders\",\"colliders\":[");
    if (tdi_game_lists(tdi_runtime_of(world)->game, &td_physics_plugin)) {
        TD_READ_EACH(world, it, TD_WITH(td_collider, collider)) {
            if (collider->enabled) {
                write_collider(json, world, it.entity, collider);
            }
        }
        TD_READ_EACH(world, it, TD_WITH(td_body, body)) {
            write_walker(json, world, it.entity, body);
        }
    }
    tdi_print(json, "]}");
}

static void write_points(tdi_writer *json, const char *key, td_bytes points) {
    tdi_json_next(json, "\"%s\":[", key);
    for (tdi_cursor cursor = tdi_cursor_over(points); cursor.left;) {
        float coordinate;
        tdi_take(&cursor, &coordinate, sizeof coordinate);
        tdi_json_next(json, "%g", coordinate);
    }
    tdi_print(json, "]");
}

void tdi_write_outlines(tdi_writer *json, td_bytes content) {
    tdi_print(json, "{\"type\":\"outlines\",\"models\":{");
    tdi_model model;
    tdi_geometry geometry;
    for (tdi_cursor models = tdi_content_open(content);
         tdi_content_next_model(&models, &model) &&
         tdi_content_geometry(content, model.name, &geometry, NULL);) {
        tdi_json_text(json, NULL, model.name);
        tdi_print(json, ":{");
        write_points(json, "hull", geometry.hull);
        write_points(json, "vertices", geometry.vertices);
        tdi_json_next(json, "\"triangles\":[");
        for (tdi_cursor corners = tdi_cursor_over(geometry.triangles); corners.left;) {
            tdi_json_next(json, "%u", tdi_take_u32(&corners));
        }
        tdi_print(json, "]}");
    }
    tdi_print(json, "}}");
}
