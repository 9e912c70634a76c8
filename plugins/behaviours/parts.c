#include "parts.h"

bool tdi_is_standing(td_world *world, td_entity entity) {
    return TD_HAS(world, entity, td_character) && !TD_HAS(world, entity, td_fallen);
}

static bool is_standing(td_world *world, td_entity entity, void *context) {
    (void)context;
    return tdi_is_standing(world, entity);
}

td_found td_nearest_character(td_world *world, td_vec3 point) {
    return td_nearest_controlled(world, point, TD_SEARCH(.filter = is_standing));
}

td_entity tdi_local_character(td_world *world) {
    td_entity body = TD_GET(world, td_seat(world, td_local_player(world)), td_player).body;
    return tdi_is_standing(world, body) ? body : TD_NONE;
}

bool tdi_descends_from(td_world *world, td_entity entity, td_entity ancestor) {
    for (int depth = 0; depth <= TD_MAX_SCENE_DEPTH && !td_is_none(entity); depth++) {
        if (td_same(entity, ancestor)) {
            return true;
        }
        entity = TD_GET(world, entity, td_parent).entity;
    }
    return false;
}

static void notify_each(const td_step *step, tdi_callback_span span, td_match match, const char *callback) {
    td_walk walk;
    td_walk_begin(&walk, step->world, &(td_term){.match = match, .trait = span.tag}, 1);
    for (td_entity entity; td_walk_next(&walk, &entity);) {
        td_notify(step, entity, span.behaviour, callback);
    }
}

// A client binds a streamed entity to its node, and so to its callbacks, only as its first step there ends.
static void spare_arrivals(td_world *world, tdi_callback_span span) {
    td_walk walk;
    td_walk_begin(&walk, world, &(td_term){.match = TD_MATCH_ADDED, .trait = span.cause}, 1);
    for (td_entity entity; td_walk_next(&walk, &entity);) {
        td_remove(world, entity, span.tag);
    }
}

void tdi_notify_span(const td_step *step, tdi_callback_span span) {
    if (td_world_role(step->world) == TD_ROLE_CLIENT) {
        spare_arrivals(step->world, span);
    }
    notify_each(step, span, TD_MATCH_REMOVED, span.ends);
    td_walk walk;
    td_walk_begin(&walk, step->world, &(td_term){.match = TD_MATCH_WITH, .trait = span.tag}, 1);
    for (td_entity entity; td_walk_next(&walk, &entity);) {
        td_keep_callbacks(step, entity);
    }
    notify_each(step, span, TD_MATCH_ADDED, span.begins);
}
