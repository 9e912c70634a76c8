#include "files/gltf.h"

#include <cjson/cJSON.h>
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
        return td_fail(error, TD_BAD_DATA, "%.300s is not a glTF 2 model%s", model,
                       root ? "" : ", or is cut short");
    }
    return version[0] == '2' || refuse_version(model, version, error);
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
    errno = 0;
    cJSON *root = bytes->size > start
                      ? cJSON_ParseWithLength((const char *)bytes->data + start, bytes->size - start)
                      : NULL;
    if (!root && errno == ENOMEM) {
        tdi_fail_io(error, "read", model);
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
