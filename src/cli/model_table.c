#include "cli/model_table.h"

#include "base/hash.h"
#include "cli/measurer.h"
#include "cli/process.h"
#include "cli/sources.h"
#include "files/bakery.h"
#include "files/gltf.h"
#include "scene/content.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

#define KEPT TDI_BUILDS "/models"

// A measurement that has gone unused for this long is removed.
enum { SECONDS_KEPT = 30 * 24 * 60 * 60 };

typedef struct entry {
    uint64_t digest;
    bool was_kept;
} entry;

typedef struct table {
    const tdi_models *models;
    const char *folder;
    uint64_t tool; // Its digest.
    tdi_measurement *measurements;
    entry *entries;
    tdi_writer file; // The one being read or written.
} table;

static bool fold_file(table *t, const char *path, uint64_t *digest, td_error *error) {
    tdi_writer_clear(&t->file);
    bool ok = tdi_read_file(path, TDI_MAX_MODEL_MIB * TDI_MIB, &t->file, error);
    *digest = tdi_hash(t->file.data, t->file.size, *digest);
    return ok;
}

static bool digest_model(table *t, const tdi_listed_model *model, uint64_t *digest, td_error *error) {
    *digest = tdi_hash_u64(model->wants_mesh, t->tool);
    bool ok = fold_file(t, model->file, digest, error);
    for (uint32_t i = 0; ok && i < model->side_files.count; i++) {
        ok = fold_file(t, model->side_files.items[i], digest, error);
    }
    return ok || tdi_error_prefix(error, "%s: ", model->where);
}

static tdi_path path_of(const table *t, uint64_t digest) {
    return tdi_path_in(t->folder, tdi_path_of(KEPT "/%016" PRIx64, digest).text);
}

// A kept file is a check of the content, then the content. One that is damaged counts as missing.
// It fails only if memory runs out.
static bool recall(table *t, uint64_t digest, tdi_writer *content, td_error *error) {
    tdi_path path = path_of(t, digest);
    tdi_writer_clear(&t->file);
    td_error fault;
    if (!tdi_read_file(path.text, TDI_MAX_CONTENT_MIB * TDI_MIB, &t->file, &fault)) {
        return fault.status != TD_OUT_OF_MEMORY || tdi_out_of_memory(error);
    }
    tdi_cursor cursor = tdi_cursor_over(tdi_written(&t->file));
    uint64_t check = tdi_take_u64(&cursor);
    if (cursor.failed || check != tdi_hash(cursor.at, cursor.left, digest)) {
        return true;
    }
    tdi_put(content, cursor.at, cursor.left);
    utime(path.text, NULL);
    return !content->failed || tdi_out_of_memory(error);
}

static bool keep(table *t, const tdi_measurement *measurement, uint64_t digest, td_error *error) {
    uint64_t now;
    if (!digest_model(t, measurement->model, &now, error)) {
        return false;
    }
    // It was saved again while it was being measured, so this may be the measurement of either.
    if (now != digest) {
        return true;
    }
    td_bytes content = tdi_written(&measurement->content);
    tdi_writer_clear(&t->file);
    tdi_put_u64(&t->file, tdi_hash(content.data, content.size, digest));
    tdi_put(&t->file, content.data, content.size);
    return (!t->file.failed || tdi_out_of_memory(error)) &&
           tdi_make_folders(tdi_path_in(t->folder, KEPT).text, error) &&
           tdi_replace_file(path_of(t, digest).text, tdi_written(&t->file), error);
}

static void remove_unused(const table *t) {
    tdi_names files = {0};
    tdi_list_files(t->folder, KEPT, "", &files, t->models->arena, NULL);
    for (uint32_t i = 0; i < files.count; i++) {
        tdi_path path = tdi_path_in(t->folder, files.items[i]);
        struct stat about;
        if (stat(path.text, &about) == 0 && about.st_mtime < time(NULL) - SECONDS_KEPT) {
            unlink(path.text);
        }
    }
    TDI_FREE_ARRAY(&tdi_heap, &files);
}

static bool recall_all(table *t, td_error *error) {
    tdi_path tool;
    t->tool = tdi_hash_text(td_version(), 0);
    bool ok =
        tdi_installed_path(TDI_MEASURING_TOOL, &tool, error) && fold_file(t, tool.text, &t->tool, error);
    for (uint32_t i = 0; ok && i < t->models->table.count; i++) {
        tdi_measurement *measurement = &t->measurements[i];
        *measurement = (tdi_measurement){.model = &t->models->table.items[i], .content.allocator = &tdi_heap};
        ok = digest_model(t, measurement->model, &t->entries[i].digest, error) &&
             recall(t, t->entries[i].digest, &measurement->content, error);
        t->entries[i].was_kept = measurement->content.size > 0;
    }
    return ok;
}

// Those that were measured before a bad one are kept all the same.
static bool measure_the_rest(table *t, td_error *error) {
    bool ok = tdi_measure(t->measurements, t->models->table.count, error);
    bool has_grown = false;
    for (uint32_t i = 0; i < t->models->table.count; i++) {
        if (!t->entries[i].was_kept && t->measurements[i].content.size) {
            ok = keep(t, &t->measurements[i], t->entries[i].digest, ok ? error : NULL) && ok;
            has_grown = true;
        }
    }
    if (has_grown) {
        remove_unused(t);
    }
    return ok;
}

static bool add_row(tdi_writer *content, const tdi_measurement *measurement, uint64_t digest,
                    td_error *error) {
    td_bytes measured = tdi_written(&measurement->content);
    tdi_model row;
    tdi_geometry geometry;
    if (!tdi_content_model(measured, "", &row, error) ||
        !tdi_content_geometry(measured, "", &geometry, error)) {
        return false;
    }
    row.name = measurement->model->name;
    row.url = measurement->model->url;
    row.digest = (uint32_t)digest;
    tdi_content_add_model(content, &row, &geometry);
    return (!content->failed || tdi_out_of_memory(error)) &&
           (content->size <= TDI_MAX_CONTENT_MIB * TDI_MIB ||
            td_fail(error, TD_BAD_DATA,
                    "%s: with this model, the game's scenes, hulls and meshes pass the limit of %d MiB",
                    measurement->model->where, TDI_MAX_CONTENT_MIB));
}

bool tdi_add_model_table(tdi_writer *content, const tdi_models *models, const char *folder, td_error *error) {
    uint32_t count = models->table.count;
    if (count == 0) {
        return true;
    }
    table t = {.models = models,
               .folder = folder,
               .measurements = tdi_alloc(&tdi_heap, count * sizeof *t.measurements),
               .entries = tdi_alloc(&tdi_heap, count * sizeof *t.entries),
               .file.allocator = &tdi_heap};
    bool ok = t.measurements && t.entries ? recall_all(&t, error) && measure_the_rest(&t, error)
                                          : tdi_out_of_memory(error);
    for (uint32_t i = 0; t.measurements && t.entries && i < count && t.measurements[i].model; i++) {
        ok = ok && add_row(content, &t.measurements[i], t.entries[i].digest, error);
        tdi_writer_free(&t.measurements[i].content);
    }
    tdi_free(&tdi_heap, t.measurements);
    tdi_free(&tdi_heap, t.entries);
    tdi_writer_free(&t.file);
    return ok;
}
