// A fuzzer's input is a script: a list of cues, each a kind byte and a section. A target turns cues into what
// its parser reads, and supplies the lengths, checks and signatures that a mutation would otherwise break.
#pragma once

#include "base/bytes.h"

typedef struct cue {
    uint8_t kind;
    td_bytes body; // In an allocation of exactly its size, so that reading past it is seen.
} cue;

// Zeroed, it is empty.
typedef TDI_ARRAY(cue) script;

// Each copies the body.
void add_cue(script *cues, uint8_t kind, td_bytes body);
void add_text_cue(script *cues, uint8_t kind, const char *text);
void insert_cue(script *cues, uint32_t at, cue next);

// Adds what was written, and frees the writer.
void add_written_cue(script *cues, uint8_t kind, tdi_writer *body);

void remove_cue(script *cues, uint32_t at);

// A cue that is cut short is left out.
script read_script(td_bytes bytes);
void write_script(tdi_writer *writer, const script *cues);
void free_script(script *cues);

// A copy with no room to spare. Free its data.
td_bytes tight_copy(td_bytes bytes);

// The body up to its first zero. Free it.
char *text_of(cue given);

static inline uint8_t first_byte(cue given) {
    return given.body.size ? *given.body.data : 0;
}
