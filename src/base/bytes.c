#include "base/bytes.h"

#include "base/varint.h"

#include <stdio.h>
#include <string.h>

bool tdi_is_same_bytes(td_bytes a, td_bytes b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

void tdi_writer_free(tdi_writer *writer) {
    if (writer->data) {
        tdi_free(writer->allocator, writer->data);
    }
    *writer = (tdi_writer){.allocator = writer->allocator};
}

void tdi_writer_clear(tdi_writer *writer) {
    writer->size = 0;
    writer->failed = false;
}

void tdi_writer_recycle(tdi_writer *writer) {
    if (writer->capacity > (64 << 10) && writer->size < writer->capacity / 16) {
        tdi_writer_free(writer);
    }
    tdi_writer_clear(writer);
}

td_bytes tdi_written(const tdi_writer *writer) {
    return (td_bytes){writer->data, writer->size};
}

__attribute__((noinline)) static bool grow(tdi_writer *writer, size_t extra) {
    size_t capacity = writer->capacity + (extra > writer->capacity ? extra : writer->capacity) + 64;
    uint8_t *data = capacity > extra ? tdi_resize(writer->allocator, writer->data, capacity) : NULL;
    if (data) {
        writer->data = data;
        writer->capacity = capacity;
    }
    writer->failed = !data;
    return data != NULL;
}

static inline bool make_room(tdi_writer *writer, size_t extra) {
    return !writer->failed && (extra <= writer->capacity - writer->size || grow(writer, extra));
}

const char *tdi_written_text(tdi_writer *writer) {
    if (!make_room(writer, 1)) {
        return "";
    }
    writer->data[writer->size] = 0;
    return (const char *)writer->data;
}

// Inlined, a constant size makes the copy one store.
static inline void append(tdi_writer *writer, const void *data, size_t size) {
    if (size && make_room(writer, size)) {
        uint8_t *end = writer->data + writer->size;
        writer->size += size;
        memcpy(end, data, size);
    }
}

void tdi_put(tdi_writer *writer, const void *data, size_t size) {
    append(writer, data, size);
}

void tdi_put_u8(tdi_writer *writer, uint8_t value) {
    append(writer, &value, sizeof value);
}

void tdi_put_u32(tdi_writer *writer, uint32_t value) {
    append(writer, &value, sizeof value);
}

void tdi_put_u64(tdi_writer *writer, uint64_t value) {
    append(writer, &value, sizeof value);
}

void tdi_put_varint(tdi_writer *writer, uint64_t value) {
    if (make_room(writer, TDI_LONGEST_VARINT)) {
        uint8_t *start = writer->data;
        writer->size = (size_t)(tdi_store_varint(start + writer->size, value) - start);
    }
}

void tdi_put_signed(tdi_writer *writer, int64_t value) {
    tdi_put_varint(writer, tdi_zigzag((uint64_t)value));
}

void tdi_put_bytes(tdi_writer *writer, td_bytes bytes) {
    tdi_put_varint(writer, bytes.size);
    tdi_put(writer, bytes.data, bytes.size);
}

void tdi_put_string(tdi_writer *writer, const char *text) {
    tdi_put_bytes(writer, (td_bytes){(const uint8_t *)text, text ? strlen(text) : 0});
    tdi_put_u8(writer, 0);
}

size_t tdi_begin_section(tdi_writer *writer) {
    tdi_put_u32(writer, 0);
    return writer->size;
}

void tdi_end_section(tdi_writer *writer, size_t mark) {
    uint32_t length = (uint32_t)(writer->size - mark);
    writer->failed |= length != writer->size - mark;
    if (!writer->failed) {
        memcpy(writer->data + mark - sizeof length, &length, sizeof length);
    }
}

void tdi_vprint(tdi_writer *writer, const char *format, va_list values) {
    for (size_t needed = 32; make_room(writer, needed);) {
        size_t room = writer->capacity - writer->size;
        va_list copy;
        va_copy(copy, values);
        int length = vsnprintf((char *)writer->data + writer->size, room, format, copy);
        va_end(copy);
        writer->failed = length < 0;
        if (length >= 0 && (size_t)length < room) {
            writer->size += (size_t)length;
            return;
        }
        needed = (size_t)length + 1;
    }
}

void tdi_print(tdi_writer *writer, const char *format, ...) {
    va_list values;
    va_start(values, format);
    tdi_vprint(writer, format, values);
    va_end(values);
}

size_t tdi_whole_characters(const char *text, size_t limit) {
    size_t length = strlen(text);
    length = length < limit ? length : limit;
    while (length && (text[length] & 0xc0) == 0x80) {
        length--;
    }
    return length;
}

tdi_cursor tdi_cursor_over(td_bytes bytes) {
    return (tdi_cursor){bytes.data, bytes.size, false};
}

bool tdi_cursor_fail(tdi_cursor *cursor) {
    cursor->left = 0;
    cursor->failed = true;
    return false;
}

static inline td_bytes take_span(tdi_cursor *cursor, uint64_t size) {
    if (size > cursor->left) {
        tdi_cursor_fail(cursor);
    }
    if (cursor->failed || size == 0) {
        return (td_bytes){0};
    }
    td_bytes span = {cursor->at, (size_t)size};
    cursor->at += span.size;
    cursor->left -= span.size;
    return span;
}

bool tdi_take(tdi_cursor *cursor, void *data, size_t size) {
    td_bytes span = take_span(cursor, size);
    if (span.data) {
        memcpy(data, span.data, size);
    } else {
        memset(data, 0, size);
    }
    return !cursor->failed;
}

uint8_t tdi_take_u8(tdi_cursor *cursor) {
    td_bytes span = take_span(cursor, 1);
    return span.data ? *span.data : 0;
}

uint32_t tdi_take_u32(tdi_cursor *cursor) {
    uint32_t value;
    tdi_take(cursor, &value, sizeof value);
    return value;
}

uint64_t tdi_take_u64(tdi_cursor *cursor) {
    uint64_t value;
    tdi_take(cursor, &value, sizeof value);
    return value;
}

uint64_t tdi_take_varint(tdi_cursor *cursor) {
    uint64_t value;
    size_t size = cursor->failed ? 0 : tdi_load_varint(cursor->at, cursor->left, &value);
    if (!size) {
        return tdi_cursor_fail(cursor);
    }
    cursor->at += size;
    cursor->left -= size;
    return value;
}

int64_t tdi_take_signed(tdi_cursor *cursor) {
    return (int64_t)tdi_unzigzag(tdi_take_varint(cursor));
}

td_bytes tdi_take_bytes(tdi_cursor *cursor) {
    return take_span(cursor, tdi_take_varint(cursor));
}

td_bytes tdi_take_section(tdi_cursor *cursor) {
    return take_span(cursor, tdi_take_u32(cursor));
}

const char *tdi_take_string(tdi_cursor *cursor) {
    td_bytes text = tdi_take_bytes(cursor);
    if (tdi_take_u8(cursor) != 0 || (text.data && memchr(text.data, 0, text.size))) {
        tdi_cursor_fail(cursor);
    }
    return text.data && !cursor->failed ? (const char *)text.data : "";
}
