#include "physics/definitions.h"

#include "physics/checks.h"
#include "physics/forms.h"
#include "physics/roles.h"
#include "physics/tags.h"
#include "physics/walkers.h"
#include "scene/content.h"
#include "step/runtime.h"

#include <math.h>
#include <tandem/authority.h>
#include <tandem/query.h>

// Metres.
static const float USUAL_RADIUS = 0.35F, USUAL_HEIGHT = 1.4F;
static const float LEAST_RADIUS = 0.05F;

static const tdi_body_edit NO_BODY = {.kind = TDI_EDIT_REMOVE};

static bool find_layers(tdi_space *space, tdi_tags tags, tdi_layers *layers, td_error *error) {
    return tdi_check_tags(tags, error) && tdi_number_layers(&space->layers, tags, layers, error);
}

static tdi_body_def def_of_collider(const td_collider *collider) {
    static const uint32_t kinds[] = {
        [TD_FIXED] = TDI_BODY_FIXED, [TD_KINEMATIC] = TDI_BODY_KINEMATIC, [TD_DYNAMIC] = TDI_BODY_DYNAMIC};
    static const uint32_t roles[] = {
        [TD_FIXED] = TDI_ROLE_FIXED, [TD_KINEMATIC] = TDI_ROLE_MOVING, [TD_DYNAMIC] = TDI_ROLE_LOOSE};
    tdi_body_def def = {.kind = kinds[collider->kind],
                        .role = roles[collider->kind] << (collider->sensor ? TDI_SENSOR_SHIFT : 0),
                        .is_sensor = collider->sensor,
                        .mass = collider->mass,
                        .friction = collider->friction,
                        .restitution = collider->restitution};
    for (uint32_t i = 0; i < collider->lockAxes.count; i++) {
        def.locks |= 1U << collider->lockAxes.items[i];
    }
    return def;
}

// On a client td_simulates says too much of what it predicts, and too little while it replays.
static bool falls_here(td_world *world, td_entity entity) {
    return td_world_role(world) == TD_ROLE_CLIENT ? td_relation_to(world, entity) == TD_RELATION_LOCAL
                                                  : td_simulates(world, entity);
}

static tdi_body_edit define_collider(td_world *world, tdi_space *space, td_entity entity) {
    td_collider collider;
    tdi_get_checked(world, entity, TD_TRAIT_OF(td_collider), &collider);
    if (!collider.enabled) {
        return NO_BODY;
    }
    tdi_body_def def = def_of_collider(&collider);
    const char *model = TD_GET(world, entity, td_model).name;
    td_error error;
    if (!tdi_collider_form(tdi_runtime_of(world)->content, &collider, model, &def.form, &error) ||
        !find_layers(space, TDI_TAGS_OF(&collider), &def.layers, &error)) {
        tdi_blame_body(world, entity, error.message);
        return NO_BODY;
    }
    if (collider.kind == TD_DYNAMIC && !falls_here(world, entity)) {
        def.kind = TDI_BODY_KINEMATIC;
    }
    // Rapier would damp the velocity that a kinematic body reports too, and its riders would lag.
    if (def.kind == TDI_BODY_DYNAMIC) {
        def.linear_damping = collider.linearDamping;
        def.angular_damping = collider.angularDamping;
    }
    def.gravity = td_gravity_on(world, entity);
    return (tdi_body_edit){.kind = TDI_EDIT_MAKE, .state = tdi_state_of(world, entity), .def = def};
}

// Fills in the sizes that the game left out.
static void fit_to_model(td_world *world, td_entity entity, td_body *body) {
    tdi_model model;
    bool is_measured = tdi_content_model(tdi_runtime_of(world)->content, TD_GET(world, entity, td_model).name,
                                         &model, NULL) &&
                       td_v3_distance(model.min, model.max) > 0;
    if (body->radius == 0) {
        body->radius = is_measured ? fminf(model.radius, TD_MAX_WALKER_HEIGHT / 2.0F) : USUAL_RADIUS;
    }
    if (body->height == 0) {
        body->height = is_measured ? fminf(model.height, TD_MAX_WALKER_HEIGHT) : USUAL_HEIGHT;
    }
}

static void fit_capsule(td_world *world, td_entity entity, td_body *body) {
    if (body->radius == 0 || body->height == 0) {
        fit_to_model(world, entity, body);
    }
    body->radius = fmaxf(body->radius, LEAST_RADIUS);
    body->height = fmaxf(body->height, 2 * LEAST_RADIUS);
    if (body->radius > body->height / 2) {
        td_world_warn(world, "%s: its radius of %g is more than half its height of %g, so it was cut to %g",
                      tdi_name_of_body(world, entity).text, (double)body->radius, (double)body->height,
                      (double)body->height / 2);
        body->radius = body->height / 2;
    }
    TD_SET(world, entity, td_body, .radius = body->radius, .height = body->height);
}

void tdi_fit_walkers(td_world *world) {
    TD_READ_EACH(world, it, TD_CHANGED(td_body)) {
        td_body body;
        tdi_get_checked(world, it.entity, TD_TRAIT_OF(td_body), &body);
        fit_capsule(world, it.entity, &body);
    }
}

// A walker's capsule is in Rapier for queries to find and dynamic bodies to bounce off. It is placed and
// never driven, so it has no velocity to fling them with: how hard a walker pushes is for walkers.c to say.
static tdi_body_edit define_walker(td_world *world, tdi_space *space, td_entity entity) {
    td_body body;
    tdi_get_checked(world, entity, TD_TRAIT_OF(td_body), &body);
    fit_capsule(world, entity, &body);
    if (TD_HAS(world, entity, td_collider)) {
        tdi_blame_body(world, entity, TDI_BOTH_BODIES);
    }
    if (td_world_role(world) != TD_ROLE_CLIENT) {
        TD_ADD(world, entity, td_velocity);
        TD_ADD(world, entity, td_sensors);
    }
    tdi_body_state state = tdi_state_of(world, entity);
    tdi_walker walker = tdi_walker_of(&body, &state);
    tdi_body_edit edit = tdi_placing_of(&walker);
    edit.kind = TDI_EDIT_MAKE;
    edit.def = (tdi_body_def){
        .form = tdi_primitive_form(TD_COLLIDER_CAPSULE, td_v3(2 * body.radius, body.height, 0)),
        .kind = TDI_BODY_KINEMATIC,
        .role = body.solid ? TDI_ROLE_BLOCKER : TDI_ROLE_WALKER,
        .mass = 1};
    td_error error;
    if (!find_layers(space, TDI_TAGS_OF(&body), &edit.def.layers, &error)) {
        tdi_blame_body(world, entity, error.message);
        return NO_BODY;
    }
    return edit;
}

tdi_body_edit tdi_define_body(td_world *world, tdi_space *space, td_entity entity) {
    if (TD_HAS(world, entity, td_body)) {
        return define_walker(world, space, entity);
    }
    return TD_HAS(world, entity, td_collider) ? define_collider(world, space, entity) : NO_BODY;
}
