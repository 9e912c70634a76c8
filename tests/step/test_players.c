#include "support/play.h"

#include <math.h>

TD_TRAIT(Throttle, "throttle", TD_PLAYER_INPUT, TD_F32(amount, 0, TD_RANGE(0, 1, 0), TD_PRECISION(0.25)));
TD_TRAIT(Purse, "purse", TD_SAVED, TD_I32(coins, 0), TD_I32(hat, 0, TD_RANGE(0, 3, 1), TD_CLIENT_WRITABLE));
TD_TAG(Ghost, "ghost");

// Each player gets a body at x = their number, which outlives them.
static void embody(const td_step *step) {
    TD_EACH_EVENT(step, it, td_joined, joined) {
        td_entity body = td_spawn(step->world);
        TD_SET(step->world, body, td_transform, .position = {(float)joined->player, 0, 0});
        TD_SET(step->world, body, td_authority, .mode = TD_AUTHORITY_CLIENT, .owner = joined->player);
        TD_ADD(step->world, body, Purse);
        assert_true(td_give_control(step->referee, joined->player, body));
    }
    TD_EACH_EVENT(step, it, td_left, left) {
        TD_ADD(step->world, left->body, Ghost);
    }
}

TD_PLUGIN(bodies_plugin, b, .name = "bodies") {
    TD_LIST_TRAIT(b, Throttle);
    TD_LIST_TRAIT(b, Purse);
    TD_LIST_TRAIT(b, Ghost);
    TD_SYSTEM(b, TD_INPUT, embody);
}

static void game(td_builder *b) {
    TD_USE_PLUGIN(b, bodies_plugin);
}

// Players 3 and 1, who join in that order.
static play start(td_role role) {
    play p = play_start(game, TD_WORLD_DEF(.role = role));
    td_submit_join(p.world, 3, &TD_PROPS(Purse, .coins = 12), 1);
    td_submit_join(p.world, 1, NULL, 0);
    run_steps(p.world, 1);
    return p;
}

static td_entity body_of(td_world *world, uint32_t player) {
    return TD_GET(world, td_seat(world, player), td_player).body;
}

TEST(a_join_seats_a_player_once_with_what_their_save_held) {
    play p = start(TD_ROLE_ROOM);
    td_submit_join(p.world, 3, &TD_PROPS(Purse, .coins = 999), 1);
    td_submit_join(p.world, 0, NULL, 0);
    run_steps(p.world, 1);
    assert_int_equal(td_refused_commands(p.world), 3);
    assert_int_equal(TD_GET(p.world, td_seat(p.world, 3), Purse).coins, 12);
    assert_int_equal(td_owner(p.world, td_seat(p.world, 3)), 3);
    assert_int_equal(td_owner(p.world, body_of(p.world, 1)), 1);
    assert_int_equal(td_entity_count(p.world), 4);
    play_stop(p);
}

TEST(input_is_quantised_before_a_step_sees_it_and_is_held) {
    play p = start(TD_ROLE_ROOM);
    td_submit_input(p.world, 1, TD_PROPS(Throttle, .amount = 0.6f));
    td_submit_input(p.world, 1, TD_PROPS(td_input, .moveX = 40, .moveZ = NAN, .jump = true));
    td_submit_input(p.world, 1, TD_PROPS(Purse, .coins = 5));
    run_steps(p.world, 3);
    td_input input = TD_INPUT_OF(p.world, body_of(p.world, 1), td_input);
    assert_true(input.moveX == 1 && input.moveZ == 0 && input.jump);
    assert_true(TD_INPUT_OF(p.world, body_of(p.world, 1), Throttle).amount == 0.5f);
    assert_false(TD_INPUT_OF(p.world, body_of(p.world, 3), td_input).jump);
    assert_int_equal(td_refused_commands(p.world), 1);
    play_stop(p);
}

TEST(a_client_writes_only_writable_fields_of_what_it_owns) {
    play p = start(TD_ROLE_ROOM);
    td_entity own = body_of(p.world, 1);
    td_submit_write(p.world, 1, own, TD_PROPS(Purse, .hat = 2));
    td_submit_write(p.world, 1, own, TD_PROPS(Purse, .coins = 9, .hat = 1));
    td_submit_write(p.world, 1, own, TD_PROPS(Purse, .hat = 4));
    td_submit_write(p.world, 3, own, TD_PROPS(Purse, .hat = 3));
    td_submit_write(p.world, 1, own, TD_PROPS(td_transform, .position = {INFINITY, 0, 0}));
    td_submit_write(p.world, 1, own, TD_PROPS(Ghost));
    run_steps(p.world, 1);
    Purse purse = TD_GET(p.world, own, Purse);
    assert_true(purse.hat == 2 && purse.coins == 0);
    assert_near(TD_GET(p.world, own, td_transform).position, td_v3(1, 0, 0));
    assert_int_equal(td_refused_commands(p.world), 5);
    play_stop(p);
}

TEST(a_room_leaves_a_clients_entity_to_it_and_a_game_alone_does_not) {
    play room = start(TD_ROLE_ROOM);
    play alone = start(TD_ROLE_ALONE);
    assert_false(td_simulates(room.world, body_of(room.world, 1)));
    assert_true(td_simulates(room.world, TD_ROOT));
    assert_true(td_simulates(alone.world, body_of(alone.world, 3)));
    play_stop(room);
    play_stop(alone);
}

static bool is_no_ghost(td_world *world, td_entity entity, void *context) {
    (void)context;
    return !TD_HAS(world, entity, Ghost);
}

TEST(the_nearest_controlled_entity_may_be_one_that_was_let_go) {
    play p = play_start(game, NULL);
    assert_true(td_is_none(td_nearest_controlled(p.world, td_v3(0, 0, 0), NULL).entity));
    play_stop(p);

    p = start(TD_ROLE_ROOM);
    td_entity one = body_of(p.world, 1);
    td_entity three = body_of(p.world, 3);
    assert_same(td_nearest_controlled(p.world, td_v3(2, 0, 0), NULL).entity, one);
    assert_true(td_nearest_controlled(p.world, td_v3(6, 4, 0), NULL).distance == 5);
    assert_true(td_nearest_controlled(p.world, td_v3(6, 4, 0), TD_SEARCH(.ignore_height = true)).distance ==
                3);

    td_submit_leave(p.world, 3);
    run_steps(p.world, 1);
    assert_true(td_is_none(td_seat(p.world, 3)));
    assert_int_equal(TD_GET(p.world, three, td_control).player, 0);
    assert_same(td_nearest_controlled(p.world, td_v3(6, 0, 0), NULL).entity, three);
    assert_same(td_nearest_controlled(p.world, td_v3(6, 0, 0), TD_SEARCH(.filter = is_no_ghost)).entity, one);
    play_stop(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_join_seats_a_player_once_with_what_their_save_held),
        cmocka_unit_test(input_is_quantised_before_a_step_sees_it_and_is_held),
        cmocka_unit_test(a_client_writes_only_writable_fields_of_what_it_owns),
        cmocka_unit_test(a_room_leaves_a_clients_entity_to_it_and_a_game_alone_does_not),
        cmocka_unit_test(the_nearest_controlled_entity_may_be_one_that_was_let_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
