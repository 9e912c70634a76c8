// Scenes: functions that declare a tree of entities, which the engine keeps the world in line with.
//
//     static void street(td_scene *s) {
//         TD_ENTITY(s, .key = "lamp", .position = {0, 0, -4}) {
//             TD_USE(s, Lamp, .radius = 3);
//         }
//     }
//
// A scene function depends only on its props and on scene state, and runs again between steps when they
// change. An entity is known by its place: the path of keys, or indices among siblings, from the root.
// A component is any function that takes the scene. The scene keeps the first mistake, and mounts nothing.
#pragma once

#include "step.h"
#include "transform.h"

#define TD_MAX_SCENE_DEPTH 64      ///< Entities within entities, and includes within includes.
#define TD_MAX_SCENE_NODES 1000000 ///< Entities in one declaration.
#define TD_MAX_KEY 255             ///< Bytes.
#define TD_MAX_PLACE 4096          ///< Bytes in a whole path.
#define TD_MAX_PARTS 256           ///< Made for one entity's model.

// ---- Declaring

typedef struct td_node_def {
    uint32_t size;
    const char *key;   ///< Unique among its siblings, and without '/'. If NULL, its index stands in.
    td_vec3 position;  ///< In the parent's frame.
    td_quat rotation;  ///< In the parent's frame. Zeroed, it is the identity.
    const char *model; ///< A name from the game's models.
    /// Read when the entity spawns, and at a code reload: TD_COLLIDER(...), TD_BODY(...), TD_AUTHORITY(...).
    td_props collider, body, authority;
    td_source source;
    /// Makes it a part of the nearest entity's model, as td_part_of does. The path stands in for the key, and
    /// `position` and `rotation` move it from where it rests, in its own frame.
    const char *part;
} td_node_def;

#define TD_NODE(...) (&(td_node_def){.size = sizeof(td_node_def), .source = TD_HERE, __VA_ARGS__})
#define TD_AUTHORITY(...) TD_PROPS(td_authority, __VA_ARGS__)

/// Declares an entity from the fields of td_node_def. The block that follows declares what it has.
/// It is a loop that runs once, so `break` and `continue` in it end only the block.
#define TD_ENTITY(scene, ...) TD_ENTITY_(scene, TD_JOIN_(td_node_, __COUNTER__), TD_NODE(__VA_ARGS__))
TD_API void td_node_begin(td_scene *scene, const td_node_def *def);
TD_API void td_node_end(td_scene *scene);

/// Gives the nearest entity a behaviour, or any other trait, for as long as it is declared. A prop is
/// written when it is first passed and whenever its value changes; the other fields are left to systems.
#define TD_USE(scene, T, ...) td_use(scene, TD_PROPS(T, __VA_ARGS__), (td_source)TD_HERE)
TD_API void td_use(td_scene *scene, td_props props, td_source source);

/// Draws the nearest entity with a view (view.h) or, outside any entity, draws at the origin.
TD_API void td_use_view(td_scene *scene, td_view_fn *view);

/// Runs as a Client system does, for the entity whose behaviour raised it.
typedef void td_callback_fn(const td_step *step, td_entity entity);

/// Hears the callback `name` of the nearest entity's Client behaviour `T`.
#define TD_ON(scene, T, name, function) td_on(scene, TD_TRAIT_OF(T), name, function, (td_source)TD_HERE)
TD_API void td_on(td_scene *scene, const td_trait *trait, const char *name, td_callback_fn *function,
                  td_source source);

/// Draws every entity that no node claims, such as characters and spawned prefabs. JSON scenes always do.
TD_API void td_replicas(td_scene *scene);

/// Declares another scene, C or JSON, here: `TD_INCLUDE(s, "plaza")`. Props may follow the name.
#define TD_INCLUDE(scene, name, ...) td_include(scene, name, TD_ANY_PROPS_(__VA_ARGS__), (td_source)TD_HERE)
TD_API void td_include(td_scene *scene, const char *name, td_props props, td_source source);

/// Declares a prefab's entity here: `TD_PLACE_PREFAB(s, "coin", TD_NODE(.position = {0, 1, 0}))`. The node
/// gives it its key, moves it, and overrides whatever else the node sets. Props may follow.
#define TD_PLACE_PREFAB(scene, name, node, ...) td_place_prefab(scene, name, node, TD_ANY_PROPS_(__VA_ARGS__))
TD_API void td_place_prefab(td_scene *scene, const char *name, const td_node_def *node, td_props props);

/// The props of the scene or prefab being declared, over their defaults.
#define TD_GIVEN(scene, T) ((void)0, *(T *)td_given(scene, TD_TRAIT_OF(T), &(T){}))
TD_API void *td_given(td_scene *scene, const td_trait *trait, void *record);

/// Reads scene state: a trait on TD_ROOT that every client holds. The scene runs again when it changes.
#define TD_STATE(scene, T) ((void)0, *(T *)td_state(scene, TD_TRAIT_OF(T), &(T){}))
TD_API void *td_state(td_scene *scene, const td_trait *trait, void *record);

/// Formats a key, or any other text for a declaration. The scene owns it.
TD_API const char *td_key(td_scene *scene, const char *format, ...) TD_PRINTF(2, 3);

// ---- For systems

/// The entity at a place, such as "rocks/0", or TD_NONE.
TD_API td_entity td_find_place(td_world *world, const char *path);

/// Spawns a prefab with its children, now, and returns its entity or TD_NONE. Props may follow `at`.
#define TD_SPAWN_PREFAB(world, name, at, ...) td_spawn_prefab(world, name, at, TD_ANY_PROPS_(__VA_ARGS__))
TD_API td_entity td_spawn_prefab(td_world *world, const char *name, td_transform at, td_props props);

/// Replaces the scene when this step ends. Seats, the entities that players control, and entities that are
/// td_lasting stay, with their children, unless the old scene declared them. All else goes. If the new scene
/// cannot be mounted this returns false, the old one stays, and the step reports why. Props may follow the
/// name.
#define TD_LOAD_SCENE(referee, name, ...) td_load_scene(referee, name, TD_ANY_PROPS_(__VA_ARGS__))
TD_API bool td_load_scene(td_referee *referee, const char *name, td_props props);

/// Loads the current scene again, so that destroyed places come back.
TD_API bool td_restart_scene(td_referee *referee);

/// Makes `child` follow `parent` from where both are now, and go when it goes. False if that would be a loop.
TD_API bool td_attach(td_world *world, td_entity child, td_entity parent);

/// The child entity for a named node of the entity's model, by its path, such as "body/skin". It is made if
/// need be, standing where the node rests, and so are the parts above it. From a part, the path goes on from
/// there. Only the room makes parts of its entities: a client gets TD_NONE until it has. An unknown path is
/// an error.
TD_API td_entity td_part_of(td_world *world, td_entity entity, const char *path);

/// From a Client system, runs the callback that the scene gave to the entity's behaviour, if it gave one.
#define TD_NOTIFY(step, entity, T, name) td_notify(step, entity, TD_TRAIT_OF(T), name)
TD_API void td_notify(const td_step *step, td_entity entity, const td_trait *trait, const char *name);

/// Lets td_notify find the entity's callbacks during the next step, even if it or its node is gone by then.
TD_API void td_keep_callbacks(const td_step *step, td_entity entity);

// ---- Traits

/// On TD_ROOT: the mounted scene. `loads` counts loads and restarts, so TD_CHANGED sees each.
TD_TRAIT(td_current_scene, "scene", TD_STRING(name, ""), TD_U32(loads, 0));

/// On each entity that the scene declared.
TD_TRAIT(td_place, "place", TD_STRING(path, ""));

/// On a child, with where it sits in its parent's frame. A child without a body follows its parent, and
/// moving the child itself gives it a new offset.
TD_TRAIT(td_parent, "parent", TD_REF(entity), TD_VEC3(position, 0, 0, 0, TD_PRECISION(1.0 / 512)),
         TD_QUAT(rotation, TD_PRECISION(1.0 / 2048)));

/// On each entity of a spawned prefab: its path within the prefab, and the prefab's first entity.
TD_TRAIT(td_prefab, "prefab", TD_STRING(name, ""), TD_STRING(part, ""), TD_REF(root));

/// The model that the entity is drawn as.
TD_TRAIT(td_model, "model", TD_MODEL(name));

/// On a part of `owner`'s model, with the offset from its td_parent at which it rests. Moving the part moves
/// that node of that one model, and destroying it undoes all that it changed.
TD_TRAIT(td_part, "part", TD_REF(owner), TD_STRING(path, ""), TD_VEC3(restPosition, 0, 0, 0),
         TD_QUAT(restRotation));

/// On a part: hides its node, and all below it.
TD_TAG(td_hidden_part, "hiddenPart");

/// How a part is painted, or the entity's collider when that is all there is to draw.
TD_TRAIT(td_material, "material", TD_COLOR(color, 0xb8c0cc), TD_F32(roughness, 0.8f, TD_RANGE(0, 1, 0.05)),
         TD_F32(metalness, 0, TD_RANGE(0, 1, 0.05)), TD_F32(glow, 0, TD_RANGE(0, 10, 0.1)),
         TD_F32(opacity, 1, TD_RANGE(0, 1, 0.05)));

/// Text over the entity, `height` metres above its position.
TD_TRAIT(td_label, "label", TD_STRING(text, ""), TD_F32(height, 1.8f));

/// Keeps a spawned entity when another scene loads.
TD_TAG(td_lasting, "lasting");

TD_INLINE void td_node_leave_(td_scene **scene) {
    td_node_end(*scene);
}

// clang-format off
#define TD_ENTITY_(scene, name, def) \
    for (td_scene *name __attribute__((cleanup(td_node_leave_))) = (scene), \
             *TD_JOIN_(name, _once_) = (td_node_begin(name, def), name); \
         TD_JOIN_(name, _once_); TD_JOIN_(name, _once_) = NULL)
// clang-format on
