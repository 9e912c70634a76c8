#include "scene/content.h"
#include "scene/stage.h"
#include "town.h"

TD_TRAIT(Flag, "sprite", TD_U32(stripes, 3)); // It shares its name with one of the engine's drawings.

static play the;
static tdi_stage *stage;
static const char *changes;

static void update(void) {
    assert_true(tdi_stage_update(stage, NULL));
    changes = tdi_stage_take_changes(stage);
    changes = changes ? changes : "";
}

// Steps and updates, and returns how many effects were played.
static int frame(void) {
    run_steps(the.world, 1);
    update();
    int played = 0;
    for (const char *at = changes; (at = strstr(at, "\"op\":\"play\"")); at++) {
        played++;
    }
    return played;
}

static void draw_spark(td_view *v) {
    Lamp lamp = TD_READ(v, Lamp);
    if (lamp.isLit) {
        TD_PLAY(v, td_particles, .color = 0x123456, .cue = (int64_t)lamp.radius);
    }
}

static void square(td_scene *s) {
    TD_ENTITY(s, .key = "lamp", .position = {7, 0, 0}) {
        TD_USE(s, Lamp);
        td_use_view(s, draw_spark);
    }
}

static int set_up(void **state) {
    (void)state;
    the = start_town(square);
    stage = tdi_stage_create(the.world, NULL);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    tdi_stage_destroy(stage);
    play_stop(the);
    return 0;
}

#define SET_LAMP(...) TD_SET(the.world, td_find_place(the.world, "lamp"), Lamp, __VA_ARGS__)

TEST(a_view_plays_an_effect_once_where_its_entity_is_each_time_that_it_starts_to_declare_it) {
    assert_int_equal(frame(), 0);
    for (int round = 0; round < 2; round++) {
        SET_LAMP(.isLit = true);
        assert_int_equal(frame(), 1);
        assert_contains(changes, "\"at\":{\"position\":[7,0,0]");
        assert_contains(changes, "\"endColor\":\"#123456\"");
        SET_LAMP(.hold = (float)round);
        assert_int_equal(frame(), 0);
        SET_LAMP(.radius = (float)round);
        assert_int_equal(frame(), 1);
        SET_LAMP(.isLit = false);
        assert_int_equal(frame(), 0);
    }
}

TEST(one_who_first_sees_an_entity_is_not_played_what_happened_before) {
    SET_LAMP(.isLit = true);
    assert_int_equal(frame(), 0);

    td_entity lamp = td_find_place(the.world, "lamp");
    TD_ADD(the.world, lamp, td_undrawn);
    assert_int_equal(frame(), 0);
    TD_REMOVE(the.world, lamp, td_undrawn);
    assert_int_equal(frame(), 0);
}

static void ring(const td_step *step) {
    TD_PLAY(step, td_sound, .sound = "bell", .position = {1, 2, 3});
}

TEST(a_step_that_is_run_again_after_a_rollback_plays_nothing) {
    frame();
    td_snapshot *before = td_snapshot_create(the.world, NULL);
    next_client_rule = ring;
    assert_int_equal(frame(), 1);
    assert_contains(changes, "\"sound\":\"bell\"");

    assert_true(td_snapshot_restore(before, NULL));
    next_client_rule = ring;
    run_steps(the.world, 1);
    next_client_rule = ring;
    assert_int_equal(frame(), 1);
}

TEST(playing_leaves_the_hash_alone_and_needs_no_stage) {
    play twin = start_town(square);
    next_client_rule = ring;
    run_steps(twin.world, 1);
    run_steps(the.world, 1);
    assert_int_equal(td_world_hash(twin.world), td_world_hash(the.world));
    play_stop(twin);
}

static void play_a_shape(const td_step *step) {
    TD_PLAY(step, td_shape);
}

TEST(a_server_system_cannot_play_and_a_shape_cannot_be_played) {
    next_rule = ring;
    assert_contains(step_error(the.world), "emit an event");
    next_client_rule = play_a_shape;
    assert_contains(step_error(the.world), "declare td_shape with TD_DRAW");
}

static void wave(const td_step *step) {
    TD_PLAY(step, Flag, .stripes = 5);
}

TEST(a_trait_of_the_games_own_goes_to_its_script_whatever_its_name) {
    next_client_rule = wave;
    assert_int_equal(frame(), 1);
    assert_contains(changes,
                    "\"kind\":\"custom\",\"props\":{\"name\":\"sprite\",\"fields\":{\"stripes\":5}}");
}

static const char *image_name;

static void poster(td_scene *s) {
    TD_DRAW(s, td_sprite, .image = image_name);
}

TEST(a_scene_may_name_only_an_image_that_the_game_lists) {
    tdi_writer content = {.allocator = &(td_allocator){0}};
    tdi_content_begin(&content);
    tdi_content_add_medium(&content, &(tdi_medium){.kind = TD_MEDIA_IMAGE, .name = "hills"});
    tdi_content_add_medium(&content, &(tdi_medium){.kind = TD_MEDIA_SOUND, .name = "hill"});
    const td_world_def *def = TD_WORLD_DEF(.scene = "town", .content = tdi_written(&content));
    town_declares = poster;
    image_name = "hills";
    play_stop(play_start(town_game, def));
    image_name = "hill";
    assert_contains(world_error(town_game, def),
                    "no image 'hill' among the \"images\" in tandem.json; did you mean 'hills'?");
    tdi_writer_free(&content);
}

#define STAGE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_view_plays_an_effect_once_where_its_entity_is_each_time_that_it_starts_to_declare_it),
        STAGE_TEST(one_who_first_sees_an_entity_is_not_played_what_happened_before),
        STAGE_TEST(a_step_that_is_run_again_after_a_rollback_plays_nothing),
        STAGE_TEST(playing_leaves_the_hash_alone_and_needs_no_stage),
        STAGE_TEST(a_server_system_cannot_play_and_a_shape_cannot_be_played),
        STAGE_TEST(a_trait_of_the_games_own_goes_to_its_script_whatever_its_name),
        cmocka_unit_test(a_scene_may_name_only_an_image_that_the_game_lists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
