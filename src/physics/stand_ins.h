// Asking about a body where it once was, without disturbing the world's own Rapier.
#pragma once

#include "physics/history.h"

// Whether a query of the world would have considered the body.
bool tdi_sieve_passes(const tdi_sieve *sieve, const tdi_record *record);

// Finds a stand-in, whose id is not the record's.
#define TDI_ANY_BODY (&(tdi_sieve){.roles = UINT32_MAX})

// A Rapier that holds nothing but the record's shape at `pose`, until the next call. NULL, with an error
// kept, when memory runs out.
const tdi_rapier *tdi_stand_in(td_world *world, const tdi_record *record, td_transform pose);
