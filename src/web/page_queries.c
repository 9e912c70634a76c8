// What the picture and the controls ask of a page that is playing, besides its drawings.
// page/src/draw/queries.ts is the other side.
#include "physics/sight.h"
#include "scene/content.h"
#include "schema/json.h"
#include "schema/record.h"
#include "step/actions.h"
#include "step/game.h"
#include "web/page.h"

#include <math.h>
#include <stdlib.h>
#include <tandem/controls.h>

// The images, sounds and script as a JSON array.
TDI_EXPORT("page_media") const char *tdi_page_media(tdi_page *page) {
    tdi_writer_clear(&page->text);
    tdi_print(&page->text, "[");
    tdi_cursor cursor = tdi_content_open(page->content);
    tdi_medium medium;
    for (const char *comma = ""; tdi_content_next_medium(&cursor, &medium); comma = ",") {
        tdi_print(&page->text, "%s", comma);
        tdi_json_record(&page->text, TD_TRAIT_OF(tdi_medium), &medium);
    }
    tdi_print(&page->text, "]");
    return tdi_written_text(&page->text);
}

TDI_EXPORT("page_clearance")
float tdi_page_clearance(tdi_page *page, float x, float y, float z, float way_x, float way_y, float way_z,
                         float distance) {
    return tdi_camera_clearance(page->world, td_v3(x, y, z), td_v3(way_x, way_y, way_z), distance);
}

// The inbox holds the action's name and a zero.
TDI_EXPORT("page_set_action") bool tdi_page_set_action(tdi_page *page, double value) {
    tdi_action action;
    if (!tdi_find_action(page->game, (const char *)page->inbox.items, &action, &page->error)) {
        return false;
    }
    TDI_RECORD(record, action.input);
    tdi_page_set_input(page, tdi_action_props(action, value, record, &(td_field_set){0}));
    return true;
}

static bool read_field(const td_field *field, const char *text, unsigned char *record, td_error *error) {
    const td_type *type = field->type;
    if (field->arity != TD_ARITY_ONE || type->kind > TD_KIND_STRING) {
        return td_fail(error, TD_BAD_CALL,
                       "the page can send only numbers, booleans, choices and text, not '%s'", field->name);
    }
    if (type->kind == TD_KIND_STRING) {
        memcpy(record + field->offset, (const void *)&text, sizeof text);
        return true;
    }
    char *end;
    double number = strtod(text, &end);
    bool is_read = *text && !*end && isfinite(number) && type->kind != TD_KIND_ENUM;
    for (uint32_t i = 0; i < type->choice_count && !is_read; i++) {
        is_read = strcmp(type->choices[i], text) == 0;
        number = i;
    }
    if (is_read) {
        tdi_store_number(type, record + field->offset, number);
    }
    return is_read || td_fail(error, TD_BAD_CALL, "the field '%s' cannot be '%.64s'", field->name, text);
}

// The inbox holds an event's name, and then `count` times a field's name and its value as text. Each ends in
// a zero.
TDI_EXPORT("page_send") bool tdi_page_send(tdi_page *page, uint32_t count) {
    const char *text = (const char *)page->inbox.items;
    const tdi_trait *event = tdi_schema_event(&page->game->schema, text);
    if (!event || !(event->flags & TD_TRAIT_FROM_CLIENTS)) {
        return td_fail(&page->error, TD_BAD_CALL, "the game lists no TD_FROM_CLIENTS event '%.64s'", text);
    }
    const td_trait *trait = event->declared;
    TDI_RECORD(record, trait);
    for (uint32_t i = 0; i < count; i++) {
        text += strlen(text) + 1;
        int field = tdi_find_field(trait, text, &page->error);
        text += strlen(text) + 1;
        if (field < 0 || !read_field(&trait->fields[field], text, record, &page->error)) {
            return false;
        }
    }
    if (!tdi_check_fields(trait, record, TDI_ALL_FIELDS, &page->error)) {
        return false;
    }
    if (page->play->send) {
        page->play->send(page, trait, record);
    }
    return true;
}

TDI_EXPORT("page_lists_pointer") bool tdi_page_lists_pointer(tdi_page *page) {
    return tdi_game_find_trait(page->game, TD_TRAIT_OF(td_pointer), &page->error) != NULL;
}

// Only a change is submitted, which keeps a recording small.
TDI_EXPORT("page_point")
void tdi_page_point(tdi_page *page, float x, float y, float z, float way_x, float way_y, float way_z,
                    float skipped, bool is_flat) {
    td_world *world = page->world;
    td_pointer pointer = {.from = {x, y, z}, .at = {x, y, 0}};
    if (!is_flat) {
        pointer.at = tdi_pointed_at(world, pointer.from, td_v3(way_x, way_y, way_z), skipped);
    }
    tdi_quantise(TD_TRAIT_OF(td_pointer), &pointer);
    td_pointer last = TD_GET(world, td_seat(world, td_local_player(world)), td_pointer);
    if (td_v3_distance(pointer.from, last.from) > 0 || td_v3_distance(pointer.at, last.at) > 0) {
        tdi_page_set_input(page, TD_WHOLE(td_pointer, pointer));
    }
}
