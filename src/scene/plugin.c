// The plugin that every game has: it mounts the scene, and keeps it mounted between steps.
#include "base/hash.h"
#include "scene/content.h"
#include "scene/declare.h"
#include "scene/family.h"
#include "scene/orders.h"
#include "scene/parts.h"
#include "scene/reconcile.h"
#include "schema/named.h"
#include "schema/record.h"

#include <tandem/interest.h>
#include <tandem/player.h>
#include <tandem/view.h>

// On TD_ROOT from td_load_scene until the step ends.
TD_TRAIT(next_scene, "nextScene", TD_SERVER_ONLY, TD_STRING(name, ""));

// ---- Running the scene's function

static const td_trait *props_of(td_world *world, const char *name) {
    const td_scene_def *def = tdi_find_scene_def(&tdi_runtime_of(world)->game->scenes, name);
    return def ? def->props : NULL;
}

// The mounted scene's props are kept on TD_ROOT, where they are scene state like any other.
static tdi_declaration *declare_with_kept_props(td_world *world, const char *name, const td_trait *props,
                                                td_error *error) {
    TDI_RECORD(record, props);
    td_get(world, TD_ROOT, props, record);
    tdi_declaration *declaration =
        tdi_declare_scene(world, name, (td_props){.trait = props, .record = record}, error);
    if (declaration && !tdi_add_state(declaration, props)) {
        tdi_release(declaration);
        tdi_out_of_memory(error);
        return NULL;
    }
    return declaration;
}

// NULL, with an error kept, if it fails.
static tdi_declaration *declare(td_world *world, const char *name) {
    td_error error;
    const td_trait *props = props_of(world, name);
    tdi_declaration *declaration = props ? declare_with_kept_props(world, name, props, &error)
                                         : tdi_declare_scene(world, name, (td_props){0}, &error);
    if (!declaration) {
        tdi_world_keep(world, &error);
    }
    return declaration;
}

static uint64_t hash_state(td_world *world, const tdi_declaration *declaration) {
    tdi_writer_clear(&world->scratch);
    for (uint32_t i = 0; i < declaration->state.count; i++) {
        const td_trait *trait = declaration->state.items[i];
        TDI_RECORD(record, trait);
        td_get(world, TD_ROOT, trait, record);
        tdi_put_named(&world->scratch, trait, record, TDI_ALL_FIELDS);
    }
    if (world->scratch.failed) {
        tdi_world_out_of_memory(world);
    }
    return tdi_hash(world->scratch.data, world->scratch.size, 0);
}

static bool has_state_changed(td_world *world, tdi_scenery *scenery) {
    const tdi_declaration *declaration = scenery->mount.declaration;
    bool was_written = false;
    for (uint32_t i = 0; i < declaration->state.count; i++) {
        const tdi_store *store = tdi_store_of(world, declaration->state.items[i]);
        was_written |= store && store->stamp > scenery->state_checked_at;
    }
    if (!was_written) {
        return false;
    }
    scenery->state_checked_at = tdi_look(world);
    return hash_state(world, declaration) != scenery->mount.state_hash;
}

// If the function fails, the old declaration stays, and it is not run again until the state changes again.
static void redeclare(td_world *world, tdi_mount *mount) {
    tdi_declaration *next = declare(world, mount->declaration->name);
    if (next) {
        tdi_reconcile(world, next);
    }
    mount->state_hash = hash_state(world, mount->declaration);
    mount->is_outdated = false;
}

// ---- Loading

static bool outlasts_scenes(td_world *world, td_entity entity) {
    for (int depth = 0;
         depth < TD_MAX_SCENE_DEPTH && td_is_alive(world, entity) && !TD_HAS(world, entity, td_place);
         depth++) {
        if (td_same(entity, TD_ROOT) || TD_HAS(world, entity, td_player) ||
            TD_HAS(world, entity, td_lasting) || TD_GET(world, entity, td_control).player) {
            return true;
        }
        entity = TD_GET(world, entity, td_parent).entity;
    }
    return false;
}

static void clear_away(td_world *world, tdi_mount *mount) {
    td_walk walk;
    td_entity entity;
    td_walk_begin(&walk, world, NULL, 0);
    while (mount->declaration && td_walk_next(&walk, &entity)) {
        if (tdi_is_ours(world, entity) && !outlasts_scenes(world, entity)) {
            td_destroy(world, entity);
        }
    }
    // What stays must not go with a parent that did not.
    TD_READ_EACH(world, it, TD_WITH(td_parent, parent)) {
        if (mount->declaration && tdi_is_ours(world, it.entity) && !td_is_alive(world, parent->entity)) {
            TD_REMOVE(world, it.entity, td_parent);
        }
    }
    tdi_release(mount->declaration);
    mount->declaration = NULL;
    mount->entities.count = 0;
}

static bool load(td_world *world, tdi_mount *mount, td_current_scene wanted) {
    tdi_declaration *next = declare(world, wanted.name);
    if (!next) {
        return false;
    }
    clear_away(world, mount);
    if (!tdi_reconcile(world, next)) {
        return false;
    }
    mount->loads = wanted.loads;
    mount->state_hash = hash_state(world, next);
    mount->is_outdated = false;
    return true;
}

// Runs the scene once to find its mistakes now, while nothing has changed.
static bool request(td_world *world, const char *name, td_props props) {
    td_error error;
    tdi_declaration *trial = tdi_declare_scene(world, name, props, &error);
    if (!trial) {
        return tdi_world_keep(world, &error);
    }
    tdi_release(trial);
    return TD_SET(world, TD_ROOT, next_scene, .name = name);
}

static bool keep_props(td_world *world, const td_trait *trait, td_props props) {
    TDI_RECORD(record, trait);
    props.trait = trait;
    return tdi_props_resolve(props, record, NULL, NULL) && td_put(world, TD_ROOT, trait, record);
}

bool td_load_scene(td_referee *referee, const char *name, td_props props) {
    const td_trait *trait = props_of(referee->world, name);
    return request(referee->world, name, props) && (!trait || keep_props(referee->world, trait, props));
}

bool td_restart_scene(td_referee *referee) {
    const char *name = TD_GET(referee->world, TD_ROOT, td_current_scene).name;
    return *name && TD_SET(referee->world, TD_ROOT, next_scene, .name = name);
}

// Returns whether the declaration may have changed.
static bool keep_mounted(td_world *world, tdi_scenery *scenery) {
    tdi_mount *mount = &scenery->mount;
    td_current_scene wanted = TD_GET(world, TD_ROOT, td_current_scene);
    next_scene next;
    if (td_get(world, TD_ROOT, TD_TRAIT_OF(next_scene), &next)) {
        wanted = (td_current_scene){next.name, mount->loads + 1};
        TD_REMOVE(world, TD_ROOT, next_scene);
    }
    const char *mounted = mount->declaration ? mount->declaration->name : "";
    if (*wanted.name && (wanted.loads != mount->loads || strcmp(wanted.name, mounted) != 0)) {
        // A client has no say in which scene it is, so it goes on failing for as long as its room insists.
        bool is_loaded = load(world, mount, wanted);
        if (!world->is_replica) {
            TD_PUT(world, TD_ROOT, td_current_scene,
                   is_loaded ? wanted
                             : (td_current_scene){mount->declaration ? mount->declaration->name : "",
                                                  mount->loads});
        }
        return true;
    }
    bool is_stale = mount->declaration && (mount->is_outdated || has_state_changed(world, scenery));
    if (is_stale) {
        redeclare(world, mount);
    }
    return is_stale;
}

// ---- The plugin

static void open_world(td_world *world, const td_world_def *def) {
    td_error error;
    if (!tdi_content_check(def->content, &error)) {
        tdi_world_keep(world, &error);
    } else if (tdi_attach(world, &tdi_scenery_kind) && def->scene && !world->is_replica) {
        td_load_scene(&tdi_runtime_of(world)->referee, def->scene, def->scene_props);
    }
}

static void commit(td_world *world) {
    bool has_changed = keep_mounted(world, tdi_scenery_of(world));
    if (world->is_replica) {
        tdi_bind_arrivals(world, has_changed);
    }
    tdi_destroy_orphans(world);
    tdi_follow_parents(world);
}

static void draw_model(td_view *v) {
    const char *name = TD_READ(v, td_model).name;
    if (*name) {
        TD_DRAW(v, td_gltf, .model = name);
    }
}

static void draw_label(td_view *v) {
    td_label label = TD_READ(v, td_label);
    if (*label.text) {
        TD_DRAW(v, td_text, .text = label.text, .position = {0, label.height, 0});
    }
}

extern const td_plugin tdi_scenes_plugin;
TD_PLUGIN(tdi_scenes_plugin, b, .name = "scenes",
          .description = "Mounts the scene, and keeps the world in line with it.", .is_engine = true) {
    static const tdi_hooks hooks = {.open = open_world, .commit = commit};
    tdi_list_hooks(b, &hooks);
    TD_LIST_TRAIT(b, td_current_scene);
    TD_LIST_TRAIT(b, next_scene);
    TD_LIST_TRAIT(b, td_place);
    TD_LIST_TRAIT(b, td_parent);
    TD_LIST_TRAIT(b, td_prefab);
    TD_LIST_TRAIT(b, td_material);
    TD_LIST_TRAIT(b, td_lasting);
    TD_LIST_TRAIT(b, td_pose);
    TD_LIST_TRAIT(b, td_pose_offset);
    TD_LIST_TRAIT(b, td_undrawn);
    TD_BEHAVIOUR(b, td_interest, .trust = TD_SERVER,
                 .description = "Sets from how far players are sent this entity, and how urgently.");
    TD_VIEW(b, td_model, draw_model);
    TD_VIEW(b, td_label, draw_label);
    tdi_list_model_parts(b);
    tdi_list_orders(b);
}

td_game *td_game_create(const td_game_def *def, td_error *error) {
    return tdi_game_build(def, &tdi_scenes_plugin, error);
}
