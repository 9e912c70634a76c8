// State machines as data, and the conditions that they and dialogues test.
//
//     TD_USE(s, td_machine, .states = TD_ITEMS(td_string, "calm/rest", "calm/stroll", "flee"),
//            .transitions = TD_ITEMS(td_transition,
//                                    {.from = "calm/rest", .to = "calm/stroll", .after = 2},
//                                    {.from = "calm", .to = "flee", .when = "health.current < 20"},
//                                    {.from = "flee", .to = "calm", .on = "safe"}));
//
// A state is a path, and is within each state that its path starts with. Entering a state that has others
// within it goes on into the first of them.
#pragma once

#include "../event.h"

#define TD_MAX_STATES 32
#define TD_MAX_TRANSITIONS 64
#define TD_MAX_STATE_DEPTH 4  ///< Names in a path.
#define TD_MAX_STATE_PATH 127 ///< Bytes.

TD_API const td_plugin td_machines_plugin;

// clang-format off
/// Leads from the state `from`, or any within it, to `to`. With no `from` it leads from every state outside `to`.
/// All that it names must be so: the event `on` is being sent, the condition `when` holds, and the machine has
/// been in `from` for `after` seconds.
TD_RECORD(td_transition,
          TD_STRING(from, ""), TD_STRING(to, ""),
          TD_STRING(on, ""), TD_STRING(when, ""), TD_F32(after, 0, TD_RANGE(0, 1000000, 0.1)));

/// Server. It starts in the first of `states`. Each step, in `rules`, it takes at most one transition that has
/// no `on`: the one from the innermost state, and of those the first listed.
TD_TRAIT(td_machine, "machine", TD_SERVER_ONLY,
         TD_LIST(td_string, states, TD_MAX_STATES),
         TD_LIST(td_transition, transitions, TD_MAX_TRANSITIONS));

/// On an entity whose machine has started, for every client too: the innermost state, and the step in which
/// each state along that path was entered, outermost first.
TD_TRAIT(td_machine_state, "machineState", TD_STRING(path, ""), TD_LIST(int64_t, since, TD_MAX_STATE_DEPTH));

/// Heard by the room's systems for each state that a transition leaves, innermost first, and then for each
/// that it enters, outermost first.
TD_EVENT(td_state_exited, "stateExited", TD_REF(entity), TD_STRING(state, ""));
TD_EVENT(td_state_entered, "stateEntered", TD_REF(entity), TD_STRING(state, ""));
// clang-format on

/// Whether the entity's machine is in `state`, or in one within it.
TD_API bool td_is_in_state(td_world *world, td_entity entity, const char *state);

/// Sends the machine an event now, and returns whether it took a transition.
TD_API bool td_machine_send(td_referee *referee, td_entity entity, const char *event);

/// Enters a state now, without a transition. False if the entity has no machine. An unknown state is an
/// error.
TD_API bool td_machine_go(td_referee *referee, td_entity entity, const char *state);

/// Whether a condition holds, such as "wallet.coins >= 5 && !fallen || machineState.path == 'flee'". An empty
/// one does. Each trait is read from the entity or, if it has none, from its player's seat, or else from
/// TD_ROOT. A mistake in it is an error, and gives false.
TD_API bool td_holds(td_world *world, td_entity entity, const char *condition);
