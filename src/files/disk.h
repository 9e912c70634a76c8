// Reading, writing and listing files. Errors name the file and the system's reason.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

#include <limits.h>

#define TDI_MIB ((size_t)1 << 20)

// The C library's allocator, which everything outside a world uses.
extern const td_allocator tdi_heap;

// A path by value. One that does not fit is cut to a length that the system refuses.
typedef struct tdi_path {
    char text[PATH_MAX + 1];
} tdi_path;

tdi_path tdi_path_of(const char *format, ...) TD_PRINTF(1, 2);

// `relative` within `folder`, unless it is absolute.
tdi_path tdi_path_in(const char *folder, const char *relative);

// The folder that holds `file`.
tdi_path tdi_folder_of(const char *file);

// What follows the last '/'.
const char *tdi_file_name(const char *path);

bool tdi_ends_with(const char *text, const char *ending);

// Past the UTF-8 byte order mark with which some editors start a file.
const char *tdi_skip_byte_order_mark(const char *text);

// Fails with "cannot `verb` `path`" and the reason that errno gives. Returns false.
bool tdi_fail_io(td_error *error, const char *verb, const char *path);

// Fails unless it is a plain file of at most `limit` bytes. Opening a pipe would wait for ever. `size` may be
// NULL.
bool tdi_check_file(const char *path, size_t limit, size_t *size, td_error *error);

// Each appends to `bytes`: the whole file, which is refused past `limit` bytes, or up to `size` of its start.
bool tdi_read_file(const char *path, size_t limit, tdi_writer *bytes, td_error *error);
bool tdi_read_start(const char *path, size_t size, tdi_writer *bytes, td_error *error);

// Whether the file can be read, and holds exactly `bytes`.
bool tdi_file_holds(const char *path, td_bytes bytes);

// Fails, saying what to do, if a text file is UTF-16, as Windows PowerShell's `>` and Notepad's "Unicode"
// write.
bool tdi_check_not_utf16(const char *path, td_bytes text, td_error *error);

// Writes all of `bytes` to an open file. On failure errno says why.
bool tdi_write_all(int descriptor, td_bytes bytes);

// Replaces a file at a stroke, so that a reader finds the old one or the new one.
bool tdi_replace_file(const char *path, td_bytes bytes, td_error *error);

// Makes a folder, and those above it that are missing.
bool tdi_make_folders(const char *path, td_error *error);

// Replaces a file, and makes its folder, unless it holds `bytes` already. So a folder that is up to date may
// be read-only, and what watches it sees no change.
bool tdi_update_file(const char *path, td_bytes bytes, td_error *error);

// Waits until no other process has the folder's lock. Returns the lock, or -1, which tdi_unlock ignores.
int tdi_lock_folder(const char *path, td_error *error);
void tdi_unlock(int lock);

typedef TDI_ARRAY(const char *) tdi_names;

// Appends a copy of `name`, made in `arena`. Free the list with TDI_FREE_ARRAY(&tdi_heap, names).
bool tdi_add_name(tdi_names *names, tdi_arena *arena, const char *name, td_error *error);

// Appends the files under `folder`/`within` whose names have `ending`, at any depth, as paths from `folder`
// in byte order. Hidden files are left out, and a missing folder has none.
bool tdi_list_files(const char *folder, const char *within, const char *ending, tdi_names *names,
                    tdi_arena *arena, td_error *error);
