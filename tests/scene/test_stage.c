#include "scene/stage.h"
#include "town.h"
#include "world/world.h"

static const char *changes;

// Steps and updates, leaving what changed in `changes`.
static void frame(td_world *world, tdi_stage *stage) {
    run_steps(world, 1);
    assert_true(tdi_stage_update(stage, NULL));
    changes = tdi_stage_take_changes(stage);
    changes = changes ? changes : "";
}

static int count(const char *part) {
    int found = 0;
    for (const char *at = strstr(changes, part); at; at = strstr(at + 1, part)) {
        found++;
    }
    return found;
}

static td_entity entered;

static void on_enter(const td_step *step, td_entity entity) {
    (void)step;
    entered = entity;
}

static void draw_hud(td_view *v) {
    TD_DRAW(v, td_text,
            .text = td_view_text(v, "player %u sees %d", td_view_player(v), TD_SEES(v, TD_ROOT, Hidden)));
}

static void square(td_scene *s) {
    Knobs knobs = TD_STATE(s, Knobs);
    TD_ENTITY(s, .key = "lamp") {
        TD_USE(s, Lamp, .radius = 4);
        TD_USE(s, Trigger, .radius = 6);
        TD_ON(s, Trigger, "enter", on_enter);
    }
    TD_ENTITY(s, .key = "crate") {
        TD_USE(s, td_material, .color = 0x112233);
        TD_USE(s, td_label, .text = "crate");
        if (knobs.a) {
            TD_DRAW(s, td_shape, .color = (td_color)knobs.a);
        }
    }
    td_use_view(s, draw_hud);
    if (knobs.b) {
        td_replicas(s);
    }
}

typedef struct drawn {
    play p;
    td_world *world;
    tdi_stage *stage;
} drawn;

static drawn start_drawn(play p) {
    drawn d = {p, p.world, tdi_stage_create(p.world, NULL)};
    frame(d.world, d.stage);
    return d;
}

static void stop_drawn(drawn d) {
    tdi_stage_destroy(d.stage);
    play_stop(d.p);
}

TEST(a_view_runs_again_when_what_it_read_changes_and_at_no_other_time) {
    drawn d = start_drawn(start_town(square));
    td_entity lamp = td_find_place(d.world, "lamp");
    assert_int_equal(lamp_draws, 1);
    TD_SET(d.world, lamp, td_transform, .position = {1, 0, 0});
    TD_SET(d.world, lamp, Trigger, .radius = 1);
    TD_PUT(d.world, lamp, Lamp, TD_GET(d.world, lamp, Lamp));
    TD_SET(d.world, TD_ROOT, Knobs, .b = 1);
    frame(d.world, d.stage);
    assert_int_equal(lamp_draws, 1);
    assert_string_equal(changes, "");

    TD_SET(d.world, lamp, Lamp, .hold = 1);
    frame(d.world, d.stage);
    assert_int_equal(lamp_draws, 2);
    assert_string_equal(changes, "");
    TD_SET(d.world, lamp, Lamp, .isLit = true);
    frame(d.world, d.stage);
    assert_true(count("\"op\"") == 1 && count("\"intensity\":40") == 1);
    stop_drawn(d);
}

TEST(a_view_that_asks_only_whether_a_trait_is_there_ignores_its_values) {
    drawn d = start_drawn(start_town(square));
    assert_contains(changes, "\"anchor\":0,\"kind\":\"text\",\"props\":{\"text\":\"player 1 sees 0\"");
    TD_ADD(d.world, TD_ROOT, Hidden);
    frame(d.world, d.stage);
    assert_contains(changes, "player 1 sees 1");
    TD_SET(d.world, TD_ROOT, Hidden, .value = 3);
    frame(d.world, d.stage);
    assert_string_equal(changes, "");
    stop_drawn(d);
}

TEST(what_is_drawn_follows_its_entity_and_goes_with_it) {
    drawn d = start_drawn(start_town(square));
    td_entity crate = td_find_place(d.world, "crate");
    size_t x = (size_t)tdi_stage_anchor(d.stage, crate) * TDI_POSE_FLOATS;
    uint32_t anchors;
    TD_SET(d.world, crate, td_transform, .position = {2, 0, 0});
    frame(d.world, d.stage);
    assert_true(tdi_stage_poses(d.stage, 0.25f, &anchors)[x] == 0.5f);
    frame(d.world, d.stage);
    assert_true(tdi_stage_poses(d.stage, 0.25f, &anchors)[x] == 2);
    TD_SET(d.world, crate, td_pose, .position = {50, 0, 0});
    frame(d.world, d.stage);
    assert_true(tdi_stage_poses(d.stage, 0.25f, &anchors)[x] == 50);

    td_destroy(d.world, crate);
    frame(d.world, d.stage);
    assert_true(count("\"op\"") == 2 && count("erase") == 2);
    assert_int_equal(tdi_stage_anchor(d.stage, crate), TDI_NO_ANCHOR);
    stop_drawn(d);
}

TEST(a_fallback_view_draws_only_while_nothing_else_gives_a_shape) {
    drawn d = start_drawn(start_town(square));
    assert_int_equal(count("#112233"), 1);
    TD_SET(d.world, TD_ROOT, Knobs, .a = 0xabcdef);
    frame(d.world, d.stage);
    assert_true(count("#abcdef") == 1 && count("erase") == 1);
    TD_SET(d.world, TD_ROOT, Knobs, .a = 0);
    frame(d.world, d.stage);
    assert_true(count("#112233") == 1 && count("erase") == 1);
    stop_drawn(d);
}

TEST(replicas_draw_what_no_node_claims_by_its_prefab_or_its_traits) {
    drawn d = start_drawn(start_town(square));
    TD_SPAWN_PREFAB(d.world, "cart", TD_DEFAULTS(td_transform),
                    TD_PROPS(Size, .wheels = 2, .paint = 0x00ff00));
    TD_SET(d.world, td_spawn(d.world), td_material, .color = 0x445566);
    frame(d.world, d.stage);
    assert_string_equal(changes, "");
    TD_SET(d.world, TD_ROOT, Knobs, .b = 1);
    frame(d.world, d.stage);
    assert_true(count("#00ff00") == 2 && count("\"light\"") == 1 && count("#445566") == 1);
    TD_SET(d.world, TD_ROOT, Knobs, .b = 0);
    frame(d.world, d.stage);
    assert_int_equal(count("erase"), 4);
    stop_drawn(d);
}

// ---- On a page in a room. The tests write what the stream would.

static drawn start_page(void) {
    town_declares = square;
    return start_drawn(play_start(town_game, TD_WORLD_DEF(.role = TD_ROLE_CLIENT, .local_player = 2)));
}

static void stream_scene(td_world *world) {
    TD_SET(world, TD_ROOT, td_current_scene, .name = "town", .loads = 1);
}

static td_entity stream_lamp(td_world *world, uint32_t generation) {
    td_entity lamp = {40, generation};
    assert_true(tdi_spawn_as(world, lamp));
    TD_SET(world, lamp, td_place, .path = "lamp");
    TD_SET(world, lamp, Lamp, .radius = 9);
    return lamp;
}

static void notify_lamp(const td_step *step) {
    TD_NOTIFY(step, td_find_place(step->world, "lamp"), Trigger, "enter");
    TD_NOTIFY(step, td_find_place(step->world, "lamp"), Trigger, "exit");
}

static void assert_bound(drawn d, td_entity lamp) {
    next_client_rule = notify_lamp;
    entered = TD_NONE;
    frame(d.world, d.stage);
    assert_same(entered, lamp);
    assert_true(TD_GET(d.world, lamp, Trigger).radius == 6 && TD_GET(d.world, lamp, Lamp).radius == 9);
    assert_int_equal(td_entity_count(d.world), 1);
}

TEST(a_node_binds_to_its_streamed_entity_whichever_comes_first) {
    drawn d = start_page();
    stream_scene(d.world);
    frame(d.world, d.stage);
    assert_int_equal(td_entity_count(d.world), 0);
    td_entity lamp = stream_lamp(d.world, 1);
    frame(d.world, d.stage);
    assert_int_equal(count("\"light\""), 1);
    assert_bound(d, lamp);
    stop_drawn(d);

    d = start_page();
    lamp = stream_lamp(d.world, 1);
    frame(d.world, d.stage);
    stream_scene(d.world);
    frame(d.world, d.stage);
    assert_bound(d, lamp);
    stop_drawn(d);
}

TEST(a_node_lets_go_of_an_entity_that_leaves_and_binds_to_what_comes_next) {
    drawn d = start_page();
    stream_scene(d.world);
    td_entity lamp = stream_lamp(d.world, 1);
    frame(d.world, d.stage);
    for (uint32_t generation = 1; generation <= 3; generation += 2) {
        td_destroy(d.world, lamp);
        frame(d.world, d.stage);
        assert_true(count("erase") == 1 && !has_place(d.world, "lamp"));
        lamp = stream_lamp(d.world, generation);
        frame(d.world, d.stage);
        assert_bound(d, lamp);
    }
    stop_drawn(d);
}

TEST(a_page_mounts_the_local_traits_of_a_streamed_prefab) {
    drawn d = start_page();
    stream_scene(d.world);
    TD_SET(d.world, TD_ROOT, Knobs, .b = 1);
    td_entity cart = {7, 1}, wheel = {8, 1};
    assert_true(tdi_spawn_as(d.world, cart) && tdi_spawn_as(d.world, wheel));
    TD_SET(d.world, cart, Size, .paint = 0x0000ff);
    TD_PUT(d.world, cart, td_prefab, (td_prefab){"cart", "cart", cart});
    TD_PUT(d.world, wheel, td_prefab, (td_prefab){"cart", "cart/0", cart});
    frame(d.world, d.stage);
    assert_int_equal(count("#0000ff"), 1);
    assert_true(TD_GET(d.world, wheel, Trigger).radius == 5);
    assert_false(TD_HAS(d.world, cart, Lamp));
    stop_drawn(d);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_view_runs_again_when_what_it_read_changes_and_at_no_other_time),
        cmocka_unit_test(a_view_that_asks_only_whether_a_trait_is_there_ignores_its_values),
        cmocka_unit_test(what_is_drawn_follows_its_entity_and_goes_with_it),
        cmocka_unit_test(a_fallback_view_draws_only_while_nothing_else_gives_a_shape),
        cmocka_unit_test(replicas_draw_what_no_node_claims_by_its_prefab_or_its_traits),
        cmocka_unit_test(a_node_binds_to_its_streamed_entity_whichever_comes_first),
        cmocka_unit_test(a_node_lets_go_of_an_entity_that_leaves_and_binds_to_what_comes_next),
        cmocka_unit_test(a_page_mounts_the_local_traits_of_a_streamed_prefab),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
