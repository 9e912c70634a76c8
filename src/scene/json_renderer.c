// The renderer that a stage starts with: it lists the changes as JSON, for the page.
#include "scene/view.h"
#include "schema/json.h"
#include "schema/record.h"

#include <inttypes.h>

// The caller writes the rest, and the closing brace.
static tdi_writer *begin_change(tdi_stage *stage, const char *op) {
    if (stage->are_changes_taken) {
        tdi_writer_clear(&stage->changes);
        stage->are_changes_taken = false;
    }
    tdi_print(&stage->changes, "%c{\"op\":\"%s\"", stage->changes.size ? ',' : '[', op);
    return &stage->changes;
}

static bool end_with_drawing(tdi_writer *change, tdi_drawing drawing) {
    TDI_RECORD(record, drawing.kind);
    tdi_unpack_drawing(drawing, record);
    bool is_custom = !tdi_is_engines_drawing(drawing.kind);
    tdi_print(change, ",\"kind\":%s", is_custom ? "\"custom\",\"props\":{\"name\":" : "");
    tdi_json_string(change, tdi_title(drawing.kind));
    tdi_print(change, ",\"%s\":", is_custom ? "fields" : "props");
    tdi_json_record(change, drawing.kind, record);
    tdi_print(change, "%s}", is_custom ? "}" : "");
    return !change->failed;
}

static bool draw(void *stage, uint32_t id, uint32_t anchor, tdi_drawing drawing) {
    tdi_writer *change = begin_change(stage, "draw");
    tdi_print(change, ",\"id\":%" PRIu32 ",\"anchor\":%" PRIu32, id, anchor);
    return end_with_drawing(change, drawing);
}

static void erase(void *stage, uint32_t id) {
    tdi_print(begin_change(stage, "erase"), ",\"id\":%" PRIu32 "}", id);
}

static bool play(void *stage, td_transform at, tdi_drawing effect) {
    tdi_writer *change = begin_change(stage, "play");
    tdi_print(change, ",\"at\":");
    tdi_json_record(change, TD_TRAIT_OF(td_transform), &at);
    return end_with_drawing(change, effect);
}

tdi_renderer tdi_json_renderer(tdi_stage *stage) {
    return (tdi_renderer){.context = stage, .draw = draw, .erase = erase, .play = play};
}

const char *tdi_stage_take_changes(tdi_stage *stage) {
    if (stage->are_changes_taken || stage->changes.size == 0) {
        return NULL;
    }
    stage->are_changes_taken = true;
    tdi_put_u8(&stage->changes, ']');
    const char *json = tdi_written_text(&stage->changes);
    return stage->changes.failed ? NULL : json;
}
