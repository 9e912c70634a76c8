#include "story.h"

#include "net/rig.h"

static td_transform place_of(td_entity entity) {
    return TD_GET(the.world, entity, td_transform);
}

static bool faces(td_entity entity, td_vec3 way) {
    return td_v3_distance(td_quat_rotate(place_of(entity).rotation, td_v3(0, 0, -1)), way) < 0.02F;
}

// ---- Routines

static void crier(td_scene *s) {
    TD_ENTITY(s, .key = "it", .position = {4, 0, 0}, .body = TD_BODY()) {
        TD_USE(s, td_machine, .states = TD_ITEMS(td_string, "asleep", "out", "home"),
               .transitions = TD_ITEMS(td_transition, {"out", "home", .on = "done"}));
        TD_USE(s, td_routine, .speed = 3,
               .tasks = TD_ITEMS(td_task, {TD_TASK_WALK, .to = {4, 0, -3}, .state = "out"},
                                 {TD_TASK_WALK, .to = {4, 0, 0}, .state = "home"},
                                 {TD_TASK_FACE, .to = {9, 0, -3}, .state = "out"},
                                 {TD_TASK_SAY, .text = "Hear ye", .seconds = 1.5F, .state = "out"},
                                 {TD_TASK_WAIT, .seconds = 0.5F, .state = "out"}));
    }
}

static void a_routine_does_the_tasks_of_its_machine_s_state_and_says_when_it_is_done(void **state) {
    start(state, crier, 1);
    td_entity it = at("it");
    RUN(20);
    assert_true(place_of(it).position.z == 0);
    order("go", "out", 0);
    RUN(30);
    assert_true(td_v3_distance(place_of(it).position, td_v3(4, 0, -1.5F)) < 0.06F);
    WAIT_FOR(TD_HAS(the.world, it, td_saying));
    int64_t began = td_world_step_number(the.world);
    assert_true(td_v3_distance(place_of(it).position, td_v3(4, 0, -3)) < 0.05F && faces(it, td_v3(1, 0, 0)));
    WAIT_FOR(draws(the.screen, "Hear ye"));
    WAIT_FOR(td_is_in_state(the.world, it, "home"));
    assert_int_equal(td_world_step_number(the.world) - began, 119);
    assert_false(TD_HAS(the.world, it, td_saying));

    // A state without tasks stops it where it is.
    RUN(20);
    order("go", "asleep", 0);
    td_vec3 stopped = place_of(it).position;
    RUN(20);
    assert_true(stopped.z > -2.5F && td_v3_distance(place_of(it).position, stopped) < 0.001F);
    order("go", "out", 0);
    finish();
}

static void blocked(td_scene *s) {
    TD_ENTITY(s, .position = {4, 1, -2}, .collider = TD_COLLIDER(.size = {4, 2, 1})) {
    }
    TD_ENTITY(s, .key = "it", .position = {4, 0, 0}, .body = TD_BODY()) {
        TD_USE(s, td_routine,
               .tasks = TD_ITEMS(td_task, {TD_TASK_WALK, .to = {4, 0, -5}, .seconds = 2},
                                 {TD_TASK_SAY, .text = "Oh", .seconds = 1}));
    }
    TD_ENTITY(s, .key = "moth", .position = {-4, 1, 0}) {
        TD_USE(s, td_routine,
               .tasks =
                   TD_ITEMS(td_task, {TD_TASK_WALK, .to = {-4, 2, 0}}, {TD_TASK_WALK, .to = {-4, 1, 0}}));
    }
}

static void a_blocked_walk_gives_up_and_a_routine_without_a_machine_goes_round(void **state) {
    start(state, blocked, 1);
    WAIT_FOR(TD_HAS(the.screen, at("it"), td_saying));
    assert_true(place_of(at("it")).position.z > -1.5F);
    for (int lap = 0; lap < 2; lap++) {
        WAIT_FOR(place_of(at("moth")).position.y > 1.97F);
        WAIT_FOR(place_of(at("moth")).position.y < 1.03F);
    }
    finish();
}

// ---- Dialogue

static void shop(td_scene *s) {
    TD_ENTITY(s, .key = "it", .position = {0, 0, -1.5F}) {
        TD_USE(s, td_interact);
        TD_USE(s, td_machine, .states = TD_ITEMS(td_string, "idle", "busy"),
               .transitions = TD_ITEMS(td_transition, {"idle", "busy", .on = "talk"},
                                       {"busy", "idle", .on = "farewell"}, {"busy", "busy", .on = "buy"}));
        TD_USE(s, td_routine, .tasks = TD_ITEMS(td_task, {TD_TASK_SAY, .text = "Potions!", .seconds = 1}));
        TD_USE(s, td_dialogue, .speaker = "Mira",
               .lines = TD_ITEMS(td_dialogue_line, {"hello", "What will it be?", ""},
                                 {"sold", "Your last coins.", "wallet.coins == 0"}, {"sold", "Thanks.", ""}),
               .choices =
                   TD_ITEMS(td_dialogue_choice, {"hello", "A potion", "sold", "wallet.coins >= 5", "buy"},
                            {"hello", "Nothing", .to = ""}));
    }
}

static td_talk talk_on(td_world *world, uint32_t player) {
    return TD_GET(world, td_seat(world, player), td_talk);
}

static void choose(uint32_t turn, uint32_t choice) {
    tdi_client *client = tdi_rig_client(the.rig, 1);
    if (client) {
        tdi_client_send_event(client, TD_TRAIT_OF(td_choose), &(td_choose){turn, choice});
    } else {
        td_submit_event(the.world, 1, TD_PROPS(td_choose, .turn = turn, .choice = choice));
    }
}

static void a_choice_is_offered_while_its_condition_holds_and_is_taken_once(void **state) {
    start(state, shop, 2);
    td_entity body = td_rig_body(the.rig, 1);
    TD_TAP(the.rig, 1, td_input, .interact = true);
    WAIT_FOR(
        draws(the.screen, "\"speaker\":\"Mira\",\"text\":\"What will it be?\",\"choices\":[\"Nothing\"]"));
    assert_true(!*state || !*talk_on(td_rig_screen(the.rig, 2), 1).text);
    uint32_t stale = talk_on(the.screen, 1).turn;

    // The first choice is now another than the player saw.
    edit(body, TD_PROPS(td_wallet, .coins = 5));
    choose(stale, 0);
    WAIT_FOR(talk_on(the.screen, 1).choices.count == 2);
    RUN(40);
    assert_int_equal(TD_GET(the.world, body, td_wallet).coins, 5);
    assert_true(faces(at("it"), td_v3(0, 0, 1)) && !TD_HAS(the.world, at("it"), td_saying));

    uint32_t turn = talk_on(the.screen, 1).turn;
    choose(turn, 2);
    choose(turn, 0);
    choose(turn, 0);
    WAIT_FOR(draws(the.screen, "\"Your last coins.\",\"choices\":[\"Goodbye\"]"));
    assert_int_equal(TD_GET(the.world, body, td_wallet).coins, 0);
    choose(talk_on(the.screen, 1).turn, 0);
    WAIT_FOR(!draws(the.screen, "dialogueBox"));
    assert_heard("+idle -idle +busy -busy +busy -busy +idle ");
    assert_true(order("talk", "", 1));
    finish();
}

static void talks_end_by_the_key_by_walking_off_and_by_leaving(void **state) {
    start(state, shop, 2);
    assert_true(order("talk", "", 1) && order("talk", "", 2));
    assert_false(order("talk", "", 3));
    TD_TAP(the.rig, 1, td_input, .interact = true);
    WAIT_FOR(!*talk_on(the.world, 1).text);
    assert_true(order("talk", "", 1));
    TD_HOLD(the.rig, 1, td_input, .moveZ = 1);
    WAIT_FOR(!*talk_on(the.world, 1).text);
    assert_true(place_of(td_rig_body(the.rig, 1)).position.z > 3.4F &&
                td_is_in_state(the.world, at("it"), "busy"));
    td_rig_leave(the.rig, 2);
    WAIT_FOR(draws(the.screen, "Potions!") && td_is_in_state(the.screen, at("it"), "idle"));
    assert_heard("+idle -idle +busy -busy +idle ");
    finish();
}

static void lost_line(td_scene *s) {
    TD_ENTITY(s, .key = "it") {
        TD_USE(s, td_dialogue, .lines = TD_ITEMS(td_dialogue_line, {.key = "a"}),
               .choices = TD_ITEMS(td_dialogue_choice, {"a", "On", .to = "b"}));
    }
}

static void lost_state(td_scene *s) {
    TD_ENTITY(s, .key = "it") {
        TD_USE(s, td_routine, .tasks = TD_ITEMS(td_task, {.state = "out"}));
    }
}

TEST(a_name_that_leads_nowhere_is_reported_at_once) {
    assert_contains(mistake_in(lost_line),
                    "the dialogue of 'it' has no line 'b', which the choice \"On\" names");
    assert_contains(mistake_in(lost_state), "the routine of 'it' has a task for the state 'out'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(a_routine_does_the_tasks_of_its_machine_s_state_and_says_when_it_is_done),
        BOTH_WAYS(a_blocked_walk_gives_up_and_a_routine_without_a_machine_goes_round),
        BOTH_WAYS(a_choice_is_offered_while_its_condition_holds_and_is_taken_once),
        BOTH_WAYS(talks_end_by_the_key_by_walking_off_and_by_leaving),
        cmocka_unit_test(a_name_that_leads_nowhere_is_reported_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
