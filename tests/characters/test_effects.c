// What rules do to a character, played alone and in a room where its client owns it.
#include "characters/field.h"
#include "net/rig.h"
#include "support/models.h"

#include <string.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

static td_system_fn *next_rule;
static int entries[2], exits[2]; // As heard where the rules are decided, and on the client.
static td_vec3 lift_velocity;

static void applyRule(const td_step *step) {
    if (next_rule) {
        next_rule(step);
    }
    next_rule = NULL;
    TD_UPDATE_EACH(step->world, it, TD_WITH(td_collider, collider), TD_WITH(td_transform, transform)) {
        if (collider->kind == TD_KINEMATIC) {
            transform->position = td_v3_add(transform->position, td_v3_scale(lift_velocity, step->dt));
        }
    }
}

static void countVisits(const td_step *step) {
    TD_EACH_EVENT(step, it, td_contact, heard) {
        td_contact contact = *heard;
        if (td_contact_by_label(&contact, "gate")) {
            assert_string_equal(contact.labelB, "character");
            (contact.began ? entries : exits)[!step->referee]++;
        }
    }
}

TD_PLUGIN(rules_plugin, b, .name = "rules", .description = "Does what the test asks.") {
    TD_SYSTEM(b, TD_RULES, applyRule);
    TD_SYSTEM(b, TD_RULES, countVisits, .side = TD_BOTH);
}

static void gateway(td_scene *s) {
    field(s);
    TD_ENTITY(s, .position = {3, 1, 0},
              .collider = TD_COLLIDER(.size = {1, 2, 4}, .sensor = true, .label = "gate")) {
    }
}

static void shaft(td_scene *s) {
    TD_ENTITY(s, .key = "lift", .position = {0, -0.25F, 0},
              .collider = TD_COLLIDER(.kind = TD_KINEMATIC, .size = {4, 0.5F, 4})) {
    }
    TD_ENTITY(s, .key = "start") {
        TD_USE(s, td_character_spawn, .model = "knight");
    }
}

static void list_game(td_builder *b) {
    list_characters(b);
    TD_USE_PLUGIN(b, rules_plugin);
    TD_SCENE(b, gateway);
    TD_SCENE(b, shaft);
}

static td_game *game;
static tdi_writer content;
static td_rig *rig;

static void play(td_input input, int steps) {
    for (int i = 0; i < steps; i++) {
        td_error error;
        if (!tdi_rig_tick(rig, &input, &error)) {
            fail_msg("%s", error.message);
        }
    }
}

static const td_input IDLE = {0}, RIGHT = {.moveX = 1};

static void begin(const char *scene, bool is_room) {
    td_rig_destroy(rig);
    lift_velocity = td_v3(0, 0, 0);
    rig = td_rig_create(TD_RIG_DEF(.game = game, .scene = scene, .content = tdi_written(&content),
                                   .players = 1, .is_room = is_room,
                                   .line = {.latency_ms = 100, .jitter_ms = 40, .loss_percent = 10}),
                        NULL);
    assert_non_null(rig);
    play(IDLE, 30);
}

static td_vec3 feet(void) {
    return position_of(td_rig_world(rig), character_of(td_rig_world(rig), 1));
}

static void push(const td_step *step) {
    assert_true(td_push_character(step->referee, character_of(step->world, 1), td_v3(0, 0, 20)));
    assert_false(td_push_character(step->referee, td_find_place(step->world, "floor"), td_v3(0, 0, 20)));
}

TEST(a_push_carries_a_character_until_it_has_braked) {
    for (int is_room = 0; is_room < 2; is_room++) {
        begin("field", is_room);
        next_rule = push;
        play(IDLE, 120);
        assert_near(feet().z, 4, 0.2);
    }
}

static void slow_down(const td_step *step) {
    assert_true(td_set_character_pace(step->referee, character_of(step->world, 1), 0.4F));
}

TEST(a_pace_scales_the_speed_of_running) {
    for (int is_room = 0; is_room < 2; is_room++) {
        begin("field", is_room);
        next_rule = slow_down;
        play(IDLE, 40);
        play(RIGHT, 120);
        play(IDLE, 40);
        assert_near(feet().x, 4, 0.02);
    }
}

static void teleport(const td_step *step) {
    assert_true(td_teleport_character(step->referee, character_of(step->world, 1),
                                      (td_transform){{0, 0, 30}, td_quat_identity()}));
}

static void send_back(const td_step *step) {
    assert_true(td_return_to_spawn(step->referee, character_of(step->world, 1)));
}

TEST(a_teleport_overrules_a_running_character) {
    for (int is_room = 0; is_room < 2; is_room++) {
        begin("field", is_room);
        play(RIGHT, 60);
        next_rule = teleport;
        play(RIGHT, 60);
        assert_near(feet().z, 30, 1e-3);
        play(IDLE, 40);
        next_rule = send_back;
        play(IDLE, 60);
        assert_near(td_v3_length(feet()), 0, 1e-3);
    }
}

static void ask_the_impossible(const td_step *step) {
    td_entity hero = character_of(step->world, 1);
    assert_false(td_set_character_pace(step->referee, hero, -1));
    assert_false(td_push_character(step->referee, hero, td_v3(NAN, 0, 0)));
    assert_false(td_teleport_character(step->referee, hero, (td_transform){.position = {INFINITY, 0, 0}}));
}

TEST(an_impossible_effect_is_an_error_and_changes_nothing) {
    begin("field", false);
    next_rule = ask_the_impossible;
    td_error error;
    assert_false(tdi_rig_tick(rig, &IDLE, &error));
    assert_non_null(strstr(error.message, "a pace must be from 0 to 20, not -1"));
    play(IDLE, 5);
    assert_near(td_v3_length(feet()), 0, 1e-3);
}

TEST(room_and_client_each_hear_a_character_cross_a_sensor) {
    begin("gateway", true);
    play(RIGHT, 30);
    assert_true(entries[1] == 1 && entries[0] == 0);
    play(RIGHT, 90);
    assert_true(entries[0] == 1 && exits[0] == 1 && entries[1] == 1 && exits[1] == 1);
}

TEST(a_character_rides_a_lift_that_the_room_moves) {
    const td_vec3 ways[] = {{0, 2, 0}, {0, -2, 0}, {3, 0, 0}, {0, 5, 2}};
    for (size_t i = 0; i < TDI_COUNT(ways); i++) {
        begin("shaft", true);
        lift_velocity = ways[i];
        play(IDLE, 300);
        lift_velocity = td_v3(0, 0, 0);
        play(IDLE, 60);
        assert_near(td_v3_distance(feet(), td_v3_scale(ways[i], 5)), 0, 0.1);
    }
}

TEST(a_character_is_fitted_to_its_model_on_both_machines) {
    begin("shaft", true);
    td_world *worlds[] = {td_rig_world(rig), tdi_client_world(tdi_rig_client(rig, 1))};
    for (int i = 0; i < 2; i++) {
        td_body body = TD_GET(worlds[i], character_of(worlds[i], 1), td_body);
        assert_near(body.radius, 0.3, 1e-6);
        assert_near(body.height, 1.8, 1e-6);
        assert_string_equal(body.layer, TD_LAYER_CHARACTERS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_push_carries_a_character_until_it_has_braked),
        cmocka_unit_test(a_pace_scales_the_speed_of_running),
        cmocka_unit_test(a_teleport_overrules_a_running_character),
        cmocka_unit_test(an_impossible_effect_is_an_error_and_changes_nothing),
        cmocka_unit_test(room_and_client_each_hear_a_character_cross_a_sensor),
        cmocka_unit_test(a_character_rides_a_lift_that_the_room_moves),
        cmocka_unit_test(a_character_is_fitted_to_its_model_on_both_machines),
    };
    content.allocator = &(td_allocator){0};
    tdi_content_begin(&content);
    add_box_model(&content, "knight", td_v3(0.9F, 1.8F, 0.6F));
    game = td_game_create(TD_GAME_DEF(list_game), NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    td_rig_destroy(rig);
    td_game_destroy(game);
    tdi_writer_free(&content);
    return failures;
}
