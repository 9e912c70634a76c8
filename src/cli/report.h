// What a command prints: one JSON object, or the same facts as text. It is built whole and then printed, so
// that a command that fails prints none of it.
#pragma once

#include "cli/commands.h"
#include "files/dump.h"

#include <tandem/replay.h>

typedef struct tdi_report {
    bool is_json;
    tdi_selection selection;
    tdi_writer text;
} tdi_report;

// `fields` is the value of --fields, or NULL. Pass the report to tdi_report_end even after a failure.
bool tdi_report_begin(tdi_report *report, bool is_json, const td_game *game, const char *fields,
                      td_error *error);

// A line of the text form. The JSON form leaves it out.
void tdi_report_line(tdi_report *report, const char *format, ...) TD_PRINTF(2, 3);

// A member of the JSON form: its value as JSON text, or a string to be quoted. The text form leaves it out.
void tdi_report_member(tdi_report *report, const char *key, const char *format, ...) TD_PRINTF(3, 4);
void tdi_report_string(tdi_report *report, const char *key, const char *text);
void tdi_report_flag(tdi_report *report, const char *key, bool value);

// JSON's punctuation between members, such as the brace that opens an object in a list.
void tdi_report_mark(tdi_report *report, const char *marks);

// These write both forms.
void tdi_report_hash(tdi_report *report, uint64_t hash, double milliseconds);
void tdi_report_game(tdi_report *report, const td_game *game);
void tdi_report_world(tdi_report *report, td_world *world);
void tdi_report_difference(tdi_report *report, const td_difference *difference);

// Prints the report, or the error if `status` is TDI_EXIT_BAD_INPUT. Frees it, and returns the exit status.
tdi_exit tdi_report_end(tdi_report *report, tdi_exit status, const td_error *error);

// Milliseconds on a clock that never goes back.
double tdi_milliseconds(void);
