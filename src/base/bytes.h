// Writing and reading little-endian bytes. Both sides remember a failure, so a caller checks once at the end.
#pragma once

#include "base/memory.h"

#include <stdarg.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Tandem's formats are copied to and from memory, which needs a little-endian machine"
#endif

// Either may be NULL if it is empty.
bool tdi_is_same_bytes(td_bytes a, td_bytes b);

// Starts as `{.allocator = ...}`.
typedef struct tdi_writer {
    const td_allocator *allocator;
    uint8_t *data;
    size_t size, capacity;
    bool failed; // Memory ran out, and what followed was dropped.
} tdi_writer;

void tdi_writer_free(tdi_writer *writer);

// Empties it and keeps its memory.
void tdi_writer_clear(tdi_writer *writer);

// The same, but it frees a large buffer that its last use came nowhere near filling.
void tdi_writer_recycle(tdi_writer *writer);

td_bytes tdi_written(const tdi_writer *writer);

// What was written as a string, valid until the next write. "" after a failure.
const char *tdi_written_text(tdi_writer *writer);

void tdi_put(tdi_writer *writer, const void *data, size_t size);
void tdi_put_u8(tdi_writer *writer, uint8_t value);
void tdi_put_u32(tdi_writer *writer, uint32_t value);
void tdi_put_u64(tdi_writer *writer, uint64_t value);

// Seven bits a byte, lowest first, with the top bit set on all but the last.
void tdi_put_varint(tdi_writer *writer, uint64_t value);

// A varint of 0, 1, 2, 3 and so on for 0, -1, 1, -2.
void tdi_put_signed(tdi_writer *writer, int64_t value);

// A varint length, then the bytes.
void tdi_put_bytes(tdi_writer *writer, td_bytes bytes);

// The same followed by a zero byte, so that a reader can point at it. NULL is written as "".
void tdi_put_string(tdi_writer *writer, const char *text);

// A section is a u32 length and what follows. Begin returns the mark that end takes.
size_t tdi_begin_section(tdi_writer *writer);
void tdi_end_section(tdi_writer *writer, size_t mark);

// Text, with no length and no terminator.
void tdi_print(tdi_writer *writer, const char *format, ...) TD_PRINTF(2, 3);
void tdi_vprint(tdi_writer *writer, const char *format, va_list values) TD_PRINTF(2, 0);

// The length of UTF-8 text, or of as many of its whole characters as fit in `limit` bytes.
size_t tdi_whole_characters(const char *text, size_t limit);

typedef struct tdi_cursor {
    const uint8_t *at;
    size_t left;
    bool failed; // It ran out, or met something malformed. From then on it reads zeros.
} tdi_cursor;

tdi_cursor tdi_cursor_over(td_bytes bytes);

// Marks the cursor failed, and returns false.
bool tdi_cursor_fail(tdi_cursor *cursor);

bool tdi_take(tdi_cursor *cursor, void *data, size_t size);
uint8_t tdi_take_u8(tdi_cursor *cursor);
uint32_t tdi_take_u32(tdi_cursor *cursor);
uint64_t tdi_take_u64(tdi_cursor *cursor);
uint64_t tdi_take_varint(tdi_cursor *cursor);
int64_t tdi_take_signed(tdi_cursor *cursor);

// These point into the cursor's bytes. A string is never NULL.
td_bytes tdi_take_bytes(tdi_cursor *cursor);
td_bytes tdi_take_section(tdi_cursor *cursor);
const char *tdi_take_string(tdi_cursor *cursor);
