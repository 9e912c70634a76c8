#include "mods/manifest.h"

#include "schema/names.h"

#include <string.h>
#include <tandem/step.h>

enum { FORMAT = 1, MOST_ARCHETYPES = 256 };

// It comes first: a later format may have keys that this one lacks.
static bool check_format(const tdi_at *root) {
    tdi_at at = tdi_member(root, "format");
    return !at.value || (tdi_expect(&at, cJSON_IsNumber(at.value), "a number") &&
                         (at.value->valuedouble == FORMAT ||
                          tdi_refuse(&at, "Tandem %s reads only format %d", td_version(), FORMAT)));
}

static bool read_name(const tdi_at *root, tdi_mod *mod, const char *wanted) {
    tdi_at at = tdi_member(root, "name");
    if (!at.value) {
        return tdi_refuse(root, "the mod needs a \"name\"");
    }
    return tdi_read_text(&at, &mod->name) &&
           tdi_check_name(TDI_PLUGIN_NAME, "mod", mod->name, (td_source){at.file, 0}, at.error) &&
           (!wanted || strcmp(mod->name, wanted) == 0 ||
            tdi_refuse(&at, "it is '%s', but tandem.json lists this mod as '%.64s'", mod->name, wanted));
}

// A row that says where a player is, or that the game's rules depend on, is no decoration.
static bool read_decorations(const tdi_mod_set *set, tdi_mod *mod, const tdi_at *list) {
    if (list->value && !tdi_expect(list, cJSON_IsArray(list->value), "a list of components' names")) {
        return false;
    }
    TDI_EACH_CHILD(at, list) {
        const char *name = "";
        if (!tdi_read_text(&at, &name)) {
            return false;
        }
        const tdi_mod_row *row = tdi_find_row(&set->rows, name, at.error);
        if (!row) {
            return tdi_locate(&at);
        }
        if (row->is_transform || !(row->is_insertable || row->is_material)) {
            return tdi_refuse(&at, "'%s' cannot be a decoration; material and the insertable components can",
                              name);
        }
        mod->has_decorations = mod->decorates[row - set->rows.items] = true;
    }
    return true;
}

static bool read_archetypes(const tdi_mod_set *set, tdi_mod *mod, const tdi_at *all) {
    if (!tdi_expect(all, cJSON_IsObject(all->value), "an object from names to entities")) {
        return false;
    }
    if (cJSON_GetArraySize(all->value) > MOST_ARCHETYPES) {
        return tdi_refuse(all, "a mod may have at most %d archetypes", MOST_ARCHETYPES);
    }
    td_world *world = td_world_create(
        TD_WORLD_DEF(.game = set->game, .content = set->content, .role = TD_ROLE_ROOM), all->error);
    bool ok = world != NULL;
    TDI_EACH_CHILD(at, all) {
        tdi_archetype archetype;
        ok = ok && tdi_read_archetype(set, mod, world, &at, &archetype) &&
             (TDI_PUSH(&tdi_heap, &mod->archetypes, archetype) || tdi_out_of_memory(at.error));
    }
    td_world_destroy(world);
    return ok;
}

bool tdi_read_manifest(const tdi_mod_set *set, tdi_mod *mod, const char *name, td_error *error) {
    static const char *const keys[] = {"format",      "name",       "description", "gamemode",
                                       "decorations", "archetypes", "$schema",     NULL};
    tdi_at root = {.value = mod->code->manifest, .file = mod->code->manifest_path.text, .error = error};
    tdi_at description = tdi_member(&root, "description");
    tdi_at gamemode = tdi_member(&root, "gamemode");
    tdi_at decorations = tdi_member(&root, "decorations");
    tdi_at archetypes = tdi_member(&root, "archetypes");
    return check_format(&root) && tdi_expect_keys(&root, keys) && read_name(&root, mod, name) &&
           tdi_read_text(&description, &(const char *){NULL}) &&
           tdi_read_flag(&gamemode, &mod->is_gamemode) && read_decorations(set, mod, &decorations) &&
           (!archetypes.value || read_archetypes(set, mod, &archetypes));
}
