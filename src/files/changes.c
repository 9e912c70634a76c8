#include "files/changes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_CHANGED_MIB = 256 };

bool tdi_exists(const char *path) {
    return faccessat(AT_FDCWD, path, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

bool tdi_rewrite_file(const char *path, td_bytes bytes, td_error *error) {
    tdi_path real;
    struct stat about;
    if (!realpath(path, real.text) || stat(real.text, &about) != 0) {
        return tdi_fail_io(error, "write", path);
    }
    if (!tdi_replace_file(real.text, bytes, error)) {
        return false;
    }
    chmod(real.text, about.st_mode);
    return true;
}

static bool note_made(tdi_changes *changes, const char *path, td_error *error) {
    if (!tdi_add_name(&changes->made, changes->arena, path, error)) {
        (void)remove(path);
        return false;
    }
    return true;
}

static bool refuse(const char *verb, const char *path, td_error *error) {
    return errno == EEXIST ? td_fail(error, TD_BAD_DATA, "%.300s already exists", path)
                           : tdi_fail_io(error, verb, path);
}

static bool make_room_for(tdi_changes *changes, const char *path, td_error *error) {
    tdi_path folder = tdi_folder_of(path);
    return tdi_exists(folder.text) || errno != ENOENT || tdi_make_new_folder(changes, folder.text, error);
}

bool tdi_make_new_folder(tdi_changes *changes, const char *path, td_error *error) {
    return make_room_for(changes, path, error) &&
           (mkdir(path, 0777) == 0 || refuse("make the folder", path, error)) &&
           note_made(changes, path, error);
}

bool tdi_make_new_file(tdi_changes *changes, const char *path, td_bytes bytes, td_error *error) {
    if (!make_room_for(changes, path, error)) {
        return false;
    }
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) {
        return refuse("write", path, error);
    }
    bool ok =
        note_made(changes, path, error) && (tdi_write_all(file, bytes) || tdi_fail_io(error, "write", path));
    return (close(file) == 0 || tdi_fail_io(error, "write", path)) && ok;
}

bool tdi_change_file(tdi_changes *changes, const char *path, td_bytes bytes, td_error *error) {
    const char *kept = tdi_arena_text(changes->arena, path);
    changes->original = (tdi_writer){.allocator = &tdi_heap};
    bool ok = (kept || tdi_out_of_memory(error)) &&
              tdi_read_file(path, MOST_CHANGED_MIB * TDI_MIB, &changes->original, error) &&
              tdi_rewrite_file(path, bytes, error);
    changes->rewritten = ok ? kept : NULL;
    return ok;
}

// If the old file cannot be put back, the new one still needs the files that were made, so they stay too.
void tdi_changes_undo(tdi_changes *changes) {
    if (changes->rewritten && !tdi_rewrite_file(changes->rewritten, tdi_written(&changes->original), NULL)) {
        return;
    }
    changes->rewritten = NULL;
    while (changes->made.count > 0) {
        (void)remove(changes->made.items[--changes->made.count]);
    }
}

void tdi_changes_free(tdi_changes *changes) {
    TDI_FREE_ARRAY(&tdi_heap, &changes->made);
    if (changes->original.allocator) {
        tdi_writer_free(&changes->original);
    }
}
