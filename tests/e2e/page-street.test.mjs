// The street in Chromium, against the real server.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { colorsAt, launchBrowser, openPage, serve, untilDrawn } from "./browser.mjs";
import { STREET } from "./program.mjs";

const BULB = { x: 0, y: 3.05, z: -4 };
const HOLD_MS = 3000;

const browser = await launchBrowser();
after(() => browser.close());

const positionOf = (page, model) => page.evaluate((name) => window.probe.positionOf(window.probe.named(name)), model);

function untilBetween(page, model, axis, [low, high]) {
  const isBetween = (wanted) => {
    const at = window.probe.positionOf(window.probe.named(wanted.model))[wanted.axis];
    return at > wanted.low && at < wanted.high;
  };
  return page.waitForFunction(isBetween, { model, axis, low, high });
}

/** Waits until a light in the bulb's place is on, or off. */
function untilBulb(page, isLit) {
  const agrees = ({ bulb, isLit }) => {
    const atBulb = (object) => window.probe.positionOf(object).distanceTo(bulb) < 0.01;
    const shines = window.probe.all("isPointLight").some((light) => atBulb(light) && light.intensity > 0);
    return shines === isLit;
  };
  return page.waitForFunction(agrees, { bulb: BULB, isLit });
}

async function assertBulbLooks(page, isLit) {
  const [color] = await colorsAt(page, [BULB]);
  assert.equal(color.red > 240 && color.green > 230, isLit, JSON.stringify(color));
}

const shaderIds = (page) => page.evaluate(() => window.probe.renderer().info.programs.map(({ id }) => id));

test("two players see one of them walk to the lamp, and its bulb light and go out after its hold", async (t) => {
  const { url } = await serve(t, STREET, "--grace-seconds", "0");
  const walker = await openPage(t, browser, url);
  await untilDrawn(walker, "redWalker");
  const watcher = await openPage(t, browser, url);
  const both = (check) => Promise.all([walker, watcher].map(check));

  await both((page) => untilDrawn(page, "redWalker", "blueWalker", "tower"));
  await both((page) => untilBetween(page, "redWalker", "z", [-0.01, 0.01]));
  await both((page) => untilBulb(page, false));
  await both((page) => assertBulbLooks(page, false));
  const shaders = await both(shaderIds);

  await walker.keyboard.down("KeyW");
  await both((page) => untilBetween(page, "redWalker", "z", [-4, -3]));
  await walker.keyboard.up("KeyW");
  await both((page) => untilBulb(page, true));
  await both((page) => assertBulbLooks(page, true));

  const leaving = performance.now();
  await walker.keyboard.down("ArrowDown");
  await both((page) => untilBetween(page, "redWalker", "z", [-1.5, 20]));
  await walker.keyboard.up("ArrowDown");
  for (const out of await both((page) => untilBulb(page, false).then(() => performance.now()))) {
    assert.ok(out - leaving > HOLD_MS, `it went out ${out - leaving} ms after the player set off`);
  }
  await both((page) => assertBulbLooks(page, false));

  assert.deepEqual(await both(shaderIds), shaders, "the lamp made the page compile a shader");
  for (const page of [walker, watcher]) {
    assert.ok(Math.abs((await positionOf(page, "blueWalker")).z) < 0.01, "the other player moved");
    assert.deepEqual(page.logged.filter((line) => line.startsWith("error")), []);
    const hosts = page.requested.map((address) => new URL(address.replace(/^blob:/, "")).host);
    assert.deepEqual([...new Set(hosts)], [new URL(url).host]);
  }

  await walker.close();
  await watcher.waitForFunction(() => !window.probe.named("redWalker"));
});

test("dragging turns the camera, and the character then runs that way with its legs swinging", async (t) => {
  const { url } = await serve(t, STREET);
  const page = await openPage(t, browser, url);
  await untilDrawn(page, "redWalker");

  await page.mouse.move(20, 100);
  await page.mouse.down();
  await page.mouse.move(280, 100);
  await page.mouse.up();
  await page.waitForFunction(() => window.probe.camera().getWorldDirection(window.probe.camera().up.clone()).x > 0.9);

  await page.keyboard.down("KeyW");
  await page.waitForFunction(() => {
    const walker = window.probe.named("redWalker");
    const skin = walker.getObjectByProperty("isSkinnedMesh", true);
    const leg = skin.skeleton.getBoneByName("leftLeg");
    return leg === walker.getObjectByName("leftLeg") && Math.abs(leg.rotation.x) > 0.3 && skin.matrixWorld.elements[12] > 0.5;
  });
  await untilBetween(page, "redWalker", "x", [3, 20]);
  const { x, z } = await positionOf(page, "redWalker");
  assert.ok(Math.abs(z) < x / 2, `it ran to ${x}, ${z}`);
});
