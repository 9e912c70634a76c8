// Varints in plain memory, for a loop that reads or writes many. base/bytes.h has them with bounds.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define TDI_LONGEST_VARINT 10 // Bytes.

// A two's complement number as 0, 1, 2, 3 and so on for 0, -1, 1, -2, which keeps a small one short.
static inline uint64_t tdi_zigzag(uint64_t value) {
    return value << 1 ^ (0 - (value >> 63));
}

static inline uint64_t tdi_unzigzag(uint64_t code) {
    return code >> 1 ^ (0 - (code & 1));
}

// Returns the byte after it.
static inline uint8_t *tdi_store_varint(uint8_t *at, uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
        *at++ = (uint8_t)(value | 0x80);
    }
    *at = (uint8_t)value;
    return at + 1;
}

// Returns how many of the `left` bytes it took, or 0 if they do not start with a varint.
static inline size_t tdi_load_varint(const uint8_t *at, size_t left, uint64_t *value) {
    if (left && *at < 0x80) {
        *value = *at;
        return 1;
    }
    *value = 0;
    for (size_t i = 0; i < left && i < TDI_LONGEST_VARINT; i++) {
        *value |= (uint64_t)(at[i] & 0x7f) << 7 * i;
        if (at[i] < 0x80) {
            return i + 1;
        }
    }
    return 0;
}
