#include "playground.h"

// Every character has this view, and only the one whose screen this is shows anything.
static void draw_hud(td_view *v) {
    if (TD_READ(v, td_control).player == td_view_player(v)) {
        TD_DRAW(v, td_hud, .label = "Coins", .value = td_view_text(v, "%u", TD_READ(v, td_wallet).coins));
        td_health health = TD_READ(v, td_health);
        TD_DRAW(v, td_hud, .label = "Health", .value = td_view_text(v, "%.0f", health.current),
                .fill = health.current / health.maximum, .color = 0xf2705c);
    }
}

TD_PLUGIN(hud_plugin, b, .name = "hud", .description = "Shows each player their coins and health.") {
    TD_NEEDS(b, td_characters_plugin);
    TD_VIEW(b, td_wallet, draw_hud);
}
