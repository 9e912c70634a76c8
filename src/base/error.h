// Building error messages.
#pragma once

#include <stdarg.h>
#include <tandem/base.h>

bool tdi_vfail(td_error *error, td_status status, const char *format, va_list values) TD_PRINTF(3, 0);

// Puts text before or after the message of a failed call. Both return false.
bool tdi_error_prefix(td_error *error, const char *format, ...) TD_PRINTF(2, 3);
bool tdi_error_append(td_error *error, const char *format, ...) TD_PRINTF(2, 3);

// Copies `from` to `error`, which may be NULL, and returns whether it is no error.
bool tdi_error_pass(td_error *error, const td_error *from);

typedef struct tdi_where {
    char text[224];
} tdi_where;

// "file:line", for use within one expression: `tdi_where_of(source).text`.
tdi_where tdi_where_of(td_source source);

// Finds the valid name nearest to a mistyped one: set `typed`, offer each valid name, then append.
typedef struct tdi_suggestion {
    const char *typed;
    const char *best;
    size_t distance;
} tdi_suggestion;

void tdi_suggestion_offer(tdi_suggestion *suggestion, const char *name);

// Appends "; did you mean 'name'?" if a name came close. Returns false.
bool tdi_error_suggest(td_error *error, const tdi_suggestion *suggestion);
