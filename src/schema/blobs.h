// A world's strings and lists. Each distinct content is held once and never changes, so a cell is a pointer
// and equal cells have equal pointers. Blobs that nothing refers to are swept between steps.
#pragma once

#include "base/memory.h"

#define TDI_BLOB_CLASSES 8

// Starts as `{.allocator = ...}`.
typedef struct tdi_blobs {
    const td_allocator *allocator;
    struct tdi_blob **buckets;
    uint32_t bucket_count, count;
    size_t bytes, bytes_after_sweep;
    struct tdi_blob *spare[TDI_BLOB_CLASSES]; // Swept small blobs by size, for reuse.
} tdi_blobs;

// The blob with this content, followed by a zero byte. NULL when memory runs out.
const char *tdi_blob_intern(tdi_blobs *blobs, td_bytes content);

td_bytes tdi_blob_bytes(const char *blob);
uint64_t tdi_blob_hash(const char *blob);

// Whether enough has been added since the last sweep to pay for another.
bool tdi_blobs_want_sweep(const tdi_blobs *blobs, size_t cost);

// Sweeping frees each blob that was not marked since the last sweep.
void tdi_blob_mark(const char *blob);
void tdi_blobs_sweep(tdi_blobs *blobs);

void tdi_blobs_free(tdi_blobs *blobs);
