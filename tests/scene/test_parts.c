#include "net/rig.h"
#include "scene/stage.h"
#include "support/models.h"
#include "town.h"

#include <stdio.h>

#define HALF_ROOT 0.70710678f

enum { SPOKES = TD_MAX_PARTS + 1 };

static const td_allocator heap = {0};
static tdi_writer content = {.allocator = &heap};

// The tank's turret rests a quarter turn to the left.
static int make_content(void **state) {
    (void)state;
    static const td_vec3 corners[] = {{-1, 0, -1}, {1, 2, 1}};
    static const tdi_model_part parts[] = {
        {"hull", {{0, 1, 0}, {0, 0, 0, 1}}},
        {"hull/turret", {{0, 2, 0}, {0, HALF_ROOT, 0, HALF_ROOT}}},
        {"hull/turret/muzzle", {{-3, 2, 0}, {0, HALF_ROOT, 0, HALF_ROOT}}},
    };
    char names[SPOKES][8];
    tdi_model_part spokes[SPOKES];
    for (int i = 0; i < SPOKES; i++) {
        (void)snprintf(names[i], sizeof names[i], "%d", i);
        spokes[i] = (tdi_model_part){names[i], TD_DEFAULTS(td_transform)};
    }
    tdi_content_begin(&content);
    add_test_model(&content,
                   &(test_model){"tank", corners, 2, .parts = parts, .part_count = TDI_COUNT(parts)});
    add_test_model(&content, &(test_model){"wheel", corners, 2, .parts = spokes, .part_count = SPOKES});
    return content.failed;
}

static int free_content(void **state) {
    (void)state;
    tdi_writer_free(&content);
    return 0;
}

static td_world_def def_of(td_scene_fn *declare) {
    town_declares = declare;
    return *TD_WORLD_DEF(.scene = "town", .content = tdi_written(&content));
}

static play start(td_scene_fn *declare) {
    td_world_def def = def_of(declare);
    return play_start(town_game, &def);
}

static const char *changes_of(tdi_stage *stage) {
    assert_true(tdi_stage_update(stage, NULL));
    const char *changes = tdi_stage_take_changes(stage);
    return changes ? changes : "";
}

static td_vec3 position_of(td_world *world, td_entity entity) {
    return TD_GET(world, entity, td_transform).position;
}

static void depot(td_scene *s) {
    TD_ENTITY(s, .key = "tank", .position = {10, 0, 0}, .model = "tank") {
    }
    TD_ENTITY(s, .key = "spare", .model = "tank") {
    }
    TD_ENTITY(s, .key = "wheel", .model = "wheel") {
    }
    TD_ENTITY(s, .key = "bare") {
    }
}

TEST(a_part_is_made_once_where_its_node_rests) {
    play p = start(depot);
    td_entity tank = td_find_place(p.world, "tank");
    uint32_t before = td_entity_count(p.world);
    td_entity muzzle = td_part_of(p.world, tank, "hull/turret/muzzle");
    assert_near(position_of(p.world, muzzle), td_v3(7, 2, 0));
    td_entity turret = td_part_of(p.world, tank, "hull/turret");
    assert_same(TD_GET(p.world, muzzle, td_parent).entity, turret);
    assert_same(td_part_of(p.world, turret, "muzzle"), muzzle);
    assert_int_equal(td_entity_count(p.world), before + 3);
    assert_false(td_same(td_part_of(p.world, td_find_place(p.world, "spare"), "hull/turret"), turret));
    play_stop(p);
}

TEST(a_part_follows_the_parts_above_it_and_goes_with_its_model) {
    play p = start(depot);
    td_entity tank = td_find_place(p.world, "tank");
    td_entity muzzle = td_part_of(p.world, tank, "hull/turret/muzzle");
    run_steps(p.world, 1);
    TD_SET(p.world, td_part_of(p.world, tank, "hull/turret"), td_parent, .rotation = td_quat_identity());
    TD_SET(p.world, tank, td_transform, .position = {20, 0, 0});
    run_steps(p.world, 1);
    assert_near(position_of(p.world, muzzle), td_v3(20, 2, -3));
    td_destroy(p.world, tank);
    run_steps(p.world, 1);
    assert_false(td_is_alive(p.world, muzzle));
    play_stop(p);
}

static const char *refusal_of(td_world *world, const char *place, const char *path) {
    uint32_t before = td_entity_count(world);
    assert_true(td_is_none(td_part_of(world, td_find_place(world, place), path)));
    assert_int_equal(td_entity_count(world), before);
    return kept_error(world);
}

TEST(an_unknown_part_is_an_error_that_suggests_the_nearest) {
    play p = start(depot);
    assert_contains(refusal_of(p.world, "tank", "hull/turet"),
                    "'tank' has no part 'hull/turet'; did you mean 'hull/turret'?");
    assert_contains(refusal_of(p.world, "tank", "muzzle"), "did you mean 'hull/turret/muzzle'?");
    assert_contains(refusal_of(p.world, "tank", ""), "has no part ''");
    assert_contains(refusal_of(p.world, "bare", "hull"), "without a model");
    play_stop(p);
}

TEST(the_limit_counts_only_the_parts_that_are_left) {
    play p = start(depot);
    td_entity wheel = td_find_place(p.world, "wheel");
    for (int i = 1; i < SPOKES; i++) {
        char name[8];
        (void)snprintf(name, sizeof name, "%d", i);
        assert_false(td_is_none(td_part_of(p.world, wheel, name)));
    }
    assert_contains(refusal_of(p.world, "wheel", "0"), "limit of 256 parts");
    td_destroy(p.world, td_part_of(p.world, wheel, "7"));
    assert_false(td_is_none(td_part_of(p.world, wheel, "0")));
    play_stop(p);
}

TEST(a_parts_traits_are_drawn_on_its_own_model_until_it_goes) {
    play p = start(depot);
    tdi_stage *stage = tdi_stage_create(p.world, NULL);
    changes_of(stage);
    td_entity tank = td_find_place(p.world, "tank");
    td_entity hull = td_part_of(p.world, tank, "hull");
    run_steps(p.world, 1);
    TD_SET(p.world, hull, td_material, .color = 0xff0000);
    TD_ADD(p.world, hull, td_hidden_part);
    TD_SET(p.world, hull, td_transform, .position = {10, 1.5f, 0});
    run_steps(p.world, 1);
    char wanted[256];
    (void)snprintf(wanted, sizeof wanted,
                   "\"anchor\":%u,\"kind\":\"gltfPart\",\"props\":{\"path\":\"hull\",\"position\":[0,0.5,0],"
                   "\"rotation\":[0,0,0,1],\"hidden\":true,\"painted\":true,\"color\":\"#ff0000\"",
                   tdi_stage_anchor(stage, tank));
    const char *changes = changes_of(stage);
    assert_contains(changes, wanted);
    assert_null(strstr(changes, "\"kind\":\"shape\""));

    TD_SET(p.world, tank, td_transform, .position = {12, 0, 0});
    run_steps(p.world, 1);
    assert_string_equal(changes_of(stage), "");
    td_destroy(p.world, hull);
    assert_contains(changes_of(stage), "\"erase\"");
    tdi_stage_destroy(stage);
    play_stop(p);
}

static void parade(td_scene *s) {
    TD_ENTITY(s, .key = "tank", .position = {10, 0, 0}, .model = "tank") {
        TD_ENTITY(s, .part = "hull/turret") {
            TD_ENTITY(s, .part = "muzzle", .position = {0, 0, -1 - (float)TD_STATE(s, Knobs).b}) {
                TD_ENTITY(s, .key = "flame") {
                }
            }
        }
        if (TD_STATE(s, Knobs).a) {
            TD_ENTITY(s, .part = "hull") {
                TD_USE(s, td_hidden_part);
            }
        }
    }
}

TEST(a_scene_declares_parts_and_keeps_them_in_line) {
    play p = start(parade);
    td_entity muzzle = td_find_place(p.world, "tank/hull/turret/muzzle");
    td_entity hull = td_find_place(p.world, "tank/hull");
    assert_same(td_part_of(p.world, td_find_place(p.world, "tank"), "hull/turret/muzzle"), muzzle);
    assert_near(position_at(p.world, "tank/hull/turret/muzzle/flame"), td_v3(6, 2, 0));
    turn_knobs(p.world, 1, 2);
    assert_true(TD_HAS(p.world, hull, td_hidden_part));
    assert_near(position_of(p.world, muzzle), td_v3(4, 2, 0));
    turn_knobs(p.world, 0, 0);
    assert_false(TD_HAS(p.world, hull, td_hidden_part));
    assert_near(position_of(p.world, muzzle), td_v3(6, 2, 0));
    play_stop(p);
}

static td_node_def mistake;

static void mistaken(td_scene *s) {
    TD_ENTITY(s, .key = "tank", .model = "tank") {
        TD_ENTITY(s, .key = "hull") {
        }
        td_node_begin(s, &mistake);
        td_node_end(s);
    }
}

static const char *scene_error(const td_node_def *node) {
    mistake = *node;
    td_world_def def = def_of(mistaken);
    return world_error(town_game, &def);
}

TEST(a_mistaken_part_in_a_scene_is_refused_with_its_place) {
    assert_contains(scene_error(TD_NODE(.part = "hul")),
                    "at 'tank': the model 'tank' has no part 'hul'; did you mean 'hull'?");
    assert_contains(scene_error(TD_NODE(.part = "hull", .key = "mine")), "takes no key");
    assert_contains(scene_error(TD_NODE(.part = "hull/turret")), "the part 'hull' has the key of a sibling");
}

static td_entity seen_by_client;

static void look_for_the_hull(const td_step *step) {
    seen_by_client = td_part_of(step->world, td_find_place(step->world, "tank"), "hull");
}

static void paint_the_hull(const td_step *step) {
    td_entity hull = td_part_of(step->world, td_find_place(step->world, "tank"), "hull");
    TD_SET(step->world, hull, td_material, .color = 0x00ff00);
}

static void tick(td_rig *rig) {
    for (int i = 0; i < 30; i++) {
        td_error error;
        if (!tdi_rig_tick(rig, &TD_DEFAULTS(td_input), &error)) {
            fail_msg("%s", error.message);
        }
    }
}

TEST(a_client_waits_for_the_rooms_part_and_then_draws_it) {
    td_game *game = td_game_create(TD_GAME_DEF(town_game), NULL);
    td_world_def town = def_of(depot);
    td_rig *rig = td_rig_create(
        TD_RIG_DEF(.game = game, .scene = town.scene, .content = town.content, .is_room = true, .players = 1),
        NULL);
    tdi_stage *stage = tdi_stage_create(tdi_client_world(tdi_rig_client(rig, 1)), NULL);
    seen_by_client = TD_ROOT;
    next_client_rule = look_for_the_hull;
    tick(rig);
    assert_true(td_is_none(seen_by_client));
    changes_of(stage);

    next_rule = paint_the_hull;
    tick(rig);
    next_client_rule = look_for_the_hull;
    tick(rig);
    td_world *room = td_rig_world(rig);
    assert_same(seen_by_client, td_part_of(room, td_find_place(room, "tank"), "hull"));
    assert_contains(changes_of(stage), "\"path\":\"hull\",\"position\":[0,0,0],\"rotation\":[0,0,0,1],"
                                       "\"hidden\":false,\"painted\":true,\"color\":\"#00ff00\"");
    tdi_stage_destroy(stage);
    td_rig_destroy(rig);
    td_game_destroy(game);
}

TEST(declaring_parts_survives_any_failed_allocation) {
    td_game *game = td_game_create(TD_GAME_DEF(town_game), NULL);
    td_world *world = NULL;
    for (long fail_at = 1; !world; fail_at++) {
        budget counts = {.fail_at = fail_at};
        td_world_def def = def_of(parade);
        def.game = game;
        def.allocator = budget_allocator(&counts);
        td_error error;
        world = td_world_create(&def, &error);
        if (world) {
            assert_true(has_place(world, "tank/hull/turret/muzzle/flame"));
            td_world_destroy(world);
        } else {
            assert_int_equal(error.status, TD_OUT_OF_MEMORY);
        }
        assert_int_equal(counts.live, 0);
    }
    td_game_destroy(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_part_is_made_once_where_its_node_rests),
        cmocka_unit_test(a_part_follows_the_parts_above_it_and_goes_with_its_model),
        cmocka_unit_test(an_unknown_part_is_an_error_that_suggests_the_nearest),
        cmocka_unit_test(the_limit_counts_only_the_parts_that_are_left),
        cmocka_unit_test(a_parts_traits_are_drawn_on_its_own_model_until_it_goes),
        cmocka_unit_test(a_scene_declares_parts_and_keeps_them_in_line),
        cmocka_unit_test(a_mistaken_part_in_a_scene_is_refused_with_its_place),
        cmocka_unit_test(a_client_waits_for_the_rooms_part_and_then_draws_it),
        cmocka_unit_test(declaring_parts_survives_any_failed_allocation),
    };
    return cmocka_run_group_tests(tests, make_content, free_content);
}
