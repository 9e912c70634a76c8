// What one run of a scene or prefab function declared. Once mounted its nodes never change, and it is shared
// by counting references, so a snapshot keeps it for the price of a pointer.
#pragma once

#include "base/arena.h"
#include "scene/drawing.h"
#include "step/runtime.h"

#include <tandem/scene.h>

typedef enum tdi_feature_kind {
    TDI_FEATURE_USE,   // A trait that is kept in line with its props.
    TDI_FEATURE_SPAWN, // A trait that is written at spawn, and after a reload.
    TDI_FEATURE_VIEW,
    TDI_FEATURE_DRAWING,
    TDI_FEATURE_CALLBACK,
} tdi_feature_kind;

// Something that a node has.
typedef struct tdi_feature {
    struct tdi_feature *next;
    tdi_feature_kind kind;
    const tdi_trait *trait;
    td_bytes props; // In named form. Mounting adds those that earlier declarations wrote and this one omits.
    const char *text; // A callback's name.
    tdi_drawing drawing;
    td_view_fn *view;
    td_callback_fn *callback;
} tdi_feature;

typedef struct tdi_node {
    const char *path;
    uint32_t parent; // An earlier node, or TDI_ABSENT.
    uint32_t child_count;
    td_transform offset; // In the parent's frame.
    tdi_feature *features, *last_feature;
    td_source source;
    const char *model_part; // Its path within a model, if it is a part of one.
} tdi_node;

typedef struct tdi_declaration {
    uint32_t references;
    tdi_arena arena;
    const char *name;
    TDI_ARRAY(tdi_node) nodes; // Parents come before their children.
    tdi_map by_path;
    tdi_node outside; // What was declared outside any entity.
    bool has_replicas;
    TDI_ARRAY(const td_trait *) state; // The traits on TD_ROOT that it read, or that a failed rerun did.
} tdi_declaration;

// An empty one with one reference, or NULL when memory runs out.
tdi_declaration *tdi_declaration_create(td_world *world, const char *name);

// Both take NULL.
tdi_declaration *tdi_retain(tdi_declaration *declaration);
void tdi_release(tdi_declaration *declaration);

// Adds to the state that it depends on. False when memory runs out.
bool tdi_add_state(tdi_declaration *declaration, const td_trait *trait);

// Appends a node whose path is new and is in the arena. False when memory runs out.
bool tdi_add_node(tdi_declaration *declaration, tdi_node node);

// The index of the node at a path, or TDI_ABSENT. `declaration` may be NULL.
uint32_t tdi_find_node(const tdi_declaration *declaration, const char *path);

// Appends a copy of the feature, and returns it. NULL when memory runs out.
tdi_feature *tdi_add_feature(tdi_declaration *declaration, tdi_node *node, tdi_feature feature);

// The node's feature of this kind for a trait, or NULL.
tdi_feature *tdi_find_feature(const tdi_node *node, tdi_feature_kind kind, const tdi_trait *trait);

// Fills a record with the defaults and a feature's props, and returns which those are.
td_field_set tdi_read_props(const tdi_feature *feature, void *record);

// Replaces a feature's props. False when memory runs out.
bool tdi_write_props(td_world *world, tdi_declaration *declaration, tdi_feature *feature, const void *record,
                     td_field_set fields);
