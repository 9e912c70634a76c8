#include "physics/scene_checks.h"

#include "base/error.h"
#include "physics/definitions.h"
#include "physics/forms.h"
#include "physics/tags.h"
#include "scene/declare.h"
#include "schema/named.h"

// The layers that a scene may collide with.
typedef struct known_layers {
    tdi_layer_table table;
    const char *names[TD_MAX_LAYERS];
} known_layers;

typedef struct declared_body {
    bool has_collider, is_walker;
    td_collider collider;
    td_body walker;
    td_model model;
} declared_body;

// Fills `record` with what the node declares of a trait, in whichever way.
static bool read_declared(const td_scene *scene, const tdi_node *node, const td_trait *declared,
                          void *record) {
    const tdi_trait *trait = tdi_game_find_trait(scene->runtime->game, declared, NULL);
    const tdi_feature *feature = tdi_find_feature(node, TDI_FEATURE_SPAWN, trait);
    feature = feature ? feature : tdi_find_feature(node, TDI_FEATURE_USE, trait);
    if (feature) {
        tdi_read_props(feature, record);
    }
    return feature != NULL;
}

// False if the node has no body.
static bool read_body(const td_scene *scene, uint32_t index, declared_body *body) {
    const tdi_node *node = &scene->declaration->nodes.items[index];
    body->has_collider = read_declared(scene, node, TD_TRAIT_OF(td_collider), &body->collider);
    body->is_walker = read_declared(scene, node, TD_TRAIT_OF(td_body), &body->walker);
    body->model = TD_DEFAULTS(td_model);
    read_declared(scene, node, TD_TRAIT_OF(td_model), &body->model);
    return body->has_collider || body->is_walker;
}

static tdi_tags tags_of(const declared_body *body) {
    return body->is_walker ? TDI_TAGS_OF(&body->walker) : TDI_TAGS_OF(&body->collider);
}

static bool know(known_layers *known, const char *name, td_error *error) {
    tdi_layers layers;
    if (!tdi_check_layer_name(name, error) ||
        !tdi_number_layers(&known->table, (tdi_tags){.layer = name}, &layers, error)) {
        return false;
    }
    known->names[__builtin_ctz(layers.own)] = name;
    return true;
}

// The options come from the game, since a world's first scene is declared before they are on its root.
static bool know_listed(const td_game *game, known_layers *known, td_error *error) {
    td_physics_options options = TD_DEFAULTS(td_physics_options);
    for (uint32_t i = 0; i < game->plugins.count; i++) {
        const tdi_listed_plugin *listed = &game->plugins.items[i];
        if (listed->plugin == &td_physics_plugin && listed->options.size) {
            tdi_cursor cursor = tdi_cursor_over(listed->options);
            tdi_take_named(&cursor, TD_TRAIT_OF(td_physics_options), &options, NULL);
        }
    }
    bool is_fine = know(known, TD_LAYER_DEFAULT, error) && know(known, TD_LAYER_CHARACTERS, error);
    for (uint32_t i = 0; is_fine && i < options.layers.count; i++) {
        is_fine = know(known, options.layers.items[i], error);
    }
    return is_fine || tdi_error_prefix(
                          error, "%s: in the physics plugin's layers: ", tdi_where_of(game->def.source).text);
}

static bool check_body(td_scene *scene, const declared_body *body, known_layers *known) {
    if (body->has_collider && body->is_walker) {
        return td_fail(&scene->error, TD_BAD_SCENE, TDI_BOTH_BODIES);
    }
    tdi_form form;
    return (body->is_walker || tdi_collider_form(scene->runtime->content, &body->collider, body->model.name,
                                                 &form, &scene->error)) &&
           tdi_check_tags(tags_of(body), &scene->error) && know(known, tags_of(body).layer, &scene->error);
}

static bool check_known(const known_layers *known, tdi_tags tags, td_error *error) {
    for (uint32_t i = 0; i < tags.count; i++) {
        tdi_suggestion suggestion = {.typed = tags.collides_with[i]};
        if (tdi_means_all_layers(suggestion.typed) || tdi_find_layer(&known->table, suggestion.typed)) {
            continue;
        }
        for (uint32_t k = 0; k < known->table.count; k++) {
            tdi_suggestion_offer(&suggestion, known->names[k]);
        }
        td_fail(error, TD_BAD_SCENE,
                "collidesWith names the layer '%s', which nothing in the scene is in and the physics "
                "plugin's layers do not list",
                suggestion.typed);
        return tdi_error_suggest(error, &suggestion);
    }
    return true;
}

void tdi_check_declared_bodies(td_scene *scene, bool is_prefab) {
    known_layers known = {0};
    declared_body body;
    uint32_t count = scene->declaration->nodes.count;
    if (!know_listed(scene->runtime->game, &known, &scene->error)) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (read_body(scene, i, &body) && !check_body(scene, &body, &known)) {
            tdi_blame_node(scene, i);
            return;
        }
    }
    for (uint32_t i = 0; i < count && !is_prefab; i++) {
        if (read_body(scene, i, &body) && !check_known(&known, tags_of(&body), &scene->error)) {
            tdi_blame_node(scene, i);
            return;
        }
    }
}
