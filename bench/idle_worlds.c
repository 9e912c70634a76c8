// The resident memory of the yard's world as it is while its room is awake, with the balls at rest.
// Prints {"kib": number}, the mean over 200 worlds.
#include "harness.h"
#include "require.h"

#include <tandem/tandem.h>

enum { WORLDS = 200, STEPS_TO_SETTLE = 5 * TD_STEPS_PER_SECOND };

static td_world *open_settled(const td_game *game) {
    td_error error;
    td_world *world =
        td_world_create(TD_WORLD_DEF(.game = game, .scene = "yard", .role = TD_ROLE_ROOM), &error);
    require(world, &error);
    for (int i = 0; i < STEPS_TO_SETTLE; i++) {
        require(td_world_step(world, &error), &error);
    }
    return world;
}

int main(void) {
    td_error error;
    td_game *game = td_game_create(td_game_entry(), &error);
    require(game, &error);

    // The first world brings in the code, which all share.
    td_world *worlds[1 + WORLDS] = {open_settled(game)};
    long before = bench_memory_kib("VmRSS:");
    for (int i = 1; i <= WORLDS; i++) {
        worlds[i] = open_settled(game);
    }
    printf("{\"kib\": %.1f}\n", (double)(bench_memory_kib("VmRSS:") - before) / WORLDS);

    for (int i = 0; i <= WORLDS; i++) {
        td_world_destroy(worlds[i]);
    }
    td_game_destroy(game);
    return 0;
}
