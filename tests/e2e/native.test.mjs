// The SDL example on a virtual screen, in one room with a page in Chromium.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { PNG } from "pngjs";
import { launchBrowser, openPage, serve, untilDrawn } from "./browser.mjs";
import { folderOf, STREET } from "./program.mjs";
import { openScreen } from "./screen.mjs";

const EXAMPLE = join(STREET, "../../build/examples/street-sdl/street-sdl");
const { PICTURE } = process.env; // Where to keep what the window shows. That is how docs/images/street-sdl.png is made.
const SIZE = PICTURE ? { width: 900, height: 600 } : { width: 300, height: 380 };
const PATIENCE_MS = 120_000;

// As examples/street-sdl/paint.c projects the world.
const PIXELS_IN_A_METRE = SIZE.height / 19;
const LEAN = 0.55;

const BULB = { x: 0, y: 3.05, z: -4 };
const isCoat = (rgb) => ({ red, green, blue }) => Math.hypot(red - (rgb >> 16), green - ((rgb >> 8) & 255), blue - (rgb & 255)) < 12;
const [isRedCoat, isBlueCoat] = [isCoat(0xee6450), isCoat(0x4a86dc)];
const isShining = ({ red, green }) => red > 245 && green > 235;

/** Whether the window, which is centred on `focus`, has several such pixels within half a metre of where it shows `point`. */
function shows({ pixels }, focus, point, isWanted) {
  const x = SIZE.width / 2 + (point.x - focus.x) * PIXELS_IN_A_METRE;
  const y = SIZE.height / 2 + (point.z - focus.z - point.y * LEAN) * PIXELS_IN_A_METRE;
  return pixels.filter((pixel) => Math.hypot(pixel.x - x, pixel.y - y) < PIXELS_IN_A_METRE / 2 && isWanted(pixel)).length > 10;
}

function keepPicture({ pixels }, path) {
  const data = Buffer.from(pixels.flatMap(({ red, green, blue }) => [red, green, blue, 255]));
  writeFileSync(path, PNG.sync.write({ ...SIZE, data }, { colorType: 2 }));
}

test("keys walk the native player to the lamp, and the window and a page each show the other's player and the lit bulb", async (t) => {
  const [{ url }, screen, browser] = await Promise.all([serve(t, STREET, "--grace-seconds", "600"), openScreen(t, SIZE), launchBrowser()]);
  t.after(() => browser.close());
  // Mesa draws on the CPU here, and would take every core from Chromium.
  const env = { ...screen.env, LP_NUM_THREADS: "0", XDG_DATA_HOME: folderOf(), SDL_VIDEODRIVER: "x11" };
  const native = spawn(EXAMPLE, [`${url}?room=together`], { env, stdio: "inherit" });
  const exited = once(native, "exit");
  t.after(() => (native.kill("SIGKILL"), exited));
  const id = await screen.xdotool("search", "--sync", "--onlyvisible", "--name", "The street");
  await screen.xdotool("windowmove", id, 0, 0, "windowsize", id, SIZE.width, SIZE.height, "windowfocus", id);

  async function untilShown(what, isShown) {
    for (const deadline = Date.now() + PATIENCE_MS; !(await isShown(screen.look())); await pause(200)) {
      assert.ok(Date.now() < deadline && native.exitCode === null, `the window never showed ${what}`);
    }
  }
  const start = { x: 0, y: 0, z: 0 };
  await untilShown("its own player", (picture) => shows(picture, start, start, isRedCoat));
  assert.ok(!screen.look().pixels.some(isBlueCoat), "nobody else has come yet");
  assert.ok(!shows(screen.look(), start, BULB, isShining), "the lamp is out");

  // Frozen while the page loads, it leaves the CPU to Chromium, and must then catch up.
  native.kill("SIGSTOP");
  const page = await openPage(t, browser, `${url}?room=together`);
  await untilDrawn(page, "redWalker", "blueWalker");
  native.kill("SIGCONT");
  const placeOf = (model) => page.evaluate((name) => ({ ...window.probe.positionOf(window.probe.named(name)) }), model);
  const untilPage = (isSeen) => page.waitForFunction(isSeen, BULB, { polling: 100 });

  await screen.xdotool("keydown", "w");
  await untilPage(() => window.probe.positionOf(window.probe.named("redWalker")).z < -3);
  await screen.xdotool("keyup", "w");
  await untilPage((bulb) => window.probe.all("isPointLight").some((light) => light.intensity > 0 && window.probe.positionOf(light).distanceTo(bulb) < 0.01));

  await untilShown("the page's player and the lit bulb", async (picture) => {
    const [red, blue] = [await placeOf("redWalker"), await placeOf("blueWalker")];
    return shows(picture, red, blue, isBlueCoat) && shows(picture, red, BULB, isShining);
  });
  if (PICTURE) keepPicture(screen.look(), PICTURE);

  await screen.xdotool("key", "Escape");
  assert.deepEqual(await exited, [0, null]);
  await untilPage(() => !window.probe.named("redWalker"));
});
