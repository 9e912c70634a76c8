// Steps the pile, and prints its hash.
#include "pile.h"

#include <inttypes.h>
#include <stdio.h>

int main(void) {
    td_error error = {0};
    td_game *game = td_game_create(td_game_entry(), &error);
    td_world *world = game ? td_world_create(TD_WORLD_DEF(.game = game, .scene = "pile"), &error) : NULL;
    bool ok = world && TD_SET(world, td_spawn(world), Tally, .steps = 5, .note = "mine");
    for (int i = 0; ok && i < STEPS; i++) {
        ok = td_world_step(world, &error);
    }
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%016" PRIx64 "\n", td_world_hash(world));
    td_world_destroy(world);
    td_game_destroy(game);
    return 0;
}
