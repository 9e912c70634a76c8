#include "scene/drawing.h"

#include "base/hash.h"
#include "schema/packed.h"
#include "schema/record.h"

tdi_drawing tdi_pack_drawing(tdi_writer *writer, const td_trait *kind, unsigned char *record,
                             td_field_set passed) {
    tdi_writer_clear(writer);
    for (uint32_t i = 0; i < kind->field_count; i++) {
        const td_field *field = &kind->fields[i];
        int other =
            field->starts_as && !tdi_in_set(passed, i) ? tdi_find_field(kind, field->starts_as, NULL) : -1;
        if (other >= 0 && kind->fields[other].type == field->type) {
            memmove(record + field->offset, record + kind->fields[other].offset, field->type->size);
        }
        tdi_pack_field(writer, field, record);
    }
    return (tdi_drawing){kind, tdi_written(writer)};
}

void tdi_unpack_drawing(tdi_drawing drawing, void *record) {
    tdi_cursor cursor = tdi_cursor_over(drawing.fields);
    memcpy(record, drawing.kind->defaults, drawing.kind->record_size);
    for (uint32_t i = 0; i < drawing.kind->field_count; i++) {
        tdi_unpack_field(&cursor, &drawing.kind->fields[i], record);
    }
}

uint64_t tdi_hash_drawing(tdi_drawing drawing) {
    uint64_t kind = tdi_hash_text(tdi_title(drawing.kind), tdi_is_engines_drawing(drawing.kind));
    return tdi_hash(drawing.fields.data, drawing.fields.size, kind);
}

bool tdi_is_engines_drawing(const td_trait *kind) {
    return kind->name && strncmp(kind->type_name, "td_", strlen("td_")) == 0;
}

bool tdi_is_solid(const td_trait *kind) {
    return tdi_is_engines_drawing(kind) && (strcmp(kind->name, TD_TRAIT_OF(td_shape)->name) == 0 ||
                                            strcmp(kind->name, TD_TRAIT_OF(td_gltf)->name) == 0 ||
                                            strcmp(kind->name, TD_TRAIT_OF(td_sprite)->name) == 0);
}
