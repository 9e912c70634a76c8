// A rigid model as one geometry for each material, so that a batch takes few draw calls however many nodes it has.
import { BufferAttribute, BufferGeometry, type Material, type Matrix4, Mesh, type Object3D, SkinnedMesh } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { countDrawn, placementsOf, type Primitive, primitivesOf } from "../models/vertices.ts";
import type { Piece } from "./batch.ts";

/** Merging spells out each use of a mesh that a file repeats, and holds up a frame while it does. */
const MAX_MERGED_VERTICES = 250_000;

export function isDeformed(primitive: Primitive): boolean {
  return primitive instanceof SkinnedMesh || primitive.morphTargetInfluences !== undefined;
}

export function canMerge(root: Object3D): boolean {
  const primitives = primitivesOf(root);
  const isPlain = (primitive: Primitive): boolean =>
    primitive instanceof Mesh && !isDeformed(primitive) && !Array.isArray(primitive.material) && !hasInstanceColors(primitive);
  return primitives.every(isPlain) && countDrawn(primitives).placed <= MAX_MERGED_VERTICES;
}

function hasInstanceColors(primitive: Primitive): boolean {
  return "instanceColor" in primitive && primitive.instanceColor !== null;
}

/** Quantised numbers have no room to be moved in. */
function asFloats(attribute: BufferGeometry["attributes"][string]): BufferAttribute {
  const { count, itemSize } = attribute;
  const floats = new Float32Array(count * itemSize);
  for (let i = 0; i < floats.length; i++) floats[i] = attribute.getComponent(Math.floor(i / itemSize), i % itemSize);
  return new BufferAttribute(floats, itemSize);
}

/** Undoes what a mirror does to a surface, so that its faces point outward. */
function turnOutward(geometry: BufferGeometry): void {
  geometry.index?.array.reverse();
  if (!geometry.hasAttribute("tangent")) return;
  const tangents = geometry.getAttribute("tangent");
  for (let i = 0; i < tangents.count; i++) tangents.setW(i, -tangents.getW(i));
}

function placedCopy(source: BufferGeometry, placement: Matrix4): BufferGeometry {
  const copy = new BufferGeometry();
  for (const [name, attribute] of Object.entries(source.attributes)) copy.setAttribute(name, asFloats(attribute));
  const corners = (source.index ?? source.getAttribute("position")).count;
  copy.setIndex(Array.from({ length: corners - (corners % 3) }, (_, corner) => source.index?.getX(corner) ?? corner));
  if (placement.determinant() < 0) turnOutward(copy);
  return copy.applyMatrix4(placement);
}

/** In the frame of `root`, which `canMerge` must allow. */
export function mergedPieces(root: Object3D): Piece[] {
  const alike = new Map<string, { material: Material; geometries: BufferGeometry[] }>();
  for (const mesh of primitivesOf(root)) {
    const material = mesh.material as Material;
    const layout = Object.entries(mesh.geometry.attributes).map(([name, { itemSize }]) => `${name} ${itemSize}`);
    const key = [material.uuid, ...layout.sort()].join();
    const group = alike.get(key) ?? { material, geometries: [] };
    for (const placement of placementsOf(mesh)) group.geometries.push(placedCopy(mesh.geometry, placement));
    if (group.geometries.length > 0) alike.set(key, group);
  }
  return [...alike.values()].map(({ material, geometries }) => ({ material, geometry: mergeGeometries(geometries) }));
}
