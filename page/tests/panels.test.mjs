import assert from "node:assert/strict";
import { test } from "node:test";
import { parseNumber, scaleOf } from "../devtools/panels/numbers.ts";
import { Outline } from "../devtools/panels/outline.ts";

const entity = (id, more = {}) => ({ id: String(id), traits: [], ...more });
const everything = { has: () => true };
const sketch = (lines) => lines.map(({ branch, depth }) => `${"  ".repeat(depth)}${branch.name}`);

const TOWN = [
  entity(0),
  entity(1, { place: "square/lamps/0", traits: ["lamp"] }),
  entity(2, { place: "square" }),
  entity(3, { place: "well" }),
  entity(4, { prefab: "arrow" }),
  entity(5, { player: 1, traits: ["player"] }),
  entity(6, { player: 1 }),
  entity(7, { prefab: "hat", parent: "6" }),
];

test("entities stand under their place, their parent or their group, in whatever order they came", () => {
  assert.deepEqual(sketch(new Outline(TOWN).lines(everything, "")), [
    "World",
    "Players",
    "  Seat 1",
    "  Player 1",
    "    hat",
    "Spawned",
    "  arrow",
    "square",
    "  lamps",
    "    0",
    "well",
  ]);
});

test("a closed branch hides its children, unless a filter finds one by its trait, place or id", () => {
  const outline = new Outline(TOWN);
  assert.deepEqual(sketch(outline.lines(new Set(), "")), ["World", "Players", "Spawned", "square", "well"]);
  assert.deepEqual(sketch(outline.lines(new Set(), "lamp")), ["square", "  lamps", "    0"]);
  assert.deepEqual(sketch(outline.lines(new Set(), "#7")), ["Players", "  Player 1", "    hat"]);
});

test("entities that are each other's parents, and a very long chain of parents, are all listed", () => {
  const ring = [entity(1, { parent: "2" }), entity(2, { parent: "1" }), entity(3, { parent: "3" })];
  assert.equal(new Outline(ring).lines(everything, "").length, 4);
  const chain = Array.from({ length: 10_000 }, (_, i) => entity(i + 1, { parent: String(i + 2) }));
  assert.equal(new Outline(chain).lines(everything, "").length, 10_001);
});

test("a typed number is held to its range and its type, and keeps all 64 bits", () => {
  const radius = { kind: "f32", range: { minimum: 0.5, maximum: 10, step: 0.1 } };
  assert.deepEqual(["4", " 2,5 ", "99", "-1", "", "wide", "Infinity"].map((text) => parseNumber(text, radius)), [4, 2.5, 10, 0.5, undefined, undefined, undefined]);
  assert.deepEqual(["300", "-4", "2.6"].map((text) => parseNumber(text, { kind: "uint", bits: 8 })), [255, 0, 3]);
  assert.equal(parseNumber("-9007199254740993", { kind: "int", bits: 64 }), "-9007199254740993");
  assert.equal(parseNumber("1e30", { kind: "uint", bits: 64 }), "18446744073709551615");
});

test("a slider over a vast range reaches both ends, and gives the small values room", () => {
  const mass = scaleOf({ minimum: 0.001, maximum: 1e6, step: 0.5 }, false);
  assert.deepEqual([mass.valueAt(mass.min), mass.valueAt(mass.max)], [0.001, 1e6]);
  assert.ok(mass.positionOf(100) > 0.05 * mass.max);
  assert.equal(mass.valueAt(mass.positionOf(100)), 100);
});
