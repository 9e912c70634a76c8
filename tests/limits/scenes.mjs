// Scenes, and the JSON files that they are read from.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gameWith } from "../e2e/program.mjs";
import { capped, COSTLY, GAME, limit, play, playEntities, probe, times } from "./capped.mjs";

const nest = (keys) => (keys.length ? [{ key: keys[0], children: nest(keys.slice(1)) }] : []);
const padded = (json, size) => JSON.stringify(json).padEnd(size);

/** Three small files that include `entities` that many times. */
function multiplied(copies, entities, more = []) {
  const including = (count, scene) => times(count, () => ({ scene }));
  const [whole, rest] = [Math.floor(copies / 1024), copies % 1024];
  return play({
    "scene.json": { entities: [...including(whole, "many.json"), ...including(rest, "one.json"), ...more] },
    "many.json": { entities: including(1024, "one.json") },
    "one.json": { entities },
  });
}

function chain(depth) {
  const link = (i) => [`${i}.json`, { entities: i < depth ? [{ scene: `${i + 1}.json` }] : [] }];
  return play(Object.fromEntries(times(depth, (i) => link(i + 1))));
}

function path(length) {
  const keys = times(Math.ceil(length / 200), () => "k".repeat(199)).join("/").slice(0, length).split("/");
  return playEntities(nest(keys));
}

const NOTE = { behaviours: { note: { text: "a".repeat(2 ** 15) } } };

// An entity that includes 999 more is 1,000.
limit("entities in a scene", (n) => multiplied(Math.floor(n / 1000), times(999, () => ({})), times(n % 1000, () => ({}))), "more than # entities", COSTLY);
limit("entities within entities", (n) => playEntities(nest(times(n, () => "k"))), "nested past the limit of #");
limit("includes within includes", chain, "(limit of|more than) #");
limit("includes and prefabs in a scene", probe("included_scenes"), "more than # times");
limit("the paths and props that a scene's files declare", (n) => multiplied(Math.ceil(n / 2 ** 15), [NOTE]), "limit of # MiB", COSTLY);
limit("a key", (n) => playEntities([{ key: "k".repeat(n) }]), "1 to # bytes");
limit("a path of keys", path, "longer than # bytes");

limit("a JSON file", (n) => play({ "scene.json": padded({ entities: [] }, n) }), "scene.json is larger than the limit of # MiB");
limit("a scene's file, with its tilesets and the files that include it", (n) => play({
  "a.json": padded({ entities: [{ scene: "b.json" }] }, 12 << 20),
  "b.json": padded({ entities: [{ scene: "c.json" }] }, 12 << 20),
  "c.json": padded({ entities: [] }, n - (24 << 20)),
}), "c.json.* limit of # MiB");
limit("lists and objects within each other", (n) => play({ "scene.json": `{"entities": [], "$schema": ${"[".repeat(n - 1)}${"]".repeat(n - 1)}}` }), "the limit is # lists");
limit("a whole number that is not written as a string", (n) => {
  const game = gameWith({ "scenes/big.json": `{"entities": [{"behaviours": {"specimen": {"big": ${n}}}}]}` });
  return capped(["simulate", "--game", game, "--steps", 1]);
}, "exact only up to #");
limit("JSON scenes and maps in a game", (n) => {
  const game = gameWith(Object.fromEntries(times(n, (i) => [`scenes/s${i}.json`, { entities: [] }])));
  return capped(["simulate", "--game", game, "--steps", 1]);
}, "at most # JSON scenes");
// Each entity is baked with the name of its file and its place there, which is more than 100 bytes.
limit("a game's [baked](replays.md#content) scenes, maps, hulls and meshes", (n) => playEntities(times(Math.ceil(n / 100), () => ({}))), "baked scenes pass the limit of # MiB", COSTLY);

test("a file without an end is refused as too large", () => {
  assert.match(capped(["simulate", "--game", GAME, "--scene", "/dev/zero"]).said, /zero is larger than the limit/);
  assert.match(playEntities([{ scene: "/dev/zero" }]).said, /zero is larger than the limit/);
  assert.match(capped(["token", "--key", "/dev/zero", "--id", "a"]).said, /zero is larger than the limit/);
  assert.match(capped(["measure", "/dev/zero"]).said, /zero is not a file/);
});
