// Writing JSON for the dev socket and the commands' reports. Each function puts a comma first, unless it
// starts a list or an object.
#pragma once

#include "base/bytes.h"

// Formats a member or an item, such as `"count":%u` or `{"fields":[`.
void tdi_json_next(tdi_writer *json, const char *format, ...) TD_PRINTF(2, 3);

// A string under a key, or as an item if `key` is NULL. A NULL text is "".
void tdi_json_text(tdi_writer *json, const char *key, const char *text);

void tdi_json_bool(tdi_writer *json, const char *key, bool value);
