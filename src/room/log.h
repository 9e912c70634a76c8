// A server's log: one JSON object a line, with the time, a level, an event and the event's fields.
#pragma once

#include "base/bytes.h"

#include <pthread.h>

typedef enum tdi_log_level { TDI_LOG_INFO, TDI_LOG_WARNING, TDI_LOG_ERROR } tdi_log_level;

// False if the name is none of "info", "warning" and "error".
bool tdi_log_level_named(const char *name, tdi_log_level *level);

// Zeroed, it writes every line to standard error. It never waits for the reader there: a line that cannot be
// written at once is dropped and counted, as are those past 1,000 a second. Any thread may write.
typedef struct tdi_log {
    tdi_log_level least;
    bool is_plain; // For a person at a terminal: "tandem: event: field=value".
    td_sink sink;  // If set, it gets each line instead.
    _Atomic uint64_t dropped;
    pthread_mutex_t lock; // Held for a whole line, so that the lines are in the order of their times.
    int64_t second;
    uint32_t lines_this_second;
} tdi_log;

// With no `text`, the field is `number`. Text that is "" is left out.
typedef struct tdi_log_field {
    const char *name;
    const char *text;
    double number;
} tdi_log_field;

// `TDI_LOG(log, TDI_LOG_INFO, "joined", {"room", .text = name}, {"player", .number = 1})`
#define TDI_LOG(log, level, event, ...) tdi_log_write(log, level, event, (tdi_log_field[]){__VA_ARGS__, {0}})
void tdi_log_write(tdi_log *log, tdi_log_level level, const char *event, const tdi_log_field *fields);
