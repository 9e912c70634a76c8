// Plugins and the game that lists them.
//
//     TD_PLUGIN(lamps_plugin, b, .name = "lamps", .description = "Lights lamps near players.") {
//         TD_BEHAVIOUR(b, Lamp, .description = "Lit while a player is near.", .trust = TD_SERVER);
//         TD_SYSTEM(b, TD_RULES, tendLamps);
//     }
//
//     TD_GAME(b) {
//         TD_USE_PLUGIN(b, lamps_plugin);
//         TD_SCENE(b, street);
//     }
//
// The builder keeps the first mistake, and td_game_create reports it. It keeps the pointers that it is
// given, so names and descriptions must outlive the game, as string literals do.
#pragma once

#include "world.h"

/// A checked set of plugins, traits and scenes. It never changes, so any number of worlds may share it.
typedef struct td_game td_game;

/// Collects a game's parts while td_game_create runs.
typedef struct td_builder td_builder;

typedef struct td_step td_step;
typedef struct td_scene td_scene;
typedef struct td_view td_view;

typedef void td_system_fn(const td_step *step);
typedef void td_scene_fn(td_scene *scene);
typedef void td_view_fn(td_view *view);

/// The parts of a step, in the order that they run. Within each, the engine's plugins run first and then
/// the game's, both in the order that the game lists them.
typedef enum td_phase { TD_INPUT, TD_MOTION, TD_RULES, TD_PHYSICS } td_phase;
#define TD_PHASE_COUNT 4

/// Where a system runs, or where a behaviour's result is trusted. A game played alone is both sides.
typedef enum td_side {
    TD_USUAL_SIDE, ///< TD_SERVER for a system, TD_CLIENT for a behaviour.
    TD_SERVER,     ///< In the room only.
    TD_BOTH,       ///< The room decides, and clients predict.
    TD_CLIENT,     ///< On clients only. It may write local traits and local entities, and nothing else.
} td_side;

// ---- Plugins

typedef struct td_plugin {
    uint32_t size;
    const char *name; ///< Matches [a-z][a-z0-9-]*.
    const char *description;
    const td_trait *options; ///< A trait that the plugin finds on TD_ROOT, as the game set it.
    bool is_engine;          ///< It ships with the engine.
    void (*build)(td_builder *builder);
    const char *symbol; ///< Its name in C, for messages.
    td_source source;
} td_plugin;

/// Defines `const td_plugin variable`. The block that follows lists its parts on `builder`.
#define TD_PLUGIN(variable, builder, ...)                                            \
    static void variable##_build_(td_builder *builder);                              \
    const td_plugin variable = {.size = sizeof(td_plugin),                           \
                                .build = variable##_build_,                          \
                                .symbol = #variable,                                 \
                                .source = TD_HERE,                                   \
                                __VA_ARGS__};                                        \
    TD_CATALOGUED_ static const td_plugin *const variable##_catalogued_ = &variable; \
    static void variable##_build_(td_builder *builder __attribute__((unused)))

/// Lists a plugin in the game, with any of its options: `TD_USE_PLUGIN(b, plugin, TD_PROPS(Options, ...))`.
#define TD_USE_PLUGIN(builder, plugin, ...) \
    td_use_plugin(builder, &(plugin), TD_ANY_PROPS_(__VA_ARGS__), (td_source)TD_HERE)
TD_API void td_use_plugin(td_builder *builder, const td_plugin *plugin, td_props options, td_source source);

/// Says that the plugin being built works only if the game also lists `plugin`.
#define TD_NEEDS(builder, plugin) td_needs(builder, &(plugin))
TD_API void td_needs(td_builder *builder, const td_plugin *plugin);

/// Lists a trait, an input or an event. Listing one twice is harmless.
#define TD_LIST_TRAIT(builder, T) td_list_trait(builder, TD_TRAIT_OF(T))
TD_API void td_list_trait(td_builder *builder, const td_trait *trait);

// ---- Systems

typedef struct td_system_def {
    uint32_t size;
    td_phase phase;
    td_system_fn *run;
    const char *name; ///< Matches [A-Za-z][A-Za-z0-9]*.
    td_side side;
    td_source source;
    const char *before; ///< A system of the same phase that this one runs ahead of, if the game has it.
} td_system_def;

/// Lists a system under its function's name: `TD_SYSTEM(b, TD_MOTION, runCharacters, .side = TD_BOTH)`.
#define TD_SYSTEM(builder, phase_, function, ...)                           \
    td_list_system(builder, &(td_system_def){.size = sizeof(td_system_def), \
                                             .phase = (phase_),             \
                                             .run = (function),             \
                                             .name = #function,             \
                                             .source = TD_HERE,             \
                                             __VA_ARGS__})
TD_API void td_list_system(td_builder *builder, const td_system_def *def);

// ---- Behaviours and views

#define TD_MAX_CALLBACKS 4

/// A trait that scenes may give an entity by name. Its props and their ranges are the trait's fields.
typedef struct td_behaviour_def {
    uint32_t size;
    const td_trait *trait;
    const char *name; ///< The trait's, if NULL. A nameless trait takes this name.
    const char *description;
    td_side trust;
    td_view_fn *view;                        ///< Draws each entity that has the trait.
    const char *callbacks[TD_MAX_CALLBACKS]; ///< What scenes may hear with TD_ON. Client behaviours only.
    td_source source;
    td_authority_mode authority; ///< Of an entity that a scene spawns with it, unless the scene states one.
} td_behaviour_def;

/// Lists the trait `T`, and a behaviour that wraps it.
#define TD_BEHAVIOUR(builder, T, ...)                                                \
    td_list_behaviour(builder, &(td_behaviour_def){.size = sizeof(td_behaviour_def), \
                                                   .trait = TD_TRAIT_OF(T),          \
                                                   .source = TD_HERE,                \
                                                   __VA_ARGS__})
TD_API void td_list_behaviour(td_builder *builder, const td_behaviour_def *def);

typedef struct td_view_def {
    uint32_t size;
    const td_trait *trait;
    td_view_fn *run;
    bool is_fallback;           ///< It runs only while nothing else draws the entity a shape or a model.
    const td_trait *instead_of; ///< Where this view runs, the views of that trait do not.
} td_view_def;

/// Lists the trait `T`, and a view that draws each entity that has it.
#define TD_VIEW(builder, T, function, ...) \
    td_list_view(builder,                  \
                 &(td_view_def){           \
                     .size = sizeof(td_view_def), .trait = TD_TRAIT_OF(T), .run = (function), __VA_ARGS__})
TD_API void td_list_view(td_builder *builder, const td_view_def *def);

// ---- Scenes and prefabs, whose functions scene.h describes

typedef struct td_scene_def {
    uint32_t size;
    td_scene_fn *declare;
    const char *name;
    const td_trait *props; ///< What the function reads with TD_GIVEN.
    td_source source;
} td_scene_def;

/// Lists a scene under its function's name, which is letters, digits, '_' and '-'.
#define TD_SCENE(builder, function, ...) td_list_scene(builder, TD_SCENE_DEF_(function, __VA_ARGS__))
TD_API void td_list_scene(td_builder *builder, const td_scene_def *def);

/// Lists a prefab, a function that declares one entity, under its name, which matches [a-z][A-Za-z0-9]*.
#define TD_PREFAB(builder, function, ...) td_list_prefab(builder, TD_SCENE_DEF_(function, __VA_ARGS__))
TD_API void td_list_prefab(td_builder *builder, const td_scene_def *def);

// ---- The game

typedef struct td_game_def {
    uint32_t size;
    uint32_t abi; ///< TD_ABI
    void (*build)(td_builder *builder);
    const char *build_id; ///< Names this build of the game in replays.
    td_allocator allocator;
    td_source source;
    /// Every plugin that was linked in, listed or not, so that an error can name the one that is missing.
    const td_plugin *const *catalogue, *const *catalogue_end;
} td_game_def;

/// A game's definition from its build function: `td_game_create(TD_GAME_DEF(list_parts), &error)`.
#define TD_GAME_DEF(function, ...) TD_TEMPORARY_(td_game_def, TD_GAME_FIELDS_(function), __VA_ARGS__)

/// Defines td_game_entry. The block that follows lists the game's plugins and scenes on `builder`.
#define TD_GAME(builder)                                                  \
    static void td_game_build_(td_builder *builder);                      \
    const td_game_def *td_game_entry(void) {                              \
        static const td_game_def def = {TD_GAME_FIELDS_(td_game_build_)}; \
        return &def;                                                      \
    }                                                                     \
    static void td_game_build_(td_builder *builder)

/// The one function through which `tandem` and the page find a game. The game defines it, with TD_GAME.
TD_API const td_game_def *td_game_entry(void);

/// Builds and checks a game. Returns NULL if it breaks a rule.
TD_API td_game *td_game_create(const td_game_def *def, td_error *error);

/// Destroy its worlds first.
TD_API void td_game_destroy(td_game *game);

#include "detail/game.h"
