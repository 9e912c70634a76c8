// Models, images and sounds.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { boxModel, Model } from "../e2e/gltf.mjs";
import { beep } from "../e2e/media.mjs";
import { folderOf, gameWith } from "../e2e/program.mjs";
import { capped, COSTLY, limit, play, times, withFileOf } from "./capped.mjs";

const box = boxModel();
const measureIn = (folder) => capped(["measure", join(folder, "model.gltf")]);
const measure = (gltf, files) => measureIn(folderOf({ "model.gltf": gltf, ...files }));
const listed = (count, file) => Object.fromEntries(times(count, (i) => [`n${i}`, file]));
const withBuffers = (buffers) => ({ ...box.gltf(), buffers: [...box.gltf().buffers, ...buffers] });

/** An accessor without a view holds zeros, and takes no room in the file. */
const zeros = (count, type = "VEC3", componentType = 5126) => ({ count, type, componentType });
const withAccessors = (accessors) => box.gltf({ accessors: [...box.json.accessors, ...accessors] });

/** A mesh of that many vertices, in one node. */
function blank(vertices, node = {}, accessors = []) {
  const more = { accessors: [zeros(vertices), ...accessors], meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }] };
  return new Model().add({ mesh: 0, ...node }).gltf({ ...more, buffers: [], extensionsUsed: Object.keys(node.extensions ?? {}) });
}

limit("models in a game", (n) => play({ "scene.json": { models: listed(n, "box.glb"), entities: [] }, "box.glb": box.glb() }), "at most # models", COSTLY);
limit("images and sounds in a game", (n) => {
  const game = gameWith({ "tandem.json": { name: "loud", scene: "row", sounds: listed(n, "beep.wav") }, "beep.wav": beep() });
  return capped(["simulate", "--game", game, "--steps", 1]);
}, "at most # images and sounds");
limit("the file of a model, side file, image, sound or script", (n) => {
  const sound = capped(["add", "asset", join(withFileOf(n, "long.wav"), "long.wav"), "--game", gameWith()]);
  const side = measureIn(withFileOf(n, "a.bin", { "model.gltf": box.gltf({ uri: "a.bin" }) }));
  const model = measureIn(withFileOf(n, "model.gltf"));
  assert.equal(new Set([sound, side, model].map(({ said }) => /larger than .*/.exec(said)?.[0])).size, 1);
  return model;
}, "larger than the limit of # MiB", COSTLY);
limit("side files that a model names", (n) => measure(withBuffers(times(n, () => ({ uri: "a.bin" }))), { "a.bin": "a" }), "more than # side files");
limit("a model's side files together", (n) => {
  return measureIn(withFileOf(Math.ceil(n / 8), "a.bin", { "model.gltf": withBuffers(times(8, () => ({ uri: "a.bin" }))) }));
}, "together pass the limit of # MiB", COSTLY);
limit("values in a model's JSON", (n) => measure(`[${"0,".repeat(n - 2)}0]`), "values, past the limit of #", COSTLY);
limit("a model's nodes, and the primitives of each one's mesh", (n) => {
  const [primitive] = box.json.meshes[0].primitives;
  const nodes = [...times(Math.floor(n / 500), () => ({ mesh: 0 })), ...times(n % 500, () => ({}))];
  return measure(box.gltf({ nodes, meshes: [{ primitives: times(499, () => primitive) }] }));
}, "nodes and primitives, past the limit of #", COSTLY);
limit("elements in one accessor", (n) => measure(withAccessors([zeros(n)])), "one accessor, past the limit of #");
limit("a model's accessors and compressed views, unpacked", (n) => measure(withAccessors([zeros(Math.ceil(n / 64), "MAT4")])), "unpacked data, past the limit of #", COSTLY);
limit("vertices in a model", (n) => measure(blank(n)), "vertices, past the limit of #", COSTLY);
limit("vertices, counting each GPU instance's", (n) => {
  const extensions = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 1 } } };
  return measure(blank(10_000, { extensions }, [zeros(Math.ceil(n / 10_000))]));
}, "with its instances, past the limit of #", COSTLY);
limit("triangles in a mesh collider", (n) => {
  return play({ "scene.json": { models: { land: { file: "land.gltf", mesh: true } }, entities: [] }, "land.gltf": blank(3 * n) });
}, "mesh collider, past the limit of #", COSTLY);
limit("a vertex or node from the model's origin, along each axis", (n) => measure(boxModel([0, 0, 0], [1, n, 1]).gltf()), "past the limit of #");

test("a compressed view is refused for the size that it claims", () => {
  const view = { buffer: 0, byteLength: 1, extensions: { EXT_meshopt_compression: { buffer: 0, byteLength: 1, count: 1 << 30, byteStride: 12, mode: "ATTRIBUTES" } } };
  assert.match(measure(box.gltf({ bufferViews: [view, view], extensionsUsed: ["EXT_meshopt_compression"] })).said, /unpacked data, past the limit/);
});
