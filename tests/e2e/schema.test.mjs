// The generated JSON Schemas, under a real validator, must agree with the loader.
import Ajv from "ajv";
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gameWith, GROUND, PROGRAM, readJson, refusal, replaceIn, sceneFile, simulate, STREET, write } from "./program.mjs";

const specimens = gameWith();
const schemaPath = (game, name) => join(game, `.tandem/${name}.schema.json`);
const schemaOf = (game, name) => readJson(schemaPath(game, name));
const validatorOf = (game, name) => new Ajv({ strictKeywords: true }).compile(schemaOf(game, name));

function loads(game, scene) {
  const { status } = spawnSync(PROGRAM, ["simulate", "--game", game, "--scene", scene, "--steps", "0"]);
  assert.ok(status === 0 || status === 2);
  return status === 0;
}

function expectAgreement(game, good, bad) {
  simulate(game, ["--scene", sceneFile([]), "--steps", 0]);
  const isValid = validatorOf(game, "scene");
  for (const [entity, wanted] of [...good.map((e) => [e, true]), ...bad.map((e) => [e, false])]) {
    const scene = { entities: [{ children: [entity] }] };
    assert.deepEqual({ loader: loads(game, sceneFile(scene)), schema: isValid(scene) }, { loader: wanted, schema: wanted }, JSON.stringify(entity));
  }
}

/** An entity for each value of each field. */
function specimensOf(valuesByField) {
  return Object.entries(valuesByField).flatMap(([field, values]) => values.map((value) => ({ behaviours: { specimen: { [field]: value } } })));
}

test("the schema and the loader agree on every kind of field", () => {
  const good = {
    flag: [false], tiny: [-128, 127], small: [65535], big: [-(2 ** 53 - 1), "-9223372036854775808"], huge: ["18446744073709551615"],
    ratio: [0, 1], precise: [1e300], offset: [[1, 2, 3e38]], turn: [[0, 2, 0, 0]], tint: ["#a0B1c2"], mood: ["angry"], title: [""],
    target: [null], pair: [[1, 2]], words: [[], ["a", "b", "c"]], route: [[{}, { wait: 60, sign: "x" }]],
  };
  const bad = {
    flag: [0], tiny: [-129, 128, 1.5, "1"], small: [-1], big: [2 ** 53, "1e3"], huge: [-1, "-1"], ratio: [-0.1, 1.1, "1"], precise: [null],
    offset: [[1, 2], [1, 2, 4e38]], turn: [[0, 0, 0, 0], [0, 0, 1]], tint: ["#abc", 255], mood: ["sad", 0], title: [1], target: ["4"],
    pair: [[1], [1, 2, 3]], words: [["a", "b", "c", "d"], [1]], route: [[{ wait: 61 }], [{ typo: 1 }]], typo: [1],
  };
  expectAgreement(specimens, specimensOf(good), specimensOf(bad));
});

test("they agree on an entity's keys, and on the props of prefabs and scenes", () => {
  expectAgreement(
    specimens,
    [{}, { key: "é" }, { authority: "shared" }, { authority: { mode: "server" } }, { label: { text: "hi" } }, { prefab: "crate", props: { weight: 3 } }, { scene: "row", props: { count: 10 } }],
    [
      { key: "" }, { key: "a/b" }, { behaviors: {} }, { behaviours: { spare: {} } }, { behaviours: { leak: true } }, { position: [1] }, { authority: "mine" },
      { collider: {} }, { hidden: true }, { props: {} }, { prefab: "cart" }, { prefab: "crate", scene: "row" }, { prefab: "crate", props: { count: 1 } },
      { scene: "row", props: { count: 11 } }, { children: {} }, [],
    ],
  );
  expectAgreement(
    STREET,
    [...GROUND, { body: {} }, { model: "tree", collider: { shape: "hull" } }, { behaviours: { lamp: { radius: 0.5 } } }, { prefab: "coin" }],
    [{ collider: { shape: "cube" } }, { collider: { size: [0, 1, 1] } }, { behaviours: { lamp: { radius: 11 } } }, { prefab: "coin", props: {} }],
  );
});

test("the schemas have every key that the loader has", () => {
  const keysIn = (message) => /the keys are (.*)/.exec(message)[1].split(", ").sort();
  const simulating = (game, scene) => refusal(["simulate", "--game", game, "--scene", sceneFile(scene)]);
  const { properties } = schemaOf(specimens, "scene");
  assert.deepEqual(Object.keys(properties).sort(), keysIn(simulating(specimens, { qqqqqqqqqq: 1 })));
  assert.deepEqual(Object.keys(properties.entities.items.properties).sort(), keysIn(simulating(specimens, [{ qqqqqqqqqq: 1 }])));
  write(join(specimens, "tandem.json"), { qqqqqqqqqq: 1 });
  const loaders = keysIn(simulating(specimens, []));
  assert.deepEqual(Object.keys(schemaOf(specimens, "tandem").properties).sort(), loaders);
});

test("they agree on tandem.json", () => {
  const isValid = validatorOf(specimens, "tandem");
  const scene = sceneFile([]);
  for (const [settings, wanted] of [
    [{}, false],
    [{ name: 1 }, false],
    [{ name: "a", room: { maxPlayers: 0 } }, false],
    [{ name: "a", room: { players: 2 } }, false],
    [{ name: "a", mods: ["mods/a"] }, false],
    [{ name: "a", modding: { memoryMiB: 0 } }, false],
    [{ name: "a", mods: {}, modding: { components: ["specimen"], prefabs: ["crate"], memoryMiB: 4 } }, true],
    [{ name: "a", models: { "a b": "a.glb" } }, false],
    [{ name: "a", models: { a: { mesh: true } } }, false],
    [{ $schema: ".tandem/tandem.schema.json", name: "a", scene: "row", room: { maxPlayers: 2 } }, true],
  ]) {
    write(join(specimens, "tandem.json"), settings);
    assert.deepEqual([loads(specimens, scene), isValid(settings)], [wanted, wanted], JSON.stringify(settings));
  }
  assert.ok(validatorOf(STREET, "tandem")(readJson(join(STREET, "tandem.json"))));
});

test("a build brings the schema up to date, even when a scene is broken, and otherwise leaves it alone", () => {
  const before = statSync(schemaPath(specimens, "scene")).ino;
  assert.ok(loads(specimens, "row"));
  assert.equal(statSync(schemaPath(specimens, "scene")).ino, before);
  replaceIn(join(specimens, "src/specimens.c"), "TD_I64(step, 5), TD_U32(value, 0)", "TD_I64(step, 5), TD_U32(value, 9, TD_RANGE(2, 20, 1))");
  write(join(specimens, "scenes/half.json"), "{");
  assert.ok(!loads(specimens, "row"));
  const { behaviours, sceneName } = schemaOf(specimens, "scene").definitions;
  assert.deepEqual(behaviours.properties.leak.properties.value, { type: "integer", minimum: 2, maximum: 20, default: 9 });
  assert.match(behaviours.properties.leak.description, /^Breaks determinism\./);
  assert.deepEqual(sceneName.examples, ["row", "half"]);
});
