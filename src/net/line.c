#include "net/line.h"

#include "base/hash.h"

#include <math.h>
#include <string.h>
#include <tandem/step.h>

#define LONGEST_DELAY_MS 10000

static bool check(const char *name, double value, double most, td_error *error) {
    return (value >= 0 && value <= most) ||
           td_fail(error, TD_BAD_CALL, "a line's %s must be from 0 to %g, not %g", name, most, value);
}

bool tdi_check_line(td_line quality, td_error *error) {
    return check("latency_ms", quality.latency_ms, LONGEST_DELAY_MS, error) &&
           check("jitter_ms", quality.jitter_ms, LONGEST_DELAY_MS, error) &&
           check("loss_percent", quality.loss_percent, 100, error) &&
           check("repeat_percent", quality.repeat_percent, 100, error);
}

// From 0 up to 1.
static double draw(tdi_line *line) {
    line->random = tdi_hash_u64(line->random, 1);
    return (double)(line->random >> 11) * 0x1p-53;
}

static bool post(tdi_line *line, td_bytes message) {
    if (!TDI_RESERVE(line->allocator, &line->parcels, line->parcels.count + 1)) {
        return false;
    }
    double delay_ms = line->quality.latency_ms + (2 * draw(line) - 1) * line->quality.jitter_ms;
    tdi_parcel *parcel = &line->parcels.items[line->parcels.count];
    parcel->due = line->now + (int64_t)(fmax(delay_ms, 0) * TD_STEPS_PER_SECOND / 1000 + 0.5);
    parcel->message.allocator = line->allocator;
    tdi_writer_clear(&parcel->message);
    tdi_put(&parcel->message, message.data, message.size);
    line->parcels.count += !parcel->message.failed;
    return !parcel->message.failed;
}

static bool send_message(void *context, td_bytes message) {
    tdi_line *line = context;
    if (draw(line) * 100 < line->quality.loss_percent) {
        return true;
    }
    return post(line, message) && (draw(line) * 100 >= line->quality.repeat_percent || post(line, message));
}

td_sink tdi_line_sink(tdi_line *line) {
    return (td_sink){send_message, line};
}

bool tdi_line_take(tdi_line *line, td_bytes *message) {
    tdi_parcel *parcels = line->parcels.items;
    for (uint32_t i = 0; i < line->parcels.count; i++) {
        if (parcels[i].due <= line->now) {
            tdi_parcel taken = parcels[i];
            memmove(&parcels[i], &parcels[i + 1], (--line->parcels.count - i) * sizeof *parcels);
            parcels[line->parcels.count] = taken;
            *message = tdi_written(&taken.message);
            return true;
        }
    }
    return false;
}

void tdi_line_free(tdi_line *line) {
    for (uint32_t i = 0; i < line->parcels.capacity; i++) {
        tdi_writer_free(&line->parcels.items[i].message);
    }
    TDI_FREE_ARRAY(line->allocator, &line->parcels);
}
