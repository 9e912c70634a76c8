// How a room streams. It holds no pointer, so it crosses to a runner as it is.
#pragma once

#include <stdint.h>

#define TDI_USUAL_SEND_RATE 20
#define TDI_USUAL_BYTES_PER_SECOND 262144

// A 0 stands for the usual: the values above, and no radius.
typedef struct tdi_stream_settings {
    uint32_t send_rate;        // A room sends every 60 / `send_rate` steps, rounded.
    float interest_radius;     // Metres.
    uint32_t bytes_per_second; // For each client.
} tdi_stream_settings;
