// `tandem measure`, on files that are made here.
import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import { NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS, EXTMeshoptCompression, KHRDracoMeshCompression } from "@gltf-transform/extensions";
import { createEncoderModule } from "draco3d";
import { MeshoptEncoder } from "meshoptimizer";
import { PNG } from "pngjs";
import { boxCorners, boxModel, Model } from "./gltf.mjs";
import { folderOf, refusal, tandem } from "./program.mjs";

function measure(model, sideFiles = {}) {
  return JSON.parse(tandem(["measure", join(folderOf({ "model.glb": model, ...sideFiles }), "model.glb"), "--json"]).stdout);
}

function assertBounds({ min, max }, wanted) {
  assert.deepEqual([min, max].map((point) => point.map((value) => Math.round(value * 1000) / 1000 + 0)), wanted);
}

const PICTURE = PNG.sync.write(new PNG({ width: 4, height: 4 }));

test("a model is measured as stored, and its hull and parts are lifted", () => {
  const model = new Model();
  const lid = model.node({ name: "lid.001", translation: [0, 0.5, 0] });
  model.add({ name: "chest", mesh: model.box([-1, -2, -3], [1, 4, 3]), children: [lid] });
  const { hull, ...rest } = JSON.parse(tandem(["measure", join(folderOf({ "a.gltf": `\ufeff${JSON.stringify(model.gltf())}` }), "a.gltf")]).stdout);
  assert.deepEqual(hull.sort(), boxCorners([-1, 0, -3], [1, 6, 3]).sort());
  assert.deepEqual(rest, {
    min: [-1, -2, -3],
    max: [1, 4, 3],
    lift: 2,
    capsule: { radius: 1, height: 6 },
    parts: {
      chest: { position: [0, 2, 0], rotation: [0, 0, 0, 1] },
      "chest/lid.001": { position: [0, 2.5, 0], rotation: [0, 0, 0, 1] },
    },
  });
});

test("skinning, morph weights and instances are applied", () => {
  const model = new Model();
  const each = (row) => Array(8).fill(row);
  const skinning = { JOINTS_0: model.store(each([0, 0, 0, 0]), Uint16Array), WEIGHTS_0: model.store(each([1, 0, 0, 0])) };
  model.add({ translation: [10, 0, 0] });
  model.add({ mesh: model.box(undefined, undefined, { attributes: skinning }), skin: 0, translation: [0, -50, 0] });
  model.add({ mesh: model.box(undefined, undefined, { targets: [{ POSITION: model.store(each([0, 8, 0])) }], weights: [0.5] }) });
  const attributes = { TRANSLATION: model.store([[0, 0, -20], [0, 0, 30]]) };
  model.add({ mesh: model.box(), extensions: { EXT_mesh_gpu_instancing: { attributes } } });
  const glb = model.glb({ skins: [{ joints: [0] }], extensionsUsed: ["EXT_mesh_gpu_instancing"] });
  assertBounds(measure(glb), [[-1, -1, -21], [11, 5, 31]]);
});

test("Draco and meshopt geometry is decoded, and refused if it is damaged", async () => {
  await MeshoptEncoder.ready;
  const encoders = { "draco3d.encoder": await createEncoderModule(), "meshopt.encoder": MeshoptEncoder };
  const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies(encoders);
  for (const Compression of [KHRDracoMeshCompression, EXTMeshoptCompression]) {
    const document = await io.readBinary(new Uint8Array(boxModel([-1, -2, -3], [1, 0, -1]).glb()));
    document.createExtension(Compression).setRequired(true);
    const glb = Buffer.from(await io.writeBinary(document));
    assertBounds(measure(glb), [[-1, -2, -3], [1, 0, -1]]);
    glb.fill(0xff, glb.indexOf("BIN\0") + 4);
    assert.match(refusal(["measure", join(folderOf({ "bad.glb": glb }), "bad.glb")]), /^tandem: .*bad\.glb: it is damaged: .*\n$/);
  }
});

test("side files are found under the names that exporters write, and textures are not decoded", () => {
  const model = new Model();
  model.add({ mesh: model.box(undefined, undefined, { material: 0 }) });
  const gltf = model.gltf({
    uri: "100% cl%C3%A9s.bin",
    images: [{ uri: "Textures\\map.png" }, { uri: "data:image/ktx2;base64,AAAA" }],
    textures: [{ source: 0 }, { extensions: { KHR_texture_basisu: { source: 1 } } }],
    materials: [{ normalTexture: { index: 0 }, emissiveTexture: { index: 1 } }],
    extensionsUsed: ["KHR_texture_basisu", "VRMC_vrm"],
    extensionsRequired: ["KHR_texture_basisu", "VRMC_vrm"],
  });
  assertBounds(measure(gltf, { "100% clés.bin": model.bytes, "Textures/map.png": PICTURE }), [[-1, -1, -1], [1, 1, 1]]);
});

describe("a bad model exits 2, naming the file and the cause", () => {
  const box = boxModel();
  const withImage = box.glb({ images: [{ uri: "map.png" }] });
  const cases = [
    ["an empty file", "", /not a glTF 2 model/],
    ["a picture", PICTURE, /not a glTF 2 model/],
    ["JSON of another kind", { entities: [] }, /not a glTF 2 model\n/],
    ["a binary file cut short", box.glb().subarray(0, -9), /cut short/],
    ["a binary file cut within its header", box.glb().subarray(0, 10), /cut short/],
    ["glTF 1", box.gltf({ asset: { version: "1.0" } }), /is glTF 1\.0, which is not supported/],
    ["binary glTF 1", box.glb().fill(1, 4, 5), /is glTF 1, which is not supported/],
    ["an unknown extension", box.glb({ extensionsUsed: ["ACME_fur"], extensionsRequired: ["ACME_fur"] }), /requires the extension ACME_fur/],
    ["no geometry", { asset: { version: "2.0" } }, /no geometry/],
    ["a missing buffer", box.gltf({ uri: "gone.bin" }), /gone\.bin, which is missing/],
    ["a buffer cut short", box.gltf({ uri: "a.bin" }), /buffer 'a\.bin' is cut short: it has 5 of 168 bytes/, { "a.bin": "short" }],
    ["a missing image", withImage, /map\.png, which is missing/],
    ["an image cut short", withImage, /image 'map\.png' is cut short/, { "map.png": PICTURE.subarray(0, -6) }],
    ["a vertex that is not a number", boxModel([0, NaN, 0], [1, 1, 1]).glb(), /a vertex is not at a finite position/],
    ["a mesh that is not there", box.glb({ meshes: [] }), /it is damaged/],
    ["a node that is its own child", box.glb({ nodes: [{ mesh: 0, children: [0] }] }), /it is damaged/],
  ];
  for (const [name, content, cause, sideFiles] of cases) {
    test(name, () => {
      const message = refusal(["measure", join(folderOf({ "bad.glb": content, ...sideFiles }), "bad.glb")]);
      assert.match(message, /^tandem: .*bad\.glb.*\n$/);
      assert.match(message, cause);
    });
  }

  test("a missing file, and a folder", () => {
    const folder = folderOf();
    assert.match(refusal(["measure", join(folder, "gone.glb")]), /gone\.glb: No such file/);
    assert.match(refusal(["measure", folder]), /is not a file/);
  });
});
