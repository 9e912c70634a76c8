// Telling whether a game's files have changed. It asks the file system each time, and keeps no watches, so it
// sees a save by rename, a folder that is replaced and a file on a network share as it does any other.
#pragma once

#include "files/disk.h"

// Starts as `{.folder = ..., .arena.allocator = &tdi_heap}`. It always looks at tandem.json, and at all that
// is under src/, scenes/ and assets/ but for hidden files and editors' backups.
typedef struct tdi_watch_list {
    const char *folder;
    tdi_arena arena;
    tdi_names others; // More files, as whole paths.
} tdi_watch_list;

// Adds a file, unless it is looked at already.
void tdi_watch_file(tdi_watch_list *list, const char *path);

void tdi_watch_list_free(tdi_watch_list *list);

// Each is a digest of names, sizes and times: of the listed files, or of all in a folder.
uint64_t tdi_watch_stamp(const tdi_watch_list *list);
uint64_t tdi_folder_stamp(const char *folder);
