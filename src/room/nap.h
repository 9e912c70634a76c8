// Being woken costs more than a message does, and a player's message is of no use before the next step. So a
// loop that has such messages sleeps through them, and reads all that have come just before its next timer.
#pragma once

#include <stdbool.h>
#include <uv.h>

// Times are by uv_now.
typedef struct tdi_nap {
    uv_prepare_t prepare;
    uint64_t drowsy_until, alert_until;
    uint32_t vigils;  // While there are any it is alert, for what another thread may send at any moment.
    bool has_message; // Since the last turn of the loop.
} tdi_nap;

void tdi_nap_open(tdi_nap *nap, uv_loop_t *loop);

// Something has come. Unless it can wait for a step, more of its kind is likely, such as the rest of a
// download, and for a while the loop sleeps through a millisecond at most.
void tdi_nap_note(tdi_nap *nap, bool can_wait);

// The nap must last until the loop has run again.
void tdi_nap_close(tdi_nap *nap);
