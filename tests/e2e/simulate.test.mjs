import assert from "node:assert/strict";
import { closeSync, openSync } from "node:fs";
import { describe, test } from "node:test";
import { at, BALLS, characterOf, GROUND, refusal, sceneFile, simulate, SPECIMENS, STREET, tandem } from "./program.mjs";

const LIT = "any(.entities[]; .lamp.isLit)";
const playground = sceneFile([...GROUND, ...BALLS, { key: "lamp", position: [0, 0, -4], behaviours: { lamp: {} } }]);
const fuse = (props) => sceneFile([{ key: "fuse", behaviours: { fuse: props } }]);
const timeless = (report) => ({ ...report, ms: 0 });

test("the documented command lights the lamp on step 28", () => {
  const { stdout } = tandem(["simulate", "--game", STREET, "--scene", "street", "--keys", "w", "--until", LIT, "--fields", "lamp"]);
  assert.match(stdout, /^held on step 28\nhash [0-9a-f]{16}\ntook [\d.]+ ms\n/);
  assert.match(stdout, /^ {2}lamps +\w/m);
  assert.match(stdout, /^ {2}rules .*lamps\.tendLamps/m);
  const entities = Object.values(JSON.parse(stdout.split("\nentities\n")[1]));
  assert.ok(entities.some((entity) => entity.lamp.isLit));
  for (const entity of entities) assert.deepEqual(Object.keys(entity), ["lamp"]);
});

test("with no flags it runs the first scene of the game in the current folder for 600 steps", () => {
  const report = JSON.parse(tandem(["simulate", "--json"], { cwd: SPECIMENS }).stdout);
  assert.equal(report.step, 600);
  assert.equal(report.held, null);
  assert.equal(report.singletons.scene.name, "row");
  assert.equal("clients" in report, false);
  assert.deepEqual(report.plugins.at(-1), { name: "specimens", description: 'Holds "specimens".' });
  assert.deepEqual(Object.keys(report.systems), ["input", "motion", "rules", "physics"]);
  assert.deepEqual(report.systems.rules, ["specimens.leakCalls", "specimens.burnFuses"]);
});

test("the root and the seats are listed apart from the entities", () => {
  const report = simulate(SPECIMENS, ["--keys", "w", "--keys", "d", "--steps", 1]);
  assert.deepEqual(Object.values(report.entities).map((entity) => entity.place.path), ["0", "1"]);
  const seats = Object.values(report.players).map(({ player, input }) => [player.number, input.moveX, input.moveZ]);
  assert.deepEqual(seats, [[1, 0, -1], [2, 1, 0]]);
});

test("each span of keys lasts its count, and nothing is pressed after the last", () => {
  const pressed = (keys) => simulate(SPECIMENS, ["--keys", keys, "--steps", 100]).singletons.pressed;
  assert.deepEqual(pressed("w:7,w+space:1,none:5,a+e:3,s+d+f:2,w+s:4"), { x: -1, z: -6, jumps: 1, interacts: 3, actions: 2 });
  assert.equal(pressed("none:40,d").x, 60);
});

test("without keys, an idle player joins only where there is a character spawn", () => {
  assert.ok(characterOf(simulate(STREET, ["--scene", sceneFile(GROUND), "--steps", 1])));
  assert.deepEqual(simulate(STREET, ["--scene", sceneFile([GROUND[0]]), "--steps", 1]).players, {});
});

test("the seed changes the hash, up to its last bit", () => {
  const hashes = ["0", "18446744073709551614", "18446744073709551615"].map((seed) => simulate(SPECIMENS, ["--seed", seed]).hash);
  assert.equal(new Set(hashes).size, 3);
});

for (const platform of [[], ["--wasm"]]) {
  describe(platform.length ? "in WebAssembly" : "natively", () => {
    const run = (flags, options) => simulate(SPECIMENS, [...flags, ...platform], options);

    test("a condition that never holds exits 1 with the last state", () => {
      const report = run(["--until", ".step > 30", "--steps", 30], { status: 1 });
      assert.deepEqual([report.held, report.step], [false, 30]);
    });

    test("a condition sees values change and entities go", () => {
      assert.equal(run(["--keys", "d", "--until", ".singletons.pressed.x == 17"]).step, 17);
      assert.equal(run(["--keys", "none:8,space", "--until", ".players[].input.jump"]).step, 9);
      assert.equal(run(["--scene", fuse({ step: 12 }), "--until", ".entities == {}"]).step, 12);
    });

    test("checking determinism names the step, system, entity, trait and field", () => {
      const scene = sceneFile([{ behaviours: { leak: { step: 7 } } }]);
      const { difference, step } = run(["--scene", scene, "--check-determinism"], { status: 1 });
      const { message, ...place } = difference;
      assert.deepEqual(place, { step: 7, system: "specimens.leakCalls", entity: "1", trait: "leak", field: "value" });
      assert.match(message, /specimens\.leakCalls/);
      assert.equal(step, 7);
    });

    test("an error in a step is reported with the step", () => {
      const message = refusal(["simulate", "--game", SPECIMENS, "--scene", fuse({ doom: "fail" }), ...platform]);
      assert.match(message, /the fuse blew.*step 5/);
    });
  });
}

test("a crash in WebAssembly is reported", () => {
  const message = refusal(["simulate", "--game", SPECIMENS, "--scene", fuse({ doom: "crash" }), "--wasm"]);
  assert.match(message, /unreachable[^]*module stopped/);
});

test("a condition sees exactly what is printed", () => {
  const flags = ["--scene", playground, "--keys", "w", "--room", "--latency", 50];
  const { entities, clients } = simulate(STREET, [...flags, "--steps", 60]);
  const same = `.entities == ${JSON.stringify(entities)} and .clients == ${JSON.stringify(clients)}`;
  assert.equal(simulate(STREET, [...flags, "--until", same, "--steps", 60]).step, 60);
});

test("a condition may print with debug, and has no further input", () => {
  assert.equal(tandem(["simulate", "--game", SPECIMENS, "--until", ".step | debug == 2"]).stderr, "1\n2\n");
  assert.match(refusal(["simulate", "--game", SPECIMENS, "--until", "input"]), /--until: /);
});

test("watching, checking and recording leave the hash alone", () => {
  const flags = ["--scene", playground, "--keys", "w", "--steps", 120];
  const watched = simulate(STREET, [...flags, "--until", ".step == 120", "--check-determinism", "--record", "/dev/null"]);
  assert.equal(watched.difference, null);
  assert.equal(watched.hash, simulate(STREET, flags).hash);
});

test("WebAssembly prints what the native run prints, alone and in a room", () => {
  const alone = ["--scene", playground, "--keys", "w:70,w+space:1,a", "--keys", "d:20", "--steps", 150, "--seed", 3];
  for (const flags of [alone, [...alone, "--room", "--latency", 60, "--jitter", 20, "--loss", 5]]) {
    assert.deepEqual(timeless(simulate(STREET, [...flags, "--wasm"])), timeless(simulate(STREET, flags)));
  }
});

test("in a room, each player has a client, and steps count from when all have joined", () => {
  const report = simulate(STREET, ["--scene", playground, "--room", "--latency", 50, "--keys", "w:45", "--keys", "none", "--steps", 120]);
  assert.equal(report.step, 120);
  assert.ok(report.roomStep > 120);
  assert.deepEqual(report.clients.map((client) => client.player), [1, 2]);
  for (const client of report.clients) {
    assert.ok(client.bytesIn > 0);
    assert.equal(at(client, "lamp").lamp.isLit, true);
  }
});

test("a client sees a change later on a slower line", () => {
  const until = "any(.clients[0].entities[]; .lamp.isLit)";
  const seenOn = (latency) => simulate(STREET, ["--scene", playground, "--room", "--latency", latency, "--keys", "w", "--until", until]).step;
  assert.ok(seenOn(200) - seenOn(0) >= 20);
});

describe("bad usage exits 2 and says what is wrong", () => {
  for (const [flags, expected] of [
    [["--stpes", 1], /no flag '--stpes'; did you mean '--steps'/],
    [["--step", 1], /no flag '--step'; did you mean '--steps'/],
    [["-x"], /no flag '-x'/],
    [["--steps"], /--steps needs a value/],
    [["--steps", "ten"], /--steps takes a whole number.*'ten'/],
    [["--steps", -1], /--steps takes a whole number from 0/],
    [["--steps", 1, "--steps", 2], /--steps is given twice/],
    [["--seed", "18446744073709551616"], /--seed takes a whole number/],
    [["--json=yes"], /--json takes no value/],
    [["--latency", 50], /--latency works only with --room/],
    [["--room", "--loss", "nan"], /--loss takes a number from 0 to 100/],
    [["row"], /unexpected argument 'row'/],
    [["--scene", "rwo"], /no scene 'rwo'.*did you mean 'row'/],
    [["--scene", "missing.json"], /missing\.json: No such file/],
    [["--fields", "specimen,plase"], /--fields.*'plase'.*did you mean 'place'/],
    [["--keys", "w:5,spaec"], /span 2: there is no key 'spaec'; did you mean 'space'/],
    [["--keys", "q"], /no key 'q'; the keys are w, a, s, d/],
    [["--keys", "w:1.5"], /'1.5' is not a count/],
    [["--keys", "w,d"], /only the last span may go without a count/],
    [["--until", ".step =="], /--until: syntax error/],
    [["--until", "lenght"], /--until: lenght\/0 is not defined/],
    [["--until", 'import "missing" as m; true'], /--until: module not found/],
    [["--until", ".step.x"], /--until: Cannot index number.*step 1/],
  ]) {
    test(flags.join(" "), () => assert.match(refusal(["simulate", "--game", SPECIMENS, ...flags]), expected));
  }
});

test("an unknown command suggests the nearest", () => {
  assert.match(refusal(["simulat"]), /no command 'simulat'; did you mean 'simulate'/);
  assert.match(refusal([]), /Usage: tandem COMMAND/);
});

test("the program has a version, and every command has help", () => {
  assert.match(tandem(["--version"]).stdout, /^tandem \d+\.\d+\.\d+ \(build [0-9a-f]+\)\n$/);
  const commands = [...tandem(["--help"]).stdout.matchAll(/^ {2}([a-z]+) /gm)].map((match) => match[1]);
  assert.ok(commands.includes("simulate"));
  for (const command of commands) {
    assert.match(tandem([command, "--help"]).stdout, new RegExp(`^Usage: tandem ${command}\\b[^]*--help`));
  }
});

test("output that cannot be written is an error", () => {
  const full = openSync("/dev/full", "w");
  const { stderr } = tandem(["simulate", "--game", SPECIMENS], { status: 2, stdio: ["ignore", full, "pipe"] });
  closeSync(full);
  assert.match(stderr, /standard output/);
});
