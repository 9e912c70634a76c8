// A misbehaving client, which is player 1. Each cheat is refused, and player 2 plays on.
#include "net/proving_ground.h"

#include "net/client_state.h"
#include "net/codec.h"
#include "net/rig.h"
#include "schema/named.h"
#include "schema/record.h"
#include "step/commands.h"

static void yard(td_scene *s) {
    level_ground(s);
    block(s, "wall", td_v3(0, 2, -3), td_v3(20, 4, 0.05f));
    TD_ENTITY(s, .key = "gate", .position = {-30, 2, -3},
              .collider = TD_COLLIDER(.kind = TD_KINEMATIC, .size = {20, 4, 1})) {
        TD_USE(s, Swing, .home = {-30, 2, -3}, .reach = {2, 0, 0});
    }
    TD_ENTITY(s, .key = "crate", .position = {30, 0.5f, -3},
              .collider = TD_COLLIDER(.kind = TD_DYNAMIC, .mass = 100)) {
    }
}

static void build(td_builder *b) {
    list_proving_plugins(b);
    TD_SCENE(b, yard);
}

static session s;
static td_world *cheat;
static td_entity body;

static int open_yard(void **state) {
    (void)state;
    s = open_session(build, TD_RIG_DEF(.scene = "yard", .players = 2, .line.latency_ms = 50));
    cheat = td_rig_screen(s.rig, 1);
    body = td_rig_body(s.rig, 1);
    TD_HOLD(s.rig, 2, td_input, .moveZ = 1);
    return 0;
}

static int close_yard(void **state) {
    (void)state;
    td_entity honest = td_rig_body(s.rig, 2);
    td_vec3 before = place_of(s.room, honest);
    run(s, 12);
    assert_float_equal(place_of(s.room, honest).z - before.z, 1, 0.1);
    assert_int_equal(td_refusals_of(s.room, 2), 0);
    assert_int_equal(td_rig_stats(s.rig, 2)->corrections, 0);
    close_session(s);
    return 0;
}

static tdi_outbox *outbox(void) {
    return &tdi_rig_client(s.rig, 1)->outbox;
}

// The client's latest move, to alter and send again.
static tdi_move latest_move(void) {
    return outbox()->motion.bodies.items[0].last;
}

static void forge(td_entity entity, tdi_move move) {
    tdi_journal_add_move(&outbox()->journal, entity, &move, outbox()->motion.ticks);
}

static void expect_set_back(td_refusal reason) {
    assert_true(verdicts(s, reason) > 0);
    assert_true(td_refusals_of(s.room, 1) > 0);
    assert_true(td_rig_stats(s.rig, 1)->corrections > 0);
}

TEST(running_too_fast_gains_no_ground) {
    TD_SET(cheat, body, td_pace, .factor = 1.5f);
    TD_HOLD(s.rig, 1, td_input, .moveX = 1);
    run(s, 300);
    expect_set_back(TD_REFUSED_TOO_FAST);
    assert_true(place_of(s.room, body).x < 25);
}

TEST(a_boost_that_has_ended_cannot_be_kept) {
    td_set_character_pace(td_rig_referee(s.rig), body, 3);
    TD_HOLD(s.rig, 1, td_input, .moveX = 1);
    run(s, 60);
    td_set_character_pace(td_rig_referee(s.rig), body, 1);
    assert_int_equal(td_refusals_of(s.room, 1), 0);
    for (int tick = 0; tick < 60; tick++) {
        TD_SET(cheat, body, td_pace, .factor = 3);
        run(s, 1);
    }
    expect_set_back(TD_REFUSED_TOO_FAST);
}

TEST(a_teleport_is_set_back_however_long_the_client_waited) {
    run(s, 600);
    TD_SET(cheat, body, td_transform, .position = {1.5f, 0, 0});
    for (int tick = 0; tick < 30; tick++) {
        run(s, 1);
        assert_within(place_of(s.room, body), td_v3(0, 0, 0), 0.01);
    }
    assert_within(place_of(cheat, body), td_v3(0, 0, 0), 0.01);
    assert_int_equal(td_rig_stats(s.rig, 1)->corrections, 1);
    assert_int_equal(verdicts(s, TD_REFUSED_TOO_FAST), 1);
}

TEST(time_cannot_be_banked_without_bound) {
    run(s, 900);
    tdi_move move = latest_move();
    move.numbers[TDI_MOVE_LINEAR] = 5 * TDI_VELOCITY_UNITS;
    for (int i = 0; i < 900; i++) {
        move.numbers[TDI_MOVE_STEP]++;
        move.numbers[TDI_MOVE_POSITION] += 42;
        forge(body, move);
    }
    run(s, 170);
    expect_set_back(TD_REFUSED_TOO_FAST);
    assert_in_range(place_of(s.room, body).x, 19, 28);
}

TEST(steps_from_the_future_go_at_the_rooms_pace) {
    tdi_move move = latest_move();
    move.numbers[TDI_MOVE_STEP] += 100000;
    for (int i = 0; i < 400; i++) {
        move.numbers[TDI_MOVE_STEP]++;
        move.numbers[TDI_MOVE_POSITION] += 42;
        forge(body, move);
    }
    run(s, 120);
    assert_in_range(place_of(s.room, body).x, 5, 9);
}

TEST(flying_gets_no_higher_than_a_jump_and_a_little) {
    TD_SET(cheat, body, td_gravity, .scale = 0);
    for (int tick = 0; tick < 300; tick++) {
        TD_SET(cheat, body, td_velocity, .linear = {0, 3, 0});
        run(s, 1);
        assert_true(place_of(s.room, body).y < 1.6f);
    }
    expect_set_back(TD_REFUSED_FLYING);
}

TEST(walking_on_air_is_refused_whatever_the_sensors_say) {
    send_to(s, 1, td_v3(0, 4, -3));
    run(s, 30);
    td_entity plank = td_find_place(cheat, "wall");
    TD_SET(cheat, plank, td_collider, .size = {20, 4, 100});
    TD_HOLD(s.rig, 1, td_input, .moveZ = 1);
    for (int tick = 0; tick < 200; tick++) {
        run(s, 1);
        assert_true(place_of(s.room, body).z < -2.5f || !TD_GET(s.room, body, td_sensors).ground);
    }
    assert_true(TD_GET(cheat, body, td_sensors).ground || place_of(cheat, body).y > 3.9f);
    expect_set_back(TD_REFUSED_FLYING);
    assert_true(place_of(s.room, body).z < 3);
}

TEST(a_wall_cannot_be_climbed_by_jumping_off_it) {
    TD_HOLD(s.rig, 1, td_input, .moveZ = -1, .jump = true);
    for (int tick = 0; tick < 300; tick++) {
        TD_SET(cheat, body, td_sensors, .ground = true);
        run(s, 1);
        assert_true(place_of(s.room, body).y < 1.7f);
    }
    expect_set_back(TD_REFUSED_FLYING);
}

TEST(a_second_jump_counts_only_where_the_game_allows_one) {
    TD_SET(s.room, body, td_move_limits, .airJumps = 1);
    float highest = 0;
    for (int tick = 0; tick < 200; tick++) {
        if (tick % 20 == 0) {
            TD_SET(cheat, body, td_velocity, .linear = {0, 7, 0});
        }
        run(s, 1);
        highest = fmaxf(highest, place_of(s.room, body).y);
        assert_true(tick > 40 || td_refusals_of(s.room, 1) == 0);
    }
    assert_true(highest > 2.3f && highest < 3.3f);
}

static void walk_through(const char *place, td_vec3 from, float pace) {
    send_to(s, 1, from);
    td_set_character_pace(td_rig_referee(s.rig), body, pace);
    run(s, 30);
    TD_HOLD(s.rig, 1, td_input, .moveZ = -1);
    for (int tick = 0; tick < 150; tick++) {
        TD_SET(cheat, td_find_place(cheat, place), td_collider, .enabled = false);
        run(s, 1);
        assert_true(place_of(s.room, body).z > -3);
    }
    expect_set_back(TD_REFUSED_THROUGH_SOLID);
}

TEST(a_thin_wall_stops_a_client_that_ignores_it) {
    walk_through("wall", td_v3(0, 0, 0), 1);
}

TEST(it_stops_one_that_creeps) {
    walk_through("wall", td_v3(0, 0, -2.6f), 0.03f);
}

TEST(it_stops_one_that_could_clear_it_in_a_step) {
    walk_through("wall", td_v3(0, 0, 100), 20);
}

TEST(so_does_a_wall_that_keeps_moving) {
    walk_through("gate", td_v3(-30, 0, 0), 1);
}

TEST(a_reported_velocity_pushes_no_harder_than_a_run) {
    tdi_move move = latest_move();
    move.numbers[TDI_MOVE_LINEAR] = move.numbers[TDI_MOVE_LINEAR + 1] = move.numbers[TDI_MOVE_ANGULAR] =
        300 * TDI_VELOCITY_UNITS;
    move.numbers[TDI_MOVE_FLAGS] = TDI_AT_CEILING | TDI_WALL_AHEAD;
    forge(body, move);
    run(s, 12);
    td_velocity velocity = TD_GET(s.room, body, td_velocity);
    assert_true(fabsf(velocity.linear.x - 5) < 0.01f && velocity.linear.y < 8 && velocity.angular.x == 0);
    assert_false(TD_GET(s.room, body, td_sensors).ceiling || TD_GET(s.room, body, td_sensors).wallAhead);
}

TEST(a_push_that_the_room_never_gave_is_refused) {
    tdi_move move = latest_move();
    move.numbers[TDI_MOVE_PUSHES + 1] = 50 * TDI_VELOCITY_UNITS;
    forge(body, move);
    run(s, 20);
    expect_set_back(TD_REFUSED_BAD_VALUE);
}

TEST(a_coordinate_that_is_not_finite_is_refused_and_nobody_sees_it) {
    const float values[] = {NAN, INFINITY, -INFINITY, 1e30f};
    for (size_t i = 0; i < 3 * TDI_COUNT(values); i++) {
        float bad = values[i / 3];
        tdi_move move = latest_move();
        tdi_set_move_state(&move,
                           (td_transform){{i % 3 == 0 ? bad : 0, 0, 0}, {0, 0, 0, i % 3 == 1 ? bad : 1}},
                           (td_velocity){.linear = {0, i % 3 == 2 ? bad : 0, 0}});
        forge(body, move);
        for (int tick = 0; tick < 20; tick++) {
            run(s, 1);
            assert_within(place_of(s.room, body), td_v3(0, 0, 0), 0.01);
            assert_within(drawn_place_of(td_rig_screen(s.rig, 2), body), td_v3(0, 0, 0), 0.01);
        }
        assert_int_equal(verdicts(s, TD_REFUSED_BAD_VALUE), i + 1);
    }
}

static void forge_write(td_entity entity, td_props props) {
    tdi_writer proposal = {.allocator = &(td_allocator){0}};
    tdi_put_entity(&proposal, entity);
    tdi_put_varint(&proposal,
                   outbox()->wire->by_id.items[tdi_store_of(cheat, props.trait)->trait->id]->number);
    tdi_put_u32(&proposal, 0);
    tdi_put_exact(&proposal, props.trait, props.record, TDI_ALL_FIELDS);
    tdi_journal_add_proposal(&outbox()->journal, tdi_written(&proposal), outbox()->motion.ticks);
    tdi_writer_free(&proposal);
}

TEST(a_wallet_another_player_and_the_rooms_props_cannot_be_written) {
    td_entity other = td_rig_body(s.rig, 2), crate = td_find_place(s.room, "crate");
    forge_write(body, TD_PROPS(td_wallet, .coins = 999));
    forge_write(body, TD_PROPS(td_pace, .factor = 9));
    forge_write(body, TD_PROPS(td_transform, .position = {50, 0, 0}, .rotation = td_quat_identity()));
    forge_write(body, TD_PROPS(td_sensors, .ceiling = true));
    forge_write(other, TD_PROPS(td_transform, .position = {50, 0, 0}, .rotation = td_quat_identity()));
    forge_write(crate, TD_AUTHORITY(.mode = TD_AUTHORITY_CLIENT, .owner = 1));
    tdi_move move = latest_move();
    move.numbers[TDI_MOVE_FLAGS] |= TDI_BORROWS;
    forge(other, move);
    forge(crate, move);
    run(s, 20);
    assert_int_equal(verdicts(s, TD_REFUSED_NOT_THEIRS), 8);
    assert_int_equal(td_refusals_of(s.room, 1), 8);
    assert_int_equal(TD_GET(s.room, body, td_wallet).coins, 0);
    assert_true(place_of(s.room, body).x == 0 && place_of(s.room, other).x == 0 &&
                td_simulates(s.room, crate));
}

TEST(no_numbers_in_a_move_stop_the_room) {
    static const int64_t wild[] = {
        0, 1, -1, 700, -40000, INT32_MAX, INT32_MIN, TDI_MOVE_LIMIT - 1, -TDI_MOVE_LIMIT};
    td_entity crate = td_find_place(s.room, "crate");
    td_hand_over(td_rig_referee(s.rig), crate, 1);
    run(s, 20);
    uint64_t seed = 1;
    for (int tick = 0; tick < 600; tick++) {
        const tdi_moving_body *own = &outbox()->motion.bodies.items[roll(&seed, 2)];
        tdi_move move = own->last;
        move.numbers[TDI_MOVE_EPOCH] = TD_GET(s.room, own->entity, tdi_ruling).epoch;
        for (int changes = 0; changes < 2; changes++) {
            uint32_t number = roll(&seed, TDI_MOVE_NUMBERS);
            move.numbers[number] = wild[roll(&seed, TDI_COUNT(wild))];
        }
        tdi_submit_move(s.room, 1, own->entity, &move);
        run(s, 1);
    }
    assert_true(td_v3_length(place_of(s.room, body)) < 60 && td_v3_length(place_of(s.room, crate)) < 400);
}

#define CHEAT(test) cmocka_unit_test_setup_teardown(test, open_yard, close_yard)

int main(void) {
    const struct CMUnitTest tests[] = {
        CHEAT(running_too_fast_gains_no_ground),
        CHEAT(a_boost_that_has_ended_cannot_be_kept),
        CHEAT(a_teleport_is_set_back_however_long_the_client_waited),
        CHEAT(time_cannot_be_banked_without_bound),
        CHEAT(steps_from_the_future_go_at_the_rooms_pace),
        CHEAT(flying_gets_no_higher_than_a_jump_and_a_little),
        CHEAT(walking_on_air_is_refused_whatever_the_sensors_say),
        CHEAT(a_wall_cannot_be_climbed_by_jumping_off_it),
        CHEAT(a_second_jump_counts_only_where_the_game_allows_one),
        CHEAT(a_thin_wall_stops_a_client_that_ignores_it),
        CHEAT(it_stops_one_that_creeps),
        CHEAT(it_stops_one_that_could_clear_it_in_a_step),
        CHEAT(so_does_a_wall_that_keeps_moving),
        CHEAT(a_reported_velocity_pushes_no_harder_than_a_run),
        CHEAT(a_push_that_the_room_never_gave_is_refused),
        CHEAT(a_coordinate_that_is_not_finite_is_refused_and_nobody_sees_it),
        CHEAT(a_wallet_another_player_and_the_rooms_props_cannot_be_written),
        CHEAT(no_numbers_in_a_move_stop_the_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
