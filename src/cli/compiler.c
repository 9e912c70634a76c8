#include "cli/compiler.h"

#include "base/hash.h"
#include "cli/process.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The build's name is linked in. As a string in each object, it would make them all stale at every change.
#define COMPILE_FLAGS TDI_GAME_FLAGS " -DTD_GAME_BUILD=td_game_build_id_ -pipe -c -MMD -MT :"
#define ENGINE_ARCHIVE "lib/wasm/libtandem.a"
#define RAPIER_ARCHIVE "lib/wasm/libtandem_rapier.a"

static const struct {
    const char *always, *compile, *link;
} FLAGS[] = {
    [TDI_NATIVE] = {"-fPIC", "-O2 -ftree-vectorize -g", "-shared"},
    // clang would run any wasm-opt on the PATH if it saw -O2 while linking. Records live on the stack. Put
    // first, it traps when it overflows.
    [TDI_WASM] = {"--target=wasm32-wasi -msimd128", "-O2",
                  "-mexec-model=reactor -Wl,-z,stack-size=1048576,--stack-first,--strip-all"},
};

static const char *compiler_of(tdi_target target) {
    const char *chosen = getenv("CC");
    if (target == TDI_WASM) {
        return "clang-19";
    }
    return chosen && chosen[strspn(chosen, " ")] ? chosen : "cc";
}

uint64_t tdi_compiler_digest(tdi_target target) {
    const char *const parts[] = {td_build(),           compiler_of(target),   (COMPILE_FLAGS),
                                 FLAGS[target].always, FLAGS[target].compile, FLAGS[target].link};
    uint64_t digest = 0;
    for (size_t i = 0; i < TDI_COUNT(parts); i++) {
        digest = tdi_hash_text(parts[i], digest);
    }
    return digest;
}

// The engine's digest leaves out the module's own exports, so the archive stands for those. Its time would
// not do: a package or an image that holds a built game keeps the bytes, and rounds or resets the times.
static bool digest_archive(uint64_t *digest, td_error *error) {
    tdi_path path;
    tdi_writer bytes = {.allocator = &tdi_heap};
    bool ok = tdi_installed_path(ENGINE_ARCHIVE, &path, error) &&
              tdi_read_file(path.text, 1024 * TDI_MIB, &bytes, error);
    *digest = tdi_hash(bytes.data, bytes.size, *digest);
    tdi_writer_free(&bytes);
    return ok;
}

bool tdi_linker_digest(tdi_target target, uint64_t *digest, td_error *error) {
    *digest = tdi_compiler_digest(target);
    return target == TDI_NATIVE || digest_archive(digest, error);
}

// gcc then gives a mistake within a TD_ macro at the line that used it, and not as a page of notes about the
// engine's headers. clang does so unasked, and refuses the flag. A chosen $CC is left to its chooser.
#define SHORT_MESSAGES "-ftrack-macro-expansion=0"

static bool takes_short_messages(void) {
    static enum { UNASKED, TAKES, REFUSES } answer;
    if (answer == UNASKED) {
        const char *const question[] = {"cc", SHORT_MESSAGES, "-fsyntax-only", "-xc", "/dev/null", NULL};
        int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
        pid_t process =
            tdi_process_start(&(tdi_launch){question, .given = nowhere, .given_as = STDERR_FILENO}, NULL);
        answer = process >= 0 && tdi_process_wait(process) ? TAKES : REFUSES;
        close(nowhere);
    }
    return answer == TAKES;
}

// A module is built after or beside a library, whose compiler has given the warnings already.
static tdi_job begin(tdi_target target) {
    tdi_job job = TDI_JOB;
    job.is_quiet = target == TDI_WASM;
    tdi_job_add_words(&job, compiler_of(target));
    tdi_job_add_words(&job, FLAGS[target].always);
    tdi_job_add_words(&job, isatty(STDERR_FILENO) ? "-fdiagnostics-color" : "");
    return job;
}

tdi_job tdi_compile_job(tdi_target target, const char *source, const char *object, const char *rules) {
    tdi_job job = begin(target);
    tdi_job_add_words(&job, COMPILE_FLAGS);
    tdi_job_add_words(&job, FLAGS[target].compile);
    if (strcmp(compiler_of(target), "cc") == 0 && takes_short_messages()) {
        tdi_job_add_words(&job, SHORT_MESSAGES " -fmax-errors=5");
    }
    tdi_job_add_installed(&job, "-I", "include", "");
    tdi_job_add_installed(&job, "-fmacro-prefix-map=", "include", "=include");
    const char *const files[] = {source, "-o", object, "-MF", rules};
    for (size_t i = 0; i < TDI_COUNT(files); i++) {
        tdi_job_add(&job, files[i]);
    }
    return job;
}

tdi_job tdi_link_job(tdi_target target, const tdi_names *inputs, const char *output) {
    tdi_job job = begin(target);
    tdi_job_add_words(&job, FLAGS[target].link);
    for (uint32_t i = 0; i < inputs->count; i++) {
        tdi_job_add(&job, inputs->items[i]);
    }
    if (target == TDI_WASM) {
        // Nothing refers to the exports, so the linker must be made to look at all of the archive.
        tdi_job_add(&job, "-Wl,--whole-archive");
        tdi_job_add_installed(&job, "", ENGINE_ARCHIVE, "");
        tdi_job_add(&job, "-Wl,--no-whole-archive");
        tdi_job_add_installed(&job, "", RAPIER_ARCHIVE, "");
    }
    tdi_job_add_words(&job, "-lm -o");
    tdi_job_add(&job, output);
    return job;
}
