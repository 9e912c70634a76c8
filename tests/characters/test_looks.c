#include "characters/field.h"
#include "scene/content.h"
#include "scene/stage.h"
#include "support/models.h"

#include <string.h>

static void props(td_scene *s) {
    TD_ENTITY(s, .collider = TD_COLLIDER(.shape = TD_COLLIDER_CYLINDER, .size = {2, 3, 9})) {
        TD_USE(s, td_material, .color = 0x123456);
    }
    TD_ENTITY(s, .collider = TD_COLLIDER(.shape = TD_COLLIDER_SPHERE, .sensor = true)) {
    }
    TD_ENTITY(s, .model = "knight", .collider = TD_COLLIDER(.shape = TD_COLLIDER_CAPSULE)) {
    }
}

static void den(td_scene *s) {
    TD_ENTITY(s, .model = "knight", .body = TD_BODY()) {
    }
    TD_ENTITY(s, .body = TD_BODY(.radius = 0.5F, .height = 2)) {
    }
    TD_ENTITY(s, .model = "crate", .collider = TD_COLLIDER(.shape = TD_COLLIDER_HULL)) {
    }
    TD_ENTITY(s, .collider = TD_COLLIDER(.enabled = false)) {
    }
}

static void castle(td_scene *s) {
    bare(s);
    TD_ENTITY(s, .key = "start") {
        TD_USE(s, td_character_spawn, .model = "knight");
    }
}

static void crypt(td_scene *s) {
    TD_ENTITY(s, .key = "start") {
        TD_USE(s, td_character_spawn, .model = "ghost");
    }
}

static void list_game(td_builder *b) {
    list_characters(b);
    TD_SCENE(b, props);
    TD_SCENE(b, den);
    TD_SCENE(b, castle);
    TD_SCENE(b, crypt);
}

typedef struct screen {
    td_allocator allocator;
    tdi_writer content;
    td_game *game;
    td_world *world;
    tdi_stage *stage;
    td_error error;
} screen;

static int open_screen(void **state) {
    screen *s = *state = test_calloc(1, sizeof(screen));
    s->content.allocator = &s->allocator;
    tdi_content_begin(&s->content);
    tdi_content_add_model(&s->content, &(tdi_model){.name = "knight", .url = "knight.glb"},
                          &(tdi_geometry){0});
    add_box_model(&s->content, "crate", td_v3(1, 1, 1));
    s->game = td_game_create(TD_GAME_DEF(list_game), NULL);
    return 0;
}

static int close_screen(void **state) {
    screen *s = *state;
    tdi_stage_destroy(s->stage);
    td_world_destroy(s->world);
    td_game_destroy(s->game);
    tdi_writer_free(&s->content);
    test_free(s);
    return 0;
}

#define SCREEN_TEST(test) cmocka_unit_test_setup_teardown(test, open_screen, close_screen)

static screen *show(void **state, const char *scene) {
    screen *s = *state;
    s->world = td_world_create(
        TD_WORLD_DEF(.game = s->game, .scene = scene, .content = tdi_written(&s->content)), &s->error);
    s->stage = s->world ? tdi_stage_create(s->world, NULL) : NULL;
    return s;
}

// What is drawn anew after some steps.
static const char *changes_after(screen *s, int steps) {
    advance(s->world, steps);
    assert_true(tdi_stage_update(s->stage, NULL));
    const char *changes = tdi_stage_take_changes(s->stage);
    return changes ? changes : "";
}

static int count(const char *text, const char *part) {
    int found = 0;
    for (; (text = strstr(text, part)); text++) {
        found++;
    }
    return found;
}

static void a_solid_collider_with_no_other_look_is_drawn_at_its_true_size(void **state) {
    const char *drawn = changes_after(show(state, "props"), 1);
    assert_int_equal(count(drawn, "\"kind\":\"shape\""), 1);
    assert_int_equal(count(drawn, "\"form\":\"cylinder\",\"size\":[2,3,2]"), 1);
    assert_int_equal(count(drawn, "#123456"), 1);
}

static void figures_differ_in_colour_and_are_not_redrawn_as_they_run(void **state) {
    screen *s = show(state, "field");
    td_submit_join(s->world, 1, NULL, 0);
    td_submit_join(s->world, 2, NULL, 0);
    const char *drawn = changes_after(s, 1);
    assert_true(count(drawn, "#f2684a") > 0);
    assert_int_equal(count(drawn, "#3d8bf2"), count(drawn, "#f2684a"));
    td_submit_input(s->world, 1, TD_PROPS(td_input, .moveX = 1, .jump = true));
    assert_string_equal(changes_after(s, 10), "");
}

static void a_model_is_drawn_once_with_the_clip_for_what_it_does(void **state) {
    screen *s = show(state, "castle");
    td_submit_join(s->world, 1, NULL, 0);
    const char *drawn = changes_after(s, 1);
    assert_int_equal(count(drawn, "\"model\":\"knight\""), 1);
    assert_int_equal(count(drawn, "\"kind\":\"shape\""), 1); // the floor
    assert_int_equal(count(drawn, "\"clip\":\"idle\""), 1);
    td_submit_input(s->world, 1, TD_PROPS(td_input, .moveX = 1));
    assert_int_equal(count(changes_after(s, 5), "\"clip\":\"walk\""), 1);
    td_submit_input(s->world, 1, TD_PROPS(td_input, .jump = true));
    assert_int_equal(count(changes_after(s, 5), "\"clip\":\"jump\""), 1);
}

static void any_walker_is_drawn_facing_forward_and_a_hull_only_as_its_model(void **state) {
    const char *drawn = changes_after(show(state, "den"), 1);
    assert_int_equal(count(drawn, "\"model\":\"knight\""), 1);
    assert_int_equal(count(drawn, "\"rotation\":[0,1,0,0]"), 1);
    assert_int_equal(count(drawn, "\"model\":\"crate\""), 1);
    assert_int_equal(count(drawn, "\"kind\":\"shape\""), 1);
    assert_int_equal(count(drawn, "\"form\":\"capsule\",\"size\":[1,2,1],\"position\":[0,1,0]"), 1);
}

static void a_spawn_with_an_unknown_model_is_refused_by_name(void **state) {
    screen *s = show(state, "crypt");
    assert_null(s->world);
    assert_int_equal(count(s->error.message, "ghost"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCREEN_TEST(a_solid_collider_with_no_other_look_is_drawn_at_its_true_size),
        SCREEN_TEST(figures_differ_in_colour_and_are_not_redrawn_as_they_run),
        SCREEN_TEST(a_model_is_drawn_once_with_the_clip_for_what_it_does),
        SCREEN_TEST(any_walker_is_drawn_facing_forward_and_a_hull_only_as_its_model),
        SCREEN_TEST(a_spawn_with_an_unknown_model_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
