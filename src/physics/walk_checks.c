// Whether a walker could have made a move. The passage holds bounds on its speeds and height, which each move
// advances as the best of honest walkers would, so no single step needs to be exact.
#include "physics/checks.h"
#include "physics/contacts.h"
#include "physics/geometry.h"
#include "physics/surroundings.h"
#include "physics/walkers.h"
#include "world/world.h"

// Metres by which a run of moves may be too long. It covers being nudged out of an overlap or off an edge.
static const float MOST_SLACK = 0.4F;
// What each move adds to that, as a share of its allowance and in metres: a little more than rounding takes.
static const float SLACK_SHARE = 0.02F, SLACK_GAIN = 0.002F;
// Metres by which a move may be too high or too low.
static const float VERTICAL_SLACK = 0.06F;
// Metres a second: just under the fastest that gravity makes a walker fall.
static const float NEAR_TERMINAL_SPEED = TDI_TERMINAL_SPEED - 1;
// Metres a second by which a reported velocity may be too low, being rounded.
static const float SPEED_ROUNDING = 0.05F;
// Metres within which the place that a move gives on its ground must match its position.
static const float OFFSET_SLACK = 0.05F;

static tdi_walker walker_at(td_entity entity, const td_body *body, td_transform at) {
    tdi_walker walker =
        tdi_walker_of(body, &(tdi_body_state){.position = at.position, .rotation = at.rotation});
    walker.id = tdi_entity_key(entity);
    return walker;
}

static float height_of(const tdi_passage *passage, const tdi_walker *walker) {
    return tdi_capsule_of(walker).centre.y * tdi_up_of(passage);
}

static float launch_speed(const tdi_passage *passage) {
    return sqrtf(2 * passage->mostGravity * passage->mostJump) + passage->mostGravity * TDI_STEP_SECONDS +
           passage->carriedUp;
}

void tdi_restart_walk(td_world *world, td_entity entity, tdi_passage *passage) {
    td_body body = TD_GET(world, entity, td_body);
    tdi_walker walker = walker_at(entity, &body, (td_transform){passage->position, passage->rotation});
    float rising = passage->linear.y * tdi_up_of(passage);
    passage->speed = tdi_level_length(passage->linear);
    passage->rise = fmaxf(rising, 0);
    passage->fall = fmaxf(-rising, 0);
    passage->top = height_of(passage, &walker);
    passage->slack = MOST_SLACK;
    passage->carriedLevel = passage->carriedUp = 0;
    // The client may still be within its time for a late jump.
    passage->wasSupported = true;
    passage->lateSteps = (uint16_t)td_steps(TD_GET(world, entity, td_move_limits).jumpLate);
}

// ---- Before the move: what the bounds become in one step

// It starts from its spot on the lift as the client had that, if this is nearer to where it went.
static void keep_up_with_lift(const tdi_trial *trial, tdi_passage *passage, const td_body *body) {
    const tdi_record *ground = tdi_record_of(trial->history, tdi_entity_key(passage->ground));
    if (!tdi_stands_on_lift(passage, ground)) {
        return;
    }
    // Turning over moves its feet and takes it nowhere.
    tdi_walker before = walker_at(trial->entity, body, (td_transform){passage->position, passage->rotation});
    tdi_walker after = walker_at(trial->entity, body, trial->to);
    td_vec3 end = td_v3_add(after.feet, td_v3(0, (after.up - before.up) * body->height / 2, 0));
    const int64_t times[] = {trial->step - 1, trial->known};
    for (size_t i = 0; i < TDI_COUNT(times); i++) {
        td_transform pose = tdi_pose_at(ground, times[i]);
        td_vec3 spot = tdi_point_on(pose, passage->offset);
        if (td_v3_distance(spot, end) + TDI_LONGEST_RIDE < td_v3_distance(passage->position, end)) {
            passage->top += (spot.y - passage->position.y) * tdi_up_of(passage);
            passage->position = spot;
        }
    }
}

static void take_push(tdi_passage *passage, td_vec3 push) {
    float rising = push.y * tdi_up_of(passage);
    passage->speed = fmaxf(passage->speed, passage->mostSpeed) + tdi_level_length(push);
    passage->fall += fmaxf(-rising, 0);
    if (rising > 0) {
        // A walker that jumped late is still rising that much faster.
        passage->rise += rising + passage->mostGravity * TDI_STEP_SECONDS * (float)passage->lateSteps;
        passage->lateSteps = 0;
    }
}

static void fall_for_a_step(tdi_passage *passage, bool is_leaning) {
    float gain = fabsf(passage->gravity) * TDI_STEP_SECONDS;
    float rise = fmaxf(passage->rise - gain, is_leaning ? 0 : -NEAR_TERMINAL_SPEED);
    // A late jump is as high as a prompt one and comes down later, so the bound waits at the top.
    if (rise < 0 && passage->lateSteps) {
        passage->lateSteps--;
        rise = 0;
    }
    passage->rise = rise;
    passage->top += rise * TDI_STEP_SECONDS;
    passage->fall = fminf(passage->fall + passage->mostGravity * TDI_STEP_SECONDS, TD_MAX_SPEED);
}

// ---- The move

typedef struct gait {
    float level, rise; // Metres gone.
    float height;
    bool is_unsure; // The client may have had another gravity or shape.
} gait;

static float burial_of(const tdi_surroundings *around) {
    float depth = fmaxf(around->buried_fixed, around->buried_other);
    return depth > 0 ? depth + 2 * around->after.radius : 0;
}

static bool keeps_pace(tdi_passage *passage, const tdi_surroundings *around, gait went) {
    float allowed = passage->speed * TDI_STEP_SECONDS +
                    fmaxf(passage->carriedLevel * TDI_STEP_SECONDS, around->carried_level);
    if (around->is_deflected || passage->wasDeflected) {
        allowed += fmaxf(passage->rise, passage->fall) * TDI_STEP_SECONDS / 2 + around->carried_vertical;
    }
    passage->slack += allowed * (1 + SLACK_SHARE) + SLACK_GAIN + burial_of(around) - went.level;
    passage->slack = fminf(passage->slack, MOST_SLACK);
    return passage->slack >= 0;
}

// How far ground can have lifted or lowered the walker over a level distance.
static float ground_change(const tdi_passage *passage, const tdi_surroundings *around, float level) {
    const tdi_walker *walker = &around->after;
    float cosine = fmaxf(walker->slope_cosine, 0.1F);
    bool is_by_ground = passage->wasSupported || around->is_supported || around->is_near_floor;
    bool may_step =
        passage->wasSupported && (around->is_supported || around->is_leaning || level > walker->radius);
    return (is_by_ground ? level * sqrtf(1 - cosine * cosine) / cosine : 0) +
           (may_step ? fmaxf(walker->step_height, walker->radius) * (1 + level / walker->radius) : 0) +
           around->carried_vertical + burial_of(around);
}

static bool keeps_down(tdi_passage *passage, const tdi_surroundings *around, gait went) {
    float was = went.height - went.rise;
    if (went.is_unsure || passage->mayFly) {
        float speed = went.is_unsure ? fmaxf(fmaxf(passage->rise, passage->fall), launch_speed(passage)) : 0;
        speed = fmaxf(speed, passage->mayFly ? passage->speed : 0);
        passage->rise = fmaxf(passage->rise, speed + 2 * passage->mostGravity * TDI_STEP_SECONDS);
        passage->fall = fmaxf(passage->fall, passage->rise);
        passage->top = was;
    }
    fall_for_a_step(passage, around->is_leaning || around->is_supported || burial_of(around) > 0);
    float lift = ground_change(passage, around, went.level);
    if (went.height > passage->top + lift + VERTICAL_SLACK && passage->airJumps < passage->mostAirJumps) {
        passage->airJumps++;
        passage->rise = fmaxf(passage->rise, launch_speed(passage));
        passage->top = was + passage->rise * TDI_STEP_SECONDS;
    }
    if (went.height > passage->top + lift + VERTICAL_SLACK) {
        return false;
    }
    passage->top = fmaxf(passage->top, fminf(went.height, passage->top + lift));
    return true;
}

static bool falls_no_faster(const tdi_passage *passage, const tdi_surroundings *around, gait went) {
    float step = around->is_supported || passage->wasSupported ? around->after.step_height : 0;
    return -went.rise <= passage->fall * TDI_STEP_SECONDS + ground_change(passage, around, went.level) +
                             step + VERTICAL_SLACK;
}

// Advances `passage` over the move, or gives the reason why not.
static bool explains(tdi_trial *trial, tdi_passage *passage, const tdi_surroundings *around, gait went) {
    bool was_buried = around->buried_fixed > 0 || (around->buried_other > 0 && !around->is_walled);
    if (!keeps_pace(passage, around, went)) {
        return tdi_fails(trial, TD_REFUSED_TOO_FAST);
    }
    if (around->is_blocked && !was_buried && !passage->mayPass &&
        tdi_had_heard(trial, trial->known, passage->reshapedAt)) {
        return tdi_fails(trial, TD_REFUSED_THROUGH_SOLID);
    }
    if (!keeps_down(passage, around, went)) {
        return tdi_fails(trial, TD_REFUSED_FLYING);
    }
    return falls_no_faster(passage, around, went) || tdi_fails(trial, TD_REFUSED_TOO_FAST);
}

// ---- After the move

static float follow_carriage(float carried, float carry) {
    float speed = carry / TDI_STEP_SECONDS;
    return fminf(fmaxf(speed, carried + (speed - carried) * TDI_CARRIAGE_RATE),
                 carried + TDI_CARRIAGE_CHANGE);
}

static void stand(const tdi_trial *trial, tdi_passage *passage, const tdi_surroundings *around, gait went) {
    if (trial->sensors.ground || around->carried_level + around->carried_vertical > 0) {
        passage->carriedLevel = follow_carriage(passage->carriedLevel, around->carried_level);
        passage->carriedUp = follow_carriage(passage->carriedUp, around->carried_vertical);
    }
    passage->top = went.height;
    passage->lateSteps = (uint16_t)td_steps(trial->limits.jumpLate);
    passage->airJumps = 0;
    if (around->is_on_floor && (trial->sensors.ground || passage->wasOnFloor)) {
        passage->fall = fminf(passage->fall, fmaxf(-went.rise, 0) / TDI_STEP_SECONDS);
    }
}

// What it reports can only lower a bound, and a velocity is believed only within the bounds.
static void believe(tdi_trial *trial, tdi_passage *passage, const tdi_surroundings *around) {
    td_vec3 *velocity = &trial->velocity.linear;
    float level = tdi_level_length(*velocity);
    float share = level > passage->speed + SPEED_ROUNDING ? passage->speed / level : 1;
    float up = tdi_up_of(passage);
    float rising = td_clamp(
        velocity->y * up, -passage->fall - SPEED_ROUNDING,
        fmaxf(passage->rise + passage->mostGravity * TDI_STEP_SECONDS * (float)passage->lateSteps, 0) +
            passage->carriedUp + SPEED_ROUNDING);
    *velocity = td_v3(velocity->x * share, rising * up, velocity->z * share);
    trial->velocity.angular = passage->angular;

    // A walker that turns as it brakes loses speed only by the part of its braking that is along its way.
    float ratio = passage->speed > 0 ? fminf(passage->mostSpeed / passage->speed, 1) : 1;
    float braked = passage->speed -
                   trial->limits.braking * TDI_STEP_SECONDS * sqrtf(1 - ratio * ratio) * (1 - SLACK_SHARE);
    passage->speed = fminf(braked, level + SPEED_ROUNDING);

    td_sensors *sensors = &trial->sensors;
    sensors->ground &= around->is_supported;
    sensors->ceiling &= around->is_under;
    sensors->wallLeft &= around->is_beside;
    sensors->wallRight &= around->is_beside;
    sensors->wallAhead &= around->is_beside;
}

// A room carries a rider along with its ground, from the place on it that the client gives, if that is true.
static void note_ground(const tdi_trial *trial, tdi_passage *passage, const tdi_surroundings *around) {
    const tdi_record *ground = tdi_record_of(trial->history, tdi_entity_key(trial->ground));
    bool is_on_it = ground && (around->carried_level + around->carried_vertical > 0 ||
                               (ground->role == TDI_ROLE_MOVING && around->is_supported) ||
                               (passage->isRiding && td_same(passage->ground, trial->ground)));
    // Where the room has forgotten the ground's pose, a rider is believed as long as it stays on it.
    bool is_near = is_on_it && td_v3_length(trial->offset) < ground->reach + 2 * around->after.height;
    passage->isRiding &= is_near && around->is_blind && td_same(passage->ground, trial->ground) &&
                         td_v3_distance(trial->offset, passage->offset) < around->after.radius;
    const int64_t times[] = {trial->step, trial->known};
    for (size_t i = 0; is_near && i < TDI_COUNT(times); i++) {
        td_transform pose = tdi_pose_at(ground, times[i]);
        td_vec3 there = tdi_point_on(pose, trial->offset);
        passage->isRiding |= td_v3_distance(there, trial->to.position) < OFFSET_SLACK;
    }
    passage->ground = trial->ground;
    passage->offset = trial->offset;
}

static void conclude(tdi_trial *trial, tdi_passage *passage, const tdi_surroundings *around, gait went) {
    if (went.is_unsure) {
        // Whichever way gravity pulled the client, it is going no faster upward than it shows.
        passage->rise = fminf(passage->rise,
                              fmaxf(fabsf(trial->velocity.linear.y) + SPEED_ROUNDING, launch_speed(passage)));
        passage->top = went.height;
    }
    believe(trial, passage, around);
    if (around->is_supported) {
        stand(trial, passage, around, went);
    } else {
        // It may have landed on a moving body and been carried off its edge, all in this step.
        passage->carriedLevel =
            fmaxf(passage->carriedLevel, follow_carriage(passage->carriedLevel, around->carried_level));
    }
    note_ground(trial, passage, around);
    passage->isStanding = trial->sensors.ground;
    passage->wasSupported = around->is_supported;
    passage->wasOnFloor = around->is_on_floor;
    passage->wasDeflected = around->is_deflected;
    passage->blindMoves = around->is_blind                ? passage->blindMoves + 1
                          : trial->known > passage->known ? 0
                                                          : passage->blindMoves;
}

// Whether the move shows a touch of something that is no longer there. Slack may cover this move, but the
// bounds must learn of it for those that follow.
static bool shows_unseen_touch(const tdi_trial *trial, const tdi_passage *next,
                               const tdi_surroundings *around) {
    const tdi_passage *last = &trial->passage;
    float slowed = (trial->velocity.linear.y - last->linear.y - trial->push.y) * tdi_up_of(last) +
                   fabsf(last->gravity) * TDI_STEP_SECONDS;
    bool is_held = around->is_supported || around->is_leaning || last->wasSupported;
    return (trial->sensors.ground && !around->is_supported) ||
           (trial->sensors.wallAhead && !around->is_beside) || (!is_held && slowed > SPEED_ROUNDING) ||
           next->slack < last->slack || next->airJumps > last->airJumps;
}

bool tdi_check_walk(tdi_trial *trial) {
    tdi_passage *passage = &trial->passage;
    td_body body;
    tdi_get_without_lists(trial->world, trial->entity, TD_TRAIT_OF(td_body), &body);
    keep_up_with_lift(trial, passage, &body);
    tdi_surroundings around = {
        .trial = trial,
        .before = walker_at(trial->entity, &body, (td_transform){passage->position, passage->rotation}),
        .after = walker_at(trial->entity, &body, trial->to)};
    tdi_find_layers_of(tdi_touches_of(trial->world), around.after.id, &around.after.layers);
    around.before.layers = around.after.layers;
    gait went = {.level = tdi_level_length(td_v3_sub(around.after.feet, around.before.feet)),
                 .height = height_of(passage, &around.after),
                 .is_unsure = passage->movedAt < passage->upsetAt ||
                              !tdi_had_heard(trial, passage->known, passage->upsetAt)};
    went.rise = went.height - height_of(passage, &around.before);
    if (around.after.up != around.before.up && around.after.up != tdi_up_of(passage) && !went.is_unsure) {
        return tdi_fails(trial, TD_REFUSED_BAD_VALUE);
    }
    if (passage->wasSupported) {
        passage->rise = fmaxf(passage->rise, launch_speed(passage));
    }
    take_push(passage, trial->push);
    around.margin = VERTICAL_SLACK + td_clamp(passage->rise * TDI_STEP_SECONDS, 0, body.radius);

    tdi_survey_quickly(&around);
    tdi_passage next = *passage;
    if (!explains(trial, &next, &around, went) || shows_unseen_touch(trial, &next, &around)) {
        tdi_survey_fully(&around);
        next = *passage;
        if (!explains(trial, &next, &around, went)) {
            return false;
        }
    }
    conclude(trial, &next, &around, went);
    *passage = next;
    return true;
}
