// Learning which fields a C initialiser passes. A struct cannot tell a field left out from one passed as 0,
// so TD_PROPS also hands over the initialiser's text, which the compiler has already checked.
#include "schema/record.h"

static const char *past_spaces(const char *text) {
    return text + strspn(text, " ");
}

static const char *past_literal(const char *text) {
    char quote = *text++;
    for (; *text && *text != quote; text++) {
        text += text[0] == '\\' && text[1];
    }
    return text + (*text != 0);
}

// The start of the next initialiser, or the end of the text.
static const char *past_value(const char *text) {
    int depth = 0;
    while (*text && (*text != ',' || depth > 0)) {
        char c = *text;
        depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
        text = c == '"' || c == '\'' ? past_literal(text) : text + 1;
    }
    return past_spaces(text + (*text == ','));
}

static bool add_designated_field(const td_trait *trait, const char *text, td_field_set *passed,
                                 td_error *error) {
    const char *name = past_spaces(text + (*text == '.'));
    size_t length = strcspn(name, " =.[,");
    for (uint32_t i = 0; *text == '.' && i < trait->field_count; i++) {
        const char *field = trait->fields[i].name;
        if (*field != *name || strncmp(field, name, length) != 0 || field[length] != 0) {
            continue;
        }
        tdi_add_to_set(passed, i);
        return *past_spaces(name + length) == '=' ||
               td_fail(error, TD_BAD_CALL, "props set only a part of %s.%s; pass the whole field",
                       tdi_title(trait), field);
    }
    return td_fail(error, TD_BAD_CALL,
                   "each prop of '%s' must be named, as in `.field = value`, and `%.40s` is not",
                   tdi_title(trait), text);
}

bool tdi_props_passed(td_props props, td_field_set *passed, td_error *error) {
    *passed = (td_field_set){0};
    if (!props.record) {
        return true;
    }
    if (!props.initializer) {
        *passed = props.passed ? *props.passed : TDI_ALL_FIELDS;
        return true;
    }
    for (const char *text = past_spaces(props.initializer); *text; text = past_value(text)) {
        if (!add_designated_field(props.trait, text, passed, error)) {
            return false;
        }
    }
    return true;
}

bool tdi_props_resolve(td_props props, void *record, td_field_set *passed, td_error *error) {
    td_field_set fields;
    memcpy(record, props.trait->defaults, props.trait->record_size);
    if (!tdi_props_passed(props, &fields, error)) {
        return false;
    }
    tdi_copy_fields(props.trait, record, props.record, fields);
    if (passed) {
        *passed = fields;
    }
    return true;
}
