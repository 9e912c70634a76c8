// Decoders, instancing, parts and signs in Chromium, against the real server and the game in gallery/.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { colorsAt, heldOnGpu, launchBrowser, openPage, serve, untilDrawn } from "./browser.mjs";
import { folderOf, write } from "./program.mjs";

const EXHIBITS = ["plain", "draco", "meshopt", "ktx2", "vrm", "crowds", "deformed", "parts", "signs"];
const MARKUP = '<img src=x onerror="alert(1)"><b>Tom & Jerry</b>';

/** Where the two stands are, along x. */
const [LEFT, RIGHT] = [-3, 1];

const game = folderOf();
execFileSync(process.execPath, ["--import", "tsx", "gallery/make-models.ts", game], { cwd: import.meta.dirname });
const models = readdirSync(game).filter((file) => file.endsWith(".gltf")).map((file) => [basename(file, ".gltf"), file]);
write(join(game, "tandem.json"), { name: "gallery", scene: "gallery", models: Object.fromEntries(models) });
cpSync(join(import.meta.dirname, "gallery/src"), join(game, "src"), { recursive: true });

const { url } = await serve({ after }, game);
const browser = await launchBrowser();
after(() => browser.close());

/** Presses a key, and waits until the game's readout shows that it has seen it go down and up. */
async function press(page, key, readout) {
  const shows = (text) => page.waitForFunction((wanted) => document.querySelector("#topRight dd")?.textContent === wanted, text);
  await page.keyboard.down(key);
  await shows(key === "KeyF" ? `${readout} held` : readout);
  await page.keyboard.up(key);
  await shows(readout);
}

/** A new page with the exhibit open. It gains `nextAct`, and `memoryBefore`: what the GPU held without the exhibit. */
async function visit(t, name, ...drawn) {
  const exhibit = EXHIBITS.indexOf(name);
  const page = await openPage(t, browser, url);
  await untilDrawn(page);
  for (let next = 1; next <= exhibit; next++) await press(page, "KeyF", `${next}.0`);
  let act = 1;
  const memoryBefore = await heldOnGpu(page);
  await press(page, "KeyE", `${exhibit}.${act}`);
  await untilDrawn(page, ...drawn);
  return Object.assign(page, { memoryBefore, nextAct: () => press(page, "KeyF", `${exhibit}.${++act}`) });
}

/** What is seen at each [x, y], against the gallery's black wall. */
async function seenAt(page, ...points) {
  const colors = await colorsAt(page, points.map(([x, y]) => ({ x, y, z: 0 })));
  assert.deepEqual(page.logged.filter((line) => line.startsWith("error")), []);
  return colors.map(({ red, green }) => (green > red + 80 ? "green" : red > green + 80 ? "red" : "nothing"));
}

/** The decoders' files that the page fetched, without their digests. */
function decodersOf(page) {
  const names = page.requested.map((address) => /\/engine\/(\w+).*(\.\w+)$/.exec(address)?.slice(1).join(""));
  return names.filter((name) => /draco|meshopt|ktx2|basis|vrm/i.test(name)).sort();
}

test("a plain model fetches no decoder, and its mirrored node faces outward in a batch", async (t) => {
  const page = await visit(t, "plain", "pair");
  assert.deepEqual(await seenAt(page, [LEFT, 0.5], [LEFT + 1.5, 0.5], [LEFT, 1.3]), ["green", "green", "nothing"]);
  assert.deepEqual(decodersOf(page), []);
});

const DECODERS = {
  draco: ["DRACOLoader.js", "draco_decoder.wasm", "draco_wasm_wrapper.js"],
  meshopt: ["meshopt_decoder.js"],
  ktx2: ["KTX2Loader.js", "basis_transcoder.js", "basis_transcoder.wasm"],
  vrm: ["vrm.js"],
};

for (const [name, decoders] of Object.entries(DECODERS)) {
  test(`a ${name} model fetches its own decoder from the game's site and no other, stands on the ground, and is freed`, async (t) => {
    const page = await visit(t, name, name, ...(name === "ktx2" ? ["ktx2Twin"] : []));
    const seen = await seenAt(page, [LEFT, 0.15], [RIGHT, 0.85], [LEFT, -0.15], [RIGHT, 1.15]);
    assert.deepEqual(seen, ["green", "green", "nothing", "nothing"]);
    assert.deepEqual(decodersOf(page), decoders);
    assert.deepEqual(page.requested.filter((address) => !address.includes(new URL(url).host)), []);
    if (name === "vrm") assert.ok(await page.evaluate(() => window.probe.named("vrm").children[0].material.isMToonMaterial));
    if (name === "ktx2") await assertTextureIsShared(page);

    await page.nextAct();
    await page.nextAct();
    assert.deepEqual(await heldOnGpu(page), page.memoryBefore);
  });
}

async function assertTextureIsShared(page) {
  assert.equal(page.requested.filter((address) => address.endsWith("green.ktx2")).length, 1);
  assert.equal((await heldOnGpu(page)).textures, page.memoryBefore.textures + 1);
}

/** What the renderer's next frame draws, its shadows included. */
function nextFrame(page) {
  return page.evaluate(async () => {
    const { info } = window.probe.renderer();
    info.autoReset = false;
    info.reset();
    const first = info.render.frame;
    while (info.render.frame === first) await new Promise(requestAnimationFrame);
    return { calls: info.render.calls / (info.render.frame - first), copies: window.probe.named("stack").children[0].count };
  });
}

test("10,000 entities of one model, 100 with a glowing shape, take at most 20 draw calls, also as they move and go", async (t) => {
  const page = await visit(t, "crowds", "stack");
  const points = [LEFT, RIGHT].flatMap((x) => [0.5, 1.5, 2.5, 3.5].map((y) => [x, y]));
  const [low, high] = [["green", "red", "nothing", "nothing"], ["nothing", "nothing", "green", "red"]];
  for (const [copies, expected] of [[10_000, low], [9_999, high]]) {
    assert.deepEqual(await seenAt(page, ...points), [...expected, ...expected]);
    const frame = await nextFrame(page);
    assert.equal(frame.copies, copies);
    assert.ok(frame.calls <= 20, `${frame.calls} draw calls`);
    await page.nextAct();
  }
  assert.deepEqual(await heldOnGpu(page), page.memoryBefore);
});

test("a skin and a morph that a clip carries far from their rest bounds are still drawn, and then freed", async (t) => {
  const page = await visit(t, "deformed", "skinned", "morphed");
  assert.deepEqual(await seenAt(page, [LEFT, 0.5], [RIGHT, 0.5], [LEFT, 1.3]), ["green", "green", "nothing"]);
  await page.nextAct();
  await page.nextAct();
  assert.deepEqual(await heldOnGpu(page), page.memoryBefore);
});

test("parts are moved, painted and hidden in one copy alone, until they are erased", async (t) => {
  const page = await visit(t, "parts", "pair");
  const seenOf = (x) => seenAt(page, [x, 0.5], [x, 2.5], [x + 1.5, 0.5]);
  const untouched = ["green", "nothing", "green"];
  assert.deepEqual([await seenOf(LEFT), await seenOf(RIGHT)], [["nothing", "red", "nothing"], untouched]);
  await page.nextAct();
  assert.deepEqual(await seenOf(LEFT), untouched);
});

test("prompts, bars and readouts show their text as text, follow their views, and go with their entities", async (t) => {
  const page = await visit(t, "signs");
  const textsOf = (selector) => page.locator(selector).allTextContents();
  const fill = () => page.getByRole("meter").getAttribute("aria-valuenow");
  assert.deepEqual(await textsOf(".prompt p > *"), ["E", MARKUP]);
  assert.deepEqual(await textsOf("#topLeft .readout > *"), [MARKUP, MARKUP, "Coins", "1"]);
  assert.equal(await page.locator(":is(#labels, #hud) :is(img, b)").count(), 0);
  assert.equal(await fill(), "25");
  const [upper, lower] = await Promise.all([0, 1].map((i) => page.locator("#topLeft .readout").nth(i).boundingBox()));
  assert.ok(upper.y + upper.height <= lower.y && upper.x + upper.width <= page.viewportSize().width / 2);

  await page.nextAct();
  assert.deepEqual([await textsOf(".prompt kbd"), await textsOf("#topLeft dd"), await fill()], [["Space"], [MARKUP, "2"], "0"]);
  await page.nextAct();
  assert.equal(await page.locator(".prompt, .bar, #topLeft *").count(), 0);
});
