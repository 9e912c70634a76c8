#include "files/amend.h"

#include "files/changes.h"
#include "files/document.h"
#include "schema/json.h"

#include <errno.h>
#include <string.h>

#define SPACE " \t\r\n"

// Where things are in the text of an object.
typedef struct outline {
    const char *end;    // Of its last value or, if it has none, of its opening brace.
    const char *indent; // The space before its last key, or NULL.
    const char *found;  // The value of the member that was asked for, or NULL.
} outline;

static const char *skip_space(const char *at) {
    return at + strspn(at, SPACE);
}

// What follows the value at `at`, or NULL. If the value is the string `wanted`, sets `*is_wanted`.
static const char *skip_value(const char *at, const char *wanted, bool *is_wanted) {
    cJSON *value = cJSON_ParseWithOpts(at, &at, false);
    *is_wanted = wanted && cJSON_IsString(value) && strcmp(value->valuestring, wanted) == 0;
    const char *end = value ? at : NULL;
    cJSON_Delete(value);
    return end;
}

static bool outline_object(const char *brace, const char *wanted, outline *object) {
    if (!brace || *brace != '{') {
        return false;
    }
    *object = (outline){.end = brace + 1};
    for (const char *at = brace; *at != '}' && *skip_space(at + 1) != '}'; at = skip_space(object->end)) {
        bool is_wanted;
        const char *key_end = *at ? skip_value(at + 1, wanted, &is_wanted) : NULL;
        if (!key_end || *skip_space(key_end) != ':') {
            return false;
        }
        const char *value = skip_space(skip_space(key_end) + 1);
        object->indent = at + 1;
        object->found = is_wanted ? value : object->found;
        object->end = skip_value(value, NULL, &is_wanted);
        if (!object->end) {
            return false;
        }
    }
    return true;
}

// The new member is laid out as the one before it is.
static bool insert(tdi_writer *amended, const char *old, const char *member, const char *key,
                   const char *text) {
    outline object;
    errno = 0;
    if (!outline_object(strchr(old, '{'), member, &object)) {
        return false;
    }
    bool has_member = object.found != NULL;
    if (has_member && !outline_object(object.found, NULL, &object)) {
        return false;
    }
    tdi_put(amended, old, (size_t)(object.end - old));
    if (object.indent) {
        tdi_print(amended, ",%.*s", (int)strspn(object.indent, SPACE), object.indent);
    }
    if (!has_member) {
        tdi_print(amended, "\"%s\": {", member);
    }
    tdi_json_string(amended, key);
    tdi_print(amended, ": ");
    tdi_json_string(amended, text);
    tdi_print(amended, "%s%s", has_member ? "" : "}", object.end);
    return true;
}

bool tdi_amend(const char *path, const char *member, const char *key, const char *text, td_error *error) {
    tdi_writer old = {.allocator = &tdi_heap};
    tdi_writer amended = {.allocator = &tdi_heap};
    bool ok = tdi_read_file(path, TDI_MAX_JSON_MIB * TDI_MIB, &old, error) &&
              (insert(&amended, tdi_written_text(&old), member, key, text) ||
               (errno == ENOMEM || old.failed
                    ? tdi_out_of_memory(error)
                    : td_fail(error, TD_BAD_DATA, "%.300s changed while it was being added to; try again",
                              path))) &&
              (!amended.failed || tdi_out_of_memory(error)) &&
              tdi_rewrite_file(path, tdi_written(&amended), error);
    tdi_writer_free(&old);
    tdi_writer_free(&amended);
    return ok;
}
