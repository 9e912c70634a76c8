#include "cli/shelf.h"

#include "cli/mod_build.h"
#include "cli/process.h"

#include <stdlib.h>
#include <string.h>

tdi_mod_code *tdi_load_mod(const char *folder, bool builds, td_error *error) {
    tdi_path library;
    const tdi_sandbox *sandbox =
        tdi_check_mod_folder(folder, error) && tdi_installed_path(TDI_SANDBOX_LIBRARY, &library, error)
            ? tdi_sandbox_open(library.text, error)
            : NULL;
    return sandbox && (!builds || tdi_build_mod(folder, error)) ? tdi_mod_code_load(sandbox, folder, error)
                                                                : NULL;
}

bool tdi_shelf_replace(tdi_shelf *shelf, uint32_t slot, tdi_mod_code *code, td_error *error) {
    tdi_shelved_mod *mod = &shelf->mods.items[slot];
    bool ok = tdi_mod_set_put(shelf->set, slot, code, mod->name, error);
    tdi_mod_code_free(ok ? mod->code : code);
    mod->code = ok ? code : mod->code;
    return ok;
}

uint32_t tdi_shelf_find(const tdi_shelf *shelf, const char *folder) {
    tdi_path wanted, other;
    bool exists = realpath(folder, wanted.text);
    for (uint32_t i = 0; i < shelf->mods.count; i++) {
        const char *known = shelf->mods.items[i].folder.text;
        if (strcmp(known, folder) == 0 ||
            (exists && realpath(known, other.text) && strcmp(wanted.text, other.text) == 0)) {
            return i;
        }
    }
    return TDI_ABSENT;
}

static bool fill_slot(tdi_shelf *shelf, tdi_shelf *old, uint32_t slot, td_error *error) {
    tdi_shelved_mod *mod = &shelf->mods.items[slot];
    uint32_t before = tdi_shelf_find(old, mod->folder.text);
    tdi_mod_code *code = before == TDI_ABSENT ? NULL : old->mods.items[before].code;
    if (code) {
        old->mods.items[before].code = NULL;
        mod->stamp = old->mods.items[before].stamp;
    } else {
        mod->stamp = tdi_mod_stamp(mod->folder.text, shelf->builds);
        code = tdi_load_mod(mod->folder.text, shelf->builds, error);
    }
    return code && tdi_shelf_replace(shelf, slot, code, error);
}

static bool add(tdi_shelf *shelf, tdi_shelf *old, tdi_listed_mod listed, td_error *error) {
    if (tdi_shelf_find(shelf, listed.folder) != TDI_ABSENT) {
        return true;
    }
    uint32_t slot = shelf->mods.count;
    td_error failure;
    if ((slot < TDI_MAX_MODS ||
         td_fail(&failure, TD_BAD_DATA, "a room runs at most %d mods", TDI_MAX_MODS)) &&
        (TDI_PUSH(&tdi_heap, &shelf->mods,
                  (tdi_shelved_mod){tdi_path_of("%s", listed.folder), .name = listed.name}) ||
         tdi_out_of_memory(&failure)) &&
        fill_slot(shelf, old, slot, &failure)) {
        return true;
    }
    if (shelf->on_failure) {
        shelf->on_failure(shelf->context, listed.folder, &failure);
    }
    return shelf->on_failure || tdi_error_pass(error, &failure);
}

bool tdi_shelf_stock(tdi_shelf *shelf, const tdi_project *project, const tdi_mod_flags *flags,
                     td_error *error) {
    const tdi_mod_settings *settings = &project->settings.mods;
    tdi_shelf old = *shelf;
    *shelf =
        (tdi_shelf){old.builds, old.on_failure, old.context,
                    .set = tdi_mod_set_create(project->game, project->content, &settings->modding, error)};
    bool ok = shelf->set != NULL;
    for (uint32_t i = 0; ok && !flags->skips_listed && i < settings->count; i++) {
        ok = add(shelf, &old, settings->listed[i], error);
    }
    for (uint32_t i = 0; ok && i < flags->folders.count; i++) {
        ok = add(shelf, &old, (tdi_listed_mod){.folder = flags->folders.items[i]}, error);
    }
    tdi_shelf_free(&old);
    return ok;
}

void tdi_shelf_free(tdi_shelf *shelf) {
    tdi_mod_set_destroy(shelf->set);
    shelf->set = NULL;
    for (uint32_t i = 0; i < shelf->mods.count; i++) {
        tdi_mod_code_free(shelf->mods.items[i].code);
    }
    TDI_FREE_ARRAY(&tdi_heap, &shelf->mods);
}
