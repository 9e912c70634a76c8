// Running a scene or a prefab by name: on its own, or within another.
#include "scene/content.h"
#include "scene/declare.h"
#include "scene/mount.h"
#include "schema/record.h"

static bool find_baked(td_bytes content, const char *name, td_bytes *calls) {
    tdi_cursor cursor = tdi_content_open(content);
    const char *other;
    while (tdi_content_next_scene(&cursor, &other, calls)) {
        if (strcmp(other, name) == 0) {
            return true;
        }
    }
    return false;
}

static void fail_unknown_scene(td_scene *scene, const char *name, td_source source) {
    tdi_suggestion suggestion = {.typed = name};
    const tdi_scene_list *scenes = &scene->runtime->game->scenes;
    for (uint32_t i = 0; i < scenes->count; i++) {
        tdi_suggestion_offer(&suggestion, scenes->items[i].name);
    }
    tdi_cursor cursor = tdi_content_open(scene->runtime->content);
    const char *other;
    td_bytes calls;
    while (tdi_content_next_scene(&cursor, &other, &calls)) {
        tdi_suggestion_offer(&suggestion, other);
    }
    tdi_scene_fail(scene, source, "there is no scene '%.80s'", name);
    tdi_error_suggest(&scene->error, &suggestion);
}

const td_scene_def *tdi_find_prefab(const td_game *game, const char *name, td_error *error) {
    const td_scene_def *prefab = tdi_find_scene_def(&game->prefabs, name);
    if (!prefab) {
        tdi_suggestion suggestion = {.typed = name};
        for (uint32_t i = 0; i < game->prefabs.count; i++) {
            tdi_suggestion_offer(&suggestion, game->prefabs.items[i].name);
        }
        td_fail(error, TD_BAD_SCENE, "there is no prefab '%.80s'", name);
        tdi_error_suggest(error, &suggestion);
    }
    return prefab;
}

bool tdi_check_given(const char *name, const td_trait *wanted, td_props props, td_error *error) {
    return !props.trait || (wanted && tdi_same_declaration(wanted, props.trait)) ||
           td_fail(error, TD_BAD_SCENE, "'%s' takes %s, and was given %s", name,
                   wanted ? wanted->type_name : "no props", props.trait->type_name);
}

static void call_with_props(td_scene *scene, const td_scene_def *def, td_props props, td_source source) {
    TDI_RECORD(record, def->props);
    td_field_set passed;
    props.trait = def->props;
    if (!tdi_props_resolve(props, record, &passed, &scene->error) ||
        !tdi_check_fields(def->props, record, passed, &scene->error)) {
        tdi_blame(scene, source);
        return;
    }
    scene->given = (td_props){.trait = def->props, .record = record};
    def->declare(scene);
}

// Runs a C function, or else `calls`.
static void run(td_scene *scene, const char *name, const td_scene_def *def, td_bytes calls, td_props props,
                td_source source) {
    if (scene->include_depth == TD_MAX_SCENE_DEPTH) {
        tdi_scene_fail(scene, source, "includes go more than %d deep; does '%s' include itself?",
                       TD_MAX_SCENE_DEPTH, name);
    } else if (scene->include_count++ == TD_MAX_SCENE_NODES) {
        tdi_scene_fail(scene, source, "the scene includes others more than %d times", TD_MAX_SCENE_NODES);
    }
    if (!tdi_is_declaring(scene) ||
        !(tdi_check_given(name, def ? def->props : NULL, props, &scene->error) || tdi_blame(scene, source))) {
        return;
    }
    td_props outer = scene->given;
    uint32_t depth = scene->depth;
    scene->given = (td_props){0};
    scene->include_depth++;
    if (!def) {
        tdi_play_baked(scene, calls);
    } else if (def->props) {
        call_with_props(scene, def, props, source);
    } else {
        def->declare(scene);
    }
    scene->include_depth--;
    scene->given = outer;
    if (scene->depth != depth) {
        tdi_scene_fail(scene, source, "'%s' does not end each entity that it begins", name);
    }
}

void td_include(td_scene *scene, const char *name, td_props props, td_source source) {
    if (!tdi_is_declaring(scene)) {
        return;
    }
    td_bytes calls = {0};
    const td_scene_def *def = tdi_find_scene_def(&scene->runtime->game->scenes, name);
    bool is_baked = find_baked(scene->runtime->content, name, &calls);
    if (def && is_baked) {
        tdi_scene_fail(scene, def->source,
                       "the scene '%s' is defined both here and by a JSON file; rename one of them", name);
    } else if (!def && !is_baked) {
        fail_unknown_scene(scene, name, source);
    } else {
        run(scene, name, def, calls, props, source);
    }
}

// Runs a prefab, and leaves its one entity open.
static void open_prefab(td_scene *scene, const td_scene_def *prefab, const td_node_def *placement,
                        td_props props) {
    uint32_t siblings = tdi_nearest_node(scene)->child_count;
    uint32_t first = scene->declaration->nodes.count;
    scene->placement = placement;
    run(scene, prefab->name, prefab, (td_bytes){0}, props, placement->source);
    scene->placement = NULL;
    if (tdi_nearest_node(scene)->child_count != siblings + 1) {
        tdi_scene_fail(scene, prefab->source,
                       "the prefab '%s' must declare one entity, with any others inside it", prefab->name);
    }
    if (tdi_is_declaring(scene)) {
        scene->open[scene->depth++] = first;
        props.trait = prefab->props;
        td_use(scene, props, placement->source);
    }
}

void tdi_open_prefab(td_scene *scene, const char *name, const td_node_def *node, td_props props) {
    if (!tdi_is_declaring(scene)) {
        return;
    }
    td_node_def placement;
    tdi_copy_def(&placement, sizeof placement, node);
    if (scene->placement) {
        tdi_scene_fail(scene, placement.source,
                       "a prefab cannot be only the prefab '%s'; call that one's function instead", name);
        return;
    }
    const td_scene_def *prefab = tdi_find_prefab(scene->runtime->game, name, &scene->error);
    if (!prefab) {
        tdi_blame(scene, placement.source);
        return;
    }
    open_prefab(scene, prefab, &placement, props);
    td_use(scene, TD_PROPS(td_prefab, .name = prefab->name), placement.source);
}

void td_place_prefab(td_scene *scene, const char *name, const td_node_def *node, td_props props) {
    tdi_open_prefab(scene, name, node, props);
    td_node_end(scene);
}

// ---- On its own

static bool begin(td_scene *scene, td_world *world, const char *name) {
    *scene = (td_scene){
        .world = world, .runtime = tdi_runtime_of(world), .declaration = tdi_declaration_create(world, name)};
    return scene->declaration || tdi_out_of_memory(&scene->error);
}

// The mounted scene stays when its rerun fails. Mending any state that the rerun read must run it again.
static void hand_on_state(const td_scene *scene) {
    const tdi_declaration *failed = scene->declaration;
    tdi_declaration *mounted = tdi_scenery_of(scene->world)->mount.declaration;
    if (!failed || !mounted || strcmp(failed->name, mounted->name) != 0) {
        return;
    }
    for (uint32_t i = 0; i < failed->state.count; i++) {
        if (!tdi_add_state(mounted, failed->state.items[i])) {
            tdi_world_out_of_memory(scene->world);
        }
    }
}

static tdi_declaration *finish(td_scene *scene, bool is_prefab, td_error *error) {
    const td_game *game = scene->runtime->game;
    for (uint32_t i = 0; i < game->hooks.count && tdi_is_declaring(scene); i++) {
        if (game->hooks.items[i]->check_declared) {
            game->hooks.items[i]->check_declared(scene, is_prefab);
        }
    }
    if (tdi_error_pass(error, &scene->error)) {
        return scene->declaration;
    }
    if (!is_prefab) {
        hand_on_state(scene);
    }
    tdi_release(scene->declaration);
    return NULL;
}

tdi_declaration *tdi_declare_scene(td_world *world, const char *name, td_props props, td_error *error) {
    td_scene scene;
    if (begin(&scene, world, name)) {
        td_include(&scene, name, props, (td_source){0});
    }
    return finish(&scene, false, error);
}

tdi_declaration *tdi_declare_prefab(td_world *world, const td_scene_def *prefab, td_props props,
                                    td_error *error) {
    td_scene scene;
    if (begin(&scene, world, prefab->name)) {
        open_prefab(&scene, prefab, &(td_node_def){.key = prefab->name, .source = prefab->source}, props);
    }
    return finish(&scene, true, error);
}

tdi_declaration *tdi_declare_baked(td_world *world, const char *name, td_bytes calls, td_error *error) {
    td_scene scene;
    if (begin(&scene, world, name)) {
        tdi_play_baked(&scene, calls);
        if (scene.depth || scene.declaration->outside.child_count != 1) {
            tdi_scene_fail(&scene, (td_source){0}, "'%.130s' must be one entity", name);
        }
    }
    return finish(&scene, true, error);
}
