// The gravity example: its own tests, its maps in Tiled itself, and pages that play it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { launchBrowser, openPage, serve, startServer, untilDrawn } from "./browser.mjs";
import { folderOf, GRAVITY, readJson, refusal, replaceIn, simulate, tandem, write } from "./program.mjs";

const browser = await launchBrowser();
after(() => browser.close());

const runTiled = (program, ...args) => execFileSync(program, args, { env: { ...process.env, QT_QPA_PLATFORM: "offscreen" }, stdio: "pipe" });
const played = (scene) => Object.values(simulate(GRAVITY, ["--scene", scene, "--keys", "d", "--keys", "d", "--steps", 120]).entities).filter((entity) => !entity.scene);
const untilText = (page, text) => page.getByText(text).first().waitFor({ state: "attached" });

/** A zstd frame of one block that is stored as it is. */
function zstdStored(bytes) {
  const block = Buffer.from(Uint32Array.of((bytes.length << 3) | 1).buffer, 0, 3);
  return Buffer.concat([Buffer.of(0x28, 0xb5, 0x2f, 0xfd, 0, 0x58), block, bytes]);
}

test("it passes its own tests, and lint", () => {
  assert.match(tandem(["test", "--game", GRAVITY]).stdout, /^ok +two_players_finish_all_three_levels/m);
  tandem(["lint", "--game", GRAVITY]);
});

test("Tiled opens each level, and what it saves with any compression plays the same", () => {
  const folder = folderOf({ "old.tmx": "<map/>" });
  const [draft, saved] = [join(folder, "draft.tmj"), join(folder, "saved.json")];
  for (const [level, compression, pack] of [["doors", "zlib", deflateSync], ["turnabout", "gzip", gzipSync], ["delivery", "zstd", zstdStored]]) {
    runTiled("tiled", "--embed-tilesets", "--export-map", "json", join(GRAVITY, `scenes/${level}.tmj`), draft);
    // Tiled saves every layer in the form in which it found the last.
    const map = readJson(draft);
    const last = map.layers.findLast((layer) => layer.data);
    Object.assign(last, { encoding: "base64", compression, data: pack(Buffer.from(Uint32Array.from(last.data).buffer)).toString("base64") });
    write(draft, map);
    runTiled("tiled", "--export-map", "json", draft, saved);
    assert.equal(readJson(saved).layers[0].compression, compression);
    assert.deepEqual(played(saved), played(level));
  }
  assert.match(refusal(["simulate", "--game", GRAVITY, "--scene", join(folder, "old.tmx")]), /an XML map is not supported/);
});

test("a page draws flipped tiles and tile objects as Tiled does", async (t) => {
  const [width, height] = [16, 9];
  const data = Array.from({ length: width * height }, (_, i) => (i < 96 ? (i % 8) * 2 ** 29 + [10, 39, 56, 64][(i >> 3) % 4] : 0));
  const picture = (id, gid, rotation) => ({ id, gid, rotation, x: 48 * id, y: 128, width: 16, height: 16, visible: true });
  const layer = { x: 0, y: 0, opacity: 1, visible: true };
  const map = join(folderOf(), "flips.tmj");
  write(map, {
    ...{ type: "map", orientation: "orthogonal", width, height, tilewidth: 16, tileheight: 16 },
    properties: [{ name: "class", type: "string", value: "level" }],
    tilesets: [{ firstgid: 1, source: join(GRAVITY, "assets/tiles.tsj") }],
    layers: [
      { ...layer, type: "objectgroup", objects: [] },
      { ...layer, type: "tilelayer", width, height, data, offsety: 3 },
      { ...layer, type: "objectgroup", objects: [picture(1, 56, 0), picture(2, 56, 90), picture(3, 2 ** 31 + 64, 180), picture(4, 2 ** 30 + 10, 270)] },
    ],
  });
  runTiled("tmxrasterizer", "--no-smoothing", map, `${map}.png`);
  const wanted = PNG.sync.read(readFileSync(`${map}.png`));

  const { url } = await serve(t, GRAVITY, "--scene", map);
  const page = await openPage(t, browser, url, { viewport: { width: 16 * width, height: 16 * height } });
  await untilDrawn(page);
  await page.waitForFunction(() => window.probe.all("isGroup").some(({ name }) => /^sprite image\.\d+ 20$/.test(name)));
  const shown = PNG.sync.read(await page.screenshot({ style: "* { visibility: hidden !important } canvas { visibility: visible !important }" }));
  const opaque = Array.from({ length: shown.width * shown.height }, (_, i) => 4 * i).filter((at) => wanted.data[at + 3] === 255);
  const wrong = opaque.filter((at) => [0, 1, 2].some((part) => Math.abs(wanted.data[at + part] - shown.data[at + part]) > 8));
  assert.ok(opaque.length > 10_000);
  assert.equal(wrong.length, 0);
});

test("two pages finish the first level together", async (t) => {
  const { url } = await serve(t, GRAVITY);
  const sol = await openPage(t, browser, url);
  await untilText(sol, "Share the link");
  const pages = [sol, await openPage(t, browser, url)];
  for (const page of pages) {
    await untilDrawn(page, "sprite sol 5", "sprite luna 5");
    await page.keyboard.down("KeyD");
  }
  // Only the second level has this.
  await Promise.all(pages.map((page) => untilText(page, "0 / 8")));
  for (const page of pages) assert.deepEqual(page.logged.filter((line) => line.startsWith("error")), []);
});

test("dev reloads a map, and a tileset from outside the game", async (t) => {
  const game = folderOf();
  cpSync(GRAVITY, game, { recursive: true, preserveTimestamps: true });
  const [map, tileset] = [join(game, "scenes/doors.tmj"), join(folderOf(), "tiles.tsj")];
  write(tileset, { ...readJson(join(game, "assets/tiles.tsj")), image: join(game, "assets/tiles.png") });
  write(map, { ...readJson(map), tilesets: [{ firstgid: 1, source: tileset }] });
  const { url } = await startServer(t, "dev", game);
  const page = await openPage(t, browser, url);
  await untilText(page, "0 / 7");

  replaceIn(map, '"type":"gem"', '"type":""');
  await untilText(page, "0 / 6");
  replaceIn(tileset, '"margin":0', '"margin":0,"transparentcolor":"#ff00ff"');
  await untilText(page, "a transparent colour is not supported");
});
