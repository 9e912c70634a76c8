// Writes a model as a GLB: a mesh with vertex colours for its body and each piece, and its skin and clips if it has them.
import { type Accessor, Document, type GLTF, type Material, type Node, NodeIO, type Primitive, type TypedArray } from "@gltf-transform/core";
import { BufferAttribute, type BufferGeometry, Color, Euler, Matrix4, Quaternion, Vector3, type Vector3Tuple } from "three";
import { mergeGeometries, mergeVertices } from "three/addons/utils/BufferGeometryUtils.js";
import { type Bone, type Clip, GLOW, type Model, type Part, type Track } from "./parts.ts";

const KEYS_PER_CLIP = 16;

function store(document: Document, type: GLTF.AccessorType, values: ArrayLike<number>): Accessor {
  const buffer = document.getRoot().listBuffers()[0] ?? document.createBuffer();
  return document.createAccessor("", buffer).setType(type).setArray(values as TypedArray);
}

/** Four bytes a vertex, the same at each. */
function uniformBytes(geometry: BufferGeometry, bytes: number[]): BufferAttribute {
  const length = geometry.getAttribute("position").count * 4;
  return new BufferAttribute(Uint8Array.from({ length }, (_, index) => bytes[index % 4] ?? 0), 4);
}

/** The part's geometry, with each vertex once, and its colour and bone on each. */
function weld(part: Part, bones: Bone[] | undefined): BufferGeometry {
  part.geometry.deleteAttribute("uv");
  // glTF shades a mesh without normals flat, and its corners can then be shared.
  if (!bones) part.geometry.deleteAttribute("normal");
  const geometry = mergeVertices(part.geometry);
  const linear = [...new Color(part.color), 1].map((channel) => Math.round(channel * 255));
  geometry.setAttribute("color", uniformBytes(geometry, linear));
  if (bones) {
    geometry.setAttribute("joints", uniformBytes(geometry, [bones.findIndex(({ name }) => name === part.bone)]));
    geometry.setAttribute("weights", uniformBytes(geometry, [255]));
  }
  return geometry;
}

function createPrimitive(document: Document, { parts, bones }: Model, material: Material): Primitive {
  const geometry = mergeGeometries(parts.map((part) => weld(part, bones)));
  const attribute = (name: string, type: GLTF.AccessorType): Accessor =>
    store(document, type, geometry.getAttribute(name).array);
  const primitive = document
    .createPrimitive()
    .setMaterial(material)
    .setIndices(store(document, "SCALAR", geometry.index?.array ?? []))
    .setAttribute("POSITION", attribute("position", "VEC3"))
    .setAttribute("COLOR_0", attribute("color", "VEC4").setNormalized(true));
  if (!bones) return primitive;
  return primitive
    .setAttribute("NORMAL", attribute("normal", "VEC3"))
    .setAttribute("JOINTS_0", attribute("joints", "VEC4"))
    .setAttribute("WEIGHTS_0", attribute("weights", "VEC4").setNormalized(true));
}

function createBody(document: Document, model: Model): Node {
  const mesh = document.createMesh();
  const lightOf = ({ color, shines }: Part): string => (shines === true || color === GLOW ? color : "");
  for (const light of new Set(["", ...model.parts.map(lightOf)])) {
    const parts = model.parts.filter((part) => lightOf(part) === light);
    if (parts.length === 0) continue;
    const material = document.createMaterial().setMetallicFactor(0).setRoughnessFactor(0.9);
    if (light) material.setEmissiveFactor(light === GLOW ? [0.9, 0.5, 0.14] : (new Color(light).toArray() as Vector3Tuple));
    mesh.addPrimitive(createPrimitive(document, { ...model, parts }, material));
  }
  return document.createNode("body").setMesh(mesh);
}

/** Gives `body` a skin, and returns its joints by name. */
function rig(document: Document, body: Node, bones: Bone[]): Map<string, Node> {
  const skin = document.createSkin();
  const joints = new Map<string, Node>();
  for (const { name, parent, position } of bones) {
    const above = joints.get(parent ?? "");
    const offset = new Vector3(...position).sub(new Vector3(...(above?.getWorldTranslation() ?? [0, 0, 0])));
    const joint = document.createNode(name).setTranslation(offset.toArray());
    (above ?? document.getRoot().getDefaultScene())?.addChild(joint);
    joints.set(name, joint);
    skin.addJoint(joint);
  }
  const inverses = bones.flatMap(({ position }) => new Matrix4().makeTranslation(...position).invert().toArray());
  body.setSkin(skin.setInverseBindMatrices(store(document, "MAT4", new Float32Array(inverses))));
  return joints;
}

function valueAt({ path, at }: Track, joint: Node, phase: number): number[] {
  return path === "rotation"
    ? new Quaternion().setFromEuler(new Euler(...at(phase))).toArray()
    : new Vector3(...at(phase)).add(new Vector3(...joint.getTranslation())).toArray();
}

function animate(document: Document, joints: Map<string, Node>, clip: Clip): void {
  const fractions = Array.from({ length: KEYS_PER_CLIP + 1 }, (_, key) => key / KEYS_PER_CLIP);
  const times = store(document, "SCALAR", Float32Array.from(fractions, (fraction) => fraction * clip.seconds));
  const animation = document.createAnimation(clip.name);
  for (const track of clip.tracks) {
    const joint = joints.get(track.bone);
    if (!joint) throw new Error(`the clip '${clip.name}' moves '${track.bone}', which is no bone`);
    const values = new Float32Array(fractions.flatMap((fraction) => valueAt(track, joint, fraction * 2 * Math.PI)));
    const output = store(document, track.path === "rotation" ? "VEC4" : "VEC3", values);
    const sampler = document.createAnimationSampler().setInput(times).setOutput(output);
    const channel = document.createAnimationChannel().setTargetNode(joint).setTargetPath(track.path);
    animation.addSampler(sampler).addChannel(channel.setSampler(sampler));
  }
}

export async function writeGlb(path: string, model: Model): Promise<void> {
  const document = new Document();
  const body = createBody(document, model);
  const scene = document.createScene().addChild(body);
  document.getRoot().setDefaultScene(scene);
  for (const { name, position, parts } of model.pieces ?? []) {
    scene.addChild(createBody(document, { parts }).setName(name).setTranslation(position));
  }
  if (model.bones) {
    const joints = rig(document, body, model.bones);
    for (const clip of model.clips ?? []) animate(document, joints, clip);
  }
  await new NodeIO().write(path, document);
}
