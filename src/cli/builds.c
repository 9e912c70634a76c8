#include "cli/builds.h"

#include "base/hash.h"
#include "cli/objects.h"
#include "cli/prelude.h"

#include <brotli/encode.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// Of each product. Older ones stay a while, since another process may be about to load one.
enum { BUILDS_KEPT = 8 };

#define BUILD_ID TDI_BUILDS "/build_id.c"

static const char *const endings[] = {".so", ".wasm", ".wasm.runner", ".wasm.br", ".quick.br"};

// Brotli's top quality takes some 60 times as long, to save a sixth of the bytes.
enum { QUICK_QUALITY = 5 };

static tdi_target target_of(tdi_product product) {
    return product == TDI_LIBRARY ? TDI_NATIVE : TDI_WASM;
}

static tdi_path path_of(const tdi_sources *sources, uint64_t compiler, tdi_product product) {
    tdi_path name = tdi_path_of(TDI_BUILDS "/game-%016" PRIx64 "%s", tdi_hash_u64(sources->digest, compiler),
                                endings[product]);
    return tdi_path_in(sources->folder, name.text);
}

static bool exists(const tdi_path *path) {
    return access(path->text, F_OK) == 0;
}

// The lock lasts until its descriptor is closed. Returns -1 on failure.
static int lock_builds(const char *folder, td_error *error) {
    tdi_path builds = tdi_path_in(folder, TDI_BUILDS);
    int lock = -1;
    if (mkdir(builds.text, 0777) == 0 || errno == EEXIST) {
        lock = open(tdi_path_in(builds.text, "lock").text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    }
    if (lock >= 0 && TEMP_FAILURE_RETRY(flock(lock, LOCK_EX)) == 0) {
        return lock;
    }
    tdi_fail_io(error, "build in", builds.text);
    if (lock >= 0) {
        close(lock);
    }
    return -1;
}

static bool compress(const char *module, int quality, const char *path, td_error *error) {
    tdi_writer plain = {.allocator = &tdi_heap};
    bool ok = tdi_read_file(module, 1024 * TDI_MIB, &plain, error);
    size_t size = BrotliEncoderMaxCompressedSize(plain.size);
    uint8_t *packed = tdi_resize(&tdi_heap, NULL, size);
    ok = ok &&
         ((packed && BrotliEncoderCompress(quality, BROTLI_DEFAULT_WINDOW, BROTLI_MODE_GENERIC, plain.size,
                                           plain.data, &size, packed)) ||
          tdi_out_of_memory(error)) &&
         tdi_replace_file(path, (td_bytes){packed, size}, error);
    tdi_free(&tdi_heap, packed);
    tdi_writer_free(&plain);
    return ok;
}

static time_t time_of(const char *folder, const char *file) {
    struct stat about;
    return stat(tdi_path_in(folder, file).text, &about) == 0 ? about.st_mtime : 0;
}

static int newest_first(const void *a, const void *b, void *folder) {
    time_t first = time_of(folder, *(const char *const *)a);
    time_t second = time_of(folder, *(const char *const *)b);
    return (first < second) - (first > second);
}

static void remove_old_builds(const tdi_sources *sources, tdi_product product) {
    tdi_names builds = {0};
    if (tdi_list_files(sources->folder, TDI_BUILDS, endings[product], &builds, sources->arena, NULL) &&
        builds.count >= BUILDS_KEPT) {
        qsort_r((void *)builds.items, builds.count, sizeof *builds.items, newest_first,
                (void *)sources->folder);
        for (uint32_t i = BUILDS_KEPT - 1; i < builds.count; i++) {
            unlink(tdi_path_in(sources->folder, builds.items[i]).text);
        }
    }
    TDI_FREE_ARRAY(&tdi_heap, &builds);
}

static tdi_path draft_of(tdi_target target) {
    return tdi_path_of(TDI_BUILDS "/draft-%d", target);
}

static tdi_job link_job(const tdi_sources *sources, tdi_product product) {
    tdi_target target = target_of(product);
    tdi_names inputs = {0};
    td_error error = {0};
    bool ok = tdi_add_name(&inputs, sources->arena, BUILD_ID, &error);
    for (uint32_t i = 0; ok && i < sources->c_files.count; i++) {
        ok = tdi_add_name(&inputs, sources->arena, tdi_object_of(sources->c_files.items[i], target).text,
                          &error);
    }
    tdi_job job = tdi_link_job(target, &inputs, draft_of(target).text);
    if (product == TDI_RUNNER_MODULE) {
        tdi_job_add(&job, "-Wl,--export=runner_create,--export=runner_reserve,--export=runner_answer");
    }
    job.error = ok ? job.error : error;
    TDI_FREE_ARRAY(&tdi_heap, &inputs);
    return job;
}

static bool write_build_id(const tdi_sources *sources, td_error *error) {
    tdi_path text = tdi_path_of(
        "__attribute__((visibility(\"hidden\"))) const char td_game_build_id_[] = \"%016" PRIx64 "\";\n",
        sources->digest);
    return tdi_replace_file(tdi_path_in(sources->folder, BUILD_ID).text,
                            (td_bytes){(const uint8_t *)text.text, strlen(text.text)}, error);
}

// The builds for the targets from `first` to `last`.
typedef struct order {
    tdi_sources *sources;
    tdi_target first, last;
    bool is_for_runner;
    uint64_t linkers[TDI_TARGET_COUNT];
} order;

static tdi_product product_of(const order *o, tdi_target target) {
    tdi_product module = o->is_for_runner ? TDI_RUNNER_MODULE : TDI_MODULE;
    return target == TDI_NATIVE ? TDI_LIBRARY : module;
}

static tdi_path ordered_path(const order *o, tdi_target target) {
    return path_of(o->sources, o->linkers[target], product_of(o, target));
}

static bool is_filled(const order *o) {
    tdi_path first = ordered_path(o, o->first), last = ordered_path(o, o->last);
    return exists(&first) && exists(&last);
}

static bool link_objects(const order *o, td_error *error) {
    const char *folder = o->sources->folder;
    tdi_job jobs[TDI_TARGET_COUNT];
    uint32_t count = 0;
    for (tdi_target target = o->first; target <= o->last; target++) {
        jobs[count++] = link_job(o->sources, product_of(o, target));
    }
    bool ok = write_build_id(o->sources, error) &&
              tdi_run_jobs(&(tdi_jobs){.items = jobs, .count = count, .folder = folder}, error);
    for (uint32_t i = 0; i < count; i++) {
        tdi_target target = o->first + i;
        tdi_path path = ordered_path(o, target);
        if (ok && !exists(&path)) {
            remove_old_builds(o->sources, product_of(o, target));
            ok = rename(tdi_path_in(folder, draft_of(target).text).text, path.text) == 0 ||
                 tdi_fail_io(error, "write", path.text);
        }
        tdi_job_free(&jobs[i]);
    }
    return ok;
}

// Another process may have filled the order while this one waited for the lock. A module on its own must be
// of the sources that its library was built from.
static bool fill(const order *o, td_error *error) {
    tdi_sources *sources = o->sources;
    uint64_t digest = sources->digest;
    if (o->first == TDI_NATIVE && !tdi_sources_scan(sources, error)) {
        return false;
    }
    if (is_filled(o)) {
        return true;
    }
    if (!tdi_compile_objects(sources, o->first, o->last, error)) {
        return false;
    }
    if (o->first != TDI_NATIVE && sources->digest != digest) {
        sources->digest = digest;
        return tdi_fail_sources_changed(sources, error);
    }
    return is_filled(o) || link_objects(o, error);
}

static bool build(order *o, td_error *error) {
    for (tdi_target target = o->first; target <= o->last; target++) {
        if (!tdi_linker_digest(target, &o->linkers[target], error)) {
            return false;
        }
    }
    if (is_filled(o)) {
        return true;
    }
    int lock = lock_builds(o->sources->folder, error);
    bool ok = lock >= 0 && fill(o, error);
    if (lock >= 0) {
        close(lock);
    }
    return ok;
}

bool tdi_build_library_and_module(tdi_sources *sources, td_error *error) {
    int lock = lock_builds(sources->folder, error);
    bool ok = lock >= 0 && tdi_make_preludes(sources, error);
    if (lock >= 0) {
        close(lock);
    }
    return ok && build(&(order){.sources = sources, .first = TDI_NATIVE, .last = TDI_WASM}, error);
}

static bool build_compressed(const order *o, tdi_product product, tdi_path *path, td_error *error) {
    *path = path_of(o->sources, o->linkers[TDI_WASM], TDI_COMPRESSED_MODULE);
    if (!exists(path)) {
        *path = path_of(o->sources, o->linkers[TDI_WASM], product);
    }
    if (exists(path)) {
        return true;
    }
    int lock = lock_builds(o->sources->folder, error);
    if (lock < 0) {
        return false;
    }
    bool ok = exists(path);
    if (!ok) {
        remove_old_builds(o->sources, product);
        ok = compress(ordered_path(o, TDI_WASM).text,
                      product == TDI_COMPRESSED_MODULE ? BROTLI_MAX_QUALITY : QUICK_QUALITY, path->text,
                      error);
    }
    close(lock);
    return ok;
}

bool tdi_build_product(tdi_sources *sources, tdi_product product, tdi_path *path, td_error *error) {
    order o = {.sources = sources,
               .first = target_of(product),
               .last = target_of(product),
               .is_for_runner = product == TDI_RUNNER_MODULE};
    if (!build(&o, error)) {
        return false;
    }
    *path = ordered_path(&o, o.first);
    return product < TDI_COMPRESSED_MODULE || build_compressed(&o, product, path, error);
}
