#include "files/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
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
    return td_fail(error, TD_IO_FAILED, "cannot %s %.300s: %s", verb, path, strerror(errno));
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
    bool is_written = tdi_write_all(file, bytes);
    if (close(file) == 0 && is_written && rename(draft.text, path) == 0) {
        return true;
    }
    tdi_fail_io(error, "write", path);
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

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool tdi_list_files(const char *folder, const char *within, const char *ending, tdi_names *names,
                    tdi_arena *arena, td_error *error) {
    tdi_path top = tdi_path_in(folder, within);
    size_t folder_length = strlen(top.text) - strlen(within);
    FTS *walk = fts_open((char *[]){top.text, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    bool ok = walk || tdi_fail_io(error, "list", top.text);
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
            errno = entry->fts_errno;
            ok = tdi_fail_io(error, "list", entry->fts_path);
        } else if (entry->fts_info == FTS_F && tdi_ends_with(entry->fts_name, ending)) {
            ok = tdi_add_name(names, arena, entry->fts_path + folder_length, error);
        }
    }
    if (walk) {
        fts_close(walk);
    }
    return ok;
}
