// A walker and bodies built straight on the adapter, without a world.
#pragma once

#include "physics/near.h"
#include "physics/roles.h"
#include "physics/walk.h"

#define DT (1.0F / 60)
#define DEGREES (TD_PI / 180)

typedef struct course {
    tdi_rapier *rapier;
    uint64_t bodies;
    tdi_walker walker;
    tdi_walk_contacts contacts;
} course;

static inline course *clear_course(course *c) {
    tdi_rapier_destroy(c->rapier);
    *c = (course){.rapier = tdi_rapier_create(DT)};
    c->walker = (tdi_walker){
        .up = 1, .radius = 0.35F, .height = 1.4F, .step_height = 0.6F, .slope_cosine = cosf(50 * DEGREES)};
    return c;
}

static inline int open_course(void **state) {
    *state = clear_course(test_calloc(1, sizeof(course)));
    return 0;
}

static inline int close_course(void **state) {
    tdi_rapier_destroy(((course *)*state)->rapier);
    test_free(*state);
    return 0;
}

#define COURSE_TEST(test) cmocka_unit_test_setup_teardown(test, open_course, close_course)

static inline void apply(course *c, tdi_body_edit edit) {
    assert_int_not_equal(tdi_rapier_edit(c->rapier, &edit), TDI_REFUSED);
    tdi_rapier_step(c->rapier);
}

static inline tdi_body_edit fixed_box(course *c, td_vec3 centre, td_vec3 size) {
    return (tdi_body_edit){.id = ++c->bodies,
                           .state = {.position = centre, .rotation = td_quat_identity()},
                           .def = {.form.half = td_v3_scale(size, 0.5F),
                                   .layers.own = 1,
                                   .role = TDI_ROLE_FIXED,
                                   .mass = 1,
                                   .friction = 0.5F}};
}

static inline void add_box(course *c, td_vec3 centre, td_vec3 size) {
    apply(c, fixed_box(c, centre, size));
}

static inline void add_floor(course *c) {
    add_box(c, td_v3(0, -0.5F, 0), td_v3(200, 1, 200));
}

static inline td_quat turn(td_vec3 axis, float angle) {
    td_vec3 part = td_v3_scale(td_v3_normalize(axis), sinf(angle / 2));
    return (td_quat){part.x, part.y, part.z, cosf(angle / 2)};
}

static inline void add_turned_box(course *c, td_vec3 centre, td_vec3 size, td_quat rotation) {
    tdi_body_edit edit = fixed_box(c, centre, size);
    edit.state.rotation = rotation;
    apply(c, edit);
}

// One step at a level velocity, under gravity.
static inline td_vec3 stride(course *c, float x, float z) {
    td_vec3 before = c->walker.feet;
    c->walker.velocity = td_v3(x, c->walker.velocity.y - c->walker.up * 20 * DT, z);
    tdi_walk(c->rapier, &c->walker, DT, &c->contacts);
    return td_v3_sub(c->walker.feet, before);
}

static inline void run(course *c, float x, float z, int steps) {
    for (int i = 0; i < steps; i++) {
        stride(c, x, z);
    }
}

// Runs, and checks that every step covers its whole distance and ends on the ground.
static inline void run_unhindered(course *c, float x, float z, int steps) {
    for (int i = 0; i < steps; i++) {
        td_vec3 before = c->walker.feet;
        stride(c, x, z);
        assert_true(c->walker.feet.x == before.x + x * DT);
        assert_true(c->walker.feet.z == before.z + z * DT);
        assert_true(c->walker.is_grounded);
    }
}
