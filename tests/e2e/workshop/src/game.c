// A game for the devtools' tests, which add the street's lamp to it and edit it while it runs.
#include "lamp.h"

#include <stdio.h>
#include <tandem/plugins/behaviours.h>
#include <tandem/plugins/characters.h>

TD_ENUM_TYPE(Mood, TD_CHOICE(CALM, "calm"), TD_CHOICE(CROSS, "cross"));
TD_RECORD(Stop, TD_VEC3(at, 0, 0, 0), TD_F32(wait, 1));
TD_TRAIT(Sampler, "sampler", TD_BOOL(flag, false), TD_U8(small, 1), TD_I64(large, 0), TD_F64(fine, 0.5),
         TD_COLOR(tint, 0x336699), TD_ENUM(Mood, mood, CALM), TD_STRING(text, "<img src=x><b>bold</b>"),
         TD_VEC3(offset, 0, 0, 0), TD_QUAT(turn), TD_REF(partner), TD_ARRAY(int16_t, pair, 2),
         TD_LIST(Stop, stops, 2));

// What the room holds, as a caption.
static void draw_sampler(td_view *v) {
    Sampler s = TD_READ(v, Sampler);
    char text[256];
    (void)snprintf(text, sizeof text, "%d %u %lld %g %06x %d %s %g %.2f %d %d %u:%g", s.flag, s.small,
                   (long long)s.large, s.fine, s.tint, s.mood, s.text, (double)s.offset.y, (double)s.turn.y,
                   !td_is_none(s.partner), s.pair[1], s.stops.count, (double)s.stops.items[0].wait);
    TD_DRAW(v, td_hud, .label = "sampler", .value = text);
}

TD_PLUGIN(workshop_plugin, b, .name = "workshop", .description = "Has <i>one</i> of everything.") {
    TD_BEHAVIOUR(b, Sampler, .description = "A field of <u>every</u> kind.", .view = draw_sampler);
}

static void workshop(td_scene *s) {
    TD_ENTITY(s, .key = "floor", .position = {0, -0.5F, 0}, .collider = TD_COLLIDER(.size = {40, 1, 40})) {
    }
    TD_ENTITY(s, .key = "start") {
        TD_USE(s, td_character_spawn);
    }
    TD_ENTITY(s, .key = "lamp", .position = {0, 0, -4}) {
        TD_USE(s, Lamp, .radius = 2, .holdSeconds = 0);
    }
    TD_ENTITY(s, .key = "shelf") {
        TD_ENTITY(s, .key = "crate", .position = {1.5F, 0.5F, -1}, .collider = TD_COLLIDER(.sensor = true)) {
            TD_DRAW(s, td_shape, .color = 0xc08040);
        }
        TD_ENTITY(s, .key = "sampler") {
            TD_USE(s, Sampler);
        }
    }
    td_replicas(s);
}

static void crowd(td_scene *s) {
    TD_ENTITY(s, .key = "crowd") {
        for (int i = 0; i < 10000; i++) {
            TD_ENTITY(s, .position = {(float)i, 0, 0}) {
            }
        }
    }
}

TD_GAME(b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, td_behaviours_plugin);
    TD_USE_PLUGIN(b, lamps_plugin);
    TD_USE_PLUGIN(b, workshop_plugin);
    TD_SCENE(b, workshop);
    TD_SCENE(b, crowd);
}
