#include "cli/editor_files.h"

#include "cli/process.h"
#include "cli/sources.h"
#include "files/json_schema.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cJSON *read_outline(const char *name) {
    tdi_path path;
    return tdi_installed_path(tdi_path_of("share/tandem/templates/schemas/%s", name).text, &path, NULL)
               ? tdi_document_read(path.text, NULL)
               : NULL;
}

static void refresh_schema(const char *folder, const td_game *game, const char *name,
                           tdi_schema_filler *fill) {
    cJSON *schema = read_outline(name);
    cJSON *shared = read_outline("definitions.json");
    if (schema && cJSON_AddItemToObject(schema, "definitions", shared)) {
        fill(shared, game, folder);
        char *text = cJSON_Print(schema);
        if (text) {
            tdi_path path = tdi_path_in(folder, tdi_path_of(TDI_BUILDS "/%s", name).text);
            tdi_update_file(path.text, (td_bytes){(const uint8_t *)text, strlen(text)}, NULL);
        }
        cJSON_free(text);
    } else {
        cJSON_Delete(shared);
    }
    cJSON_Delete(schema);
}

static void link_headers(const char *folder) {
    tdi_path link = tdi_path_in(folder, TDI_BUILDS "/include");
    tdi_path headers;
    tdi_path linked = {""};
    if (tdi_installed_path("include", &headers, NULL) &&
        (readlink(link.text, linked.text, PATH_MAX) < 0 || strcmp(linked.text, headers.text) != 0)) {
        unlink(link.text);
        (void)!symlink(headers.text, link.text);
    }
}

void tdi_refresh_editor_files(const char *folder, const td_game *game) {
    link_headers(folder);
    refresh_schema(folder, game, "scene.schema.json", tdi_fill_scene_schema);
    refresh_schema(folder, game, "tandem.schema.json", tdi_fill_settings_schema);
}
