// Orders: the changes that mods make. An order is obeyed at once, between two steps, so that its giver learns
// the outcome. It is also recorded with the next step's commands, and a replay obeys it at the same point.
#pragma once

#include "base/bytes.h"

#include <tandem/draw.h>
#include <tandem/scene.h>

// On the first entity of what a mod spawned: that mod, the one whose archetype it is, and the archetype.
TD_TRAIT(tdi_modded, "tdModded", TD_SERVER_ONLY, TD_STRING(spawner, ""), TD_STRING(declarer, ""),
         TD_STRING(archetype, ""));

// A primitive that is drawn in the entity's td_material, and touches nothing.
TD_TRAIT(tdi_plain_shape, "tdShape", TD_ENUM(td_form, form, TD_FORM_BOX),
         TD_VEC3(size, 1, 1, 1, TD_RANGE(0.001, 10000, 0.1)));

// Stored in files: never renumber.
typedef enum tdi_order_kind {
    // `name` from `calls` or, without any, the prefab of that name. The props are a transform.
    TDI_ORDER_SPAWN = 1,
    TDI_ORDER_DESTROY,    // Whoever controls the entity is released first.
    TDI_ORDER_SET,        // It adds the trait if need be, and teleports a body that a player moves.
    TDI_ORDER_REMOVE,     // The props' trait.
    TDI_ORDER_PART,       // Makes the part `name` of the entity's model.
    TDI_ORDER_CONTROL,    // The player moves the entity, and their own body waits for them.
    TDI_ORDER_RELEASE,    // Whoever controls the entity goes back to their own body, if that is free.
    TDI_ORDER_HOMECOMING, // Undoes every control and release.
} tdi_order_kind;

typedef struct tdi_order {
    tdi_order_kind kind;
    uint32_t player;
    td_entity entity;
    const char *name;
    td_bytes calls; // Baked (scene/content.h).
    td_props props; // Of a named trait, with `passed` set or with every field.
} tdi_order;

// Obeys an order, and appends it to `obeyed`, which must go to tdi_submit_obeyed before the world steps.
// Returns what a spawn or a part made, or else the order's own entity. On failure it returns TD_NONE with the
// cause, and the world keeps no error.
td_entity tdi_give_order(td_world *world, const tdi_order *order, tdi_writer *obeyed, td_error *error);

// Lists their traits, and has replays obey them.
void tdi_list_orders(td_builder *b);
