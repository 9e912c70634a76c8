#include "net/riders.h"

#include "physics/geometry.h"
#include "physics/rulings.h"
#include "physics/space.h"
#include "scene/poses.h"
#include "world/world.h"

#include <tandem/prediction.h>
#include <tandem/query.h>
#include <tandem/step.h>
#include <tandem/view.h>

// A step's change of grip.
static const float GRIP_RATE = 1.0F / 12;

static tdi_lift *find_lift(const tdi_riders *riders, td_entity entity) {
    for (uint32_t i = 0; i < riders->lifts.count; i++) {
        if (td_same(riders->lifts.items[i].entity, entity)) {
            return &riders->lifts.items[i];
        }
    }
    return NULL;
}

static bool is_lift(td_world *world, td_entity entity) {
    return TD_HAS(world, entity, td_predicted) && TD_HAS(world, entity, td_collider);
}

// Both are in order of index, so a lift is usually the next in the list.
static void note_lifts(tdi_riders *riders, td_world *world) {
    int64_t now = td_world_step_number(world);
    for (uint32_t i = riders->lifts.count; i-- > 0;) {
        if (!is_lift(world, riders->lifts.items[i].entity)) {
            riders->lifts.items[i] = riders->lifts.items[--riders->lifts.count];
        }
    }
    TD_READ_EACH(world, it, TD_HAVING(td_predicted), TD_HAVING(td_collider), TD_WITH(td_transform, pose)) {
        bool is_next =
            it.index < riders->lifts.count && td_same(riders->lifts.items[it.index].entity, it.entity);
        tdi_lift *lift = is_next ? &riders->lifts.items[it.index] : find_lift(riders, it.entity);
        if (!lift &&
            !TDI_PUSH(&world->allocator, &riders->lifts, (tdi_lift){.entity = it.entity, .first = now})) {
            tdi_world_out_of_memory(world);
            return;
        }
        lift = lift ? lift : &riders->lifts.items[riders->lifts.count - 1];
        lift->first = now != lift->last + 1                 ? now
                      : now - lift->first >= TDI_LIFT_STEPS ? lift->first + 1
                                                            : lift->first;
        lift->last = now;
        lift->poses[(uint64_t)now % TDI_LIFT_STEPS] = *pose;
    }
}

static td_transform pose_at(const tdi_lift *lift, double step) {
    double held = fmin(fmax(step, (double)lift->first), (double)lift->last);
    uint64_t before = (uint64_t)held;
    float share = (float)(held - (double)before);
    td_transform a = lift->poses[before % TDI_LIFT_STEPS];
    td_transform b = share > 0 ? lift->poses[(before + 1) % TDI_LIFT_STEPS] : a;
    return tdi_transform_between(a, b, share);
}

static void note_riders(tdi_riders *riders, td_world *world) {
    TD_READ_EACH(world, it, TD_WITH(tdi_footing, footing)) {
        bool is_new = !td_simulates(world, it.entity) && is_lift(world, footing->ground);
        for (uint32_t i = 0; is_new && i < riders->riders.count; i++) {
            is_new = !td_same(riders->riders.items[i].entity, it.entity);
        }
        if (is_new && !TDI_PUSH(&world->allocator, &riders->riders,
                                (tdi_rider){.entity = it.entity, .ground = footing->ground})) {
            tdi_world_out_of_memory(world);
        }
    }
}

// Returns false once it has let go.
static bool shift_rider(const tdi_riders *riders, td_world *world, tdi_rider *rider, double shown) {
    const tdi_lift *lift = find_lift(riders, rider->ground);
    bool holds = td_same(TD_GET(world, rider->entity, tdi_footing).ground, rider->ground) &&
                 !td_simulates(world, rider->entity);
    rider->grip = lift ? td_clamp(rider->grip + (holds ? GRIP_RATE : -GRIP_RATE), 0, 1) : 0;
    td_pose pose;
    td_vec3 drawn = td_get(world, rider->entity, TD_TRAIT_OF(td_pose), &pose)
                        ? pose.position
                        : TD_GET(world, rider->entity, td_transform).position;
    td_vec3 carried =
        lift ? tdi_carried_point(drawn, pose_at(lift, shown), pose_at(lift, (double)lift->last)) : drawn;
    td_vec3 shift = td_v3_scale(td_v3_sub(carried, drawn), rider->grip);
    td_vec3 others = td_v3_sub(TD_GET(world, rider->entity, td_pose_offset).position, rider->shift);
    TD_SET(world, rider->entity, td_pose_offset, .position = td_v3_add(others, shift));
    rider->shift = shift;
    return rider->grip > 0;
}

void tdi_draw_riders(tdi_riders *riders, td_world *world, double shown) {
    if (!tdi_space_of(world)) {
        return;
    }
    note_lifts(riders, world);
    note_riders(riders, world);
    for (uint32_t i = riders->riders.count; i-- > 0;) {
        if (!shift_rider(riders, world, &riders->riders.items[i], shown)) {
            riders->riders.items[i] = riders->riders.items[--riders->riders.count];
        }
    }
}

void tdi_riders_free(tdi_riders *riders, const td_allocator *allocator) {
    TDI_FREE_ARRAY(allocator, &riders->lifts);
    TDI_FREE_ARRAY(allocator, &riders->riders);
}
