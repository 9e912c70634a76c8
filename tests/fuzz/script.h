// A fuzzer's input: what one end of the wire receives, and when.
//
// Its first byte picks a variant of the game. Each message is then a u8 of ticks to run first, a u16 length,
// and that many bytes. The mutator starts from a recording of honest play, so the fuzzers need no corpus.
#pragma once

#include "base/bytes.h"

#define SCRIPT_VARIANTS 2
#define SCRIPT_MOST_TICKS 400

typedef struct cue {
    uint8_t ticks;
    td_bytes message;
} cue;

void put_cue(tdi_writer *script, cue next);

// False at the end. A message that is cut short counts as far as it goes.
bool take_cue(tdi_cursor *script, cue *next);

// Each fuzzer defines these two. The first writes the cues of honest play.
void record_script(tdi_writer *script, uint8_t variant);
void play_script(tdi_cursor *script, uint8_t variant);
