// What the model table holds of a loaded model.
import { Box3, type Object3D, type Quaternion, Triangle, Vector3 } from "three";
import { partsOf, restOf } from "../src/models/parts.ts";
import { countDrawn, placementsOf, posedVerticesOf, type Primitive, primitivesOf, trianglesOf } from "../src/models/vertices.ts";
import { cornersOf, hullOf } from "./hull.ts";
import { checkLimit, LIMITS } from "./limits.ts";

export interface TriangleMesh {
  vertices: Vector3[];
  corners: number[];
}

/** All but the bounds are lifted. */
export interface Measurement {
  bounds: Box3;
  hull: Vector3[];
  mesh: TriangleMesh;
  parts: { path: string; position: Vector3; rotation: Quaternion }[];
}

const POINTS_HELD = 200_000;
/** Square metres. */
const LEAST_AREA = 1e-12;

function checkFinite({ x, y, z }: Vector3, what: string): void {
  if (!Number.isFinite(x + y + z)) throw new Error(`${what} is not at a finite position`);
}

function checkPlace(point: Vector3, what: string): Vector3 {
  checkFinite(point, what);
  const reach = Math.max(Math.abs(point.x), Math.abs(point.y), Math.abs(point.z));
  if (reach > LIMITS.reach) throw new Error(`${what} is ${reach} m from the origin, past the limit of ${LIMITS.reach}`);
  return point;
}

/** Some of the model's vertices, among which are all the corners of its hull. A forest has too many to hold at once. */
function outermostOf(primitives: Primitive[]): Vector3[] {
  let held: Vector3[] = [];
  let room = POINTS_HELD;
  for (const primitive of primitives) {
    const placements = placementsOf(primitive);
    const posed = posedVerticesOf(primitive);
    for (const vertex of posed) checkFinite(vertex, "a vertex");
    const outer = placements.length > 1 && posed.length > 0 ? cornersOf(posed) : posed;
    for (const placement of placements) {
      for (const vertex of outer) held.push(checkPlace(vertex.clone().applyMatrix4(placement), "a vertex"));
      if (held.length > room) {
        held = cornersOf(held);
        room = POINTS_HELD + 2 * held.length;
      }
    }
  }
  return held;
}

/** Vertices at one place are joined, so that physics sees which triangles adjoin. Those with no area are dropped. */
function meshOf(primitives: Primitive[], lift: Vector3): TriangleMesh {
  const mesh: TriangleMesh = { vertices: [], corners: [] };
  const numbers = new Map<string, number>();
  const numberOf = (vertex: Vector3): number => {
    const key = vertex.add(lift).toArray().map(Math.fround).join();
    const number = numbers.get(key) ?? mesh.vertices.push(vertex) - 1;
    numbers.set(key, number);
    return number;
  };
  for (const primitive of primitives) {
    for (const triangle of trianglesOf(primitive)) {
      const corners = new Triangle(...triangle).getArea() > LEAST_AREA ? triangle.map(numberOf) : [];
      if (new Set(corners).size === 3) mesh.corners.push(...corners);
    }
  }
  if (mesh.corners.length === 0) throw new Error("it has no triangles, so it cannot be a mesh collider");
  return mesh;
}

/** The mesh is empty unless it is wanted. */
export function measure(scene: Object3D, wantsMesh: boolean): Measurement {
  scene.updateMatrixWorld(true);
  const primitives = primitivesOf(scene);
  const drawn = countDrawn(primitives);
  if (drawn.placed === 0) throw new Error("its scene has no geometry");
  checkLimit(drawn.vertices, LIMITS.vertices, "vertices");
  checkLimit(drawn.placed, LIMITS.placed, "vertices with its instances");
  if (wantsMesh) checkLimit(drawn.triangles, LIMITS.meshTriangles, "triangles for a mesh collider");

  const points = outermostOf(primitives);
  const bounds = new Box3().setFromPoints(points);
  const lift = new Vector3(0, -bounds.min.y, 0);
  const parts = [...partsOf(scene)].map(([path, node]) => ({ path, ...restOf(node) }));
  for (const { path, position } of parts) checkPlace(position, `the node '${path}'`).add(lift);
  return {
    bounds,
    hull: hullOf(points.map((point) => point.add(lift))),
    mesh: wantsMesh ? meshOf(primitives, lift) : { vertices: [], corners: [] },
    parts,
  };
}
