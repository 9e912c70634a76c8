#include "room/stowage.h"

#include "files/disk.h"
#include "step/runtime.h"
#include "world/movables.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#define MOST_BYTES (2 << 20) // A few milliseconds' work.
#define QUICKEST_LEVEL 1

// What is packed is, for each piece, a byte that says whether there is one, and then its bytes.
static void *copy_out(void *writer, void *piece, size_t size) {
    if (((tdi_writer *)writer)->size + (piece ? size : 0) > MOST_BYTES) {
        ((tdi_writer *)writer)->failed = true;
    }
    tdi_put_u8(writer, piece != NULL);
    tdi_put(writer, piece, piece ? size : 0);
    return piece;
}

static void *discard(void *world, void *piece, size_t size) {
    (void)size;
    tdi_free(&((td_world *)world)->allocator, piece);
    return NULL;
}

typedef struct unpacking {
    const td_allocator *allocator;
    tdi_cursor cursor;
} unpacking;

static void *copy_in(void *context, void *piece, size_t size) {
    unpacking *from = context;
    if (tdi_take_u8(&from->cursor)) {
        piece = tdi_resize(from->allocator, NULL, size);
        if (piece) {
            tdi_take(&from->cursor, piece, size);
        } else {
            tdi_cursor_fail(&from->cursor);
        }
    }
    return piece;
}

// It is packed into a buffer for the worst case and then copied, so that the large one is freed whole.
static bool pack(tdi_stowage *stowage, td_bytes bytes) {
    size_t room = ZSTD_compressBound(bytes.size);
    void *buffer = malloc(room);
    size_t size = buffer ? ZSTD_compress(buffer, room, bytes.data, bytes.size, QUICKEST_LEVEL) : 0;
    void *packed = size && !ZSTD_isError(size) ? malloc(size) : NULL;
    if (packed) {
        *stowage = (tdi_stowage){memcpy(packed, buffer, size), size};
    }
    free(buffer);
    return packed != NULL;
}

void tdi_stow_world(tdi_stowage *stowage, td_world *world) {
    if (stowage->packed || tdi_runtime_of(world)->recording.write) {
        return;
    }
    tdi_writer whole = {.allocator = &tdi_heap};
    tdi_move_pieces(world, (tdi_mover){copy_out, &whole});
    bool is_packed = !whole.failed && pack(stowage, tdi_written(&whole));
    tdi_writer_free(&whole);
    if (is_packed) {
        tdi_move_pieces(world, (tdi_mover){discard, world});
        tdi_trim_world(world);
    }
}

bool tdi_unstow_world(tdi_stowage *stowage, td_world *world) {
    if (!stowage->packed) {
        return true;
    }
    size_t size = ZSTD_getFrameContentSize(stowage->packed, stowage->size);
    uint8_t *whole = malloc(size);
    bool ok = whole && ZSTD_decompress(whole, size, stowage->packed, stowage->size) == size;
    if (ok) {
        unpacking from = {&world->allocator, tdi_cursor_over((td_bytes){whole, size})};
        tdi_move_pieces(world, (tdi_mover){copy_in, &from});
        ok = !from.cursor.failed;
    }
    free(whole);
    if (ok) {
        tdi_stowage_free(stowage);
    } else {
        tdi_move_pieces(world, (tdi_mover){discard, world});
    }
    return ok;
}

void tdi_stowage_free(tdi_stowage *stowage) {
    free(stowage->packed);
    *stowage = (tdi_stowage){0};
}
