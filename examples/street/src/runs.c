#include "runs.h"

static void scoreCoins(const td_step *step) {
    TD_EACH_EVENT(step, it, td_picked_up, coin) {
        td_add_score(step->referee, (int32_t)coin->reward);
    }
}

static void countRuns(const td_step *step) {
    TD_EACH_EVENT(step, heard, td_round_ended, round) {
        TD_READ_EACH(step->world, it, TD_HAVING(td_player)) {
            if (round->isWon) {
                TD_SET(step->world, it.entity, Runs, .won = TD_GET(step->world, it.entity, Runs).won + 1);
            }
        }
    }
}

static void draw_runs(td_view *v) {
    if (TD_READ(v, td_player).number == td_view_player(v)) {
        TD_DRAW(v, td_hud, .label = "Rounds won", .value = td_view_text(v, "%u", TD_READ(v, Runs).won),
                .color = 0x6fd08c);
    }
}

TD_PLUGIN(runs_plugin, b, .name = "runs",
          .description = "Scores coins for the round, and counts each player's won rounds in their save.") {
    TD_NEEDS(b, td_behaviours_plugin);
    TD_NEEDS(b, td_rounds_plugin);
    TD_VIEW(b, Runs, draw_runs);
    TD_SYSTEM(b, TD_RULES, scoreCoins);
    TD_SYSTEM(b, TD_RULES, countRuns);
}
