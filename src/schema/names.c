#include "schema/names.h"

#include "base/error.h"

#include <string.h>

#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"

static const struct {
    const char *first, *rest, *pattern, *example;
} rules[] = {
    [TDI_PLUGIN_NAME] = {LOWER, LOWER DIGITS "-", "[a-z][a-z0-9-]*", "frost-nova"},
    [TDI_THING_NAME] = {LOWER, LOWER UPPER DIGITS, "[a-z][A-Za-z0-9]*", "kartBlue"},
    [TDI_SYSTEM_NAME] = {LOWER UPPER, LOWER UPPER DIGITS, "[A-Za-z][A-Za-z0-9]*", "tendLamps"},
    [TDI_FILE_NAME] = {LOWER UPPER DIGITS, LOWER UPPER DIGITS "_-", "[A-Za-z0-9][A-Za-z0-9_-]*", "level-2"},
};

bool tdi_check_name(tdi_name_rule rule, const char *kind, const char *name, td_source source,
                    td_error *error) {
    name = name ? name : "";
    size_t length = strlen(name);
    if (length > TDI_MAX_NAME) {
        return td_fail(error, TD_BAD_DEFINITION, "%s: the %s name '%.32s...' is longer than %d bytes",
                       tdi_where_of(source).text, kind, name, TDI_MAX_NAME);
    }
    if (strspn(name, rules[rule].first) == 0 || strspn(name, rules[rule].rest) != length) {
        return td_fail(error, TD_BAD_DEFINITION, "%s: the %s name '%s' must match %s, as '%s' does",
                       tdi_where_of(source).text, kind, name, rules[rule].pattern, rules[rule].example);
    }
    return true;
}

bool tdi_fail_twice(const char *kind, const char *name, td_source first, td_source second, td_error *error) {
    return td_fail(error, TD_BAD_DEFINITION, "%s: the %s '%s' is already defined at %s; rename one of them",
                   tdi_where_of(second).text, kind, name, tdi_where_of(first).text);
}
