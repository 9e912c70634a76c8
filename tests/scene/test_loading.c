#include "scene/content.h"
#include "town.h"

static const td_allocator libc = {0};

static void market(td_scene *s) {
    TD_ENTITY(s, .key = "coin") {
    }
    TD_PLACE_PREFAB(s, "cart", TD_NODE(.key = "stall", .position = {5, 0, 0}), TD_PROPS(Size, .wheels = 2));
    TD_ENTITY(s, .key = "back") {
        TD_INCLUDE(s, "yard");
    }
}

TEST(a_scene_places_prefabs_and_includes_scenes_with_their_props) {
    play p = start_town(market);
    assert_near(position_at(p.world, "stall/1"), td_v3(7, 1, 0));
    assert_string_equal(TD_GET(p.world, td_find_place(p.world, "stall"), td_prefab).name, "cart");
    assert_true(has_place(p.world, "back/spare0") && !has_place(p.world, "back/spare1"));
    play_stop(p);
}

TEST(a_spawned_prefab_has_its_props_children_and_no_place) {
    play p = start_town(market);
    uint32_t before = td_entity_count(p.world);
    td_entity cart = TD_SPAWN_PREFAB(p.world, "cart", ((td_transform){.position = {0, 0, 9}}),
                                     TD_PROPS(Size, .wheels = 3));
    assert_int_equal(td_entity_count(p.world), before + 4);
    assert_near(TD_GET(p.world, cart, td_transform).position, td_v3(0, 1, 9));
    assert_true(TD_GET(p.world, cart, Size).wheels == 3 && TD_GET(p.world, cart, Lamp).radius == 1 &&
                !TD_HAS(p.world, cart, td_place));
    TD_SPAWN_PREFAB(p.world, "cart", TD_DEFAULTS(td_transform));
    assert_int_equal(td_entity_count(p.world), before + 6);
    td_destroy(p.world, cart);
    run_steps(p.world, 1);
    assert_int_equal(td_entity_count(p.world), before + 2);

    assert_true(td_is_none(TD_SPAWN_PREFAB(p.world, "kart", TD_DEFAULTS(td_transform))));
    assert_contains(kept_error(p.world), "there is no prefab 'kart'; did you mean 'cart'?");
    play_stop(p);
}

static td_entity hero, hat, souvenir, litter;

static void settle_in(const td_step *step) {
    td_world *world = step->world;
    td_give_control(step->referee, 1, hero = td_spawn(world));
    td_attach(world, hat = td_spawn(world), hero);
    TD_ADD(world, souvenir = td_spawn(world), td_lasting);
    litter = td_spawn(world);
    td_destroy(world, td_find_place(world, "coin"));
}

static void restart(const td_step *step) {
    assert_true(td_restart_scene(step->referee));
}

static void go_to_yard(const td_step *step) {
    assert_true(TD_LOAD_SCENE(step->referee, "yard", TD_PROPS(Size, .wheels = 2)));
}

static void go_nowhere(const td_step *step) {
    assert_false(TD_LOAD_SCENE(step->referee, "yrad"));
}

static void step_with(td_world *world, td_system_fn *rule_to_run) {
    next_rule = rule_to_run;
    run_steps(world, 1);
}

TEST(a_restart_forgets_destroyed_places_and_keeps_players) {
    play p = start_town(market);
    td_submit_join(p.world, 1, NULL, 0);
    step_with(p.world, settle_in);
    assert_false(has_place(p.world, "coin"));
    step_with(p.world, restart);
    assert_true(has_place(p.world, "coin"));
    assert_true(td_is_alive(p.world, hero) && td_is_alive(p.world, hat) && td_is_alive(p.world, souvenir) &&
                !td_is_none(td_seat(p.world, 1)));
    assert_false(td_is_alive(p.world, litter));
    assert_int_equal(TD_GET(p.world, TD_ROOT, td_current_scene).loads, 2);
    play_stop(p);
}

TEST(a_loaded_scene_follows_its_props_and_a_restore_brings_the_old_one_back) {
    play p = start_town(market);
    td_entity coin = td_find_place(p.world, "coin");
    td_snapshot *snapshot = td_snapshot_create(p.world, NULL);
    step_with(p.world, go_to_yard);
    assert_true(has_place(p.world, "spare1") && td_entity_count(p.world) == 2);
    TD_SET(p.world, TD_ROOT, Size, .wheels = 3);
    run_steps(p.world, 1);
    assert_true(has_place(p.world, "spare2"));
    td_snapshot_restore(snapshot, NULL);
    run_steps(p.world, 1);
    assert_same(td_find_place(p.world, "coin"), coin);
    play_stop(p);
}

TEST(a_load_that_fails_leaves_the_scene_as_it_was) {
    play p = start_town(market);
    next_rule = go_nowhere;
    assert_contains(step_error(p.world), "in town.rule: there is no scene 'yrad'; did you mean 'yard'?");
    td_submit_edit(p.world, TD_ROOT, TD_PROPS(td_current_scene, .name = "void"));
    assert_contains(step_error(p.world), "there is no scene 'void'");
    run_steps(p.world, 1);
    assert_true(has_place(p.world, "coin"));
    assert_string_equal(TD_GET(p.world, TD_ROOT, td_current_scene).name, "town");
    play_stop(p);
}

// ---- Mistakes

TD_TRAIT(Spin, "spin", TD_F32(speed, 1));
TD_PLUGIN(spinners_plugin, b, .name = "spinners") {
    TD_BEHAVIOUR(b, Spin);
}

static int mistake;

static void never_called(const td_step *step, td_entity entity) {
    (void)step, (void)entity;
    fail();
}

static void nest(td_scene *s, int depth) {
    TD_ENTITY(s) {
        if (depth > 1) {
            nest(s, depth - 1);
        }
    }
}

static void mistaken_entity(td_scene *s) {
    switch (mistake) {
    case 0:
        TD_USE(s, Spin);
        break;
    case 1:
        TD_ON(s, Lamp, "lit", never_called);
        break;
    case 2:
        TD_ON(s, Trigger, "entre", never_called);
        break;
    case 3:
        nest(s, TD_MAX_SCENE_DEPTH);
        break;
    case 4:
        TD_INCLUDE(s, "yard", TD_PROPS(Lamp));
        break;
    case 5:
        (void)TD_STATE(s, Hidden);
        break;
    default:
        break;
    }
}

static void mistaken(td_scene *s) {
    TD_ENTITY(s, .key = "twin", .model = mistake == 6 ? "ghost" : NULL) {
        mistaken_entity(s);
    }
    TD_ENTITY(s, .key = mistake == 7 ? "twin" : mistake == 8 ? "a/b" : NULL) {
    }
    if (mistake == 9) {
        TD_USE(s, Lamp);
    }
}

static void includes_itself(td_scene *s) {
    TD_INCLUDE(s, "town");
}

TEST(a_bad_scene_is_refused_with_its_cause_and_place) {
    static const char *const messages[] = {
        "at 'twin': 'spin' belongs to the plugin 'spinners', which the game does not list; add TD_USE_PLUGIN",
        "'lamp' is not a Client behaviour, so it cannot carry a callback",
        "has no callback 'entre'; did you mean 'enter'?",
        "nested more than 64 deep",
        "'yard' takes Size, and was given Lamp",
        "'hidden' cannot be scene state",
        "there is no model 'ghost'",
        "two siblings have the key 'twin'",
        "the key 'a/b' must be",
        "'lamp' must be used inside an entity",
    };
    town_declares = mistaken;
    for (mistake = 0; mistake < 10; mistake++) {
        const char *message = world_error(town_game, TD_WORLD_DEF(.scene = "town"));
        assert_contains(message, messages[mistake]);
        assert_contains(message, mistake == 5 ? "town.h:" : "test_loading.c:");
    }
    mistake = 0;
    assert_contains(world_error(town_game, TD_WORLD_DEF(.scene = "town")),
                    "(b, spinners_plugin) to the game in ");
    town_declares = includes_itself;
    assert_contains(world_error(town_game, TD_WORLD_DEF(.scene = "town")), "does 'town' include itself?");
}

// ---- Baked scenes

static tdi_writer bake_plaza(const td_game *game) {
    tdi_baker baker = {.game = game, .calls.allocator = &libc};
    tdi_bake_node_begin(&baker, TD_NODE(.key = "well", .position = {1, 2, 3}, .model = "rock",
                                        .authority = TD_AUTHORITY(.owner = 4)));
    tdi_bake_use(&baker, TD_PROPS(Lamp, .hold = 0), (td_source){"plaza.json", 0});
    tdi_bake_include(&baker, "yard", TD_PROPS(Size, .wheels = 2), (td_source){0});
    tdi_bake_node_end(&baker);
    tdi_bake_prefab_begin(&baker, "cart", TD_NODE(.position = {0, 0, 4}), (td_props){0});
    tdi_bake_use(&baker, TD_PROPS(Lamp, .hold = 9), (td_source){0});
    tdi_bake_node_end(&baker);
    assert_int_equal(baker.error.status, TD_OK);
    tdi_writer content = {.allocator = &libc};
    tdi_content_begin(&content);
    tdi_content_add_model(&content, &(tdi_model){.name = "rock", .url = "rock.glb"}, &(tdi_geometry){0});
    tdi_content_add_scene(&content, "plaza", tdi_written(&baker.calls));
    tdi_writer_free(&baker.calls);
    return content;
}

static void includes_plaza(td_scene *s) {
    TD_INCLUDE(s, "plaza");
}

TEST(c_and_baked_scenes_include_each_other) {
    play p = start_town(market);
    tdi_writer content = bake_plaza(p.game);
    town_declares = includes_plaza;
    td_world *world = td_world_create(
        TD_WORLD_DEF(.game = p.game, .scene = "town", .content = tdi_written(&content)), NULL);
    td_entity well = td_find_place(world, "well");
    Lamp lamp = TD_GET(world, well, Lamp);
    assert_true(lamp.hold == 0 && lamp.radius == 2 && TD_GET(world, well, td_authority).owner == 4);
    assert_string_equal(TD_GET(world, well, td_model).name, "rock");
    assert_near(position_at(world, "well/spare1"), td_v3(1, 2, 3));
    assert_near(position_at(world, "1/0"), td_v3(1, 1, 4));
    lamp = TD_GET(world, td_find_place(world, "1"), Lamp);
    assert_true(lamp.hold == 9 && lamp.radius == 1);
    td_world_destroy(world);
    tdi_writer_free(&content);
    play_stop(p);
}

TEST(damaged_content_mounts_or_is_refused_and_never_crashes) {
    play p = start_town(market);
    tdi_writer content = bake_plaza(p.game);
    int refusals = 0;
    for (size_t i = 0; i < content.size * 2; i++) {
        content.data[i / 2] ^= i % 2 ? 0x83 : 0x01;
        td_error error = {0};
        td_world *world = td_world_create(
            TD_WORLD_DEF(.game = p.game, .scene = "plaza", .content = tdi_written(&content)), &error);
        assert_true(world || *error.message);
        refusals += !world;
        td_world_destroy(world);
        content.data[i / 2] ^= i % 2 ? 0x83 : 0x01;
    }
    assert_true(refusals > 100);
    tdi_writer_free(&content);
    play_stop(p);
}

static void ferry(td_scene *s) {
    TD_ENTITY(s, .key = "deck", .position = {5, 0, 0}) {
    }
}

static void board_and_restart(const td_step *step) {
    td_entity rider = td_spawn(step->world);
    TD_SET(step->world, rider, td_transform, .position = {5, 1, 0});
    assert_true(td_give_control(step->referee, 1, rider));
    assert_true(td_attach(step->world, rider, td_find_place(step->world, "deck")));
    assert_true(td_attach(step->world, td_spawn(step->world), rider));
    td_restart_scene(step->referee);
}

TEST(a_player_who_rides_on_the_old_scene_stays_when_it_goes) {
    play p = start_town(ferry);
    td_submit_join(p.world, 1, NULL, 0);
    next_rule = board_and_restart;
    run_steps(p.world, 2);
    td_entity rider = TD_GET(p.world, td_seat(p.world, 1), td_player).body;
    assert_true(td_is_alive(p.world, rider));
    assert_near(TD_GET(p.world, rider, td_transform).position, td_v3(5, 1, 0));
    assert_int_equal(td_entity_count(p.world), 4); // The seat, the rider, its child and the new deck.
    play_stop(p);
}

static void notify_with_a_typo(const td_step *step) {
    TD_NOTIFY(step, td_find_place(step->world, "deck"), Trigger, "entre");
}

TEST(raising_a_callback_that_the_behaviour_does_not_offer_is_an_error) {
    play p = start_town(ferry);
    next_client_rule = notify_with_a_typo;
    assert_contains(step_error(p.world), "has no callback 'entre'; did you mean 'enter'?");
    play_stop(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_places_prefabs_and_includes_scenes_with_their_props),
        cmocka_unit_test(a_spawned_prefab_has_its_props_children_and_no_place),
        cmocka_unit_test(a_restart_forgets_destroyed_places_and_keeps_players),
        cmocka_unit_test(a_loaded_scene_follows_its_props_and_a_restore_brings_the_old_one_back),
        cmocka_unit_test(a_load_that_fails_leaves_the_scene_as_it_was),
        cmocka_unit_test(a_bad_scene_is_refused_with_its_cause_and_place),
        cmocka_unit_test(c_and_baked_scenes_include_each_other),
        cmocka_unit_test(damaged_content_mounts_or_is_refused_and_never_crashes),
        cmocka_unit_test(a_player_who_rides_on_the_old_scene_stays_when_it_goes),
        cmocka_unit_test(raising_a_callback_that_the_behaviour_does_not_offer_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
