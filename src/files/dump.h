// A world as JSON: each entity under its id, with each of its named traits.
#pragma once

#include "world/world.h"

#include <tandem/game.h>

// Every entity is in one of these.
typedef enum tdi_dump_section {
    TDI_ENTITIES,
    TDI_SINGLETONS, // The root, whose traits are written with no id around them.
    TDI_PLAYERS,    // Seats.
    TDI_SECTION_COUNT,
} tdi_dump_section;

const char *tdi_dump_section_name(tdi_dump_section section);
tdi_dump_section tdi_dump_section_of(td_world *world, td_entity entity);

// Traits, by id, to which a dump is limited. It then leaves out entities that have none of them.
typedef struct tdi_selection {
    bool is_limited;
    bool traits[TD_MAX_TRAITS];
} tdi_selection;

// Selects the traits in a list such as "lamp,transform". The error suggests the nearest name.
bool tdi_select_traits(tdi_selection *selection, const td_game *game, const char *names, td_error *error);

// Writes one section as an object. With `indent`, each entity has a line of its own that starts with it.
// `selection` and `indent` may be NULL.
void tdi_dump(tdi_writer *json, td_world *world, tdi_dump_section section, const tdi_selection *selection,
              const char *indent);

// Writes the value of a trait that the entity has.
void tdi_dump_trait(tdi_writer *json, const tdi_store *store, td_entity entity);
