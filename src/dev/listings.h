// What a world holds, as the messages of page/devtools/protocol.ts that their names recall.
#pragma once

#include "base/bytes.h"

#include <tandem/world.h>

void tdi_write_entities(tdi_writer *json, td_world *world);
void tdi_write_values(tdi_writer *json, td_world *world, td_entity entity);
void tdi_write_colliders(tdi_writer *json, td_world *world);
void tdi_write_outlines(tdi_writer *json, td_bytes content);

// The inverse of tdi_id_of, for a room's entities. The entity need not be alive.
bool tdi_parse_entity_id(const char *id, td_entity *entity, td_error *error);
