#include "schema/blobs.h"

#include "base/hash.h"

#include <string.h>

enum { SMALLEST_CLASS = 32, LEAST_WORTH_SWEEPING = 4096 };

typedef struct tdi_blob {
    struct tdi_blob *next; // In its bucket, or among the spares.
    uint64_t hash;
    uint32_t size;
    bool is_marked;
    char content[];
} tdi_blob;

static tdi_blob *blob_of(const char *content) {
    return (tdi_blob *)(void *)((char *)content - offsetof(tdi_blob, content));
}

td_bytes tdi_blob_bytes(const char *blob) {
    return (td_bytes){(const uint8_t *)blob, blob_of(blob)->size};
}

uint64_t tdi_blob_hash(const char *blob) {
    return blob_of(blob)->hash;
}

void tdi_blob_mark(const char *blob) {
    blob_of(blob)->is_marked = true;
}

static size_t footprint(size_t size) {
    return offsetof(tdi_blob, content) + size + 1;
}

// Class k holds blobs of up to SMALLEST_CLASS << k bytes. TDI_BLOB_CLASSES means too large for any.
static uint32_t class_of(size_t size) {
    uint32_t k = 0;
    while (k < TDI_BLOB_CLASSES && footprint(size) > (size_t)SMALLEST_CLASS << k) {
        k++;
    }
    return k;
}

static void link_blob(tdi_blob **list, tdi_blob *blob) {
    blob->next = *list;
    *list = blob;
}

static bool grow_buckets(tdi_blobs *blobs) {
    uint32_t count = blobs->bucket_count ? blobs->bucket_count * 2 : 16;
    tdi_blob **buckets = (tdi_blob **)tdi_alloc(blobs->allocator, count * sizeof(tdi_blob *));
    if (!buckets) {
        return false;
    }
    for (uint32_t i = 0; i < blobs->bucket_count; i++) {
        for (tdi_blob *blob = blobs->buckets[i], *next; blob; blob = next) {
            next = blob->next;
            link_blob(&buckets[blob->hash & (count - 1)], blob);
        }
    }
    tdi_free(blobs->allocator, (void *)blobs->buckets);
    blobs->buckets = buckets;
    blobs->bucket_count = count;
    return true;
}

static tdi_blob *allocate(tdi_blobs *blobs, size_t size) {
    uint32_t k = class_of(size);
    if (k == TDI_BLOB_CLASSES) {
        return tdi_resize(blobs->allocator, NULL, footprint(size));
    }
    tdi_blob *spare = blobs->spare[k];
    if (!spare) {
        return tdi_resize(blobs->allocator, NULL, (size_t)SMALLEST_CLASS << k);
    }
    blobs->spare[k] = spare->next;
    return spare;
}

const char *tdi_blob_intern(tdi_blobs *blobs, td_bytes content) {
    const void *data = content.size ? (const void *)content.data : "";
    uint64_t hash = tdi_hash(data, content.size, 0);
    tdi_blob *blob = blobs->count ? blobs->buckets[hash & (blobs->bucket_count - 1)] : NULL;
    for (; blob; blob = blob->next) {
        if (blob->hash == hash && blob->size == content.size &&
            memcmp(blob->content, data, content.size) == 0) {
            return blob->content;
        }
    }
    if (content.size > INT32_MAX || (blobs->count == blobs->bucket_count && !grow_buckets(blobs))) {
        return NULL;
    }
    blob = allocate(blobs, content.size);
    if (!blob) {
        return NULL;
    }
    *blob = (tdi_blob){.hash = hash, .size = (uint32_t)content.size};
    memcpy(blob->content, data, content.size);
    blob->content[content.size] = 0;
    link_blob(&blobs->buckets[hash & (blobs->bucket_count - 1)], blob);
    blobs->count++;
    blobs->bytes += footprint(content.size);
    return blob->content;
}

bool tdi_blobs_want_sweep(const tdi_blobs *blobs, size_t cost) {
    return blobs->bytes > 2 * blobs->bytes_after_sweep + cost + LEAST_WORTH_SWEEPING;
}

static void release(tdi_blobs *blobs, tdi_blob *blob) {
    blobs->count--;
    blobs->bytes -= footprint(blob->size);
    uint32_t k = class_of(blob->size);
    if (k == TDI_BLOB_CLASSES) {
        tdi_free(blobs->allocator, blob);
    } else {
        link_blob(&blobs->spare[k], blob);
    }
}

void tdi_blobs_sweep(tdi_blobs *blobs) {
    for (uint32_t i = 0; i < blobs->bucket_count; i++) {
        for (tdi_blob **link = &blobs->buckets[i]; *link;) {
            tdi_blob *blob = *link;
            if (blob->is_marked) {
                blob->is_marked = false;
                link = &blob->next;
            } else {
                *link = blob->next;
                release(blobs, blob);
            }
        }
    }
    blobs->bytes_after_sweep = blobs->bytes;
}

void tdi_blobs_free(tdi_blobs *blobs) {
    tdi_blobs_sweep(blobs);
    for (uint32_t k = 0; k < TDI_BLOB_CLASSES; k++) {
        for (tdi_blob *blob = blobs->spare[k], *next; blob; blob = next) {
            next = blob->next;
            tdi_free(blobs->allocator, blob);
        }
    }
    tdi_free(blobs->allocator, (void *)blobs->buckets);
    *blobs = (tdi_blobs){.allocator = blobs->allocator};
}
