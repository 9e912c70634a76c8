#include "physics/space.h"

#include "world/attachment.h"

#include <tandem/step.h>

typedef struct saved_space {
    tdi_rapier *rapier;
    tdi_layer_table layers;
} saved_space;

static void destroy_space(td_world *world, void *state) {
    (void)world;
    tdi_rapier_destroy(((tdi_space *)state)->rapier);
}

static bool save_space(td_world *world, void *state, void *copy) {
    (void)world;
    const tdi_space *space = state;
    saved_space *saved = copy;
    tdi_rapier_destroy(saved->rapier);
    *saved = (saved_space){tdi_rapier_copy(space->rapier), space->layers};
    return true;
}

static bool restore_space(td_world *world, void *state, const void *copy) {
    (void)world;
    tdi_space *space = state;
    const saved_space *saved = copy;
    tdi_rapier_destroy(space->rapier);
    *space = (tdi_space){.rapier = tdi_rapier_copy(saved->rapier), .layers = saved->layers};
    return true;
}

static void discard_saved(td_world *world, void *copy) {
    (void)world;
    tdi_rapier_destroy(((saved_space *)copy)->rapier);
}

// A copy has none of Rapier's room to work.
static void trim_space(td_world *world, void *state) {
    (void)world;
    tdi_space *space = state;
    tdi_rapier *roomy = space->rapier;
    space->rapier = tdi_rapier_copy(roomy);
    tdi_rapier_destroy(roomy);
}

// It has no image, since Rapier's state never leaves the process: after a reload the traits rebuild it.
static const tdi_attachment_kind space_kind = {.name = "physics",
                                               .size = sizeof(tdi_space),
                                               .destroy = destroy_space,
                                               .saved_size = sizeof(saved_space),
                                               .save = save_space,
                                               .restore = restore_space,
                                               .discard = discard_saved,
                                               .trim = trim_space};

tdi_space *tdi_space_of(const td_world *world) {
    tdi_space *space = tdi_attached(world, &space_kind);
    return space && space->rapier ? space : NULL;
}

tdi_space *tdi_open_space(td_world *world) {
    tdi_space *space = tdi_attach(world, &space_kind);
    if (space && !space->rapier) {
        space->rapier = tdi_rapier_create(1.0F / TD_STEPS_PER_SECOND);
    }
    return space;
}

size_t tdi_space_weight(const td_world *world) {
    const tdi_space *space = tdi_space_of(world);
    return space ? tdi_rapier_weight(space->rapier) : 0;
}

void tdi_keep_lowest(void *context, uint64_t id, uint32_t role) {
    (void)role;
    tdi_lowest *list = context;
    td_entity entity = tdi_entity_of_body(id);
    uint32_t at = list->count < list->capacity ? list->count : list->capacity;
    for (; at > 0 && list->found[at - 1].index > entity.index; at--) {
        if (at < list->capacity) {
            list->found[at] = list->found[at - 1];
        }
    }
    if (at < list->capacity) {
        list->found[at] = entity;
    }
    list->count++;
}
