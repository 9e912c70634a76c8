// Bodies that have not changed since the seen step are asked about in the world's own Rapier. Each of the
// others that comes near the query is asked about alone, through a stand-in at the pose that the player saw.
#include "physics/rewind.h"

#include "physics/geometry.h"
#include "physics/roles.h"
#include "physics/rulings.h"
#include "physics/stand_ins.h"
#include "scene/poses.h"
#include "step/runtime.h"

#include <tandem/prediction.h>
#include <tandem/rewind.h>

TD_PLUGIN(td_rewind_plugin, b, .name = "rewind",
          .description = "Lets the room ask about the bodies as a player saw them.",
          .options = TD_TRAIT_OF(td_rewind_options), .is_engine = true) {
    TD_NEEDS(b, td_physics_plugin);
    TD_LIST_TRAIT(b, tdi_sight);
}

double td_seen_step(td_world *world, uint32_t player) {
    const td_game *game = tdi_runtime_of(world)->game;
    if (!tdi_game_lists(game, &td_rewind_plugin)) {
        td_error error;
        td_fail(&error, TD_BAD_CALL, "asking what a player saw needs the plugin 'rewind'");
        tdi_advise_listing(game, &td_rewind_plugin, &error);
        tdi_world_keep(world, &error);
        return (double)td_world_step_number(world);
    }
    float limit = td_clamp(TD_GET(world, TD_ROOT, td_rewind_options).limit, 0, 1) * TD_STEPS_PER_SECOND;
    float lag = fminf(fmaxf(TD_GET(world, td_seat(world, player), tdi_sight).lag, 0), limit);
    return (double)td_world_step_number(world) - (double)lag;
}

bool tdi_is_rewound(td_world *world, uint32_t player) {
    return player && td_seen_step(world, player) < (double)td_world_step_number(world) &&
           tdi_history_of(world);
}

typedef struct sight {
    td_world *world;
    const tdi_history *history;
    uint32_t player;
    int64_t step; // The whole step before the moment seen,
    float share;  // and how far that moment is toward the next.
} sight;

static sight sight_of(td_world *world, uint32_t player) {
    double seen = fmax(td_seen_step(world, player), (double)tdi_history_of(world)->began);
    return (sight){world, tdi_history_of(world), player, (int64_t)floor(seen), (float)(seen - floor(seen))};
}

// A client draws what it moves itself at the step of its input.
static bool is_seen_now(const sight *seen, td_entity entity) {
    return tdi_holder_of(seen->world, entity) == seen->player ||
           TD_GET(seen->world, entity, td_predicted).byAll ||
           (TD_HAS(seen->world, entity, td_predicted) && td_owner(seen->world, entity) == seen->player);
}

// Blended as it was on the player's screen.
static td_transform pose_then(const sight *seen, const tdi_record *record) {
    td_transform a = tdi_pose_at(record, seen->step);
    td_transform b = tdi_pose_at(record, seen->step + 1);
    float share = td_v3_distance(a.position, b.position) > TDI_LONGEST_BLENDED_MOVE ? 0 : seen->share;
    return tdi_transform_between(a, b, share);
}

static td_transform seen_pose(const sight *seen, const tdi_record *record) {
    td_entity entity = tdi_entity_of_body(record->id);
    if (is_seen_now(seen, entity)) {
        return record->pose;
    }
    td_transform pose = pose_then(seen, record);
    // A rider is drawn on its lift (net/riders.h).
    td_entity ground = TD_GET(seen->world, entity, tdi_footing).ground;
    const tdi_record *lift = tdi_record_of(seen->history, tdi_entity_key(ground));
    if (lift && TD_GET(seen->world, ground, td_predicted).byAll) {
        pose.position = tdi_carried_point(pose.position, pose_then(seen, lift), lift->pose);
    }
    return pose;
}

td_vec3 td_seen_position(td_world *world, uint32_t player, td_entity entity) {
    td_vec3 now = TD_GET(world, entity, td_transform).position;
    const tdi_record *record =
        tdi_is_rewound(world, player) ? tdi_record_of(tdi_history_of(world), tdi_entity_key(entity)) : NULL;
    if (!record) {
        return now;
    }
    sight seen = sight_of(world, player);
    // A walker's record is of its capsule's centre.
    td_vec3 to_feet = {0, 0, 0};
    if (record->role & TDI_ROLES_WALKER) {
        bool is_over = td_quat_rotate(TD_GET(world, entity, td_transform).rotation, td_v3(0, 1, 0)).y < 0;
        to_feet.y = is_over ? record->reach : -record->reach;
    }
    return td_v3_add(seen_pose(&seen, record).position, to_feet);
}

static bool has_changed(const sight *seen, const tdi_record *record) {
    return record && record->changed_at > seen->step;
}

// ---- Casts

bool tdi_cast_now(const tdi_rapier *rapier, const tdi_cast *cast, const tdi_sieve *sieve, tdi_ray_hit *hit) {
    return cast->form ? tdi_rapier_cast_shape(rapier, cast->form, &cast->rotation, &cast->ray, sieve, hit)
                      : tdi_rapier_cast_ray(rapier, &cast->ray, sieve, hit);
}

typedef struct search {
    sight seen;
    const tdi_cast *cast;
    float girth;       // Of what is cast.
    tdi_ray_hit first; // Its id is 0, and its distance the cast's length, until something is hit.
} search;

static void try_body(search *s, const tdi_record *record, td_transform pose) {
    const tdi_ray *ray = &s->cast->ray;
    td_vec3 toward = td_v3_sub(pose.position, ray->origin);
    float along = td_clamp(td_v3_dot(toward, ray->direction), 0, s->first.distance);
    if (td_v3_distance(toward, td_v3_scale(ray->direction, along)) > record->reach + s->girth) {
        return;
    }
    const tdi_rapier *past = tdi_stand_in(s->seen.world, record, pose);
    tdi_ray_hit hit;
    if (past && tdi_cast_now(past, s->cast, TDI_ANY_BODY, &hit) &&
        (!s->first.id || hit.distance < s->first.distance ||
         (hit.distance == s->first.distance && (uint32_t)record->id < (uint32_t)s->first.id))) {
        s->first = hit;
        s->first.id = record->id;
    }
}

static void try_unchanged(void *context, uint64_t id, uint32_t role) {
    (void)role;
    search *s = context;
    const tdi_record *record = tdi_record_of(s->seen.history, id);
    if (record && !has_changed(&s->seen, record)) {
        try_body(s, record, record->pose);
    }
}

// Returns false if the first of these bodies has changed, and so may hide one that has not.
static bool try_in_place(search *s, const tdi_sieve *sieve) {
    tdi_ray_hit hit;
    if (!tdi_cast_now(tdi_space_of(s->seen.world)->rapier, s->cast, sieve, &hit)) {
        return true;
    }
    bool stands = !has_changed(&s->seen, tdi_record_of(s->seen.history, hit.id));
    s->first = stands ? hit : s->first;
    return stands;
}

bool tdi_cast_as_seen(td_world *world, uint32_t player, const tdi_cast *cast, const tdi_sieve *sieve,
                      tdi_ray_hit *hit) {
    search s = {sight_of(world, player), cast, tdi_girth_of(cast->form), {.distance = cast->ray.length}};
    tdi_sieve left = *sieve;
    if (!try_in_place(&s, sieve)) {
        left.roles &=
            try_in_place(&s, &(tdi_sieve){sieve->ignored, sieve->roles & TDI_ROLES_STILL, sieve->layers})
                ? ~(uint32_t)TDI_ROLES_STILL
                : UINT32_MAX;
        td_vec3 end = td_v3_add(cast->ray.origin, td_v3_scale(cast->ray.direction, s.first.distance));
        tdi_bounds way =
            tdi_join_bounds(tdi_bounds_around(cast->ray.origin, s.girth), tdi_bounds_around(end, s.girth));
        tdi_rapier_each_near(tdi_space_of(world)->rapier, &way, &left, try_unchanged, &s);
    }
    const tdi_record *record;
    for (uint32_t i = 0; (record = tdi_changed_record(s.seen.history, i)); i++) {
        if (has_changed(&s.seen, record) && tdi_existed(record, s.seen.step) &&
            tdi_sieve_passes(sieve, record)) {
            try_body(&s, record, seen_pose(&s.seen, record));
        }
    }
    *hit = s.first;
    return s.first.id != 0;
}

// ---- Overlaps

typedef struct relay {
    sight seen;
    tdi_visit_fn *visit;
    void *context;
    const tdi_record *stood_in;
} relay;

static void pass_on(void *context, uint64_t id, uint32_t role) {
    const relay *r = context;
    if (r->stood_in) {
        r->visit(r->context, r->stood_in->id, r->stood_in->role);
    } else if (!has_changed(&r->seen, tdi_record_of(r->seen.history, id))) {
        r->visit(r->context, id, role);
    }
}

void tdi_each_overlap_as_seen(td_world *world, uint32_t player, const tdi_form *form,
                              const tdi_body_state *state, const tdi_sieve *sieve, tdi_visit_fn *visit,
                              void *context) {
    relay r = {sight_of(world, player), visit, context, NULL};
    tdi_rapier_each_overlap(tdi_space_of(world)->rapier, form, state, sieve, pass_on, &r);
    for (uint32_t i = 0; (r.stood_in = tdi_changed_record(r.seen.history, i)); i++) {
        if (!has_changed(&r.seen, r.stood_in) || !tdi_existed(r.stood_in, r.seen.step) ||
            !tdi_sieve_passes(sieve, r.stood_in)) {
            continue;
        }
        td_transform pose = seen_pose(&r.seen, r.stood_in);
        const tdi_rapier *past =
            td_v3_distance(pose.position, state->position) <= r.stood_in->reach + tdi_girth_of(form)
                ? tdi_stand_in(world, r.stood_in, pose)
                : NULL;
        if (past) {
            tdi_rapier_each_overlap(past, form, state, TDI_ANY_BODY, pass_on, &r);
        }
    }
}
