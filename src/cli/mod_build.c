#include "cli/mod_build.h"

#include "base/hash.h"
#include "cli/jobs.h"
#include "cli/process.h"
#include "cli/sources.h"
#include "dev/watch.h"
#include "files/changes.h"
#include "mods/code.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CLANG "clang-19 --target=wasm32-wasi"
#define COMPILE_FLAGS                                                         \
    "-std=c17 -O2 -mbulk-memory -Wall -Werror=implicit-function-declaration " \
    "-Werror=incompatible-pointer-types "                                     \
    "-iquote src -I " SDK_LINK " -c"
// clang would run any wasm-opt on the PATH if it saw -O2 while linking. Put first, the stack traps when it
// overflows. Functions keep their names, for the log.
#define LINK_FLAGS \
    "-mexec-model=reactor -Wl,--wasi-adapter,none,-z,stack-size=262144,--stack-first,--strip-debug"
#define SDK_LINK TDI_BUILDS "/sdk"
#define STAMPS TDI_BUILDS "/stamps"
#define DRAFT TDI_BUILDS "/" TDI_MOD_COMPONENT

// What the last build was made from, and what it made.
typedef struct stamps {
    uint64_t sdk, sources, component;
} stamps;

typedef struct build {
    const char *folder;
    tdi_arena arena;
    tdi_path sdk, wit;
    tdi_names sources; // The mod's own, then the SDK's.
    uint32_t own_count;
    td_error *error;
} build;

static uint64_t stamp_in(const char *folder, const char *relative) {
    return tdi_folder_stamp(tdi_path_in(folder, relative).text);
}

static bool find_installed(const char *relative, tdi_path *real, td_error *error) {
    tdi_path path;
    return tdi_installed_path(relative, &path, error) &&
           (realpath(path.text, real->text) || tdi_fail_io(error, "find", path.text));
}

static tdi_path object_of(const build *b, uint32_t index) {
    return index < b->own_count ? tdi_path_of(TDI_BUILDS "/%u.o", index)
                                : tdi_path_of(TDI_BUILDS "/sdk-%u.o", index - b->own_count);
}

static bool run(const build *b, tdi_job *jobs, uint32_t count) {
    bool ok = tdi_run_jobs(&(tdi_jobs){jobs, count, b->folder, .noun = "mod"}, b->error);
    for (uint32_t i = 0; i < count; i++) {
        tdi_job_free(&jobs[i]);
    }
    return ok;
}

static bool compile(build *b, uint32_t count) {
    tdi_job *jobs = tdi_arena_alloc(&b->arena, count * sizeof *jobs);
    for (uint32_t i = 0; jobs && i < count; i++) {
        jobs[i] = TDI_JOB;
        jobs[i].is_quiet = i >= b->own_count;
        tdi_job_add_words(&jobs[i], CLANG " " COMPILE_FLAGS " -o");
        tdi_job_add(&jobs[i], object_of(b, i).text);
        tdi_job_add(&jobs[i], b->sources.items[i]);
    }
    return jobs ? run(b, jobs, count) : tdi_out_of_memory(b->error);
}

static bool link_objects(const build *b) {
    tdi_job job = TDI_JOB;
    tdi_job_add_words(&job, CLANG " " LINK_FLAGS " -o " DRAFT);
    tdi_job_add_installed(&job, "-fuse-ld=", "lib/mods/wasm-component-ld", "");
    tdi_job_add_words(&job, "-Xlinker --component-type -Xlinker");
    tdi_job_add(&job, b->wit.text);
    for (uint32_t i = 0; i < b->sources.count; i++) {
        tdi_job_add(&job, object_of(b, i).text);
    }
    tdi_path component = tdi_path_in(b->folder, TDI_MOD_COMPONENT);
    return run(b, &job, 1) && (rename(tdi_path_in(b->folder, DRAFT).text, component.text) == 0 ||
                               tdi_fail_io(b->error, "write", component.text));
}

// Editors find the header through the same link.
static bool link_sdk(const build *b) {
    tdi_path link = tdi_path_in(b->folder, SDK_LINK);
    unlink(link.text);
    return symlink(tdi_path_in(b->sdk.text, "c").text, link.text) == 0 ||
           tdi_fail_io(b->error, "write", link.text);
}

static bool build_if_stale(build *b, const char *real_folder) {
    stamps last = {0};
    stamps now = {tdi_hash_text(CLANG COMPILE_FLAGS LINK_FLAGS,
                                stamp_in(b->sdk.text, ".") + stamp_in("/", b->wit.text)),
                  stamp_in(real_folder, "src"), stamp_in(real_folder, TDI_MOD_COMPONENT)};
    tdi_path path = tdi_path_in(b->folder, STAMPS);
    tdi_writer kept = {.allocator = &tdi_heap};
    if (tdi_read_file(path.text, sizeof last, &kept, NULL) && kept.size == sizeof last) {
        memcpy(&last, kept.data, sizeof last);
    }
    tdi_writer_free(&kept);
    if (memcmp(&now, &last, sizeof now) == 0) {
        return true;
    }
    if (!link_sdk(b) || !tdi_list_files(".", b->sdk.text, ".c", &b->sources, &b->arena, b->error) ||
        !compile(b, now.sdk == last.sdk ? b->own_count : b->sources.count) || !link_objects(b)) {
        return false;
    }
    now.component = stamp_in(real_folder, TDI_MOD_COMPONENT);
    return tdi_replace_file(path.text, (td_bytes){(const uint8_t *)&now, sizeof now}, b->error);
}

static bool build_in_turn(build *b) {
    tdi_path real, builds = tdi_path_in(b->folder, TDI_BUILDS);
    if (!find_installed("share/tandem/sdk", &b->sdk, b->error) ||
        !find_installed("share/tandem/wit/host.wit", &b->wit, b->error) ||
        !tdi_make_folders(builds.text, b->error)) {
        return false;
    }
    int lock = tdi_lock_folder(builds.text, b->error);
    bool ok = lock >= 0 && (realpath(b->folder, real.text) || tdi_fail_io(b->error, "find", b->folder)) &&
              build_if_stale(b, real.text);
    tdi_unlock(lock);
    return ok;
}

bool tdi_build_mod(const char *folder, td_error *error) {
    build b = {.folder = folder, .arena.allocator = &tdi_heap, .error = error};
    bool ok = tdi_check_mod_folder(folder, error) &&
              tdi_list_files(folder, "src", ".c", &b.sources, &b.arena, error);
    b.own_count = b.sources.count;
    ok = ok && (!b.own_count || build_in_turn(&b));
    TDI_FREE_ARRAY(&tdi_heap, &b.sources);
    tdi_arena_free(&b.arena);
    return ok;
}

uint64_t tdi_mod_stamp(const char *folder, bool builds) {
    tdi_arena arena = {.allocator = &tdi_heap};
    tdi_names sources = {0};
    bool has_sources = builds && tdi_list_files(folder, "src", ".c", &sources, &arena, NULL) && sources.count;
    TDI_FREE_ARRAY(&tdi_heap, &sources);
    tdi_arena_free(&arena);
    return stamp_in(folder, TDI_MOD_MANIFEST) + stamp_in(folder, has_sources ? "src" : TDI_MOD_COMPONENT);
}
