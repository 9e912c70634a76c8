// Making a world and stepping it. A step is a pure function of the world and the commands submitted since
// the last one: the same inputs give the same bits with any compiler, natively and in WebAssembly.
#pragma once

#include "game.h"
#include "world.h"

#define TD_STEPS_PER_SECOND 60

/// Proof that the running step decides outcomes. A function that credits, damages or loads a scene takes
/// one, so code that only predicts or decorates cannot call it.
typedef struct td_referee td_referee;

/// What a system is told.
struct td_step {
    td_world *world;
    int64_t number;      ///< From 1. The room and its clients share it.
    float dt;            ///< Seconds.
    td_referee *referee; ///< NULL on a client, and in a Client system.
};

/// The world whose step yielded `referee`.
TD_API td_world *td_referee_world(td_referee *referee);

/// The `size` bytes that the world keeps under this name and size, for work that is too large for traits,
/// such as a search. Snapshots copy them, so they must hold no pointer. They are never hashed or sent, and
/// are zero at first and after a code reload. Ask again in each run of a system. NULL when memory runs out.
TD_API void *td_workspace(td_referee *referee, const char *name, size_t size);

/// A time as the nearest whole number of steps.
TD_API int64_t td_steps(float seconds);

// Randomness from the world's seeded stream. Client systems and clients draw from a stream of their own.

TD_API uint32_t td_random_bits(td_world *world);

/// From 0 to `bound` - 1, each as likely. A bound of 0 gives 0.
TD_API uint32_t td_random_below(td_world *world, uint32_t bound);

/// From `low` to `high`.
TD_API float td_random_between(td_world *world, float low, float high);

// ---- Worlds

typedef enum td_role {
    TD_ROLE_ALONE,  ///< Decides everything, and runs every system.
    TD_ROLE_ROOM,   ///< Runs Server and Both systems, and leaves client-owned entities to their clients.
    TD_ROLE_CLIENT, ///< Runs Both and Client systems over what a room streams to it.
} td_role;

typedef struct td_world_def {
    uint32_t size;
    const td_game *game;
    const char *scene;    ///< The scene to mount, or NULL for none. A client mounts the one its room names.
    td_props scene_props; ///< For that scene.
    td_bytes content;     ///< Baked JSON scenes and the model table. The bytes must outlive the world.
    uint64_t seed;
    td_role role;
    uint32_t local_player; ///< Whose screen this is. Played alone, 0 means player 1. Leave it 0 in a room.
    td_sink recording;     ///< If set, a replay is written to it as the world steps.
    td_allocator allocator;
    td_sink warnings; ///< If set, it gets each td_world_warn in one write, without a line end.
} td_world_def;

/// `td_world_create(TD_WORLD_DEF(.game = game, .scene = "street"), &error)`
#define TD_WORLD_DEF(...) TD_TEMPORARY_(td_world_def, .size = sizeof(td_world_def), __VA_ARGS__)

/// Makes a world at step 0 with its scene mounted, or returns NULL.
TD_API td_world *td_world_create(const td_world_def *def, td_error *error);

/// Makes a world for new code out of a running one, which is left as it was. Entities keep their handles,
/// traits and fields are matched by name, and the scene is reconciled by place. Of `def`, the scene, seed,
/// role and player are ignored: they carry over. Destroy the old world before unloading its code.
TD_API td_world *td_world_migrate(td_world *world, const td_world_def *def, td_error *error);

/// Ends the world's recording, and frees it with its readers and snapshots.
TD_API void td_world_destroy(td_world *world);

/// Applies the submitted commands, runs each phase's systems, then reconciles the scene. Returns false with
/// the first error that the world kept; the step has still run to its end.
TD_API bool td_world_step(td_world *world, td_error *error);

/// Tells the game's author of something that was put right for them. It goes to the world's `warnings`.
TD_API void td_world_warn(td_world *world, const char *format, ...) TD_PRINTF(2, 3);

/// The number of the running step or, between steps, of the last one.
TD_API int64_t td_world_step_number(const td_world *world);

TD_API td_role td_world_role(const td_world *world);

/// Whether this world is one that moves `entity`: always when played alone; a room, unless a client owns the
/// entity; a client, if it owns the entity, predicts it (td_predicted) or the entity is local. In a replayed
/// step only what is predicted moves. Both systems ask before they write.
TD_API bool td_simulates(td_world *world, td_entity entity);
