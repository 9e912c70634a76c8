// Tiled maps.
import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { pngOf } from "../e2e/media.mjs";
import { COSTLY, limit, play, times } from "./capped.mjs";

const SHEET = { firstgid: 1, image: "sheet.png", imagewidth: 1, imageheight: 1, tilewidth: 1, tileheight: 1, tilecount: 1 << 20 };
const IMAGES = { "sheet.png": pngOf(1, 1, () => 0) };
const PASSABLE = { properties: [{ name: "solid", type: "bool", value: false }] };

const mapOf = (more) => ({ type: "map", width: 1, height: 1, tilewidth: 1, tileheight: 1, tilesets: [SHEET], layers: [], ...more });
const playMap = (more) => play({ "map.tmj": mapOf(more), ...IMAGES });
const playObjects = (objects, more) => playMap({ layers: [{ type: "objectgroup", objects }], ...more });

/** A map of one row. */
function rowOf(cells, more) {
  const data = deflateSync(cells, { level: 1 }).toString("base64");
  return { width: cells.length, layers: [{ type: "tilelayer", width: cells.length, height: 1, encoding: "base64", compression: "zlib", data, ...more }] };
}

const filled = (count, tileAt) => Uint32Array.from({ length: count }, (_, i) => tileAt(i));

limit("cells in all of a map's layers", (n) => {
  const { width, layers } = rowOf(new Uint32Array(Math.ceil(n / 2)));
  return playMap({ width, layers: [...layers, ...layers] });
}, "at most # cells");
limit("tiles that a map draws", (n) => playMap(rowOf(filled(n, () => 1), PASSABLE)), "at most # tiles");
limit("different tiles in a layer", (n) => playMap(rowOf(filled(n, (i) => i + 1), { ...PASSABLE, visible: false })), "at most # different tiles");
limit("separate runs of solid tiles in a layer", (n) => playMap(rowOf(filled(2 * n, (i) => i % 2), { visible: false })), "at most # separate runs", COSTLY);
limit("layers in a map", (n) => playMap({ layers: times(n, () => ({ type: "group" })) }), "at most # layers");
limit("tilesets in a map", (n) => playMap({ tilesets: times(n, (i) => ({ ...SHEET, firstgid: i + 1 })) }), "at most # tilesets");
limit("properties of one thing in a map", (n) => playMap({ properties: times(n, (i) => ({ name: `_${i}`, value: i })) }), "at most # properties");
limit("a map's properties in memory, with a tile's for each object that has it", (n) => {
  const tiles = [{ id: 0, type: "sign", properties: [{ name: "text", value: "a".repeat(2 ** 15) }] }];
  const objects = times(Math.ceil(n / 2 ** 15), (i) => ({ id: i + 1, gid: 1, x: 0, y: 0, properties: [{ name: "text", value: "" }] }));
  return playObjects(objects, { tilesets: [{ ...SHEET, tiles }] });
}, "properties pass the limit of # MiB", COSTLY);
limit("rectangles in a tile's collision", (n) => {
  const tiles = [{ id: 0, objectgroup: { objects: times(n, (i) => ({ x: 2 * i, y: 0, width: 1, height: 1 })) } }];
  return playMap({ ...rowOf(Uint32Array.of(1)), tilesets: [{ ...SHEET, tiles }] });
}, "at most # rectangles");
limit("a tile's width or height", (tilewidth) => playMap({ tilewidth }), "range of 1 to #");
limit("an object's position or size, and a layer's offset", (x) => playObjects([{ id: 1, x, y: 0, point: true }]), "x is 1e.09, outside its range");
limit("tiles that a scene's maps draw together", (n) => play({
  "scene.json": { entities: [...times(Math.floor(n / 1000), () => ({ scene: "many.tmj" })), ...times(n % 1000, () => ({ scene: "one.tmj" }))] },
  "many.tmj": mapOf(rowOf(filled(1000, () => 1), PASSABLE)),
  "one.tmj": mapOf(rowOf(Uint32Array.of(1), PASSABLE)),
  ...IMAGES,
}, "--room", "--keys", "w"), "more than # tiles", COSTLY);

test("data that would unpack to more than its layer holds is not unpacked", () => {
  // A zstd frame of blocks that each repeat one byte 128 Ki times: 4 GiB in all.
  const block = (isLast) => [2 | isLast, 0, 16, 0];
  const data = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, ...times(2 ** 15, (i) => block(i === 2 ** 15 - 1)).flat()]).toString("base64");
  assert.match(playMap(rowOf(Uint32Array.of(0), { compression: "zstd", data })).said, /not zstd data for the layer's 1 tiles/);
  assert.match(playMap({ ...rowOf(new Uint32Array(1 << 20), { width: 1 }), width: 1 }).said, /not zlib data for the layer's 1 tiles/);
});

test("a tileset that a map names over and over counts each time", () => {
  const tilesets = times(256, (i) => ({ firstgid: i + 1, source: "set.tsj" }));
  const { said } = play({ "map.tmj": mapOf({ tilesets }), "set.tsj": JSON.stringify(SHEET).padEnd(1 << 20), ...IMAGES });
  assert.match(said, /set\.tsj.*its tilesets pass the limit/);
});
