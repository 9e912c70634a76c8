// A client's lead over its room, and the inputs that ride on it.
#include "prediction/range.h"

#include "net/client_state.h"
#include "net/rig.h"

#include <math.h>
#include <stdlib.h>

// On TD_ROOT, each world's own count of the steps that it has run, and of those with `action` held.
TD_TRAIT(Tally, "tally", TD_LOCAL, TD_I64(steps, 0), TD_I64(presses, 0), TD_I64(lastPress, 0),
         TD_BOOL(wasHeld, false));

static void count(const td_step *step) {
    if (td_is_replaying(step->world)) {
        return;
    }
    Tally tally = TD_GET(step->world, TD_ROOT, Tally);
    bool is_held = TD_GET(step->world, td_seat(step->world, 1), td_input).action;
    bool is_press = is_held && !tally.wasHeld;
    TD_PUT(step->world, TD_ROOT, Tally,
           (Tally){tally.steps + 1, tally.presses + is_press, is_press ? step->number : tally.lastPress,
                   is_held});
}

TD_PLUGIN(tallies_plugin, b, .name = "tallies") {
    TD_LIST_TRAIT(b, Tally);
    TD_SYSTEM(b, TD_RULES, count, .side = TD_BOTH);
}

static Tally tally_of(td_world *world) {
    return TD_GET(world, TD_ROOT, Tally);
}

// How many of some presses the room ran in the very step that the client did.
static int punctual_presses(int presses) {
    int punctual = 0;
    for (int i = 0; i < presses; i++) {
        int64_t before = tally_of(the.room).presses;
        TD_TAP(the.rig, 1, td_input, .action = true);
        run_until(tally_of(the.room).presses > before, 300);
        run(2 + i % 3);
        punctual += tally_of(the.room).lastPress == tally_of(the.screen).lastPress;
    }
    return punctual;
}

TEST(a_client_leads_by_its_latency_and_a_step) {
    for (int64_t ticks = 0; ticks <= 30; ticks += 6) {
        START(.plugin = &tallies_plugin, .line.latency_ms = (double)ticks * 1000 / 60);
        assert_int_equal(stats().lead, ticks + 1);
        assert_int_equal(punctual_presses(3), 3);
    }
}

TEST(the_lead_covers_jitter_and_most_loss) {
    START(.plugin = &tallies_plugin, .line = ROUGH);
    td_rig_set_line(the.rig, 1, ROUGH);
    run(120);
    assert_in_range(punctual_presses(60), 57, 60);
    assert_in_range(stats().lead, 8, 14);
}

// Runs, and returns the most by which the client's step number strayed from one a tick in any ten ticks.
static int64_t worst_haste(int tens) {
    int64_t worst = 0;
    for (int i = 0; i < tens; i++) {
        int64_t before = td_world_step_number(the.screen);
        run(10);
        int64_t haste = llabs(td_world_step_number(the.screen) - before - 10);
        worst = haste > worst ? haste : worst;
    }
    return worst;
}

TEST(the_lead_follows_the_line_by_no_more_than_a_step_in_ten) {
    START(.plugin = &tallies_plugin, .line.latency_ms = 50);
    td_rig_set_line(the.rig, 1, (td_line){.latency_ms = 300});
    assert_int_equal(worst_haste(40), 1);
    assert_in_range(stats().lead, 18, 20);
    assert_int_equal(punctual_presses(3), 3);
    td_rig_set_line(the.rig, 1, (td_line){.latency_ms = 50});
    assert_int_equal(worst_haste(40), 1);
    assert_in_range(stats().lead, 3, 5);
    assert_int_equal(worst_haste(20), 0);
}

TEST(a_clock_that_drifts_is_kept_in_time) {
    for (int fast = 0; fast <= 1; fast++) {
        START(.plugin = &tallies_plugin, .line = STEADY);
        td_rig_set_clock_rate(the.rig, 1, fast ? 1.005 : 0.995);
        assert_int_equal(worst_haste(300), 1);
        assert_in_range(stats().lead, 6, 10);
        assert_int_equal(punctual_presses(20), 20);
    }
}

TEST(a_hiccup_does_not_lengthen_the_lead) {
    START(.plugin = &tallies_plugin, .line = STEADY);
    run(200);
    td_rig_stall(the.rig, 1, 20);
    run(21);
    assert_int_equal(worst_haste(20), 0);
    assert_int_equal(stats().lead, 7);
}

static void ferry(td_scene *s) {
    TD_ENTITY(s, .key = "ferry", .collider = TD_COLLIDER(.size = {6, 0.4f, 6})) {
        TD_USE(s, td_track_mover, .speed = 0.5f, .points = TD_ITEMS(td_vec3, {0, -0.1f, 0}, {90, 20, 0}));
    }
}

TEST(a_tab_that_was_hidden_for_minutes_catches_up_in_few_steps_and_keeps_its_place) {
    for (int client_moves = 0; client_moves <= 1; client_moves++) {
        START(.plugin = &tallies_plugin, .scene = ferry, .line = STEADY, .client_moves = client_moves);
        run(60);
        td_rig_stall(the.rig, 1, 2 * 3600);
        run(2 * 3600);
        int64_t before = tally_of(the.screen).steps;
        run(60);
        assert_in_range(tally_of(the.screen).steps - before, 60, 300);
        assert_in_range(stats().lead, 6, 8);
        assert_int_equal(punctual_presses(3), 3);
        assert_true(where(the.room, at("ferry")).x > 50);
        assert_true(td_v3_distance(where(the.room, the.body), where(the.room, at("ferry"))) < 1);
    }
}

TEST(a_client_goes_back_when_its_room_has_lost_time) {
    START(.plugin = &tallies_plugin, .line = STEADY);
    run(200);
    for (int step = 0; step < 600; step++) {
        assert_ok(tdi_client_step(tdi_rig_client(the.rig, 1), NULL, &the.error));
    }
    TD_TAP(the.rig, 1, td_input, .action = true);
    run_until(tally_of(the.room).presses == 1, 60);
    assert_in_range(stats().lead, 6, 10);
}

TEST(no_press_is_lost_or_doubled_whatever_the_line_does) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        START(.plugin = &tallies_plugin, .line = ROUGH, .seed = seed);
        uint64_t random = seed;
        for (int turn = 0; turn < 100; turn++) {
            TD_TAP(the.rig, 1, td_input, .action = true);
            uint32_t trouble = roll(&random, 40);
            if (trouble < 2) {
                td_rig_stall(the.rig, 1, roll(&random, 60));
            } else if (trouble < 4) {
                td_rig_set_line(the.rig, 1,
                                (td_line){roll(&random, 400), roll(&random, 200), roll(&random, 70), 20});
            } else if (trouble == 4) {
                assert_ok(td_rig_reconnect(the.rig, 1, &the.error));
            }
            run(2 + roll(&random, 4));
        }
        td_rig_set_line(the.rig, 1, STEADY);
        run(300);
        int64_t made = tally_of(the.screen).presses, heard = tally_of(the.room).presses;
        if (made < 40 || made != heard) {
            fail_msg("seed %d: %d presses were made, and %d heard", (int)seed, (int)made, (int)heard);
        }
    }
}

TEST(a_client_that_steps_twice_as_often_runs_no_faster) {
    START(.line = STEADY);
    TD_HOLD(the.rig, 1, td_input, .moveZ = -1);
    for (int tick = 0; tick < 180; tick++) {
        tdi_rig_client(the.rig, 1)->clock = (tdi_clock){0};
        assert_ok(tdi_client_step(tdi_rig_client(the.rig, 1), NULL, &the.error));
        run(1);
    }
    assert_true(stats().lead > 150);
    assert_in_range(lroundf(-where(the.room, the.body).z), 13, 15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_client_leads_by_its_latency_and_a_step),
        CASE(the_lead_covers_jitter_and_most_loss),
        CASE(the_lead_follows_the_line_by_no_more_than_a_step_in_ten),
        CASE(a_clock_that_drifts_is_kept_in_time),
        CASE(a_hiccup_does_not_lengthen_the_lead),
        CASE(a_tab_that_was_hidden_for_minutes_catches_up_in_few_steps_and_keeps_its_place),
        CASE(a_client_goes_back_when_its_room_has_lost_time),
        CASE(no_press_is_lost_or_doubled_whatever_the_line_does),
        CASE(a_client_that_steps_twice_as_often_runs_no_faster),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
