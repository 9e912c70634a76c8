// A move is cut into strides. Each goes sideways, then follows the ground or else rises or falls.
#include "physics/walk.h"

#include "physics/overlap.h"
#include "physics/roles.h"

#include <math.h>

enum { MAX_DROPS = 8 };

typedef struct walk_move {
    const tdi_rapier *rapier;
    tdi_walker *walker;
    tdi_walk_contacts *contacts;
    tdi_plane ground; // zeroed in the air
    bool is_buried;   // It ends the move, since each look from inside a body is dear.
} walk_move;

static tdi_stride begin_stride(const walk_move *move, td_vec3 offset) {
    tdi_stride stride = {.rapier = move->rapier,
                         .walker = *move->walker,
                         .start = move->walker->feet,
                         .is_sideways = offset.y == 0,
                         .yielding = TDI_ROLES_YIELDING,
                         .near = &move->contacts->near};
    stride.walker.feet = td_v3_add(stride.start, offset);
    return stride;
}

static void look_around(const tdi_stride *stride, float margin) {
    tdi_find_planes(stride->rapier, &stride->walker, fmaxf(margin, TDI_TOUCH_GAP), TDI_ROLES_IN_THE_WAY,
                    stride->near);
}

// For a walker that cannot go on: it stays, or works its way out of a fixed body that it was put in.
static tdi_stride stay(const walk_move *move) {
    tdi_stride stride = begin_stride(move, (td_vec3){0, 0, 0});
    stride.is_sideways = false;
    stride.yielding |= TDI_ROLE_MOVING;
    if (tdi_free_walker(&stride) == TDI_JAMMED) {
        stride.walker = *move->walker;
        look_around(&stride, 0);
    }
    return stride;
}

// Takes a stride that is either level or vertical, asking less of it each time that it fails.
static tdi_stride take_stride(const walk_move *move, td_vec3 offset) {
    tdi_stride stride = begin_stride(move, offset);
    stride.may_step = move->walker->is_grounded;
    if (tdi_free_walker(&stride) == TDI_FREE) {
        return stride;
    }
    // There may be no headroom on a ledge, or a moving body may be pinning the walker.
    stride = begin_stride(move, offset);
    stride.yielding |= TDI_ROLE_MOVING;
    if (tdi_free_walker(&stride) == TDI_FREE) {
        return stride;
    }
    stride = stay(move);
    if (offset.y == 0) {
        stride.walker.velocity.x = stride.walker.velocity.z = 0;
    }
    return stride;
}

// A rim holds a walker who climbs it or goes down to a lower step, but not one who runs off a cliff.
static bool holds(const tdi_stride *stride, const tdi_plane *plane) {
    const tdi_walker *walker = &stride->walker;
    if (tdi_is_walkable(walker, plane->normal)) {
        return true;
    }
    float top;
    if (plane->normal.y * walker->up <= TDI_LEVEL || !tdi_find_ledge(stride, plane, &top)) {
        return false;
    }
    bool is_leaving = walker->velocity.x * plane->normal.x + walker->velocity.z * plane->normal.z > 0;
    td_vec3 axis = {walker->feet.x, top * walker->up, walker->feet.z};
    tdi_ray_hit below;
    return !is_leaving || (tdi_probe_down(stride, axis, walker->step_height + TDI_TOUCH_GAP, &below) &&
                           tdi_is_walkable(walker, below.normal));
}

static const tdi_plane *find_support(const tdi_stride *stride) {
    float slop = tdi_slop(&stride->walker);
    for (size_t i = 0; i < stride->near->count; i++) {
        const tdi_plane *plane = &stride->near->items[i];
        if (plane->gap <= slop && holds(stride, plane)) {
            return plane;
        }
    }
    return NULL;
}

// How far the walker can sink before it meets a plane. Bodies and triangles are convex, so it meets none of
// them sooner.
static float room_below(const tdi_stride *stride) {
    float room = INFINITY;
    for (size_t i = 0; i < stride->near->count; i++) {
        const tdi_plane *plane = &stride->near->items[i];
        float rise = plane->normal.y * stride->walker.up;
        if (rise > TDI_LEVEL) {
            room = fminf(room, fmaxf(plane->gap, 0) / rise);
        }
    }
    return room;
}

// Lowers the walker by up to `reach` onto something that holds it. If nothing does, it is left where it was.
static const tdi_plane *sink_to_support(tdi_stride *stride, float reach) {
    const tdi_plane *support = find_support(stride);
    if (support || reach == 0) {
        return support;
    }
    float y = stride->walker.feet.y;
    look_around(stride, reach);
    for (int drops = 0; drops < MAX_DROPS; drops++) {
        float drop = room_below(stride);
        if (drop == 0 || drop > reach) {
            break;
        }
        stride->walker.feet.y -= stride->walker.up * drop;
        reach -= drop;
        look_around(stride, reach);
        if ((support = find_support(stride))) {
            return support;
        }
    }
    stride->walker.feet.y = y;
    look_around(stride, 0);
    return NULL;
}

static void end_stride(walk_move *move, const tdi_stride *stride, const tdi_plane *support) {
    *move->walker = stride->walker;
    move->walker->is_grounded = support != NULL;
    move->ground = support ? *support : (tdi_plane){0};
    for (size_t i = 0; i < stride->near->count; i++) {
        move->is_buried |= stride->near->items[i].gap < -stride->walker.radius / 2;
    }
}

static void go_sideways(walk_move *move, td_vec3 velocity, float seconds) {
    tdi_stride stride = take_stride(move, (td_vec3){velocity.x * seconds, 0, velocity.z * seconds});
    stride.may_step = move->walker->is_grounded;
    float reach = fmaxf(stride.walker.step_height, 2 * tdi_stride_length(&stride.walker));
    end_stride(move, &stride, move->walker->is_grounded ? sink_to_support(&stride, reach) : NULL);
}

static void rise_or_fall(walk_move *move, float seconds) {
    tdi_walker *walker = move->walker;
    float offset = walker->velocity.y * seconds;
    bool is_rising = offset * walker->up > 0;
    tdi_stride stride = take_stride(move, (td_vec3){0, offset, 0});
    float reach = stride.was_lifted ? tdi_stride_length(walker) : 0;
    end_stride(move, &stride, is_rising ? NULL : sink_to_support(&stride, reach));

    // A ceiling ends a jump. A cleft between steep slopes ends a fall, and must let the walker jump out.
    bool is_stopped = fabsf(offset) > tdi_slop(walker) && (walker->feet.y - stride.start.y) / offset < 0.05F;
    if (is_stopped && is_rising) {
        walker->velocity.y = 0;
    } else if (is_stopped) {
        walker->is_grounded = true;
    }
}

static void note_bumps(const tdi_planes *near, tdi_planes *bumped) {
    for (size_t i = 0; i < near->count && bumped->count < TDI_MAX_PLANES; i++) {
        const tdi_plane *plane = &near->items[i];
        bool is_new = plane->role == TDI_ROLE_LOOSE && plane->gap <= TDI_TOUCH_GAP;
        for (size_t known = 0; is_new && known < bumped->count; known++) {
            is_new = bumped->items[known].id != plane->id;
        }
        if (is_new) {
            bumped->items[bumped->count++] = *plane;
        }
    }
}

static int count_strides(const tdi_walker *walker, float distance) {
    return (int)(distance / tdi_stride_length(walker)) + 1;
}

// The level velocity that keeps the feet on their spot of the ground. On ground that spins it is along the
// chord, since the tangent would spiral outward.
static td_vec3 velocity_under(td_vec3 feet, const tdi_plane *ground, float seconds) {
    td_vec3 velocity = ground->velocity;
    if (ground->spin != 0) {
        td_vec3 of_spin = td_v3_cross(td_v3(0, ground->spin, 0), td_v3_sub(ground->point, ground->centre));
        td_vec3 of_centre = td_v3_sub(velocity, of_spin);
        td_vec3 arm = td_v3_add(td_v3_sub(feet, ground->centre), td_v3_scale(of_centre, seconds));
        td_vec3 chord = td_v3_sub(td_quat_rotate(td_quat_from_yaw(ground->spin * seconds), arm), arm);
        velocity = td_v3_add(of_centre, td_v3_scale(chord, 1 / seconds));
    }
    return td_v3(velocity.x, 0, velocity.z);
}

// Takes the walker along with the ground, which has moved already and has lifted or lowered it. In the air it
// goes on as the ground last took it, so a jump on a moving platform comes down on the same spot.
static void ride(walk_move *move, float seconds) {
    tdi_walker *walker = move->walker;
    td_vec3 carried = td_v3(walker->carriage.x, 0, walker->carriage.z);
    if (walker->is_grounded) {
        carried = velocity_under(walker->feet, &move->ground, seconds);
        move->contacts->turn = move->ground.spin * seconds;
        td_vec3 change = td_v3_sub(td_v3(carried.x, move->ground.velocity.y, carried.z), walker->carriage);
        float share = fminf(TDI_CARRIAGE_RATE, TDI_CARRIAGE_CHANGE / fmaxf(td_v3_length(change), 1));
        td_vec3 lately = td_v3_add(walker->carriage, td_v3_scale(change, share));
        walker->carriage = move->ground.role == TDI_ROLE_MOVING ? lately : td_v3(0, 0, 0);
    }
    if (carried.x == 0 && carried.z == 0) {
        return;
    }
    td_vec3 own = move->walker->velocity;
    float distance = td_v3_length(carried) * seconds;
    int strides = distance < TDI_LONGEST_RETRACE ? count_strides(move->walker, distance) : 0;
    for (int i = 0; i < strides && !move->is_buried; i++) {
        go_sideways(move, carried, seconds / (float)strides);
    }
    move->walker->velocity = own;
}

void tdi_walk(const tdi_rapier *rapier, tdi_walker *walker, float seconds, tdi_walk_contacts *contacts) {
    walk_move move = {.rapier = rapier, .walker = walker, .contacts = contacts};
    contacts->bumped.count = 0;
    contacts->turn = 0;
    bool takes_off = walker->is_grounded && walker->velocity.y * walker->up > 0;
    if (takes_off) {
        walker->is_grounded = false;
    }
    int strides = count_strides(walker, td_v3_length(walker->velocity) * seconds);
    for (int i = 0; i < strides && !move.is_buried; i++) {
        go_sideways(&move, walker->velocity, seconds / (float)strides);
        if (!walker->is_grounded) {
            rise_or_fall(&move, seconds / (float)strides);
        }
        if (walker->is_grounded) {
            walker->velocity.y = 0;
        }
        note_bumps(&contacts->near, &contacts->bumped);
    }
    ride(&move, seconds);
    // A rising lift has lifted the walker for this step already. A jump clears it as it would the floor.
    if (takes_off && walker->velocity.y * walker->up > 0 && walker->carriage.y * walker->up > 0) {
        walker->velocity.y += walker->carriage.y;
    }
}

void tdi_retrace_walk(const tdi_rapier *rapier, const tdi_walker *walker, td_vec3 from, tdi_planes *bumped) {
    td_vec3 way = td_v3_sub(walker->feet, from);
    float distance = td_v3_length(way);
    int strides = distance < TDI_LONGEST_RETRACE ? count_strides(walker, distance) : 1;
    bumped->count = 0;
    for (int left = strides - 1; left >= 0; left--) {
        tdi_walker passing = *walker;
        passing.feet = td_v3_sub(walker->feet, td_v3_scale(way, (float)left / (float)strides));
        tdi_planes near;
        tdi_find_planes(rapier, &passing, TDI_TOUCH_GAP, TDI_ROLE_LOOSE, &near);
        note_bumps(&near, bumped);
    }
}
