// Values as JSON text, for the dump, the draw list and messages. It is here because the page has no JSON
// library. A float is written with the fewest digits that read back the same, or as null if not finite.
#pragma once

#include "base/bytes.h"

#include <tandem/trait.h>

// {"radius":2,"isLit":true}
void tdi_json_record(tdi_writer *writer, const td_trait *trait, const void *record);
void tdi_json_field(tdi_writer *writer, const td_field *field, const void *record);
void tdi_json_string(tdi_writer *writer, const char *text);

typedef struct tdi_entity_id {
    char text[28];
} tdi_entity_id;

// An entity as people see it: "4", then "4v2" for the next one at that index, and "local4" if it is local.
// An entity field is written as this string, or null.
tdi_entity_id tdi_id_of(td_entity entity);
