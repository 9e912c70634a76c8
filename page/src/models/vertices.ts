// A model's vertices and triangles where they are drawn at rest: morphed, skinned, instanced and transformed.
import { type BufferGeometry, InstancedMesh, Line, Matrix4, Mesh, type Object3D, Points, SkinnedMesh, Vector3 } from "three";

export type Primitive = Mesh | Line | Points;

/** Everything under `root` that has vertices. */
export function primitivesOf(root: Object3D): Primitive[] {
  const found: Primitive[] = [];
  root.traverse((object) => {
    if (object instanceof Mesh || object instanceof Line || object instanceof Points) found.push(object as Primitive);
  });
  return found.filter(({ geometry }) => geometry.hasAttribute("position"));
}

function vertexCountOf(geometry: BufferGeometry): number {
  return geometry.getAttribute("position").count;
}

function cornerCountOf(primitive: Primitive): number {
  const count = primitive.geometry.index?.count ?? vertexCountOf(primitive.geometry);
  return primitive instanceof Mesh ? count - (count % 3) : 0;
}

/** `placed` and `triangles` count each instance anew, and `vertices` does not. */
export function countDrawn(primitives: Primitive[]): { vertices: number; placed: number; triangles: number } {
  const total = { vertices: 0, placed: 0, triangles: 0 };
  for (const primitive of primitives) {
    const copies = primitive instanceof InstancedMesh ? primitive.count : 1;
    total.vertices += vertexCountOf(primitive.geometry);
    total.placed += copies * vertexCountOf(primitive.geometry);
    total.triangles += (copies * cornerCountOf(primitive)) / 3;
  }
  return total;
}

/** One matrix for each time that the primitive is drawn. The world matrices must be up to date. */
export function placementsOf(primitive: Primitive): Matrix4[] {
  if (!(primitive instanceof InstancedMesh)) return [primitive.matrixWorld];
  return Array.from({ length: primitive.count }, (_, i) => {
    const matrix = new Matrix4();
    primitive.getMatrixAt(i, matrix);
    return matrix.premultiply(primitive.matrixWorld);
  });
}

/** Morphed and skinned, but not yet placed. */
export function posedVerticesOf(primitive: Primitive): Vector3[] {
  // Lines and points morph as meshes do, but lack the method.
  const poser = primitive instanceof Mesh ? primitive : (Mesh.prototype as Mesh);
  return Array.from({ length: vertexCountOf(primitive.geometry) }, (_, i) => poser.getVertexPosition.call(primitive, i, new Vector3()));
}

/** A skin is placed by its bones, and not by its own node. */
function isMirrored(primitive: Primitive, placement: Matrix4): boolean {
  if (!(primitive instanceof SkinnedMesh)) return placement.determinant() < 0;
  const { bones, boneInverses } = primitive.skeleton;
  const joint = (primitive as Mesh).geometry.getAttribute("skinIndex").getX(0);
  return (bones[joint]?.matrixWorld.determinant() ?? 1) * (boneInverses[joint]?.determinant() ?? 1) < 0;
}

/** Each is counter-clockwise as seen from outside. */
export function* trianglesOf(primitive: Primitive): Generator<[Vector3, Vector3, Vector3]> {
  const { index } = primitive.geometry;
  const posed = posedVerticesOf(primitive);
  for (const placement of placementsOf(primitive)) {
    const vertexAt = (corner: number): Vector3 => {
      const vertex = posed[index ? index.getX(corner) : corner];
      if (!vertex) throw new Error("a triangle names a vertex that its mesh lacks");
      return vertex.clone().applyMatrix4(placement);
    };
    const [second, third] = isMirrored(primitive, placement) ? [2, 1] : [1, 2];
    for (let i = 0; i < cornerCountOf(primitive); i += 3) yield [vertexAt(i), vertexAt(i + second), vertexAt(i + third)];
  }
}
