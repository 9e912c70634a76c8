// Contacts in a seeded heap, against asking Rapier about every pair in every step.
#include "physics/forms.h"
#include "physics/outline.h"
#include "physics/space.h"
#include "physics/yard.h"
#include "world/world.h"

enum { BODIES = 24, STEPS = 150 };

static const td_collider_shape SHAPES[] = {TD_COLLIDER_BOX, TD_COLLIDER_SPHERE, TD_COLLIDER_CAPSULE,
                                           TD_COLLIDER_CYLINDER};

static td_vec3 random_vector(td_world *world, float least, float most) {
    float x = td_random_between(world, least, most);
    float y = td_random_between(world, least, most);
    return td_v3(x, y, td_random_between(world, least, most));
}

// The floor is first. The rest are thrown at one spot.
static void throw_heap(yard *y, td_entity bodies[BODIES]) {
    bodies[0] = y->floor;
    for (int i = 1; i < BODIES; i++) {
        td_vec3 place = td_v3(3 * td_cos((float)i), 1 + 0.3F * (float)i, 3 * td_sin((float)i));
        td_vec3 size = random_vector(y->world, 0.4F, 1.4F);
        bodies[i] =
            put(y->world, place, TD_COLLIDER(.shape = SHAPES[i % 4], .size = size, .kind = TD_DYNAMIC));
        TD_SET(y->world, bodies[i], td_velocity, .linear = {-place.x, 0, -place.z},
               .angular = random_vector(y->world, -20, 20));
    }
}

static bool is_open(td_world *world, td_entity a, td_entity b) {
    td_entity found[BODIES];
    for (uint32_t i = td_touching(world, a, found, BODIES); i-- > 0;) {
        if (td_same(found[i], b)) {
            return true;
        }
    }
    return false;
}

static float gap_between(td_world *world, td_entity a, td_entity b) {
    tdi_plane plane;
    return tdi_rapier_between(tdi_space_of(world)->rapier, tdi_entity_key(a), tdi_entity_key(b), 0.1F, &plane)
               ? plane.gap
               : INFINITY;
}

static tdi_outline outline_of(td_world *world, td_entity entity) {
    td_collider collider = TD_GET(world, entity, td_collider);
    tdi_form form = tdi_primitive_form(collider.shape, collider.size);
    tdi_outline outline = tdi_outline_of(&form);
    tdi_place_outline(&outline, TD_GET(world, entity, td_transform));
    return outline;
}

// Rapier's gap to a ball is exact. Between other shapes it can miss a corner that is near.
static void check_pair(td_world *world, td_entity a, td_entity b) {
    float gap = gap_between(world, a, b);
    bool has_ball = TD_GET(world, b, td_collider).shape == TD_COLLIDER_SPHERE;
    tdi_outline first = outline_of(world, a), second = outline_of(world, b);
    bool is_apart = tdi_room_over(&first, &second, 0.04F, &(td_vec3){0}) > 0;
    if (gap < 0.02F) {
        assert_true(is_open(world, a, b) && !is_apart);
    } else if (is_apart || (has_ball && gap > 0.04F)) {
        assert_false(is_open(world, a, b));
    }
}

static void a_contact_is_open_from_the_step_of_a_touch_to_that_of_a_parting(void **state) {
    td_entity bodies[BODIES];
    throw_heap(*state, bodies);
    uint32_t met = 0;
    for (int step = 0; step < STEPS; step++) {
        advance(WORLD, 1);
        for (int i = 1; i < BODIES; i++) {
            for (int k = 0; k < i; k++) {
                check_pair(WORLD, bodies[k], bodies[i]);
            }
            met += td_touching(WORLD, bodies[i], NULL, 0) > 1;
        }
    }
    assert_true(met > 200);
}

static uint64_t digest_of_steps(td_world *world, const td_entity bodies[BODIES]) {
    uint64_t digest = 0;
    for (int step = 0; step < STEPS / 2; step++) {
        advance(world, 1);
        for (int i = 0; i < BODIES; i++) {
            digest = 31 * digest + td_touching(world, bodies[i], NULL, 0);
        }
    }
    return digest ^ td_world_hash(world);
}

static void a_heap_restored_as_it_tumbles_goes_on_to_the_same_contacts_and_bits(void **state) {
    td_entity bodies[BODIES];
    throw_heap(*state, bodies);
    advance(WORLD, 45);
    td_snapshot *snapshot = td_snapshot_create(WORLD, NULL);
    uint64_t first = digest_of_steps(WORLD, bodies);
    for (int again = 0; again < 2; again++) {
        assert_true(td_snapshot_restore(snapshot, NULL));
        assert_int_equal(digest_of_steps(WORLD, bodies), first);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        YARD_TEST(a_contact_is_open_from_the_step_of_a_touch_to_that_of_a_parting),
        YARD_TEST(a_heap_restored_as_it_tumbles_goes_on_to_the_same_contacts_and_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
