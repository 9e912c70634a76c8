#include "playground.h"

void coin(td_scene *s) {
    TD_ENTITY(s, .model = "coin", .position = {0, 0.4F, 0}) {
        TD_USE(s, td_spin, .speed = 3);
        TD_USE(s, td_bob, .height = 0.1F);
        TD_USE(s, td_pickup);
    }
}

static void coins(td_scene *s) {
    static const td_vec3 places[] = {
        {-1, 0, -7},        {-1, 0, -8.5F},    {-1, 0, -10},         {-1, 0, -11.5F}, // a trail
        {-2.6F, 1.5F, -19}, {0.4F, 1.6F, -19}, {2.6F, 1.9F, -20.4F}, // the terrace and the islets
        {3, 4, -15},                                                 // the top of the lift
    };
    TD_ENTITY(s, .key = "coins") {
        for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
            TD_PLACE_PREFAB(s, "coin", TD_NODE(.position = places[i]));
        }
    }
}

static void islet(td_scene *s, const char *key, td_vec3 position, float speed) {
    TD_ENTITY(s, .key = key, .model = "islet", .position = position,
              .collider = TD_COLLIDER(.shape = TD_COLLIDER_HULL, .kind = TD_KINEMATIC)) {
        TD_USE(s, td_bob, .height = 0.25F, .speed = speed);
    }
}

static void climbing_frame(td_scene *s) {
    TD_ENTITY(s, .key = "terrace", .model = "terrace", .position = {-2.6F, 0, -19},
              .collider = TD_COLLIDER(.shape = TD_COLLIDER_MESH)) {
    }
    TD_ENTITY(s, .key = "ramp", .model = "ramp", .position = {-2.6F, 0, -22},
              .collider = TD_COLLIDER(.shape = TD_COLLIDER_HULL)) {
    }
    islet(s, "near-islet", td_v3(0.4F, 0.8F, -19), 1.6F);
    islet(s, "far-islet", td_v3(2.6F, 1.1F, -20.4F), 2.1F);
    TD_ENTITY(s, .key = "lift", .model = "lift", .position = {3, 0, -15},
              .collider = TD_COLLIDER(.shape = TD_COLLIDER_HULL, .kind = TD_KINEMATIC)) {
        TD_USE(s, td_track_mover, .points = TD_ITEMS(td_vec3, {3, -0.2F, -15}, {3, 3.6F, -15}), .speed = 1.2F,
               .loop = false);
    }
}

static void crates(td_scene *s) {
    static const td_vec3 places[] = {{2.9F, 0, -9.4F}, {3.8F, 0, -9.5F}, {3.35F, 0.8F, -9.45F}};
    TD_ENTITY(s, .key = "crates") {
        for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
            TD_ENTITY(s, .model = "crate", .position = places[i],
                      .collider = TD_COLLIDER(.shape = TD_COLLIDER_HULL, .kind = TD_DYNAMIC, .mass = 8)) {
            }
        }
    }
}

static void draw_warning(td_view *v) {
    if (TD_SEES(v, td_view_entity(v), td_entered)) {
        TD_DRAW(v, td_text, .text = "Slimes guard the chest. Jump on them!", .position = {0, 2, 0});
    }
}

static void slime(td_scene *s, const char *key, td_vec3 position) {
    TD_ENTITY(s, .key = key, .model = "slime", .position = position, .rotation = td_quat_from_yaw(TD_PI),
              .body = TD_BODY()) {
        TD_USE(s, td_chase, .reach = 0.8F, .range = 7);
        TD_USE(s, td_health, .maximum = 2);
        TD_USE(s, td_respawn, .seconds = 8);
        TD_USE(s, Slime);
    }
}

static void lair(td_scene *s) {
    TD_ENTITY(s, .key = "sign", .model = "signpost", .position = {1.2F, 0, -23.5F},
              .collider = TD_COLLIDER(.shape = TD_COLLIDER_CYLINDER, .size = {0.15F, 3, 0.15F})) {
        TD_USE(s, td_trigger, .radius = 3);
        td_use_view(s, draw_warning);
    }
    for (int side = -1; side <= 1; side += 2) {
        TD_ENTITY(s, .key = side < 0 ? "left-bales" : "right-bales", .model = "bales",
                  .position = {side * 1.2F, 0, -28}, .collider = TD_COLLIDER(.shape = TD_COLLIDER_HULL)) {
        }
        slime(s, side < 0 ? "left-slime" : "right-slime", td_v3(side * 1.6F, 0, -30));
    }
    TD_ENTITY(s, .key = "chest", .model = "chest", .position = {0, 0, -32.5F},
              .collider = TD_COLLIDER(.shape = TD_COLLIDER_HULL)) {
        TD_USE(s, td_interact, .prompt = "Open the chest");
        TD_USE(s, Chest);
    }
}

void playground(td_scene *s) {
    coins(s);
    crates(s);
    climbing_frame(s);
    lair(s);
}
