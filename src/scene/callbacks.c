// Running the callbacks that a scene gave with TD_ON.
#include "scene/mount.h"
#include "step/runtime.h"

#include <string.h>

typedef struct kept_node {
    td_entity entity;
    const tdi_node *node;
    tdi_declaration *declaration; // Keeps `node` alive.
    uint64_t turn;
} kept_node;

// It points into the game's code, so a reload leaves it behind. A client's step numbers can leap, so age is
// counted in turns: the steps in which something was kept.
typedef struct keepsakes {
    TDI_ARRAY(kept_node) nodes;
    int64_t step;
    uint64_t turn;
} keepsakes;

static void release_before(keepsakes *kept, uint64_t turn) {
    uint32_t had = kept->nodes.count;
    kept->nodes.count = 0;
    for (uint32_t i = 0; i < had; i++) {
        if (kept->nodes.items[i].turn < turn) {
            tdi_release(kept->nodes.items[i].declaration);
        } else {
            kept->nodes.items[kept->nodes.count++] = kept->nodes.items[i];
        }
    }
}

static void destroy(td_world *world, void *state) {
    keepsakes *kept = state;
    release_before(kept, UINT64_MAX);
    TDI_FREE_ARRAY(&world->allocator, &kept->nodes);
}

static const tdi_attachment_kind keepsakes_kind = {
    .name = "callbacks", .size = sizeof(keepsakes), .destroy = destroy};

void td_keep_callbacks(const td_step *step, td_entity entity) {
    td_world *world = step->world;
    keepsakes *kept = tdi_attach(world, &keepsakes_kind);
    if (!kept) {
        return;
    }
    if (kept->step != step->number) {
        kept->step = step->number;
        release_before(kept, kept->turn++);
    }
    kept_node added = {.entity = entity, .turn = kept->turn};
    added.node = tdi_node_of(world, entity, &added.declaration);
    if (!added.node ||
        !(TDI_PUSH(&world->allocator, &kept->nodes, added) || tdi_world_out_of_memory(world))) {
        tdi_release(added.declaration);
    }
}

static kept_node last_kept(td_world *world, td_entity entity) {
    const keepsakes *kept = tdi_attached(world, &keepsakes_kind);
    for (uint32_t i = kept ? kept->nodes.count : 0; i-- > 0;) {
        if (td_same(kept->nodes.items[i].entity, entity)) {
            return kept->nodes.items[i];
        }
    }
    return (kept_node){0};
}

// Returns whether the node had any.
static bool run_callbacks(const td_step *step, kept_node from, const tdi_trait *trait, const char *name) {
    bool has_any = false;
    tdi_retain(from.declaration);
    for (const tdi_feature *feature = from.node ? from.node->features : NULL; feature;
         feature = feature->next) {
        if (feature->kind == TDI_FEATURE_CALLBACK && feature->trait == trait &&
            strcmp(feature->text, name) == 0) {
            feature->callback(step, from.entity);
            has_any = true;
        }
    }
    tdi_release(from.declaration);
    return has_any;
}

void td_notify(const td_step *step, td_entity entity, const td_trait *trait, const char *name) {
    td_world *world = step->world;
    if (world->scope != TDI_SCOPE_CLIENT) {
        td_world_fail(world, TD_BAD_CALL, "only a Client system may run a callback");
        return;
    }
    const tdi_store *store = tdi_store_of(world, trait);
    if (!store) {
        return;
    }
    td_error error;
    if (!tdi_game_callback(tdi_runtime_of(world)->game, store->trait, name, &error)) {
        tdi_world_keep(world, &error);
        return;
    }
    kept_node present = {.entity = entity};
    present.node = tdi_node_of(world, entity, &present.declaration);
    if (!run_callbacks(step, present, store->trait, name)) {
        run_callbacks(step, last_kept(world, entity), store->trait, name);
    }
    tdi_release(present.declaration);
}
