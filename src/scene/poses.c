#include "scene/poses.h"

#include "scene/family.h"

#include <string.h>
#include <tandem/player.h>
#include <tandem/query.h>

static td_transform posed_transform(td_world *world, td_entity entity) {
    td_pose pose;
    return td_get(world, entity, TD_TRAIT_OF(td_pose), &pose) ? (td_transform){pose.position, pose.rotation}
                                                              : TD_GET(world, entity, td_transform);
}

static td_transform offset_transform(td_world *world, td_entity entity, td_transform at) {
    if (!TD_HAS(world, entity, td_pose_offset)) {
        return at;
    }
    td_pose_offset offset = TD_GET(world, entity, td_pose_offset);
    return (td_transform){td_v3_add(at.position, offset.position), td_quat_mul(offset.rotation, at.rotation)};
}

// Whether it is drawn elsewhere than its children's transforms have it. On a client those are the room's
// last word, which is ahead of a td_pose and behind what the client moves itself.
static bool carries(td_world *world, td_entity entity) {
    return TD_HAS(world, entity, td_pose_offset) || TD_HAS(world, entity, td_pose) ||
           (world->is_replica && !td_is_local(entity) && td_simulates(world, entity));
}

// Fills `line` with the entity and those that it follows, nearest first. Returns the index of the furthest
// that carries it, or 0.
static int trace_carriers(td_world *world, td_entity entity, td_entity line[TD_MAX_SCENE_DEPTH]) {
    int furthest = 0;
    line[0] = entity;
    for (int i = 1; i < TD_MAX_SCENE_DEPTH; i++) {
        line[i] = TD_GET(world, line[i - 1], td_parent).entity;
        if (td_is_none(line[i]) || tdi_has_body(world, line[i - 1])) {
            break;
        }
        furthest = carries(world, line[i]) ? i : furthest;
    }
    return furthest;
}

static td_transform drawn_transform(td_world *world, td_entity entity) {
    td_entity line[TD_MAX_SCENE_DEPTH];
    int i = trace_carriers(world, entity, line);
    td_transform at = offset_transform(world, line[i], posed_transform(world, line[i]));
    while (i-- > 0) {
        td_parent held = TD_GET(world, line[i], td_parent);
        at = offset_transform(world, line[i],
                              td_transform_compose(at, (td_transform){held.position, held.rotation}));
    }
    return at;
}

static void set_pose(tdi_stage *stage, uint32_t anchor, td_transform transform) {
    memcpy(&stage->poses.items[(size_t)anchor * TDI_POSE_FLOATS], &transform, sizeof transform);
}

bool tdi_place_anchor(tdi_stage *stage, uint32_t anchor, td_entity entity) {
    const td_allocator *allocator = &stage->world->allocator;
    uint32_t count = anchor < stage->anchors.count ? stage->anchors.count : anchor + 1;
    if (!TDI_RESERVE(allocator, &stage->anchors, count) || !TDI_RESERVE(allocator, &stage->moving, count) ||
        !TDI_RESERVE(allocator, &stage->poses, (size_t)count * TDI_POSE_FLOATS)) {
        return false;
    }
    stage->anchors.count = count;
    tdi_anchor *at = &stage->anchors.items[anchor];
    at->before = at->now = drawn_transform(stage->world, entity);
    set_pose(stage, anchor, at->now);
    return true;
}

void tdi_settle_anchors(tdi_stage *stage) {
    for (uint32_t i = 0; i < stage->moving.count; i++) {
        tdi_anchor *at = &stage->anchors.items[stage->moving.items[i]];
        at->before = at->now;
        at->is_moving = false;
        set_pose(stage, stage->moving.items[i], at->now);
    }
    stage->moving.count = 0;
}

void tdi_move_anchor(tdi_stage *stage, td_entity entity) {
    uint32_t anchor = tdi_stage_anchor(stage, entity);
    if (anchor == TDI_NO_ANCHOR || anchor == 0) {
        return;
    }
    tdi_anchor *at = &stage->anchors.items[anchor];
    at->now = drawn_transform(stage->world, entity);
    if (td_v3_distance(at->before.position, at->now.position) > TDI_LONGEST_BLENDED_MOVE) {
        at->before = at->now;
    }
    if (!at->is_moving) {
        at->is_moving = true;
        stage->moving.items[stage->moving.count++] = anchor;
    }
}

static void move_carried(tdi_stage *stage) {
    for (uint32_t i = 0; i < stage->carried.count; i++) {
        tdi_move_anchor(stage, stage->carried.items[i]);
    }
}

static void find_carried(tdi_stage *stage) {
    td_world *world = stage->world;
    stage->carried.count = 0;
    bool has_offsets = false;
    TD_READ_EACH(world, it, TD_HAVING(td_pose_offset)) {
        has_offsets = true;
        break;
    }
    if (!has_offsets && !world->is_replica) {
        return;
    }
    TD_READ_EACH(world, it, TD_HAVING(td_parent)) {
        td_entity line[TD_MAX_SCENE_DEPTH];
        if (trace_carriers(world, it.entity, line) > 0 &&
            !TDI_PUSH(&world->allocator, &stage->carried, it.entity)) {
            tdi_world_out_of_memory(world);
        }
    }
}

void tdi_move_carried_anchors(tdi_stage *stage) {
    move_carried(stage);
    if (stage->are_carried_stale) {
        stage->are_carried_stale = false;
        find_carried(stage);
        move_carried(stage);
    }
}

const float *tdi_stage_poses(tdi_stage *stage, float blend, uint32_t *anchor_count) {
    for (uint32_t i = 0; i < stage->moving.count; i++) {
        const tdi_anchor *at = &stage->anchors.items[stage->moving.items[i]];
        set_pose(stage, stage->moving.items[i], tdi_transform_between(at->before, at->now, blend));
    }
    *anchor_count = stage->anchors.count;
    return stage->poses.items;
}
