// Writes the gallery's models into the folder that its argument names.
// Each is made of green squares 1 m wide, stored 3 m underground, that face +z and cannot be seen from behind.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Accessor, Document, Format, type GLTF, type Node, NodeIO, type TypedArray } from "@gltf-transform/core";
import { ALL_EXTENSIONS, EXTMeshoptCompression, KHRDracoMeshCompression, KHRMeshQuantization, KHRTextureBasisu } from "@gltf-transform/extensions";
import { createEncoderModule } from "draco3d";
import { createDefaultContainer, KHR_DF_MODEL_UASTC, KHR_DF_TRANSFER_SRGB, write as writeKtx } from "ktx-parse";
import { MeshoptEncoder } from "meshoptimizer";
import { Matrix4 } from "three";

const CORNERS = [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0];
const DEPTH = 3;

class Fixture {
  readonly document = new Document();
  readonly scene = this.document.createScene();
  readonly material = this.document.createMaterial().setBaseColorFactor([0, 1, 0, 1]).setMetallicFactor(0);
  private readonly buffer = this.document.createBuffer();
  readonly square = this.document
    .createPrimitive()
    .setMaterial(this.material)
    .setIndices(this.store("SCALAR", Uint16Array.of(0, 1, 2, 2, 1, 3)))
    .setAttribute("POSITION", this.store("VEC3", Float32Array.from(CORNERS)))
    .setAttribute("NORMAL", this.atEachCorner("VEC3", [0, 0, 1]));
  readonly mesh = this.document.createMesh().addPrimitive(this.square);
  readonly body = this.addSquare("body", -0.5);

  store(type: GLTF.AccessorType, values: TypedArray): Accessor {
    return this.document.createAccessor("", this.buffer).setType(type).setArray(values);
  }

  atEachCorner(type: GLTF.AccessorType, value: number[]): Accessor {
    return this.store(type, Float32Array.from([value, value, value, value].flat()));
  }

  addSquare(name: string, x: number): Node {
    const node = this.document.createNode(name).setMesh(this.mesh).setTranslation([x, -DEPTH, 0]);
    this.scene.addChild(node);
    return node;
  }

  /** Its colour then comes from the image alone. */
  paintWith(image: Uint8Array, mimeType: string, uri: string): void {
    const texture = this.document.createTexture().setImage(image).setMimeType(mimeType).setURI(uri);
    this.material.setBaseColorFactor([1, 1, 1, 1]).setBaseColorTexture(texture);
    this.square.setAttribute("TEXCOORD_0", this.atEachCorner("VEC2", [0.5, 0.5]));
  }

  /** Adds a clip that holds one value. */
  hold(clip: string, node: Node, path: "translation" | "weights", value: number[]): void {
    const output = this.store(path === "weights" ? "SCALAR" : "VEC3", Float32Array.of(...value, ...value));
    const sampler = this.document.createAnimationSampler().setInput(this.store("SCALAR", Float32Array.of(0, 1))).setOutput(output);
    const channel = this.document.createAnimationChannel().setTargetNode(node).setTargetPath(path).setSampler(sampler);
    this.document.createAnimation(clip).addSampler(sampler).addChannel(channel);
  }
}

/** 4 by 4 pixels of green, as one UASTC block, which only the Basis transcoder can read. */
function greenKtx2(): Uint8Array {
  // Five bits that mean "one colour", then its red, green, blue and alpha.
  const block = BigUint64Array.of(0x17n | (0xff00ff00n << 5n), 0n);
  const container = { ...createDefaultContainer(), pixelWidth: 4, pixelHeight: 4, levelCount: 1 };
  container.levels = [{ levelData: new Uint8Array(block.buffer), uncompressedByteLength: block.byteLength }];
  container.dataFormatDescriptor = container.dataFormatDescriptor.map((format) => ({
    ...format,
    colorModel: KHR_DF_MODEL_UASTC,
    transferFunction: KHR_DF_TRANSFER_SRGB,
    texelBlockDimension: [3, 3, 0, 0],
    bytesPlane: [block.byteLength, 0, 0, 0, 0, 0, 0, 0],
    samples: [{ bitOffset: 0, bitLength: 127, channelType: 0, samplePosition: [0, 0, 0, 0], sampleLower: 0, sampleUpper: -1 }],
  }));
  return writeKtx(container);
}

/** How far a clip carries a square from its rest, along x. */
const FAR = 100;

function ktx2(model: Fixture): void {
  model.document.createExtension(KHRTextureBasisu).setRequired(true);
  model.paintWith(greenKtx2(), "image/ktx2", "green.ktx2");
}

const MODELS: Record<string, (model: Fixture) => void> = {
  /** Its second square is the mirror image of its first, to the right of it. */
  pair(model) {
    model.addSquare("mirrored", 2).setScale([-1, 1, 1]);
  },
  /** A draw call for each of its nodes, and one for each shadow, would be more than 20. */
  stack(model) {
    for (let i = 0; i < 10; i++) model.addSquare(`leaf ${i}`, -0.5).setScale([0.01, 0.01, 1]);
  },
  draco(model) {
    model.document.createExtension(KHRDracoMeshCompression).setRequired(true);
  },
  meshopt(model) {
    model.document.createExtension(EXTMeshoptCompression).setRequired(true);
    model.document.createExtension(KHRMeshQuantization).setRequired(true);
    const corners = Int16Array.from(CORNERS, (value) => value * 32767);
    model.square.setAttribute("POSITION", model.store("VEC3", corners).setNormalized(true));
  },
  ktx2,
  ktx2Twin: ktx2,
  vrm: () => undefined,
  skinned(model) {
    const bone = model.document.createNode("bone").setTranslation([-0.5, -DEPTH, 0]);
    model.scene.addChild(bone);
    const inverse = model.store("MAT4", Float32Array.from(new Matrix4().elements));
    model.body.setTranslation([0, 0, 0]).setSkin(model.document.createSkin().addJoint(bone).setInverseBindMatrices(inverse));
    model.square.setAttribute("JOINTS_0", model.store("VEC4", new Uint8Array(16)));
    model.square.setAttribute("WEIGHTS_0", model.atEachCorner("VEC4", [1, 0, 0, 0]));
    model.hold("Away", bone, "translation", [FAR - 0.5, -DEPTH, 0]);
  },
  morphed(model) {
    model.square.addTarget(model.document.createPrimitiveTarget().setAttribute("POSITION", model.atEachCorner("VEC3", [1, 0, 0])));
    model.mesh.setWeights([0]);
    model.hold("Away", model.body, "weights", [FAR]);
  },
};

/** Gives a glTF what VRM 1.0 adds for a toon material. */
function makeVrm(json: GLTF.IGLTF): void {
  json.extensionsUsed = ["VRMC_vrm", "VRMC_materials_mtoon"];
  json.extensions = { VRMC_vrm: { specVersion: "1.0" } };
  for (const material of json.materials ?? []) material.extensions = { VRMC_materials_mtoon: { specVersion: "1.0" } };
}

const folder = process.argv[2] ?? ".";
await MeshoptEncoder.ready;
const encoders = { "draco3d.encoder": await createEncoderModule(), "meshopt.encoder": MeshoptEncoder };
const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies(encoders);

for (const [name, shape] of Object.entries(MODELS)) {
  const model = new Fixture();
  shape(model);
  const { json, resources } = await io.writeJSON(model.document, { format: Format.GLTF, basename: name });
  if (name === "vrm") makeVrm(json);
  writeFileSync(join(folder, `${name}.gltf`), JSON.stringify(json));
  for (const [uri, bytes] of Object.entries(resources)) writeFileSync(join(folder, uri), bytes);
}
