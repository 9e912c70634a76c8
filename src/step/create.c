// Making a world: afresh, from a running one, or from an image.
#include "base/hash.h"
#include "step/options.h"
#include "step/players.h"
#include "step/recording.h"
#include "step/runtime.h"
#include "world/image.h"

static td_world *empty_world(const td_world_def *def, td_error *error) {
    if (!def->game || (unsigned)def->role > TD_ROLE_CLIENT) {
        td_fail(error, TD_BAD_CALL, "a world's definition needs a game and a role");
        return NULL;
    }
    td_world *world = tdi_world_create(&def->game->schema, &def->allocator, error);
    tdi_runtime *runtime = world ? tdi_attach(world, &tdi_runtime_kind) : NULL;
    if (!runtime) {
        td_world_destroy(world);
        tdi_out_of_memory(error);
        return NULL;
    }
    const td_allocator *allocator = &world->allocator;
    *runtime = (tdi_runtime){
        .game = def->game,
        .content = def->content,
        .role = def->role,
        .local_player = def->local_player + (def->role == TD_ROLE_ALONE && !def->local_player),
        .referee = {world},
        .warnings = def->warnings,
        .shared_random = tdi_hash_u64(def->seed, 0),
        .client_random = tdi_hash_u64(def->seed, 1 + (uint64_t)def->local_player),
        .events.values.allocator = allocator,
        .earlier_events.values.allocator = allocator,
        .commands.allocator = allocator,
        .frame.allocator = allocator,
    };
    world->is_replica = def->role == TD_ROLE_CLIENT;
    return world;
}

static bool start(td_world *world, const td_world_def *def, td_bytes image, td_error *error) {
    const td_game *game = def->game;
    for (uint32_t i = 0; i < game->hooks.count; i++) {
        if (game->hooks.items[i]->open) {
            game->hooks.items[i]->open(world, def);
        }
    }
    tdi_prepare_options(world, image.size > 0);
    if (!td_world_check(world, error) || (image.size && !tdi_image_read(world, image, error))) {
        return false;
    }
    tdi_set_options(world);
    if (image.size && !world->is_replica) {
        tdi_give_new_inputs(world);
    }
    tdi_commit(world);
    return td_world_check(world, error) &&
           (!def->recording.write || tdi_record_start(world, def, image, error));
}

td_world *tdi_world_resume(const td_world_def *def, td_bytes image, td_error *error) {
    td_world_def own;
    tdi_copy_def(&own, sizeof own, def);
    if (image.size) {
        own.scene = NULL;
        own.scene_props = (td_props){0};
    }
    td_world *world = empty_world(&own, error);
    if (world && !start(world, &own, image, error)) {
        tdi_world_free(world);
        return NULL;
    }
    return world;
}

td_world *td_world_create(const td_world_def *def, td_error *error) {
    return tdi_world_resume(def, (td_bytes){0}, error);
}

td_world *td_world_migrate(td_world *world, const td_world_def *def, td_error *error) {
    td_world_def own;
    tdi_copy_def(&own, sizeof own, def);
    own.size = sizeof own;
    own.role = tdi_runtime_of(world)->role;
    own.local_player = tdi_runtime_of(world)->local_player;
    tdi_writer image = {.allocator = &world->allocator};
    tdi_image_write(world, &image);
    td_world *migrated = image.failed ? NULL : tdi_world_resume(&own, tdi_written(&image), error);
    if (image.failed) {
        tdi_out_of_memory(error);
    }
    tdi_writer_free(&image);
    return migrated;
}

td_world *tdi_world_mirror(const td_game *game, td_bytes image, td_error *error) {
    td_world *world = empty_world(TD_WORLD_DEF(.game = game, .allocator = game->def.allocator), error);
    if (world && !tdi_image_read(world, image, error)) {
        tdi_world_free(world);
        return NULL;
    }
    return world;
}

void td_world_destroy(td_world *world) {
    if (!world) {
        return;
    }
    if (world->attachments.count) {
        tdi_record_end(tdi_runtime_of(world));
    }
    tdi_world_free(world);
}
