#include "net/blending.h"

#include "step/prediction.h"
#include "world/world.h"

#include <tandem/view.h>

#define KEPT_EACH_STEP 0.85f // An error halves in 70 ms.
#define LONGEST_BLEND 4.0f   // Metres. A greater error is shown as the jump that it is.
#define UNSEEN 0.001f        // Metres, and about half as many radians.

static bool is_unseen(td_transform error) {
    td_quat turn = error.rotation;
    return td_v3_length(error.position) < UNSEEN && td_v3_length(td_v3(turn.x, turn.y, turn.z)) < UNSEEN;
}

static td_transform drawn_at(td_world *world, td_entity entity, td_transform error) {
    td_transform at = TD_GET(world, entity, td_transform);
    return (td_transform){td_v3_add(at.position, error.position), td_quat_mul(error.rotation, at.rotation)};
}

static void hide_the_vanished(tdi_blending *blending, td_world *world) {
    for (uint32_t i = blending->hidden.count; i-- > 0;) {
        if (!TD_HAS(world, blending->hidden.items[i], td_vanished)) {
            TD_REMOVE(world, blending->hidden.items[i], td_undrawn);
            blending->hidden.items[i] = blending->hidden.items[--blending->hidden.count];
        }
    }
    TD_READ_EACH(world, it, TD_HAVING(td_vanished), TD_WITHOUT(td_undrawn)) {
        if (TDI_PUSH(&world->allocator, &blending->hidden, it.entity)) {
            TD_ADD(world, it.entity, td_undrawn);
        }
    }
}

static void draw(tdi_blending *blending, td_world *world) {
    for (uint32_t i = blending->blends.count; i-- > 0;) {
        const tdi_blend *blend = &blending->blends.items[i];
        if (is_unseen(blend->error) || !tdi_moves_ahead(world, blend->entity)) {
            TD_REMOVE(world, blend->entity, td_pose);
            blending->blends.items[i] = blending->blends.items[--blending->blends.count];
        } else {
            td_transform at = drawn_at(world, blend->entity, blend->error);
            TD_PUT(world, blend->entity, td_pose, (td_pose){at.position, at.rotation});
        }
    }
    hide_the_vanished(blending, world);
}

void tdi_blending_hold(tdi_blending *blending, td_world *world) {
    uint32_t blending_now = blending->blends.count;
    TD_READ_EACH(world, it, TD_HAVING(td_predicted), TD_HAVING(td_transform)) {
        uint32_t i = 0;
        while (i < blending_now && !td_same(blending->blends.items[i].entity, it.entity)) {
            i++;
        }
        // Without memory for it, a correction is only not blended.
        if (i == blending_now && tdi_moves_ahead(world, it.entity)) {
            (void)TDI_PUSH(&world->allocator, &blending->blends,
                           (tdi_blend){.entity = it.entity, .error = TD_DEFAULTS(td_transform)});
        }
    }
    for (uint32_t i = 0; i < blending->blends.count; i++) {
        tdi_blend *blend = &blending->blends.items[i];
        blend->drawn = drawn_at(world, blend->entity, blend->error);
        blend->teleports = TD_GET(world, blend->entity, td_teleports).count;
    }
}

void tdi_blending_release(tdi_blending *blending, td_world *world) {
    for (uint32_t i = 0; i < blending->blends.count; i++) {
        tdi_blend *blend = &blending->blends.items[i];
        td_transform at = TD_GET(world, blend->entity, td_transform);
        td_transform error = {
            td_v3_sub(blend->drawn.position, at.position),
            td_quat_normalize(td_quat_mul(blend->drawn.rotation, td_quat_inverse(at.rotation)))};
        bool has_travelled = td_v3_length(error.position) <= LONGEST_BLEND &&
                             blend->teleports == TD_GET(world, blend->entity, td_teleports).count;
        blend->error = has_travelled ? error : TD_DEFAULTS(td_transform);
    }
    draw(blending, world);
}

void tdi_blending_step(tdi_blending *blending, td_world *world) {
    for (uint32_t i = 0; i < blending->blends.count; i++) {
        td_transform *error = &blending->blends.items[i].error;
        error->position = td_v3_scale(error->position, KEPT_EACH_STEP);
        error->rotation = td_quat_lerp(td_quat_identity(), error->rotation, KEPT_EACH_STEP);
    }
    draw(blending, world);
}

void tdi_blending_free(tdi_blending *blending, const td_allocator *allocator) {
    TDI_FREE_ARRAY(allocator, &blending->blends);
    TDI_FREE_ARRAY(allocator, &blending->hidden);
}
