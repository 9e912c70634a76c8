#include "files/gltf.h"

#include "files/document.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

// How a binary file starts: its own header, then that of its first chunk, which is the JSON.
typedef struct glb_header {
    char magic[4];
    uint32_t version, length, json_length, json_type;
} glb_header;

static bool refuse_version(const char *model, const char *version, td_error *error) {
    return td_fail(error, TD_BAD_DATA, "%.300s is glTF %.16s, which is not supported; export it as glTF 2",
                   model, version);
}

static bool check_header(const char *model, glb_header header, size_t size, td_error *error) {
    if (size >= sizeof header && header.version != 2) {
        return refuse_version(model, tdi_path_of("%u", header.version).text, error);
    }
    return (size >= header.length && size >= sizeof header + (size_t)header.json_length) ||
           td_fail(error, TD_BAD_DATA, "%.300s is cut short: it ends after %zu bytes", model, size);
}

static bool check_description(const char *model, const cJSON *root, td_error *error) {
    const cJSON *asset = cJSON_GetObjectItemCaseSensitive(root, "asset");
    const char *version = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(asset, "version"));
    if (!version) {
        return td_fail(error, TD_BAD_DATA, "%.300s is not a glTF 2 model", model);
    }
    return version[0] == '2' || refuse_version(model, version, error);
}

// Parsed, a value takes forty times the two bytes that it may have in the file. Each but the outermost
// follows a comma or a bracket.
static bool check_value_count(const char *model, td_bytes json, td_error *error) {
    size_t count = 1;
    bool is_in_string = false;
    for (size_t i = 0; i < json.size; i++) {
        uint8_t c = json.data[i];
        count += !is_in_string && (c == ',' || c == '[' || c == '{');
        is_in_string ^= c == '"';
        i += c == '\\';
    }
    return count <= TDI_MAX_MODEL_VALUES ||
           td_fail(error, TD_BAD_DATA, "%.300s: its JSON has %zu values, past the limit of %d", model, count,
                   TDI_MAX_MODEL_VALUES);
}

// A .gltf file that does not parse may have been edited, so the error says where.
static void refuse_json(const char *model, tdi_writer *bytes, td_error *error) {
    td_fail(error, TD_BAD_DATA, "%.300s is not a glTF 2 model, or is cut short", model);
    if (tdi_check_not_utf16(model, tdi_written(bytes), error) && tdi_ends_with(model, ".gltf")) {
        cJSON_Delete(tdi_document_parse(model, bytes, error));
    }
}

static cJSON *read_description(const char *model, tdi_writer *bytes, td_error *error) {
    size_t size = 0;
    glb_header header = {0};
    if (!tdi_check_file(model, TDI_MAX_MODEL_MIB * TDI_MIB, &size, error) ||
        !tdi_read_start(model, sizeof header, bytes, error)) {
        return NULL;
    }
    if (bytes->size) {
        memcpy(&header, bytes->data, bytes->size);
    }
    bool is_binary = memcmp(header.magic, "glTF", sizeof header.magic) == 0;
    size_t start = is_binary ? sizeof header : 0;
    tdi_writer_clear(bytes);
    if ((is_binary && !check_header(model, header, size, error)) ||
        !tdi_read_start(model, is_binary ? start + header.json_length : size, bytes, error)) {
        return NULL;
    }
    td_bytes json =
        bytes->size > start ? (td_bytes){bytes->data + start, bytes->size - start} : (td_bytes){0};
    if (!check_value_count(model, json, error)) {
        return NULL;
    }
    errno = 0;
    cJSON *root = cJSON_ParseWithLength((const char *)json.data, json.size);
    if (!root && errno == ENOMEM) {
        tdi_fail_io(error, "read", model);
        return NULL;
    }
    if (!root) {
        refuse_json(model, bytes, error);
        return NULL;
    }
    if (!check_description(model, root, error)) {
        cJSON_Delete(root);
        return NULL;
    }
    return root;
}

// The path that a browser asks for. Exporters write some names percent-encoded, and some as they are.
static tdi_path decode_uri(const char *uri) {
    tdi_path path = tdi_path_of("%.*s", (int)strcspn(uri, "?#"), uri);
    char *to = path.text;
    for (const char *from = path.text; *from; from++) {
        if (from[0] == '%' && isxdigit((unsigned char)from[1]) && isxdigit((unsigned char)from[2])) {
            *to++ = (char)strtol((char[]){from[1], from[2], 0}, NULL, 16);
            from += 2;
        } else {
            *to++ = *from == '\\' ? '/' : *from;
        }
    }
    *to = 0;
    return path;
}

// Without ".", and without ".." after a folder's name, as a browser resolves it.
static tdi_path simplify(tdi_path path) {
    tdi_path simple = {""};
    size_t length = 0;
    size_t depth = 0;
    char *rest;
    for (char *part = strtok_r(path.text, "/", &rest); part; part = strtok_r(NULL, "/", &rest)) {
        bool is_up = strcmp(part, "..") == 0;
        if (is_up && depth > 0) {
            const char *slash = memrchr(simple.text, '/', length);
            length = slash ? (size_t)(slash - simple.text) : 0;
            depth--;
        } else if (strcmp(part, ".") != 0) {
            char *end = stpcpy(stpcpy(simple.text + length, length ? "/" : ""), part);
            length = (size_t)(end - simple.text);
            depth += !is_up;
        }
    }
    simple.text[length] = 0;
    return simple;
}

static bool add_uris(const char *model, const cJSON *list, tdi_names *paths, tdi_arena *arena,
                     td_error *error) {
    const cJSON *item;
    cJSON_ArrayForEach(item, list) {
        const char *uri = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(item, "uri"));
        if (!uri || strncasecmp(uri, "data:", 5) == 0) {
            continue;
        }
        if (uri[0] == '/' || uri[0] == '\\' || uri[strcspn(uri, ":/")] == ':') {
            return td_fail(error, TD_BAD_DATA, "%.200s names '%.100s', which is not a path relative to it",
                           model, uri);
        }
        if (paths->count == TDI_MAX_SIDE_FILES) {
            return td_fail(error, TD_BAD_DATA, "%.300s names more than %d side files", model,
                           TDI_MAX_SIDE_FILES);
        }
        if (!tdi_add_name(paths, arena, simplify(decode_uri(uri)).text, error)) {
            return false;
        }
    }
    return true;
}

bool tdi_gltf_side_files(const char *model, tdi_names *paths, tdi_arena *arena, td_error *error) {
    tdi_writer bytes = {.allocator = &tdi_heap};
    cJSON *root = read_description(model, &bytes, error);
    bool ok = root &&
              add_uris(model, cJSON_GetObjectItemCaseSensitive(root, "buffers"), paths, arena, error) &&
              add_uris(model, cJSON_GetObjectItemCaseSensitive(root, "images"), paths, arena, error);
    cJSON_Delete(root);
    tdi_writer_free(&bytes);
    return ok;
}
