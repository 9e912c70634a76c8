// What a game's own inputs and Both systems can do to the stream.
#include "support/play.h"
#include "support/stream.h"

TD_TRAIT(Cursor, "cursor", TD_PLAYER_INPUT, TD_I32(column, 0));
TD_TRAIT(Dial, "dial", TD_PLAYER_INPUT, TD_I32(notch, 0));
TD_TRAIT(Fuse, "fuse", TD_U32(length, 0));

static void burnFuses(const td_step *step) {
    TD_READ_EACH(step->world, it, TD_HAVING(Fuse)) {
        if (td_simulates(step->world, it.entity)) {
            td_destroy(step->world, it.entity);
        }
    }
}

TD_PLUGIN(gadgets_plugin, b, .name = "gadgets", .description = "Two more inputs, and a careless system.") {
    TD_LIST_TRAIT(b, Cursor);
    TD_LIST_TRAIT(b, Dial);
    TD_LIST_TRAIT(b, Fuse);
    TD_SYSTEM(b, TD_RULES, burnFuses, .side = TD_BOTH);
}

static void build(td_builder *b) {
    TD_USE_PLUGIN(b, gadgets_plugin);
}

TEST(inputs_that_all_change_on_every_step_do_not_fall_behind) {
    stream *s = stream_open_game(build, PERFECT_LINE, 1, NULL);
    stream_join(s, 0);
    for (int tick = 1; tick <= 100; tick++) {
        tdi_client_set_input(s->links[0].client, TD_PROPS(Cursor, .column = tick));
        tdi_client_set_input(s->links[0].client, TD_PROPS(Dial, .notch = tick));
        s->inputs[0].jump = tick % 2;
        stream_run(s, 1);
    }
    stream_run(s, 1); // The client's lead.
    assert_int_equal(TD_GET(s->room, td_seat(s->room, 1), Cursor).column, 100);
    assert_int_equal(TD_GET(s->room, td_seat(s->room, 1), Dial).notch, 100);
    stream_close(s);
}

TEST(a_system_that_destroys_a_rooms_entity_on_a_client_is_told_and_the_player_stays) {
    stream *s = stream_open_game(build, PERFECT_LINE, 1, NULL);
    stream_join(s, 0);
    td_entity bomb = stream_give_body(s, 0);
    TD_ADD(s->room, bomb, Fuse);
    s->is_stalled[0] = true;
    stream_run(s, 6);
    td_error error;
    assert_false(tdi_link_step(&s->links[0], NULL, &error));
    assert_contains(error.message, "Server system");
    TD_SET(s->room, bomb, Fuse, .length = 1);
    stream_run(s, 6);
    assert_mirrors(s, 0);
    stream_close(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inputs_that_all_change_on_every_step_do_not_fall_behind),
        cmocka_unit_test(a_system_that_destroys_a_rooms_entity_on_a_client_is_told_and_the_player_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
