#include "dev/watch.h"

#include "base/hash.h"

#include <fts.h>
#include <string.h>
#include <sys/stat.h>

static const char *const WATCHED[] = {"tandem.json", "src", "scenes", "assets"};

static bool is_watched(const tdi_watch_list *list, const char *path) {
    for (size_t i = 0; i < TDI_COUNT(WATCHED); i++) {
        tdi_path top = tdi_path_in(list->folder, WATCHED[i]);
        size_t length = strlen(top.text);
        if (strncmp(path, top.text, length) == 0 && (!path[length] || path[length] == '/') &&
            !strstr(path + length, "/.")) {
            return true;
        }
    }
    for (uint32_t i = 0; i < list->others.count; i++) {
        if (strcmp(list->others.items[i], path) == 0) {
            return true;
        }
    }
    return false;
}

void tdi_watch_file(tdi_watch_list *list, const char *path) {
    if (!is_watched(list, path)) {
        tdi_add_name(&list->others, &list->arena, path, NULL);
    }
}

void tdi_watch_list_free(tdi_watch_list *list) {
    TDI_FREE_ARRAY(&tdi_heap, &list->others);
    tdi_arena_free(&list->arena);
}

// The time of the last change of status shows a write that put the file's own time back.
static uint64_t stamp_of(const char *path, const struct stat *about) {
    const int64_t facts[] = {(int64_t)about->st_ino, about->st_size,        about->st_mtim.tv_sec,
                             about->st_mtim.tv_nsec, about->st_ctim.tv_sec, about->st_ctim.tv_nsec};
    return tdi_hash(facts, sizeof facts, tdi_hash_text(path, 0));
}

static uint64_t stamp_file(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 ? stamp_of(path, &about) : 0;
}

static bool is_ignored(const char *name) {
    return name[0] == '.' || name[0] == '#' || tdi_ends_with(name, "~") || strcmp(name, "node_modules") == 0;
}

// A sum, so that the order of a listing does not matter.
static uint64_t stamp_tree(tdi_path top) {
    uint64_t sum = 0;
    FTS *walk = fts_open((char *[]){top.text, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        if (entry->fts_level > 0 && is_ignored(entry->fts_name)) {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_F) {
            sum += stamp_of(entry->fts_path, entry->fts_statp);
        }
    }
    if (walk) {
        fts_close(walk);
    }
    return sum;
}

uint64_t tdi_watch_stamp(const tdi_watch_list *list) {
    uint64_t sum = 0;
    for (size_t i = 0; i < TDI_COUNT(WATCHED); i++) {
        sum += stamp_tree(tdi_path_in(list->folder, WATCHED[i]));
    }
    for (uint32_t i = 0; i < list->others.count; i++) {
        sum += stamp_file(list->others.items[i]);
    }
    return sum;
}

uint64_t tdi_folder_stamp(const char *folder) {
    return stamp_tree(tdi_path_of("%s", folder));
}
