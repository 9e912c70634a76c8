// The rules for names.
#pragma once

#include <tandem/base.h>

typedef enum tdi_name_rule {
    TDI_PLUGIN_NAME, // [a-z][a-z0-9-]*
    TDI_THING_NAME,  // [a-z][A-Za-z0-9]*: traits, events, behaviours, prefabs and collision layers.
    TDI_SYSTEM_NAME, // [A-Za-z][A-Za-z0-9]*
    TDI_FILE_NAME,   // [A-Za-z0-9][A-Za-z0-9_-]*: scenes and models, which are often named after a file.
} tdi_name_rule;

#define TDI_MAX_NAME 63

// `kind` is the word for what is being named, such as "trait". The error states the rule.
bool tdi_check_name(tdi_name_rule rule, const char *kind, const char *name, td_source source,
                    td_error *error);

// Fails with both places where a name was defined. Returns false.
bool tdi_fail_twice(const char *kind, const char *name, td_source first, td_source second, td_error *error);
