// Where a client draws the entities that others move.
#include "net/client_state.h"
#include "net/meadow.h"

#include <math.h>

#define PACE 0.125f // Metres a step.

static double shown_step(void) {
    return tdi_smoothing_shown_step(&tdi_rig_client(rig, 1)->mirror.smoothing);
}

// Drives a cart whose x tells the step. Returns how often it was drawn off its pace.
static int drive(td_entity cart, int ticks) {
    int uneven = 0;
    for (; ticks > 0; ticks--) {
        // A client that is finding its lead steps twice in some of the rig's ticks, and not at all in others.
        const int64_t *own_ticks = &tdi_rig_client(rig, 1)->mirror.smoothing.ticks, earlier = *own_ticks;
        float before = drawn_x(1, cart);
        put_at(cart, PACE * (float)(td_world_step_number(room) + 1), 0);
        run(1);
        float due = PACE * (float)(*own_ticks - earlier);
        uneven += fabsf(drawn_x(1, cart) - before - due) > due * 0.12f;
    }
    return uneven;
}

static double delay(void) {
    return (double)td_world_step_number(room) - shown_step();
}

static void the_shown_step_is_the_one_that_is_drawn_at_any_send_rate(void **state) {
    const uint32_t rates[] = {5, 20, 60};
    for (size_t i = 0; i < TDI_COUNT(rates); i++) {
        OPEN_MEADOW(.players = 1, .send_rate = rates[i]);
        td_entity cart = spawn_at(0, 0);
        drive(cart, 120);
        assert_int_equal(drive(cart, 120), 0);
        assert_true(fabs(drawn_x(1, cart) / PACE - shown_step()) < 0.01);
        assert_true(fabs(delay() - 120.0 / rates[i]) < 0.5);
        close_meadow(state);
    }
}

static void the_delay_grows_with_jitter_and_shrinks_once_it_has_passed(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 1, .line = {.latency_ms = 150});
    td_entity cart = spawn_at(0, 0);
    drive(cart, 120);
    double calm = delay();
    td_rig_set_line(rig, 1, (td_line){.latency_ms = 150, .jitter_ms = 140, .loss_percent = 10});
    drive(cart, 240);
    assert_in_range(drive(cart, 600), 0, 6);
    assert_true(delay() > calm + 4);
    td_rig_set_line(rig, 1, (td_line){.latency_ms = 150});
    assert_in_range(drive(cart, 900), 0, 3);
    assert_true(delay() < calm + 1);
}

static void a_fast_move_is_blended_and_a_short_teleport_is_not(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 1);
    td_entity shot = spawn_at(0, 0), ghost = spawn_at(0, 0);
    run(30);
    put_at(shot, 30, 0);
    td_teleport(td_rig_referee(rig), ghost, (td_transform){{0.5f, 0, 0}, {0, 0, 0, 1}});
    int on_the_way = 0;
    for (int tick = 0; tick < 30; tick++) {
        run(1);
        on_the_way += drawn_x(1, shot) > 0 && drawn_x(1, shot) < 30;
        assert_true(drawn_x(1, ghost) == (drawn_x(1, shot) == 30 ? 0.5f : 0));
    }
    assert_in_range(on_the_way, 2, 3);
    assert_true(drawn_x(1, shot) == 30 && !TD_HAS(screen(1), shot, td_pose));
}

static void the_picture_never_runs_backward_nor_ahead_of_what_has_arrived(void **state) {
    (void)state;
    OPEN_MEADOW(.players = 1, .line = {.latency_ms = 50});
    td_entity cart = spawn_at(0, 0);
    drive(cart, 60);
    for (int tick = 0; tick < 600; tick++) {
        td_rig_set_line(rig, 1, (td_line){.latency_ms = 50, .loss_percent = tick < 100 ? 100 : 0});
        double before = shown_step();
        drive(cart, 1);
        assert_true(shown_step() >= before);
        assert_true(PACE * shown_step() <= TD_GET(screen(1), cart, td_transform).position.x + 1e-3);
    }
    assert_true(delay() < 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shown_step_is_the_one_that_is_drawn_at_any_send_rate),
        meadow_test(the_delay_grows_with_jitter_and_shrinks_once_it_has_passed),
        meadow_test(a_fast_move_is_blended_and_a_short_teleport_is_not),
        meadow_test(the_picture_never_runs_backward_nor_ahead_of_what_has_arrived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
