// The virtual network: one direction of one connection, which delays, loses and repeats messages by a seeded
// stream. Its time is in ticks, each as long as a step.
#pragma once

#include "base/bytes.h"

#include <tandem/testing.h>

typedef struct tdi_parcel {
    int64_t due;
    tdi_writer message;
} tdi_parcel;

// Starts as `{.allocator = ..., .quality = ..., .random = seed}`. Its quality may change at any time.
typedef struct tdi_line {
    const td_allocator *allocator;
    td_line quality;
    uint64_t random;
    int64_t now;                   // Its owner advances it.
    TDI_ARRAY(tdi_parcel) parcels; // In the order of sending. Those past `count` keep their memory.
} tdi_line;

// Fails, naming the field, if one is out of range.
bool tdi_check_line(td_line quality, td_error *error);

// A sink that sends each write as one message. The line must not move while the sink is in use.
td_sink tdi_line_sink(tdi_line *line);

// The next message that is due, valid until the next call on the line. Returns false if there is none.
bool tdi_line_take(tdi_line *line, td_bytes *message);

void tdi_line_free(tdi_line *line);
