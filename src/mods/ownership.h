// The ownership rule. Every verb that takes an entity or a player asks here, each time.
#pragma once

#include "mods/tenant.h"

typedef enum tdi_right {
    TDI_TO_ACCESS,  // get-component and set-component
    TDI_TO_DESCEND, // part
    TDI_TO_NAME,    // set-id
    TDI_TO_DESPAWN,
    TDI_TO_POSSESS, // control and release
} tdi_right;

// `row` is for TDI_TO_ACCESS. Each of these two refuses the call if it returns false.
bool tdi_mod_may(const tdi_tenant *tenant, tdi_right right, td_entity entity, const tdi_mod_row *row,
                 tdi_call *call);
bool tdi_mod_may_find_body(const tdi_tenant *tenant, uint32_t player, tdi_call *call);

// The first entity of the archetype, prefab or model that an entity belongs to. Often that is the entity
// itself.
td_entity tdi_whole_of(td_world *world, td_entity entity);

// The parts of what was despawned stay in the world until the step ends, but not for mods.
bool tdi_exists_for_mods(td_world *world, td_entity entity);

// Returns false.
bool tdi_refuse_call(tdi_call *call, tdi_refusal_code code, const char *format, ...) TD_PRINTF(3, 4);
