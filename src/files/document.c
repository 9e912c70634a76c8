#include "files/document.h"

#include "base/hash.h"
#include "base/map.h"
#include "files/disk.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>

#define SPACE " \t\r\n"
#define NO_BREAK_SPACE "\xc2\xa0"

// ---- Places

tdi_at tdi_member(const tdi_at *object, const char *key) {
    return (tdi_at){cJSON_GetObjectItemCaseSensitive(object->value, key), object->file, object->error, object,
                    0};
}

tdi_at tdi_first_child(const tdi_at *container) {
    return (tdi_at){container->value ? container->value->child : NULL, container->file, container->error,
                    container, 0};
}

// The last `room` bytes of a text, which say the most, from the start of a character.
static const char *tail_of(const char *text, size_t room) {
    size_t length = strlen(text);
    const char *tail = length > room ? text + length - room : text;
    while ((*tail & 0xc0) == 0x80) {
        tail++;
    }
    return tail;
}

// The end of a way to a value. It needs no memory, since it also tells where that ran out.
typedef struct trail {
    char text[256];
} trail;

static void add_step(trail *steps, const char *step) {
    const char *kept = tail_of(steps->text, sizeof steps->text / 2);
    size_t length = strlen(kept);
    memmove(steps->text, kept, length);
    (void)snprintf(steps->text + length, sizeof steps->text - length, "%.100s", step);
}

static void print_steps(trail *steps, const tdi_at *at) {
    if (!at->parent) {
        return;
    }
    print_steps(steps, at->parent);
    char step[72];
    if (at->value->string) {
        (void)snprintf(step, sizeof step, "%s%.64s", at->parent->parent ? "." : "", at->value->string);
    } else {
        (void)snprintf(step, sizeof step, "[%u]", at->index);
    }
    add_step(steps, step);
}

// The "key" of the nearest list item that has one.
static const char *nearest_key(const tdi_at *at) {
    for (; at->parent; at = at->parent) {
        const char *key = at->value->string ? NULL : cJSON_GetStringValue(tdi_member(at, "key").value);
        if (key) {
            return key;
        }
    }
    return NULL;
}

tdi_where tdi_describe_place(const tdi_at *at, const char *file) {
    trail steps = {""};
    print_steps(&steps, at);
    const char *key = nearest_key(at);
    if (key) {
        add_step(&steps, " (key '");
        add_step(&steps, tail_of(key, 32));
        add_step(&steps, "')");
    }
    const char *all = steps.text;
    const char *shown = tail_of(all, 100);
    const char *shown_file = tail_of(file, 100);
    tdi_where where;
    (void)snprintf(where.text, sizeof where.text, "%s%.100s%s%s%.100s", shown_file == file ? "" : "...",
                   shown_file, *all ? ": " : "", shown == all ? "" : "...", shown);
    return where;
}

bool tdi_locate(const tdi_at *at) {
    return tdi_error_prefix(at->error, "%s: ", tdi_describe_place(at, at->file).text);
}

bool tdi_refuse(const tdi_at *at, const char *format, ...) {
    va_list values;
    va_start(values, format);
    tdi_vfail(at->error, TD_BAD_DATA, format, values);
    va_end(values);
    return tdi_locate(at);
}

bool tdi_expect(const tdi_at *at, bool holds, const char *wanted) {
    const cJSON *value = at->value;
    if (holds) {
        return true;
    }
    tdi_refuse(at, "expected %s, found ", wanted);
    if (cJSON_IsString(value)) {
        return tdi_error_append(at->error, "the string \"%.40s\"", value->valuestring);
    }
    if (cJSON_IsNumber(value)) {
        return tdi_error_append(at->error, "%.15g", value->valuedouble);
    }
    if (cJSON_IsArray(value)) {
        return tdi_error_append(at->error, "a list of %d", cJSON_GetArraySize(value));
    }
    const char *literal = cJSON_IsNull(value) ? "null" : cJSON_IsTrue(value) ? "true" : "false";
    return tdi_error_append(at->error, "%s", cJSON_IsObject(value) ? "an object" : literal);
}

static bool expect_key(const tdi_at *object, const char *key, const char *const *keys) {
    for (const char *const *known = keys; *known; known++) {
        if (strcmp(*known, key) == 0) {
            return true;
        }
    }
    tdi_suggestion suggestion = {.typed = key};
    for (const char *const *known = keys; *known; known++) {
        tdi_suggestion_offer(&suggestion, *known);
    }
    tdi_refuse(object, "unknown key '%.64s'", key);
    for (const char *const *known = keys; *known && !suggestion.best; known++) {
        tdi_error_append(object->error, "%s %s", known == keys ? "; the keys are" : ",", *known);
    }
    return tdi_error_suggest(object->error, &suggestion);
}

bool tdi_expect_keys(const tdi_at *at, const char *const *keys) {
    if (!tdi_expect(at, cJSON_IsObject(at->value), "an object")) {
        return false;
    }
    TDI_EACH_CHILD(member, at) {
        if (!expect_key(at, member.value->string, keys)) {
            return false;
        }
    }
    return true;
}

bool tdi_read_text(const tdi_at *at, const char **text) {
    if (cJSON_IsString(at->value)) {
        *text = at->value->valuestring;
    }
    return !at->value || tdi_expect(at, cJSON_IsString(at->value), "a string");
}

bool tdi_read_flag(const tdi_at *at, bool *flag) {
    *flag = at->value ? cJSON_IsTrue(at->value) : *flag;
    return !at->value || tdi_expect(at, cJSON_IsBool(at->value), "true or false");
}

// ---- Reading a file

typedef struct source {
    const char *path;
    const char *text, *end;
    td_error *error;
} source;

static bool refuse_syntax(const source *file, const char *at, const char *cause) {
    size_t line = 1;
    size_t column = 1;
    for (const char *c = tdi_skip_byte_order_mark(file->text); c < at; c++) {
        line += *c == '\n';
        column = *c == '\n' ? 1 : column + ((*c & 0xc0) != 0x80);
    }
    return td_fail(file->error, TD_BAD_DATA, "%s:%zu:%zu: %s", tail_of(file->path, 300), line, column, cause);
}

static bool check_encoding(const source *file) {
    iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)decoder == -1) {
        return tdi_fail_io(file->error, "decode", file->path);
    }
    char *at = (char *)file->text;
    size_t left = strlen(file->text);
    for (const char *before = NULL; left > 0 && at != before;) {
        char decoded[4096];
        before = at;
        iconv(decoder, &at, &left, &(char *){decoded}, &(size_t){sizeof decoded});
    }
    iconv_close(decoder);
    return at == file->end || refuse_syntax(file, at, "this is not UTF-8 text; save the file as UTF-8");
}

// What is wrong at `c`, outside a string, among the mistakes that cJSON would report with no cause.
static const char *slip_at(const char *c, int depth) {
    if (*c == '/' || *c == '#') {
        return "JSON has no comments";
    }
    if (*c == '\'' || strncmp(c, "“", strlen("“")) == 0) {
        return "JSON strings take straight double quotes";
    }
    if (strncmp(c, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0) {
        return "this is a no-break space, as in text copied from a web page; type a plain space";
    }
    if (strncmp(c, "NaN", strlen("NaN")) == 0 || strncmp(c, "Infinity", strlen("Infinity")) == 0) {
        return "JSON has only finite numbers";
    }
    const char *next = *c == ',' ? c + 1 + strspn(c + 1, SPACE) : "";
    if (*next == ']' || *next == '}') {
        return "JSON has no comma after the last item";
    }
    return depth > TDI_MAX_JSON_DEPTH
               ? "nested too deeply: the limit is 200 lists and objects, and 64 entities"
               : NULL;
}

static bool check_characters(const source *file) {
    const char *string = NULL; // The quote that opened the one being read.
    int depth = 0;
    for (const char *c = file->text; c < file->end; c++) {
        if (*c == '"') {
            string = string ? NULL : c;
        } else if (!string) {
            depth += (*c == '[' || *c == '{') - (*c == ']' || *c == '}');
            const char *slip = slip_at(c, depth);
            if (slip) {
                return refuse_syntax(file, c, slip);
            }
        } else if (*c == '\n') {
            break;
        } else if (strncmp(c, "\\u0000", 6) == 0) {
            return refuse_syntax(file, c, "a string cannot hold \\u0000");
        } else if (*c == '\\') {
            c++;
        }
    }
    if (string) {
        return refuse_syntax(file, string, "this string is not closed on its line");
    }
    return depth <= 0 || refuse_syntax(file, file->end, "the file ends with a list or an object still open");
}

static cJSON *parse(const source *file) {
    const char *stop = file->text;
    errno = 0; // Only this tells cJSON's lack of memory from a mistake in the text.
    cJSON *root = cJSON_ParseWithOpts(file->text, &stop, false);
    if (!root && errno == ENOMEM) {
        tdi_fail_io(file->error, "read", file->path);
        return NULL;
    }
    stop += strspn(stop, SPACE);
    if (root && stop == file->end) {
        return root;
    }
    const char *cause = stop == file->end       ? "the file ends where a JSON value should be"
                        : strchr("\"{[", *stop) ? "this is not valid JSON: a comma or a colon may be missing"
                                                : "this is not valid JSON";
    refuse_syntax(file, stop, root ? "unexpected text after the end of the JSON" : cause);
    size_t rest = strcspn(stop, "\r\n");
    if (rest > 0) {
        tdi_error_append(file->error, ", at: %.*s", rest < 24 ? (int)rest : 24, stop);
    }
    cJSON_Delete(root);
    return NULL;
}

// `seen` holds a hash of each key so far, seeded by its object.
static bool check_keys_differ(const tdi_at *at, tdi_map *seen) {
    TDI_EACH_CHILD(child, at) {
        const char *key = child.value->string;
        uint64_t hash = key ? tdi_hash_text(key, (uintptr_t)at->value) : 0;
        if (key && tdi_map_get(seen, hash) != TDI_ABSENT) {
            return tdi_refuse(at, "the key '%.64s' is given twice", key);
        }
        if (key && !tdi_map_put(&tdi_heap, seen, hash, 0)) {
            return tdi_out_of_memory(at->error);
        }
        if (!check_keys_differ(&child, seen)) {
            return false;
        }
    }
    return true;
}

cJSON *tdi_document_parse(const char *path, tdi_writer *bytes, td_error *error) {
    const char *text = tdi_written_text(bytes);
    source file = {path, text, text + bytes->size, error};
    bool is_text = !bytes->failed || tdi_out_of_memory(error);
    return is_text && check_encoding(&file) && check_characters(&file) ? parse(&file) : NULL;
}

cJSON *tdi_document_read(const char *path, td_error *error) {
    tdi_writer bytes = {.allocator = &tdi_heap};
    bool is_read = tdi_read_file(path, TDI_MAX_JSON_MIB * TDI_MIB, &bytes, error);
    cJSON *root = is_read ? tdi_document_parse(path, &bytes, error) : NULL;
    tdi_writer_free(&bytes);
    tdi_map seen = {0};
    if (root && !check_keys_differ(&(tdi_at){.value = root, .file = path, .error = error}, &seen)) {
        cJSON_Delete(root);
        root = NULL;
    }
    tdi_map_free(&tdi_heap, &seen);
    return root;
}
