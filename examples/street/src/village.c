// The scenery. What can be bumped into is an entity with a collider, and the rest is only drawn.
#include "village.h"

// The hedge that keeps players and balls in. Metres.
enum { NORTH = -42, SOUTH = 18, HALF_WIDTH = 18, HEDGE_SECTION = 6 };

// Models face +z, so these turn one to face the middle from either side.
#define FROM_LEFT (TD_PI / 2)
#define FROM_RIGHT (-TD_PI / 2)

typedef struct fixture_kind {
    const char *model;
    td_collider_shape shape;
    td_vec3 size; // Of the part above the ground.
} fixture_kind;

static const fixture_kind CORAL_HOUSE = {"coralHouse", TD_COLLIDER_BOX, {6.2F, 5.3F, 6.2F}};
static const fixture_kind BLUE_HOUSE = {"blueHouse", TD_COLLIDER_BOX, {6.2F, 5.3F, 6.2F}};
static const fixture_kind COTTAGE = {"cottage", TD_COLLIDER_BOX, {6.2F, 2.8F, 6.2F}};
static const fixture_kind TOWER = {"tower", TD_COLLIDER_BOX, {5.2F, 9, 5.2F}};
static const fixture_kind TREE = {"tree", TD_COLLIDER_CYLINDER, {0.5F, 4, 0.5F}};
static const fixture_kind CHERRY = {"cherry", TD_COLLIDER_CYLINDER, {0.5F, 4, 0.5F}};
static const fixture_kind BENCH = {"bench", TD_COLLIDER_BOX, {1.8F, 0.42F, 0.6F}};
static const fixture_kind PLANTER = {"planter", TD_COLLIDER_CYLINDER, {1.4F, 0.8F, 1.4F}};

typedef struct fixture {
    const fixture_kind *kind;
    float x, z, yaw;
} fixture;

static const fixture FIXTURES[] = {
    {&BLUE_HOUSE, -10, 10, FROM_LEFT},
    {&COTTAGE, -10, 1, FROM_LEFT},
    {&CORAL_HOUSE, -10, -9, FROM_LEFT},
    {&COTTAGE, -10, -18, FROM_LEFT},
    {&BLUE_HOUSE, -10, -27, FROM_LEFT},
    {&COTTAGE, 10, 11, FROM_RIGHT},
    {&CORAL_HOUSE, 10, 2, FROM_RIGHT},
    {&BLUE_HOUSE, 10, -8, FROM_RIGHT},
    {&CORAL_HOUSE, 10, -19, FROM_RIGHT},
    {&COTTAGE, 10, -28, FROM_RIGHT},
    {&TOWER, 0, -36.5F, 0},
    {&TREE, -6.8F, 5.5F, 0},
    {&TREE, -6.8F, -4, 1},
    {&CHERRY, -6.4F, -22.5F, 2},
    {&TREE, -5.5F, -35, 3},
    {&CHERRY, 6.8F, 6.5F, 4},
    {&CHERRY, 6.8F, -3, 5},
    {&TREE, 6.8F, -13.5F, 6},
    {&CHERRY, 5.5F, -35, 7},
    {&TREE, -3, 16, 8},
    {&CHERRY, 2.5F, 16, 9},
    {&BENCH, -4.2F, -4, FROM_LEFT},
    {&BENCH, 4.2F, -6, FROM_RIGHT},
    {&BENCH, 0, 13.2F, TD_PI},
    {&PLANTER, -4, -1.6F, 0},
    {&PLANTER, 4, -3.6F, 1},
    {&PLANTER, -4, -14, 2},
    {&PLANTER, 4, -25.5F, 3},
    {&PLANTER, -2.4F, -32.5F, 4},
    {&PLANTER, 2.4F, -32.5F, 5},
};

// A model stands on its entity and a collider is centred on it, so half of each collider is underground.
static void fixtures(td_scene *s) {
    for (size_t i = 0; i < sizeof FIXTURES / sizeof *FIXTURES; i++) {
        const fixture *at = &FIXTURES[i];
        td_vec3 size = at->kind->size;
        TD_ENTITY(s, .key = td_key(s, "%s-%zu", at->kind->model, i), .model = at->kind->model,
                  .position = {at->x, 0, at->z}, .rotation = td_quat_from_yaw(at->yaw),
                  .collider = TD_COLLIDER(.shape = at->kind->shape, .size = {size.x, 2 * size.y, size.z})) {
        }
    }
}

static void ground(td_scene *s) {
    TD_ENTITY(s, .key = "ground", .position = {0, -0.5F, 0}, .collider = TD_COLLIDER(.size = {100, 1, 100})) {
        // The grass is a little low, so that the paving's stones are level with the collider's top.
        TD_DRAW(s, td_shape, .size = {500, 0.94F, 500}, .color = 0x8fbb68, .roughness = 1);
        TD_DRAW(s, td_gltf, .model = "countryside", .position = {0, 0.47F, (NORTH + SOUTH) / 2.0F});
        for (int z = 10; z >= -30; z -= 8) {
            TD_DRAW(s, td_gltf, .model = "paving", .position = {0, 0.47F, z});
        }
    }
}

static void hedge(td_scene *s, const char *key, td_vec3 middle, float yaw, int length) {
    TD_ENTITY(s, .key = key, .position = middle, .rotation = td_quat_from_yaw(yaw),
              .collider = TD_COLLIDER(.size = {length, 6, 1})) {
        for (int x = (HEDGE_SECTION - length) / 2; x < length / 2; x += HEDGE_SECTION) {
            TD_DRAW(s, td_gltf, .model = "hedge", .position = {x, -0.03F, 0});
        }
    }
}

// The model holds both poles, so their colliders are not painted.
static void bunting(td_scene *s, const char *key, float z) {
    td_props pole = TD_COLLIDER(.shape = TD_COLLIDER_CYLINDER, .size = {0.16F, 10, 0.16F});
    TD_ENTITY(s, .key = key, .model = "bunting", .position = {0, -0.03F, z}) {
        for (int side = -1; side <= 1; side += 2) {
            TD_ENTITY(s, .position = {side * 5.5F, 0, 0}, .collider = pole) {
                TD_USE(s, td_material, .opacity = 0);
            }
        }
    }
}

void village(td_scene *s) {
    ground(s);
    fixtures(s);
    bunting(s, "near-bunting", -11.5F);
    bunting(s, "far-bunting", -24);
    hedge(s, "north-hedge", td_v3(0, 0, NORTH), 0, 2 * HALF_WIDTH);
    hedge(s, "south-hedge", td_v3(0, 0, SOUTH), 0, 2 * HALF_WIDTH);
    hedge(s, "west-hedge", td_v3(-HALF_WIDTH, 0, (NORTH + SOUTH) / 2.0F), FROM_LEFT, SOUTH - NORTH);
    hedge(s, "east-hedge", td_v3(HALF_WIDTH, 0, (NORTH + SOUTH) / 2.0F), FROM_RIGHT, SOUTH - NORTH);
}
