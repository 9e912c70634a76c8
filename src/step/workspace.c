// Blocks of memory that systems keep between steps, and that snapshots hold.
#include "base/hash.h"
#include "step/runtime.h"
#include "world/attachment.h"

#include <string.h>

typedef struct workspace {
    uint64_t key;
    size_t size;
    void *bytes;
    uint64_t edition; // Two copies of one edition hold the same bytes. Edition 0 is all zeros.
} workspace;

// Spaces are never removed, so a snapshot's line up with the first of the world's.
typedef struct workspaces {
    TDI_ARRAY(workspace) spaces;
    uint64_t editions;
} workspaces;

static void destroy(td_world *world, void *state) {
    workspaces *all = state;
    for (uint32_t i = 0; i < all->spaces.count; i++) {
        tdi_free(&world->allocator, all->spaces.items[i].bytes);
    }
    TDI_FREE_ARRAY(&world->allocator, &all->spaces);
}

static bool add_space(td_world *world, workspaces *all, uint64_t key, size_t size) {
    workspace added = {key, size, tdi_alloc(&world->allocator, size), 0};
    if (!added.bytes || !TDI_PUSH(&world->allocator, &all->spaces, added)) {
        tdi_free(&world->allocator, added.bytes);
        return false;
    }
    return true;
}

static void copy_space(workspace *to, const workspace *from) {
    if (to->edition != from->edition && from->bytes) {
        memcpy(to->bytes, from->bytes, to->size);
    } else if (to->edition != from->edition) {
        memset(to->bytes, 0, to->size);
    }
    to->edition = from->edition;
}

static bool save(td_world *world, void *state, void *saved) {
    const workspaces *live = state;
    workspaces *copy = saved;
    for (uint32_t i = 0; i < live->spaces.count; i++) {
        const workspace *space = &live->spaces.items[i];
        if (i == copy->spaces.count && !add_space(world, copy, space->key, space->size)) {
            return false;
        }
        copy_space(&copy->spaces.items[i], space);
    }
    return true;
}

static bool restore(td_world *world, void *state, const void *saved) {
    (void)world;
    workspaces *live = state;
    const workspaces *copy = saved;
    for (uint32_t i = 0; i < live->spaces.count; i++) {
        copy_space(&live->spaces.items[i], i < copy->spaces.count ? &copy->spaces.items[i] : &(workspace){0});
    }
    return true;
}

static const tdi_attachment_kind workspaces_kind = {.name = "workspaces",
                                                    .size = sizeof(workspaces),
                                                    .destroy = destroy,
                                                    .saved_size = sizeof(workspaces),
                                                    .save = save,
                                                    .restore = restore,
                                                    .discard = destroy};

void *td_workspace(td_referee *referee, const char *name, size_t size) {
    td_world *world = td_referee_world(referee);
    workspaces *all = tdi_attach(world, &workspaces_kind);
    if (!all) {
        return NULL;
    }
    uint64_t key = tdi_hash_text(name, size);
    uint32_t i = 0;
    while (i < all->spaces.count && all->spaces.items[i].key != key) {
        i++;
    }
    if (i == all->spaces.count && !add_space(world, all, key, size)) {
        tdi_world_out_of_memory(world);
        return NULL;
    }
    all->spaces.items[i].edition = ++all->editions;
    return all->spaces.items[i].bytes;
}
