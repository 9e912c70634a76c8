// `tandem add asset`: copies a model, an image or a sound into a game, and lists it.
#include "cli/measurer.h"
#include "cli/options.h"
#include "files/amend.h"
#include "files/changes.h"
#include "files/gltf.h"
#include "files/media.h"
#include "files/settings.h"
#include "schema/json.h"
#include "schema/names.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct addition {
    const char *folder, *file;
    const char *name;
    bool is_named;     // By --name.
    td_media kind;     // TD_NO_MEDIA for a model.
    const char *word;  // "model", "image" or "sound". With an "s" it is the key in tandem.json.
    tdi_models models; // The one being added. Its assets are what to copy, the file that was named first.
    tdi_path top;      // The folder that holds them all.
    tdi_path home;     // Where they go, from the game's folder.
    tdi_path listed;   // The file's path from the game's folder.
    tdi_names made;    // The copies so far.
    td_error error;
} addition;

// The file's name less its ending, with a hyphen for each run of what a name cannot hold.
static tdi_path name_for(const char *file, const char *word) {
    const char *stem = tdi_file_name(file);
    const char *end = strrchr(stem, '.') ? strrchr(stem, '.') : strchr(stem, 0);
    tdi_path name = {""};
    size_t length = 0;
    bool has_gap = false;
    for (const char *c = stem; c < end && length + has_gap < TDI_MAX_NAME; c++) {
        if (!isalnum((unsigned char)*c) && !(length && *c == '_')) {
            has_gap = length > 0;
            continue;
        }
        if (has_gap) {
            name.text[length++] = '-';
        }
        name.text[length++] = *c;
        has_gap = false;
    }
    return length ? name : tdi_path_of("%s", word);
}

static bool check_name_is_free(addition *a, const char *settings) {
    cJSON *root = tdi_document_read(settings, &a->error);
    tdi_at top = {.value = root, .file = settings, .error = &a->error};
    tdi_path key = tdi_path_of("%ss", a->word);
    tdi_at models = tdi_member(&top, key.text);
    bool ok = root && tdi_expect(&top, cJSON_IsObject(root), "an object") &&
              (!models.value ||
               tdi_expect(&models, cJSON_IsObject(models.value), "an object from names to files")) &&
              (!tdi_member(&models, a->name).value ||
               tdi_refuse(&models, "there is already %s %s '%s'; choose another name with --name",
                          a->kind == TD_MEDIA_IMAGE ? "an" : "a", a->word, a->name));
    cJSON_Delete(root);
    return ok;
}

static bool check_model(addition *a) {
    bool ok = tdi_models_add(&a->models, a->name, a->file, "", &a->error);
    tdi_measurement measurement = {.model = a->models.table.items, .content.allocator = &tdi_heap};
    ok = ok && tdi_measure(&measurement, 1, &a->error);
    tdi_writer_free(&measurement.content);
    a->top = tdi_path_of("%s", ok ? measurement.model->top : "");
    return ok;
}

static bool check_medium(addition *a) {
    bool ok = tdi_media_add(&a->models, (tdi_medium){.kind = (uint8_t)a->kind, .name = a->name}, a->file,
                            &a->error);
    a->top = tdi_folder_of(ok ? a->models.assets.items[0].file : "");
    return ok;
}

// ---- Copying

// From the game's folder. The files lie about each other as they did.
static tdi_path place_of(const addition *a, uint32_t asset) {
    const char *below = a->models.assets.items[asset].file + strlen(tdi_path_in(a->top.text, "").text);
    return tdi_path_in(a->home.text, below);
}

static tdi_path copy_of(const addition *a, uint32_t asset) {
    return tdi_path_in(a->folder, place_of(a, asset).text);
}

static bool are_alike(const char *first, const char *second) {
    tdi_writer bytes = {.allocator = &tdi_heap};
    bool is_same = tdi_read_file(first, TDI_MAX_MODEL_MIB * TDI_MIB, &bytes, NULL) &&
                   tdi_file_holds(second, tdi_written(&bytes));
    tdi_writer_free(&bytes);
    return is_same;
}

// The first asset whose place is taken, or TDI_ABSENT. A side file that is there already can be shared.
static uint32_t find_clash(const addition *a) {
    for (uint32_t i = 0; i < a->models.assets.count; i++) {
        tdi_path copy = copy_of(a, i);
        if (tdi_exists(copy.text) && (i == 0 || !are_alike(a->models.assets.items[i].file, copy.text))) {
            return i;
        }
    }
    return TDI_ABSENT;
}

// The models of one kit share assets/, and so their textures. One that clashes there gets a folder of its
// own.
static bool choose_home(addition *a) {
    a->home = tdi_path_of("assets");
    uint32_t clash = find_clash(a);
    if (clash != TDI_ABSENT && (clash > 0 || a->is_named)) {
        a->home = tdi_path_of("assets/%s", a->name);
        clash = find_clash(a);
    }
    a->listed = place_of(a, 0);
    return clash == TDI_ABSENT ||
           td_fail(&a->error, TD_BAD_DATA, "%.300s already exists; choose another name with --name",
                   copy_of(a, clash).text);
}

static bool copy_asset(addition *a, uint32_t asset) {
    tdi_path copy = copy_of(a, asset);
    tdi_writer bytes = {.allocator = &tdi_heap};
    bool ok = tdi_exists(copy.text) || (tdi_read_file(a->models.assets.items[asset].file,
                                                      TDI_MAX_MODEL_MIB * TDI_MIB, &bytes, &a->error) &&
                                        tdi_make_folders(tdi_folder_of(copy.text).text, &a->error) &&
                                        tdi_add_name(&a->made, a->models.arena, copy.text, &a->error) &&
                                        tdi_replace_file(copy.text, tdi_written(&bytes), &a->error));
    tdi_writer_free(&bytes);
    return ok;
}

// A file that is in the game already, with all its side files, stays where it is.
static bool bring_in(addition *a) {
    tdi_path game;
    if (!realpath(a->folder, game.text)) {
        return tdi_fail_io(&a->error, "read", a->folder);
    }
    game = tdi_path_in(game.text, "");
    if (strncmp(tdi_path_in(a->top.text, "").text, game.text, strlen(game.text)) == 0) {
        a->listed = tdi_path_of("%s", a->models.assets.items[0].file + strlen(game.text));
        return true;
    }
    bool ok = choose_home(a);
    for (uint32_t i = 0; ok && i < a->models.assets.count; i++) {
        ok = copy_asset(a, i);
    }
    return ok;
}

// ---- The command

static bool add_locked(addition *a) {
    tdi_path settings = tdi_path_in(a->folder, "tandem.json");
    bool ok = check_name_is_free(a, settings.text) && (a->kind ? check_medium(a) : check_model(a)) &&
              bring_in(a) &&
              tdi_amend(settings.text, tdi_path_of("%ss", a->word).text, a->name, a->listed.text, &a->error);
    for (uint32_t i = 0; !ok && i < a->made.count; i++) {
        unlink(a->made.items[i]);
    }
    return ok;
}

// Two additions at once would each write tandem.json without the other's line, so they take turns.
static bool add_in_turn(addition *a) {
    int lock = tdi_lock_folder(a->folder, &a->error);
    bool ok = lock >= 0 && add_locked(a);
    tdi_unlock(lock);
    return ok;
}

static void report(const addition *a, bool is_json) {
    if (!is_json) {
        printf("added the %s '%s': %s\n", a->word, a->name, a->listed.text);
        return;
    }
    tdi_writer file = {.allocator = &tdi_heap};
    tdi_json_string(&file, a->listed.text);
    printf("{\"name\":\"%s\",\"file\":%s}\n", a->name, tdi_written_text(&file));
    tdi_writer_free(&file);
}

static tdi_exit add_asset(int argc, char **argv) {
    tdi_arena arena = {.allocator = &tdi_heap};
    addition a = {.folder = ".", .models.arena = &arena};
    bool is_json = false;
    const tdi_option options[] = {
        TDI_GAME_OPTION(&a.folder),
        {"name", "NAME", "what the game calls it (default: after its file)", .text = &a.name},
        TDI_JSON_OPTION(&is_json),
        {0},
    };
    tdi_exit status;
    if (!tdi_parse_options(&(tdi_usage){&tdi_add_asset_command, options, "FILE", &a.file, NULL}, argc, argv,
                           &status)) {
        return status;
    }
    td_media kind = tdi_media_kind_of(a.file);
    a.kind = kind == TD_MEDIA_SCRIPT ? TD_NO_MEDIA : kind;
    a.word = a.kind ? tdi_media_word(a.kind) : "model";
    tdi_path name = name_for(a.file, a.word);
    a.is_named = a.name != NULL;
    a.name = a.is_named ? a.name : name.text;
    bool ok = tdi_check_game_folder(a.folder, &a.error) &&
              tdi_check_name(TDI_FILE_NAME, a.word, a.name, (td_source){"--name", 0}, &a.error) &&
              add_in_turn(&a);
    if (ok) {
        report(&a, is_json);
    }
    TDI_FREE_ARRAY(&tdi_heap, &a.made);
    tdi_models_free(&a.models);
    tdi_arena_free(&arena);
    return ok ? TDI_EXIT_OK : tdi_complain(&a.error);
}

const tdi_command tdi_add_asset_command = {"add asset", "Copies a model, an image or a sound into the game.",
                                           add_asset};
