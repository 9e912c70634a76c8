// How a chaser means to get to its target. Chasers take turns to look ahead and to search, within a fixed
// effort for each step, and meanwhile keep to what they last knew.
#pragma once

#include "search.h"

// clang-format off
TD_ENUM_TYPE(tdi_course_kind,
             TD_CHOICE(TDI_COURSE_NONE, "none"),
             TD_CHOICE(TDI_COURSE_HOMING, "homing"),    // Straight at the target, wherever that goes.
             TD_CHOICE(TDI_COURSE_LINE, "line"),        // Toward it, as far as is known to be safe.
             TD_CHOICE(TDI_COURSE_WHOLE, "whole"),      // A way that arrives.
             TD_CHOICE(TDI_COURSE_NEAREST, "nearest")); // A way to the nearest place, since none arrives.

// On a chaser while it has a target. It heads for corner `next`. `goal` is where the target was in step `planned`.
// A wary chaser has met a brink while homing.
TD_TRAIT(tdi_course, NULL,
         TD_REF(target),
         TD_ENUM(tdi_course_kind, kind, TDI_COURSE_NONE),
         TD_U32(next, 0), TD_U32(count, 0), TD_U32(drops, 0),
         TD_ARRAY(td_vec3, corners, TDI_MAX_CORNERS),
         TD_VEC3(goal, 0, 0, 0),
         TD_I64(planned, 0), TD_I64(nextLook, 0),
         TD_BOOL(isWary, false), TD_BOOL(wasMisled, false));
// clang-format on

// A recording can put any `count` there.
static inline uint32_t tdi_corner_count(const tdi_course *course) {
    return course->count < TDI_MAX_CORNERS ? course->count : TDI_MAX_CORNERS;
}

TD_TAG(tdi_wants_look, NULL);
TD_TAG(tdi_wants_search, NULL);

// On TD_ROOT: the chasers whose turns came last.
TD_TRAIT(tdi_turns, NULL, TD_REF(looker), TD_REF(searcher));

// Spends a step's effort on the chasers that want a look or a search.
void tdi_plan_courses(const td_step *step);
