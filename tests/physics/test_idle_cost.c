// What physics does not do. The linker sends the adapter's calls through the wrappers here, which count them.
#include "physics/space.h"
#include "physics/touches.h"
#include "physics/yard.h"

typedef struct work {
    long calls, rows, measures; // Of the adapter; of its list of awake bodies; of a pair's gap.
    uint64_t visits;            // To a body or a pair, in C.
} work;

static work counted;

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker's names
#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name

WRAP(tdi_rapier_edit);
tdi_edit_outcome __wrap_tdi_rapier_edit(tdi_rapier *rapier, const tdi_body_edit *edit) {
    counted.calls++;
    return __real_tdi_rapier_edit(rapier, edit);
}

WRAP(tdi_rapier_moved);
const tdi_moved_body *__wrap_tdi_rapier_moved(tdi_rapier *rapier, size_t *count) {
    const tdi_moved_body *moved = __real_tdi_rapier_moved(rapier, count);
    counted.rows += (long)*count;
    return moved;
}

WRAP(tdi_rapier_summary);
bool __wrap_tdi_rapier_summary(const tdi_rapier *rapier, uint64_t id, tdi_summary *summary) {
    counted.calls++;
    return __real_tdi_rapier_summary(rapier, id, summary);
}

WRAP(tdi_rapier_pose);
bool __wrap_tdi_rapier_pose(const tdi_rapier *rapier, uint64_t id, td_transform *pose) {
    counted.calls++;
    return __real_tdi_rapier_pose(rapier, id, pose);
}

WRAP(tdi_rapier_each_near);
void __wrap_tdi_rapier_each_near(const tdi_rapier *rapier, const tdi_bounds *bounds, const tdi_sieve *sieve,
                                 tdi_visit_fn *visit, void *context) {
    counted.calls++;
    __real_tdi_rapier_each_near(rapier, bounds, sieve, visit, context);
}

WRAP(tdi_rapier_between);
bool __wrap_tdi_rapier_between(const tdi_rapier *rapier, uint64_t first, uint64_t second, float margin,
                               tdi_plane *plane) {
    counted.calls++;
    counted.measures++;
    return __real_tdi_rapier_between(rapier, first, second, margin, plane);
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

static work work_of(td_world *world, int steps) {
    counted = (work){0};
    uint64_t before = tdi_touches_of(world)->visits;
    advance(world, steps);
    counted.visits = tdi_touches_of(world)->visits - before;
    return counted;
}

// Rows of crates that touch the floor and each other.
static void put_sleepers(td_world *world, int count, float z) {
    for (int i = 0; i < count; i++) {
        int column = i % 20, row = i / 20;
        put(world, td_v3((float)column * 1.01F, 0.5F, z + 2 * (float)row), TD_COLLIDER(.kind = TD_DYNAMIC));
    }
    advance(world, 3 * TD_STEPS_PER_SECOND);
}

static work work_of_a_drop(td_world *world) {
    td_entity ball = put_ball(world, -20, 1, -20);
    work done = work_of(world, 30);
    td_destroy(world, ball);
    advance(world, 1);
    return done;
}

static void sleeping_bodies_cost_nothing(void **state) {
    put_sleepers(WORLD, 100, 0);
    assert_int_equal(td_touching(WORLD, ((yard *)*state)->floor, NULL, 0), 100);
    work done = work_of(WORLD, 60);
    assert_int_equal(done.calls, 0);
    assert_int_equal(done.rows, 0);
    assert_int_equal(done.visits, 0);
}

static void an_awake_body_costs_the_same_however_many_sleep(void **state) {
    put_sleepers(WORLD, 10, 0);
    work among_few = work_of_a_drop(WORLD);
    put_sleepers(WORLD, 200, 10);
    work among_many = work_of_a_drop(WORLD);
    assert_int_equal(among_few.rows, 30);
    assert_int_equal(among_many.rows, 30);
    assert_true(among_few.calls > 0 && among_few.visits > 0);
    assert_int_equal(among_many.calls, among_few.calls);
    assert_int_equal(among_many.visits, among_few.visits);
}

static void a_contact_that_plainly_goes_on_is_not_measured_again(void **state) {
    td_entity ball = put_ball(WORLD, 0, 0.5F, 0);
    td_entity walker = put(WORLD, td_v3(0, 0, 5), TD_BODY());
    TD_SET(WORLD, ball, td_velocity, .linear = {9, 0, 0});
    TD_SET(WORLD, walker, td_velocity, .linear = {5, 0, 0});
    assert_int_equal(work_of(WORLD, 60).measures, 2);
    assert_true(position_of(WORLD, ball).x > 2 && position_of(WORLD, walker).x > 2);
    assert_int_equal(td_touching(WORLD, ((yard *)*state)->floor, NULL, 0), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        YARD_TEST(sleeping_bodies_cost_nothing),
        YARD_TEST(an_awake_body_costs_the_same_however_many_sleep),
        YARD_TEST(a_contact_that_plainly_goes_on_is_not_measured_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
