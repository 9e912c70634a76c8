// The page's rows of docs/limits.md.
import assert from "node:assert/strict";
import { register } from "node:module";
import { test } from "node:test";
import { Group, Matrix4 } from "three";
import { figureOf } from "../../tests/limits/page.mjs";
import { Batches } from "../src/draw/batch.ts";
import { Library } from "../src/draw/library.ts";
import { partsOf } from "../src/models/parts.ts";
import { Speakers } from "../src/sound/speakers.ts";

// Only the bundler reads shaders, and nothing here is drawn.
const emptyShaders = `export const load = (url, context, next) => /[?&]raw/.test(url) ? { format: "module", source: "export default ''", shortCircuit: true } : next(url, context)`;
register(`data:text/javascript,${encodeURIComponent(emptyShaders)}`);
const { Particles } = await import("../src/draw/particles.ts");

const named = (name) => Object.assign(new Group(), { userData: { name } });

test("nodes that can be parts", ({ name }) => {
  const most = figureOf(name);
  const model = new Group().add(named("top").add(named("deep")));
  while (model.children.length < most - 1) model.add(named(`n${model.children.length}`));
  assert.ok(partsOf(model).has("top/deep"));
  model.add(named("one more"));
  assert.deepEqual([partsOf(model).size, partsOf(model).has("top/deep")], [most, false]);
});

test("a part's path", ({ name }) => {
  const fitting = "a".repeat(figureOf(name) - "top/".length);
  const model = new Group().add(named("top").add(named(fitting), named(`${fitting}a`)));
  assert.deepEqual([...partsOf(model).keys()], ["top", `top/${fitting}`]);
});

test("particles on a screen", ({ name }) => {
  const batches = new Batches();
  const particles = new Particles(new Group(), new Library({ word: "image", rows: () => [] }, assert.fail), batches);
  const props = { image: "", layer: 0, area: [0, 0, 0], position: [0, 0, 0], velocity: [0, 0, 0], spread: 0, seconds: 1, color: "#ffffff", endColor: "#ffffff" };
  const aliveAfter = (count) => {
    particles.burst({ ...props, count }, new Matrix4());
    batches.flush();
    return batches.root.getObjectByProperty("isMesh", true).count;
  };
  assert.deepEqual([aliveAfter(figureOf(name) - 1), aliveAfter(2)], [figureOf(name) - 1, figureOf(name)]);
});

test("sounds that are playing", ({ name }) => {
  const made = [];
  class Node extends EventTarget {
    constructor() {
      super();
      made.push(this);
    }
    connect = (to) => to;
    disconnect() {}
    resume() {}
  }
  const kinds = ["AudioContext", "DynamicsCompressorNode", "AudioBufferSourceNode", "GainNode", "StereoPannerNode"];
  Object.assign(globalThis, { document: new EventTarget() }, Object.fromEntries(kinds.map((kind) => [kind, Node])));
  const speakers = new Speakers();
  speakers.open();
  const plays = (loops) => Boolean(speakers.createVoice({}, loops));
  for (let i = 0; i < figureOf(name); i++) assert.ok(plays(false));
  assert.ok(!plays(false));
  made.at(-3).dispatchEvent(new Event("ended"));
  assert.deepEqual([plays(false), plays(false), plays(true)], [true, false, true]);
});
