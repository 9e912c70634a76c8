#include "cli/objects.h"

#include "base/hash.h"
#include "cli/prelude.h"
#include "cli/process.h"

#include <inttypes.h>
#include <string.h>

#define OBJECTS TDI_BUILDS "/objects"

typedef struct unit {
    const char *source;
    tdi_target target;
} unit;

typedef struct batch {
    tdi_sources *sources;
    tdi_path engine_headers; // The engine's digest stands for them.
    TDI_ARRAY(unit) stale;
    TDI_ARRAY(tdi_job) jobs; // One for each that is stale.
    tdi_names inputs;        // Of the unit at hand.
    tdi_names included;      // By any source.
    tdi_writer file;         // The one being read.
} batch;

static tdi_path file_of(unit u, const char *ending) {
    return tdi_path_of(OBJECTS "/%016" PRIx64 "%s", tdi_hash_text(u.source, u.target), ending);
}

tdi_path tdi_object_of(const char *source, tdi_target target) {
    return file_of((unit){source, target}, ".o");
}

static tdi_path path_of(const batch *b, unit u, const char *ending) {
    return tdi_path_in(b->sources->folder, file_of(u, ending).text);
}

static bool read_file(batch *b, unit u, const char *ending, td_error *error) {
    tdi_writer_clear(&b->file);
    return tdi_read_file(path_of(b, u, ending).text, 1024 * TDI_MIB, &b->file, error);
}

// Takes the next word of a makefile's rule, with its escapes undone. It is empty at a line's continuation.
static const char *take_word(const char *at, tdi_path *word) {
    size_t length = 0;
    for (; *at && *at != ' ' && *at != '\n' && length < PATH_MAX; at++) {
        bool is_escape = (at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || (at[0] == '$' && at[1] == '$');
        at += is_escape;
        if (at[0] != '\\' || at[1] != '\n') {
            word->text[length++] = *at;
        }
    }
    word->text[length] = 0;
    return at + strspn(at, " \n");
}

static bool read_inputs(batch *b, unit u, td_error *error) {
    b->inputs.count = 0;
    bool ok = read_file(b, u, ".d", error);
    size_t engine_length = strlen(b->engine_headers.text);
    for (const char *at = tdi_written_text(&b->file); ok && *at;) {
        tdi_path word;
        at = take_word(at, &word);
        if (word.text[0] && !tdi_ends_with(word.text, ":") && !strstr(word.text, TDI_BUILDS "/prelude") &&
            strncmp(word.text, b->engine_headers.text, engine_length) != 0) {
            ok = tdi_add_name(&b->inputs, b->sources->arena, word.text, error);
        }
    }
    return ok;
}

static bool digest_unit(batch *b, unit u, uint64_t *digest, td_error *error) {
    if (!read_inputs(b, u, error) || !read_file(b, u, ".o", error)) {
        return false;
    }
    *digest = tdi_hash(b->file.data, b->file.size, tdi_compiler_digest(u.target));
    for (uint32_t i = 0; i < b->inputs.count; i++) {
        *digest = tdi_hash_u64(tdi_sources_digest_of(b->sources, b->inputs.items[i]), *digest);
    }
    return true;
}

static bool is_current(batch *b, unit u) {
    uint64_t digest;
    return digest_unit(b, u, &digest, NULL) && read_file(b, u, ".sum", NULL) &&
           b->file.size == sizeof digest && memcmp(b->file.data, &digest, sizeof digest) == 0;
}

// Each is kept as it ends, so that a build which is called off has not worked in vain.
static bool keep(void *context, uint32_t index, td_error *error) {
    batch *b = context;
    unit u = b->stale.items[index];
    uint64_t digest;
    if (!b->jobs.items[index].has_succeeded) {
        return true;
    }
    if (!digest_unit(b, u, &digest, error)) {
        return false;
    }
    for (uint32_t i = 0; i < b->inputs.count; i++) {
        if (!tdi_sources_is_unchanged(b->sources, b->inputs.items[i])) {
            return tdi_fail_sources_changed(b->sources, error);
        }
    }
    return tdi_replace_file(path_of(b, u, ".sum").text, (td_bytes){(uint8_t *)&digest, sizeof digest}, error);
}

static bool plan(batch *b, tdi_target target, td_error *error) {
    for (uint32_t i = 0; i < b->sources->c_files.count; i++) {
        unit u = {b->sources->c_files.items[i], target};
        if (is_current(b, u)) {
            continue;
        }
        if (!TDI_PUSH(&tdi_heap, &b->stale, u) ||
            !TDI_PUSH(&tdi_heap, &b->jobs,
                      tdi_compile_job(target, u.source, file_of(u, ".o").text, file_of(u, ".d").text))) {
            return tdi_out_of_memory(error);
        }
        tdi_offer_prelude(&b->jobs.items[b->jobs.count - 1], b->sources, u.source, target);
    }
    return true;
}

// Also after a failure, so that whoever watches the game sees the mistake mended in a file outside src/.
static bool note_includes(batch *b, td_error *error) {
    for (uint32_t i = 0; i < b->sources->c_files.count; i++) {
        read_inputs(b, (unit){b->sources->c_files.items[i], TDI_NATIVE}, NULL);
        for (uint32_t j = 0; j < b->inputs.count; j++) {
            if (!TDI_PUSH(&tdi_heap, &b->included, b->inputs.items[j])) {
                return tdi_out_of_memory(error);
            }
        }
    }
    return tdi_sources_note_includes(b->sources, &b->included, error);
}

// The digest is about to name a build, so it must be of what went into the objects.
static bool scan_again(batch *b, tdi_target first, tdi_target last, td_error *error) {
    if (!tdi_sources_scan(b->sources, error)) {
        return false;
    }
    for (tdi_target target = first; target <= last; target++) {
        for (uint32_t i = 0; i < b->sources->c_files.count; i++) {
            if (!is_current(b, (unit){b->sources->c_files.items[i], target})) {
                return tdi_fail_sources_changed(b->sources, error);
            }
        }
    }
    return true;
}

bool tdi_compile_objects(tdi_sources *sources, tdi_target first, tdi_target last, td_error *error) {
    batch b = {.sources = sources, .file.allocator = &tdi_heap};
    bool ok = tdi_installed_path("include/", &b.engine_headers, error) &&
              tdi_make_folders(tdi_path_in(sources->folder, OBJECTS).text, error);
    for (tdi_target target = first; ok && target <= last; target++) {
        ok = plan(&b, target, error);
    }
    ok = ok && tdi_run_jobs(&(tdi_jobs){b.jobs.items, b.jobs.count, sources->folder, keep, &b, NULL}, error);
    ok = (first != TDI_NATIVE || note_includes(&b, ok ? error : NULL)) && ok &&
         scan_again(&b, first, last, error);
    for (uint32_t i = 0; i < b.jobs.count; i++) {
        tdi_job_free(&b.jobs.items[i]);
    }
    TDI_FREE_ARRAY(&tdi_heap, &b.jobs);
    TDI_FREE_ARRAY(&tdi_heap, &b.stale);
    TDI_FREE_ARRAY(&tdi_heap, &b.inputs);
    TDI_FREE_ARRAY(&tdi_heap, &b.included);
    tdi_writer_free(&b.file);
    return ok;
}
