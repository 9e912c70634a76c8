// An update: what a room tells one client in one frame. Any update may be lost, so a section repeats what it
// has to say until the client is known to hold a frame that said it.
//
// On the wire: frame, step, acts done, a mask of the sections that are not empty, then each with its length.
#pragma once

#include "base/bytes.h"

// host_update.c writes each, and mirror.c reads it.
typedef enum tdi_section {
    TDI_SECTION_CLOCK,     // net/clock.h
    TDI_SECTION_PREDICTED, // net/predicted.h
    TDI_SECTION_RULINGS,   // net/claims.h
    TDI_SECTION_JOURNAL,   // net/journal.h
    TDI_SECTION_SPARKS,    // Unreliable events (net/event_log.h).
    TDI_SECTION_RECORD,    // This frame's, unless it is a message of its own (net/feed.h).
    TDI_SECTIONS,
} tdi_section;

// An update as a client has read it. The sections point into the message.
typedef struct tdi_update {
    uint64_t frame;
    int64_t step;
    uint64_t acts_done;
    uint64_t news; // Frames since the client's last update. What is at least this old came with that one.
    td_bytes sections[TDI_SECTIONS];
} tdi_update;
