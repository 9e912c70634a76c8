// The files that people write: JSON scenes, Tiled maps, tandem.json and mod.json. Each cue is one file.
#include "files/amend.h"
#include "fuzz/mutate.h"
#include "fuzz/session.h"
#include "mods/set.h"
#include "scene/orders.h"

#include <fcntl.h>
#include <tandem/tandem.h>
#include <unistd.h>

bool write_fair_file(const char *relative, td_bytes bytes, td_error *refusal) {
    static const char *const ways_out[] = {"\"/", "\"\\", "../..", "/./.", "//."};
    for (size_t i = 0; bytes.size && i < TDI_COUNT(ways_out); i++) {
        if (memmem(bytes.data, bytes.size, ways_out[i], strlen(ways_out[i]))) {
            return td_fail(refusal, TD_BAD_CALL, "the fuzzer reads only its own files");
        }
    }
    // Cutting a file to nothing, or renaming over it, makes some file systems wait for the disk.
    int file = open(fair_path(relative).text, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    require_that(file >= 0 && tdi_write_all(file, bytes) && ftruncate(file, (off_t)bytes.size + 1) == 0 &&
                     ftruncate(file, (off_t)bytes.size) == 0 && close(file) == 0,
                 "cannot write to /tmp");
    return true;
}

// Each file gets the last cue of its kind, or else "{}", so that no input depends on an earlier one.
static bool write_files(const script *cues, const char *first, const char *second, td_error *refusal) {
    td_bytes files[2] = {{(const uint8_t *)"{}", 2}, {(const uint8_t *)"{}", 2}};
    for (uint32_t i = 0; i < cues->count; i++) {
        files[cues->items[i].kind % 2] = cues->items[i].body;
    }
    return write_fair_file(first, files[0], refusal) && write_fair_file(second, files[1], refusal);
}

static cJSON *project_json(const char *relative) {
    tdi_writer bytes = project_file(relative);
    cJSON *root = cJSON_Parse(tdi_written_text(&bytes));
    tdi_writer_free(&bytes);
    return root;
}

static void add_json_cue(script *cues, uint8_t kind, cJSON *root) {
    char *text = cJSON_PrintUnformatted(root);
    add_text_cue(cues, kind, text);
    cJSON_free(text);
    cJSON_Delete(root);
}

static bool bake_and_play(const char *file, td_error *refusal) {
    baking baked = {0};
    bool ok = bake_fair(&baked, file, refusal) && play_scene(with_stand_ins(&baked), baked.scene, refusal);
    free_baking(&baked);
    return ok;
}

// ---- JSON scenes

static bool play_json_scene(const script *cues, td_error *refusal) {
    return write_files(cues, "scenes/market.json", "parts/corner.json", refusal) &&
           bake_and_play("scenes/market.json", refusal);
}

// The market's floor and start, and one of its other entities: a small scene is quick.
static bool seed_scene(script *cues, uint32_t n) {
    enum { SHARED = 2 };
    cJSON *root = project_json("tests/fuzz/fair/scenes/market.json");
    cJSON *entities = cJSON_GetObjectItem(root, "entities");
    int count = cJSON_GetArraySize(entities), kept = SHARED + (int)n;
    if (kept >= count) {
        cJSON_Delete(root);
        return false;
    }
    bool has_own_start = n == SEED_WITH_GEAR || n == SEED_WITH_GEAR + 1;
    for (int i = count - 1; i >= SHARED - has_own_start; i--) {
        if (i != kept) {
            cJSON_DeleteItemFromArray(entities, i);
        }
    }
    add_json_cue(cues, 0, root);
    if (n == 1) {
        add_json_cue(cues, 1, project_json("tests/fuzz/fair/parts/corner.json"));
    }
    return true;
}

const target scene_target = {"scene", seed_scene, play_json_scene, .is_timed = false};

// ---- Tiled maps

static bool play_map(const script *cues, td_error *refusal) {
    return write_files(cues, "scenes/cellar.tmj", "parts/things.tsj", refusal) &&
           bake_and_play("scenes/cellar.tmj", refusal);
}

// Its first layer is plain, and then packed in each way.
static bool seed_map(script *cues, uint32_t n) {
    if (n > 4) {
        return false;
    }
    cJSON *root = project_json("tests/fuzz/fair/scenes/cellar.tmj");
    if (n) {
        pack_layer(cJSON_GetObjectItem(root, "layers")->child, n - 1);
    }
    add_json_cue(cues, 0, root);
    add_json_cue(cues, 1, project_json("tests/fuzz/fair/parts/things.tsj"));
    return true;
}

const target map_target = {"map", seed_map, play_map, .is_timed = false};

// ---- Manifests

static void spawn_archetypes(td_world *world, const tdi_mod *mod) {
    tdi_writer obeyed = {.allocator = &tdi_heap};
    for (uint32_t i = 0; i < mod->archetypes.count; i++) {
        const tdi_archetype *archetype = &mod->archetypes.items[i];
        tdi_order order = {
            TDI_ORDER_SPAWN, .name = archetype->prefab ? archetype->prefab : archetype->full_name,
            .calls = archetype->calls, .props = TD_WHOLE(td_transform, TD_DEFAULTS(td_transform))};
        tdi_give_order(world, &order, &obeyed, NULL);
    }
    tdi_writer_free(&obeyed);
}

static bool run_room(const baking *baked, const tdi_mod_set *set, td_error *refusal) {
    td_world *world = td_world_create(
        TD_WORLD_DEF(.game = set->game, .scene = baked->scene, .content = set->content, .role = TD_ROLE_ROOM),
        refusal);
    if (!world) {
        return false;
    }
    const tdi_room_settings *room = &baked->settings.room;
    tdi_host *host = tdi_host_create(&TDI_HOST_DEF(.world = world, .max_players = room->maxPlayers,
                                                   .stream = tdi_stream_settings_of(room)),
                                     refusal);
    tdi_link link;
    require(host && tdi_link_open(&link, &(tdi_link_def){host, set->game, .allocator = &tdi_heap}, refusal),
            refusal);
    spawn_archetypes(world, set->mods[0]);
    for (int tick = 0; tick < 4; tick++) {
        tdi_link_step(&link, NULL, NULL);
        tdi_host_before_step(host, NULL);
        td_world_step(world, NULL);
        tdi_host_after_step(host, NULL);
        tdi_link_deliver(&link);
    }
    tdi_link_close(&link);
    tdi_host_destroy(host);
    td_world_destroy(world);
    return true;
}

// As `tandem add asset` does.
static void require_amendable(void) {
    td_error error;
    tdi_path path = fair_path("tandem.json");
    cJSON *root = tdi_amend(path.text, "sounds", "<added>", "a.wav", &error)
                      ? tdi_document_read(path.text, &error)
                      : NULL;
    require(root || tdi_error_prefix(&error, "adding to a good tandem.json fails: "), &error);
    cJSON_Delete(root);
}

static bool play_manifests(const script *cues, td_error *refusal) {
    baking baked = {0};
    tdi_mod_code code = {.manifest_path = fair_path("mod.json")};
    tdi_mod_set *set = NULL;
    bool is_read = write_files(cues, "tandem.json", "mod.json", refusal) &&
                   bake_fair(&baked, "parts/corner.json", refusal);
    const tdi_mod_settings *mods = &baked.settings.mods;
    baked.scene = baked.settings.scene;
    bool ok =
        is_read &&
        (set = tdi_mod_set_create(fairground_game(), with_stand_ins(&baked), &mods->modding, refusal)) &&
        (code.manifest = tdi_document_read(code.manifest_path.text, refusal)) &&
        tdi_mod_set_put(set, 0, &code, mods->count ? mods->listed[0].name : NULL, refusal) &&
        run_room(&baked, set, refusal);
    if (is_read && cues->items[0].body.size % 8 == 0) {
        require_amendable();
    }
    tdi_mod_set_destroy(set);
    cJSON_Delete(code.manifest);
    free_baking(&baked);
    return ok;
}

static bool seed_manifests(script *cues, uint32_t n) {
    static const char *const mods[] = {"tests/fuzz/fair/mod.json", "examples/mods/balloons/mod.json",
                                       "examples/mods/tag/mod.json", "templates/mod/mod.json"};
    if (n == TDI_COUNT(mods)) {
        return false;
    }
    cJSON *settings = project_json("tests/fuzz/fair/tandem.json");
    if (n) {
        cJSON_DeleteItemFromObject(settings, "mods");
    }
    add_json_cue(cues, 0, settings);
    add_json_cue(cues, 1, project_json(mods[n]));
    return true;
}

const target manifest_target = {"manifest", seed_manifests, play_manifests, .is_timed = false};
