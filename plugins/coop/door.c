#include "parts.h"

#include <stdio.h>
#include <string.h>

// The plate beside the door, or else beside the nearest of its ancestors. So a scene works where it is
// included.
static td_entity find_plate(td_world *world, td_entity door, const char *place) {
    const char *own = TD_GET(world, door, td_place).path;
    for (size_t length = strlen(own) + 1; length-- > 0;) {
        if (length == 0 || own[length - 1] == '/') {
            char path[TD_MAX_PLACE + 2];
            (void)snprintf(path, sizeof path, "%.*s%s", (int)length, own, place);
            td_entity plate = td_find_place(world, path);
            if (TD_HAS(world, plate, td_pressure_plate)) {
                return plate;
            }
        }
    }
    return TD_NONE;
}

static bool is_called_open(td_world *world, td_entity entity, const td_door *door) {
    uint32_t triggered = 0;
    for (uint32_t i = 0; i < door->plates.count; i++) {
        triggered +=
            TD_GET(world, find_plate(world, entity, door->plates.items[i]), td_pressure_plate).triggered;
    }
    return door->needs == TD_NEEDS_ALL ? triggered == door->plates.count : triggered > 0;
}

// A shut door looks for walkers too: a client that had not heard of it closing may have walked in.
static bool is_obstructed(td_world *world, td_entity entity) {
    if (!TD_HAS(world, entity, td_collider)) {
        return false;
    }
    td_collider collider = TD_GET(world, entity, td_collider);
    td_transform at = TD_GET(world, entity, td_transform);
    bool is_modelled = tdi_is_modelled(collider);
    if (is_modelled && collider.enabled) {
        return false;
    }
    td_vec3 lift = td_quat_rotate(at.rotation, td_v3(0, is_modelled ? collider.size.y / 2 : 0, 0));
    const td_volume *doorway = TD_VOLUME(.shape = is_modelled ? TD_COLLIDER_BOX : collider.shape,
                                         .extent = tdi_inner_size(collider.size),
                                         .position = td_v3_add(at.position, lift), .rotation = at.rotation);
    const td_body_filter *bodies = collider.enabled
                                       ? TD_BODY_FILTER(.kinds = TD_FIND_WALKERS, .like = entity)
                                       : TD_BODY_FILTER(.kinds = TD_FIND_WALKERS | TD_FIND_DYNAMIC);
    return td_overlap(world, doorway, bodies, NULL, 0) > 0;
}

static void checkDoors(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_ADDED(td_door), TD_WITH(td_door, door)) {
        for (uint32_t i = 0; i < door->plates.count; i++) {
            if (td_is_none(find_plate(world, it.entity, door->plates.items[i]))) {
                td_world_fail(world, TD_BAD_SCENE,
                              "the door at '%.120s' lists '%.120s' among its plates, but there is no "
                              "pressurePlate at that place",
                              TD_GET(world, it.entity, td_place).path, door->plates.items[i]);
            }
        }
    }
}

static void workDoors(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_WITH(td_door, door)) {
        bool has_plates = door->plates.count > 0;
        bool is_open = (has_plates ? is_called_open(world, it.entity, door) : door->open) ||
                       is_obstructed(world, it.entity);
        if (has_plates && is_open != door->open) {
            TD_SET(world, it.entity, td_door, .open = is_open);
        }
        tdi_set_solid(world, it.entity, !is_open);
    }
}

static void draw_door(td_view *view) {
    if (!TD_READ(view, td_door).open) {
        tdi_draw_own_model(view);
    }
}

void tdi_list_door(td_builder *b) {
    TD_BEHAVIOUR(b, td_door, .description = "Is open while its plates are triggered, and closes on nobody.",
                 .trust = TD_SERVER);
    TD_VIEW(b, td_door, draw_door, .instead_of = TD_TRAIT_OF(td_model));
    TD_SYSTEM(b, TD_INPUT, checkDoors);
    TD_SYSTEM(b, TD_PHYSICS, workDoors);
}
