// Particles and sounds. With TD_DRAW each goes on for as long as it is declared; with TD_PLAY it happens
// once.
//
//     static void draw_gem(td_view *v) {
//         if (TD_READ(v, Gem).collected) {
//             TD_PLAY(v, td_particles, .count = 24, .color = 0x7fe3ff);
//             TD_PLAY(v, td_sound, .sound = "chime");
//         }
//     }
#pragma once

#include "step.h"
#include "view.h"

#define TD_MAX_PARTICLES 4096 ///< Alive on one screen. Past that, none are born.

// clang-format off
/// Specks that fly out from `position`, and fade. Once born they no longer follow the entity.
TD_TRAIT(td_particles, "particles",
         TD_U32(count, 16, TD_RANGE(0, TD_MAX_PARTICLES, 1)), // In a burst, or alive at once when drawn.
         TD_F32(seconds, 0.7f, TD_RANGE(0.01, 60, 0.05)),     // The longest that one lives.
         TD_VEC3(position, 0, 0, 0),
         TD_VEC3(area, 0, 0, 0),      // The full size of the box in which they are born.
         TD_VEC3(velocity, 0, 0, 0),  // Metres a second, in the entity's frame,
         TD_F32(spread, 2),           // and up to this much more in any direction.
         TD_F32(gravity, 0),          // Metres a second squared, downward.
         TD_F32(size, 0.2f),          // Metres across, at birth
         TD_F32(endSize, 0.05f),      // and at death.
         TD_COLOR(color, 0xffffff),
         TD_COLOR(endColor, 0xffffff, TD_STARTS_AS(color)),
         TD_F32(opacity, 1),
         TD_BOOL(glow, false),        // They add their light to what is behind them.
         TD_IMAGE(image),             // Without one they are discs.
         TD_U32(frame, 0),
         TD_I16(layer, 100),          // Among sprites.
         TD_I64(cue, 0));             // Means nothing; change it to have a view play the burst again.

/// One of the game's sounds. Drawn, it loops and follows its entity. Nothing is heard before the player's
/// first key press, click or tap, since browsers allow no sound until then.
TD_TRAIT(td_sound, "sound",
         TD_SOUND(sound),
         TD_F32(volume, 1, TD_RANGE(0, 4, 0.05)),
         TD_F32(pitch, 1, TD_RANGE(0.1, 10, 0.05)),     // 2 is an octave up, and twice as fast.
         TD_F32(pitchSpread, 0, TD_RANGE(0, 1, 0.05)),  // Each playing differs by up to this fraction.
         TD_VEC3(position, 0, 0, 0),
         TD_F32(range, 0),                              // Metres at which it is gone. 0 is heard everywhere.
         TD_I64(cue, 0));                               // As a burst's.
// clang-format on

/// Plays td_particles or a td_sound once, on this screen. A `T` of the game's own goes to the game's script.
///
/// In a view, it plays when this run declares it and the last run did not, with the same props. A view's
/// first run plays nothing, so a player who arrives later is not shown what they missed.
///
/// In a Client or Both system `where` is the step, and `position` is in the world's frame. A step that is
/// run again after a rollback plays nothing.
#define TD_PLAY(where, T, ...) \
    _Generic((where), td_view *: td_view_play, const td_step *: td_step_play)(where, TD_PROPS(T, __VA_ARGS__))
TD_API void td_view_play(td_view *view, td_props effect);
TD_API void td_step_play(const td_step *step, td_props effect);
