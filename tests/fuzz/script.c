#include "fuzz/script.h"

#include "fuzz/fairground.h"

#include <stdlib.h>
#include <string.h>

td_bytes tight_copy(td_bytes bytes) {
    uint8_t *data = tdi_resize(&tdi_heap, NULL, bytes.size);
    return (td_bytes){bytes.size ? memcpy(data, bytes.data, bytes.size) : data, bytes.size};
}

char *text_of(cue given) {
    return strndup((const char *)given.body.data, given.body.size);
}

void insert_cue(script *cues, uint32_t at, cue next) {
    require_that(TDI_RESERVE(&tdi_heap, cues, cues->count + 1), "out of memory");
    memmove(cues->items + at + 1, cues->items + at, (cues->count++ - at) * sizeof next);
    cues->items[at] = (cue){next.kind, tight_copy(next.body)};
}

void add_cue(script *cues, uint8_t kind, td_bytes body) {
    insert_cue(cues, cues->count, (cue){kind, body});
}

void add_text_cue(script *cues, uint8_t kind, const char *text) {
    add_cue(cues, kind, (td_bytes){(const uint8_t *)text, strlen(text)});
}

void add_written_cue(script *cues, uint8_t kind, tdi_writer *body) {
    add_cue(cues, kind, tdi_written(body));
    tdi_writer_free(body);
}

void remove_cue(script *cues, uint32_t at) {
    free((void *)cues->items[at].body.data);
    memmove(cues->items + at, cues->items + at + 1, (--cues->count - at) * sizeof(cue));
}

script read_script(td_bytes bytes) {
    script cues = {0};
    for (tdi_cursor cursor = tdi_cursor_over(bytes); cursor.left;) {
        uint8_t kind = tdi_take_u8(&cursor);
        td_bytes body = tdi_take_section(&cursor);
        if (!cursor.failed) {
            add_cue(&cues, kind, body);
        }
    }
    return cues;
}

void write_script(tdi_writer *writer, const script *cues) {
    for (uint32_t i = 0; i < cues->count; i++) {
        tdi_put_u8(writer, cues->items[i].kind);
        tdi_put_u32(writer, (uint32_t)cues->items[i].body.size);
        tdi_put(writer, cues->items[i].body.data, cues->items[i].body.size);
    }
}

void free_script(script *cues) {
    while (cues->count) {
        remove_cue(cues, cues->count - 1);
    }
    TDI_FREE_ARRAY(&tdi_heap, cues);
}
