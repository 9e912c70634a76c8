// Queries of the bodies as a player saw them.
#pragma once

#include "physics/space.h"

// On a seat: the steps by which its player's screen is behind the step that acts on their input. A host
// submits it as an edit, if the game lists it.
TD_TRAIT(tdi_sight, NULL, TD_F32(lag, 0));

// A ray if `form` is NULL, and otherwise that shape with its centre going along the ray.
typedef struct tdi_cast {
    const tdi_form *form;
    td_quat rotation;
    tdi_ray ray;
} tdi_cast;

// Whether queries for `player` must look at the past. It keeps an error if the game does not list the plugin.
bool tdi_is_rewound(td_world *world, uint32_t player);

// These answer as the functions of rapier.h do.
bool tdi_cast_now(const tdi_rapier *rapier, const tdi_cast *cast, const tdi_sieve *sieve, tdi_ray_hit *hit);
bool tdi_cast_as_seen(td_world *world, uint32_t player, const tdi_cast *cast, const tdi_sieve *sieve,
                      tdi_ray_hit *hit);
void tdi_each_overlap_as_seen(td_world *world, uint32_t player, const tdi_form *form,
                              const tdi_body_state *state, const tdi_sieve *sieve, tdi_visit_fn *visit,
                              void *context);
