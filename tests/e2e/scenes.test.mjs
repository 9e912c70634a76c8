import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { boxModel } from "./gltf.mjs";
import { at, folderOf, gameWith, refusal, sceneFile, simulate, SPECIMENS, STREET } from "./program.mjs";

const load = (scene, game = SPECIMENS) => simulate(game, ["--scene", sceneFile(scene), "--steps", 1]);
const refuse = (scene) => refusal(["simulate", "--game", SPECIMENS, "--scene", sceneFile(scene)]);
const specimen = (props) => [{ key: "it", behaviours: { specimen: props } }];
const places = (world) => Object.values(world.entities).map((entity) => entity.place.path).sort();
const GLTF = boxModel().gltf();

test("a field of every kind is read as it is dumped", () => {
  const props = {
    flag: false, tiny: -128, small: 65535, big: -9007199254740991, huge: 0, ratio: 0.1, precise: 0.1 + 0.2,
    offset: [1, -2.5, 3], turn: [0, 0.6, 0, 0.8], tint: "#ff00a1", mood: "angry", title: 'a "é" \\u0000 // ,] 😀\n',
    target: null, pair: [-1, 2147483647], words: ["", "two"], route: [{ at: [1, 2, 3], wait: 0, sign: "halt" }],
  };
  assert.deepEqual(at(load(specimen(props)), "it").specimen, props);
});

test("a field that is left out keeps its default, in a record too", () => {
  const { flag, title, tint, route } = at(load(specimen({ route: [{}] })), "it").specimen;
  assert.deepEqual({ flag, title, tint, route }, { flag: true, title: "none", tint: "#102030", route: [{ at: [0, 0, 0], wait: 1, sign: "" }] });
});

test("children sit in their parent's frame, under a place of keys and indices", () => {
  const world = load([{ key: "row", position: [1, 0, 0], rotation: [0, 5, 0, 0], children: [{ key: "a" }, { position: [2, 0, 0] }] }]);
  assert.deepEqual(places(world), ["row", "row/1", "row/a"]);
  assert.deepEqual(at(world, "row").transform.rotation, [0, 1, 0, 0]);
  assert.deepEqual(at(world, "row/1").transform.position, [-1, 0, 0]);
});

test("an entity takes a collider, a body, an authority, a material and a label", () => {
  const world = load([
    { key: "ball", collider: { shape: "sphere", lockAxes: ["z"] }, material: { color: "#112233" }, label: { text: "Ball" } },
    { key: "walker", position: [5, 0, 0], body: {}, authority: { mode: "shared" } },
  ], STREET);
  const { collider, material, label } = at(world, "ball");
  assert.deepEqual([collider.shape, collider.lockAxes, material.color, label.text], ["sphere", ["z"], "#112233", "Ball"]);
  assert.deepEqual([at(world, "walker").body.height, at(world, "walker").authority.mode], [1.4, "shared"]);
});

test("an authority may be given as its mode alone", () => {
  assert.deepEqual(at(load([{ key: "door", authority: "shared" }], STREET), "door").authority, { mode: "shared", owner: 0 });
});

test("a byte-order mark, CRLF and $schema change nothing", () => {
  const text = JSON.stringify({ $schema: "scene.schema.json", entities: specimen({ tiny: 9 }) }, null, "\t");
  assert.equal(load(`\uFEFF${text.replaceAll("\n", "\r\n")}\r\n`).hash, load(specimen({ tiny: 9 })).hash);
});

test("an entity includes a C scene with props, or places a prefab", () => {
  const world = load([
    { key: "three", position: [0, 7, 0], scene: "row", props: { count: 3 } },
    { key: "box", position: [0, 0, 4], prefab: "crate", props: { weight: 11 }, children: [{ key: "lid" }] },
  ]);
  assert.deepEqual(places(world), ["box", "box/lid", "three", "three/0", "three/1", "three/2"]);
  assert.deepEqual(at(world, "three/2").transform.position, [2, 7, 0]);
  assert.deepEqual([at(world, "box").specimen.tiny, at(world, "box").transform.position], [11, [0, 0, 4]]);
});

test("a game's JSON scenes go by name, and include others by name or by path", () => {
  const game = gameWith({
    "scenes/town.json": { entities: [{ key: "a", scene: "square" }, { key: "b", scene: "north/part.json" }, { key: "c", scene: "south/part.json" }] },
    "scenes/square.json": { entities: [{ key: "well" }] },
    "scenes/north/part.json": { entities: [{ key: "north", scene: "../square.json" }] },
    "scenes/south/part.json": { entities: [{ key: "south" }] },
  });
  const world = simulate(game, ["--scene", "town", "--steps", 1]);
  assert.deepEqual(places(world), ["a", "a/well", "b", "b/north", "b/north/well", "c", "c/south"]);
  assert.equal(simulate(game, ["--scene", join(game, "scenes/town.json"), "--steps", 1]).hash, world.hash);
});

test("a file named after one of the game's scenes is a scene of its own", () => {
  const file = join(folderOf({ "row.json": { entities: [{ key: "own", scene: "row" }] } }), "row.json");
  assert.deepEqual(places(simulate(SPECIMENS, ["--scene", file])), ["own", "own/0", "own/1"]);
});

test("two of a game's scenes cannot share a name", () => {
  const message = refusal(["simulate", "--game", gameWith({ "scenes/row.json": { entities: [] } })]);
  assert.match(message, /scenes\/row\.json: .*'row'.*specimens\.c:\d+/);
});

test("an include cycle is refused", () => {
  const folder = folderOf({ "a.json": { entities: [{ scene: "b.json" }] }, "b.json": { entities: [{ scene: "./a.json" }] } });
  assert.match(refusal(["simulate", "--game", SPECIMENS, "--scene", join(folder, "a.json")]), /b\.json: entities\[0\]\.scene: .*cycle: a\.json/);
});

test("a scene given by path may take the name of one of the game's models, but the game's own may not", () => {
  const scene = { models: { hero: "other.gltf" }, entities: [{ key: "it", model: "hero" }] };
  const files = { "tandem.json": { name: "models", scene: "row", models: { hero: "hero.gltf" } }, "hero.gltf": GLTF };
  const outside = join(folderOf({ "scene.json": scene, "other.gltf": GLTF }), "scene.json");
  assert.equal(at(simulate(gameWith(files), ["--scene", outside]), "it").model.name, "hero");
  const clash = gameWith({ ...files, "scenes/own.json": scene, "scenes/other.gltf": GLTF });
  assert.match(refusal(["simulate", "--game", clash]), /own\.json: models\.hero: .*another file at .*tandem\.json/);
});

test("a recording holds no path of this machine", () => {
  const folder = folderOf({ "scene.json": { models: { hero: "hero.gltf" }, entities: [{ model: "hero" }] }, "hero.gltf": GLTF });
  simulate(SPECIMENS, ["--scene", join(folder, "scene.json"), "--record", join(folder, "run")]);
  const recording = readFileSync(join(folder, "run"), "latin1");
  assert.ok(recording.includes("models/hero/hero.gltf"));
  assert.ok(!recording.includes("a folder"));
});

describe("a bad scene exits 2, naming the file, the place and the cause", () => {
  const FIELD = "scene.json: entities[0].behaviours.specimen";
  const field = (text) => `{"entities": [{"behaviours": {"specimen": ${text}}}]}`;
  for (const [name, scene, ...expected] of [
    ["an unknown top-level key", { entitys: [] }, "scene.json: unknown key 'entitys'; did you mean 'entities'?"],
    ["no entities", {}, 'scene.json: a scene needs a list of "entities"'],
    ["a list for a scene", "[]", "scene.json: expected an object, found a list of 0"],
    ["an unknown entity key", [{ key: "a", children: [{}, { behaviors: {} }] }], "entities[0].children[1] (key 'a'): unknown key 'behaviors'; did you mean 'behaviours'?"],
    ["an unknown behaviour", [{ behaviours: { specimin: {} } }], "entities[0].behaviours: ", "did you mean 'specimen'?"],
    ["a behaviour of an unlisted plugin", [{ behaviours: { spare: {} } }], "'unlisted'", "src/specimens.c"],
    ["a collider without physics", [{ collider: {} }], "entities[0].collider: ", "'physics'"],
    ["an unknown field", specimen({ raito: 1 }), `${FIELD} (key 'it'): `, "did you mean 'ratio'?"],
    ["an unknown choice", specimen({ mood: "angy" }), `${FIELD}.mood`, "did you mean 'angry'?"],
    ["an unknown model", [{ model: "ghost" }], "entities[0].model: there is no model 'ghost'"],
    ["a missing model", { models: { hero: "gone.glb" }, entities: [] }, "models.hero: ", "gone.glb: No such file"],
    ["an unknown prefab", [{ prefab: "crat" }], "entities[0].prefab: ", "did you mean 'crate'?"],
    ["an unknown include", [{ scene: "rov" }], "entities[0].scene: ", "did you mean 'row'?"],
    ["a missing include", [{ scene: "gone.json" }], "entities[0].scene: ", "gone.json: No such file"],
    ["props out of range", [{ scene: "row", props: { count: 11 } }], "entities[0].props.count: ", "10"],
    ["props for nothing", [{ props: {} }], 'entities[0]: "props" are for'],
    ["a prefab and a scene", [{ prefab: "crate", scene: "row" }], "entities[0]: ", "not both"],
    ["twin keys", [{ key: "twin" }, {}, { key: "twin" }], "entities[2] (key 'twin'): two siblings", "[0]"],
    ["a key with a slash", [{ key: "a/b" }], "scene.json: entities[0]", "'/'"],
    ["a repeated JSON key", field('{"tiny": 1, "tiny": 2}'), `${FIELD}: the key 'tiny' is given twice`],
    ["a string for a number", specimen({ ratio: "1" }), `${FIELD}.ratio`, 'expected a number, found the string "1"'],
    ["a number for a bool", specimen({ flag: 1 }), "expected true or false, found 1"],
    ["a number for a key", [{ key: 1 }], "entities[0].key: expected a string, found 1"],
    ["null for props", specimen(null), "expected an object of fields", "found null"],
    ["a short position", [{ position: [1, 2] }], "entities[0].position: expected three numbers [x, y, z], found a list of 2"],
    ["a fraction", specimen({ tiny: 1.5 }), "expected a whole number, found 1.5"],
    ["an overflow", specimen({ tiny: 128 }), "128 does not fit in a signed integer of 8 bits"],
    ["a negative count", specimen({ huge: -1 }), "-1 does not fit in an unsigned integer"],
    ["an inexact integer", field('{"big": 9007199254740993}'), `${FIELD}.big`, "as a string of digits"],
    ["a value out of range", specimen({ ratio: 1.5 }), `${FIELD}.ratio`, "1.5"],
    ["a record's value out of range", specimen({ route: [{}, { wait: 61 }] }), `${FIELD}.route[1].wait`, "60"],
    ["a number past a float", [{ position: [0, 1e39, 0] }], "entities[0].position[1]: ", "not finite"],
    ["a number past a double", field('{"precise": 1e999}'), "not finite"],
    ["a zero quaternion", [{ rotation: [0, 0, 0, 0] }], "entities[0].rotation: a zero quaternion"],
    ["a bad colour", specimen({ tint: "#fff" }), '"#rrggbb"'],
    ["a short array", specimen({ pair: [1] }), "expected exactly 2 items, found 1"],
    ["a long list", specimen({ words: ["a", "b", "c", "d"] }), "expected at most 3 items, found 4"],
    ["an entity field", specimen({ target: "1" }), "only a system can point at an entity"],
    ["JSON nested too deeply", "[".repeat(100000), "scene.json:1:201: nested too deeply"],
    ["an empty file", "", "scene.json:1:1: the file ends"],
    ["a file cut short", '{"entities": [\n{}', "scene.json:2:3: the file ends"],
    ["a missing comma", '{"entities": [\r\n  {"key": "é"} {}]}', "scene.json:2:16: this is not valid JSON: a comma"],
    ["curly quotes", "{“entities”: []}", "scene.json:1:2: JSON strings take straight double quotes"],
    ["a no-break space", '{\u00a0"entities": []}', "scene.json:1:2: this is a no-break space"],
    ["a NaN", '{"entities": [{"position": [NaN, 0, 0]}]}', "JSON has only finite numbers"],
    ["a trailing comma", '\uFEFF{"entities": [{},]}', "scene.json:1:17: JSON has no comma after the last item"],
    ["a comment", '// A scene\n{"entities": []}', "scene.json:1:1: JSON has no comments"],
    ["trailing text", '{"entities": []}\n{}', "scene.json:2:1: unexpected text after the end"],
    ["a zero character", '{"entities": [{"key": "a\\u0000b"}]}', "scene.json:1:25: ", "\\u0000"],
    ["Latin-1", Buffer.from('{"entities": [{"key": "é"}]}', "latin1"), "scene.json:1:24: this is not UTF-8"],
  ]) {
    test(name, () => {
      const message = refuse(scene);
      for (const part of expected) assert.ok(message.includes(part), `${part}\nis not in\n${message}`);
    });
  }
});

test("the scene in the docs runs in the street", () => {
  const [, scene] = /```json\n(.*?)```/s.exec(readFileSync(new URL("../../docs/json-scenes.md", import.meta.url), "utf8"));
  assert.equal(at(load(scene, STREET), "wood/1").model.name, "tree");
});
