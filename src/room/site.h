// The files that a server gives out. A request is only ever looked up in this table, so no path that it
// names reaches the disk.
#pragma once

#include "base/arena.h"

typedef struct tdi_site_file {
    const char *url; // Decoded, and less its first '/'.
    const char *file;
    const char *brotli_file; // The same compressed, or NULL.
    const char *type;
} tdi_site_file;

// Starts as `{.texts = {.allocator = ...}}`.
typedef struct tdi_site {
    tdi_arena texts;
    TDI_ARRAY(tdi_site_file) files;
} tdi_site;

// The strings are copied. `brotli_file` may be NULL.
bool tdi_site_add(tdi_site *site, const char *url, const char *file, const char *brotli_file,
                  td_error *error);

// Adds each file under a folder at its path there, with NAME.br as the compressed form of NAME.
bool tdi_site_add_folder(tdi_site *site, const char *folder, td_error *error);

// The file for a request's decoded path, where "/" is index.html, or NULL.
const tdi_site_file *tdi_site_find(const tdi_site *site, const char *path);

// Whether the value of an Accept-Encoding header allows Brotli.
bool tdi_accepts_brotli(const char *encodings);

void tdi_site_free(tdi_site *site);
