#include <math.h>
#include <tandem/plugins/day_clock.h>
#include <tandem/query.h>
#include <tandem/scene.h>

// On TD_ROOT: the clock's `hour` when the time was last set from it.
TD_TRAIT(tdi_day_start, "dayStart", TD_SERVER_ONLY, TD_F32(hour, 0));

// On TD_ROOT while the clock draws the sky.
TD_TAG(tdi_day_sky, "daySky");

enum { STEPS_BETWEEN_MOVES = 12, HOURS = 24, SUNRISE = 6, SUNSET = 18 };

static double within_day(double hour) {
    return isfinite(hour) && hour >= 0 ? fmod(hour, HOURS) : 0;
}

static void set_time(td_world *world, double hour, uint32_t number) {
    TD_SET(world, TD_ROOT, td_day, .hour = hour, .number = number,
           .isNight = hour < SUNRISE || hour >= SUNSET);
}

bool td_skip_to_hour(td_referee *referee, double hour) {
    td_world *world = td_referee_world(referee);
    if (!(hour >= 0 && hour <= HOURS)) {
        return td_world_fail(world, TD_BAD_CALL, "td_skip_to_hour: an hour is from 0 to 24, not %g", hour);
    }
    td_day day = TD_GET(world, TD_ROOT, td_day);
    if (!TD_HAS(world, TD_ROOT, td_day)) {
        return false;
    }
    set_time(world, within_day(hour), day.number + (within_day(hour) < day.hour));
    return true;
}

static void run_clock(const td_step *step, const td_day_clock *clock) {
    td_world *world = step->world;
    td_day day = TD_GET(world, TD_ROOT, td_day);
    if (!TD_HAS(world, TD_ROOT, td_day) || TD_GET(world, TD_ROOT, tdi_day_start).hour != clock->hour) {
        TD_SET(world, TD_ROOT, tdi_day_start, .hour = clock->hour);
        set_time(world, within_day(clock->hour), day.number);
    } else if (clock->daySeconds > 0 && step->number % STEPS_BETWEEN_MOVES == 0) {
        double days = fmin((double)STEPS_BETWEEN_MOVES / TD_STEPS_PER_SECOND / clock->daySeconds, 1);
        double hour = within_day(day.hour) + HOURS * days;
        set_time(world, within_day(hour), day.number + (hour >= HOURS));
    }
}

static void runDayClock(const td_step *step) {
    td_world *world = step->world;
    bool has_clock = false, draws_sky = false;
    TD_READ_EACH(world, it, TD_WITH(td_day_clock, clock)) {
        if (has_clock) {
            td_world_fail(world, TD_BAD_SCENE, "'%.200s' is the scene's second dayClock, and it may have one",
                          TD_GET(world, it.entity, td_place).path);
            break;
        }
        run_clock(step, clock);
        has_clock = true;
        draws_sky = clock->drawsSky;
    }
    if (draws_sky) {
        TD_ADD(world, TD_ROOT, tdi_day_sky);
    } else {
        TD_REMOVE(world, TD_ROOT, tdi_day_sky);
    }
    if (!has_clock) {
        TD_REMOVE(world, TD_ROOT, td_day);
        TD_REMOVE(world, TD_ROOT, tdi_day_start);
    }
}

// ---- The sky

// The same on the way up and on the way down, by hours from midnight. At sunrise there is no sunlight, so
// that the light can pass unseen from the moon to the sun.
static const struct palette {
    float hours, stars;
    td_color zenith, middle, horizon, sunlight, skylight, groundlight;
} PALETTES[] = {
    {0, 1, 0x070b22, 0x111a3c, 0x222c52, 0x6f80b8, 0x5a6aa6, 0x2c3350},
    {4.8F, 1, 0x070b22, 0x111a3c, 0x222c52, 0x6f80b8, 0x5a6aa6, 0x2c3350},
    {SUNRISE, 0.2F, 0x2b3a78, 0x8c6f9e, 0xf39a6b, 0x000000, 0xa392bd, 0x775c5c},
    {6.6F, 0, 0x3f62ad, 0xb8a0c0, 0xffbd8a, 0xffa866, 0xbdb4dc, 0xae8c78},
    {8, 0, 0x4a7bc8, 0xa9b6e2, 0xfbd6b8, 0xffdcb0, 0xc3cdf5, 0xc4ab90},
    {12, 0, 0x3c7fdc, 0x8fbcf0, 0xd9e9f7, 0xfff3de, 0xc6d8f7, 0xc0b39c},
};

static td_color mix(td_color a, td_color b, float share) {
    td_color mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        float from = (float)(a >> shift & 255), to = (float)(b >> shift & 255);
        mixed |= (td_color)roundf(from + (to - from) * share) << shift;
    }
    return mixed;
}

// The sun rises at +x and passes over +z. The moon takes the same way by night.
td_sky td_sky_at(double hour) {
    float now = (float)within_day(hour), hours = fminf(now, HOURS - now);
    const struct palette *a = PALETTES;
    while (a[1].hours < hours) {
        a++;
    }
    const struct palette *b = a + 1;
    float share = (hours - a->hours) / (b->hours - a->hours);
    float angle = TD_PI * fmodf(now + SUNRISE, SUNSET - SUNRISE) / (SUNSET - SUNRISE);
    td_sky sky = TD_DEFAULTS(td_sky);
    sky.zenith = mix(a->zenith, b->zenith, share);
    sky.middle = mix(a->middle, b->middle, share);
    sky.horizon = mix(a->horizon, b->horizon, share);
    sky.sunlight = mix(a->sunlight, b->sunlight, share);
    sky.skylight = mix(a->skylight, b->skylight, share);
    sky.groundlight = mix(a->groundlight, b->groundlight, share);
    sky.stars = a->stars + (b->stars - a->stars) * share;
    sky.toSun = td_v3(td_cos(angle), 0.8F * td_sin(angle), 0.6F * td_sin(angle));
    return sky;
}

static void draw_sky(td_view *v) {
    td_sky sky = td_sky_at(TD_READ(v, td_day).hour);
    td_view_draw(v, TD_WHOLE(td_sky, sky));
}

TD_PLUGIN(td_day_clock_plugin, b, .name = "day-clock",
          .description = "A time of day that every player shares, and that the sky follows.",
          .is_engine = true) {
    TD_BEHAVIOUR(b, td_day_clock,
                 .description = "Runs the time of day from `hour`, and draws the sky for it.",
                 .trust = TD_SERVER);
    TD_LIST_TRAIT(b, td_day);
    TD_LIST_TRAIT(b, tdi_day_start);
    TD_VIEW(b, tdi_day_sky, draw_sky);
    TD_SYSTEM(b, TD_INPUT, runDayClock);
}
