#include "files/media.h"

#include "base/hash.h"
#include "files/gltf.h"
#include "files/values.h"
#include "schema/names.h"

#include <stdlib.h>
#include <string.h>

// A browser goes by a file's content, so any signature of its kind will do for any ending of that kind.
static const struct format {
    td_media kind;
    const char *ending;
    size_t offset; // Of the signature.
    const char *signature;
} FORMATS[] = {
    {TD_MEDIA_IMAGE, ".png", 0, "\x89PNG"},       {TD_MEDIA_IMAGE, ".jpg", 0, "\xff\xd8\xff"},
    {TD_MEDIA_IMAGE, ".jpeg", 0, "\xff\xd8\xff"}, {TD_MEDIA_IMAGE, ".webp", 8, "WEBP"},
    {TD_MEDIA_IMAGE, ".avif", 4, "ftyp"},         {TD_MEDIA_SOUND, ".wav", 8, "WAVE"},
    {TD_MEDIA_SOUND, ".ogg", 0, "OggS"},          {TD_MEDIA_SOUND, ".flac", 0, "fLaC"},
    {TD_MEDIA_SOUND, ".m4a", 4, "ftyp"},          {TD_MEDIA_SOUND, ".mp3", 0, "ID3"},
    {TD_MEDIA_SOUND, ".mp3", 0, "\xff"},          {TD_MEDIA_SCRIPT, ".js", 0, ""},
};

static const char *const ENDINGS[] = {[TD_MEDIA_IMAGE] = ".png, .jpg, .webp or .avif",
                                      [TD_MEDIA_SOUND] = ".wav, .mp3, .ogg, .flac or .m4a",
                                      [TD_MEDIA_SCRIPT] = ".js"};

static const struct format *format_of(const char *path) {
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < TDI_COUNT(FORMATS); i++) {
        if (strcasecmp(ending, FORMATS[i].ending) == 0) {
            return &FORMATS[i];
        }
    }
    return NULL;
}

td_media tdi_media_kind_of(const char *path) {
    const struct format *format = format_of(path);
    return format ? format->kind : TD_NO_MEDIA;
}

static bool has_signature(td_media kind, td_bytes start) {
    for (size_t i = 0; i < TDI_COUNT(FORMATS); i++) {
        const struct format *format = &FORMATS[i];
        size_t length = strlen(format->signature);
        if (format->kind == kind && start.size > format->offset + length &&
            memcmp(start.data + format->offset, format->signature, length) == 0) {
            return true;
        }
    }
    return false;
}

// Fills in `bytes` and `digest`.
static bool weigh_file(tdi_medium *medium, const char *path, td_error *error) {
    td_media kind = medium->kind;
    if (tdi_media_kind_of(path) != kind) {
        return td_fail(error, TD_BAD_DATA, "the %s %.300s must be a %s file", tdi_media_word(kind), path,
                       ENDINGS[kind]);
    }
    tdi_writer file = {.allocator = &tdi_heap};
    size_t size;
    bool ok = tdi_check_file(path, TDI_MAX_MODEL_MIB * TDI_MIB, &size, error) &&
              tdi_read_start(path, size, &file, error) &&
              (has_signature(kind, tdi_written(&file)) ||
               td_fail(error, TD_BAD_DATA, "%.300s is empty or damaged: it holds no %s that a browser reads",
                       path, tdi_media_word(kind)));
    medium->bytes = (uint32_t)file.size;
    medium->digest = (uint32_t)tdi_hash(file.data, file.size, 0);
    tdi_writer_free(&file);
    return ok;
}

static const tdi_medium *find(const tdi_models *models, const tdi_medium *like) {
    for (uint32_t i = 0; i < models->media.count; i++) {
        const tdi_medium *medium = &models->media.items[i];
        if (medium->kind == like->kind && strcmp(medium->name, like->name) == 0) {
            return medium;
        }
    }
    return NULL;
}

static bool are_alike(const tdi_medium *a, const tdi_medium *b) {
    return a->digest == b->digest && a->frameWidth == b->frameWidth && a->frameHeight == b->frameHeight &&
           a->margin == b->margin && a->spacing == b->spacing && a->smooth == b->smooth;
}

bool tdi_media_add(tdi_models *models, tdi_medium medium, const char *path, td_error *error) {
    const char *word = tdi_media_word(medium.kind);
    tdi_path file;
    if (!weigh_file(&medium, path, error)) {
        return false;
    }
    if (!realpath(path, file.text)) {
        return tdi_fail_io(error, "read", path);
    }
    const tdi_medium *old = find(models, &medium);
    if (old) {
        return are_alike(old, &medium) ||
               td_fail(error, TD_BAD_DATA, "there is already another %s named '%.80s'", word, medium.name);
    }
    if (models->media.count == TDI_MAX_MEDIA) {
        return td_fail(error, TD_BAD_DATA, "a game may have at most %d images and sounds", TDI_MAX_MEDIA);
    }
    medium.name = tdi_arena_text(models->arena, medium.name);
    tdi_path url = tdi_path_of("%ss/%s%s", word, medium.name ? medium.name : "", format_of(path)->ending);
    tdi_asset asset = {tdi_arena_text(models->arena, url.text), tdi_arena_text(models->arena, file.text)};
    medium.url = asset.url;
    return (medium.name && asset.url && asset.file && TDI_PUSH(&tdi_heap, &models->assets, asset) &&
            TDI_PUSH(&tdi_heap, &models->media, medium)) ||
           tdi_out_of_memory(error);
}

bool tdi_media_find_or_add(tdi_models *models, tdi_medium medium, const char *path, const char **name,
                           td_error *error) {
    if (!weigh_file(&medium, path, error)) {
        return false;
    }
    uint32_t i = 0;
    while (i < models->media.count &&
           !(models->media.items[i].kind == medium.kind && models->media.items[i].bytes == medium.bytes &&
             are_alike(&models->media.items[i], &medium))) {
        i++;
    }
    tdi_path unused = tdi_path_of("%s.%u", tdi_media_word(medium.kind), i);
    medium.name = unused.text;
    if (i == models->media.count && !tdi_media_add(models, medium, path, error)) {
        return false;
    }
    *name = models->media.items[i].name;
    return true;
}

// ---- tandem.json

static bool read_sheet(const tdi_at *at, tdi_medium *image, const char **file) {
    static const char *const keys[] = {"file",    "frameWidth", "frameHeight", "margin",
                                       "spacing", "smooth",     NULL};
    tdi_at path = tdi_member(at, "file");
    bool ok = tdi_expect_keys(at, keys) && (path.value || tdi_refuse(at, "the image needs a \"file\"")) &&
              tdi_read_text(&path, file);
    for (const char *const *key = keys + 1; ok && *key; key++) {
        tdi_at member = tdi_member(at, *key);
        ok = tdi_read_field(&member, TD_TRAIT_OF(tdi_medium), image, &(td_field_set){0});
    }
    return ok;
}

static bool read_medium(tdi_models *models, const tdi_at *at, td_media kind, const char *name) {
    tdi_medium medium = {.kind = (uint8_t)kind, .name = name};
    const char *file = "";
    bool is_sheet = kind == TD_MEDIA_IMAGE && cJSON_IsObject(at->value);
    tdi_where where = tdi_describe_place(at, at->file);
    return tdi_check_name(TDI_FILE_NAME, tdi_media_word(kind), name, (td_source){where.text, 0}, at->error) &&
           (is_sheet ? read_sheet(at, &medium, &file) : tdi_read_text(at, &file)) &&
           (tdi_media_add(models, medium, tdi_path_in(tdi_folder_of(at->file).text, file).text, at->error) ||
            tdi_locate(at));
}

static bool read_all(tdi_models *models, const tdi_at *at, td_media kind) {
    if (at->value && !tdi_expect(at, cJSON_IsObject(at->value), "an object from names to files")) {
        return false;
    }
    TDI_EACH_CHILD(member, at) {
        if (!read_medium(models, &member, kind, member.value->string)) {
            return false;
        }
    }
    return true;
}

bool tdi_media_read(tdi_models *models, const tdi_at *root) {
    tdi_at images = tdi_member(root, "images");
    tdi_at sounds = tdi_member(root, "sounds");
    tdi_at script = tdi_member(root, "script");
    return read_all(models, &images, TD_MEDIA_IMAGE) && read_all(models, &sounds, TD_MEDIA_SOUND) &&
           (!script.value || read_medium(models, &script, TD_MEDIA_SCRIPT, "game"));
}
