// A game's C sources, and the digest that names a build of them.
#pragma once

#include "base/map.h"
#include "files/disk.h"

// Within a game's folder: where its builds go.
#define TDI_BUILDS ".tandem"

#define TDI_MAX_SOURCE_MIB 256

// Starts as `{.folder = ..., .arena = ...}`. Its files are paths from the folder.
typedef struct tdi_sources {
    const char *folder;
    tdi_arena *arena;
    bool with_tests;    // What is under tests/ counts as what is under src/ does.
    uint64_t session;   // Names a run of builds that share a prelude (cli/prelude.h), or is 0.
    tdi_names c_files;  // Under src/.
    tdi_names includes; // The files that they were last seen to include, besides the .h files under src/.
    uint64_t digest;    // Of all those.

    TDI_ARRAY(uint64_t) file_digests;
    tdi_map files; // From a hash of each path to its place in `file_digests`.
} tdi_sources;

// Lists the sources and takes their digest, afresh each time.
bool tdi_sources_scan(tdi_sources *sources, td_error *error);

// A file's digest as the last scan found it, or as it is now if the scan did not read it.
uint64_t tdi_sources_digest_of(const tdi_sources *sources, const char *file);

// Whether the file is still as tdi_sources_digest_of has it.
bool tdi_sources_is_unchanged(const tdi_sources *sources, const char *file);

// Says that the sources changed while they were being built. Returns false.
bool tdi_fail_sources_changed(const tdi_sources *sources, td_error *error);

// Keeps the names of the files that the sources include, for later scans. Repeats are harmless.
bool tdi_sources_note_includes(const tdi_sources *sources, tdi_names *included, td_error *error);

void tdi_sources_free(tdi_sources *sources);
