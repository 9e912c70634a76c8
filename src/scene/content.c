// The container of baked content.
#include "scene/content.h"

#include "schema/named.h"
#include "schema/record.h"

#include <math.h>

enum { CONTENT_VERSION = 1 };

// Stored in files: never renumber.
enum section { SECTION_MODEL = 1, SECTION_SCENE, SECTION_MEDIUM };

void tdi_content_begin(tdi_writer *content) {
    tdi_put_u32(content, CONTENT_VERSION);
}

static size_t begin_section(tdi_writer *content, enum section kind, const char *name) {
    tdi_put_u8(content, (uint8_t)kind);
    tdi_put_string(content, name);
    return tdi_begin_section(content);
}

void tdi_content_add_model(tdi_writer *content, const tdi_model *model, const tdi_geometry *geometry) {
    size_t section = begin_section(content, SECTION_MODEL, model->name);
    tdi_put_named(content, TD_TRAIT_OF(tdi_model), model, TDI_ALL_FIELDS);
    tdi_put_bytes(content, geometry->hull);
    tdi_put_bytes(content, geometry->vertices);
    tdi_put_bytes(content, geometry->triangles);
    tdi_put_bytes(content, geometry->parts);
    tdi_end_section(content, section);
}

void tdi_content_add_medium(tdi_writer *content, const tdi_medium *medium) {
    size_t section = begin_section(content, SECTION_MEDIUM, medium->name);
    tdi_put_named(content, TD_TRAIT_OF(tdi_medium), medium, TDI_ALL_FIELDS);
    tdi_end_section(content, section);
}

void tdi_put_part(tdi_writer *parts, const tdi_model_part *part) {
    tdi_put_string(parts, part->path);
    tdi_put(parts, &part->rest, sizeof part->rest);
}

bool tdi_next_part(tdi_cursor *cursor, tdi_model_part *part) {
    if (!cursor->left) {
        return false;
    }
    part->path = tdi_take_string(cursor);
    return tdi_take(cursor, &part->rest, sizeof part->rest);
}

void tdi_content_add_scene(tdi_writer *content, const char *name, td_bytes calls) {
    size_t section = begin_section(content, SECTION_SCENE, name);
    tdi_put(content, calls.data, calls.size);
    tdi_end_section(content, section);
}

tdi_cursor tdi_content_open(td_bytes content) {
    tdi_cursor cursor = tdi_cursor_over(content);
    if (content.size) {
        tdi_take_u32(&cursor);
    }
    return cursor;
}

static bool next_section(tdi_cursor *cursor, enum section wanted, const char **name, td_bytes *body) {
    while (cursor->left) {
        uint8_t kind = tdi_take_u8(cursor);
        *name = tdi_take_string(cursor);
        *body = tdi_take_section(cursor);
        if (kind == wanted && !cursor->failed) {
            return true;
        }
    }
    return false;
}

bool tdi_content_next_scene(tdi_cursor *cursor, const char **name, td_bytes *calls) {
    return next_section(cursor, SECTION_SCENE, name, calls);
}

bool tdi_content_next_medium(tdi_cursor *cursor, tdi_medium *medium) {
    const char *name;
    td_bytes body;
    if (!next_section(cursor, SECTION_MEDIUM, &name, &body)) {
        return false;
    }
    tdi_cursor fields = tdi_cursor_over(body);
    *medium = TD_DEFAULTS(tdi_medium);
    return tdi_take_named(&fields, TD_TRAIT_OF(tdi_medium), medium, NULL);
}

const char *tdi_media_word(td_media kind) {
    return kind == TD_MEDIA_IMAGE ? "image" : kind == TD_MEDIA_SOUND ? "sound" : "script";
}

bool tdi_content_has_medium(td_bytes content, td_media kind, const char *name, td_error *error) {
    tdi_medium medium;
    for (tdi_cursor cursor = tdi_content_open(content); tdi_content_next_medium(&cursor, &medium);) {
        if (medium.kind == kind && strcmp(medium.name, name) == 0) {
            return true;
        }
    }
    tdi_suggestion suggestion = {.typed = name};
    for (tdi_cursor cursor = tdi_content_open(content); tdi_content_next_medium(&cursor, &medium);) {
        if (medium.kind == kind) {
            tdi_suggestion_offer(&suggestion, medium.name);
        }
    }
    td_fail(error, TD_BAD_SCENE, "there is no %s '%.80s' among the \"%ss\" in tandem.json",
            tdi_media_word(kind), name, tdi_media_word(kind));
    return tdi_error_suggest(error, &suggestion);
}

static bool read_model(td_bytes body, tdi_model *model, tdi_geometry *geometry) {
    tdi_cursor cursor = tdi_cursor_over(body);
    *model = TD_DEFAULTS(tdi_model);
    *geometry = (tdi_geometry){0};
    if (tdi_take_named(&cursor, TD_TRAIT_OF(tdi_model), model, NULL) && cursor.left) {
        geometry->hull = tdi_take_bytes(&cursor);
        geometry->vertices = tdi_take_bytes(&cursor);
        geometry->triangles = tdi_take_bytes(&cursor);
        geometry->parts = tdi_take_bytes(&cursor);
    }
    return !cursor.failed;
}

bool tdi_content_next_model(tdi_cursor *cursor, tdi_model *model) {
    const char *name;
    td_bytes body;
    return next_section(cursor, SECTION_MODEL, &name, &body) && read_model(body, model, &(tdi_geometry){0});
}

// A lifted point, or an extent, can be twice the reach. No comparison holds for a NaN.
static bool are_within_reach(const void *floats, size_t size) {
    tdi_cursor cursor = tdi_cursor_over((td_bytes){floats, size});
    for (float value; cursor.left;) {
        if (!tdi_take(&cursor, &value, sizeof value) || !(fabsf(value) <= 2 * TDI_MAX_MODEL_REACH)) {
            return false;
        }
    }
    return true;
}

static bool are_points(td_bytes points) {
    return points.size % sizeof(td_vec3) == 0 && are_within_reach(points.data, points.size);
}

static bool are_triangles(td_bytes triangles, size_t vertex_count) {
    for (tdi_cursor cursor = tdi_cursor_over(triangles); cursor.left;) {
        if (tdi_take_u32(&cursor) >= vertex_count) {
            return false;
        }
    }
    return triangles.size % (3 * sizeof(uint32_t)) == 0;
}

static bool are_parts(td_bytes parts) {
    tdi_cursor cursor = tdi_cursor_over(parts);
    for (tdi_model_part part; tdi_next_part(&cursor, &part);) {
        if (!are_within_reach(&part.rest, sizeof part.rest)) {
            return false;
        }
    }
    return !cursor.failed;
}

static bool is_sound_model(td_bytes body) {
    tdi_model m;
    tdi_geometry g;
    if (!read_model(body, &m, &g)) {
        return false;
    }
    float numbers[] = {m.min.x, m.min.y, m.min.z, m.max.x, m.max.y, m.max.z, m.lift, m.radius, m.height};
    return are_within_reach(numbers, sizeof numbers) && are_points(g.hull) && are_points(g.vertices) &&
           are_triangles(g.triangles, g.vertices.size / sizeof(td_vec3)) && are_parts(g.parts);
}

bool tdi_content_check(td_bytes content, td_error *error) {
    tdi_cursor cursor = tdi_cursor_over(content);
    uint32_t version = content.size ? tdi_take_u32(&cursor) : CONTENT_VERSION;
    if (version > CONTENT_VERSION) {
        return td_fail(error, TD_BAD_DATA, "the game's content is in format %u, from a newer Tandem than %s",
                       version, td_version());
    }
    const char *name;
    for (td_bytes body; next_section(&cursor, SECTION_MODEL, &name, &body);) {
        if (!is_sound_model(body)) {
            return td_fail(error, TD_BAD_DATA, "the game's content is damaged, in the model '%.80s'", name);
        }
    }
    return !cursor.failed || td_fail(error, TD_BAD_DATA, "the game's content is damaged");
}

static bool find_model(td_bytes content, const char *name, tdi_model *model, tdi_geometry *geometry,
                       td_error *error) {
    const char *other;
    td_bytes body;
    for (tdi_cursor cursor = tdi_content_open(content);
         next_section(&cursor, SECTION_MODEL, &other, &body);) {
        if (strcmp(other, name) == 0) {
            return read_model(body, model, geometry);
        }
    }
    tdi_suggestion suggestion = {.typed = name};
    for (tdi_cursor cursor = tdi_content_open(content);
         next_section(&cursor, SECTION_MODEL, &other, &body);) {
        tdi_suggestion_offer(&suggestion, other);
    }
    td_fail(error, TD_BAD_SCENE, "there is no model '%.80s' among the \"models\" of the game or the scene",
            name);
    return tdi_error_suggest(error, &suggestion);
}

bool tdi_content_model(td_bytes content, const char *name, tdi_model *model, td_error *error) {
    return find_model(content, name, model, &(tdi_geometry){0}, error);
}

bool tdi_content_geometry(td_bytes content, const char *name, tdi_geometry *geometry, td_error *error) {
    return find_model(content, name, &(tdi_model){0}, geometry, error);
}

bool tdi_content_mesh(td_bytes content, const char *name, tdi_geometry *geometry, td_error *error) {
    return tdi_content_geometry(content, name, geometry, error) &&
           (geometry->triangles.size ||
            td_fail(error, TD_BAD_SCENE,
                    "a mesh collider needs the triangles of the model '%.80s'; list it in tandem.json as "
                    "\"%.80s\": {\"file\": ..., \"mesh\": true}",
                    name, name));
}
