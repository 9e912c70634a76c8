// Whether a collider that a client simulates could have made a move. It is judged by its middle, and more
// loosely than a walker, since anything may have knocked it.
#include "physics/geometry.h"
#include "physics/passage.h"
#include "physics/roles.h"
#include "world/world.h"

// Metres by which a run of moves may be too long, or a move too high.
static const float SLACK = 0.5F;
// Metres between a prop's bounds and what may be holding it up.
static const float SUPPORT_GAP = 0.25F;
// Metres a second: under the speed at which Rapier holds a body back.
static const float FASTEST_FALL = 100;
// Metres that a lent prop may rise above where it was borrowed, besides what its speed explains.
static const float LOAN_CLIMB = 1.5F;
// Metres a second at which a lent prop may leave the ground, unless it came down faster.
static const float LOAN_HOP = 5;

static td_vec3 middle_at(const tdi_record *record, td_transform pose) {
    return record ? tdi_point_on(pose, record->middle) : pose.position;
}

static float height_gained(const tdi_passage *passage, float speed) {
    return passage->gravity == 0 ? TD_MAX_DISTANCE : speed * speed / (2 * fabsf(passage->gravity));
}

void tdi_restart_prop(td_world *world, td_entity entity, tdi_passage *passage) {
    const tdi_record *record = tdi_record_of(tdi_history_of(world), tdi_entity_key(entity));
    passage->speed = passage->rise = passage->fall = td_v3_length(passage->linear);
    passage->top =
        middle_at(record, (td_transform){passage->position, passage->rotation}).y * tdi_up_of(passage);
    passage->loanTop = passage->top + LOAN_CLIMB + height_gained(passage, passage->speed);
    passage->slack = SLACK;
    passage->wasSupported = true;
}

typedef struct support_search {
    const tdi_trial *trial;
    float height;
    bool is_found;
} support_search;

// What the same client moves holds a prop up only from below, or two could carry each other off.
static void weigh_support(void *context, uint64_t id, uint32_t role) {
    support_search *search = context;
    const tdi_trial *trial = search->trial;
    tdi_summary other;
    if (role == TDI_ROLE_FIXED ||
        tdi_holder_of(trial->world, tdi_entity_of_body(id)) != trial->passage.player) {
        search->is_found = true;
    } else if (tdi_rapier_summary(trial->rapier, id, &other)) {
        search->is_found |=
            (other.bounds.min.y + other.bounds.max.y) / 2 * tdi_up_of(&trial->passage) < search->height;
    }
}

static bool was_by(const tdi_trial *trial, const tdi_record *other, tdi_bounds bounds) {
    const int64_t times[] = {trial->step, trial->known, trial->earliest};
    for (size_t i = 0; i < TDI_COUNT(times); i++) {
        if (tdi_existed(other, times[i]) &&
            tdi_bounds_meet(tdi_bounds_around(tdi_pose_at(other, times[i]).position, other->reach), bounds)) {
            return true;
        }
    }
    return false;
}

static bool is_supported(const tdi_trial *trial, const tdi_record *record, float height) {
    support_search search = {trial, height, false};
    tdi_form ball = {.shape = TDI_SHAPE_SPHERE, .half = {.x = record->reach + SUPPORT_GAP}};
    tdi_sieve sieve = {record->id, TDI_ROLES_SOLID | TDI_ROLES_WALKER, record->layers};
    tdi_rapier_each_overlap(trial->rapier, &ball,
                            &(tdi_body_state){.position = trial->to.position, .rotation = td_quat_identity()},
                            &sieve, weigh_support, &search);
    const tdi_record *other;
    for (uint32_t i = 0; !search.is_found && (other = tdi_changed_record(trial->history, i)); i++) {
        search.is_found =
            other->role & TDI_ROLES_IN_THE_WAY && !tdi_is_settled(trial, other) &&
            tdi_holder_of(trial->world, tdi_entity_of_body(other->id)) != trial->passage.player &&
            was_by(trial, other, tdi_bounds_around(trial->to.position, ball.half.x));
    }
    return search.is_found;
}

static bool can_fall(const td_collider *collider) {
    bool is_locked = false;
    for (uint32_t i = 0; i < collider->lockAxes.count; i++) {
        is_locked |= collider->lockAxes.items[i] == TD_LOCK_Y;
    }
    return collider->kind == TD_DYNAMIC && !is_locked;
}

static bool keeps_down(tdi_trial *trial, const tdi_record *record, const td_collider *collider,
                       float height) {
    tdi_passage *passage = &trial->passage;
    float up = tdi_up_of(passage);
    float pushed = fmaxf(trial->push.y * up, 0);
    bool is_held =
        !tdi_had_heard(trial, passage->known, passage->upsetAt) || is_supported(trial, record, height);
    if (is_held || passage->wasSupported) {
        float hop = passage->isLent ? fminf(fmaxf(passage->fall, LOAN_HOP), passage->speed) : passage->speed;
        passage->rise = fmaxf(passage->rise, hop);
    }
    float gain = fabsf(passage->gravity) * TDI_STEP_SECONDS;
    passage->rise = fmaxf(passage->rise + pushed - gain, -FASTEST_FALL);
    passage->rise /= passage->rise < 0 ? 1 + 2 * collider->linearDamping * TDI_STEP_SECONDS : 1;
    passage->top += passage->rise * TDI_STEP_SECONDS;
    passage->loanTop += pushed > 0 ? height_gained(passage, passage->rise) : 0;
    bool is_low_enough = is_held || height <= passage->top + SLACK;
    passage->top = is_held ? height : passage->top;
    passage->wasSupported = is_held;
    passage->fall = fmaxf(passage->fall - gain, -trial->velocity.linear.y * up);
    if (passage->isLent) {
        trial->velocity.linear.y = up * fminf(trial->velocity.linear.y * up, fmaxf(passage->rise, 0) + gain);
    }
    return is_low_enough && (!passage->isLent || height <= passage->loanTop);
}

static td_vec3 no_longer_than(td_vec3 vector, float most) {
    float length = td_v3_length(vector);
    return length > most ? td_v3_scale(vector, most / length) : vector;
}

bool tdi_check_prop(tdi_trial *trial) {
    tdi_passage *passage = &trial->passage;
    const tdi_record *record = tdi_record_of(trial->history, tdi_entity_key(trial->entity));
    td_collider collider = TD_GET(trial->world, trial->entity, td_collider);
    td_transform before = {passage->position, passage->rotation};
    td_vec3 from = middle_at(record, before);
    td_vec3 to = middle_at(record, trial->to);

    float speed = fmaxf(passage->speed, passage->mostSpeed) + td_v3_length(trial->push);
    speed += can_fall(&collider) && to.y != from.y ? passage->mostGravity * TDI_STEP_SECONDS : 0;
    passage->speed = speed;
    float reach = record ? record->reach : td_v3_length(collider.size) / 2;
    float swing = tdi_stride_between((td_transform){from, before.rotation},
                                     (td_transform){from, trial->to.rotation}, reach);
    // A ball's rim goes as fast as the ball, and a knock can spin a box faster still.
    passage->slack =
        fminf(passage->slack + speed * TDI_STEP_SECONDS - fmaxf(td_v3_distance(from, to), swing / 3), SLACK);
    if (passage->slack < 0) {
        return tdi_fails(trial, TD_REFUSED_TOO_FAST);
    }
    trial->velocity.linear = no_longer_than(trial->velocity.linear, speed);
    trial->velocity.angular = no_longer_than(trial->velocity.angular, 3 * speed / reach);
    if (record && collider.kind == TD_DYNAMIC && !collider.sensor) {
        if (!passage->mayPass &&
            tdi_enters_solid(trial, from, to,
                             (tdi_sieve){record->id, TDI_ROLE_FIXED | TDI_ROLE_MOVING, record->layers})) {
            return tdi_fails(trial, TD_REFUSED_THROUGH_SOLID);
        }
        if (can_fall(&collider) && !passage->mayFly &&
            !keeps_down(trial, record, &collider, to.y * tdi_up_of(passage))) {
            return tdi_fails(trial, TD_REFUSED_FLYING);
        }
    }
    // It keeps a speed above its limit only for as long as it shows it.
    passage->speed = fminf(
        speed, fmaxf(td_v3_length(trial->velocity.linear), td_v3_distance(from, to) / TDI_STEP_SECONDS) + 1);
    return true;
}
