#include "room/site.h"

#include "files/disk.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *ending, *type;
} TYPES[] = {
    {".html", "text/html; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".json", "application/json"},
    {".wasm", "application/wasm"},
    {".glb", "model/gltf-binary"},
    {".vrm", "model/gltf-binary"},
    {".gltf", "model/gltf+json"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
    {".jpg", "image/jpeg"},
    {".jpeg", "image/jpeg"},
    {".webp", "image/webp"},
    {".avif", "image/avif"},
    {".ktx2", "image/ktx2"},
    {".wav", "audio/wav"},
    {".mp3", "audio/mpeg"},
    {".ogg", "audio/ogg"},
    {".flac", "audio/flac"},
    {".m4a", "audio/mp4"},
};

static const char *type_of(const char *url) {
    const char *ending = strrchr(url, '.');
    for (size_t i = 0; ending && i < TDI_COUNT(TYPES); i++) {
        if (strcasecmp(ending, TYPES[i].ending) == 0) {
            return TYPES[i].type;
        }
    }
    return "application/octet-stream";
}

bool tdi_site_add(tdi_site *site, const char *url, const char *file, const char *brotli_file,
                  td_error *error) {
    tdi_site_file added = {tdi_arena_text(&site->texts, url), tdi_arena_text(&site->texts, file),
                           brotli_file ? tdi_arena_text(&site->texts, brotli_file) : NULL, type_of(url)};
    return (added.url && added.file && TDI_PUSH(site->texts.allocator, &site->files, added)) ||
           tdi_out_of_memory(error);
}

static bool add_listed(tdi_site *site, const char *folder, const char *url, td_error *error) {
    tdi_path file = tdi_path_in(folder, url), brotli = tdi_path_of("%s.br", file.text);
    return tdi_site_add(site, url, file.text, access(brotli.text, R_OK) == 0 ? brotli.text : NULL, error);
}

bool tdi_site_add_folder(tdi_site *site, const char *folder, td_error *error) {
    tdi_names names = {0};
    bool ok = tdi_list_files(folder, "", "", &names, &site->texts, error);
    for (uint32_t i = 0; ok && i < names.count; i++) {
        ok = tdi_ends_with(names.items[i], ".br") || add_listed(site, folder, names.items[i], error);
    }
    TDI_FREE_ARRAY(&tdi_heap, &names);
    return ok;
}

const tdi_site_file *tdi_site_find(const tdi_site *site, const char *path) {
    const char *url = strcmp(path, "/") == 0 ? "index.html" : path + (*path == '/');
    for (uint32_t i = 0; i < site->files.count; i++) {
        if (strcmp(site->files.items[i].url, url) == 0) {
            return &site->files.items[i];
        }
    }
    return NULL;
}

bool tdi_accepts_brotli(const char *encodings) {
    for (const char *item = encodings; *(item += strspn(item, ", \t")); item += strcspn(item, ",")) {
        if (strcspn(item, ",; \t") == 2 && strncasecmp(item, "br", 2) == 0) {
            const char *weight = item + strcspn(item, ",=");
            return *weight != '=' || strtod(weight + 1, NULL) > 0;
        }
    }
    return false;
}

void tdi_site_free(tdi_site *site) {
    TDI_FREE_ARRAY(site->texts.allocator, &site->files);
    tdi_arena_free(&site->texts);
}
