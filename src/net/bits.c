#include "net/bits.h"

#include <string.h>

#define HALF_BITS 32

static uint64_t lowest(uint64_t value, uint32_t count) {
    return value & (((uint64_t)1 << count) - 1);
}

bool tdi_widen_writer(tdi_writer *bytes) {
    size_t size = bytes->size;
    tdi_put_u64(bytes, 0);
    bytes->size = size;
    return !bytes->failed;
}

static inline uint64_t take_word(tdi_bit_reader *reader, uint32_t count) {
    for (; reader->count < count; reader->count += 8) {
        reader->pending |= (uint64_t)tdi_take_u8(reader->bytes) << reader->count;
    }
    uint64_t value = lowest(reader->pending, count);
    reader->pending >>= count;
    reader->count -= count;
    return value;
}

void tdi_put_bits(tdi_bit_writer *writer, uint64_t value, uint32_t count) {
    if (count > TDI_WORD_BITS) {
        tdi_put_word(writer, lowest(value, HALF_BITS), HALF_BITS);
        value >>= HALF_BITS;
        count -= HALF_BITS;
    }
    tdi_put_word(writer, lowest(value, count), count);
}

uint64_t tdi_take_bits(tdi_bit_reader *reader, uint32_t count) {
    uint64_t low = take_word(reader, count < HALF_BITS ? count : HALF_BITS);
    return count > HALF_BITS ? low | take_word(reader, count - HALF_BITS) << HALF_BITS : low;
}

void tdi_put_number(tdi_bit_writer *writer, uint64_t value) {
    tdi_code code = tdi_code_of(value);
    if (code.length <= TDI_WORD_BITS) {
        tdi_put_word(writer, code.bits, code.length);
    } else {
        tdi_put_bits(writer, 0, TDI_LAST_RUNG);
        tdi_put_bits(writer, value, 64);
    }
}

uint64_t tdi_take_number(tdi_bit_reader *reader) {
    // A reader holds less than a byte, so a one among its bits is on a rung below the last.
    uint32_t rung = reader->pending ? (uint32_t)__builtin_ctzll(reader->pending) : reader->count;
    take_word(reader, rung);
    while (rung < TDI_LAST_RUNG && !take_word(reader, 1)) {
        rung++;
    }
    return rung == TDI_LAST_RUNG ? tdi_take_bits(reader, 64)
                                 : take_word(reader, tdi_rungs[rung].width) + tdi_rungs[rung].first;
}

uint64_t tdi_take_integer(tdi_bit_reader *reader) {
    return tdi_unzigzag(tdi_take_number(reader));
}

void tdi_put_gap(tdi_bit_writer *writer, uint32_t *next, uint32_t entry) {
    tdi_put_number(writer, entry + 1 - *next);
    *next = entry + 1;
}

bool tdi_take_gap(tdi_bit_reader *reader, uint32_t *next, uint32_t limit) {
    uint64_t gap = tdi_take_number(reader);
    if (gap > limit - *next) {
        return tdi_cursor_fail(reader->bytes);
    }
    *next += (uint32_t)gap;
    return gap && !reader->bytes->failed;
}

void tdi_put_text(tdi_bit_writer *writer, const char *text) {
    tdi_put_number(writer, strlen(text));
    for (; *text; text++) {
        tdi_put_word(writer, (uint8_t)*text, 8);
    }
}

const char *tdi_take_text(tdi_bit_reader *reader, size_t most) {
    uint64_t length = tdi_take_number(reader);
    if (!length) {
        return "";
    }
    bool is_there = length <= most && length <= reader->bytes->left;
    char *text = is_there ? tdi_arena_alloc(reader->texts, (size_t)length + 1) : NULL;
    if (!text) {
        tdi_cursor_fail(reader->bytes);
        return "";
    }
    for (size_t i = 0; i < length; i++) {
        text[i] = (char)take_word(reader, 8);
    }
    text[length] = 0;
    return text;
}

void tdi_align_writer(tdi_bit_writer *writer) {
    tdi_put_word(writer, 0, (8 - writer->count) % 8);
}

tdi_bit_run tdi_end_run(tdi_bit_writer *writer, size_t offset) {
    uint64_t length = tdi_bits_written(writer) - (uint64_t)offset * 8;
    tdi_align_writer(writer);
    return (tdi_bit_run){offset, writer->bytes->failed ? 0 : length};
}
