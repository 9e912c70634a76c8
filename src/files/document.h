// A JSON file that someone wrote, and places within it for errors to name.
#pragma once

#include "base/bytes.h"
#include "base/error.h"

#include <cjson/cJSON.h>

#define TDI_MAX_JSON_MIB 16
#define TDI_MAX_JSON_DEPTH 200 // Lists and objects within each other. A scene at its own limit fits.

// cJSON holds numbers as doubles, which tell whole numbers apart up to here.
#define TDI_LARGEST_EXACT 9007199254740991.0

// Parses a file, and refuses what cJSON lets through: text after the value, bytes that are not UTF-8, and a
// key given twice. Returns NULL on failure. Free it with cJSON_Delete.
cJSON *tdi_document_read(const char *path, td_error *error);

// The same for a file that has been read, but a key may be given twice.
cJSON *tdi_document_parse(const char *path, tdi_writer *bytes, td_error *error);

// A value and the way to it. A place points at its parent, so it lives no longer.
typedef struct tdi_at {
    const cJSON *value; // NULL for a member that is not there.
    const char *file;
    td_error *error;
    const struct tdi_at *parent;
    uint32_t index; // Within a list.
} tdi_at;

tdi_at tdi_member(const tdi_at *object, const char *key);
tdi_at tdi_first_child(const tdi_at *container);

// Declares `child`, and runs the body for each item of a list or member of an object.
#define TDI_EACH_CHILD(child, container)                           \
    for (tdi_at child = tdi_first_child(container); (child).value; \
         (child).value = (child).value->next, (child).index++)

// Such as "entities[2].behaviours.lamp (key 'gate')", after `file`.
tdi_where tdi_describe_place(const tdi_at *at, const char *file);

// Each fails with the file and the place before the cause, and returns false. tdi_locate takes its cause from
// the error as a failed call left it.
bool tdi_refuse(const tdi_at *at, const char *format, ...) TD_PRINTF(2, 3);
bool tdi_locate(const tdi_at *at);

// Unless `holds`, fails with what was `wanted`, such as "a number", and what was found.
bool tdi_expect(const tdi_at *at, bool holds, const char *wanted);

// Expects an object whose keys are all in `keys`, which ends with NULL.
bool tdi_expect_keys(const tdi_at *at, const char *const *keys);

// Each leaves its result as it was for a member that is not there.
bool tdi_read_text(const tdi_at *at, const char **text);
bool tdi_read_flag(const tdi_at *at, bool *flag);
