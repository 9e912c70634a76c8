#include "base/varint.h"
#include "files/disk.h"
#include "fuzz/dice.h"
#include "fuzz/mutate.h"
#include "schema/named.h"

#include <ctype.h>

// Lengths are guessed: a u32 after a string's zero that reaches past the change is taken for a section's, and
// sometimes a byte that does so for a varint's.
static void adjust_lengths(tdi_writer *body, size_t at, size_t removed, size_t added) {
    for (size_t i = 1; i + sizeof(uint32_t) <= at; i++) {
        uint32_t length;
        memcpy(&length, body->data + i, sizeof length);
        size_t end = i + sizeof length + length;
        if (!body->data[i - 1] && end >= at + removed && end <= body->size &&
            (end == body->size || body->data[end] < 16)) {
            length += (uint32_t)(added - removed);
            memcpy(body->data + i, &length, sizeof length);
        }
    }
    for (int tries = 0, left = (int)below(3); at && left && tries < 32; tries++) {
        size_t i = at - 1 - below(at < 128 ? at : 128), end = i + 1 + body->data[i];
        if (end >= at + removed && end <= body->size && body->data[i] < 0x80) {
            body->data[i] += (uint8_t)(added - removed);
            left--;
        }
    }
}

static void splice(tdi_writer *body, size_t at, size_t removed, td_bytes added, bool keeps_lengths) {
    removed = removed < body->size - at ? removed : body->size - at;
    if (keeps_lengths && removed != added.size) {
        adjust_lengths(body, at, removed, added.size);
    }
    tdi_writer next = {.allocator = &tdi_heap};
    tdi_put(&next, body->data, at);
    tdi_put(&next, added.data, added.size);
    tdi_put(&next, body->data + at + removed, body->size - at - removed);
    tdi_writer_free(body);
    *body = next;
}

static void replace_varint(tdi_writer *body, size_t at) {
    uint8_t bytes[TDI_LONGEST_VARINT];
    size_t size = (size_t)(tdi_store_varint(bytes, one_in(3) ? below(40) : edgy_integer()) - bytes);
    size_t old = tdi_load_varint(body->data + at, body->size - at, &(uint64_t){0});
    splice(body, at, old, (td_bytes){bytes, size}, true);
}

static void overwrite(tdi_writer *body, size_t at, const void *value, size_t size) {
    if (at + size <= body->size) {
        memcpy(body->data + at, value, size);
    }
}

// Where the next string of a few printable characters starts, or the size.
static size_t next_string(const tdi_writer *body, size_t at) {
    for (; at + 2 < body->size; at++) {
        size_t length = 0;
        while (at + 2 + length < body->size && isprint(body->data[at + 1 + length])) {
            length++;
        }
        if (length && length == body->data[at] && !body->data[at + 1 + length]) {
            return at;
        }
    }
    return body->size;
}

static void replace_string(tdi_writer *body, size_t at, const char *key) {
    tdi_writer text = {.allocator = &tdi_heap};
    tdi_put_string(&text, roll_word(key));
    splice(body, at, body->data[at] + 2u, tdi_written(&text), true);
    tdi_writer_free(&text);
}

// `name` is where the name of a named value (schema/named.h) starts.
static void mutate_named(tdi_writer *body, size_t name) {
    size_t tag = name + body->data[name] + 2, value = tag + 1;
    uint8_t kind = value < body->size && !one_in(5) ? body->data[tag] : 0;
    if (kind == TDI_TAG_F32 || kind == TDI_TAG_VEC3 || kind == TDI_TAG_QUAT) {
        value += sizeof(float) * below(kind == TDI_TAG_F32 ? 1 : kind == TDI_TAG_VEC3 ? 3 : 4);
        overwrite(body, value, &(float){(float)edgy_real()}, sizeof(float));
    } else if (kind == TDI_TAG_F64) {
        overwrite(body, value, &(double){edgy_real()}, sizeof(double));
    } else if (kind == TDI_TAG_ENTITY) {
        td_entity entity = roll_entity();
        overwrite(body, value, &entity, sizeof entity);
    } else if (kind == TDI_TAG_TEXT) {
        replace_string(body, value, (const char *)body->data + name + 1);
    } else if (kind && kind <= TDI_TAG_ITEMS) {
        replace_varint(body, value);
    } else if (one_in(4)) {
        overwrite(body, tag, &(uint8_t){1 + below(TDI_TAG_ITEMS)}, 1);
    } else {
        replace_string(body, name, NULL);
    }
}

// Removes or repeats what lies between a string and the next that is the same, which is often a whole row.
static void mutate_rows(tdi_writer *body, size_t name) {
    size_t size = body->data[name] + 2u;
    const uint8_t *row = body->data + name, *next = memmem(row + size, body->size - name - size, row, size);
    size = next ? (size_t)(next - row) : size;
    bool repeats = one_in(2);
    splice(body, name, repeats ? 0 : size, (td_bytes){row, repeats ? size : 0}, true);
}

// A record on the wire is bits, and a longer number there moves all that follows.
static void insert_bits(tdi_writer *body, size_t at) {
    uint32_t count = 1 + below(7);
    tdi_put_u8(body, 0);
    for (size_t i = body->size - 1; i > at; i--) {
        body->data[i] = (uint8_t)(body->data[i] << count | body->data[i - 1] >> (8 - count));
    }
    body->data[at] ^= (uint8_t)(below(256) << below(8));
}

static void mutate_freely(tdi_writer *body) {
    size_t size = body->size;
    tdi_put(body, (uint8_t[64]){0}, 64);
    body->size = LLVMFuzzerMutate(body->data, size, body->size);
}

static void mutate_text(tdi_writer *body, size_t at) {
    static const char *const marks[] = {
        "\"", "'",  "\\", ",",  ":",  "[",    "]",       "{",       "}",           "/*",
        "//", "\r", "&&", "==", "%2", "1e99", "\\u0000", "#if 0\n", "\xef\xbb\xbf"};
    const char *word = one_in(2) ? roll_word(NULL) : ANY_OF(marks);
    size_t length = 0;
    while (at + length < body->size && isalnum(body->data[at + length])) {
        length++;
    }
    splice(body, at, one_in(2) ? length : 0, (td_bytes){(const uint8_t *)word, strlen(word)}, false);
}

void mutate_bytes(tdi_writer *body) {
    size_t at = body->size ? below(body->size) : 0;
    bool is_text = body->size > 1 && !memchr(body->data, 0, body->size) && isprint(body->data[at]);
    if (!body->size || one_in(is_text ? 2 : 12)) {
        mutate_freely(body);
        return;
    }
    if (is_text) {
        mutate_text(body, at);
        return;
    }
    size_t name = next_string(body, at), window = body->size - at < 8 ? body->size - at : 8;
    if (name < body->size && !one_in(3)) {
        (one_in(8) ? mutate_rows : mutate_named)(body, name);
        return;
    }
    switch (below(7)) {
    case 0:
        LLVMFuzzerMutate(body->data + at, window, window);
        break;
    case 1:
    case 2:
        replace_varint(body, at);
        break;
    case 3:
        overwrite(body, at, &(float){(float)edgy_real()}, sizeof(float));
        break;
    case 4:
        insert_bits(body, at);
        break;
    default:
        body->data[at] ^= 1 << below(8);
    }
}
