#include "gravity.h"

static void draw_gems(td_view *v) {
    Progress progress = TD_READ(v, Progress);
    TD_DRAW(v, td_hud, .label = "Gems", .value = td_view_text(v, "%u / %u", progress.gems, progress.allGems));
    if (progress.players == 1) {
        TD_DRAW(v, td_hud, .label = "Alone?", .value = "Share the link", .color = color_of(LUNA));
    }
}

static void draw_votes(td_view *v) {
    td_gravity_vote vote = TD_READ(v, td_gravity_vote);
    if (vote.votes > 0) {
        TD_DRAW(v, td_hud, .label = "Flip?", .value = td_view_text(v, "%u / %u", vote.votes, vote.voters),
                .fill = (float)vote.votes / (float)vote.voters, .color = 0xc9a0ff);
    }
}

static void draw_banner(td_view *v) {
    Level level = TD_READ(v, Level);
    Progress progress = TD_READ(v, Progress);
    if (!progress.finishedAt) {
        TD_DRAW(v, td_banner, .title = level.title, .seconds = 2);
        return;
    }
    Journey journey =
        level.isLast ? TD_READ_OF(v, TD_ROOT, Journey) : (Journey){progress.gems, progress.allGems};
    TD_DRAW(v, td_banner, .title = level.isLast ? "Home at last" : "Together!",
            .text = td_view_text(v, "%u of %u gems", journey.gems, journey.allGems));
    TD_PLAY(v, td_sound, .sound = "finish");
}

TD_PLUGIN(hud_plugin, b, .name = "hud",
          .description = "Shows the gems, the vote, and each level's start and end.") {
    TD_NEEDS(b, levels_plugin);
    TD_VIEW(b, Progress, draw_gems);
    TD_VIEW(b, Progress, draw_banner);
    TD_VIEW(b, td_gravity_vote, draw_votes);
}
