// libFuzzer's entry points, and a mutator that changes one message at a time.
#include "fuzz/script.h"

#include "base/hash.h"
#include "net/protocol.h"

#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

static const td_allocator heap;
static uint64_t dice;

static uint32_t below(size_t bound) {
    dice = tdi_hash_u64(dice, 1);
    return (uint32_t)(dice % bound);
}

void put_cue(tdi_writer *script, cue next) {
    uint16_t size = (uint16_t)next.message.size;
    tdi_put_u8(script, next.ticks);
    tdi_put(script, &size, sizeof size);
    tdi_put(script, next.message.data, size);
}

bool take_cue(tdi_cursor *script, cue *next) {
    uint16_t size;
    next->ticks = tdi_take_u8(script);
    if (!tdi_take(script, &size, sizeof size)) {
        return false;
    }
    next->message = (td_bytes){script->at, size < script->left ? size : script->left};
    script->at += next->message.size;
    script->left -= next->message.size;
    return true;
}

// Makes one byte the start of a huge varint. Sections have lengths, which must grow with it or nothing after
// them is read, so it also adds to two of the earlier bytes that could be such a length.
static size_t widen_a_number(uint8_t *message, size_t size) {
    size_t at = below(size), added = 1 + below(9);
    memmove(message + at + added, message + at, size - at);
    memset(message + at, below(2) ? 0xff : 0x80, added);
    message[at] |= (uint8_t)below(2);
    message[at + added] &= added == 9 ? 1 : 0x7f;
    for (int tries = 0, left = 1 + (int)below(2); at && left && tries < 64; tries++) {
        size_t i = below(at), end = i + 1 + (message[i] & 0x7f);
        if (end > at && end <= size) {
            message[i] += (uint8_t)added;
            left--;
        }
    }
    return size + added;
}

static void put_mutated(tdi_writer *script, cue next) {
    static uint8_t message[2 * TDI_MAX_PACKET];
    size_t size = next.message.size < TDI_MAX_PACKET ? next.message.size : TDI_MAX_PACKET;
    memcpy(message, next.message.data, size);
    switch (size ? below(12) : 0) {
    case 0:
        size = LLVMFuzzerMutate(message, size, sizeof message);
        break;
    case 1:
        return;
    case 2:
        put_cue(script, next);
        break;
    case 3:
        next.ticks = (uint8_t)below(256);
        break;
    case 4:
    case 5:
        size = widen_a_number(message, size);
        break;
    case 6:
    case 7:
        message[below(size)] ^= 1 << below(8);
        break;
    default:
        LLVMFuzzerMutate(message, size, size); // The length stays, and so do those of its sections.
    }
    put_cue(script, (cue){next.ticks, {message, size}});
}

static td_bytes recording(uint8_t variant) {
    static tdi_writer recordings[SCRIPT_VARIANTS];
    tdi_writer *script = &recordings[variant];
    if (!script->size) {
        script->allocator = &heap;
        tdi_put_u8(script, variant);
        record_script(script, variant);
    }
    return tdi_written(script);
}

static uint32_t count_cues(tdi_cursor script) {
    uint32_t count = 0;
    for (cue next; take_cue(&script, &next);) {
        count++;
    }
    return count;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    dice = seed;
    // A damaged message ends the play, so mutations that only piled up would soon reach nothing.
    bool starts_over = size < 8 || below(3) == 0;
    tdi_cursor old =
        tdi_cursor_over(starts_over ? recording(below(SCRIPT_VARIANTS)) : (td_bytes){data, size});
    tdi_writer script = {.allocator = &heap};
    tdi_put_u8(&script, tdi_take_u8(&old));
    uint32_t chosen = below(count_cues(old) + 1);
    uint32_t last =
        below(4) ? chosen + 3 : UINT32_MAX; // A short script is quicker, and most faults show soon.
    cue next;
    for (uint32_t i = 0; i <= last && take_cue(&old, &next); i++) {
        (i == chosen ? put_mutated : put_cue)(&script, next);
    }
    size = script.size < most ? script.size : most;
    memcpy(data, script.data, size);
    tdi_writer_free(&script);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tdi_cursor script = tdi_cursor_over((td_bytes){data, size});
    play_script(&script, tdi_take_u8(&script) % SCRIPT_VARIANTS);
    return 0;
}
