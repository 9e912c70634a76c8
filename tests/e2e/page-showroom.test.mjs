// Models, text and errors in Chromium, against the real server and the game in showroom/.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { PNG } from "pngjs";
import { colorsAt, launchBrowser, openPage, serve, stopReasonOf, untilDrawn } from "./browser.mjs";
import { folderOf, write } from "./program.mjs";

/** A square 2 m wide, stored 3 m underground. Its texture is magenta on the left and green on the right. */
function posterFiles() {
  const corners = Float32Array.of(-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0);
  const geometry = Buffer.from(Float32Array.of(...corners, 0, 1, 1, 1, 0, 0, 1, 0).buffer);
  const floats = { bufferView: 0, componentType: 5126, count: 4 };
  return {
    "poster.bin": geometry,
    "textures/two colours.png": PNG.sync.write({ width: 2, height: 1, data: Buffer.of(255, 0, 255, 255, 0, 255, 0, 255) }),
    "poster.gltf": {
      asset: { version: "2.0" },
      scenes: [{ nodes: [0] }],
      nodes: [{ mesh: 0, translation: [0, -2, 0] }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, mode: 5, material: 0 }] }],
      materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0 } }],
      textures: [{ source: 0 }],
      images: [{ uri: "textures/two%20colours.png" }],
      accessors: [{ ...floats, type: "VEC3", min: [-1, -1, 0], max: [1, 1, 0] }, { ...floats, type: "VEC2", byteOffset: 48 }],
      bufferViews: [{ buffer: 0, byteLength: geometry.length }],
      buffers: [{ uri: "poster.bin", byteLength: geometry.length }],
    },
  };
}

const game = folderOf(posterFiles());
cpSync(join(import.meta.dirname, "showroom/src"), join(game, "src"), { recursive: true });
write(join(game, "tandem.json"), { name: "showroom", scene: "showroom", models: { poster: "poster.gltf" }, room: { maxPlayers: 1 } });

const browser = await launchBrowser();
after(() => browser.close());

async function visit(t, options, ...flags) {
  const server = await serve(t, game, ...flags);
  return { server, page: await openPage(t, browser, server.url, options) };
}

const without = (file) => ({ prepare: (page) => page.route(`**/${file}`, (route) => route.fulfill({ status: 404 })) });
const noticeOf = (page) => page.locator(".notice p").innerText();

test("a model with an external texture stands on the ground, textured, and its copies share one geometry", async (t) => {
  const { page } = await visit(t);
  await untilDrawn(page, "poster");
  const batch = await page.evaluate(() =>
    window.probe.named("poster").children.map(({ count, geometry, instanceMatrix }) => ({
      count,
      heights: [0, 1, 2, 3].map((corner) => geometry.attributes.position.getY(corner) + instanceMatrix.array[13]),
    })),
  );
  assert.deepEqual(batch, [{ count: 2, heights: [0, 0, 2, 2] }]);

  const [left, right] = await colorsAt(page, [{ x: 2, y: 1, z: -3 }, { x: 3, y: 1, z: -3 }]);
  assert.ok(Math.min(left.red, left.blue) > left.green + 80, `not magenta: ${JSON.stringify(left)}`);
  assert.ok(right.green > Math.max(right.red, right.blue) + 80, `not green: ${JSON.stringify(right)}`);
  assert.equal(page.requested.filter((url) => url.endsWith("poster.gltf")).length, 1);
});

test("an entity's label and children are drawn while its model still loads", async (t) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const { page } = await visit(t, { prepare: (page) => page.route("**/poster.bin", (route) => held.then(() => route.continue())) });
  await untilDrawn(page, "shape cone 1 solid");
  assert.deepEqual([await page.locator(".label").count(), await page.evaluate(() => Boolean(window.probe.named("poster")))], [2, false]);
  release();
  await untilDrawn(page, "poster");
});

test("destroyed entities take their labels, geometry and texture with them", async (t) => {
  const { page } = await visit(t);
  await untilDrawn(page, "poster");
  await page.screenshot();
  const heldOnGpu = () => page.evaluate(() => window.probe.renderer().info.memory);
  const before = await heldOnGpu();
  assert.equal(await page.locator(".label").count(), 2);

  await page.keyboard.press("KeyF");
  await page.waitForFunction(() => !window.probe.named("poster"));
  assert.deepEqual(await heldOnGpu(), { geometries: before.geometries - 2, textures: before.textures - 1 });
  assert.equal(await page.locator(".label").count(), 0);
});

test("markup in a label stays text", async (t) => {
  const { page } = await visit(t);
  assert.equal(await page.locator(".label").first().innerText(), '<img src=x onerror="alert(1)"><b>Tom & Jerry</b>');
  assert.equal(await page.locator(".label *").count(), 0);
});

test("a missing model is named in a notice, and the game goes on", async (t) => {
  const { page } = await visit(t, without("poster.gltf"));
  assert.match(await noticeOf(page), /model 'poster' could not be loaded from \S*poster\.gltf.*404/);
  await untilDrawn(page);
  await page.keyboard.down("KeyW");
  await page.waitForFunction(() => window.probe.camera().position.z < 4);
});

test("a model that names another site's texture is drawn without it", async (t) => {
  const elsewhere = await serve(t, game);
  const images = [{ uri: new URL("texture.png", elsewhere.url).href }];
  let wasAsked = false;
  const prepare = async (page) => {
    await page.route("**/poster.gltf", (route) => route.fulfill({ json: { ...posterFiles()["poster.gltf"], images } }));
    await page.route(images[0].uri, (route) => ((wasAsked = true), route.abort()));
  };
  const { page } = await visit(t, { prepare });
  assert.match(await noticeOf(page), /model 'poster' is drawn without \S*texture\.png/);
  await untilDrawn(page, "poster");
  assert.equal(wasAsked, false);
});

test("a game's printf reaches the console a line at a time, and its crash is shown", async (t) => {
  const { page } = await visit(t);
  await untilDrawn(page);
  const printed = page.waitForEvent("console", (message) => message.type() === "log");
  await page.keyboard.down("KeyE");
  assert.equal((await printed).text(), "player 1 says grüezi");
  await page.keyboard.down("Space");
  assert.match(await stopReasonOf(page), /The game crashed/);
});

test("a scene that the page cannot mount shows its error", async (t) => {
  const { page } = await visit(t, {}, "--scene", "broken");
  assert.match(await noticeOf(page), /game\.c:\d+.*'twin'/);
});

test("a player whom a full room refuses is told why, and can join again once there is a place", async (t) => {
  const { server, page: first } = await visit(t, {}, "--grace-seconds", "0");
  await untilDrawn(first);
  const second = await openPage(t, browser, server.url);
  assert.match(await stopReasonOf(second), /Could not join\s+the room is full/);
  await first.close();
  await Promise.all([second.waitForEvent("load"), second.getByRole("button", { name: "Join again" }).click()]);
  await untilDrawn(second, "poster");
});

test("a page whose server stops says so", async (t) => {
  const { server, page } = await visit(t);
  await untilDrawn(page);
  await server.stop();
  await page.getByText("the server is stopping").waitFor();
});

test("a page without its module says what it could not fetch", async (t) => {
  const { page } = await visit(t, without("game.wasm"));
  assert.match(await stopReasonOf(page), /could not start\s+game\.wasm could not be fetched.*404/);
});
