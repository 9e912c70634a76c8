// Hashing a world, and saving and restoring it in memory. Each costs in proportion to what has changed.
#pragma once

#include "world.h"

/// A digest of the shared state: entity ids, every named trait that is not local, pending events, the step
/// number and the random stream. It does not depend on the platform or on how the state was reached.
/// Compare a client with its room field by field, never by hash.
TD_API uint64_t td_world_hash(td_world *world);

/// Everything that a step depends on. It belongs to one world and is no file format.
typedef struct td_snapshot td_snapshot;

/// Saves the world as it is now, between steps. Returns NULL if it cannot. A snapshot is destroyed
/// with its world, if not before.
TD_API td_snapshot *td_snapshot_create(td_world *world, td_error *error);

/// Saves the world again over what the snapshot held. If that fails it cannot be restored until saved again.
TD_API bool td_snapshot_save(td_snapshot *snapshot, td_error *error);

/// Puts the world back, between steps. Stepping on gives the hashes of the run that never stopped.
/// Handles made since the save belong to the abandoned run: the world will give them out again.
TD_API bool td_snapshot_restore(td_snapshot *snapshot, td_error *error);

TD_API void td_snapshot_destroy(td_snapshot *snapshot);
