// What each player is sent of a room, and what goes first when their line is short of bytes.
//
// Every client holds every entity, unless the room has an `interestRadius` or the game has a rule:
//
//     static td_verdict hide_cloaked(const td_sighting *s) {
//         return TD_GET(s->world, s->entity, Cloak).isOn ? TD_HIDE : TD_AS_USUAL;
//     }
//
//     TD_INTEREST_RULE(b, Cloak, hide_cloaked);
//
// A player always holds TD_ROOT and their own entities (td_owner). Played alone, none of this has any effect.
#pragma once

#include "game.h"
#include "world.h"

#define TD_MIN_PRIORITY 0.01f
#define TD_MAX_PRIORITY 100.0f

/// How one entity is streamed. With `always`, the radius does not apply to it; otherwise it is seen from
/// `reach` metres further. When a client's budget is short, it gets bytes in proportion to its `priority`.
TD_TRAIT(td_interest, "tdInterest", TD_SERVER_ONLY, TD_BOOL(always, false),
         TD_F32(reach, 0, TD_RANGE(0, 100000, 1)),
         TD_F32(priority, 1, TD_RANGE(TD_MIN_PRIORITY, TD_MAX_PRIORITY, 0.1)));

/// On a seat: how its player is streamed to. The radius is measured from `focus`, or else from the player's
/// body, or else from the origin. A `radius` or `bytesPerSecond` of 0 leaves the room's in force.
TD_TRAIT(td_viewpoint, "tdViewpoint", TD_SERVER_ONLY, TD_REF(focus),
         TD_F32(radius, 0, TD_RANGE(0, 100000, 1)), TD_U32(bytesPerSecond, 0));

/// What a rule is asked about.
typedef struct td_sighting {
    td_world *world; ///< The room, between steps.
    uint32_t player;
    td_entity body; ///< What the player controls, or TD_NONE.
    td_entity entity;
    bool is_held; ///< The player's client holds the entity now. A rule can be slower to take it away.
} td_sighting;

/// Among rules, hiding wins. It hides the entity's children too.
typedef enum td_verdict {
    TD_AS_USUAL, ///< The radius decides.
    TD_SHOW,
    TD_HIDE,
} td_verdict;

/// It must not change the world, nor draw a random number from it.
typedef td_verdict td_interest_fn(const td_sighting *sighting);

typedef struct td_interest_rule_def {
    uint32_t size;
    const td_trait *trait;
    td_interest_fn *decide;
    bool only_hides; ///< It is then asked only about what the player would otherwise be sent.
} td_interest_rule_def;

/// Lists the trait `T`, and a rule that the room asks before each send, for each player and each entity that
/// has `T`. In a large world, give it `.only_hides = true` if it does.
#define TD_INTEREST_RULE(builder, T, function, ...)                                              \
    td_list_interest_rule(builder, &(td_interest_rule_def){.size = sizeof(td_interest_rule_def), \
                                                           .trait = TD_TRAIT_OF(T),              \
                                                           .decide = (function),                 \
                                                           __VA_ARGS__})
TD_API void td_list_interest_rule(td_builder *builder, const td_interest_rule_def *def);
