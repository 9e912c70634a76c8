// Sprites, effects, scripts, cameras and controls in Chromium: one page, which the game in arcade/ takes from act to act.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { PNG } from "pngjs";
import { heldOnGpu, launchBrowser, openPage, serve, untilDrawn } from "./browser.mjs";
import { beep, pngOf } from "./media.mjs";
import { folderOf } from "./program.mjs";

const ACTS = ["empty", "sprites", "effects", "scripted", "mistakes", "rebound", "walled", "shooter"];
const MARKUP = '<img src=x onerror="alert(1)"><b>Tom & Jerry</b>';
const [RED, GREEN, BLUE, WHITE, BLACK, YELLOW, GUTTER] = [0xff0000, 0x00ff00, 0x0000ff, 0xffffff, 0, 0xffff00, 0xff00ff];

/** The side camera shows 16 m by 10 of it. */
const VIEWPORT = { width: 400, height: 250 };
const pixelOf = (x, y) => [Math.floor(200 + 25 * x), Math.floor(125 - 25 * y)];

/** Frames of 4 pixels, 3 to a row, with a gutter round each that must never show. */
function sheetColor(x, y) {
  if (x % 5 === 0 || y % 5 === 0) return GUTTER;
  const quartered = y % 5 > 2 ? BLUE : x % 5 > 2 ? GREEN : RED;
  return [RED, GREEN, BLUE, WHITE, quartered][Math.floor(x / 5) + 3 * Math.floor(y / 5)];
}

const game = folderOf({
  "tandem.json": {
    ...{ name: "arcade", scene: "arcade", sounds: { beep: "beep.wav" }, script: "page.js" },
    images: { sheet: { file: "sheet.png", frameWidth: 4, frameHeight: 4, margin: 1, spacing: 1 }, stripe: "stripe.png", broken: "broken.png" },
  },
  "sheet.png": pngOf(16, 11, sheetColor),
  "stripe.png": pngOf(2, 2, (_, y) => (y === 1 ? YELLOW : undefined)),
  "broken.png": pngOf(2, 2, () => RED).subarray(0, 20),
  "beep.wav": beep(),
});
cpSync(join(import.meta.dirname, "arcade"), game, { recursive: true });

/** Runs in the page: notes each sound that starts, and stands in for a gamepad. */
function installDevices() {
  window.voices = [];
  const { start, stop, connect } = AudioBufferSourceNode.prototype;
  const next = new Map();
  AudioNode.prototype.connect = function (to) {
    next.set(this, to);
    return connect.call(this, to);
  };
  AudioBufferSourceNode.prototype.start = function () {
    window.voices.push((this.noted = { loop: this.loop, gain: next.get(this).gain.value, pan: next.get(next.get(this)).pan.value }));
    window.audio = this.context;
    start.call(this);
  };
  AudioBufferSourceNode.prototype.stop = function (when) {
    this.noted.isStopped = true;
    stop.call(this, when);
  };
  navigator.getGamepads = () => [null, window.pad ?? null];
}

const { url } = await serve({ after }, game);
const browser = await launchBrowser();
after(() => browser.close());
const page = await openPage({ after }, browser, url, { viewport: VIEWPORT, prepare: (opened) => opened.addInitScript(installDevices) });
await untilDrawn(page);
const fetchedAtFirst = [...page.requested];

const readout = (label) => page.locator(".readout", { hasText: label }).locator("dd").textContent();
const hints = () => page.locator("#controls li").allTextContents();
const untilNamed = (name, is = true) => page.waitForFunction((wanted) => Boolean(window.probe.named(wanted.name)) === wanted.is, { name, is });

function until(label, value) {
  const shows = (wanted) => [...document.querySelectorAll(".readout")].some(({ textContent }) => textContent === wanted);
  return page.waitForFunction(shows, `${label}${value}`);
}

async function goTo(act) {
  await page.keyboard.press(`Digit${ACTS.indexOf(act)}`);
  await until("act", ACTS.indexOf(act));
}

/** Does what should fire `count` shots, and waits until the room has counted them. */
async function shoot(count, work) {
  const before = Number(await readout("shots"));
  await work();
  await until("shots", before + count);
}

/** Gives a function from metres to the colour that is seen there. */
async function look() {
  const { data } = PNG.sync.read(await page.screenshot({ style: "#hud, #labels, #panels, #notices { opacity: 0 }" }));
  return (x, y) => data.readUIntBE(4 * (pixelOf(x, y)[1] * VIEWPORT.width + pixelOf(x, y)[0]), 3);
}

const memoryAtFirst = await heldOnGpu(page);

test("sprites show their frames, flips, tints and layers in the file's own colours, in few draw calls, and are freed", async () => {
  await goTo("sprites");
  await untilNamed("sprite sheet 1");
  await page.waitForFunction(() => window.probe.all("renderOrder", -100_000)[0]?.visible);
  const at = await look();
  const corners = (x) => [at(x - 0.9, 3.9), at(x + 0.9, 3.9), at(x - 0.9, 2.1), at(x + 0.9, 2.1)];
  assert.deepEqual([-6, -3, 0, 3, 6].map(corners), [
    [RED, GREEN, BLUE, BLUE],
    [GREEN, RED, BLUE, BLUE],
    [BLUE, BLUE, RED, GREEN],
    [RED, BLUE, GREEN, BLUE],
    [GREEN, BLUE, RED, BLUE],
  ]);
  assert.deepEqual([at(-6.06, 3.5), at(-5.94, 3.5)], [RED, GREEN], "an edge within the frame is blurred");
  assert.deepEqual([at(-6, 0), at(-4, 0), at(-2, 0), at(0, 0.9), at(0, -0.1), at(4, 0)], [0x804020, GREEN, BLUE, GREEN, BLACK, RED]);
  const acrossTiles = Array.from({ length: 70 }, (_, i) => at(-6 + i / 25, -3.9 + i / 40));
  assert.deepEqual([...new Set(acrossTiles)], [BLUE], "a seam or a gutter shows between tiles");
  assert.deepEqual([at(7.9, -3.75), at(-7.9, -4.9), at(7.9, -3.25)], [YELLOW, YELLOW, BLACK]);

  const frames = new Set([at(2, 0)]);
  while (frames.size < 2) frames.add((await look())(2, 0));
  assert.deepEqual(frames, new Set([RED, GREEN]));
  const { calls } = await page.evaluate(() => window.probe.renderer().info.render);
  assert.ok(calls <= 10, `${calls} draw calls for 600 tiles`);

  assert.equal(await page.locator(".bubble p").textContent(), MARKUP + MARKUP);
  assert.equal(await page.locator("#labels :is(img, b)").count(), 0);
  const bubble = await page.locator(".bubble p").boundingBox();
  assert.ok(bubble.x + bubble.width <= VIEWPORT.width, "the bubble leaves the screen");

  await goTo("empty");
  assert.deepEqual(await heldOnGpu(page), memoryAtFirst);
});

test("steady effects run while they are drawn, and one-off ones play once for each cue, from where they are", async () => {
  assert.deepEqual(fetchedAtFirst.filter((address) => /three|game\.js$/.test(address)), []);
  await goTo("effects");
  await page.waitForFunction(() => window.voices.length > 0 && window.probe.named("particles  100")?.children[0].count > 20);
  assert.equal((await look())(-4, 0), GREEN);
  await untilNamed("particles sheet 100", false);

  await shoot(1, () => page.keyboard.press("KeyQ"));
  assert.equal(await page.evaluate(() => window.probe.named("particles sheet 100").children[0].count), 7);
  const [loop, near, ...others] = await page.evaluate(() => window.voices);
  assert.deepEqual([loop, near.loop, near.gain, others], [{ loop: true, gain: 1, pan: 0 }, false, 0.25, []]);
  assert.ok(near.pan > 0.3);

  await page.getByRole("button", { name: "Mute" }).click();
  await page.waitForFunction(() => window.audio.state === "suspended");
  await shoot(1, () => page.keyboard.press("KeyQ"));
  await page.keyboard.press("m");
  await page.waitForFunction(() => window.audio.state === "running");
  // As with Caps Lock, or with Shift held to run.
  for (const state of ["suspended", "running"]) {
    await page.keyboard.press("Shift+M");
    await page.waitForFunction((wanted) => window.audio.state === wanted, state);
  }
  await goTo("empty");
  assert.deepEqual(await page.evaluate(() => window.voices.map(({ isStopped }) => isStopped ?? false)), [true, false]);
  await untilNamed("particles sheet 100", false);
  await untilNamed("particles  100", false);
  assert.deepEqual(await heldOnGpu(page), memoryAtFirst);
});

test("the game's script draws its own object and elements, which follow the view and go with it", async () => {
  await goTo("scripted");
  assert.equal(await page.locator(".custom").textContent(), MARKUP);
  const before = (await look())(3, 0);
  await shoot(1, () => page.keyboard.press("KeyQ"));
  assert.deepEqual(new Set([before, (await look())(3, 0)]), new Set([RED, GREEN]));
  await shoot(2, () => page.getByRole("button", { name: "Fire twice" }).click());

  await goTo("empty");
  assert.equal(await page.locator(".custom, #panels *").count(), 0);
  assert.deepEqual(await heldOnGpu(page), memoryAtFirst);
  assert.deepEqual(page.logged.filter((line) => line.startsWith("error")), []);
  assert.deepEqual(page.requested.filter((address) => !address.includes(new URL(url).host)), []);
});

test("the mouse fires and points, and losing the focus lets go of it and of the keys", async () => {
  assert.deepEqual(await hints(), ["AD Move", "Space Jump", "Click Fire"]);
  await page.mouse.move(...pixelOf(5, -2));
  await until("at", "5 -2 0");
  await page.mouse.down();
  await page.keyboard.down("KeyA");
  await until("held", "-1.0 fire");
  await page.evaluate(() => window.dispatchEvent(new Event("blur")));
  await until("held", "0.0");
  await page.mouse.up();
  await page.keyboard.up("KeyA");
});

test("a gamepad's stick leans and its buttons act, and the hints name them", async () => {
  const buttons = Array.from({ length: 16 }, (_, index) => ({ value: Number(index === 0 || index === 7) }));
  await page.evaluate((pad) => (window.pad = pad), { mapping: "standard", axes: [0.59, 0.02, 0, 0], buttons });
  await until("held", "0.5 fire jump");
  assert.deepEqual(await hints(), ["Left stick Move", "A Jump", "RT Fire"]);
  await page.evaluate(() => (window.pad = null));
  await until("held", "0.0");
});

test("one thumb holds the stick while another holds a button", async () => {
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", { id: 0, x: 170, y: 220 });
  await touch("touchMove", { id: 0, x: 120, y: 220 });
  await until("held", "-1.0");
  const { x, y } = await page.getByRole("button", { name: "Jump" }).boundingBox();
  await touch("touchStart", { id: 0, x: 120, y: 220 }, { id: 1, x: x + 30, y: y + 30 });
  await until("held", "-1.0 jump");
  assert.deepEqual(await hints(), []);
  await touch("touchEnd");
  await until("held", "0.0");
});

test("a binding takes over a key while it is drawn, and a button on the screen acts as a key does", async () => {
  await goTo("rebound");
  assert.deepEqual(await hints(), ["A→ Move", "D Hop", "Click Fire"]);
  await page.keyboard.down("KeyD");
  await until("held", "0.0 jump");
  await page.keyboard.up("KeyD");
  await shoot(1, () => page.getByRole("button", { name: MARKUP }).click());
  assert.deepEqual(await page.locator(".banner > *").allTextContents(), [MARKUP, MARKUP]);
  await goTo("empty");
  assert.deepEqual(await hints(), ["AD Move", "Space Jump", "Click Fire"]);
});

test("the follow camera comes in front of a wall, and a captured mouse turns it and points from its middle", async () => {
  await goTo("walled");
  await page.waitForFunction(() => Math.abs(window.probe.camera().position.z - 2.8) < 0.05);
  await goTo("shooter");
  await page.waitForFunction(() => /^at-?\d+ -20 -1$/.test(document.querySelector(".readout:last-child").textContent));
  const shots = await readout("shots");
  await page.mouse.click(300, 125);
  await page.waitForFunction(() => document.pointerLockElement);
  await page.evaluate(() => document.pointerLockElement.dispatchEvent(new PointerEvent("pointermove", { movementX: 400 })));
  await page.waitForFunction(() => Math.abs(window.probe.camera().rotation.y + 1) < 0.01);
  await goTo("empty");
  await page.waitForFunction(() => !document.pointerLockElement);
  assert.equal(await readout("shots"), shots);
});

test("a wrong name, a broken image and a script's mistake are each reported, and the game goes on", async () => {
  await goTo("mistakes");
  const notices = ["no image named 'shete'", "The image 'broken' could not be loaded from images/broken.png", "'Q', which is no key", "did you mean 'fire'?", "'faulty' failed: on purpose"];
  for (const text of notices) await page.locator(".notice", { hasText: text }).waitFor({ state: "attached" });
  await goTo("empty");
});
