#include "story.h"

#include <math.h>
#include <stdlib.h>

static td_day day_on(td_world *world) {
    return TD_GET(world, TD_ROOT, td_day);
}

static void evening(td_scene *s) {
    TD_ENTITY(s, .key = "it") {
        TD_USE(s, td_day_clock, .hour = 15, .daySeconds = 24);
    }
}

static void time_runs_for_everyone_through_midnight_and_a_restart(void **state) {
    start(state, evening, 1);
    td_day before = day_on(the.world);
    RUN(60);
    assert_true(!before.isNight && fabs(day_on(the.world).hour - before.hour - 1) < 1e-9);
    assert_true(order("skip", "", 23));
    WAIT_FOR(day_on(the.screen).number == 2);
    assert_true(day_on(the.screen).isNight && draws(the.screen, "\"zenith\":\"#070b22\""));
    assert_true(order("load", "declared", 0));
    RUN(2);
    assert_true(day_on(the.world).hour < 2);
    assert_true(order("skip", "", 0));
    assert_int_equal(day_on(the.world).number, 3);
    finish();
}

static void the_clock_can_be_set_stopped_and_taken_away(void **state) {
    start(state, evening, 1);
    edit(at("it"), TD_PROPS(td_day_clock, .hour = 12, .daySeconds = 0));
    RUN(60);
    assert_true(day_on(the.screen).hour == 12 && draws(the.screen, "\"zenith\":\"#3c7fdc\""));
    edit(at("it"), TD_PROPS(td_day_clock, .drawsSky = false));
    WAIT_FOR(!draws(the.screen, "zenith"));
    order("load", "nothing", 0);
    WAIT_FOR(!TD_HAS(the.screen, TD_ROOT, td_day));
    assert_false(order("skip", "", 3));
    finish();
}

static int green_of(td_color color) {
    return (int)(color >> 8 & 255);
}

TEST(the_light_comes_from_above_and_jumps_only_while_there_is_none) {
    for (int minute = 0; minute < 24 * 60; minute++) {
        td_sky now = td_sky_at(minute / 60.0), next = td_sky_at((minute + 1) / 60.0);
        assert_true(now.toSun.y >= -1e-6F && abs(green_of(now.sunlight) - green_of(next.sunlight)) < 8);
        assert_true(td_v3_distance(now.toSun, next.toSun) < 0.01F || next.sunlight == 0);
    }
    assert_true(td_sky_at(7).toSun.x > 0.9F && td_sky_at(17).toSun.x < -0.9F && td_sky_at(NAN).stars == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(time_runs_for_everyone_through_midnight_and_a_restart),
        BOTH_WAYS(the_clock_can_be_set_stopped_and_taken_away),
        cmocka_unit_test(the_light_comes_from_above_and_jumps_only_while_there_is_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
