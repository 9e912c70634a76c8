// The stream's `distance` is from an earlier step than the one a client is in. So both sides work it out from
// tdi_track_start and the step's number, which gives them the same bits and the rider a floor that never
// jerks.
#include "parts.h"

#include <math.h>

static uint32_t count_legs(const td_track_mover *mover) {
    return mover->loop ? mover->points.count : 2 * (mover->points.count - 1);
}

// The point at which a leg starts. Those of the way back follow those of the way out.
static td_vec3 corner(const td_track_mover *mover, uint32_t leg) {
    uint32_t count = mover->points.count;
    return mover->points.items[leg < count ? leg : count_legs(mover) - leg];
}

static double leg_length(const td_track_mover *mover, uint32_t leg) {
    return (double)td_v3_distance(corner(mover, leg), corner(mover, leg + 1));
}

static double round_trip(const td_track_mover *mover) {
    double length = 0;
    for (uint32_t leg = 0; leg < count_legs(mover); leg++) {
        length += leg_length(mover, leg);
    }
    return length;
}

static td_vec3 point_at(const td_track_mover *mover, double distance) {
    for (uint32_t leg = 0; leg < count_legs(mover); leg++) {
        double length = leg_length(mover, leg);
        if (distance < length) {
            return td_v3_lerp(corner(mover, leg), corner(mover, leg + 1), (float)(distance / length));
        }
        distance -= length;
    }
    return corner(mover, 0);
}

static double distance_at(tdi_track_start start, int64_t step) {
    double seconds = ((double)step - (double)start.step) / TD_STEPS_PER_SECOND;
    double distance = fmod((double)start.distance + (double)start.speed * seconds, start.length);
    return isnan(distance) ? 0 : distance < 0 ? distance + start.length : distance;
}

// A fixed body has no velocity to carry a rider with. A mesh can be nothing else.
static void make_kinematic(td_world *world, td_entity entity) {
    td_collider collider = TD_GET(world, entity, td_collider);
    if (TD_HAS(world, entity, td_collider) && collider.kind == TD_FIXED &&
        collider.shape != TD_COLLIDER_MESH) {
        TD_SET(world, entity, td_collider, .kind = TD_KINEMATIC);
    }
}

static void restart_if_changed(const td_step *step, td_entity entity, const td_track_mover *mover) {
    td_world *world = step->world;
    tdi_track_start start = TD_GET(world, entity, tdi_track_start);
    double length = round_trip(mover);
    bool is_on_course = TD_HAS(world, entity, tdi_track_start) && start.speed == mover->speed &&
                        start.length == length &&
                        (float)distance_at(start, step->number - 1) == mover->distance;
    if (!is_on_course) {
        TD_PUT(world, entity, tdi_track_start,
               (tdi_track_start){step->number - 1, mover->distance, mover->speed, length});
        TD_SET(world, entity, td_predicted, .byAll = true);
        make_kinematic(world, entity);
    }
}

static void leave_track(td_world *world, td_entity entity) {
    if (TD_REMOVE(world, entity, tdi_track_start)) {
        TD_REMOVE(world, entity, td_predicted);
    }
}

static void keepTracks(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_HAVING(tdi_track_start), TD_WITHOUT(td_track_mover)) {
        leave_track(world, it.entity);
    }
    TD_READ_EACH(world, it, TD_WITH(td_track_mover, mover), TD_HAVING(td_transform)) {
        if (mover->points.count == 0) {
            leave_track(world, it.entity);
        } else {
            restart_if_changed(step, it.entity, mover);
            double distance = distance_at(TD_GET(world, it.entity, tdi_track_start), step->number);
            TD_SET(world, it.entity, td_track_mover, .distance = (float)distance);
        }
    }
}

static void moveAlongTracks(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_WITH(tdi_track_start, start), TD_WITH(td_track_mover, mover),
                 TD_HAVING(td_transform)) {
        if (mover->points.count > 0 && (step->referee || td_simulates(world, it.entity))) {
            TD_SET(world, it.entity, td_transform,
                   .position = point_at(mover, distance_at(*start, step->number)));
        }
    }
}

void tdi_list_track_mover(td_builder *b) {
    TD_BEHAVIOUR(b, td_track_mover, .description = "Moves along a track, and carries whoever stands on it.",
                 .trust = TD_BOTH);
    TD_LIST_TRAIT(b, tdi_track_start);
    TD_SYSTEM(b, TD_MOTION, keepTracks);
    TD_SYSTEM(b, TD_MOTION, moveAlongTracks, .side = TD_BOTH);
}
