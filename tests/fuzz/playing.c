// Using what a target has parsed.
#include "fuzz/target.h"
#include "scene/stage.h"

#include <tandem/tandem.h>

void play_in(td_world *world, int steps) {
    tdi_stage *stage = td_world_role(world) == TD_ROLE_ROOM ? NULL : tdi_stage_create(world, NULL);
    td_submit_join(world, 1, NULL, 0);
    for (int i = 0; i < steps; i++) {
        td_input input = honest_input(i);
        td_submit_input(world, 1, TD_WHOLE(td_input, input));
        td_world_step(world, NULL);
        if (stage && (i == 1 || i == steps - 1)) {
            tdi_stage_update(stage, NULL);
            tdi_stage_take_changes(stage);
        }
    }
    td_world_hash(world);
    tdi_stage_destroy(stage);
}

bool play_scene(td_bytes content, const char *scene, td_error *refusal) {
    td_world *world =
        td_world_create(TD_WORLD_DEF(.game = fairground_game(), .scene = scene, .content = content), refusal);
    bool is_made = world != NULL;
    if (is_made) {
        play_in(world, 8);
    }
    td_world_destroy(world);
    return is_made;
}
