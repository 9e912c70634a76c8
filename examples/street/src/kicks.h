#pragma once

#include <tandem/plugins/characters.h>
#include <tandem/tandem.h>

// Kicked from within `reach` metres, it leaves at `speed` metres a second, and rises at `lift`.
TD_TRAIT(Ball, "ball", TD_F32(reach, 1, TD_RANGE(0, 10, 0.1)), TD_F32(speed, 9, TD_RANGE(0, 50, 0.5)),
         TD_F32(lift, 5, TD_RANGE(0, 50, 0.5)));

TD_EVENT(Kicked, "kicked", TD_VEC3(position, 0, 0, 0));

extern const td_plugin kicks_plugin;
