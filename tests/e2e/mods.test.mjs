// Mods from outside: making one, the examples in the street, and servers that reload them.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { characterOf, folderOf, gameWith, GROUND, PROGRAM, refusal, replaceIn, sceneFile, simulate, STREET, tandem, write } from "./program.mjs";
import { joined, metricsOf, serveGame, until } from "./sockets.mjs";

const [BALLOONS, TAG] = ["balloons", "tag"].map((name) => join(STREET, "../mods", name));
const entitiesOf = (world) => Object.values(world.entities);
const spawnedIn = (world, archetype) => entitiesOf(world).filter((entity) => entity.tdModded?.archetype === archetype);
const labelsIn = (world) => entitiesOf(world).flatMap((entity) => entity.label?.text || []);

function replaysTo(recording, hash) {
  for (const flags of [[], ["--wasm"]]) {
    assert.equal(JSON.parse(tandem(["replay", recording, "--game", STREET, "--json", ...flags]).stdout).hash, hash);
  }
}

/** A built copy of the balloons, without its sources. */
function balloonsCopy() {
  tandem(["build", "--mod", BALLOONS]);
  return folderOf(Object.fromEntries(["mod.json", "mod.wasm"].map((name) => [name, readFileSync(join(BALLOONS, name))])));
}

test("a player pops a balloon and wears a label, their client sees both, and the replay needs no mod", () => {
  const recording = join(folderOf(), "run.replay");
  const flags = ["--room", "--latency", 40, "--keys", "w:25,none:20,e:2,none", "--steps", 100, "--record", recording];
  const world = simulate(STREET, ["--mod", BALLOONS, ...flags]);
  assert.deepEqual(world.mods, [{ name: "balloons", running: true }]);
  assert.equal(spawnedIn(world, "balloon").length, 5);
  const [client] = world.clients;
  assert.equal(characterOf(client).label.text, "Pop! 1");
  const skins = entitiesOf(client).filter((entity) => entity.prefab?.part === "balloon/body/skin");
  assert.equal(new Set(skins.map((skin) => skin.material.color)).size, 5);
  replaysTo(recording, world.hash);
});

test("in tag, a touch passes it on, and after the round the players have their own bodies back", () => {
  const recording = join(folderOf(), "run.replay");
  const keys = ["--keys", "none:70,d:30,none", "--keys", "none"];
  const round = tandem(["simulate", "--game", STREET, "--mod", TAG, "--room", ...keys, "--steps", 120, "--record", recording, "--json"]);
  const world = JSON.parse(round.stdout);
  assert.match(round.stderr, /^\[tag\] player 1 is it\n\[tag\] player 2 is it\n$/);
  assert.deepEqual(spawnedIn(world, "runner").map((runner) => [runner.control.player, runner.label.text]), [[1, ""], [2, "It!"]]);
  assert.deepEqual(labelsIn(world.clients[0]), ["It!"]);
  replaysTo(recording, world.hash);

  const after = simulate(STREET, ["--mod", TAG, ...keys, "--steps", 46 * 60]);
  assert.deepEqual(spawnedIn(after, "runner"), []);
  assert.deepEqual([characterOf(after).control.player, characterOf(after).label.text], [1, "Winner"]);
});

test("add mod writes a mod that the game then runs, and leaves one that exists alone", () => {
  const game = gameWith();
  const scene = ["--scene", "row", "--steps", 1];
  const added = JSON.parse(tandem(["add", "mod", "door-bell", "--game", game, "--json"]).stdout);
  assert.ok(added.wrote.includes("mods/door-bell/src/mod.c"));
  assert.equal(spawnedIn(simulate(game, scene), "beacon").length, 1);
  assert.equal(simulate(game, [...scene, "--no-mods"]).mods, undefined);

  const settings = readFileSync(join(game, "tandem.json"), "utf8");
  assert.match(refusal(["add", "mod", "door-bell", "--game", game]), /already has a mod 'door-bell'/);
  assert.match(refusal(["add", "mod", "Door Bell", "--game", game]), /\[a-z\]\[a-z0-9-\]\*/);
  assert.equal(readFileSync(join(game, "tandem.json"), "utf8"), settings);

  assert.match(refusal(["simulate", "--game", game, ...scene, "--wasm"]), /mods do not run with --wasm/);
  replaceIn(join(game, "mods/door-bell/src/mod.c"), "td_mod_spawn(", "td_mod_spwan(");
  assert.match(refusal(["simulate", "--game", game, ...scene]), /src\/mod\.c:\d+:.*td_mod_spwan[^]*the mod in .* does not compile/);
});

test("in a game with the behaviours, the new mod's beacon can be rung", () => {
  const game = join(folderOf(), "island");
  tandem(["create", "island"], { cwd: join(game, "..") });
  tandem(["add", "mod", "bell"], { cwd: game });
  assert.deepEqual(labelsIn(simulate(game, ["--scene", sceneFile(GROUND), "--keys", "none:5,e:1,none", "--steps", 10])), ["Rings: 1"]);
});

test("a folder that is no mod is refused, and a file that is no component is stopped and named", () => {
  const run = (files) => ["simulate", "--game", STREET, "--steps", 3, "--json", "--mod", folderOf(files)];
  assert.match(refusal(run({})), /there is no mod\.json in/);
  assert.match(refusal(run({ "mod.json": { name: "m" } })), /there is no mod\.wasm in/);
  assert.match(refusal(run({ "mod.json": '{"name": "m",}', "mod.wasm": "" })), /mod\.json:1:/);
  const { stdout, stderr } = tandem(run({ "mod.json": { name: "letter" }, "mod.wasm": "Dear room," }));
  assert.equal(stderr, "tandem: the mod 'letter' was stopped: its code is not WebAssembly\n");
  assert.deepEqual(JSON.parse(stdout).mods, [{ name: "letter", running: false, reason: "its code is not WebAssembly" }]);
});

test("serve names a mod that loops and steps on, reloads one that changes, and compiles none", async (t) => {
  const looper = folderOf({
    "mod.json": { name: "looper" },
    "src/loop.c": "#include <tandem/mod.h>\nvoid td_mod_on_tick(void) { for (;;) {} }\n",
  });
  assert.match(refusal(["serve", "--game", STREET, "--port", 0, "--mod", looper]), /`tandem build --mod DIR` makes it/);
  assert.ok(!existsSync(join(looper, ".tandem")));
  tandem(["build", "--mod", looper]);

  const balloons = balloonsCopy();
  const recording = join(folderOf(), "room.replay");
  const server = await serveGame(t, STREET, "--mod", looper, "--mod", balloons, "--record", recording);
  const events = (name) => server.log.map((line) => JSON.parse(line)).filter((line) => line.event === name);
  const starts = () => events("modStarted").filter((line) => line.mod === "balloons").length;
  await joined(t, server);
  await until(() => events("modStopped").length);
  assert.deepEqual(events("modStopped").map(({ room, mod }) => [room, mod]), [["main", "looper"]]);
  assert.match(events("modStopped")[0].message, /^it ran out of fuel/);
  const steps = async () => (await metricsOf(server)).tandem_step_seconds_count;
  const before = await steps();
  await until(async () => (await steps()) > before + 10);

  const component = readFileSync(join(balloons, "mod.wasm"));
  write(join(balloons, "mod.wasm"), component.subarray(0, 1000));
  await until(() => events("modNotLoaded").length);
  assert.equal(starts(), 1);
  replaceIn(join(balloons, "mod.json"), '"Pop"', '"Burst"');
  write(join(balloons, "mod.wasm"), component);
  await until(() => starts() > 1);
  const reloadedAt = await steps();
  await until(async () => (await steps()) > reloadedAt);

  assert.equal(await server.stop("SIGTERM"), 0);
  const replayed = JSON.parse(tandem(["replay", recording, "--game", STREET, "--json"]).stdout);
  assert.deepEqual(spawnedIn(replayed, "balloon").map((balloon) => balloon.interact.prompt), Array(6).fill("Burst"));
});

test("dev builds a mod as it is saved, and runs the last good one through a mistake and the game's reload", async (t) => {
  const game = gameWith({ "scenes/flat.json": { entities: [] } });
  tandem(["add", "mod", "greeter", "--game", game]);
  const child = spawn(PROGRAM, ["dev", "--game", game, "--scene", "flat", "--port", "0"]);
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const sockets = [];
  t.after(async () => {
    for (const socket of sockets) socket.destroy();
    child.kill();
    assert.deepEqual(await once(child, "close"), [0, null], log);
  });
  const [url] = await once(createInterface(child.stdout), "line");
  const heard = async (text) => {
    await until(() => log.includes(text));
    log = log.slice(log.indexOf(text) + text.length);
  };
  await heard("ready in");
  await joined(t, { port: new URL(url).port, sockets });
  await heard("welcome, player 1");

  const source = join(game, "mods/greeter/src/mod.c");
  replaceIn(source, '"welcome,', 'hail "hail,');
  await heard("does not compile");
  replaceIn(source, 'hail "hail,', '"hail,');
  await heard("hail, player 1");
  write(join(game, "scenes/flat.json"), { entities: [{ key: "more" }] });
  await heard("hail, player 1");
});
