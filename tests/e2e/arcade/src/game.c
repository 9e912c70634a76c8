// Sprites, effects, cameras and controls, one act at a time, for page-arcade.test.mjs. The room turns the
// acts and echoes the input, so what the page shows of them has been there and back.
#include <math.h>
#include <tandem/plugins/characters.h>
#include <tandem/tandem.h>

#define MARKUP "<img src=x onerror=\"alert(1)\"><b>Tom & Jerry</b>"

enum { EMPTY, SPRITES, EFFECTS, SCRIPTED, MISTAKES, REBOUND, WALLED, SHOOTER, TILES = 600 };

TD_TRAIT(Moves, "moves", TD_PLAYER_INPUT, TD_BOOL(fire, false), TD_U8(act, 0)); // The act, plus 1.
TD_TRAIT(Show, "show", TD_U8(act, EMPTY));
TD_TRAIT(Echo, "echo", TD_U32(shots, 0), TD_BOOL(fire, false), TD_BOOL(jump, false), TD_F32(moveX, 0),
         TD_VEC3(at, 0, 0, 0));
TD_TRAIT(Pennant, "pennant", TD_COLOR(color, 0), TD_STRING(words, ""));
TD_TAG(Faulty, "faulty");

static void obey(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_WITH(Moves, moves), TD_WITH(td_input, input), TD_WITH(td_pointer, pointer)) {
        Echo echo = TD_GET(world, TD_ROOT, Echo);
        TD_PUT(world, TD_ROOT, Echo,
               (Echo){echo.shots + (moves->fire && !echo.fire), moves->fire, input->jump, input->moveX,
                      pointer->at});
        if (moves->act) {
            TD_SET(world, TD_ROOT, Show, .act = moves->act - 1);
        }
    }
}

static void draw_echo(td_view *v) {
    Echo echo = TD_READ(v, Echo);
    const char *held =
        td_view_text(v, "%.1f%s%s", (double)echo.moveX, echo.fire ? " fire" : "", echo.jump ? " jump" : "");
    TD_DRAW(v, td_hud, .label = "act", .value = td_view_text(v, "%u", TD_READ(v, Show).act));
    TD_DRAW(v, td_hud, .label = "held", .value = held);
    TD_DRAW(v, td_hud, .label = "shots", .value = td_view_text(v, "%u", echo.shots));
    TD_DRAW(v, td_hud, .label = "at",
            .value =
                td_view_text(v, "%ld %ld %ld", lroundf(echo.at.x), lroundf(echo.at.y), lroundf(echo.at.z)));
}

// The sheet's frames are red, green, blue and white, then one whose top is red and green over a blue bottom.
static void sprites(td_scene *s) {
    for (int i = 0; i < TILES; i++) {
        int row = i / 30;
        TD_DRAW(s, td_sprite, .image = "sheet", .frame = 2, .height = 0.1F,
                .position = {-6 + 0.1F * (float)(i % 30), -4 + 0.1F * (float)row, 0});
    }
    TD_DRAW(s, td_sprite, .image = "sheet", .frame = 4, .height = 2, .position = {-6, 3, 0});
    TD_DRAW(s, td_sprite, .image = "sheet", .frame = 4, .height = 2, .position = {-3, 3, 0}, .flipX = true);
    TD_DRAW(s, td_sprite, .image = "sheet", .frame = 4, .height = 2, .position = {0, 3, 0}, .flipY = true);
    TD_DRAW(s, td_sprite, .image = "sheet", .frame = 4, .height = 2, .position = {3, 3, 0},
            .flipDiagonal = true);
    TD_DRAW(s, td_sprite, .image = "sheet", .frame = 4, .height = 2, .position = {6, 3, 0},
            .angle = TD_PI / 2);

    TD_DRAW(s, td_sprite, .image = "sheet", .frame = 3, .position = {-6, 0, 0}, .color = 0x804020);
    TD_DRAW(s, td_sprite, .image = "sheet", .frame = 1, .position = {-4, 0, 0}, .layer = 1);
    TD_DRAW(s, td_sprite, .image = "sheet", .frame = 0, .position = {-4, 0, 0});
    TD_DRAW(s, td_sprite, .image = "sheet", .frames = 3, .fps = 1000, .loop = false, .position = {-2, 0, 0});
    TD_DRAW(s, td_sprite, .image = "sheet", .region = {6, 1, 4, 4}, .pivotY = 0, .position = {0, 0, 0});
    TD_DRAW(s, td_sprite, .image = "sheet", .frames = 2, .fps = 3, .position = {2, 0, 0});
    TD_ENTITY(s, .key = "turned", .position = {4, 0, 0}, .rotation = td_quat_from_yaw(TD_PI / 2)) {
        TD_DRAW(s, td_sprite, .image = "sheet");
    }
    TD_DRAW(s, td_backdrop, .image = "stripe", .height = 1, .position = {0, -4, 0});
    TD_DRAW(s, td_bubble, .speaker = MARKUP, .text = MARKUP, .position = {7, -4, 0});
}

static void draw_effects(td_view *v) {
    uint32_t shots = TD_READ(v, Echo).shots;
    TD_DRAW(v, td_particles, .count = 40, .position = {-4, 0, 0}, .spread = 0, .size = 2, .endSize = 2,
            .color = 0x00ff00);
    TD_DRAW(v, td_sound, .sound = "beep");
    TD_PLAY(v, td_particles, .count = 7, .seconds = 3, .image = "sheet", .cue = shots);
    TD_PLAY(v, td_sound, .sound = "beep", .position = {4, 0, 0}, .range = 8, .cue = shots);
    TD_PLAY(v, td_sound, .sound = "beep", .position = {40, 0, 0}, .range = 8, .cue = shots);
}

static void draw_scripted(td_view *v) {
    TD_DRAW(v, Pennant, .color = TD_READ(v, Echo).shots % 2 ? 0xff0000 : 0x00ff00, .words = MARKUP);
}

static void draw_mistakes(td_view *v) {
    TD_DRAW(v, td_sprite, .image = "shete");
    TD_DRAW(v, td_sprite, .image = "broken");
    TD_DRAW(v, td_binding, .action = "fira", .keys = "Q");
    TD_DRAW(v, Faulty);
}

static void bind(td_scene *s, uint8_t act) {
    for (int i = 0; i <= SHOOTER; i++) {
        TD_DRAW(s, td_binding, .action = "act", .keys = td_key(s, "Digit%d", i), .value = (float)i + 1);
    }
    TD_DRAW(s, td_binding, .action = "fire", .keys = "MouseLeft KeyQ PadRT", .label = "Fire");
    if (act == REBOUND) {
        TD_DRAW(s, td_binding, .action = "jump", .keys = "KeyD", .label = "Hop");
        TD_DRAW(s, td_button, .text = MARKUP, .action = "fire");
        TD_DRAW(s, td_banner, .title = MARKUP, .text = MARKUP);
    }
}

static void arcade(td_scene *s) {
    uint8_t act = TD_STATE(s, Show).act;
    TD_ENTITY(s, .key = "floor", .position = {0, -20.5F, 0},
              .collider = TD_COLLIDER(.size = {9000, 1, 100})) {
        TD_DRAW(s, td_shape, .opacity = 0);
    }
    TD_ENTITY(s, .key = "start", .position = {0, -20, 0}) {
        TD_USE(s, td_character_spawn);
    }
    if (act >= WALLED) {
        TD_ENTITY(s, .key = "wall", .position = {0, -18, 3.5F},
                  .collider = TD_COLLIDER(.size = {400, 9, 1})) {
        }
    }
    td_replicas(s);
    td_use_view(s, draw_echo);
    bind(s, act);
    TD_DRAW(s, td_sky, .zenith = 0, .middle = 0, .horizon = 0, .clouds = 0);
    if (act < WALLED) {
        TD_DRAW(s, td_side_camera, .height = 10, .offset = {0, 0, 0}, .followsPlayer = false);
    } else if (act == WALLED) {
        TD_DRAW(s, td_follow_camera, .look = TD_LOOK_FIXED);
    } else {
        TD_DRAW(s, td_follow_camera, .look = TD_LOOK_LOCKED, .pitch = -1);
    }
    if (act == SPRITES) {
        sprites(s);
    } else if (act >= EFFECTS && act <= MISTAKES) {
        td_use_view(s, act == EFFECTS ? draw_effects : act == SCRIPTED ? draw_scripted : draw_mistakes);
    }
}

TD_PLUGIN(arcade_plugin, b, .name = "arcade", .description = "Shows what the tests' keys ask for.") {
    TD_LIST_TRAIT(b, Moves);
    TD_LIST_TRAIT(b, td_pointer);
    TD_LIST_TRAIT(b, Show);
    TD_LIST_TRAIT(b, Echo);
    TD_SYSTEM(b, TD_RULES, obey);
}

TD_GAME(b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, arcade_plugin);
    TD_SCENE(b, arcade);
}
