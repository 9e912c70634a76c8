// Running a step twice, or two worlds side by side, to find the system in which they part.
#include "step/difference.h"
#include "step/runtime.h"
#include "world/image.h"

#include <tandem/snapshot.h>

// ---- Two worlds

static void compare(td_world *a, td_world *b, const char *stage, td_difference *difference) {
    if (!difference->found && td_world_hash(a) != td_world_hash(b)) {
        tdi_describe_difference(a, b, stage, difference);
    }
}

bool td_step_together(td_world *a, td_world *b, td_difference *difference, td_error *error) {
    const td_game *game_a = tdi_runtime_of(a)->game;
    const td_game *game_b = tdi_runtime_of(b)->game;
    *difference = (td_difference){0};
    compare(a, b, "start", difference);
    // Stages of one name run together. One that only one game has runs alone, in its turn.
    uint32_t next_b = 0;
    for (uint32_t stage = 0; stage < tdi_stage_count(game_a); stage++) {
        const char *name = tdi_stage_name(game_a, stage);
        uint32_t twin = tdi_find_stage(game_b, name);
        for (; twin != TDI_ABSENT && next_b < twin; next_b++) {
            tdi_run_stage(b, next_b);
            compare(a, b, tdi_stage_name(game_b, next_b), difference);
        }
        tdi_run_stage(a, stage);
        if (twin == next_b) {
            tdi_run_stage(b, next_b++);
        }
        compare(a, b, name, difference);
    }
    bool is_b_well = td_world_check(b, error);
    return td_world_check(a, error) && is_b_well;
}

// ---- One world, twice

// The first run is kept after each stage, since what made it differ may never happen again.
typedef struct checkpoint {
    td_snapshot *snapshot;
    uint64_t hash;
} checkpoint;

// The start of the step, then one for each stage. The world frees the snapshots.
typedef TDI_ARRAY(checkpoint) checkpoints;

static void destroy_checkpoints(td_world *world, void *state) {
    TDI_FREE_ARRAY(&world->allocator, (checkpoints *)state);
}

static const tdi_attachment_kind checkpoints_kind = {
    .name = "twice", .size = sizeof(checkpoints), .destroy = destroy_checkpoints};

static bool keep(td_world *world, checkpoint *at, td_error *error) {
    at->hash = td_world_hash(world);
    if (at->snapshot) {
        return td_snapshot_save(at->snapshot, error);
    }
    at->snapshot = td_snapshot_create(world, error);
    return at->snapshot != NULL;
}

// Runs the step unrecorded, and goes back to its start.
static bool rehearse(td_world *world, checkpoint *kept, uint32_t stages, td_error *error) {
    tdi_runtime *runtime = tdi_runtime_of(world);
    if (!keep(world, &kept[0], error)) {
        return false;
    }
    td_sink recording = runtime->recording;
    td_error fault = world->fault;
    td_sink warnings = runtime->warnings;
    runtime->recording = runtime->warnings = (td_sink){0};
    bool is_kept = true;
    for (uint32_t stage = 0; stage < stages; stage++) {
        tdi_run_stage(world, stage);
        is_kept = is_kept && keep(world, &kept[1 + stage], error);
    }
    runtime->recording = recording;
    runtime->warnings = warnings;
    world->fault = fault;
    return td_snapshot_restore(kept[0].snapshot, error) && is_kept;
}

// Compares the first run at `stage` with the second's image, and leaves the world where it was.
static bool explain(td_world *world, checkpoint *kept, uint32_t stage, const tdi_writer *second,
                    td_difference *difference, td_error *error) {
    const td_game *game = tdi_runtime_of(world)->game;
    td_world *mirror = second->failed ? NULL : tdi_world_mirror(game, tdi_written(second), error);
    bool is_rewound =
        mirror && keep(world, &kept[0], error) && td_snapshot_restore(kept[1 + stage].snapshot, error);
    if (is_rewound) {
        tdi_describe_difference(world, mirror, tdi_stage_name(game, stage), difference);
    }
    td_world_destroy(mirror);
    return is_rewound ? td_snapshot_restore(kept[0].snapshot, error) : tdi_out_of_memory(error);
}

bool td_step_twice(td_world *world, td_difference *difference, td_error *error) {
    *difference = (td_difference){0};
    uint32_t stages = tdi_stage_count(tdi_runtime_of(world)->game);
    checkpoints *kept = tdi_attach(world, &checkpoints_kind);
    if (!kept || !TDI_RESERVE(&world->allocator, kept, 1 + stages)) {
        return tdi_out_of_memory(error);
    }
    if (!rehearse(world, kept->items, stages, error)) {
        return false;
    }
    uint32_t parted = TDI_ABSENT;
    tdi_writer second = {.allocator = &world->allocator};
    for (uint32_t stage = 0; stage < stages; stage++) {
        tdi_run_stage(world, stage);
        if (parted == TDI_ABSENT && td_world_hash(world) != kept->items[1 + stage].hash) {
            parted = stage;
            tdi_image_write(world, &second);
        }
    }
    bool is_explained =
        parted == TDI_ABSENT || explain(world, kept->items, parted, &second, difference, error);
    tdi_writer_free(&second);
    return is_explained && td_world_check(world, error);
}
