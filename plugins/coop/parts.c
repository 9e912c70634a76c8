#include "parts.h"

#include <math.h>

// Metres by which a body may be clear of what it says it touched. The room may be some steps behind a
// character that it moves for a client.
static const float REACH = 1;

// Metres by which a body must be inside a collider to count. One that leans on it is not in it.
static const float SKIN = 0.05F;

uint32_t tdi_player_of(td_world *world, td_entity entity) {
    return TD_HAS(world, entity, td_fallen) ? 0 : TD_GET(world, entity, td_character).player;
}

bool tdi_may_propose(const td_step *step) {
    return !step->referee && !td_is_replaying(step->world);
}

bool tdi_is_modelled(td_collider collider) {
    return collider.shape == TD_COLLIDER_HULL || collider.shape == TD_COLLIDER_MESH;
}

static float inset(float size) {
    return fmaxf(size - 2 * SKIN, fmaxf(size / 2, TD_MIN_SIZE));
}

td_vec3 tdi_inner_size(td_vec3 size) {
    return td_v3(inset(size.x), inset(size.y), inset(size.z));
}

static bool overlaps(td_world *world, const td_volume *volume, const td_body_filter *filter,
                     td_entity entity) {
    td_entity found[TDI_MOST_TOUCHING];
    uint32_t count = td_overlap(world, volume, filter, found, TDI_MOST_TOUCHING);
    for (uint32_t i = 0; i < count && i < TDI_MOST_TOUCHING; i++) {
        if (td_same(found[i], entity)) {
            return true;
        }
    }
    return false;
}

// Whatever its shape and however it lies, a body that is on an entity would be in it if that rose a little.
// No volume has a model's shape, so one of those must be the first thing under the body.
static bool lies_on(td_world *world, td_entity body, td_entity entity, float up) {
    td_collider collider = TD_GET(world, entity, td_collider);
    td_vec3 rise = td_v3(0, 2 * SKIN * up, 0);
    if (tdi_is_modelled(collider)) {
        td_hit under = td_cast_ray(world, td_v3_add(TD_GET(world, body, td_transform).position, rise),
                                   td_v3(0, -up, 0), INFINITY, TD_BODY_FILTER(.ignore = body, .like = body));
        return td_same(under.entity, entity);
    }
    td_transform at = TD_GET(world, entity, td_transform);
    return overlaps(world,
                    TD_VOLUME(.shape = collider.shape, .extent = tdi_inner_size(collider.size),
                              .position = td_v3_add(at.position, rise), .rotation = at.rotation),
                    NULL, body);
}

// Touching a solid from the side or from below is not resting on it.
static bool rests_on(td_world *world, td_entity body, td_entity entity) {
    if (TD_GET(world, entity, td_collider).sensor) {
        return true;
    }
    float up = td_gravity_on(world, body) > 0 ? -1 : 1;
    if (!TD_HAS(world, body, td_body)) {
        return lies_on(world, body, entity, up);
    }
    float above =
        up * (TD_GET(world, body, td_transform).position.y - TD_GET(world, entity, td_transform).position.y);
    return above > 0 && TD_GET(world, body, td_sensors).ground;
}

static bool is_dynamic(td_world *world, td_entity body) {
    td_collider collider = TD_GET(world, body, td_collider);
    return collider.kind == TD_DYNAMIC && !collider.sensor;
}

tdi_load tdi_load_on(td_world *world, td_entity entity, bool counts_dynamic) {
    td_entity touching[TDI_MOST_TOUCHING];
    uint32_t count = td_touching(world, entity, touching, TDI_MOST_TOUCHING);
    tdi_load load = {false, false};
    for (uint32_t i = 0; i < count && i < TDI_MOST_TOUCHING; i++) {
        td_entity body = touching[i];
        bool is_character = tdi_player_of(world, body);
        if ((is_character || (counts_dynamic && is_dynamic(world, body))) && rests_on(world, body, entity)) {
            bool is_mine = td_world_role(world) == TD_ROLE_CLIENT && td_simulates(world, body) &&
                           (is_character || TD_HAS(world, body, td_box));
            load.mine |= is_mine;
            load.others |= !is_mine;
        }
    }
    return load;
}

bool tdi_is_within_reach(td_world *world, td_entity body, td_entity entity) {
    td_transform at = TD_GET(world, body, td_transform);
    td_vec3 size = TD_GET(world, body, td_collider).size;
    if (TD_HAS(world, body, td_body)) {
        td_body walker = TD_GET(world, body, td_body);
        size = td_v3(2 * walker.radius, walker.height, 2 * walker.radius);
        at.position = td_v3_add(at.position, td_quat_rotate(at.rotation, td_v3(0, walker.height / 2, 0)));
    }
    return td_is_alive(world, body) && !TD_HAS(world, body, td_fallen) &&
           overlaps(world,
                    TD_VOLUME(.extent = td_v3_add(size, td_v3(2 * REACH, 2 * REACH, 2 * REACH)),
                              .position = at.position, .rotation = at.rotation),
                    TD_BODY_FILTER(.sensors = true, .like = body), entity);
}

bool tdi_is_entering(td_world *world, td_contact *contact, const td_trait *trait) {
    td_entity entity = td_has(world, contact->a, trait) ? contact->a : contact->b;
    return contact->began && td_has(world, entity, trait) && td_contact_by_entity(contact, entity) &&
           tdi_player_of(world, contact->b);
}

uint32_t tdi_proposer(td_world *world, td_entity entity, td_entity character) {
    return td_relation_to(world, entity) == TD_RELATION_SHARED ? tdi_player_of(world, character) : 0;
}

void tdi_make_sensor(td_world *world, td_entity entity) {
    if (!TD_HAS(world, entity, td_body)) {
        TD_SET(world, entity, td_collider, .sensor = true);
    }
}

bool tdi_set_solid(td_world *world, td_entity entity, bool is_solid) {
    if (!TD_HAS(world, entity, td_collider)) {
        return false;
    }
    if (is_solid) {
        return TD_REMOVE(world, entity, tdi_disabled) && TD_SET(world, entity, td_collider, .enabled = true);
    }
    if (TD_GET(world, entity, td_collider).enabled) {
        TD_SET(world, entity, td_collider, .enabled = false);
        TD_ADD(world, entity, tdi_disabled);
    }
    return false;
}

void tdi_draw_own_model(td_view *view) {
    const char *model = TD_READ(view, td_model).name;
    if (*model) {
        TD_DRAW(view, td_gltf, .model = model);
    }
}
