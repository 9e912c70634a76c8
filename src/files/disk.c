#include "files/disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

const td_allocator tdi_heap = {0};

tdi_path tdi_path_of(const char *format, ...) {
    tdi_path path;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(path.text, sizeof path.text, format, values);
    va_end(values);
    return path;
}

tdi_path tdi_path_in(const char *folder, const char *relative) {
    if (relative[0] == '/' || strcmp(folder, ".") == 0) {
        return tdi_path_of("%s", relative);
    }
    return tdi_path_of("%s%s%s", folder, tdi_ends_with(folder, "/") ? "" : "/", relative);
}

tdi_path tdi_folder_of(const char *file) {
    const char *slash = strrchr(file, '/');
    return slash ? tdi_path_of("%.*s", slash == file ? 1 : (int)(slash - file), file) : tdi_path_of(".");
}

const char *tdi_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool tdi_ends_with(const char *text, const char *ending) {
    size_t length = strlen(text);
    return length >= strlen(ending) && strcmp(text + length - strlen(ending), ending) == 0;
}

const char *tdi_skip_byte_order_mark(const char *text) {
    return text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
}

bool tdi_fail_io(td_error *error, const char *verb, const char *path) {
    return errno == ENOMEM
               ? td_fail(error, TD_OUT_OF_MEMORY, "cannot %s %.300s: out of memory", verb, path)
               : td_fail(error, TD_IO_FAILED, "cannot %s %.300s: %s", verb, path, strerror(errno));
}

static bool refuse_size(const char *path, size_t limit, td_error *error) {
    return td_fail(error, TD_BAD_DATA, "%.300s is larger than the limit of %zu MiB", path, limit / TDI_MIB);
}

bool tdi_check_file(const char *path, size_t limit, size_t *size, td_error *error) {
    struct stat about;
    if (stat(path, &about) != 0) {
        return tdi_fail_io(error, "read", path);
    }
    if (size) {
        *size = (size_t)about.st_size;
    }
    return (S_ISREG(about.st_mode) || td_fail(error, TD_BAD_DATA, "%.300s is not a file", path)) &&
           ((size_t)about.st_size <= limit || refuse_size(path, limit, error));
}

bool tdi_read_start(const char *path, size_t size, tdi_writer *bytes, td_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return tdi_fail_io(error, "read", path);
    }
    char part[1 << 16];
    while (size > 0 && !feof(file) && !ferror(file) && !bytes->failed) {
        size_t count = fread(part, 1, size < sizeof part ? size : sizeof part, file);
        tdi_put(bytes, part, count);
        size -= count;
    }
    bool is_read = !ferror(file) || tdi_fail_io(error, "read", path);
    (void)fclose(file);
    return is_read && (!bytes->failed || tdi_out_of_memory(error));
}

bool tdi_read_file(const char *path, size_t limit, tdi_writer *bytes, td_error *error) {
    size_t before = bytes->size;
    struct stat about;
    bool is_too_large = stat(path, &about) == 0 && (size_t)about.st_size > limit;
    if (!is_too_large && !tdi_read_start(path, limit + 1, bytes, error)) {
        return false;
    }
    return (!is_too_large && bytes->size - before <= limit) || refuse_size(path, limit, error);
}

bool tdi_file_holds(const char *path, td_bytes bytes) {
    tdi_writer file = {.allocator = &tdi_heap};
    bool holds = tdi_read_file(path, bytes.size, &file, NULL) && file.size == bytes.size &&
                 (!file.size || memcmp(file.data, bytes.data, file.size) == 0);
    tdi_writer_free(&file);
    return holds;
}

bool tdi_check_not_utf16(const char *path, td_bytes text, td_error *error) {
    const uint8_t *start = text.data;
    bool is_utf16 = text.size >= 4 && ((start[0] == 0xff && start[1] == 0xfe && !start[3]) ||
                                       (start[0] == 0xfe && start[1] == 0xff && !start[2]));
    return !is_utf16 || td_fail(error, TD_BAD_DATA, "%.300s is UTF-16 text; save it as UTF-8", path);
}

bool tdi_write_all(int descriptor, td_bytes bytes) {
    for (size_t done = 0; done < bytes.size;) {
        ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, bytes.data + done, bytes.size - done));
        if (count < 0) {
            return false;
        }
        done += (size_t)count;
    }
    return true;
}

bool tdi_replace_file(const char *path, td_bytes bytes, td_error *error) {
    tdi_path draft = tdi_path_of("%s.%d.draft", path, getpid());
    int file = open(draft.text, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0) {
        return tdi_fail_io(error, "write", path);
    }
    bool is_written = tdi_write_all(file, bytes) || tdi_fail_io(error, "write", path);
    if (close(file) == 0 && is_written && rename(draft.text, path) == 0) {
        return true;
    }
    if (is_written) {
        tdi_fail_io(error, "write", path);
    }
    unlink(draft.text);
    return false;
}

bool tdi_make_folders(const char *path, td_error *error) {
    tdi_path made = tdi_path_of("%s/", path);
    for (char *slash = strchr(made.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        if (mkdir(made.text, 0777) != 0 && errno != EEXIST) {
            return tdi_fail_io(error, "make the folder", made.text);
        }
        *slash = '/';
    }
    return true;
}

bool tdi_update_file(const char *path, td_bytes bytes, td_error *error) {
    return tdi_file_holds(path, bytes) ||
           (tdi_make_folders(tdi_folder_of(path).text, error) && tdi_replace_file(path, bytes, error));
}

int tdi_lock_folder(const char *path, td_error *error) {
    int lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0 && TEMP_FAILURE_RETRY(flock(lock, LOCK_EX)) == 0) {
        return lock;
    }
    tdi_fail_io(error, "lock", path);
    tdi_unlock(lock);
    return -1;
}

void tdi_unlock(int lock) {
    if (lock >= 0) {
        flock(lock, LOCK_UN); // Closing is not enough: a process that was forked meanwhile would hold it on.
        close(lock);
    }
}

bool tdi_add_name(tdi_names *names, tdi_arena *arena, const char *name, td_error *error) {
    const char *copy = tdi_arena_text(arena, name);
    return (copy && TDI_PUSH(&tdi_heap, names, copy)) || tdi_out_of_memory(error);
}

// ---- Listing. It does without fts, since glibc's fts_open crashes when memory runs out.

typedef struct listing {
    tdi_path at;
    size_t folder_length; // Of the part of each path that is left out.
    const char *ending;
    tdi_names *names;
    tdi_arena *arena;
    td_error *error;
} listing;

typedef struct visit {
    struct stat about;
    const struct visit *parent;
} visit;

static int is_shown(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

// A link may lead back to a folder above it.
static bool is_circular(const visit *here) {
    for (const visit *above = here->parent; above; above = above->parent) {
        if (above->about.st_dev == here->about.st_dev && above->about.st_ino == here->about.st_ino) {
            return true;
        }
    }
    return false;
}

static bool list_at(listing *list, const visit *parent) {
    char *path = list->at.text;
    visit here = {.parent = parent};
    if (stat(path, &here.about) != 0 || is_circular(&here)) {
        return true;
    }
    if (!S_ISDIR(here.about.st_mode)) {
        return !S_ISREG(here.about.st_mode) || !tdi_ends_with(path, list->ending) ||
               tdi_add_name(list->names, list->arena, path + list->folder_length, list->error);
    }
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_shown, by_name);
    bool ok = count >= 0 || tdi_fail_io(list->error, "list", path);
    size_t length = strlen(path) - tdi_ends_with(path, "/");
    for (int i = 0; i < count; i++) {
        (void)snprintf(path + length, sizeof list->at.text - length, "/%s", entries[i]->d_name);
        ok = ok && list_at(list, &here);
        free(entries[i]);
    }
    free((void *)entries);
    return ok;
}

bool tdi_list_files(const char *folder, const char *within, const char *ending, tdi_names *names,
                    tdi_arena *arena, td_error *error) {
    listing list = {tdi_path_in(folder, within), 0, ending, names, arena, error};
    list.folder_length = strlen(list.at.text) - strlen(within);
    return list_at(&list, NULL);
}
