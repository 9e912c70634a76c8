// One drawing, as the stage hands it to a renderer.
#pragma once

#include "schema/json.h"
#include "schema/record.h"

#include <tandem/draw.h>

static inline bool tdi_is_engines_drawing(const td_trait *kind) {
    return kind->name && strncmp(kind->type_name, "td_", strlen("td_")) == 0;
}

// Gives each TD_STARTS_AS field that was not passed the value of its other field.
static inline void tdi_complete_drawing(const td_trait *kind, unsigned char *record, td_field_set passed) {
    for (uint32_t i = 0; i < kind->field_count; i++) {
        const td_field *field = &kind->fields[i];
        int other =
            field->starts_as && !tdi_in_set(passed, i) ? tdi_find_field(kind, field->starts_as, NULL) : -1;
        if (other >= 0 && kind->fields[other].type == field->type) {
            memmove(record + field->offset, record + kind->fields[other].offset, field->type->size);
        }
    }
}

// "kind":"shape","props":{...} with every field. A trait of the game's own, whatever its name, is
// "kind":"custom","props":{"name":"flag","fields":{...}}
static inline void tdi_drawing_json(tdi_writer *writer, const td_trait *kind, const void *record) {
    bool is_custom = !tdi_is_engines_drawing(kind);
    tdi_print(writer, "\"kind\":%s", is_custom ? "\"custom\",\"props\":{\"name\":" : "");
    tdi_json_string(writer, tdi_title(kind));
    tdi_print(writer, ",\"%s\":", is_custom ? "fields" : "props");
    tdi_json_record(writer, kind, record);
    tdi_print(writer, "%s", is_custom ? "}" : "");
}

// Whether the drawing gives its entity a look, which leaves a fallback view nothing to do.
static inline bool tdi_is_solid(const td_trait *kind) {
    return tdi_is_engines_drawing(kind) && (strcmp(kind->name, TD_TRAIT_OF(td_shape)->name) == 0 ||
                                            strcmp(kind->name, TD_TRAIT_OF(td_gltf)->name) == 0 ||
                                            strcmp(kind->name, TD_TRAIT_OF(td_sprite)->name) == 0);
}
