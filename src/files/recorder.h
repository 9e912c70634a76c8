// A file that takes a room's recording as it is played.
#pragma once

#include <tandem/base.h>

#define TDI_MAX_RECORDING_MIB 1024 // In a file that a command reads.

// Starts as `{.path = ...}`.
typedef struct tdi_recorder {
    const char *path;
    bool is_open;
    int file;
    td_error error; // Of the last write that failed.
} tdi_recorder;

// The file is made with a recording's first bytes, so that a room that cannot start leaves an older one
// alone. Another recording through the same sink replaces it in the same way.
td_sink tdi_recorder_sink(tdi_recorder *recorder);

// Fails if a write did.
bool tdi_recorder_close(tdi_recorder *recorder, td_error *error);
