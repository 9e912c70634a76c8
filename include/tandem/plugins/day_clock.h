// A time of day that the room and every player share, and that the sky follows.
//
//     TD_ENTITY(s, .key = "clock") {
//         TD_USE(s, td_day_clock, .hour = 17, .daySeconds = 300);
//     }
//
//     bool isNight = TD_GET(world, TD_ROOT, td_day).isNight;
#pragma once

#include "../camera.h"
#include "../step.h"

TD_API const td_plugin td_day_clock_plugin;

// clang-format off
/// Server. A scene has at most one. The time starts at `hour`, and goes there when that is changed. It runs on
/// when the scene is loaded again. A day lasts `daySeconds`, and at 0 the time stands still. With `drawsSky`
/// it draws the td_sky.
TD_TRAIT(td_day_clock, "dayClock",
         TD_F32(hour, 9, TD_RANGE(0, 24, 0.25)),
         TD_F32(daySeconds, 600, TD_RANGE(0, 10000000, 10)),
         TD_BOOL(drawsSky, true));

/// On TD_ROOT while the scene has a clock, and moved on five times a second. `hour` is from 0 to under 24, and
/// `number` counts midnights from 1. Night is from 18 to 6, while the sun is down.
TD_TRAIT(td_day, "day", TD_F64(hour, 12), TD_U32(number, 1), TD_BOOL(isNight, false));
// clang-format on

/// Goes forward to the next time that it is `hour`, from 0 to 24. False if the scene has no clock.
TD_API bool td_skip_to_hour(td_referee *referee, double hour);

/// The sky that a clock draws at `hour`, for a game that would change it and draw it itself.
TD_API td_sky td_sky_at(double hour);
