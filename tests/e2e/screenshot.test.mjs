import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { folderOf, GROUND, refusal, sceneFile, STREET, tandem } from "./program.mjs";

const cwd = folderOf();
const scene = sceneFile([...GROUND, { key: "lamp", position: [0, 0, -4], behaviours: { lamp: {} } }]);
const flags = ["--game", STREET, "--scene", scene, "--size", "160x120"];

/** The report, how many pixels are as bright as a lit bulb, and the hue of whoever the camera follows. */
function shoot(...more) {
  const done = tandem(["screenshot", ...flags, "--json", ...more], { cwd });
  assert.equal(done.stderr, "");
  const report = JSON.parse(done.stdout);
  const { width, height, data } = PNG.sync.read(readFileSync(join(cwd, report.file)));
  assert.deepEqual([width, height], [160, 120]);
  const bright = data.filter((red, i) => i % 4 === 0 && red > 245 && data[i + 1] > 235).length;
  const [red, , blue] = data.subarray(4 * (68 * width + 80));
  return { ...report, bright, isMiddleRed: red > blue };
}

test("a scene is shown when its condition holds, and a room's recording at an earlier step", () => {
  const lit = shoot("--keys", "w", "--until", "any(.entities[]; .lamp.isLit)");
  assert.equal(lit.file, "screenshot.png");
  tandem(["simulate", "--game", STREET, "--scene", scene, "--room", "--keys", "none:30,w", "--steps", 90, "--record", "walk.replay"], { cwd });
  const dark = shoot("--replay", "walk.replay", "--step", 20, "--out", "a dark one.png");
  assert.equal(dark.step, 20);
  assert.ok(lit.step > 10 && lit.bright > dark.bright + 10, JSON.stringify({ lit, dark }));
});

test("the second player's view is from where that player stands", () => {
  const keys = ["--keys", "a", "--keys", "d", "--step", 40];
  assert.deepEqual([1, 2].map((player) => shoot(...keys, "--player", player).isMiddleRed), [true, false]);
});

test("what cannot be shown is refused with the reason, and leaves no file", () => {
  const why = (more, env) => refusal(["screenshot", ...flags, "--out", "none.png", ...more], { cwd, env: { ...process.env, ...env } });
  assert.match(refusal(["screenshot", "--game", STREET, "--size", "1280"], { cwd }), /--size takes a width and a height/);
  assert.match(why(["--keys", "x"]), /there is no key 'x'/);
  assert.match(why(["--replay", "walk.replay", "--step", 9999]), /walk\.replay: --step 9999 is outside its steps, 0 to \d+/);
  assert.match(why(["--player", 3]), /there is no player 3/);
  assert.match(why(["--replay", scene]), /not a Tandem recording/);
  assert.match(why([], { CHROMIUM: "/no/such/browser" }), /cannot run \/no\/such\/browser/);
  assert.match(why([], { CHROMIUM: "false" }), /false stopped before the picture was taken/);
  assert.match(tandem(["screenshot", ...flags, "--out", "none.png", "--until", "false", "--step", 2], { cwd, status: 1 }).stderr, /never held/);
  assert.equal(existsSync(join(cwd, "none.png")), false);
});

test("without Chromium it says what to install", () => {
  const tools = folderOf();
  symlinkSync(process.execPath, join(tools, "node"));
  const env = { ...process.env, PATH: tools, CHROMIUM: "" };
  assert.match(refusal(["screenshot", ...flags], { cwd, env }), /needs Chromium, and none of chromium, .* set CHROMIUM/);
});
