// The calls with which a scene function declares entities and what they have.
#include "scene/declare.h"

#include "scene/content.h"
#include "scene/drawing.h"
#include "scene/parts.h"
#include "schema/record.h"

#include <inttypes.h>
#include <tandem/view.h>

bool tdi_blame(td_scene *scene, td_source source) {
    if (scene->error.status == TD_OUT_OF_MEMORY) {
        return false;
    }
    scene->error.status = TD_BAD_SCENE;
    if (scene->depth) {
        tdi_error_prefix(&scene->error, "at '%.120s': ", tdi_nearest_node(scene)->path);
    }
    return source.file ? tdi_error_prefix(&scene->error, "%s: ", tdi_where_of(source).text) : false;
}

bool tdi_blame_node(td_scene *scene, uint32_t index) {
    scene->open[0] = index;
    scene->depth = 1;
    return tdi_blame(scene, scene->declaration->nodes.items[index].source);
}

bool tdi_scene_fail(td_scene *scene, td_source source, const char *format, ...) {
    if (tdi_is_declaring(scene)) {
        va_list values;
        va_start(values, format);
        tdi_vfail(&scene->error, TD_BAD_SCENE, format, values);
        va_end(values);
        tdi_blame(scene, source);
    }
    return false;
}

const char *td_key(td_scene *scene, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *text = tdi_arena_format(&scene->declaration->arena, format, values);
    va_end(values);
    if (!text) {
        tdi_out_of_memory(&scene->error);
    }
    return text ? text : "";
}

// ---- Traits

static bool check_files(td_scene *scene, const td_trait *trait, const void *record) {
    for (uint32_t f = 0; f < trait->field_count; f++) {
        const td_field *field = &trait->fields[f];
        const char *name =
            field->is_model || field->media ? tdi_load_string((const char *)record + field->offset) : "";
        td_bytes content = scene->runtime->content;
        tdi_model model;
        if (*name && !(field->media ? tdi_content_has_medium(content, field->media, name, &scene->error)
                                    : tdi_content_model(content, name, &model, &scene->error))) {
            return false;
        }
    }
    return true;
}

static bool resolve(td_scene *scene, td_props props, void *record, td_field_set *passed, td_source source) {
    return (tdi_props_resolve(props, record, passed, &scene->error) &&
            tdi_check_fields(props.trait, record, *passed, &scene->error) &&
            check_files(scene, props.trait, record)) ||
           tdi_blame(scene, source);
}

static const tdi_trait *usable_trait(td_scene *scene, const td_trait *declared, td_source source) {
    if (!tdi_is_declaring(scene)) {
        return NULL;
    }
    const tdi_trait *trait = tdi_game_find_trait(scene->runtime->game, declared, &scene->error);
    if (!trait) {
        tdi_blame(scene, source);
    } else if (trait->flags & TD_TRAIT_EVENT) {
        tdi_scene_fail(scene, source, "'%s' is an event, which an entity cannot have", trait->name);
    } else if (!scene->depth) {
        tdi_scene_fail(scene, source, "'%s' must be used inside an entity", tdi_title(declared));
    }
    return tdi_is_declaring(scene) ? trait : NULL;
}

void tdi_add_props(td_scene *scene, tdi_feature_kind kind, td_props props, td_source source) {
    const tdi_trait *trait = props.trait ? usable_trait(scene, props.trait, source) : NULL;
    if (!trait) {
        return;
    }
    TDI_RECORD(record, props.trait);
    td_field_set passed;
    if (!resolve(scene, props, record, &passed, source)) {
        return;
    }
    tdi_node *node = tdi_nearest_node(scene);
    tdi_feature *feature = tdi_find_feature(node, kind, trait);
    feature = feature
                  ? feature
                  : tdi_add_feature(scene->declaration, node, (tdi_feature){.kind = kind, .trait = trait});
    if (feature) {
        td_field_set earlier = tdi_read_props(feature, record);
        tdi_copy_fields(props.trait, record, props.record, passed);
        passed = tdi_set_union(passed, earlier);
    }
    if (!feature || !tdi_write_props(scene->world, scene->declaration, feature, record, passed)) {
        tdi_out_of_memory(&scene->error);
    }
}

void td_use(td_scene *scene, td_props props, td_source source) {
    tdi_add_props(scene, TDI_FEATURE_USE, props, source);
}

// ---- Entities

static const char *path_for(td_scene *scene, const td_node_def *def) {
    tdi_node *parent = tdi_nearest_node(scene);
    uint32_t index = parent->child_count++;
    const char *key = def->key ? def->key : td_key(scene, "%" PRIu32, index);
    if (!*key || strchr(key, '/') || strlen(key) > TD_MAX_KEY) {
        tdi_scene_fail(scene, def->source, "the key '%.64s' must be 1 to %d bytes long, without '/'", key,
                       TD_MAX_KEY);
        return NULL;
    }
    const char *path = scene->depth ? td_key(scene, "%s/%s", parent->path, key) : td_key(scene, "%s", key);
    if (strlen(path) > TD_MAX_PLACE) {
        tdi_scene_fail(scene, def->source, "the path to '%s' is longer than %d bytes", key, TD_MAX_PLACE);
    } else if (tdi_find_node(scene->declaration, path) != TDI_ABSENT) {
        tdi_scene_fail(
            scene, def->source, "two siblings have the key '%s'%s", key,
            strspn(key, "0123456789") == strlen(key) ? "; an entity without a key goes by its index" : "");
    }
    return tdi_is_declaring(scene) ? path : NULL;
}

static td_transform offset_of(td_scene *scene, const td_node_def *def) {
    td_transform offset = {def->position, def->rotation};
    if (tdi_is_declaring(scene) &&
        !tdi_check_fields(TD_TRAIT_OF(td_transform), &offset, TDI_ALL_FIELDS, &scene->error)) {
        tdi_blame(scene, def->source);
    }
    offset.rotation = td_quat_normalize(offset.rotation);
    return offset;
}

static void add_node_props(td_scene *scene, const td_node_def *def) {
    if (def->model && *def->model) {
        td_use(scene, TD_PROPS(td_model, .name = def->model), def->source);
    }
    tdi_add_props(scene, TDI_FEATURE_SPAWN, def->collider, def->source);
    tdi_add_props(scene, TDI_FEATURE_SPAWN, def->body, def->source);
    tdi_add_props(scene, TDI_FEATURE_SPAWN, def->authority, def->source);
}

void td_node_begin(td_scene *scene, const td_node_def *def) {
    td_node_def own;
    tdi_copy_def(&own, sizeof own, def);
    const td_node_def *placement = scene->placement;
    scene->placement = NULL;
    tdi_declaration *declaration = scene->declaration;
    if (scene->depth == TD_MAX_SCENE_DEPTH) {
        tdi_scene_fail(scene, own.source, "entities are nested more than %d deep", TD_MAX_SCENE_DEPTH);
    } else if (declaration->nodes.count == TD_MAX_SCENE_NODES) {
        tdi_scene_fail(scene, own.source, "the scene declares more than %d entities", TD_MAX_SCENE_NODES);
    }
    if (placement && (own.part || placement->part)) {
        tdi_scene_fail(scene, placement->source, "a prefab cannot be a part; place it inside the part");
    } else if (own.part) {
        td_transform offset = offset_of(scene, &own);
        if (tdi_is_declaring(scene) && tdi_open_model_part(scene, &own, offset)) {
            add_node_props(scene, &own);
        }
        return;
    }
    tdi_node node = {.parent = scene->depth ? scene->open[scene->depth - 1] : TDI_ABSENT};
    node.path = tdi_is_declaring(scene) ? path_for(scene, placement ? placement : &own) : NULL;
    node.source = placement ? placement->source : own.source;
    node.offset = offset_of(scene, &own);
    node.offset = placement ? td_transform_compose(offset_of(scene, placement), node.offset) : node.offset;
    if (!tdi_is_declaring(scene) || !(tdi_add_node(declaration, node) || tdi_out_of_memory(&scene->error))) {
        return;
    }
    scene->open[scene->depth++] = declaration->nodes.count - 1;
    add_node_props(scene, &own);
    if (placement) {
        add_node_props(scene, placement);
    }
}

void td_node_end(td_scene *scene) {
    if (!scene->depth) {
        tdi_scene_fail(scene, (td_source){0}, "td_node_end was called with no entity open");
    }
    scene->depth -= tdi_is_declaring(scene);
}

// ---- What is drawn and heard

static void add_feature(td_scene *scene, tdi_feature feature) {
    if (tdi_is_declaring(scene) && !tdi_add_feature(scene->declaration, tdi_nearest_node(scene), feature)) {
        tdi_out_of_memory(&scene->error);
    }
}

void td_use_view(td_scene *scene, td_view_fn *view) {
    add_feature(scene, (tdi_feature){.kind = TDI_FEATURE_VIEW, .view = view});
}

void td_scene_draw(td_scene *scene, td_props drawing) {
    TDI_RECORD(record, drawing.trait);
    td_field_set passed;
    // A room checks the drawing too, so that a scene which mounts there also mounts on a page.
    if (!tdi_is_declaring(scene) || !resolve(scene, drawing, record, &passed, (td_source){0}) ||
        !tdi_is_watched(scene->runtime)) {
        return;
    }
    tdi_writer *scratch = &scene->world->scratch;
    tdi_drawing packed = tdi_pack_drawing(scratch, drawing.trait, record, passed);
    packed.fields.data = tdi_arena_copy(&scene->declaration->arena, packed.fields.data, packed.fields.size);
    if (scratch->failed || !packed.fields.data) {
        tdi_out_of_memory(&scene->error);
    }
    add_feature(scene, (tdi_feature){.kind = TDI_FEATURE_DRAWING, .drawing = packed});
}

void td_replicas(td_scene *scene) {
    scene->declaration->has_replicas = true;
}

void td_on(td_scene *scene, const td_trait *trait, const char *name, td_callback_fn *function,
           td_source source) {
    const tdi_trait *listed = usable_trait(scene, trait, source);
    if (!listed) {
        return;
    }
    const char *offered = tdi_game_callback(scene->runtime->game, listed, name, &scene->error);
    if (!offered) {
        tdi_blame(scene, source);
        return;
    }
    add_feature(
        scene,
        (tdi_feature){.kind = TDI_FEATURE_CALLBACK, .trait = listed, .text = offered, .callback = function});
}

// ---- What a scene may read

void *td_given(td_scene *scene, const td_trait *trait, void *record) {
    bool is_given = scene->given.trait && tdi_same_declaration(scene->given.trait, trait);
    if (!is_given) {
        tdi_scene_fail(scene, (td_source){0},
                       "TD_GIVEN reads %s; list this scene or prefab with .props = TD_TRAIT_OF(%s)",
                       trait->type_name, trait->type_name);
    }
    return memcpy(record, is_given ? scene->given.record : trait->defaults, trait->record_size);
}

void *td_state(td_scene *scene, const td_trait *trait, void *record) {
    memcpy(record, trait->defaults, trait->record_size);
    const tdi_trait *listed =
        tdi_is_declaring(scene) ? tdi_game_find_trait(scene->runtime->game, trait, &scene->error) : NULL;
    if (!listed) {
        return record;
    }
    if (!listed->name || !tdi_reaches_everyone(listed->flags)) {
        tdi_scene_fail(scene, trait->source, "'%s' cannot be scene state, because not every client holds it",
                       tdi_title(trait));
        return record;
    }
    td_get(scene->world, TD_ROOT, trait, record);
    if (!tdi_add_state(scene->declaration, listed->declared)) {
        tdi_out_of_memory(&scene->error);
    }
    return record;
}
