#include "parts.h"

#include <math.h>

bool td_send_back(td_referee *referee, td_entity entity) {
    td_world *world = td_referee_world(referee);
    td_vec3 was = TD_GET(world, entity, td_transform).position;
    tdi_box_home home = TD_GET(world, entity, tdi_box_home);
    bool is_sent = TD_HAS(world, entity, tdi_box_home)
                       ? td_teleport(referee, entity, (td_transform){home.position, home.rotation})
                       : td_return_to_spawn(referee, entity);
    td_step step = {world, td_world_step_number(world), 1.0F / TD_STEPS_PER_SECOND, referee};
    return is_sent && TD_EMIT(&step, TD_TO_ALL, td_sent_back, .entity = entity, .position = was);
}

static bool is_out_of_bounds(td_world *world, td_vec3 point) {
    bool is_out = false;
    TD_READ_EACH(world, it, TD_WITH(td_world_bounds, bounds), TD_WITH(td_transform, at)) {
        td_vec3 way = td_v3_sub(point, at->position);
        is_out = 2 * fabsf(way.x) > bounds->size.x || 2 * fabsf(way.y) > bounds->size.y ||
                 2 * fabsf(way.z) > bounds->size.z;
        if (!is_out) {
            break;
        }
    }
    return is_out;
}

static void keepInBounds(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_HAVING(td_character), TD_WITH(td_transform, at)) {
        if (is_out_of_bounds(world, at->position)) {
            td_send_back(step->referee, it.entity);
        }
    }
    TD_READ_EACH(world, it, TD_HAVING(td_box), TD_WITH(td_transform, at)) {
        if (is_out_of_bounds(world, at->position)) {
            td_send_back(step->referee, it.entity);
        }
    }
}

void tdi_list_bounds(td_builder *b) {
    TD_BEHAVIOUR(b, td_world_bounds, .description = "Sends back the characters and boxes that leave it.",
                 .trust = TD_SERVER);
    TD_LIST_TRAIT(b, td_sent_back);
    TD_SYSTEM(b, TD_RULES, keepInBounds);
}
