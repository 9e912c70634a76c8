// Playing alone: the whole simulation in the page, with its recording. page/src/play/alone.ts is the other
// side.
#include "scene/content.h"
#include "schema/record.h"
#include "step/recording.h"
#include "web/page.h"
#include "web/solo_save.h"

enum { PLAYER = 1 };

typedef struct alone {
    td_input input; // The last that was submitted.
    tdi_writer recording;
    size_t limit; // Bytes. The header is kept whatever its size.
    bool is_full;
    tdi_writer ending;
    td_bytes parts[2];
    tdi_solo_save save;
} alone;

// A full recording keeps its first steps, which are what it can be played from, and the game goes on.
static bool record(void *context, td_bytes chunk) {
    alone *a = context;
    a->is_full |= a->recording.size && a->recording.size + chunk.size > a->limit;
    if (!a->is_full) {
        tdi_put(&a->recording, chunk.data, chunk.size);
        a->is_full = a->recording.failed;
    }
    return true;
}

static void set_input(tdi_page *page, td_props input) {
    td_submit_input(page->world, PLAYER, input);
}

// Only the fields that changed are submitted, which keeps the recording small.
static bool step(tdi_page *page, const td_input *input, td_error *error) {
    alone *a = page->state;
    const td_trait *trait = TD_TRAIT_OF(td_input);
    td_field_set changed = {0};
    for (uint32_t i = 0; i < trait->field_count; i++) {
        const td_field *field = &trait->fields[i];
        if (memcmp((const char *)input + field->offset, (char *)&a->input + field->offset,
                   field->type->size) != 0) {
            tdi_add_to_set(&changed, i);
        }
    }
    if (changed.bits[0]) {
        a->input = *input;
        set_input(page, (td_props){.trait = trait, .record = input, .passed = &changed});
    }
    return td_world_step(page->world, error);
}

static void send_event(tdi_page *page, const td_trait *event, const void *record) {
    td_submit_event(page->world, PLAYER, (td_props){.trait = event, .record = record});
}

static const tdi_play play = {step, set_input, send_event};

// The inbox holds the scene's name, a zero, the content, and then `kept_size` bytes that page_save once gave.
TDI_EXPORT("page_play_alone")
bool tdi_page_play_alone(tdi_page *page, uint32_t size, uint64_t seed, uint32_t recording_limit,
                         uint32_t kept_size) {
    alone *a = tdi_page_begin(page, &play, sizeof *a);
    if (!a) {
        return false;
    }
    tdi_writer empty = {.allocator = &tdi_page_heap};
    *a = (alone){
        .input = TD_DEFAULTS(td_input), .recording = empty, .limit = recording_limit, .ending = empty};
    tdi_put_recording_end(&a->ending);
    td_bytes given = tdi_page_keep_inbox(page, size);
    const char *scene = (const char *)given.data;
    size_t skipped = strlen(scene) + 1;
    page->content = (td_bytes){given.data + skipped, given.size - skipped - kept_size};
    if (!tdi_content_check(page->content, &page->error)) {
        return false;
    }
    page->world =
        td_world_create(TD_WORLD_DEF(.game = page->game, .scene = *scene ? scene : NULL,
                                     .content = page->content, .seed = seed, .recording = {record, a}),
                        &page->error);
    td_bytes kept = {given.data + given.size - kept_size, kept_size};
    return page->world && tdi_solo_save_join(&a->save, page->world, PLAYER, kept, &page->error);
}

// Why the kept save was not opened, or "".
TDI_EXPORT("page_save_refusal") const char *tdi_page_save_refusal(const tdi_page *page) {
    const alone *a = page->state;
    return a->save.refusal.message;
}

// What to keep, or no bytes if the game is not being saved.
TDI_EXPORT("page_save") const td_bytes *tdi_page_save(tdi_page *page) {
    alone *a = page->state;
    if (td_world_step_number(page->world) > 0) {
        tdi_keeper_note_step(a->save.keeper);
    }
    a->parts[0] = tdi_solo_save_value(&a->save);
    return a->parts;
}

// The recording so far, and the ending that makes a whole file of it.
TDI_EXPORT("page_recording") const td_bytes *tdi_page_recording(tdi_page *page) {
    alone *a = page->state;
    a->parts[0] = (td_bytes){a->recording.data, a->recording.size};
    a->parts[1] = tdi_written(&a->ending);
    return a->parts;
}

TDI_EXPORT("page_is_recording_full") bool tdi_page_is_recording_full(const tdi_page *page) {
    const alone *a = page->state;
    return a->is_full;
}
