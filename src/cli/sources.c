#include "cli/sources.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

// It holds the included files that a listing does not find, each followed by a zero byte.
static tdi_path list_of_includes(const tdi_sources *sources) {
    return tdi_path_in(sources->folder,
                       sources->with_tests ? TDI_BUILDS "/includes-with-tests" : TDI_BUILDS "/includes");
}

// A file that cannot be read has a digest too, and no readable file's.
static bool read_digest(const tdi_sources *sources, const char *file, uint64_t *digest, td_error *error) {
    tdi_writer bytes = {.allocator = &tdi_heap};
    bool ok =
        tdi_read_file(tdi_path_in(sources->folder, file).text, TDI_MAX_SOURCE_MIB * TDI_MIB, &bytes, error) &&
        tdi_check_not_utf16(file, tdi_written(&bytes), error);
    *digest = tdi_hash(bytes.data, bytes.size, tdi_hash_text(file, ok));
    tdi_writer_free(&bytes);
    return ok;
}

static bool digest_files(tdi_sources *sources, const tdi_names *files, bool may_be_gone, td_error *error) {
    for (uint32_t i = 0; i < files->count; i++) {
        uint64_t digest;
        if (!read_digest(sources, files->items[i], &digest, may_be_gone ? NULL : error) && !may_be_gone) {
            return false;
        }
        sources->digest = tdi_hash_u64(digest, sources->digest);
        if (!TDI_PUSH(&tdi_heap, &sources->file_digests, digest) ||
            !tdi_map_put(&tdi_heap, &sources->files, tdi_hash_text(files->items[i], 0),
                         sources->file_digests.count - 1)) {
            return tdi_out_of_memory(error);
        }
    }
    return true;
}

static bool list_includes(tdi_sources *sources, td_error *error) {
    tdi_writer list = {.allocator = &tdi_heap};
    tdi_read_file(list_of_includes(sources).text, TDI_MIB, &list, NULL);
    const char *files = tdi_written_text(&list);
    bool ok = true;
    for (size_t at = 0; ok && !list.failed && at < list.size; at += strlen(files + at) + 1) {
        ok = tdi_add_name(&sources->includes, sources->arena, files + at, error);
    }
    tdi_writer_free(&list);
    return ok;
}

static bool list_sources(const tdi_sources *sources, const char *ending, tdi_names *names, td_error *error) {
    return tdi_list_files(sources->folder, "src", ending, names, sources->arena, error) &&
           (!sources->with_tests ||
            tdi_list_files(sources->folder, "tests", ending, names, sources->arena, error));
}

bool tdi_sources_scan(tdi_sources *sources, td_error *error) {
    tdi_names headers = {0};
    sources->c_files.count = sources->includes.count = sources->file_digests.count = 0;
    sources->digest = 0;
    tdi_map_clear(&sources->files);
    bool ok = list_sources(sources, ".c", &sources->c_files, error) &&
              list_sources(sources, ".h", &headers, error) && list_includes(sources, error) &&
              digest_files(sources, &sources->c_files, false, error) &&
              digest_files(sources, &headers, false, error) &&
              digest_files(sources, &sources->includes, true, error);
    TDI_FREE_ARRAY(&tdi_heap, &headers);
    return ok && (sources->c_files.count > 0 || td_fail(error, TD_BAD_DATA, "%.300s holds no .c file",
                                                        tdi_path_in(sources->folder, "src").text));
}

uint64_t tdi_sources_digest_of(const tdi_sources *sources, const char *file) {
    uint32_t index = tdi_map_get(&sources->files, tdi_hash_text(file, 0));
    if (index != TDI_ABSENT) {
        return sources->file_digests.items[index];
    }
    uint64_t digest;
    read_digest(sources, file, &digest, NULL);
    return digest;
}

bool tdi_sources_is_unchanged(const tdi_sources *sources, const char *file) {
    uint64_t digest;
    read_digest(sources, file, &digest, NULL);
    return digest == tdi_sources_digest_of(sources, file);
}

bool tdi_fail_sources_changed(const tdi_sources *sources, td_error *error) {
    return td_fail(error, TD_IO_FAILED,
                   "the sources in %.300s changed while they were being built; try again", sources->folder);
}

static bool is_listed(const tdi_sources *sources, const char *file) {
    return (strncmp(file, "src/", 4) == 0 || (sources->with_tests && strncmp(file, "tests/", 6) == 0)) &&
           !strstr(file, "/.") && (tdi_ends_with(file, ".c") || tdi_ends_with(file, ".h"));
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool tdi_sources_note_includes(const tdi_sources *sources, tdi_names *included, td_error *error) {
    const char **files = included->items;
    if (included->count) {
        qsort((void *)files, included->count, sizeof *files, by_name);
    }
    tdi_writer list = {.allocator = &tdi_heap};
    for (uint32_t i = 0; i < included->count; i++) {
        if (!is_listed(sources, files[i]) && (i == 0 || strcmp(files[i], files[i - 1]) != 0)) {
            tdi_put(&list, files[i], strlen(files[i]) + 1);
        }
    }
    bool ok = (!list.failed || tdi_out_of_memory(error)) &&
              tdi_replace_file(list_of_includes(sources).text, tdi_written(&list), error);
    tdi_writer_free(&list);
    return ok;
}

void tdi_sources_free(tdi_sources *sources) {
    TDI_FREE_ARRAY(&tdi_heap, &sources->c_files);
    TDI_FREE_ARRAY(&tdi_heap, &sources->includes);
    TDI_FREE_ARRAY(&tdi_heap, &sources->file_digests);
    tdi_map_free(&tdi_heap, &sources->files);
}
