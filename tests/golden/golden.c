// Steps a yard in which a pile of primitives and hulls collapses on a mesh, a paddle turns, and a character
// runs and jumps through a sensor and all of that, then prints the hash. Every compiler and target must print
// the one in hash.txt.
#include "columns.h"
#include "scene/content.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <tandem/plugins/characters.h>
#include <tandem/tandem.h>

enum { STEPS = 600, PLAYER = 1, PILE = 24 };

static const td_vec3 BALL_START = {0.1f, 0.5f, -2};

TD_TRAIT(Paddle, "paddle", TD_F32(angle, 0));
TD_TRAIT(Tally, "tally", TD_U32(gates, 0), TD_U32(contacts, 0), TD_VEC3(points, 0, 0, 0),
         TD_F32(distances, 0));

// Puts the random stream and the engine's own trigonometry into the hash.
static void turnPaddles(const td_step *step) {
    TD_UPDATE_EACH(step->world, it, TD_WITH(Paddle, paddle), TD_WITH(td_transform, transform)) {
        paddle->angle += td_random_between(step->world, 0.5f, 1.5f) * step->dt;
        transform->rotation = (td_quat){0, td_sin(paddle->angle / 2), 0, td_cos(paddle->angle / 2)};
    }
}

// Puts contacts and casts into the hash.
static void keepTally(const td_step *step) {
    Tally tally = TD_GET(step->world, TD_ROOT, Tally);
    TD_EACH_EVENT(step, it, td_contact, contact) {
        tally.gates += contact->sensor;
        tally.contacts++;
        tally.points = td_v3_add(tally.points, td_v3_add(contact->point, contact->normal));
    }
    td_vec3 above = {0.1f, 40, -10};
    td_vec3 down = {0, -1, 0};
    tally.distances += td_cast_ray(step->world, above, down, 50, NULL).distance;
    tally.distances +=
        td_cast_shape(step->world, TD_VOLUME(.extent = {1, 1, 1}, .position = above), down, 50, NULL)
            .distance;
    TD_PUT(step->world, TD_ROOT, Tally, tally);
}

TD_PLUGIN(paddles_plugin, b, .name = "paddles", .description = "Turns paddles at a random rate.") {
    TD_LIST_TRAIT(b, Paddle);
    TD_LIST_TRAIT(b, Tally);
    TD_SYSTEM(b, TD_MOTION, turnPaddles);
    TD_SYSTEM(b, TD_RULES, keepTally);
}

static void add_models(tdi_writer *content) {
    static const td_vec3 gem[] = {
        {0, 0, 0}, {0.4f, 0.3f, 0}, {-0.3f, 0.4f, 0.3f}, {-0.2f, 0.35f, -0.4f}, {0.1f, 0.9f, 0}};
    static const td_vec3 mound[] = {{0, 0.4f, 0}, {-3, 0, -3}, {-3, 0, 3}, {3, 0, 3}, {3, 0, -3}};
    static const uint32_t slopes[][3] = {{0, 1, 2}, {0, 2, 3}, {0, 3, 4}, {0, 4, 1}};
    tdi_content_begin(content);
    tdi_content_add_model(content, &(tdi_model){.name = "gem"},
                          &(tdi_geometry){.hull = {(const void *)gem, sizeof gem}});
    tdi_content_add_model(content, &(tdi_model){.name = "mound"},
                          &(tdi_geometry){.vertices = {(const void *)mound, sizeof mound},
                                          .triangles = {(const void *)slopes, sizeof slopes}});
}

static void pile(td_scene *s) {
    const td_collider_shape shapes[] = {TD_COLLIDER_BOX, TD_COLLIDER_SPHERE, TD_COLLIDER_CAPSULE,
                                        TD_COLLIDER_CYLINDER, TD_COLLIDER_HULL};
    for (int i = 0; i < PILE; i++) {
        TD_ENTITY(s, .position = {0.3f * (i % 3 - 1), 1.5f + 1.1f * i, 0.2f * (i % 5 - 2)}, .model = "gem",
                  .collider = TD_COLLIDER(.shape = shapes[i % 5], .kind = TD_DYNAMIC, .size = {0.7f, 1, 0.7f},
                                          .restitution = 0.3f)) {
        }
    }
}

static void yard(td_scene *s) {
    TD_ENTITY(s, .key = "floor", .position = {0, -0.5f, 0}, .collider = TD_COLLIDER(.size = {200, 1, 200})) {
    }
    TD_ENTITY(s, .key = "start") {
        TD_USE(s, td_character_spawn, .model = "");
    }
    TD_ENTITY(s, .key = "ball", .position = BALL_START,
              .collider = TD_COLLIDER(.shape = TD_COLLIDER_SPHERE, .kind = TD_DYNAMIC)) {
    }
    TD_ENTITY(s, .key = "kerb", .position = {0, 0.15f, -5}, .collider = TD_COLLIDER(.size = {6, 0.3f, 1})) {
    }
    TD_ENTITY(s, .key = "paddle", .position = {2, 0.5f, -10},
              .collider = TD_COLLIDER(.kind = TD_KINEMATIC, .size = {4, 1, 0.3f})) {
        TD_USE(s, Paddle, .angle = 0);
    }
    TD_ENTITY(s, .key = "gate", .position = {0, 1, -3.5f},
              .collider = TD_COLLIDER(.size = {4, 2, 0.5f}, .sensor = true, .label = "gate")) {
    }
    TD_ENTITY(s, .key = "mound", .position = {0, 0, -10}, .model = "mound",
              .collider = TD_COLLIDER(.shape = TD_COLLIDER_MESH)) {
    }
    TD_ENTITY(s, .key = "pile", .position = {0, 0, -10}) {
        pile(s);
    }
}

static void list_parts(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, paddles_plugin);
    TD_SCENE(b, yard);
}

// Runs straight at the ball, the kerb and the pile, then in a circle, with a jump now and then.
static bool play(td_world *world, td_error *error) {
    td_submit_join(world, PLAYER, NULL, 0);
    for (int step = 0; step < STEPS; step++) {
        float yaw = step < 150 ? 0 : (float)((step - 150) % 200) / 32 - 3;
        td_submit_input(world, PLAYER,
                        TD_PROPS(td_input, .moveZ = -1, .yaw = yaw, .jump = step % 110 == 109));
        if (!td_world_step(world, error)) {
            return false;
        }
    }
    return true;
}

// The hash of a run in which nothing moved would prove nothing.
static bool check_it_moved(td_world *world, td_error *error) {
    td_entity character = TD_GET(world, td_seat(world, PLAYER), td_player).body;
    td_vec3 feet = TD_GET(world, character, td_transform).position;
    td_vec3 ball = TD_GET(world, td_find_place(world, "ball"), td_transform).position;
    td_vec3 top = TD_GET(world, td_find_place(world, "pile/23"), td_transform).position;
    if (feet.z > -3 || feet.y < -0.1f) {
        return td_fail(error, TD_BAD_DATA, "the character did not walk across the floor");
    }
    if (ball.x == BALL_START.x) {
        return td_fail(error, TD_BAD_DATA, "nothing pushed the ball");
    }
    if (TD_GET(world, TD_ROOT, Tally).gates < 2) {
        return td_fail(error, TD_BAD_DATA, "nothing went through the gate");
    }
    return (top.y > 0.2f && top.y < 3) ||
           td_fail(error, TD_BAD_DATA, "the pile did not come down on the floor");
}

int main(void) {
    td_error error;
    tdi_writer content = {.allocator = &(td_allocator){0}};
    add_models(&content);
    td_game *game = td_game_create(TD_GAME_DEF(list_parts), &error);
    td_world *world = game ? td_world_create(TD_WORLD_DEF(.game = game, .scene = "yard", .seed = 7,
                                                          .content = tdi_written(&content)),
                                             &error)
                           : NULL;
    if (!world || !play(world, &error) || !check_it_moved(world, &error) || !check_columns(&error)) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    printf("%016" PRIx64 "\n", td_world_hash(world));
    td_world_destroy(world);
    td_game_destroy(game);
    tdi_writer_free(&content);
    return EXIT_SUCCESS;
}
