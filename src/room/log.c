#include "room/log.h"

#include "files/disk.h"
#include "schema/json.h"

#include <poll.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define MAX_LINES_A_SECOND 1000

static const char *const LEVELS[] = {"info", "warning", "error"};

bool tdi_log_level_named(const char *name, tdi_log_level *level) {
    for (size_t i = 0; i < TDI_COUNT(LEVELS); i++) {
        if (strcmp(LEVELS[i], name) == 0) {
            *level = (tdi_log_level)i;
            return true;
        }
    }
    return false;
}

static void put_head(tdi_writer *line, struct timespec now, tdi_log_level level, const char *event) {
    char date[32];
    (void)strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &(struct tm){0}));
    tdi_print(line, "{\"time\":\"%s.%03ldZ\",\"level\":\"%s\",\"event\":\"%s\"", date, now.tv_nsec / 1000000,
              LEVELS[level], event);
}

// Text is quoted in both forms, so that nothing in it can end the line or steer a terminal.
static void put_fields(tdi_writer *line, const tdi_log_field *fields, bool is_plain) {
    for (const tdi_log_field *field = fields; field->name; field++) {
        if (field->text && !*field->text) {
            continue;
        }
        tdi_print(line, is_plain ? " %s=" : ",\"%s\":", field->name);
        if (field->text) {
            tdi_json_string(line, field->text);
        } else {
            tdi_print(line, "%.15g", field->number);
        }
    }
}

// A pipe that polls as writable takes PIPE_BUF bytes without blocking, which is more than a line has.
static bool write_at_once(td_bytes line) {
    return poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, 0) == 1 &&
           tdi_write_all(STDERR_FILENO, line);
}

static void write_line(tdi_log *log, tdi_log_level level, const char *event, const tdi_log_field *fields) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    log->lines_this_second = now.tv_sec == log->second ? log->lines_this_second + 1 : 1;
    log->second = now.tv_sec;
    if (log->lines_this_second > MAX_LINES_A_SECOND) {
        log->dropped++;
        return;
    }
    tdi_writer line = {.allocator = &tdi_heap};
    if (log->is_plain) {
        tdi_print(&line, "tandem: %s:", event);
    } else {
        put_head(&line, now, level, event);
    }
    put_fields(&line, fields, log->is_plain);
    tdi_print(&line, "%s\n", log->is_plain ? "" : "}");
    td_bytes bytes = tdi_written(&line);
    log->dropped +=
        line.failed || !(log->sink.write ? log->sink.write(log->sink.context, bytes) : write_at_once(bytes));
    tdi_writer_free(&line);
}

void tdi_log_write(tdi_log *log, tdi_log_level level, const char *event, const tdi_log_field *fields) {
    if (level >= log->least) {
        pthread_mutex_lock(&log->lock);
        write_line(log, level, event, fields);
        pthread_mutex_unlock(&log->lock);
    }
}
