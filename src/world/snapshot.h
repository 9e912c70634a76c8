// What the world needs of its snapshots.
#pragma once

#include <tandem/snapshot.h>

// Marks the blobs that the snapshot holds, and returns how many cells that took.
size_t tdi_snapshot_mark_blobs(const td_snapshot *snapshot);
