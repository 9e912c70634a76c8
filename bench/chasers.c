// Row C1: `chasers TIMES` has that many times 200 chasers among 150 walls, after four players who run about,
// on that many times the ground. Prints the CPU time of a step, in milliseconds, and the memory.
#include "meters.h"
#include "require.h"

#include <stdio.h>
#include <tandem/plugins/behaviours.h>
#include <tandem/tandem.h>

enum { CHASERS = 200, WALLS = 150, PLAYERS = 4, STEPS = 1800 };

static int times;

// Spreads things evenly, `count` of them within `radius`.
static td_vec3 scatter(int i, int count, float radius, float height) {
    float distance = radius * __builtin_sqrtf(((float)i + 1) / (float)count), angle = 2.39996f * (float)i;
    return td_v3(distance * td_cos(angle), height, distance * td_sin(angle));
}

static void thicket(td_scene *s) {
    TD_ENTITY(s, .position = {0, -0.5f, 0}, .collider = TD_COLLIDER(.size = {400, 1, 400})) {
    }
    for (int i = 0; i < times * WALLS; i++) {
        TD_ENTITY(s, .position = scatter(i, WALLS, 35, 1), .rotation = td_quat_from_yaw(1.7f * (float)i),
                  .collider = TD_COLLIDER(.size = {4, 2, 0.4f})) {
        }
    }
    for (int i = 0; i < times * PLAYERS; i++) {
        TD_ENTITY(s, .position = scatter(i, PLAYERS, 20, 0)) {
            TD_USE(s, td_character_spawn);
        }
    }
    for (int i = 0; i < times * CHASERS; i++) {
        TD_ENTITY(s, .position = scatter(i, CHASERS, 33, 0)) {
            TD_USE(s, td_chase, .range = 100);
        }
    }
}

static void list_parts(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, td_behaviours_plugin);
    TD_SCENE(b, thicket);
}

int main(int argc, char **argv) {
    times = argc == 2 ? (int)strtol(argv[1], NULL, 10) : 0;
    require(times > 0, &(td_error){.message = "usage: chasers TIMES"});
    uint32_t players = (uint32_t)times * PLAYERS;
    td_error error;
    td_game *game = td_game_create(TD_GAME_DEF(list_parts), &error);
    require(game, &error);
    td_world *world = td_world_create(TD_WORLD_DEF(.game = game, .scene = "thicket"), &error);
    require(world, &error);
    for (uint32_t player = 1; player <= players; player++) {
        td_submit_join(world, player, NULL, 0);
    }
    double total = 0, worst = 0;
    for (int step = 0; step < STEPS; step++) {
        for (uint32_t player = 1; player <= players; player++) {
            float turn = (float)step / 120 + (float)player;
            td_submit_input(world, player, TD_PROPS(td_input, .moveX = td_cos(turn), .moveZ = td_sin(turn)));
        }
        double start = cpu_ms();
        require(td_world_step(world, &error), &error);
        double took = cpu_ms() - start;
        total += took;
        worst = took > worst ? took : worst;
    }
    printf("{\"meanMs\": %.3f, \"worstMs\": %.3f, \"mib\": %.2f}\n", total / STEPS, worst, heap_mib());
    td_world_destroy(world);
    td_game_destroy(game);
}
