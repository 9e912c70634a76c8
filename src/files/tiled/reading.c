#include "files/tiled/reading.h"

#include "files/values.h"
#include "schema/record.h"

#include <stdlib.h>

td_vec3 tdi_tiled_point(const tdi_tiled *map, double x, double y) {
    return td_v3((float)(x / map->pixels_per_metre),
                 (float)((map->rows * map->cell_height - y) / map->pixels_per_metre), 0);
}

td_vec3 tdi_tiled_size(const tdi_tiled *map, double width, double height) {
    return td_v3((float)(width / map->pixels_per_metre), (float)(height / map->pixels_per_metre), map->depth);
}

const char *tdi_tiled_text(tdi_tiled *map, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *text = tdi_arena_format(&map->arena, format, values);
    va_end(values);
    if (!text) {
        tdi_out_of_memory(&map->baker->error);
    }
    return text ? text : "";
}

tdi_at tdi_tiled_call(tdi_tiled *map, const tdi_at *at, const char *name) {
    return (tdi_at){
        .value = at->value, .file = tdi_tiled_text(map, "%s: %s", at->file, name), .error = at->error};
}

static bool is_among(const char *words, const char *word) {
    for (const char *at = words; at && *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        if (length == strlen(word) && strncmp(at, word, length) == 0) {
            return true;
        }
        at += length;
    }
    return false;
}

bool tdi_tiled_read(const tdi_at *at, tdi_members members) {
    if (!tdi_expect(at, cJSON_IsObject(at->value), "an object")) {
        return false;
    }
    TDI_EACH_CHILD(member, at) {
        const char *key = member.value->string;
        bool is_field = tdi_find_field(members.trait, key, NULL) >= 0;
        if (is_field ? !tdi_read_field(&member, members.trait, members.record, &(td_field_set){0})
                     : !is_among(members.others, key)) {
            return !is_field && tdi_refuse(at, "the key '%.64s' is not supported", key);
        }
    }
    for (uint32_t i = 0; i < members.trait->field_count; i++) {
        const char *key = members.trait->fields[i].name;
        if (is_among(members.needed, key) && !tdi_member(at, key).value) {
            return tdi_refuse(at, "the key '%s' is missing", key);
        }
    }
    return true;
}

bool tdi_tiled_list(const tdi_at *at) {
    return !at->value || tdi_expect(at, cJSON_IsArray(at->value), "a list");
}

bool tdi_unsupported(const tdi_at *at, const char *what, const char *advice) {
    return tdi_refuse(at, "%s is not supported; %s", what, advice);
}

bool tdi_tiled_color(const tdi_at *at, const char *text, td_color *color, float *alpha) {
    size_t digits = *text == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 6 && digits != 8) || text[digits + 1]) {
        return tdi_refuse(at, "expected a colour as \"#rrggbb\" or \"#aarrggbb\", found \"%.40s\"", text);
    }
    uint32_t bits = (uint32_t)strtoul(text + 1, NULL, 16);
    *color = bits & 0xffffff;
    *alpha = digits == 8 ? (float)(bits >> 24) / 255 : 1;
    return true;
}

const char *tdi_tiled_class(const tdi_at *at) {
    const char *name = cJSON_GetStringValue(tdi_member(at, "class").value);
    name = name && *name ? name : cJSON_GetStringValue(tdi_member(at, "type").value);
    return name ? name : "";
}
