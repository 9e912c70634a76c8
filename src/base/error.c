#include "base/error.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_COMPARED = 63 };

bool tdi_vfail(td_error *error, td_status status, const char *format, va_list values) {
    if (error) {
        error->status = status;
        (void)vsnprintf(error->message, sizeof error->message, format, values);
    }
    return false;
}

bool td_fail(td_error *error, td_status status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    tdi_vfail(error, status, format, values);
    va_end(values);
    return false;
}

bool tdi_error_append(td_error *error, const char *format, ...) {
    if (error) {
        size_t used = strlen(error->message);
        va_list values;
        va_start(values, format);
        (void)vsnprintf(error->message + used, sizeof error->message - used, format, values);
        va_end(values);
    }
    return false;
}

bool tdi_error_prefix(td_error *error, const char *format, ...) {
    if (error) {
        td_error cause = *error;
        va_list values;
        va_start(values, format);
        tdi_vfail(error, cause.status, format, values);
        va_end(values);
        tdi_error_append(error, "%s", cause.message);
    }
    return false;
}

bool tdi_error_pass(td_error *error, const td_error *from) {
    if (error && from->status != TD_OK) {
        *error = *from;
    }
    return from->status == TD_OK;
}

tdi_where tdi_where_of(td_source source) {
    tdi_where where;
    const char *file = source.file ? source.file : "an unknown place";
    size_t length = strlen(file);
    size_t room = sizeof where.text - 16;
    file += length > room ? length - room : 0; // The end of a long path says the most.
    if (source.line > 0) {
        (void)snprintf(where.text, sizeof where.text, "%.208s:%d", file, source.line);
    } else {
        (void)snprintf(where.text, sizeof where.text, "%.208s", file);
    }
    return where;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return (a | 0x20) == (b | 0x20);
}

// Insertions, deletions, substitutions and swaps of neighbours, without regard to case.
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = least(strlen(a), LONGEST_COMPARED);
    size_t columns = least(strlen(b), LONGEST_COMPARED);
    uint8_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {0};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                             cost[i - 1][j - 1] + (size_t)!same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
                best = least(best, cost[i - 2][j - 2] + 1u);
            }
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[rows][columns];
}

void tdi_suggestion_offer(tdi_suggestion *suggestion, const char *name) {
    size_t distance = edit_distance(suggestion->typed, name);
    bool is_close = distance <= 1 + strlen(name) / 3;
    if (is_close && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}

bool tdi_error_suggest(td_error *error, const tdi_suggestion *suggestion) {
    return suggestion->best && tdi_error_append(error, "; did you mean '%s'?", suggestion->best);
}
