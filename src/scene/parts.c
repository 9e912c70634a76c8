#include "scene/parts.h"

#include "scene/content.h"
#include "scene/family.h"
#include "scene/view.h"

#include <stdio.h>
#include <string.h>

// On the entity with the model: the parts that were made for it, some of which may have gone.
TD_TRAIT(made_parts, "madeParts", TD_LIST(td_entity, entities, TD_MAX_PARTS));

// A path that is worked through name by name. `text` ends after the name that has been reached.
typedef struct trail {
    char text[TD_MAX_PLACE + 1];
    size_t end, length;
} trail;

// It starts at the end of `above`, which may be empty. One that is too long is cut, and so names no part.
static void begin_trail(trail *t, const char *above, const char *below) {
    (void)snprintf(t->text, sizeof t->text, "%s%s%s", above, *above ? "/" : "", below);
    t->end = strlen(above);
    t->length = strlen(t->text);
}

static bool next_name(trail *t) {
    if (t->end >= t->length) {
        return false;
    }
    if (t->end) {
        t->text[t->end] = '/';
    }
    t->end += 1 + strcspn(t->text + t->end + 1, "/");
    t->text[t->end] = 0;
    return true;
}

// ---- In the model table

static bool ends_in(const char *path, const char *ending) {
    size_t length = strlen(path);
    size_t wanted = strlen(ending);
    return length > wanted && path[length - wanted - 1] == '/' && strcmp(path + length - wanted, ending) == 0;
}

// A part whose path ends in what was typed is nearer than any other.
static bool refuse_part(td_bytes parts, const char *model, const char *path, td_error *error) {
    tdi_suggestion suggestion = {.typed = path};
    tdi_model_part part;
    for (tdi_cursor cursor = tdi_cursor_over(parts); tdi_next_part(&cursor, &part);) {
        if (ends_in(part.path, path)) {
            suggestion.best = part.path;
            break;
        }
        tdi_suggestion_offer(&suggestion, part.path);
    }
    td_fail(error, TD_BAD_SCENE, "the model '%.64s' has no part '%.120s'%s", model, path,
            suggestion.best ? "" : "; `tandem measure` lists its parts");
    return tdi_error_suggest(error, &suggestion);
}

// A model as an entity has it. A walker's is drawn half turned, so that it faces the way that it walks.
typedef struct worn {
    const char *model;
    bool is_walker;
} worn;

// NULL in a game without physics.
static const tdi_trait *walker_trait(const td_game *game) {
    return tdi_game_trait(game, "body", NULL);
}

// Where a part rests in the frame of the part above it, or else of the model's entity.
static bool find_rest(td_bytes content, worn on, const char *path, td_transform *rest, td_error *error) {
    tdi_geometry geometry;
    if (!*on.model) {
        return td_fail(error, TD_BAD_SCENE, "there is no part '%.120s' of an entity without a model", path);
    }
    if (!tdi_content_geometry(content, on.model, &geometry, error)) {
        return false;
    }
    td_transform above = {.rotation = on.is_walker ? (td_quat){0, 1, 0, 0} : td_quat_identity()};
    tdi_model_part part;
    for (tdi_cursor cursor = tdi_cursor_over(geometry.parts); tdi_next_part(&cursor, &part);) {
        size_t length = strlen(part.path);
        bool is_on_the_way = strncmp(part.path, path, length) == 0;
        if (is_on_the_way && !path[length]) {
            *rest = td_transform_within(above, part.rest);
            return true;
        }
        above = is_on_the_way && path[length] == '/' ? part.rest : above;
    }
    return refuse_part(geometry.parts, on.model, path, error);
}

// ---- In the world

static td_entity find_made(td_world *world, td_entity owner, const char *path) {
    made_parts made = TD_GET(world, owner, made_parts);
    for (uint32_t i = 0; i < made.entities.count; i++) {
        if (strcmp(TD_GET(world, made.entities.items[i], td_part).path, path) == 0) {
            return made.entities.items[i];
        }
    }
    return TD_NONE;
}

static made_parts living_parts(td_world *world, td_entity owner) {
    made_parts made = TD_GET(world, owner, made_parts);
    uint32_t had = made.entities.count;
    made.entities.count = 0;
    for (uint32_t i = 0; i < had; i++) {
        if (TD_HAS(world, made.entities.items[i], td_part)) {
            made.entities.items[made.entities.count++] = made.entities.items[i];
        }
    }
    return made;
}

static td_entity make(td_world *world, td_entity owner, td_entity parent, const char *path,
                      td_transform rest) {
    made_parts made = living_parts(world, owner);
    if (made.entities.count == TD_MAX_PARTS) {
        td_world_fail(world, TD_BAD_CALL, "'%.120s' would pass the limit of %d parts made for one entity",
                      path, TD_MAX_PARTS);
        return TD_NONE;
    }
    td_entity part = made.entities.items[made.entities.count++] = td_spawn(world);
    bool is_made =
        TD_PUT(world, part, td_transform, td_transform_compose(TD_GET(world, parent, td_transform), rest)) &&
        TD_PUT(world, part, td_parent, (td_parent){parent, rest.position, rest.rotation}) &&
        TD_PUT(world, part, td_part, (td_part){owner, path, rest.position, rest.rotation}) &&
        TD_PUT(world, owner, made_parts, made);
    if (!is_made) {
        td_destroy(world, part);
    }
    return is_made ? part : TD_NONE;
}

static bool find_rest_on(td_world *world, td_entity owner, const char *path, td_transform *rest) {
    const tdi_runtime *runtime = tdi_runtime_of(world);
    const tdi_trait *walker = walker_trait(runtime->game);
    worn on = {TD_GET(world, owner, td_model).name, walker && td_has(world, owner, walker->declared)};
    td_error error;
    return find_rest(runtime->content, on, path, rest, &error) || tdi_world_keep(world, &error);
}

// A part is shared if its owner is, and a client can spawn only local entities.
static bool may_make_for(const td_world *world, td_entity owner) {
    return td_is_local(owner) == (world->is_replica || world->scope == TDI_SCOPE_CLIENT);
}

td_entity td_part_of(td_world *world, td_entity entity, const char *path) {
    td_part above = TD_GET(world, entity, td_part);
    td_entity owner = *above.path ? above.owner : entity;
    trail way;
    begin_trail(&way, above.path, path ? path : "");
    td_entity found = *way.text ? find_made(world, owner, way.text) : TD_NONE;
    td_transform rest = {0};
    if (!td_is_none(found) || !td_is_alive(world, owner) || !find_rest_on(world, owner, way.text, &rest) ||
        !may_make_for(world, owner)) {
        return found;
    }
    while (!td_is_none(entity) && next_name(&way)) {
        found = find_made(world, owner, way.text);
        bool is_due = td_is_none(found) && find_rest_on(world, owner, way.text, &rest);
        entity = is_due ? make(world, owner, entity, way.text, rest) : found;
    }
    return entity;
}

// ---- In a scene

static worn model_of(const td_scene *scene, uint32_t index) {
    const tdi_node *nodes = scene->declaration->nodes.items;
    while (nodes[index].model_part) {
        index = nodes[index].parent;
    }
    const tdi_trait *trait = tdi_game_find_trait(scene->runtime->game, TD_TRAIT_OF(td_model), NULL);
    const tdi_feature *use = tdi_find_feature(&nodes[index], TDI_FEATURE_USE, trait);
    td_model model = TD_DEFAULTS(td_model);
    if (use) {
        tdi_read_props(use, &model);
    }
    const tdi_trait *walker = walker_trait(scene->runtime->game);
    return (worn){model.name, walker && (tdi_find_feature(&nodes[index], TDI_FEATURE_SPAWN, walker) ||
                                         tdi_find_feature(&nodes[index], TDI_FEATURE_USE, walker))};
}

// The node for one part, declared if it is new. TDI_ABSENT with the scene's error set, if that fails.
static uint32_t declare_part(td_scene *scene, uint32_t parent, const char *path, td_source source) {
    tdi_declaration *declaration = scene->declaration;
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    tdi_node node = {.path = td_key(scene, "%s/%s", declaration->nodes.items[parent].path, name),
                     .parent = parent,
                     .source = source,
                     .model_part = td_key(scene, "%s", path)};
    uint32_t index = tdi_find_node(declaration, node.path);
    if (index != TDI_ABSENT && !declaration->nodes.items[index].model_part) {
        tdi_scene_fail(scene, source, "the part '%.120s' has the key of a sibling", path);
    } else if (strlen(node.path) > TD_MAX_PLACE) {
        tdi_scene_fail(scene, source, "the path to '%.120s' is longer than %d bytes", name, TD_MAX_PLACE);
    } else if (index == TDI_ABSENT && tdi_is_declaring(scene) &&
               find_rest(scene->runtime->content, model_of(scene, parent), path, &node.offset,
                         &scene->error)) {
        index = declaration->nodes.count;
        if (!tdi_add_node(declaration, node)) {
            tdi_out_of_memory(&scene->error);
        }
    }
    return tdi_is_declaring(scene) ? index : TDI_ABSENT;
}

bool tdi_open_model_part(td_scene *scene, const td_node_def *def, td_transform offset) {
    if (def->key || !scene->depth) {
        return tdi_scene_fail(scene, def->source, "the part '%.120s' %s", def->part,
                              def->key ? "takes no key: its path is its key"
                                       : "must be inside an entity with a model");
    }
    uint32_t index = scene->open[scene->depth - 1];
    const char *above = tdi_nearest_node(scene)->model_part;
    tdi_nearest_node(scene)->child_count++;
    trail way;
    begin_trail(&way, above ? above : "", def->part);
    if (!find_rest(scene->runtime->content, model_of(scene, index), way.text, &(td_transform){0},
                   &scene->error)) {
        return tdi_blame(scene, def->source);
    }
    while (index != TDI_ABSENT && next_name(&way)) {
        index = declare_part(scene, index, way.text, def->source);
    }
    if (index == TDI_ABSENT) {
        return false;
    }
    tdi_node *node = &scene->declaration->nodes.items[index];
    node->offset = td_transform_compose(node->offset, offset);
    scene->open[scene->depth++] = index;
    return true;
}

// ---- Drawn

// A part with a body does not follow its parent, so its offset says nothing.
static td_transform offset_of(td_view *v, td_entity part) {
    td_parent held = TD_READ_OF(v, part, td_parent);
    return tdi_has_body(v->stage->world, part) ? td_transform_within(TD_READ_OF(v, held.entity, td_transform),
                                                                     TD_READ_OF(v, part, td_transform))
                                               : (td_transform){held.position, held.rotation};
}

static void draw_part(td_view *v, td_entity entity) {
    td_part part = TD_READ_OF(v, entity, td_part);
    if (!*part.path) {
        return;
    }
    td_transform move =
        td_transform_within((td_transform){part.restPosition, part.restRotation}, offset_of(v, entity));
    td_material paint = TD_READ_OF(v, entity, td_material);
    TD_DRAW(v, td_gltf_part, .path = part.path, .position = move.position, .rotation = move.rotation,
            .hidden = TD_SEES(v, entity, td_hidden_part), .painted = TD_SEES(v, entity, td_material),
            .color = paint.color, .roughness = paint.roughness, .metalness = paint.metalness,
            .glow = paint.glow, .opacity = paint.opacity);
}

// The owner draws them all, by their offsets, so they stay on the model however its pose is smoothed.
static void draw_parts(td_view *v) {
    made_parts made = TD_READ(v, made_parts);
    for (uint32_t i = 0; i < made.entities.count; i++) {
        draw_part(v, made.entities.items[i]);
    }
}

// The model gives the part its look, which leaves a fallback view nothing to do.
static void draw_nothing_more(td_view *v) {
    v->is_solid = true;
}

void tdi_list_model_parts(td_builder *b) {
    TD_LIST_TRAIT(b, td_hidden_part);
    TD_VIEW(b, made_parts, draw_parts);
    TD_VIEW(b, td_part, draw_nothing_more);
}
