// Parts of the macros in game.h. Not API: names that end in an underscore may change.
#pragma once

#include "../game.h"

// `tandem` links in a digest of the game's sources, and sets this to name it.
#ifdef TD_GAME_BUILD
extern const char td_game_build_id_[];
#else
#define TD_GAME_BUILD "unnamed"
#endif

// The linker gathers each program's or library's plugins in one section. The page has no use for them.
#ifdef __ELF__
#define TD_CATALOGUED_ __attribute__((used, retain, section("td_plugins")))
// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
extern const td_plugin *const __start_td_plugins[] __attribute__((weak, visibility("hidden")));
extern const td_plugin *const __stop_td_plugins[] __attribute__((weak, visibility("hidden")));
// NOLINTEND(bugprone-reserved-identifier)
#define TD_CATALOGUE_ __start_td_plugins
#define TD_CATALOGUE_END_ __stop_td_plugins
#else
#define TD_CATALOGUED_ __attribute__((unused))
#define TD_CATALOGUE_ NULL
#define TD_CATALOGUE_END_ NULL
#endif

#define TD_GAME_FIELDS_(function)                                                               \
    .size = sizeof(td_game_def), .abi = TD_ABI, .build = (function), .build_id = TD_GAME_BUILD, \
    .source = TD_HERE, .catalogue = TD_CATALOGUE_, .catalogue_end = TD_CATALOGUE_END_

#define TD_SCENE_DEF_(function, ...)               \
    (&(td_scene_def){.size = sizeof(td_scene_def), \
                     .declare = (function),        \
                     .name = #function,            \
                     .source = TD_HERE,            \
                     __VA_ARGS__})

// The props that a macro was given as its last argument, or zeroed props if it was given none.
#define TD_ANY_PROPS_(...) ((td_props[]){{0}, __VA_ARGS__}[sizeof(TD_QUOTE_(__VA_ARGS__)) > 1])
