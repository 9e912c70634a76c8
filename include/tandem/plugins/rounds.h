// Rounds that all players win or lose together: ready, playing, then won or lost, and again.
//
//     TD_ENTITY(s, .key = "round") {
//         TD_USE(s, td_round, .target = 10, .seconds = 90);
//     }
//
//     td_add_score(step->referee, 1);
//
// The entity is given a td_machine whose states are named as the phases are.
#pragma once

#include "machines.h"

/// Needs td_machines_plugin. List it after that.
TD_API const td_plugin td_rounds_plugin;

TD_ENUM_TYPE(td_round_phase, TD_CHOICE(TD_ROUND_READY, "ready"), TD_CHOICE(TD_ROUND_PLAYING, "playing"),
             TD_CHOICE(TD_ROUND_WON, "won"), TD_CHOICE(TD_ROUND_LOST, "lost"));

// clang-format off
/// Server. A scene has at most one.
TD_TRAIT(td_round, "round",
         TD_I32(target, 0, TD_RANGE(0, 1000000000, 1)),     // The score that wins. 0 is none.
         TD_F32(seconds, 0, TD_RANGE(0, 1000000, 1)),       // When play ends. 0 is never.
         TD_BOOL(winsOnTime, false),                        // Lasting that long wins. Otherwise it loses.
         TD_U32(minPlayers, 1, TD_RANGE(0, 10000, 1)),      // With this many seated,
         TD_F32(readySeconds, 3, TD_RANGE(0, 1000000, 1)),  // play begins after this long.
         TD_F32(restartSeconds, 5, TD_RANGE(0, 1000000, 1)), // After its end. At 0 it waits for td_restart_round.
         TD_BOOL(reloadsScene, true),                       // A restart loads the scene again.
         TD_BOOL(drawn, true),                              // Screens show the score, the clock and banners.
         TD_STRING(label, "Score"));

/// On TD_ROOT while the scene has a round, for systems, views and scenes to read. `number` counts the rounds
/// from 1. `secondsLeft` is until the phase ends, rounded up, or -1 if no clock is running.
TD_TRAIT(td_round_status, "roundStatus",
         TD_ENUM(td_round_phase, phase, TD_ROUND_READY), TD_U32(number, 1),
         TD_I32(score, 0), TD_I32(target, 0), TD_I32(secondsLeft, -1));

/// Heard by everyone.
TD_EVENT(td_round_began, "roundBegan", TD_U32(number, 0));
TD_EVENT(td_round_ended, "roundEnded", TD_U32(number, 0), TD_BOOL(isWon, false), TD_I32(score, 0));
// clang-format on

/// Whether the scene has a round, and it is being played.
TD_API bool td_is_round_playing(td_world *world);

/// Adds to the score, or takes from it. Reaching the target wins at once. False unless a round is being
/// played.
TD_API bool td_add_score(td_referee *referee, int32_t points);

/// Wins or loses now. False unless a round is being played.
TD_API bool td_end_round(td_referee *referee, bool is_won);

/// Makes the next round ready, from any phase. False if the scene has no round.
TD_API bool td_restart_round(td_referee *referee);
