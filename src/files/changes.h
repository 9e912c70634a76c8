// Changes to several files that stand or fall together.
#pragma once

#include "files/disk.h"

// Starts as `{.arena = ...}`.
typedef struct tdi_changes {
    tdi_arena *arena;
    tdi_names made;        // Files and folders, oldest first.
    const char *rewritten; // The one file that was there before, or NULL.
    tdi_writer original;   // What it held.
} tdi_changes;

// Whether anything has that path, a link to nowhere included.
bool tdi_exists(const char *path);

// Replaces what a file holds at a stroke. A link stays a link, and the file keeps its permissions.
bool tdi_rewrite_file(const char *path, td_bytes bytes, td_error *error);

// Each makes the folders above it that are missing, and fails if anything has its path.
bool tdi_make_new_folder(tdi_changes *changes, const char *path, td_error *error);
bool tdi_make_new_file(tdi_changes *changes, const char *path, td_bytes bytes, td_error *error);

// Replaces one file that exists, as tdi_rewrite_file does.
bool tdi_change_file(tdi_changes *changes, const char *path, td_bytes bytes, td_error *error);

// Puts everything back as it was.
void tdi_changes_undo(tdi_changes *changes);

void tdi_changes_free(tdi_changes *changes);
