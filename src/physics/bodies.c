#include "physics/bodies.h"

#include "physics/checks.h"
#include "physics/contacts.h"
#include "physics/definitions.h"
#include "physics/edits.h"
#include "physics/filter.h"
#include "physics/forms.h"
#include "physics/history.h"
#include "physics/placements.h"
#include "physics/walkers.h"
#include "world/reader.h"

#include <tandem/prediction.h>
#include <tandem/scene.h>

// One look at the traits. Both systems share a reader, so that each change is passed on once.
typedef struct look {
    td_world *world;
    td_reader *reader;
} look;

typedef void mirror_fn(td_world *world, td_entity entity);

static look take_look(td_world *world) {
    tdi_space *space = tdi_space_of(world);
    td_reader *reader = space && space->reader ? space->reader : tdi_named_reader(world, "physics");
    if (space) {
        space->reader = reader;
    }
    if (reader) {
        td_reader_look(reader);
    }
    return (look){world, reader};
}

// Takes the trait's changes as seen, and returns whether it had any.
static bool has_news(look now, const td_trait *trait) {
    tdi_store *store = tdi_store_of(now.world, trait);
    const tdi_watch *watch = store ? tdi_fresh_watch(now.reader, store) : NULL;
    return watch && watch->has_news;
}

// Mirrors the entities that match. A client's walks also meet local entities: they get no body, as they get
// none in a game played alone. Without `mirror`, it only takes the changes as seen.
static void each(look now, td_match match, const td_trait *trait, const td_trait *having, mirror_fn *mirror) {
    if ((match != TD_MATCH_WITH && !has_news(now, trait)) || !mirror) {
        return;
    }
    const td_term terms[] = {
        {TD_MATCH_SINCE, NULL, now.reader}, {match, trait, NULL}, {TD_MATCH_WITH, having, NULL}};
    td_walk walk;
    td_walk_begin(&walk, now.world, terms, having ? 3 : 2);
    for (td_entity entity; td_walk_next(&walk, &entity);) {
        if (!td_is_local(entity)) {
            mirror(now.world, entity);
        }
    }
}

static void remake(td_world *world, td_entity entity) {
    tdi_space *space = tdi_open_space(world);
    if (space) {
        tdi_edit_body(world, space, entity, tdi_define_body(world, space, entity));
        tdi_follow_mover(world, entity);
    }
}

static void remake_if_modelled(td_world *world, td_entity entity) {
    if (!tdi_is_primitive(TD_GET(world, entity, td_collider).shape)) {
        remake(world, entity);
    }
}

static void check_gravity(td_world *world, td_entity entity) {
    tdi_get_checked(world, entity, TD_TRAIT_OF(td_gravity), &(td_gravity){0});
}

static void check_options(td_world *world, td_entity entity) {
    tdi_get_checked(world, entity, TD_TRAIT_OF(td_physics_options), &(td_physics_options){0});
}

// The traits that define bodies. Definitions are mirrored only once one of these has been written, so the
// functions below name no trait but by its place here.
enum { COLLIDER, BODY, GRAVITY, AUTHORITY, MODEL, OPTIONS, SCENE, DEFINING_TRAITS };

// Whether any of them has been written since the last call.
static bool may_be_redefined(td_world *world, const td_trait *const traits[DEFINING_TRAITS]) {
    tdi_space *space = tdi_space_of(world);
    bool was_written = !space || !space->defined_at;
    for (int i = 0; !was_written && i < DEFINING_TRAITS; i++) {
        const tdi_store *store = tdi_store_of(world, traits[i]);
        was_written = !store || store->stamp > space->defined_at;
    }
    if (space && was_written) {
        space->defined_at = tdi_look(world);
    }
    return was_written;
}

// Whether every body must be made anew.
static bool has_all_changed(look now, const td_trait *const traits[DEFINING_TRAITS]) {
    tdi_space *space = tdi_space_of(now.world);
    each(now, TD_MATCH_CHANGED, traits[OPTIONS], NULL, check_options);
    bool is_new_scene = has_news(now, traits[SCENE]);
    if (space && is_new_scene) {
        space->layers.count = 0; // Each scene has all the layers to itself.
    }
    // After a code reload there is no Rapier, and yet nothing counts as changed.
    return !space || is_new_scene || has_news(now, traits[OPTIONS]);
}

static void mirror_definitions(look now) {
    const td_trait *const traits[DEFINING_TRAITS] = {
        [COLLIDER] = TD_TRAIT_OF(td_collider),  [BODY] = TD_TRAIT_OF(td_body),
        [GRAVITY] = TD_TRAIT_OF(td_gravity),    [AUTHORITY] = TD_TRAIT_OF(td_authority),
        [MODEL] = TD_TRAIT_OF(td_model),        [OPTIONS] = TD_TRAIT_OF(td_physics_options),
        [SCENE] = TD_TRAIT_OF(td_current_scene)};
    if (!may_be_redefined(now.world, traits)) {
        return;
    }
    const td_trait *collider = traits[COLLIDER], *body = traits[BODY];
    each(now, TD_MATCH_CHANGED, traits[GRAVITY], NULL, check_gravity);
    bool is_all = has_all_changed(now, traits);
    each(now, TD_MATCH_REMOVED, collider, NULL, remake);
    each(now, TD_MATCH_REMOVED, body, NULL, remake);
    each(now, TD_MATCH_CHANGED, collider, NULL, is_all ? NULL : remake);
    each(now, TD_MATCH_CHANGED, body, NULL, is_all ? NULL : remake);
    for (int i = 0; i < 2; i++) {
        td_match match = i == 0 ? TD_MATCH_REMOVED : TD_MATCH_CHANGED;
        each(now, match, traits[GRAVITY], collider, is_all ? NULL : remake);
        each(now, match, traits[AUTHORITY], collider, is_all ? NULL : remake);
        each(now, match, traits[AUTHORITY], body, tdi_follow_mover);
        each(now, match, traits[MODEL], collider, is_all ? NULL : remake_if_modelled);
    }
    if (is_all) {
        each(now, TD_MATCH_WITH, collider, NULL, remake);
        each(now, TD_MATCH_WITH, body, NULL, remake);
    }
}

static void move_collider(td_world *world, td_entity entity) {
    tdi_space *space = tdi_space_of(world);
    if (space && !TD_HAS(world, entity, td_body)) {
        tdi_edit_body(world, space, entity,
                      (tdi_body_edit){.kind = TDI_EDIT_MOVE, .state = tdi_state_of(world, entity)});
    }
}

// What a client finds changed as a step begins, a rollback has put there. A lift did not travel that way.
static void rewind_collider(td_world *world, td_entity entity) {
    tdi_space *space = tdi_space_of(world);
    if (space && TD_HAS(world, entity, td_predicted) && !TD_HAS(world, entity, td_body)) {
        tdi_edit_body(world, space, entity,
                      (tdi_body_edit){.kind = TDI_EDIT_PLACE, .state = tdi_state_of(world, entity)});
    } else {
        move_collider(world, entity);
    }
}

void tdi_place_walker(td_world *world, td_entity entity) {
    tdi_space *space = tdi_space_of(world);
    if (space) {
        td_body body;
        tdi_get_without_lists(world, entity, TD_TRAIT_OF(td_body), &body);
        tdi_body_state state = tdi_state_of(world, entity);
        tdi_walker walker = tdi_walker_of(&body, &state);
        tdi_edit_body(world, space, entity, tdi_placing_of(&walker));
    }
}

void tdi_mirror_bodies(const td_step *step, bool begins_step) {
    look now = take_look(step->world);
    if (!now.reader) {
        return;
    }
    mirror_definitions(now);
    bool may_have_rewound = begins_step && step->world->is_replica;
    each(now, TD_MATCH_CHANGED, TD_TRAIT_OF(td_transform), TD_TRAIT_OF(td_collider),
         may_have_rewound ? rewind_collider : move_collider);
    if (may_have_rewound) {
        each(now, TD_MATCH_CHANGED, TD_TRAIT_OF(tdi_placement), TD_TRAIT_OF(td_collider), move_collider);
    }
    each(now, TD_MATCH_CHANGED, TD_TRAIT_OF(td_velocity), TD_TRAIT_OF(td_collider), move_collider);
    each(now, TD_MATCH_CHANGED, TD_TRAIT_OF(td_transform), TD_TRAIT_OF(td_body), tdi_place_walker);
    tdi_space *space = tdi_space_of(step->world);
    if (space) {
        tdi_announce_changes(step, space, TD_FIXED);
    }
}

static void write_back(td_world *world, tdi_space *space) {
    tdi_touches *touches = tdi_touches_of(world);
    size_t count;
    const tdi_moved_body *moved = tdi_rapier_moved(space->rapier, &count);
    for (size_t i = 0; i < count; i++) {
        td_entity entity = tdi_entity_of_body(moved[i].id);
        const tdi_body_state *state = &moved[i].state;
        // A replayed step runs Rapier only to move the lifts.
        if (td_is_replaying(world)) {
            move_collider(world, entity);
            continue;
        }
        td_transform pose = {state->position, state->rotation};
        TD_PUT(world, entity, td_transform, pose);
        TD_PUT(world, entity, td_velocity, (td_velocity){state->linear, state->angular});
        tdi_carry_body(world, touches, moved[i].id, pose);
        tdi_remember_move(world, moved[i].id, state);
        if (!tdi_is_within(state->position, TD_MAX_DISTANCE) || !tdi_is_within(state->linear, TD_MAX_SPEED) ||
            !tdi_is_within(state->angular, TD_MAX_SPEED)) {
            move_collider(world, entity);
        }
    }
}

void tdi_move_bodies(const td_step *step) {
    tdi_mirror_bodies(step, false);
    tdi_space *space = tdi_space_of(step->world);
    if (!space) {
        return;
    }
    tdi_rapier_step(space->rapier);
    tdi_announce_changes(step, space, TD_KINEMATIC);
    write_back(step->world, space);

    // What was written back is no news, and a system that holds a body where it was a step ago then is.
    look after = take_look(step->world);
    if (after.reader) {
        has_news(after, TD_TRAIT_OF(td_transform));
        has_news(after, TD_TRAIT_OF(td_velocity));
    }
}
