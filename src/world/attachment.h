// State that lives with a world but outside its traits: the step's, the scene's, the physics engine's.
#pragma once

#include "world/movables.h"
#include "world/world.h"

// Every function but `destroy` may be NULL. An attachment without `save` is not rewound by a restore.
typedef struct tdi_attachment_kind {
    const char *name;
    size_t size; // Of its state, which starts zeroed.
    void (*destroy)(td_world *world, void *state);

    // A snapshot's copy. `saved` is `saved_size` bytes that start zeroed, and is saved over again and again.
    // `restore` gets zeroed bytes if the attachment did not exist when the snapshot was saved. Both return
    // false when memory runs out. Every `prepare` runs before any `restore` and changes nothing that a step
    // sees, so that a restore which fails leaves the world as it was. `discard` frees what a copy holds.
    size_t saved_size;
    bool (*save)(td_world *world, void *state, void *saved);
    bool (*prepare)(td_world *world, void *state, const void *saved);
    bool (*restore)(td_world *world, void *state, const void *saved);
    void (*discard)(td_world *world, void *saved);

    // Its share of the world's hash.
    uint64_t (*hash)(td_world *world, void *state);

    // Its part of an image (world/image.h). What has none is rebuilt from the traits after a reload.
    void (*write_image)(td_world *world, void *state, tdi_writer *writer);
    bool (*read_image)(td_world *world, void *state, tdi_cursor *cursor);

    // Its parts of tdi_move_pieces and tdi_trim_world (world/movables.h).
    void (*move_pieces)(void *state, tdi_mover mover);
    void (*trim)(td_world *world, void *state);
} tdi_attachment_kind;

typedef struct tdi_attachment {
    const tdi_attachment_kind *kind;
    void *state;
} tdi_attachment;

// The world's state of this kind, or NULL if it has none yet.
static inline void *tdi_attached(const td_world *world, const tdi_attachment_kind *kind) {
    for (uint32_t i = 0; i < world->attachments.count; i++) {
        if (world->attachments.items[i].kind == kind) {
            return world->attachments.items[i].state;
        }
    }
    return NULL;
}

// The same, made if need be. NULL, with an error kept, when memory runs out.
void *tdi_attach(td_world *world, const tdi_attachment_kind *kind);
