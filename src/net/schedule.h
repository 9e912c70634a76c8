// One client's acts (net/acts.h) as the room holds them until their step, and how punctual its reports are.
//
// The room runs each of its own steps once, with the inputs that it has by then. An early act waits, a late
// one is done in the next step, and none is done twice. So a client gains nothing by lying about its steps.
#pragma once

#include "net/wire.h"

// Starts zeroed, with an allocator for the writer.
typedef struct tdi_schedule {
    // Each report repeats whatever is unconfirmed, so only the newest is kept, and a flood cannot pile up.
    tdi_writer waiting;
    uint64_t acts_done;
    int64_t reported_step; // The client's own word, from 0 to TDI_MAX_STEP.
    int64_t steady_step;   // The same without its shift, and earlier by the reports lost just before it.
    int64_t need; // The least shift at which each report since the last update would have been in time.
    bool has_news, has_need;
} tdi_schedule;

// Takes the section of a report that is newer than any before, `missed` of which never came. False if
// damaged.
bool tdi_schedule_take(tdi_schedule *schedule, td_bytes section, uint64_t missed);

// Submits the acts that are due in the world's next step. False if one is damaged.
bool tdi_schedule_submit(tdi_schedule *schedule, td_world *world, const tdi_wire *wire, uint32_t player);

// The fields of an input that the waiting acts will set.
td_field_set tdi_schedule_fields_to_come(const tdi_schedule *schedule, const tdi_wire_trait *input);

// Writes TDI_SECTION_CLOCK (net/clock.h), and starts to measure afresh.
void tdi_put_need(tdi_writer *writer, tdi_schedule *schedule);

void tdi_schedule_free(tdi_schedule *schedule);
