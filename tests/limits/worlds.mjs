// Traits, worlds, physics, gameplay, and a room's clients.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { COSTLY, limit, playEntities, probe, times } from "./capped.mjs";

const using = (behaviour, propsOf) => (n) => playEntities([{ behaviours: { [behaviour]: propsOf(n) } }]);
const names = (count) => times(count, (i) => `n${i}`);
const named = (count) => names(count).map((name) => ({ name }));

function compileCallbacks(count) {
  const input = `#include <tandem/game.h>\ntd_behaviour_def def = {.callbacks = {${names(count).map((name) => `"${name}"`)}}};`;
  const flags = ["-Werror", "-fsyntax-only", "-I", join(import.meta.dirname, "../../include"), "-xc", "-"];
  const { status, stderr } = spawnSync("cc", flags, { input, encoding: "utf8" });
  return { ok: status === 0, said: stderr };
}

limit("a name of a trait, plugin, system, scene, model or game", probe("name_bytes"), "longer than # bytes");
limit("fields in a trait", probe("trait_fields"), "more than # fields");
limit("a trait's C struct", probe("struct_bytes"), "larger than # bytes");
limit("traits and events in a game, with the engine's", probe("listed_traits"), "at most # traits", COSTLY);
limit("callbacks of a behaviour", compileCallbacks, "excess elements");
limit("a string", using("note", (n) => ({ text: "a".repeat(n) })), "longer than # bytes");
limit("entities alive in a world", probe("living_entities"), "at most # entities", COSTLY);
limit("terms in a walk", probe("walk_terms"), "at most # terms");
limit("an error's message", probe("message_bytes"), "is #, ");

const colliding = (propsOf) => (n) => playEntities([{ collider: propsOf(n) }]);
limit("a side of a primitive collider", colliding((n) => ({ size: [n, 1, 1] })), "range of .* to #");
limit("the least side of a primitive collider", colliding((n) => ({ size: [n, 1, 1] })), "range of # to", { step: -0.0001 });
limit("a walker's height", (height) => playEntities([{ body: { height } }]), "range of 0 to #");
limit("collision layers in a scene, with the engine's two", (n) => playEntities(names(n - 2).map((layer) => ({ collider: { layer } }))), "more than the #");
limit("a collider's label", colliding((n) => ({ label: "a".repeat(n) })), "longer than # bytes");

const ITEMS = "at most # items";
limit("a track's points", using("trackMover", (n) => ({ points: times(n, (i) => [i, 0, 0]) })), ITEMS);
limit("a door's plates", (n) => {
  const plates = names(n).map((key) => ({ key, collider: {}, behaviours: { pressurePlate: {} } }));
  return playEntities([...plates, { collider: {}, behaviours: { door: { plates: names(n) } } }]);
}, ITEMS);
limit("a storyteller's lines", (n) => playEntities([{ collider: { sensor: true }, behaviours: { storyteller: { lines: names(n) } } }]), ITEMS);
limit("bodies on or near a co-op piece", probe("touching_bodies"), "triggered");
limit("a machine's states", using("machine", (n) => ({ states: names(n) })), ITEMS);
limit("a machine's transitions", using("machine", (n) => ({ states: ["a", "b"], transitions: times(n, () => ({ to: "b" })) })), ITEMS);
limit("names in a state's path", using("machine", (n) => ({ states: [names(n).join("/")] })), "1 to # names");
limit("a state's path", using("machine", (n) => ({ states: ["a".repeat(n)] })), "in # bytes");
limit("a routine's tasks", using("routine", (n) => ({ tasks: times(n, () => ({ seconds: 1 })) })), ITEMS);
limit("a dialogue's lines", using("dialogue", (n) => ({ lines: names(n).map((key) => ({ key })) })), ITEMS);
limit("a dialogue's choices", using("dialogue", (n) => ({ lines: [{ key: "a" }], choices: times(n, () => ({ at: "a" })) })), ITEMS);
limit("choices on offer at one line", probe("offered_choices"), "more than # choices");
limit("stats of an entity", using("stats", (n) => ({ stats: named(n) })), ITEMS);
limit("modifiers on an entity", probe("added_modifiers"), "td_add_modifier.* is false");
limit("running cooldowns of an entity", probe("running_cooldowns"), "at most #");
limit("resource pools of an entity", using("resources", (n) => ({ pools: named(n) })), ITEMS);
limit("abilities of an entity", using("abilities", (n) => ({ abilities: named(n) })), ITEMS);
limit("bodies that a blast reaches", probe("blasted_bodies"), "hurt is #, ");
limit("a bag's size", using("bag", (size) => ({ size })), "range of 1 to #");
limit("worn slots", using("bag", (n) => ({ worn: names(n) })), ITEMS);
limit("slots of a bag or chest, with those left over from a larger one", probe("held_slots"), "more than # items");
limit("items in a stack", using("item", (stack) => ({ name: "coin", stack })), "range of 1 to #");

limit("one event or input from a client", probe("event_bytes"), "shout: .* at most # at once");
limit("one proposal", probe("proposal_bytes"), "a proposal: .* at most # at once");
limit("one entity's client-writable fields", probe("written_bytes"), "client-writable fields: .* at most # at once");
limit("a client's inputs and events in one room step", probe("events_in_a_step"), "most_shouts is #, ");
limit("a client's inputs and events that are waiting", probe("waiting_bytes"), "more than # MiB is waiting", COSTLY);
limit("one update, such as the whole world", probe("update_bytes"), "larger than the # MiB", COSTLY);
limit("entities in a room", probe("streamed_entities"), "at most # entities", COSTLY);
limit("the rewind plugin's `limit`", probe("rewound_seconds"), "range of .* to #");
limit("players in a test's room", probe("rig_players"), "# players", COSTLY);
