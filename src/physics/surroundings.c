#include "physics/surroundings.h"

#include "physics/geometry.h"
#include "physics/overlap.h"
#include "physics/roles.h"
#include "physics/stand_ins.h"
#include "world/world.h"

enum {
    TIMES = 3,
    // Steps between two moves, past which a body that the walker was not on is taken to have just come by.
    LONGEST_MEETING = 12,
};

// Metres. It covers TDI_TOUCH_GAP and the rounding of a move.
static const float TOUCH = 0.04F;
// The least upward or downward part of a normal that counts as one.
static const float SLANT = 0.01F;
// Metres that rounding can move a walker that is held still.
static const float ROUNDING = 0.003F;

// No stride ends this deep in a body that is at rest.
static float deep_for(const tdi_walker *walker) {
    return walker->radius / 4;
}

static td_vec3 centre_of(const tdi_walker *walker) {
    return tdi_capsule_of(walker).centre;
}

static bool is_on_rim(const tdi_surroundings *around, const tdi_plane *plane) {
    tdi_stride stride = {.rapier = around->trial->rapier,
                         .walker = around->after,
                         .start = around->after.feet,
                         .may_step = true};
    tdi_plane rim = *plane;
    // A wall is no rim for being low enough to step onto: the walker must have got its round foot over it.
    if (plane->normal.y * around->after.up < 2 * SLANT) {
        stride.walker.step_height = fminf(stride.walker.step_height, stride.walker.radius + TOUCH);
        rim.normal = tdi_level_direction(plane->normal);
    }
    float top;
    return tdi_find_ledge(&stride, &rim, &top);
}

static bool is_in_cleft(const tdi_planes *near, const tdi_plane *plane) {
    for (const tdi_plane *other = near->items; other < near->items + near->count; other++) {
        if (other->gap <= TOUCH &&
            other->normal.x * plane->normal.x + other->normal.z * plane->normal.z < 0) {
            return true;
        }
    }
    return false;
}

static void feel(tdi_surroundings *around, const tdi_planes *near, const tdi_plane *plane) {
    float rise = plane->normal.y * around->after.up;
    bool is_touching = plane->gap <= TOUCH;
    if (rise >= around->after.slope_cosine - SLANT) {
        around->is_near_floor = true;
        around->is_on_floor |= is_touching;
        around->is_supported |= is_touching;
        return;
    }
    around->is_leaning |= rise > SLANT;
    around->is_deflected |= fabsf(rise) > SLANT;
    around->is_under |= is_touching && rise < -SLANT;
    around->is_beside |= is_touching;
    if (is_touching && around->trial->sensors.ground && !around->is_supported && rise > -SLANT) {
        around->is_supported = (rise > SLANT && is_in_cleft(near, plane)) || is_on_rim(around, plane);
    }
}

// ---- The past

static void times_of(const tdi_trial *trial, int64_t times[TIMES]) {
    times[0] = trial->step;
    times[1] = trial->known;
    times[2] = trial->earliest;
}

static void find_past_planes(const tdi_surroundings *around, const tdi_record *record, int64_t step,
                             const tdi_walker *walker, float margin, tdi_planes *near) {
    td_transform pose = tdi_pose_at(record, step);
    tdi_capsule capsule = tdi_capsule_of(walker);
    bool is_close = tdi_existed(record, step) && td_v3_distance(pose.position, capsule.centre) <=
                                                     record->reach + walker->height / 2 + margin;
    const tdi_rapier *past = is_close ? tdi_stand_in(around->trial->world, record, pose) : NULL;
    near->count =
        past ? tdi_rapier_planes(past, &capsule, margin, TDI_ANY_BODY, near->items, TDI_MAX_PLANES) : 0;
}

static bool goes_deep_into(const tdi_surroundings *around, const tdi_plane *plane) {
    td_vec3 way = td_v3_sub(around->after.feet, around->before.feet);
    return plane->gap < -2 * deep_for(&around->after) &&
           way.x * plane->normal.x + way.z * plane->normal.z < -ROUNDING;
}

static bool always_blocked(const tdi_surroundings *around, const tdi_record *record) {
    int64_t times[TIMES];
    times_of(around->trial, times);
    bool blocks = true;
    for (int i = 0; blocks && i < TIMES; i++) {
        tdi_planes near;
        find_past_planes(around, record, times[i], &around->after, around->margin, &near);
        blocks = false;
        for (size_t k = 0; k < near.count; k++) {
            blocks |= goes_deep_into(around, &near.items[k]);
        }
    }
    return blocks;
}

typedef struct carry {
    float level, vertical; // Metres.
} carry;

// A client says nothing while it stands still, so it may have had the body as of any step since `from`. One
// that turns back has gone furthest from some step between.
static void widen_carry(carry *most, td_vec3 feet, const tdi_record *record, int64_t from, int64_t to) {
    td_transform pose = tdi_pose_at(record, to);
    for (int64_t steps = to - from; steps != 0; steps /= 2) {
        td_vec3 way = td_v3_sub(tdi_carried_point(feet, tdi_pose_at(record, to - steps), pose), feet);
        most->level = fmaxf(most->level, tdi_level_length(way));
        most->vertical = fmaxf(most->vertical, fabsf(way.y));
    }
}

static void add_carry(tdi_surroundings *around, const tdi_record *record) {
    const tdi_trial *trial = around->trial;
    const tdi_passage *last = &trial->passage;
    bool has_come_by =
        tdi_entity_key(last->ground) != record->id && last->saidStep < trial->step - LONGEST_MEETING;
    carry most = {0};
    widen_carry(&most, around->before.feet, record,
                has_come_by ? trial->step - LONGEST_MEETING : last->saidStep, trial->step);
    // A streamed body goes all the way between two updates in one of the client's steps.
    widen_carry(&most, around->before.feet, record, last->saidKnown, trial->known);
    around->carried_level += fminf(most.level, TDI_LONGEST_RETRACE);
    around->carried_vertical += fminf(most.vertical, TDI_LONGEST_RETRACE);
}

// After a long silence the room no longer knows where a body was, only where it has ever been.
static bool meet_forgotten(tdi_surroundings *around, const tdi_record *record) {
    const tdi_trial *trial = around->trial;
    int64_t oldest = td_world_step_number(trial->world) - tdi_memory_of(record);
    bool was_ground = tdi_entity_key(trial->passage.ground) == record->id;
    if ((was_ground ? trial->passage.known : trial->known) >= oldest || record->longest_stride == 0 ||
        trial->passage.blindMoves >= TDI_MOST_BLIND_MOVES ||
        !tdi_bounds_meet(tdi_grow_bounds(record->roamed, record->reach),
                         tdi_bounds_around(centre_of(&around->after), around->after.height))) {
        return false;
    }
    float steps =
        fmaxf((float)(trial->step - trial->passage.step), (float)(trial->known - trial->passage.known));
    float furthest = fminf(record->longest_stride * fmaxf(steps, 1), TDI_LONGEST_RETRACE);
    around->carried_level += furthest;
    around->carried_vertical += furthest;
    around->is_supported = around->is_near_floor = around->is_blind = true;
    return true;
}

static void note_burial(tdi_surroundings *around, const tdi_planes *near, uint32_t role) {
    for (const tdi_plane *plane = near->items; plane < near->items + near->count; plane++) {
        float *depth =
            (role ? role : plane->role) == TDI_ROLE_FIXED ? &around->buried_fixed : &around->buried_other;
        *depth = plane->gap < -deep_for(&around->before) ? fmaxf(*depth, -plane->gap) : *depth;
    }
}

// A body that was just under the walker may have broken its fall, though the move ends clear of it.
static void note_landing(tdi_surroundings *around, const tdi_planes *near) {
    for (const tdi_plane *plane = near->items; plane < near->items + near->count; plane++) {
        around->is_leaning |= plane->normal.y * around->before.up > SLANT;
    }
}

static bool is_in_the_way(const tdi_surroundings *around, const tdi_record *record) {
    const tdi_walker *walker = &around->after;
    tdi_sieve sieve = {walker->id, walker->is_solid ? TDI_ROLES_IN_THE_WAY : TDI_ROLES_SOLID, walker->layers};
    return record && tdi_sieve_passes(&sieve, record) &&
           (!tdi_is_settled(around->trial, record) || record->changed_at > around->trial->passage.saidKnown);
}

static void meet(tdi_surroundings *around, const tdi_record *record, bool is_thorough) {
    if (!is_in_the_way(around, record) || meet_forgotten(around, record)) {
        return;
    }
    int64_t times[TIMES];
    times_of(around->trial, times);
    float drop = td_clamp((centre_of(&around->before).y - centre_of(&around->after).y) * around->after.up, 0,
                          around->after.height);
    bool has_met = false;
    for (int i = 0; i < TIMES && (is_thorough || !has_met); i++) {
        tdi_planes near;
        find_past_planes(around, record, times[i], &around->after, around->margin, &near);
        has_met |= near.count > 0;
        for (const tdi_plane *plane = near.items; plane < near.items + near.count; plane++) {
            feel(around, &near, plane);
            // Its rim can be probed only where it is now.
            around->is_supported |= plane->gap <= TOUCH && plane->normal.y * around->after.up > SLANT;
        }
        if (is_thorough) {
            find_past_planes(around, record, times[i], &around->before, around->margin + drop, &near);
            has_met |= near.count > 0;
            note_landing(around, &near);
            note_burial(around, &near, record->role);
        }
    }
    if (has_met) {
        add_carry(around, record);
    }
}

// ---- The present

static void check_overlap(tdi_surroundings *around, const tdi_plane *plane) {
    const tdi_trial *trial = around->trial;
    // A client pushes a td_lendable out of its way before it knows whether the room will lend it.
    if (plane->gap >= -deep_for(&around->after) || plane->role == TDI_ROLE_BLOCKER ||
        (plane->role == TDI_ROLE_LOOSE && TD_HAS(trial->world, tdi_entity_of_body(plane->id), td_lendable))) {
        return;
    }
    const tdi_record *record = tdi_record_of(trial->history, plane->id);
    bool blocks = tdi_is_settled(trial, record)
                      ? tdi_holder_of(trial->world, tdi_entity_of_body(plane->id)) != trial->passage.player
                      : record && plane->role != TDI_ROLE_LOOSE && goes_deep_into(around, plane) &&
                            always_blocked(around, record);
    around->is_blocked |= blocks;
    around->is_walled |= blocks && (plane->role == TDI_ROLE_FIXED || !tdi_is_settled(trial, record));
}

void tdi_survey_quickly(tdi_surroundings *around) {
    const tdi_trial *trial = around->trial;
    tdi_planes near;
    tdi_find_planes(trial->rapier, &around->after, around->margin, TDI_ROLES_IN_THE_WAY, &near);
    for (const tdi_plane *plane = near.items; plane < near.items + near.count; plane++) {
        feel(around, &near, plane);
        check_overlap(around, plane);
    }
    meet(around, tdi_record_of(trial->history, tdi_entity_key(trial->ground)), false);

    // A shorter move cannot clear even a wall with no thickness.
    td_vec3 from = centre_of(&around->before);
    td_vec3 to = centre_of(&around->after);
    if (td_v3_distance(from, to) > around->after.radius && around->carried_level < around->after.radius &&
        tdi_enters_solid(trial, from, to,
                         (tdi_sieve){0, TDI_ROLE_FIXED | TDI_ROLE_MOVING, around->after.layers})) {
        around->is_blocked = around->is_walled = true;
    }
}

void tdi_survey_fully(tdi_surroundings *around) {
    const tdi_trial *trial = around->trial;
    tdi_planes near;
    tdi_find_planes(trial->rapier, &around->before, 0, TDI_ROLES_IN_THE_WAY, &near);
    note_burial(around, &near, 0);
    around->carried_level = around->carried_vertical = 0;
    const tdi_record *record;
    for (uint32_t i = 0; trial->history && (record = tdi_changed_record(trial->history, i)); i++) {
        meet(around, record, true);
    }
}
