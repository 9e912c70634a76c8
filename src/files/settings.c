#include "files/settings.h"

#include "files/media.h"
#include "files/values.h"

#include <unistd.h>

static bool keep_text(const tdi_at *at, tdi_arena *arena, const char **text) {
    if (!tdi_read_text(at, text)) {
        return false;
    }
    return !at->value || (*text = tdi_arena_text(arena, *text)) || tdi_out_of_memory(at->error);
}

static bool read_settings(const tdi_at *root, tdi_settings *settings, tdi_models *models) {
    static const char *const keys[] = {"name", "scene", "models",  "images",  "sounds", "script",
                                       "room", "mods",  "modding", "$schema", NULL};
    tdi_at name = tdi_member(root, "name");
    tdi_at scene = tdi_member(root, "scene");
    tdi_at listed = tdi_member(root, "models");
    tdi_at room = tdi_member(root, "room");
    *settings = (tdi_settings){.room = TD_DEFAULTS(tdi_room_settings)};
    return tdi_expect_keys(root, keys) && (name.value || tdi_refuse(root, "the game needs a \"name\"")) &&
           keep_text(&name, models->arena, &settings->name) &&
           keep_text(&scene, models->arena, &settings->scene) && tdi_models_read(models, &listed, false) &&
           tdi_media_read(models, root) && tdi_mod_settings_read(root, &settings->mods, models->arena) &&
           (!room.value ||
            tdi_read_record(&room, TD_TRAIT_OF(tdi_room_settings), &settings->room, &(td_field_set){0}));
}

bool tdi_check_game_folder(const char *folder, td_error *error) {
    return access(tdi_path_in(folder, "tandem.json").text, F_OK) == 0 ||
           td_fail(error, TD_BAD_DATA,
                   "there is no tandem.json in '%.300s'; name a game's folder with --game", folder);
}

bool tdi_settings_read(const char *folder, tdi_settings *settings, tdi_models *models, td_error *error) {
    tdi_path path = tdi_path_in(folder, "tandem.json");
    cJSON *root = tdi_document_read(path.text, error);
    bool ok =
        root && read_settings(&(tdi_at){.value = root, .file = path.text, .error = error}, settings, models);
    cJSON_Delete(root);
    return ok;
}
