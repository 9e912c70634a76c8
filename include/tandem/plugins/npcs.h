// Characters that no player controls: what they do, and what they say.
//
//     TD_USE(s, td_routine, .tasks = TD_ITEMS(td_task, {TD_TASK_WALK, .to = {4, 0, 0}},
//                                             {TD_TASK_SAY, .text = "Potions!", .seconds = 2}));
//     TD_USE(s, td_interact, .prompt = "Talk");
//     TD_USE(s, td_dialogue, .speaker = "Mira",
//            .lines = TD_ITEMS(td_dialogue_line, {"hello", "What will it be?"}, {"sold", "Drink it cold."}),
//            .choices = TD_ITEMS(td_dialogue_choice,
//                                {"hello", "A potion", .to = "sold", .action = "buy",
//                                 .when = "wallet.coins >= 5"},
//                                {"hello", "Nothing"}));
//
//     TD_EACH_EVENT(step, it, td_chosen, chosen) { if (strcmp(chosen->action, "buy") == 0) ... }
#pragma once

#include "behaviours.h"
#include "machines.h"

#define TD_MAX_TASKS 32
#define TD_MAX_DIALOGUE_LINES 64
#define TD_MAX_DIALOGUE_CHOICES 128
#define TD_MAX_OFFERED_CHOICES 9 ///< At one line.

/// Needs td_behaviours_plugin and td_machines_plugin. List it after them.
TD_API const td_plugin td_npcs_plugin;

// ---- Routines

/// Walk straight to `to`, giving up after `seconds` unless that is 0; wait for `seconds`; say `text` in a
/// bubble for `seconds`; or turn to face `to`.
TD_ENUM_TYPE(td_task_kind, TD_CHOICE(TD_TASK_WAIT, "wait"), TD_CHOICE(TD_TASK_WALK, "walk"),
             TD_CHOICE(TD_TASK_SAY, "say"), TD_CHOICE(TD_TASK_FACE, "face"));

// clang-format off
/// `to` is a world position. With a `state`, the task is done only while the entity's td_machine is in it.
TD_RECORD(td_task,
          TD_ENUM(td_task_kind, kind, TD_TASK_WAIT),
          TD_VEC3(to, 0, 0, 0, TD_RANGE(-TD_MAX_DISTANCE, TD_MAX_DISTANCE, 0.1)),
          TD_F32(seconds, 0, TD_RANGE(0, 1000000, 0.1)),
          TD_STRING(text, ""),
          TD_STRING(state, ""));

/// Server. Does its tasks in order, again and again, and starts from the first whenever its machine enters a
/// state. After the last it sends the machine "done". It stands still while it has fallen or is being talked to.
/// A walker walks at `speed` metres a second, and any other entity glides. Its bubble is `height` metres up.
TD_TRAIT(td_routine, "routine", TD_SERVER_ONLY,
         TD_LIST(td_task, tasks, TD_MAX_TASKS),
         TD_F32(speed, 1.5f, TD_RANGE(0, 100, 0.1)),
         TD_F32(height, 2, TD_RANGE(-100, 100, 0.1)));

/// On an entity while its routine says something.
TD_TRAIT(td_saying, "saying", TD_STRING(text, ""), TD_F32(height, 2));

// ---- Dialogue. Each `when` is a condition (td_holds) on the player's character.

/// Of the lines that share a `key`, the first whose `when` holds is said.
TD_RECORD(td_dialogue_line, TD_STRING(key, ""), TD_STRING(text, ""), TD_STRING(when, ""));

/// Offered at the line `at` while `when` holds. It leads to the line `to`, or ends the talk if that is empty.
TD_RECORD(td_dialogue_choice,
          TD_STRING(at, ""), TD_STRING(text, ""), TD_STRING(to, ""), TD_STRING(when, ""), TD_STRING(action, ""));

/// Server. Using the entity's td_interact begins a talk at the first line's key, and using it again ends it. So
/// does going further off than `range`. Each player has a talk of their own. A line at which nothing is
/// offered has the choice `farewell`. The entity's machine is sent "talk" when its first talk begins, each
/// choice's `action`, and "farewell" when its last talk ends.
TD_TRAIT(td_dialogue, "dialogue", TD_SERVER_ONLY,
         TD_STRING(speaker, ""),
         TD_LIST(td_dialogue_line, lines, TD_MAX_DIALOGUE_LINES),
         TD_LIST(td_dialogue_choice, choices, TD_MAX_DIALOGUE_CHOICES),
         TD_STRING(farewell, "Goodbye"),
         TD_F32(range, 5, TD_RANGE(0, 1000, 0.1)));

/// On the seat of a player who is talking, and shown on their screen. `turn` changes with what is offered.
TD_TRAIT(td_talk, "talk", TD_OWNER_ONLY,
         TD_REF(npc), TD_STRING(speaker, ""), TD_STRING(line, ""), TD_STRING(text, ""),
         TD_LIST(td_string, choices, TD_MAX_OFFERED_CHOICES), TD_U32(turn, 0));

/// The drawing that shows a talk. Each choice is a button, and the keys 1 to 9 press them.
TD_TRAIT(td_dialogue_box, "dialogueBox",
         TD_STRING(speaker, ""), TD_STRING(text, ""),
         TD_LIST(td_string, choices, TD_MAX_OFFERED_CHOICES), TD_U32(turn, 0));

/// What the page sends: one of td_talk's `choices`, from 0. The room passes over one for another `turn`.
TD_EVENT(td_choose, "choose", TD_FROM_CLIENTS, TD_U32(turn, 0), TD_U32(choice, 0));

/// Heard by the room's systems and by that player. The choice's `when` held as it was taken.
TD_EVENT(td_chosen, "chosen", TD_REF(npc), TD_REF(character), TD_U32(player, 0), TD_STRING(action, ""));
// clang-format on

/// Begins a talk at the line `key`, or at the first if that is NULL, in place of any that the player is
/// having. False if the player has no character, the entity has no dialogue, or no such line's `when` holds.
TD_API bool td_begin_talk(td_referee *referee, uint32_t player, td_entity npc, const char *key);

/// False if the player was not talking.
TD_API bool td_end_talk(td_referee *referee, uint32_t player);
