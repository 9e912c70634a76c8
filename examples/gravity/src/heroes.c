// Sol and Luna: where they start, and the specks that fly as they go.
#include "gravity.h"

TD_TRAIT(Hero, "hero", TD_ENUM(Who, who, SOL));

static void hero(td_scene *s) {
    Who who = TD_GIVEN(s, Hero).who;
    TD_ENTITY(s) {
        TD_USE(s, td_character_spawn);
        TD_USE(s, td_character_type, .name = name_of(who), .image = name_of(who), .reversed = who == LUNA,
               .bodyHeight = 1.2F, .height = 1.5F,
               .clips = TD_ITEMS(td_stance_clip, {TD_STANCE_IDLE, 0, 8, 4}, {TD_STANCE_RUN, 8, 6, 14},
                                 {TD_STANCE_PUSH, 14, 2, 5}, {TD_STANCE_JUMP, 16, 1, 0},
                                 {TD_STANCE_BUMP, 17, 1, 0}, {TD_STANCE_FALL, 18, 1, 0}),
               .jumpSound = who == SOL ? "solJump" : "lunaJump", .landSound = "land", .bumpSound = "bump",
               .runSound = "steps");
    }
}

static void raise_dust(td_view *v) {
    if (TD_READ(v, td_sensors).ground) {
        TD_PLAY(v, td_particles, .count = 9, .seconds = 0.35F, .area = {0.6F, 0, 0}, .velocity = {0, 0.8F, 0},
                .spread = 1.8F, .size = 0.16F, .endSize = 0.26F, .color = 0xfff1dc, .opacity = 0.6F);
    }
}

// It reads td_gravity, so it runs again at each flip.
static void feel_gravity(td_view *v) {
    TD_PLAY(v, td_particles, .image = "things", .frame = FRAME_SPARK, .count = 10, .area = {1, 1, 0},
            .spread = 2.5F, .size = 0.5F, .color = 0xd9b8ff, .cue = TD_READ(v, td_gravity).scale < 0);
}

static void draw_ballot(td_view *v) {
    TD_DRAW(v, td_sprite, .image = "things", .frame = FRAME_BALLOT, .frames = 2, .fps = 3,
            .position = {0, 2.1F, 0}, .layer = LAYER_BALLOT);
}

static void hear_vote(td_view *v) {
    if (TD_SEES(v, td_view_entity(v), td_voted)) {
        TD_PLAY(v, td_sound, .sound = "vote");
    }
}

static void burst(const td_step *step, td_vec3 position, td_color color) {
    TD_PLAY(step, td_particles, .image = "things", .frame = FRAME_SPARK, .position = position, .count = 18,
            .spread = 5, .size = 0.6F, .color = 0xffffff, .endColor = color);
}

static void showEvents(const td_step *step) {
    TD_EACH_EVENT(step, it, td_sent_back, sent) {
        TD_PLAY(step, td_sound, .sound = "ouch", .position = sent->position, .range = EARSHOT);
        burst(step, sent->position, 0xf26d8d);
        burst(step, TD_GET(step->world, sent->entity, td_transform).position, 0xffe27a);
    }
    TD_EACH_EVENT(step, it, td_gravity_flipped, flip) {
        TD_PLAY(step, td_sound, .sound = "flip", .pitch = flip->flipped ? 1 : 0.8F);
    }
}

TD_PLUGIN(heroes_plugin, b, .name = "heroes", .description = "The two characters, and their flourishes.") {
    TD_NEEDS(b, td_coop_plugin);
    TD_PREFAB(b, hero, .props = TD_TRAIT_OF(Hero));
    TD_VIEW(b, td_sensors, raise_dust);
    TD_VIEW(b, td_sensors, hear_vote);
    TD_VIEW(b, td_sensors, feel_gravity);
    TD_VIEW(b, td_box, feel_gravity);
    TD_VIEW(b, td_voted, draw_ballot);
    TD_SYSTEM(b, TD_RULES, showEvents, .side = TD_CLIENT);
}
