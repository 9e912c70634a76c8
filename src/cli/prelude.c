#include "cli/prelude.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define UMBRELLA "tandem/tandem.h"
#define SESSION TDI_BUILDS "/prelude-session"

enum { MOST_DEPTH = 8, OPENING_BYTES = 16384 };

// Compilers look for the precompiled form beside it.
static tdi_path header_of(tdi_target target, const char *ending) {
    return tdi_path_of(TDI_BUILDS "/prelude-%d.h%s", target, ending);
}

static bool is_made(const tdi_sources *sources) {
    td_bytes session = {(const uint8_t *)&sources->session, sizeof sources->session};
    return sources->session && tdi_file_holds(tdi_path_in(sources->folder, SESSION).text, session);
}

bool tdi_make_preludes(const tdi_sources *sources, td_error *error) {
    static const char text[] = "#include <" UMBRELLA ">\n";
    if (is_made(sources)) {
        return true;
    }
    tdi_path session = tdi_path_in(sources->folder, SESSION);
    unlink(session.text);
    tdi_job jobs[TDI_TARGET_COUNT];
    bool ok = true;
    for (tdi_target target = 0; target < TDI_TARGET_COUNT; target++) {
        tdi_path header = header_of(target, "");
        jobs[target] = tdi_compile_job(target, header.text, header_of(target, ".gch").text, "/dev/null");
        ok = ok && tdi_replace_file(tdi_path_in(sources->folder, header.text).text,
                                    (td_bytes){(const uint8_t *)text, strlen(text)}, error);
    }
    ok = ok &&
         tdi_run_jobs(&(tdi_jobs){.items = jobs, .count = TDI_TARGET_COUNT, .folder = sources->folder},
                      error) &&
         tdi_replace_file(session.text,
                          (td_bytes){(const uint8_t *)&sources->session, sizeof sources->session}, error);
    for (tdi_target target = 0; target < TDI_TARGET_COUNT; target++) {
        tdi_job_free(&jobs[target]);
    }
    return ok;
}

static const char *skip_comments(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n");
        const char *end = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
        if (!end && strncmp(at, "//", 2) != 0) {
            return at;
        }
        at = end ? end + 2 : at + strcspn(at, "\n");
    }
}

static bool opens_with_umbrella(const char *path, int depth);

// Only the first of the game's own headers is followed, since it may go on to define anything.
static bool text_opens_with_umbrella(const char *at, const char *path, int depth) {
    for (at = skip_comments(at); *at == '#'; at = skip_comments(at + strcspn(at, "\n"))) {
        char name[256], guard[256];
        int length = 0;
        if (sscanf(at, "# include \"%255[^\"\n]", name) == 1) {
            return opens_with_umbrella(tdi_path_in(tdi_folder_of(path).text, name).text, depth + 1);
        }
        if (sscanf(at, "# include <%255[^>\n]", name) == 1) {
            if (strcmp(name, UMBRELLA) == 0) {
                return true;
            }
        } else if (sscanf(at, "# ifndef %255s # define %255s%n", name, guard, &length) == 2 &&
                   strcmp(name, guard) == 0 && depth > 0 && strchr("\r\n", at[length])) {
            at += length;
        } else if (strncmp(at, "#pragma once", strlen("#pragma once")) != 0) {
            return false;
        }
    }
    return false;
}

static bool opens_with_umbrella(const char *path, int depth) {
    tdi_writer text = {.allocator = &tdi_heap};
    bool does = depth < MOST_DEPTH && tdi_read_start(path, OPENING_BYTES, &text, NULL) &&
                text_opens_with_umbrella(tdi_written_text(&text), path, depth);
    tdi_writer_free(&text);
    return does;
}

void tdi_offer_prelude(tdi_job *job, const tdi_sources *sources, const char *source, tdi_target target) {
    if (is_made(sources) && opens_with_umbrella(tdi_path_in(sources->folder, source).text, 0)) {
        tdi_job_add(job, "-include");
        tdi_job_add(job, header_of(target, "").text);
    }
}
