#include "rounds.h"

#include <tandem/plugins/behaviours.h>

static void countGems(const td_step *step) {
    Round round = TD_GET(step->world, TD_ROOT, Round);
    uint32_t before = round.gemsLeft;
    round.gemsLeft = 0;
    TD_READ_EACH(step->world, it, TD_HAVING(td_pickup)) {
        round.gemsLeft++;
    }
    if (round.gemsLeft > 0) {
        round.restartStep = 0;
    } else if (before > 0) {
        round.restartStep = step->number + td_steps(3);
    } else if (step->number == round.restartStep) {
        td_restart_scene(step->referee);
    }
    TD_PUT(step->world, TD_ROOT, Round, round);
}

static void rescuePlayers(const td_step *step) {
    TD_READ_EACH(step->world, it, TD_HAVING(td_character), TD_WITH(td_transform, at)) {
        if (at->position.y < -8) {
            td_return_to_spawn(step->referee, it.entity);
        }
    }
}

// Every character has this view, and only the one whose screen this is shows anything.
static void draw_score(td_view *v) {
    if (TD_READ(v, td_character).player == td_view_player(v)) {
        Round round = TD_READ_OF(v, TD_ROOT, Round);
        TD_DRAW(v, td_hud, .label = "Gems", .value = td_view_text(v, "%u", TD_READ(v, td_wallet).coins),
                .color = 0xff5d9e);
        TD_DRAW(v, td_hud, .label = "Left", .value = td_view_text(v, "%u", round.gemsLeft));
        if (round.restartStep != 0) {
            TD_DRAW(v, td_banner, .title = "All found!", .text = "They will be back in a moment.");
        }
    }
}

TD_PLUGIN(rounds_plugin, b, .name = "rounds", .description = "Keeps the score, and starts each round.") {
    TD_NEEDS(b, td_behaviours_plugin);
    TD_LIST_TRAIT(b, Round);
    TD_SYSTEM(b, TD_RULES, countGems);
    TD_SYSTEM(b, TD_RULES, rescuePlayers);
    TD_VIEW(b, td_wallet, draw_score);
}
