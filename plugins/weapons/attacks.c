// What an attack meets, and what it does there. A client follows its own player's attacks only to draw them.
#include "parts.h"

#include <math.h>

// Metres by which a ray moves on inside a body that it passes through, and how often it may.
static const float PASSING_STRIDE = 0.2F;
enum { MOST_PASSES = 64 };

// Metres by which a blast stands off what it landed on, so that this does not hide everything from it.
static const float STAND_OFF = 0.05F;

typedef struct assault {
    const td_step *step;
    td_attack attack;
    td_entity by;
    uint32_t team, player;
} assault;

// A collider on a child counts as the nearest ancestor that has health.
static td_entity victim_of(td_world *world, td_entity body) {
    td_entity entity = body;
    for (int depth = 0; depth <= TD_MAX_SCENE_DEPTH && !td_is_none(entity); depth++) {
        if (TD_HAS(world, entity, td_health)) {
            return entity;
        }
        entity = TD_GET(world, entity, td_parent).entity;
    }
    return body;
}

static bool is_spared(const assault *a, td_entity body) {
    td_world *world = a->step->world;
    td_entity victim = victim_of(world, body);
    return td_same(victim, a->by) || td_same(TD_GET(world, body, td_parent).entity, a->by) ||
           TD_HAS(world, victim, td_fallen) || (a->team && TD_GET(world, victim, td_team).number == a->team);
}

// A filter ignores one body, so each that is spared takes another cast.
static td_hit first_of_kind(const assault *a, uint32_t kinds, td_vec3 from, td_vec3 way, float reach) {
    td_body_filter *filter = TD_BODY_FILTER(.kinds = kinds, .ignore = a->by, .seen_by = a->player);
    float gone = 0;
    for (int pass = 0; pass < MOST_PASSES && gone < reach; pass++) {
        td_hit hit =
            td_cast_ray(a->step->world, td_v3_add(from, td_v3_scale(way, gone)), way, reach - gone, filter);
        if (td_is_none(hit.entity) || !is_spared(a, hit.entity)) {
            hit.distance += gone;
            return hit;
        }
        gone += hit.distance > 0 ? hit.distance : PASSING_STRIDE;
        filter->ignore = hit.entity;
    }
    return (td_hit){.distance = INFINITY};
}

// Colliders are asked about by themselves, so that no stride through a walker passes a wall. With nothing in
// the way, `point` is the ray's end.
static td_hit first_met(const assault *a, td_vec3 from, td_vec3 way, float reach) {
    td_hit solid = first_of_kind(a, TD_FIND_COLLIDERS, from, way, reach);
    td_hit walker = first_of_kind(a, TD_FIND_WALKERS, from, way, fminf(reach, solid.distance));
    td_hit first = walker.distance < solid.distance ? walker : solid;
    return td_is_none(first.entity) ? (td_hit){.point = td_v3_add(from, td_v3_scale(way, reach))} : first;
}

static void push(const assault *a, td_entity body, td_vec3 way) {
    td_world *world = a->step->world;
    td_vec3 velocity = td_v3_scale(way, a->attack.push);
    if (!td_push_character(a->step->referee, body, velocity) &&
        TD_GET(world, body, td_collider).kind == TD_DYNAMIC) {
        TD_SET(world, body, td_velocity,
               .linear = td_v3_add(TD_GET(world, body, td_velocity).linear, velocity));
    }
}

static void strike(const assault *a, td_entity body, td_vec3 point, td_vec3 way) {
    td_entity victim = victim_of(a->step->world, body);
    float taken = td_damage(a->step->referee, victim, a->attack.damage, a->by);
    if (taken > 0) {
        TD_EMIT(a->step, TD_TO_ALL, td_hurt, .entity = victim, .by = a->by, .name = a->attack.name,
                .damage = taken, .position = point);
    }
    if (a->attack.push > 0) {
        push(a, body, way);
    }
}

static td_vec3 seen_middle(const assault *a, td_entity body) {
    td_world *world = a->step->world;
    td_vec3 rise = {0, TD_GET(world, body, td_body).height / 2, 0};
    return td_v3_add(td_seen_position(world, a->player, body),
                     td_quat_rotate(TD_GET(world, body, td_transform).rotation, rise));
}

static void blast(const assault *a, td_vec3 centre, td_entity met) {
    td_world *world = a->step->world;
    float width = td_clamp(2 * a->attack.blast, (float)(2 * TD_MIN_SIZE), TD_MAX_SIZE);
    td_entity found[TD_MAX_BLASTED];
    uint32_t count = td_overlap(
        world, TD_VOLUME(.shape = TD_COLLIDER_SPHERE, .extent = {width, width, width}, .position = centre),
        TD_BODY_FILTER(.kinds = TD_FIND_COLLIDERS | TD_FIND_WALKERS, .seen_by = a->player), found,
        TD_MAX_BLASTED);
    uint32_t struck = 0; // The victims so far take the place of the bodies that are done with.
    for (uint32_t i = 0; i < count && i < TD_MAX_BLASTED; i++) {
        td_entity body = found[i], victim = victim_of(world, body);
        bool is_passed = is_spared(a, body);
        for (uint32_t k = 0; k < struck; k++) {
            is_passed |= td_same(found[k], victim);
        }
        if (is_passed) {
            continue;
        }
        td_vec3 middle = seen_middle(a, body), way = td_v3_normalize(td_v3_sub(middle, centre));
        td_entity cover =
            first_of_kind(a, TD_FIND_FIXED | TD_FIND_KINEMATIC, centre, way, td_v3_distance(middle, centre))
                .entity;
        if (td_same(body, met) || td_is_none(cover) || td_same(cover, body)) {
            found[struck++] = victim;
            strike(a, body, middle, way);
        }
    }
}

static void land(const assault *a, td_hit hit, td_vec3 way) {
    if (!a->step->referee) {
        return;
    }
    if (a->attack.blast > 0) {
        blast(a, td_v3_add(hit.point, td_v3_scale(hit.normal, STAND_OFF)), hit.entity);
    } else if (!td_is_none(hit.entity)) {
        strike(a, hit.entity, hit.point, way);
    }
}

// A projectile flies for whole steps, of which the last may be a short one.
typedef struct flight {
    int64_t steps;
    float last_share;
} flight;

static flight flight_of(const td_attack *attack) {
    double length = attack->speed > 0 ? fmax(attack->range, 0) * TD_STEPS_PER_SECOND / attack->speed : 1;
    double steps = fmin(fmax(ceil(length), 1), 1e15);
    return (flight){(int64_t)steps, (float)fmin(length - steps + 1, 1)};
}

static void throw_projectile(const assault *a, td_vec3 from, td_vec3 way) {
    td_world *world = a->step->world;
    td_entity shot = td_spawn_predicted(a->step, a->player);
    TD_PUT(world, shot, td_attack, a->attack);
    TD_SET(world, shot, td_projectile, .by = a->by, .team = a->team,
           .until = a->step->number + flight_of(&a->attack).steps);
    TD_SET(world, shot, td_transform, .position = from,
           .rotation = td_quat_from_yaw(td_atan2(-way.x, -way.z)));
    TD_SET(world, shot, td_velocity, .linear = td_v3_scale(way, a->attack.speed));
}

void td_launch_attack(const td_step *step, td_entity by, td_attack attack, td_vec3 direction) {
    td_world *world = step->world;
    if (!isfinite(attack.damage + attack.range + attack.speed + attack.gravity + attack.blast + attack.push +
                  td_v3_length(direction))) {
        td_world_fail(world, TD_BAD_CALL, "an attack needs finite numbers and a finite direction");
        return;
    }
    if (!td_is_alive(world, by) || !td_predicts(world, by)) {
        return;
    }
    assault a = {step, attack, by, TD_GET(world, by, td_team).number, td_owner(world, by)};
    td_vec3 from = td_muzzle_of(world, by), way = td_v3_normalize(direction);
    tdi_attacked shown = {attack.name, by, from, from, .began = true};
    if (attack.speed > 0) {
        throw_projectile(&a, from, way);
    } else {
        td_hit hit = first_met(&a, from, way, fmaxf(attack.range, 0));
        shown.to = hit.point;
        shown.blast = attack.blast;
        shown.landed = attack.blast > 0 || !td_is_none(hit.entity);
        land(&a, hit, way);
    }
    tdi_show_attack(step, shown);
}

static void flyProjectiles(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_WITH(td_projectile, shot), TD_WITH(td_attack, attack),
                 TD_WITH(td_transform, at), TD_WITH(td_velocity, velocity)) {
        if (!td_simulates(world, it.entity)) {
            continue;
        }
        assault a = {step, *attack, shot->by, shot->team, td_owner(world, it.entity)};
        velocity->linear.y -= attack->gravity * step->dt;
        td_vec3 way = td_v3_normalize(velocity->linear);
        float share = step->number < shot->until ? 1 : flight_of(attack).last_share;
        td_hit hit = first_met(&a, at->position, way, td_v3_length(velocity->linear) * step->dt * share);
        if (td_is_none(hit.entity) && step->number < shot->until) {
            TD_SET(world, it.entity, td_transform, .position = hit.point);
            TD_PUT(world, it.entity, td_velocity, *velocity);
            continue;
        }
        td_destroy_predicted(step, it.entity);
        if (attack->blast > 0 || !td_is_none(hit.entity)) {
            land(&a, hit, way);
            tdi_show_attack(step, (tdi_attacked){attack->name, shot->by, hit.point, hit.point, attack->blast,
                                                 .landed = true});
        }
    }
}

void tdi_list_projectiles(td_builder *b) {
    TD_LIST_TRAIT(b, td_attack);
    TD_LIST_TRAIT(b, td_projectile);
    TD_LIST_TRAIT(b, td_hurt);
    TD_SYSTEM(b, TD_RULES, flyProjectiles, .side = TD_BOTH);
}
