// Bits on top of bytes, lowest first. Failures are remembered by the writer or cursor underneath.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "base/varint.h"

// Starts as `{.bytes = writer}`.
typedef struct tdi_bit_writer {
    tdi_writer *bytes;
    uint64_t pending;
    uint32_t count;
} tdi_bit_writer;

// Starts as `{.bytes = cursor, .texts = arena}`. Only a reader of text needs the arena.
typedef struct tdi_bit_reader {
    tdi_cursor *bytes;
    tdi_arena *texts;
    uint64_t pending;
    uint32_t count;
} tdi_bit_reader;

#define TDI_WORD_BITS 56 // As many as fit in 64 after a part of a byte.

// For tdi_put_word: makes room for eight more bytes.
bool tdi_widen_writer(tdi_writer *bytes);

// A value that has no bits above its lowest `count`, up to TDI_WORD_BITS. It stores eight bytes and keeps
// those that are whole, so that no branch depends on the data.
static inline void tdi_put_word(tdi_bit_writer *writer, uint64_t value, uint32_t count) {
    tdi_writer *bytes = writer->bytes;
    if (__builtin_expect(bytes->capacity - bytes->size < sizeof value, 0) && !tdi_widen_writer(bytes)) {
        return;
    }
    uint64_t pending = writer->pending | value << writer->count;
    uint32_t total = writer->count + count;
    uint8_t *end = bytes->data + bytes->size;
    bytes->size += total / 8;
    writer->pending = pending >> (total & ~7u);
    writer->count = total % 8;
    __builtin_memcpy(end, &pending, sizeof pending);
}

// The lowest `count` bits of a value, up to 64.
void tdi_put_bits(tdi_bit_writer *writer, uint64_t value, uint32_t count);
uint64_t tdi_take_bits(tdi_bit_reader *reader, uint32_t count);

// Any number, in fewer bits the smaller it is: 1 for 0, 3 up to 2, 5 up to 6, 8 up to 22, and 73 at most.
void tdi_put_number(tdi_bit_writer *writer, uint64_t value);
uint64_t tdi_take_number(tdi_bit_reader *reader);

// A number is as many zeros as its rung, a one, and then its distance from the rung's first. The last rung
// has no one, and holds any number as it is. The low rungs are close, since most residues are rounding.
#define TDI_LAST_RUNG 9
static const struct {
    uint64_t first;
    uint32_t width;
} tdi_rungs[TDI_LAST_RUNG + 1] = {{0, 0},    {1, 1},     {3, 2},       {7, 4},        {23, 8},
                                  {279, 12}, {4375, 17}, {135447, 22}, {4329751, 32}, {4299297047, 64}};

typedef struct tdi_code {
    uint64_t bits;
    uint32_t length; // If it is above TDI_WORD_BITS, `bits` means nothing.
} tdi_code;

// What tdi_put_number writes.
static inline tdi_code tdi_code_of(uint64_t value) {
    // No branch can foresee which of the low rungs a residue is on, so those of 0 to 22 are a table of pairs
    // of bits.
    uint32_t rung = (uint32_t)(UINT64_C(0x3fffffffea94) >> 2 * value % 64) & 3;
    if (value >= tdi_rungs[4].first) {
        for (rung = 4; rung < TDI_LAST_RUNG && value >= tdi_rungs[rung + 1].first;) {
            rung++;
        }
    }
    return (tdi_code){((value - tdi_rungs[rung].first) << 1 | 1) << rung, rung + 1 + tdi_rungs[rung].width};
}

// A two's complement number, as the number of its distance from 0.
static inline void tdi_put_integer(tdi_bit_writer *writer, uint64_t value) {
    tdi_put_number(writer, tdi_zigzag(value));
}

uint64_t tdi_take_integer(tdi_bit_reader *reader);

// A rising list is the distance to each entry from the last, then a 0. `next` starts at 0, and is one past
// the latest entry. Taking returns false at the end, and fails the cursor over an entry of `limit` or more.
void tdi_put_gap(tdi_bit_writer *writer, uint32_t *next, uint32_t entry);
bool tdi_take_gap(tdi_bit_reader *reader, uint32_t *next, uint32_t limit);

// Text of up to `most` bytes. What is taken lives in the reader's arena, and is never NULL.
void tdi_put_text(tdi_bit_writer *writer, const char *text);
const char *tdi_take_text(tdi_bit_reader *reader, size_t most);

// Bits that are written once and then copied into many messages.
typedef struct tdi_bit_run {
    size_t offset; // Of its first byte. Eight can be read at each of its bytes.
    uint64_t length;
} tdi_bit_run;

// Ends the run that began at the byte `offset`. If the writer has failed, the run is empty.
tdi_bit_run tdi_end_run(tdi_bit_writer *writer, size_t offset);

// `from` is another writer than this one's.
static inline void tdi_put_run(tdi_bit_writer *writer, const tdi_writer *from, tdi_bit_run run) {
    for (uint64_t word, count; run.length; run.length -= count, run.offset += TDI_WORD_BITS / 8) {
        count = run.length < TDI_WORD_BITS ? run.length : TDI_WORD_BITS;
        __builtin_memcpy(&word, from->data + run.offset, sizeof word);
        tdi_put_word(writer, word & (((uint64_t)1 << count) - 1), (uint32_t)count);
    }
}

static inline uint64_t tdi_bits_written(const tdi_bit_writer *writer) {
    return (uint64_t)writer->bytes->size * 8 + writer->count;
}

// Goes on to the next whole byte. Writing must end with this or with tdi_end_run.
void tdi_align_writer(tdi_bit_writer *writer);
