import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { BALLS, folderOf, gameWith, GROUND, refusal, replaceIn, sceneFile, simulate, SPECIMENS, STREET, tandem, write } from "./program.mjs";

function record(game, flags) {
  const file = join(folderOf(), "run.replay");
  return { file, ...simulate(game, [...flags, "--record", file]) };
}

function replay(file, game, flags = [], options = {}) {
  return JSON.parse(tandem(["replay", file, "--game", game, "--json", ...flags], options).stdout);
}

const scene = sceneFile([...GROUND, ...BALLS]);
const keys = ["--scene", scene, "--keys", "w:90,a:30,none"];
const walk = record(STREET, [...keys, "--steps", 200]);
const presses = record(SPECIMENS, ["--keys", "none:9,space", "--steps", 30]);

const edited = gameWith();
replaceIn(join(edited, "src/specimens.c"), "+= input->jump", "+= 2 * input->jump");

for (const platform of [[], ["--wasm"]]) {
  describe(platform.length ? "in WebAssembly" : "natively", () => {
    test("a recording plays to the recorded hash and state", () => {
      const played = replay(walk.file, STREET, platform);
      assert.deepEqual([played.matches, played.step, played.cutOff, played.otherBuild], [true, 200, false, false]);
      assert.equal(played.hash, walk.hash);
      assert.deepEqual(played.entities, walk.entities);
    });

    test("seeking gives the hash of a run that stopped there", () => {
      assert.equal(replay(walk.file, STREET, ["--seek", 77, ...platform]).hash, simulate(STREET, [...keys, "--steps", 77]).hash);
    });

    test("a room's recording plays to the room's hash", () => {
      const room = record(STREET, [...keys, "--keys", "d:30", "--steps", 120, "--room", "--latency", 80, "--loss", 10, ...platform]);
      const played = replay(room.file, STREET);
      assert.deepEqual([played.hash, played.step], [room.hash, room.roomStep]);
    });

    test("a cut-off recording plays up to the cut, and says so", () => {
      const file = join(folderOf({ cut: readFileSync(walk.file).subarray(0, -500) }), "cut");
      const { stdout } = tandem(["replay", file, "--game", STREET, ...platform]);
      const step = Number(/cut off after step (\d+)/.exec(stdout)[1]);
      assert.ok(step > 100 && step < 200, `step ${step}`);
      assert.match(stdout, new RegExp(`^hash ${simulate(STREET, [...keys, "--steps", step]).hash}$`, "m"));
    });

    test("another build that plays differently exits 1, naming the step and the builds", () => {
      const { stdout, stderr } = tandem(["replay", presses.file, "--game", edited, ...platform], { status: 1 });
      assert.match(stdout, /^parted from the recording on step 10\nanother build made it/);
      assert.match(stderr, /run\.replay: .*step 10/);
    });

    test("a crash leaves a recording of every step before it", () => {
      const file = join(folderOf(), "crash.replay");
      const crash = sceneFile([{ behaviours: { fuse: { step: 41, doom: "crash" } } }]);
      const status = platform.length ? 2 : null;
      tandem(["simulate", "--game", SPECIMENS, "--scene", crash, "--record", file, ...platform], { status, cwd: folderOf() });
      const played = replay(file, SPECIMENS);
      assert.deepEqual([played.step, played.cutOff], [40, true]);
    });

    test("a file that is no recording exits 2", () => {
      assert.match(refusal(["replay", scene, "--game", SPECIMENS, ...platform]), /scene\.json: .*(recording|replay)/);
    });
  });
}

test("both platforms write the same recording", () => {
  assert.deepEqual(readFileSync(record(STREET, [...keys, "--steps", 200, "--wasm"]).file), readFileSync(walk.file));
});

test("a recording needs neither its scene's file nor the game's other scenes", () => {
  const gone = sceneFile([{ key: "only", behaviours: { specimen: { tiny: 5 } } }]);
  const { file, hash } = record(SPECIMENS, ["--scene", gone, "--steps", 3]);
  rmSync(gone);
  const played = replay(file, gameWith({ "scenes/broken.json": "{" }), ["--fields", "place"]);
  assert.equal(played.hash, hash);
  assert.deepEqual(Object.values(played.entities), [{ place: { path: "only" } }]);
});

test("another build that plays alike exits 0", () => {
  const played = replay(presses.file, edited, ["--seek", 9]);
  assert.deepEqual([played.matches, played.otherBuild], [true, true]);
});

test("two builds are compared down to the system and the field", () => {
  const { difference } = replay(presses.file, SPECIMENS, ["--against-game", edited], { status: 1 });
  assert.deepEqual([difference.step, difference.system, difference.trait, difference.field], [10, "specimens.countPresses", "pressed", "jumps"]);
});

test("two recordings are compared down to the input that differs", () => {
  const other = record(SPECIMENS, ["--keys", "none:9,space:6,none", "--steps", 30]);
  const { difference } = replay(presses.file, SPECIMENS, ["--against", other.file], { status: 1 });
  assert.deepEqual([difference.step, difference.trait, difference.field], [16, "input", "jump"]);
  assert.match(tandem(["replay", other.file, "--game", SPECIMENS, "--against", other.file]).stdout, /no difference up to step 30/);
});

test("a recording that cannot be written is an error", () => {
  const recordTo = (file) => refusal(["simulate", "--game", SPECIMENS, "--record", file]);
  assert.match(recordTo("/dev/full"), /cannot write the recording \/dev\/full: No space/);
  assert.match(recordTo(join(folderOf(), "missing/run.replay")), /cannot write the recording .*No such file/);
});

test("a run that cannot start leaves an older recording alone", () => {
  const file = join(folderOf(), "run.replay");
  write(file, "older");
  refusal(["simulate", "--game", SPECIMENS, "--keys", "w", "--scene", sceneFile([{ key: "a/b" }]), "--record", file]);
  assert.equal(readFileSync(file, "utf8"), "older");
});

test("bad usage exits 2", () => {
  const refuse = (...args) => refusal(["replay", "--game", SPECIMENS, ...args]);
  assert.match(refuse(), /replay needs a FILE/);
  assert.match(refuse("missing.replay"), /missing\.replay: No such file/);
  assert.match(refuse(presses.file, "--seek", 31), /--seek 31 is outside its steps, 0 to 30/);
  assert.match(refuse(presses.file, "--against", presses.file, "--wasm"), /do not go with --wasm/);
});
