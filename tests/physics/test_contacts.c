#include "physics/workshop.h"

// How many contacts between two entities have been heard to begin, or to end.
static int heard(td_entity first, td_entity second, bool began) {
    int count = 0;
    for (int i = 0; i < shop.contact_count; i++) {
        td_contact contact = shop.contacts[i].contact;
        count +=
            td_contact_by_entity(&contact, first) && td_same(contact.b, second) && contact.began == began;
    }
    return count;
}

#define assert_heard(first, second, beginnings, ends)             \
    do {                                                          \
        assert_int_equal(heard(first, second, true), beginnings); \
        assert_int_equal(heard(first, second, false), ends);      \
    } while (0)

static td_entity put_zone(td_world *world, float x) {
    return put(world, td_v3(x, 1, 0), TD_COLLIDER(.size = {2, 2, 2}, .sensor = true, .label = "zone"));
}

TEST(a_landing_is_heard_once_with_labels_point_and_normal) {
    td_world *world = start(NULL);
    td_entity ball = put_ball(world, 3, 2, 0);
    TD_SET(world, ball, td_collider, .label = "ball");
    advance(world, 600);
    assert_int_equal(shop.contact_count, 1);
    td_contact contact = shop.contacts[0].contact;
    assert_true(contact.began && !contact.sensor && td_same(contact.a, shop.floor));
    assert_near(td_v3_distance(contact.point, td_v3(3, 0, 0)), 0, 0.01);
    assert_near(contact.normal.y, 1, 1e-3);

    assert_false(td_contact_by_label(&contact, "goal"));
    assert_true(td_contact_by_label(&contact, "ball"));
    assert_true(td_same(contact.a, ball) && td_same(contact.b, shop.floor));
    assert_string_equal(contact.labelB, "floor");
    assert_near(contact.normal.y, -1, 1e-3);
}

TEST(no_bounce_goes_unheard) {
    for (int i = 0; i < 40; i++) {
        td_world *world = start(NULL);
        td_entity ball = put_ball(world, 0, 1 + 0.37F * (float)i, 0);
        TD_SET(world, ball, td_collider, .restitution = 0.9F);
        while (velocity_of(world, ball).y <= 0.5F) {
            advance(world, 1);
        }
        advance(world, 6);
        assert_heard(ball, shop.floor, 1, 1);
    }
}

TEST(a_capsule_as_wide_as_it_is_tall_is_felt_all_through_a_cylinder) {
    for (int i = 0; i < 40; i++) {
        td_world *world = start(NULL);
        td_vec3 offset = td_v3(0.6F * td_cos((float)i), 0.03F * (float)i - 0.6F, 0.6F * td_sin((float)i));
        td_entity capsule = put(world, td_v3_add(td_v3(0, 5, 0), offset),
                                TD_COLLIDER(.shape = TD_COLLIDER_CAPSULE, .kind = TD_KINEMATIC));
        td_entity zone =
            put(world, td_v3(0, 5, 0),
                TD_COLLIDER(.shape = TD_COLLIDER_CYLINDER, .kind = TD_KINEMATIC, .sensor = true));
        advance(world, 2);
        assert_heard(capsule, zone, 1, 0);
    }
}

TEST(a_stack_that_sleeps_and_wakes_does_not_flicker) {
    td_world *world = start(NULL);
    td_entity low = put(world, td_v3(0, 0.5F, 0), TD_COLLIDER(.kind = TD_DYNAMIC));
    td_entity high = put(world, td_v3(0, 1.5F, 0), TD_COLLIDER(.kind = TD_DYNAMIC));
    advance(world, 400);
    TD_SET(world, low, td_velocity, .linear = {0.2F, 0, 0});
    advance(world, 400);
    assert_int_equal(shop.contact_count, 2);
    td_entity found[2];
    assert_int_equal(td_touching(world, low, found, 2), 2);
    assert_true(td_same(found[0], shop.floor) && td_same(found[1], high));
    assert_int_equal(td_touching(world, low, NULL, 0), 2);
}

TEST(a_walker_passes_through_a_sensor_and_stops_at_a_wall) {
    td_world *world = start(NULL);
    td_entity zone = put_zone(world, 3);
    td_entity wall = put(world, td_v3(8, 1, 0), TD_COLLIDER(.size = {1, 2, 4}));
    td_entity walker = put_walker(world, 0, 0, 0);
    steer(world, walker, 5, 0, 19);
    assert_int_equal(td_touching(world, zone, NULL, 0), 0);
    steer(world, walker, 5, 0, 1);
    assert_int_equal(td_touching(world, zone, NULL, 0), 1);
    steer(world, walker, 5, 0, 120);
    assert_heard(walker, zone, 1, 1);
    assert_heard(walker, wall, 1, 0);
    assert_heard(walker, shop.floor, 1, 0);
    assert_heard(zone, shop.floor, 0, 0);
}

static void restart(const td_step *step) {
    td_restart_scene(step->referee);
    shop.rules = NULL;
}

TEST(a_contact_ends_once_whatever_parts_its_sides) {
    for (int way = 0; way < 8; way++) {
        td_world *world = start(NULL);
        td_entity zone = put_zone(world, 0);
        td_entity walker = put_walker(world, 0, 0, 0);
        advance(world, 5);
        switch (way) {
        case 0:
            td_destroy(world, walker);
            break;
        case 1:
            td_destroy(world, zone);
            break;
        case 2:
            TD_SET(world, zone, td_collider, .enabled = false);
            break;
        case 3:
            TD_REMOVE(world, zone, td_collider);
            break;
        case 4:
            TD_REMOVE(world, walker, td_body);
            break;
        case 5:
            TD_SET(world, zone, td_transform, .position = {9, 1, 0});
            break;
        case 6:
            TD_SET(world, zone, td_collider, .collidesWith = TD_ITEMS(td_string, "bullets"));
            break;
        default:
            shop.rules = restart;
        }
        advance(world, 30);
        assert_heard(walker, zone, 1, 1);
        assert_int_equal(td_touching(world, walker, NULL, 0) + td_touching(world, zone, NULL, 0),
                         way % 4 && way != 7);
    }
}

TEST(an_end_repeats_the_labels_that_began_it) {
    td_world *world = start(NULL);
    td_entity zone = put_zone(world, 0);
    put(world, td_v3(0, 1, 0), TD_COLLIDER(.kind = TD_KINEMATIC, .label = "drone"));
    advance(world, 3);
    TD_SET(world, zone, td_collider, .friction = 1);
    advance(world, 3);
    assert_int_equal(shop.contact_count, 1);
    TD_SET(world, zone, td_collider, .label = "trap");
    advance(world, 3);
    td_destroy(world, zone);
    advance(world, 3);
    assert_int_equal(shop.contact_count, 4);
    for (int i = 0; i < 4; i++) {
        td_contact contact = shop.contacts[i].contact;
        assert_true(contact.sensor && contact.began == (i % 2 == 0));
        assert_string_equal(contact.labelA, i < 2 ? "zone" : "trap");
        assert_string_equal(contact.labelB, "drone");
    }
}

TEST(a_kinematic_sensor_feels_a_wall_and_a_sleeping_ball) {
    td_world *world = start(NULL);
    td_entity wall = put(world, td_v3(6, 1, 0), TD_COLLIDER(.size = {1, 2, 4}));
    td_entity ball = put_ball(world, 3, 0.5F, 0);
    td_entity probe = put(world, td_v3(0, 1, 0), TD_COLLIDER(.kind = TD_KINEMATIC, .sensor = true));
    advance(world, 400);
    for (int i = 0; i < 100; i++) {
        TD_SET(world, probe, td_transform, .position = {0.1F * (float)i, 1, 0});
        advance(world, 1);
    }
    assert_heard(probe, ball, 1, 1);
    assert_heard(probe, wall, 1, 1);
    assert_near(position_of(world, ball).x, 3, 1e-4);
}

TEST(a_reload_neither_begins_nor_loses_a_contact) {
    td_world *world = start(NULL);
    td_entity zone = put_zone(world, 0);
    td_entity ball = put_ball(world, 0, 0.5F, 0);
    td_entity walker = put_walker(world, 5, 0, 0);
    advance(world, 400);
    td_destroy(world, walker);
    advance(world = reload_workshop(), 60);
    assert_heard(walker, shop.floor, 1, 1);
    assert_heard(ball, shop.floor, 1, 0);
    td_destroy(world, ball);
    advance(world, 2);
    assert_heard(ball, zone, 1, 1);
    assert_heard(ball, shop.floor, 1, 1);
}

TEST(a_restored_world_hears_the_same_contacts) {
    td_world *world = start(NULL);
    td_entity zone = put_zone(world, 0);
    td_entity walker = put_walker(world, 0, 0, 0);
    put_ball(world, 3, 3, 0);
    advance(world, 5);
    td_snapshot *snapshot = td_snapshot_create(world, NULL);
    uint64_t hashes[60];
    for (int run = 0; run < 2; run++) {
        shop.contact_count = 0;
        for (int i = 0; i < 60; i++) {
            steer(world, walker, 5, 0, 1);
            hashes[i] = run == 0 ? td_world_hash(world) : hashes[i];
            assert_int_equal(td_world_hash(world), hashes[i]);
        }
        assert_heard(walker, zone, 0, 1);
        assert_true(td_snapshot_restore(snapshot, NULL));
    }
}

TEST(walkers_touch_only_if_they_block_each_other) {
    for (int solids = 0; solids <= 2; solids++) {
        td_world *world = start(NULL);
        td_entity runner = put(world, td_v3(0, 0, 0), TD_BODY(.solid = solids > 0));
        td_entity other = put(world, td_v3(2, 0, 0), TD_BODY(.solid = solids > 1));
        steer(world, runner, 5, 0, 60);
        assert_heard(runner, other, solids == 2, 0);
        assert_near(position_of(world, runner).x, solids == 2 ? 1.3 : 5, 0.01);
        assert_near(position_of(world, other).x, 2, 0);
    }
}

// Every contact is begun before it is ended, and none is left once its bodies have gone.
TEST(random_changes_keep_beginnings_and_ends_in_step) {
    td_world *world = start(NULL);
    enum { BODIES = 8 };
    td_entity bodies[BODIES] = {0};
    int open = 0;
    int total = 0;
    for (int i = 0; i < 1500; i++) {
        td_entity *body = &bodies[td_random_below(world, BODIES)];
        td_vec3 at = {td_random_between(world, -2, 2), 0, 0};
        at.y = td_random_between(world, 0, 2);
        uint32_t choice = td_random_below(world, 12);
        if (choice < 4) {
            td_destroy(world, *body);
            *body =
                choice == 3 ? put_walker(world, at.x, at.y, 0) : put(world, at, TD_COLLIDER(.kind = choice));
        } else if (choice < 8 && TD_HAS(world, *body, td_collider)) {
            TD_SET(world, *body, td_collider, .sensor = choice == 4, .enabled = choice != 5,
                   .label = choice == 6 ? "x" : "");
        } else if (choice == 8) {
            TD_SET(world, *body, td_transform, .position = at);
        }
        for (int k = 0; i >= 1490 && k < BODIES; k++) {
            td_destroy(world, bodies[k]);
        }
        world = i % 100 == 99 ? reload_workshop() : world;
        uint32_t sides = td_touching(world, shop.floor, NULL, 0);
        shop.contact_count = 0;
        advance(world, 1);
        for (int k = 0; k < shop.contact_count; k++, total++) {
            open += shop.contacts[k].contact.began ? 1 : -1;
        }
        assert_true(open >= (int)sides);
    }
    assert_int_equal(open, 0);
    assert_true(total > 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHOP_TEST(a_landing_is_heard_once_with_labels_point_and_normal),
        SHOP_TEST(no_bounce_goes_unheard),
        SHOP_TEST(a_capsule_as_wide_as_it_is_tall_is_felt_all_through_a_cylinder),
        SHOP_TEST(a_stack_that_sleeps_and_wakes_does_not_flicker),
        SHOP_TEST(a_walker_passes_through_a_sensor_and_stops_at_a_wall),
        SHOP_TEST(a_contact_ends_once_whatever_parts_its_sides),
        SHOP_TEST(an_end_repeats_the_labels_that_began_it),
        SHOP_TEST(a_kinematic_sensor_feels_a_wall_and_a_sleeping_ball),
        SHOP_TEST(a_reload_neither_begins_nor_loses_a_contact),
        SHOP_TEST(a_restored_world_hears_the_same_contacts),
        SHOP_TEST(walkers_touch_only_if_they_block_each_other),
        SHOP_TEST(random_changes_keep_beginnings_and_ends_in_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
