// The camera, the keys, and what stands on the screen.
#include "arena.h"

#include <math.h>

// On TD_ROOT: this screen's ranger, in whole numbers, so that the view runs only when one of them changes.
TD_TRAIT(Gauges, "gauges", TD_LOCAL, TD_REF(seat), TD_I32(health, 0), TD_I32(mostHealth, 1),
         TD_I32(cometPercent, 0), TD_U32(potions, 0));

static void readGauges(const td_step *step) {
    td_world *world = step->world;
    td_entity seat = td_seat(world, td_local_player(world)), ranger = TD_GET(world, seat, td_player).body;
    if (!TD_HAS(world, ranger, td_abilities)) {
        return;
    }
    td_level health = td_resource_of(world, ranger, TD_HEALTH);
    td_ability comet = TD_GET(world, ranger, td_abilities).abilities.items[0];
    float charge = fminf(td_resource_of(world, ranger, comet.resource).current / comet.cost,
                         td_cooldown_progress(world, ranger, comet.name));
    TD_SET(world, TD_ROOT, Gauges, .seat = seat, .health = (int32_t)ceilf(health.current),
           .mostHealth = (int32_t)ceilf(health.maximum), .cometPercent = 5 * (int32_t)(20 * charge),
           .potions = td_count_items(world, ranger, "potion"));
}

static void draw_gauges(td_view *v) {
    Gauges gauges = TD_READ(v, Gauges);
    Career career = TD_READ_OF(v, gauges.seat, Career);
    TD_DRAW(v, td_hud, .label = "Health", .value = td_view_text(v, "%d", gauges.health),
            .corner = TD_BOTTOM_LEFT, .fill = (float)gauges.health / (float)gauges.mostHealth,
            .color = 0xf2705c);
    TD_DRAW(v, td_hud, .label = "Comet", .value = gauges.cometPercent == 100 ? "✓" : "",
            .corner = TD_BOTTOM_LEFT, .fill = (float)gauges.cometPercent / 100, .color = 0x5fe8ff);
    TD_DRAW(v, td_hud, .label = "Potions", .value = td_view_text(v, "%u", gauges.potions),
            .corner = TD_BOTTOM_LEFT, .color = 0xff4d5e);
    TD_DRAW(v, td_hud, .label = "Coins", .value = td_view_text(v, "%u", career.coins));
    TD_DRAW(v, td_hud, .label = "Level", .value = td_view_text(v, "%u", career.level), .color = 0x6fd08c);
    TD_DRAW(v, td_hud, .label = "Best wave", .value = td_view_text(v, "%u", career.bestWave),
            .color = 0xc455ff);
    if (gauges.health == 0 && TD_READ(v, td_round_status).phase == TD_ROUND_PLAYING) {
        TD_DRAW(v, td_banner, .title = "You are down", .text = "You will be back if the others hold on.",
                .color = 0xf2705c);
    }
}

static void draw_wave(td_view *v) {
    td_round_status round = TD_READ(v, td_round_status);
    uint32_t wave = TD_READ(v, Siege).wave;
    const char *name = td_view_text(v, "Wave %u", wave);
    if (round.phase == TD_ROUND_READY) {
        TD_DRAW(v, td_hud, .label = td_view_text(v, "%s in", name), .corner = TD_TOP_CENTER,
                .value = td_view_text(v, "%d", round.secondsLeft < 0 ? 0 : round.secondsLeft));
    } else if (round.phase == TD_ROUND_PLAYING) {
        int32_t left = round.target - round.score;
        TD_DRAW(v, td_hud, .label = name, .value = td_view_text(v, "%d left", left), .corner = TD_TOP_CENTER,
                .fill = round.target ? (float)left / (float)round.target : 1, .color = 0xc455ff);
        TD_DRAW(v, td_hud,
                .value = td_view_text(v, "%d:%02d", round.secondsLeft / 60, round.secondsLeft % 60),
                .corner = TD_TOP_CENTER, .color = round.secondsLeft <= 15 ? 0xf2705c : 0xffffff);
        TD_PLAY(v, td_sound, .sound = "wave");
    } else {
        bool is_won = round.phase == TD_ROUND_WON;
        uint32_t record = TD_READ(v, Record).wave;
        const char *advice =
            is_won ? "Mira's stall is by the south wall." : "You keep your bag and your coins.";
        TD_DRAW(
            v, td_banner, .title = is_won ? "Wave cleared" : "Overrun", .color = is_won ? 0x6fd08c : 0xf2705c,
            .text = record ? td_view_text(v, "%s\nThis arena's record is wave %u.", advice, record) : advice);
        TD_PLAY(v, td_sound, .sound = is_won ? "won" : "lost");
    }
}

static void draw_comrade(td_view *v) {
    td_control control = TD_READ(v, td_control);
    td_health health = TD_READ(v, td_health);
    if (control.player != td_view_player(v) && health.current < health.maximum) {
        TD_DRAW(v, td_bar, .fill = health.current / health.maximum, .position = {0, 1.75f, 0});
    }
}

void hud(td_scene *s) {
    TD_DRAW(s, td_follow_camera, .look = TD_LOOK_LOCKED, .distance = 4.4f, .height = 1.9f, .shoulder = 0.8f,
            .pitch = -0.08f, .fieldOfView = 56);
    TD_DRAW(s, td_binding, .action = "fire", .keys = "MouseLeft PadRT", .label = "Fire");
    TD_DRAW(s, td_binding, .action = "comet", .keys = "MouseRight KeyF PadLT", .label = "Comet");
    TD_DRAW(s, td_binding, .action = "drink", .keys = "KeyQ PadY", .label = "Potion");
}

TD_PLUGIN(hud_plugin, b, .name = "hud", .description = "Shows the wave, and each player their ranger.") {
    TD_VIEW(b, Gauges, draw_gauges);
    TD_VIEW(b, td_round_status, draw_wave);
    TD_VIEW(b, td_character, draw_comrade);
    TD_SYSTEM(b, TD_PHYSICS, readGauges, .side = TD_CLIENT);
}
