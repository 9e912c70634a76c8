// The floor, the wall round it, and the cover inside. Each is a plain collider that draws a model.
#include "arena.h"

enum { WALLS = 24, TOWERS = 8, GATES = 3, PILLARS = 6, ISLES = 7 };
static const float WALL_RADIUS = 22.5f;

td_transform on_circle(float distance, float turns) {
    td_quat rotation = td_quat_from_yaw(2 * TD_PI * turns);
    return (td_transform){td_quat_rotate(rotation, td_v3(0, 0, distance)), rotation};
}

// A model faces +z, and an entity -z.
void draw_model(td_scene *s, const char *model, float depth) {
    TD_DRAW(s, td_gltf, .model = model, .position = {0, -depth, 0}, .rotation = {0, 1, 0, 0});
}

static void fixture(td_scene *s, const char *model, int index, td_transform at, td_collider_shape shape,
                    td_vec3 size) {
    TD_ENTITY(s, .key = td_key(s, "%s%d", model, index),
              .position = {at.position.x, size.y / 2, at.position.z}, .rotation = at.rotation,
              .collider = TD_COLLIDER(.shape = shape, .size = size)) {
        draw_model(s, model, size.y / 2);
        if (is_named(model, "pillar")) {
            TD_DRAW(s, td_particles, .position = {0, 1.9f, 0}, .area = {0.35f, 0, 0.35f}, .count = 18,
                    .velocity = {0, 1.4f, 0}, .spread = 0.3f, .size = 0.5f, .color = 0xffc65c,
                    .endColor = 0xff5a30);
            TD_DRAW(s, td_light, .position = {0, 2.6f, 0}, .color = 0xffb868, .intensity = 22, .range = 13);
        }
    }
}

// What is only drawn needs no entity.
static void scenery(td_scene *s) {
    for (int i = 0; i < TOWERS; i++) {
        TD_DRAW(s, td_gltf, .model = "tower",
                .position = on_circle(WALL_RADIUS + 1.6f, ((float)i + 0.5f) / TOWERS).position);
    }
    for (int i = 0; i < ISLES; i++) {
        td_transform at = on_circle(55 + 14 * (float)(i % 3), ((float)i + 0.15f) / ISLES);
        at.position.y = 5 + 3 * (float)(i * 3 % 5);
        TD_DRAW(s, td_gltf, .model = "isle", .position = at.position, .rotation = at.rotation,
                .scale = 0.8f + 0.25f * (float)(i % 3));
    }
}

static void middle(td_scene *s) {
    fixture(s, "dais", 0, on_circle(0, 0), TD_COLLIDER_CYLINDER, td_v3(6.4f, 0.2f, 6.4f));
    static const td_vec3 TIERS[] = {{4, 0.4f, 4}, {1.2f, 1.1f, 1.2f}};
    for (int i = 0; i < 2; i++) {
        TD_ENTITY(s, .position = {0, TIERS[i].y / 2, 0},
                  .collider = TD_COLLIDER(.shape = TD_COLLIDER_CYLINDER, .size = TIERS[i])) {
            TD_USE(s, td_undrawn);
        }
    }
    TD_ENTITY(s, .key = "crystal", .position = {0, 2.5f, 0}) {
        draw_model(s, "crystal", 0);
        TD_USE(s, td_spin, .speed = 0.6f);
        TD_USE(s, td_bob, .height = 0.15f, .speed = 1.2f);
        TD_DRAW(s, td_particles, .position = {0, -1.3f, 0}, .area = {0.6f, 0, 0.6f}, .count = 16,
                .seconds = 1.4f, .velocity = {0, 1.3f, 0}, .spread = 0.15f, .size = 0.12f, .color = 0x5fe8ff);
    }
}

void grounds(td_scene *s) {
    TD_ENTITY(s, .key = "floor", .position = {0, -0.5f, 0}, .collider = TD_COLLIDER(.size = {50, 1, 50})) {
        draw_model(s, "floor", -0.3f);
    }
    TD_ENTITY(s, .key = "grounds") {
        for (int i = 0; i < WALLS; i++) {
            fixture(s, "wall", i, on_circle(WALL_RADIUS, (float)i / WALLS), TD_COLLIDER_BOX,
                    td_v3(6, 2.8f, 1));
        }
        for (int i = 0; i < PILLARS; i++) {
            fixture(s, "pillar", i, on_circle(9.5f, ((float)i + 0.5f) / PILLARS), TD_COLLIDER_CYLINDER,
                    td_v3(1.1f, 3, 1.1f));
        }
        for (int i = 0; i < 4; i++) {
            fixture(s, "hedgeBox", i, on_circle(15, ((float)i + 0.5f) / 4), TD_COLLIDER_BOX,
                    td_v3(3, 0.9f, 0.9f));
        }
        middle(s);
    }
    for (int i = 0; i < GATES; i++) {
        td_transform at = on_circle(WALL_RADIUS - 0.75f, ((float)i + 1) / (GATES + 1));
        TD_ENTITY(s, .key = td_key(s, "gate%d", i), .position = at.position, .rotation = at.rotation) {
            TD_USE(s, Gate);
            draw_model(s, "gate", 0);
            TD_DRAW(s, td_particles, .position = {0, 1.6f, -0.3f}, .area = {2.4f, 3, 0}, .count = 24,
                    .seconds = 1.5f, .velocity = {0, 0.3f, -1}, .spread = 0.4f, .color = 0xe2a6ff,
                    .endColor = 0x8a35e8);
        }
    }
    scenery(s);
}
