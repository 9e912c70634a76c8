// The host's side of wit/host.wit.
#pragma once

#include "mods/sandbox.h"

// Each call's context must be a tdi_tenant.
extern const tdi_imports tdi_mod_imports;

// The interface `entity`.
bool tdi_verb_spawn(tdi_call *call);
bool tdi_verb_control(tdi_call *call);
bool tdi_verb_release(tdi_call *call);
bool tdi_verb_despawn(tdi_call *call);
bool tdi_verb_set_component(tdi_call *call);
bool tdi_verb_get_component(tdi_call *call);
bool tdi_verb_part(tdi_call *call);
bool tdi_verb_set_id(tdi_call *call);
bool tdi_verb_find(tdi_call *call);
bool tdi_verb_by_id(tdi_call *call);
bool tdi_verb_body_of(tdi_call *call);
