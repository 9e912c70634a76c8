// Each kind of file that users edit, as their editors and shells save it.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { cpSync, renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { boxModel } from "./gltf.mjs";
import { pngOf } from "./media.mjs";
import { folderOf, refusal, simulate, SPECIMENS, tandem, write } from "./program.mjs";
import { connect, play, serveGame, until } from "./sockets.mjs";

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const SHEET = { name: "set", image: "sheet.png", imagewidth: 1, imageheight: 1, tilewidth: 1, tileheight: 1, tilecount: 1 };
const MAP = { type: "map", width: 2, height: 1, tilewidth: 1, tileheight: 1, tilesets: [{ firstgid: 1, source: "set.tsj" }] };
const FILES = {
  "tandem.json": json({ name: "café", scene: "yard", models: { hut: "hut.gltf" }, mods: { bell: "bell" } }),
  "scenes/yard.json": json({ entities: [{ key: "é", model: "hut", collider: { shape: "hull" } }, { scene: "cave" }, { scene: "shed" }] }),
  "scenes/cave.tmj": json({ ...MAP, layers: [{ type: "tilelayer", width: 2, height: 1, data: [0, 1] }] }),
  "scenes/set.tsj": json(SHEET),
  "hut.gltf": json(boxModel().gltf()),
  "bell/mod.json": json({ name: "bell", archetypes: { bell: {} } }),
  "src/shed.h": '#pragma once\n#include <tandem/tandem.h>\n#define DOOR \\\n    "pörte"\n',
  "src/game.c": `#include "shed.h"
static void shed(td_scene *s) { TD_ENTITY(s, .key = DOOR) {} }
TD_GAME(b) { TD_USE_PLUGIN(b, td_physics_plugin); TD_SCENE(b, shed); }\n`,
  "token.key": "a key of more than thirty-two bytes\n",
};

const game = folderOf({ ...FILES, "scenes/sheet.png": pngOf(1, 1, () => 0), "bell/mod.wasm": "none" });
const mint = (folder) => ["token", "--key", join(folder, "token.key"), "--id", "a"];

function outcomeOf(folder) {
  const { entities, mods } = simulate(folder, ["--steps", 1]);
  return { entities, mods };
}

/** A copy of the game, with its builds, in which those files are saved another way. */
function resaved(save, names = Object.keys(FILES)) {
  const folder = folderOf();
  cpSync(game, folder, { recursive: true });
  for (const name of names) write(join(folder, name), save(FILES[name]));
  return folder;
}

const plain = outcomeOf(game);

for (const [how, save] of [
  ["with a byte-order mark, CRLF and blank lines at the end", (text) => `\uFEFF${text}\n\n`.replaceAll("\n", "\r\n")],
  ["with tabs, and no line end at the end", (text) => text.replace(/^ +/gm, "\t").trimEnd()],
]) {
  test(`files ${how} read like clean ones`, () => {
    const folder = resaved(save);
    assert.deepEqual(Object.values(plain.entities).map(({ place }) => place.path).sort(), ["1", "1/layer1@1,0", "2", "2/pörte", "é"]);
    assert.deepEqual(outcomeOf(folder), plain);
    const [, body, signature] = /(.*)\.(.*)/.exec(tandem(mint(folder)).stdout);
    assert.equal(signature, createHmac("sha256", FILES["token.key"].trim()).update(body).digest("base64url"));
  });
}

test("a file in UTF-16 is named, with what to do", () => {
  const littleEndian = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
  for (const [i, name] of Object.keys(FILES).entries()) {
    const folder = resaved((text) => (i % 2 ? littleEndian(text).swap16() : littleEndian(text)), [name]);
    assert.match(refusal(name === "token.key" ? mint(folder) : ["simulate", "--game", folder]), new RegExp(`${name}.* save .*as UTF-8`));
  }
});

test("a slip in a .gltf file is given its line", () => {
  const folder = resaved((text) => text.replace('"2.0"', '"2.0",'), ["hut.gltf"]);
  assert.match(refusal(["measure", join(folder, "hut.gltf")]), /hut\.gltf:3:\d+: JSON has no comma after the last item/);
});

test("a scene's ending may be in capitals", () => {
  const folder = resaved(String, []);
  for (const [from, to] of [["yard.json", "yard.JSON"], ["cave.tmj", "cave.TMJ"]]) renameSync(join(folder, "scenes", from), join(folder, "scenes", to));
  assert.deepEqual(outcomeOf(folder), plain);
});

test("a space that ends a key's file is named when a token is refused", async (t) => {
  const server = await serveGame(t, SPECIMENS, "--token-key", join(folderOf({ key: FILES["token.key"].replace("\n", " \r\n") }), "key"));
  const player = await play(t, server, await connect(server), { token: tandem(mint(game)).stdout.trim() });
  await until(player.refusal);
  assert.match(player.refusal(), /key, whose file ends in a stray space/);
});
