// A game's models: their table, adding one, and their parts in a JSON scene.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { PNG } from "pngjs";
import { boxModel, Model } from "./gltf.mjs";
import { at, folderOf, gameWith, PROGRAM, refusal, sceneFile, simulate, STREET, tandem, write } from "./program.mjs";

/** An environment whose `node` counts how often it is started. */
function countingNode() {
  const folder = folderOf({ node: '#!/bin/sh\necho >> "$STARTS"\nexec "$REAL_NODE" "$@"\n', starts: "" });
  chmodSync(join(folder, "node"), 0o755);
  const env = { ...process.env, PATH: folder + delimiter + process.env.PATH, STARTS: join(folder, "starts"), REAL_NODE: process.execPath };
  return { env, starts: () => statSync(env.STARTS).size };
}

/** A box that reaches `depth` below its origin, which is where its part `core` is. */
function sunkBox(depth) {
  const model = new Model();
  return model.add({ name: "core", mesh: model.box([-1, -depth, -1], [1, 1, 1]) });
}

function sunkGame() {
  return gameWith({
    "tandem.json": { name: "sunk", scene: "yard", models: { a: "a.gltf", b: "b.glb" } },
    "scenes/yard.json": { entities: ["a", "b"].map((model) => ({ key: model, model, children: [{ part: "core" }] })) },
    "a.gltf": sunkBox(1).gltf({ uri: "a.bin" }),
    "a.bin": sunkBox(1).bytes,
    "b.glb": sunkBox(2).glb(),
  });
}

const liftsIn = (world) => ["a/core", "b/core"].map((place) => at(world, place).transform.position[1]);

test("models are measured in one process, and again only when a file changes or a measurement is damaged", () => {
  const game = sunkGame();
  const { env, starts } = countingNode();
  const run = () => [liftsIn(simulate(game, ["--steps", 1], { env })), starts()];
  assert.deepEqual(run(), [[1, 2], 1]);
  assert.deepEqual(run(), [[1, 2], 1]);
  write(join(game, "a.bin"), sunkBox(3).bytes);
  assert.deepEqual(run(), [[3, 2], 2]);
  const kept = join(game, ".tandem/models");
  for (const name of readdirSync(kept)) write(join(kept, name), readFileSync(join(kept, name)).subarray(0, 40));
  assert.deepEqual(run(), [[3, 2], 3]);
  write(join(game, "a.bin"), "short");
  assert.match(refusal(["simulate", "--game", game]), /tandem\.json: models\.a: .*a\.gltf: its buffer 'a\.bin' is cut short/);
});

test("several processes can measure one game at once", async () => {
  const game = sunkGame();
  const runs = await Promise.all([1, 2, 3].map(() => promisify(execFile)(PROGRAM, ["simulate", "--game", game, "--steps", "1", "--json"])));
  for (const { stdout } of runs) assert.deepEqual(liftsIn(JSON.parse(stdout)), [1, 2]);
});

test("a model's triangles are carried only if the game asks for them or a JSON scene needs them", () => {
  const model = new Model();
  const strip = Array.from({ length: 1002 }, (_, i) => [i >> 1, 0, i & 1]);
  const file = join(folderOf({ "road.glb": model.add({ mesh: model.mesh(strip, { mode: 5 }) }).glb() }), "road.glb");
  const sizeWith = (road, entity = {}) => {
    const recording = join(folderOf(), "run.replay");
    simulate(STREET, ["--scene", sceneFile({ models: { road }, entities: [{ model: "road", ...entity }] }), "--steps", 1, "--record", recording]);
    return statSync(recording).size;
  };
  const meshSize = sizeWith(file) + 12 * 1002 + 12 * 1000 - 100;
  assert.ok(sizeWith({ file, mesh: true }) > meshSize);
  assert.ok(sizeWith(file, { collider: { shape: "mesh" } }) > meshSize);
  assert.match(refusal(["simulate", "--game", STREET, "--scene", sceneFile({ models: { road: { file, mesh: 1 } }, entities: [] })]), /models\.road\.mesh: .*true or false/);
});

test("a JSON scene moves, paints and hides a part, in a room as alone", () => {
  const models = { box: join(folderOf({ "box.glb": sunkBox(2).glb() }), "box.glb") };
  const sceneWith = (child) => sceneFile({ models, entities: [{ key: "it", model: "box", children: [child] }] });
  const game = gameWith();
  const scene = sceneWith({ part: "core", position: [1, 0, 0], material: { color: "#ff0000" }, hidden: true });
  const world = simulate(game, ["--scene", scene, "--steps", 5, "--room", "--keys", "none"]);
  for (const { transform, material, hiddenPart } of [at(world, "it/core"), at(world.clients[0], "it/core")]) {
    assert.deepEqual([transform.position, material.color, hiddenPart], [[1, 2, 0], "#ff0000", {}]);
  }
  assert.match(refusal(["simulate", "--game", game, "--scene", sceneWith({ part: "cor" })]), /scene\.json.*no part 'cor'; did you mean 'core'/);
  assert.match(refusal(["simulate", "--game", game, "--scene", sceneWith({ hidden: true })]), /only a "part" can be hidden/);
});

test("a walker's part is where the half-turned model has it", () => {
  const model = new Model();
  model.add({ mesh: model.box([-1, 0, -1], [1, 2, 1]) }).add({ name: "nose", translation: [0, 1, 1] });
  const models = { hero: join(folderOf({ "hero.glb": model.glb() }), "hero.glb") };
  const hero = { model: "hero", children: [{ part: "nose" }] };
  const scene = sceneFile({ models, entities: [{ key: "statue", ...hero }, { key: "walker", body: {}, ...hero }] });
  const world = simulate(STREET, ["--scene", scene, "--steps", 1]);
  assert.deepEqual(["statue/nose", "walker/nose"].map((place) => at(world, place).parent.position[2]), [1, -1]);
});

// ---- add asset

function picture(width) {
  return PNG.sync.write(new PNG({ width, height: 1 }));
}

function kit(name, width = 1) {
  const gltf = boxModel().gltf({ uri: `${name}.bin`, images: [{ uri: "Textures/map.png" }] });
  return join(folderOf({ [`${name}.gltf`]: gltf, [`${name}.bin`]: boxModel().bytes, "Textures/map.png": picture(width) }), `${name}.gltf`);
}

const settingsOf = (game) => readFileSync(join(game, "tandem.json"), "utf8");
const everythingIn = (game) => execFileSync("find", [game, "-printf", "%P %s %T@\n"], { encoding: "utf8" });

test("an added model is copied with its side files, and the rest of tandem.json stays as it was", () => {
  const around = (more) => `\ufeff{\r\n\t"name" : "a \\"models\\": {}",\r\n\t"models": {\r\n\t\t"old": "old.glb"${more}\r\n\t},\r\n\t"room": {"maxPlayers": 2.0}\r\n}`;
  const game = gameWith({ "tandem.json": around(""), "old.glb": boxModel().glb() });
  const { stdout } = tandem(["add", "asset", kit("Big Rock (2)"), "--game", game, "--json"]);
  assert.deepEqual(JSON.parse(stdout), { name: "Big-Rock-2", file: "assets/Big Rock (2).gltf" });
  assert.equal(settingsOf(game), around(',\r\n\t\t"Big-Rock-2": "assets/Big Rock (2).gltf"'));
  assert.ok(at(simulate(game, ["--scene", sceneFile([{ key: "it", model: "Big-Rock-2" }]), "--steps", 1]), "it"));
});

test("models share a texture that is the same, and never overwrite one that is not", () => {
  const game = folderOf({ "tandem.json": '{ "name": "kit" }', "art/own.glb": boxModel().glb() });
  for (const file of [kit("wall"), kit("door"), kit("alien", 2), "art/own.glb"]) tandem(["add", "asset", file], { cwd: game });
  assert.deepEqual(JSON.parse(settingsOf(game)).models, {
    wall: "assets/wall.gltf",
    door: "assets/door.gltf",
    alien: "assets/alien/alien.gltf",
    own: "art/own.glb",
  });
  assert.deepEqual(readFileSync(join(game, "assets/Textures/map.png")), picture(1));
  assert.deepEqual(readFileSync(join(game, "assets/alien/Textures/map.png")), picture(2));
});

test("a bad model, a taken name or a taken file changes nothing", () => {
  const game = folderOf({ "tandem.json": { name: "full", models: { wall: "x.glb" } }, "assets/door.gltf": "mine" });
  const before = everythingIn(game);
  const add = (...args) => refusal(["add", "asset", ...args, "--game", game]);
  assert.match(add(kit("wall")), /already a model 'wall'/);
  assert.match(add(kit("door")), /assets\/door\.gltf already exists/);
  assert.match(add(join(folderOf({ "bad.glb": boxModel([0, NaN, 0], [1, 1, 1]).glb() }), "bad.glb")), /bad\.glb: a vertex/);
  assert.match(add(kit("roof"), "--name", "../up"), /must match/);
  assert.equal(everythingIn(game), before);
  tandem(["add", "asset", kit("door"), "--name", "gate", "--game", game]);
  assert.ok(existsSync(join(game, "assets/gate/door.gltf")));
  assert.match(refusal(["add", "aset"]), /did you mean 'asset'/);
});
