// What the street sounds like, and the specks that fly in it. None of it changes the game.
#include "lamp.h"
#include "playground.h"

static const float EARSHOT = 28; // Metres.

// A coin and a slime are gone once it has happened, so these two go by the room's events.
static void celebrate(const td_step *step) {
    TD_EACH_EVENT(step, it, td_picked_up, coin) {
        td_vec3 middle = td_v3_add(coin->position, td_v3(0, 0.3F, 0));
        TD_PLAY(step, td_sound, .sound = "coin", .position = middle, .range = EARSHOT, .pitchSpread = 0.03F);
        TD_PLAY(step, td_particles, .position = middle, .count = 22, .velocity = {0, 3.5F, 0}, .spread = 3,
                .gravity = 9, .size = 0.16F, .color = 0xfff2a8, .endColor = 0xffa023);
    }
    TD_EACH_EVENT(step, it, td_died, death) {
        bool is_slime = TD_HAS(step->world, death->entity, Slime);
        TD_PLAY(step, td_sound, .sound = "splat", .position = death->position, .range = EARSHOT);
        TD_PLAY(step, td_particles, .position = death->position, .count = 30, .velocity = {0, 4, 0},
                .spread = 3, .gravity = 14, .size = 0.28F, .color = is_slime ? 0x7fd66b : 0xfff8ec);
    }
}

static void hear_character(td_view *v) {
    if (TD_READ(v, td_sensors).ground) {
        TD_PLAY(v, td_sound, .sound = "land", .range = EARSHOT, .volume = 0.6F, .pitchSpread = 0.1F);
        TD_PLAY(v, td_particles, .count = 8, .seconds = 0.4F, .area = {0.5F, 0, 0.5F},
                .velocity = {0, 0.6F, 0}, .spread = 1.2F, .size = 0.14F, .endSize = 0.3F, .color = 0xf3e4cf,
                .opacity = 0.6F);
    } else if (TD_READ(v, td_velocity).linear.y > 1) {
        TD_PLAY(v, td_sound, .sound = "jump", .range = EARSHOT, .volume = 0.5F, .pitchSpread = 0.05F);
    }
}

static void hear_health(td_view *v) {
    td_health health = TD_READ(v, td_health);
    if (health.current < health.maximum) {
        TD_PLAY(v, td_sound, .sound = "ouch", .range = EARSHOT, .cue = (int64_t)health.current);
    }
}

static void hear_lamp(td_view *v) {
    if (TD_READ(v, Lamp).isLit) {
        TD_PLAY(v, td_sound, .sound = "lamp", .range = EARSHOT, .volume = 0.7F);
        TD_DRAW(v, td_particles, .position = {0, 2.9F, 0}, .area = {1.6F, 1, 1.6F}, .count = 10,
                .seconds = 2.5F, .spread = 0.3F, .size = 0.14F, .color = 0xffd98a, .glow = true);
    }
}

static void hear_chest(td_view *v) {
    if (TD_READ(v, Chest).shutTick >= 0) {
        TD_PLAY(v, td_sound, .sound = "chest", .range = EARSHOT);
        TD_PLAY(v, td_particles, .position = {0, 0.6F, 0}, .area = {0.8F, 0, 0.4F}, .count = 40,
                .seconds = 1.2F, .velocity = {0, 4, 0}, .gravity = 5, .size = 0.3F, .color = 0xffd36b,
                .glow = true);
    }
}

void ambience(td_scene *s) {
    TD_DRAW(s, td_sound, .sound = "birds", .volume = 0.35F);
    TD_DRAW(s, td_particles, .position = {0, 5, -12}, .area = {14, 2, 34}, .count = 60, .seconds = 9,
            .velocity = {0.3F, -0.6F, 0.1F}, .spread = 0.25F, .size = 0.08F, .endSize = 0.08F,
            .color = 0xfbc4d4);
}

TD_PLUGIN(flourishes_plugin, b, .name = "flourishes",
          .description = "Plays the street's sounds and particles.") {
    TD_NEEDS(b, td_behaviours_plugin);
    TD_SYSTEM(b, TD_RULES, celebrate, .side = TD_CLIENT);
    TD_VIEW(b, td_character, hear_character);
    TD_VIEW(b, td_health, hear_health);
    TD_VIEW(b, Lamp, hear_lamp);
    TD_VIEW(b, Chest, hear_chest);
}
