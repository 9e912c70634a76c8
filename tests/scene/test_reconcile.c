#include "town.h"

static void row(td_scene *s) {
    TD_ENTITY(s, .key = "row", .position = {1, 0, 0}, .rotation = td_quat_from_yaw(TD_PI / 2),
              .authority = TD_AUTHORITY(.mode = TD_AUTHORITY_SHARED)) {
        TD_ENTITY(s, .key = "a") {
        }
        TD_ENTITY(s, .position = {0, 0, -2}) {
            TD_ENTITY(s, .position = {0, 1, 0}) {
                break;
            }
        }
    }
    TD_ENTITY(s, .position = {(float)TD_STATE(s, Knobs).a, 0, 0}) {
    }
}

TEST(a_place_is_keys_and_indices_and_a_child_stands_in_its_parents_frame) {
    play p = start_town(row);
    assert_near(position_at(p.world, "row/a"), td_v3(1, 0, 0));
    assert_near(position_at(p.world, "row/1/0"), td_v3(-1, 1, 0));
    assert_string_equal(TD_GET(p.world, td_find_place(p.world, "1"), td_place).path, "1");
    assert_same(TD_GET(p.world, td_find_place(p.world, "row/1/0"), td_parent).entity,
                td_find_place(p.world, "row/1"));
    assert_int_equal(TD_GET(p.world, td_find_place(p.world, "row"), td_authority).mode, TD_AUTHORITY_SHARED);
    assert_true(TD_HAS(p.world, td_find_place(p.world, "1"), td_authority));
    play_stop(p);
}

TEST(a_scene_runs_again_only_when_its_state_changes) {
    play p = start_town(row);
    int runs = town_runs;
    turn_knobs(p.world, 0, 0);
    TD_ADD(p.world, TD_ROOT, Hidden);
    run_steps(p.world, 5);
    assert_int_equal(town_runs, runs);
    turn_knobs(p.world, 4, 0);
    run_steps(p.world, 5);
    assert_int_equal(town_runs, runs + 1);
    assert_near(position_at(p.world, "1"), td_v3(4, 0, 0));
    play_stop(p);
}

TEST(an_unchanged_position_leaves_the_entity_where_systems_put_it) {
    play p = start_town(row);
    TD_SET(p.world, td_find_place(p.world, "1"), td_transform, .position = {9, 9, 9});
    turn_knobs(p.world, 0, 1);
    assert_near(position_at(p.world, "1"), td_v3(9, 9, 9));
    play_stop(p);
}

static void pick_up_row(const td_step *step) {
    TD_UPDATE_EACH(step->world, it, TD_WITH(td_place, place), TD_WITH(td_transform, at)) {
        at->position.y++;
        if (strcmp(place->path, "row") == 0) {
            td_destroy(step->world, it.entity);
            td_destroy(step->world, td_find_place(step->world, "row/a"));
        }
    }
}

TEST(a_destroyed_entity_takes_its_children_and_does_not_come_back) {
    play p = start_town(row);
    next_rule = pick_up_row;
    run_steps(p.world, 1);
    assert_int_equal(td_entity_count(p.world), 1);
    assert_near(position_at(p.world, "1"), td_v3(0, 1, 0));
    turn_knobs(p.world, 1, 0);
    assert_int_equal(td_entity_count(p.world), 1);
    play_stop(p);
}

static void keyed_list(td_scene *s) {
    Knobs knobs = TD_STATE(s, Knobs);
    for (int i = knobs.b; i < 3; i++) {
        TD_ENTITY(s, .key = td_key(s, "k%d", knobs.a ? 2 - i : i)) {
            TD_USE(s, Lamp);
        }
    }
}

TEST(keyed_entities_keep_their_state_when_a_list_is_reordered) {
    play p = start_town(keyed_list);
    td_entity first = td_find_place(p.world, "k0");
    TD_SET(p.world, first, Lamp, .isLit = true);
    turn_knobs(p.world, 1, 0);
    assert_same(td_find_place(p.world, "k0"), first);
    assert_true(TD_GET(p.world, first, Lamp).isLit);
    turn_knobs(p.world, 0, 1);
    assert_false(td_is_alive(p.world, first));
    turn_knobs(p.world, 0, 0);
    assert_true(has_place(p.world, "k0"));
    assert_false(TD_GET(p.world, td_find_place(p.world, "k0"), Lamp).isLit);
    play_stop(p);
}

// Knob a is the radius. Knob b says what is passed.
static void tuned_lamp(td_scene *s) {
    Knobs knobs = TD_STATE(s, Knobs);
    TD_ENTITY(s, .key = "lamp") {
        if (knobs.b == 0) {
            TD_USE(s, Lamp, .radius = (float)knobs.a);
        } else if (knobs.b == 1) {
            TD_USE(s, Lamp, .hold = 3);
        }
    }
}

TEST(only_a_prop_that_is_passed_and_has_changed_is_written) {
    play p = start_town(tuned_lamp);
    td_entity lamp = td_find_place(p.world, "lamp");
    assert_true(TD_GET(p.world, lamp, Lamp).radius == 0);
    td_submit_edit(p.world, lamp, TD_PROPS(Lamp, .radius = 7, .hold = 8, .isLit = true));
    turn_knobs(p.world, 0, 1);
    Lamp now = TD_GET(p.world, lamp, Lamp);
    assert_true(now.radius == 7 && now.hold == 3 && now.isLit);

    turn_knobs(p.world, 0, 0);
    assert_true(TD_GET(p.world, lamp, Lamp).radius == 7);
    turn_knobs(p.world, 2, 0);
    now = TD_GET(p.world, lamp, Lamp);
    assert_true(now.radius == 2 && now.isLit);

    turn_knobs(p.world, 2, 2);
    assert_false(TD_HAS(p.world, lamp, Lamp));
    turn_knobs(p.world, 2, 0);
    assert_true(TD_HAS(p.world, lamp, Lamp) && !TD_GET(p.world, lamp, Lamp).isLit);
    play_stop(p);
}

TEST(a_declaration_that_fails_changes_nothing_and_is_reported_once) {
    play p = start_town(tuned_lamp);
    TD_SET(p.world, TD_ROOT, Knobs, .a = 11);
    assert_contains(step_error(p.world), "at 'lamp': lamp.radius is 11, outside its range of 0 to 10");
    run_steps(p.world, 2);
    assert_true(TD_GET(p.world, td_find_place(p.world, "lamp"), Lamp).radius == 0);
    turn_knobs(p.world, 5, 0);
    assert_true(TD_GET(p.world, td_find_place(p.world, "lamp"), Lamp).radius == 5);
    play_stop(p);
}

static void lamp_of_a_size(td_scene *s) {
    if (TD_STATE(s, Knobs).a) {
        TD_ENTITY(s, .key = "lamp") {
            TD_USE(s, Lamp, .radius = (float)TD_STATE(s, Size).wheels);
        }
    }
}

TEST(mending_state_that_only_the_failed_run_read_runs_the_scene_again) {
    play p = start_town(lamp_of_a_size);
    TD_SET(p.world, TD_ROOT, Size, .wheels = 11);
    TD_SET(p.world, TD_ROOT, Knobs, .a = 1);
    assert_contains(step_error(p.world), "lamp.radius is 11");
    TD_SET(p.world, TD_ROOT, Size, .wheels = 4);
    run_steps(p.world, 1);
    assert_true(has_place(p.world, "lamp"));
    play_stop(p);
}

static void lamp_after_reload(td_scene *s) {
    TD_ENTITY(s, .key = "lamp") {
        TD_USE(s, Lamp, .radius = 0, .hold = 1);
    }
    TD_ENTITY(s, .key = "new") {
    }
}

TEST(a_reload_reconciles_by_place_with_what_the_old_code_wrote) {
    play p = start_town(tuned_lamp);
    td_entity lamp = td_find_place(p.world, "lamp");
    TD_SET(p.world, lamp, Lamp, .radius = 7, .hold = 8);
    town_declares = lamp_after_reload;
    td_world *reloaded = td_world_migrate(p.world, TD_WORLD_DEF(.game = p.game), NULL);
    assert_same(td_find_place(reloaded, "lamp"), lamp);
    Lamp now = TD_GET(reloaded, lamp, Lamp);
    assert_true(now.radius == 7 && now.hold == 1 && has_place(reloaded, "new"));
    td_world_destroy(reloaded);
    play_stop(p);
}

// ---- Following

TEST(a_child_follows_its_parent_and_keeps_a_move_of_its_own) {
    play p = start_town(row);
    td_entity parent = td_find_place(p.world, "row");
    TD_PUT(p.world, parent, td_transform, (td_transform){{10, 0, 0}, td_quat_identity()});
    run_steps(p.world, 1);
    assert_near(position_at(p.world, "row/1/0"), td_v3(10, 1, -2));
    TD_SET(p.world, td_find_place(p.world, "row/1"), td_transform, .position = {12, 0, 0});
    run_steps(p.world, 1);
    assert_near(position_at(p.world, "row/1/0"), td_v3(12, 1, 0));
    TD_SET(p.world, parent, td_transform, .position = {20, 0, 0});
    run_steps(p.world, 1);
    assert_near(position_at(p.world, "row/1/0"), td_v3(22, 1, 0));
    play_stop(p);
}

TEST(attaching_keeps_the_child_where_it_is_and_refuses_a_loop) {
    play p = start_town(row);
    td_entity loose = td_find_place(p.world, "1");
    td_entity top = td_find_place(p.world, "row");
    assert_true(td_attach(p.world, loose, td_find_place(p.world, "row/1")));
    assert_false(td_attach(p.world, top, loose) || td_attach(p.world, top, top));
    run_steps(p.world, 1);
    assert_near(position_at(p.world, "1"), td_v3(0, 0, 0));
    TD_SET(p.world, top, td_transform, .position = {1, 5, 0});
    run_steps(p.world, 1);
    assert_near(position_at(p.world, "1"), td_v3(0, 5, 0));

    TD_SET(p.world, top, td_parent, .entity = loose);
    run_steps(p.world, 2);
    td_destroy(p.world, loose);
    run_steps(p.world, 1);
    assert_int_equal(td_entity_count(p.world), 0);
    play_stop(p);
}

static void nothing(td_scene *s) {
    (void)s;
}

TEST(a_chain_follows_its_head_whichever_links_move_and_in_whatever_order_they_were_made) {
    enum { LINKS = 101 };
    play p = start_town(nothing);
    td_entity made[LINKS];
    td_entity chain[LINKS];
    for (int i = 0; i < LINKS; i++) {
        made[i] = td_spawn(p.world);
    }
    for (int i = 0; i < LINKS; i++) {
        chain[i] = made[i * 37 % LINKS];
        TD_SET(p.world, chain[i], td_parent, .entity = i ? chain[i - 1] : TD_NONE, .position = {0, 0, 1});
    }
    run_steps(p.world, 1);
    assert_near(TD_GET(p.world, chain[100], td_transform).position, td_v3(0, 0, 100));
    TD_SET(p.world, chain[0], td_transform, .position = {5, 0, 0});
    for (int i = 40; i < 50; i++) {
        TD_SET(p.world, chain[i], td_parent, .position = {0, 1, 1});
    }
    run_steps(p.world, 1);
    assert_near(TD_GET(p.world, chain[39], td_transform).position, td_v3(5, 0, 39));
    assert_near(TD_GET(p.world, chain[100], td_transform).position, td_v3(5, 10, 100));
    play_stop(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_place_is_keys_and_indices_and_a_child_stands_in_its_parents_frame),
        cmocka_unit_test(a_scene_runs_again_only_when_its_state_changes),
        cmocka_unit_test(an_unchanged_position_leaves_the_entity_where_systems_put_it),
        cmocka_unit_test(a_destroyed_entity_takes_its_children_and_does_not_come_back),
        cmocka_unit_test(keyed_entities_keep_their_state_when_a_list_is_reordered),
        cmocka_unit_test(only_a_prop_that_is_passed_and_has_changed_is_written),
        cmocka_unit_test(a_declaration_that_fails_changes_nothing_and_is_reported_once),
        cmocka_unit_test(mending_state_that_only_the_failed_run_read_runs_the_scene_again),
        cmocka_unit_test(a_reload_reconciles_by_place_with_what_the_old_code_wrote),
        cmocka_unit_test(a_child_follows_its_parent_and_keeps_a_move_of_its_own),
        cmocka_unit_test(attaching_keeps_the_child_where_it_is_and_refuses_a_loop),
        cmocka_unit_test(a_chain_follows_its_head_whichever_links_move_and_in_whatever_order_they_were_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
