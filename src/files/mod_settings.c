#include "files/mod_settings.h"

#include "files/disk.h"
#include "files/values.h"

static bool keep(const tdi_at *at, tdi_arena *arena, const char **texts, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!(texts[i] = tdi_arena_text(arena, texts[i]))) {
            return tdi_out_of_memory(at->error);
        }
    }
    return true;
}

static bool read_listed(const tdi_at *mods, tdi_mod_settings *settings, tdi_arena *arena) {
    if (!tdi_expect(mods, cJSON_IsObject(mods->value), "an object from mods' names to their folders")) {
        return false;
    }
    TDI_EACH_CHILD(at, mods) {
        const char *relative = "";
        if (settings->count == TDI_MAX_MODS) {
            return tdi_refuse(mods, "a room runs at most %d mods", TDI_MAX_MODS);
        }
        if (!tdi_read_text(&at, &relative)) {
            return false;
        }
        tdi_path folder = tdi_path_in(tdi_folder_of(at.file).text, relative);
        const char *texts[] = {at.value->string, folder.text};
        if (!keep(&at, arena, texts, TDI_COUNT(texts))) {
            return false;
        }
        settings->listed[settings->count++] = (tdi_listed_mod){texts[0], texts[1]};
    }
    return true;
}

bool tdi_mod_settings_read(const tdi_at *root, tdi_mod_settings *settings, tdi_arena *arena) {
    tdi_at mods = tdi_member(root, "mods");
    tdi_at at = tdi_member(root, "modding");
    *settings = (tdi_mod_settings){.modding = TD_DEFAULTS(tdi_modding)};
    tdi_modding *modding = &settings->modding;
    return (!mods.value || read_listed(&mods, settings, arena)) &&
           (!at.value || tdi_read_record(&at, TD_TRAIT_OF(tdi_modding), modding, &(td_field_set){0})) &&
           keep(&at, arena, modding->components.items, modding->components.count) &&
           keep(&at, arena, modding->insertable.items, modding->insertable.count) &&
           keep(&at, arena, modding->prefabs.items, modding->prefabs.count);
}
