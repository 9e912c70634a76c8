// The corners of the convex hull of some points.
import { Box3, Matrix4, Vector3 } from "three";
import { ConvexHull } from "three/addons/math/ConvexHull.js";

/** Metres. A flat model, a line or a point is thickened to this, about its middle. */
const LEAST_THICKNESS = 0.001;
/** Far from the origin, a 32-bit float would lose that much: this is the least share of the distance. */
const LEAST_SHARE = 1e-5;
/** Points that share one of this many cells along each axis are one point. Three cell numbers fit in a double. */
const CELLS = 2 ** 17;
/** See `bulge`. */
const BULGE = 1e-4;
const JITTER = 1e-10;

const AXES = [0, 1, 2];

function farthest(points: Vector3[], distanceOf: (point: Vector3) => number): Vector3 {
  let best = { point: new Vector3(), distance: -Infinity };
  for (const point of points) {
    const distance = distanceOf(point);
    if (distance > best.distance) best = { point, distance };
  }
  return best.point;
}

/** A rotation whose x runs along the points and whose y runs across them, so that if they are flat, z is their normal. */
function frameOf(points: Vector3[], thickness: number): Matrix4 {
  const start = farthest(points, (point) => point.distanceToSquared(points[0] ?? point));
  const along = farthest(points, (point) => point.distanceToSquared(start)).clone().sub(start);
  if (along.length() < thickness) return new Matrix4();
  along.normalize();
  const aside = new Vector3();
  const asideOf = (point: Vector3): Vector3 => aside.subVectors(point, start).projectOnPlane(along);
  const across = asideOf(farthest(points, (point) => asideOf(point).lengthSq()));
  if (across.length() < thickness / 2) across.set(Math.abs(along.x) < 0.5 ? 1 : 0, Math.abs(along.x) < 0.5 ? 0 : 1, 0);
  across.projectOnPlane(along).normalize();
  return new Matrix4().makeBasis(along, across, along.clone().cross(across));
}

/** A point in the frame of `frameOf`, and the one that it stands for. */
interface Candidate {
  at: Vector3;
  source: Vector3;
}

function boxOf(candidates: Candidate[]): Box3 {
  return candidates.reduce((box, { at }) => box.expandByPoint(at), new Box3());
}

/** In place of each, one on either face of the slab, along every axis on which they are thin. */
function thicken(candidates: Candidate[], thickness: number): Candidate[] {
  const box = boxOf(candidates);
  const [size, middle] = [box.getSize(new Vector3()), box.getCenter(new Vector3())];
  const spread = (thin: Candidate[], axis: number): Candidate[] =>
    thin.flatMap(({ at, source }) =>
      [-0.5, 0.5].map((side) => ({ at: at.clone().setComponent(axis, middle.getComponent(axis) + side * thickness), source })),
    );
  return AXES.filter((axis) => size.getComponent(axis) < thickness).reduce(spread, candidates);
}

/** Leads from each distinct point, scaled into the unit cube, to its candidate. */
function normalise(candidates: Candidate[]): Map<Vector3, Candidate> {
  const box = boxOf(candidates);
  const taken = new Set<number>();
  const distinct = new Map<Vector3, Candidate>();
  const cellOf = (share: number): number => Math.round(share * (CELLS - 1));
  for (const candidate of candidates) {
    const scaled = box.getParameter(candidate.at, new Vector3());
    const cell = (cellOf(scaled.x) * CELLS + cellOf(scaled.y)) * CELLS + cellOf(scaled.z);
    if (!taken.has(cell)) distinct.set(scaled, candidate);
    taken.add(cell);
  }
  return distinct;
}

/**
 * Pushes points outward, the far ones by more. A point within a face or an edge then falls behind the corners, where
 * rounding would have made it one of them. The jitter parts points in one plane, on which three's hull can stumble.
 */
function bulge(points: Vector3[]): void {
  const middle = points.reduce((sum, point) => sum.add(point), new Vector3()).divideScalar(points.length);
  points.forEach((point, i) => {
    point.sub(middle).multiplyScalar(1 + BULGE * point.lengthSq() + JITTER * Math.sin(i * i));
  });
}

function findCorners(points: Vector3[]): { frame: Matrix4; corners: Candidate[] } {
  const thickness = Math.max(LEAST_THICKNESS, LEAST_SHARE * farthest(points, (point) => point.lengthSq()).length());
  const frame = frameOf(points, thickness);
  const intoFrame = frame.clone().transpose();
  const framed = points.map((source) => ({ at: source.clone().applyMatrix4(intoFrame), source }));
  const candidates = normalise(thicken(framed, thickness));
  const scaled = [...candidates.keys()];
  bulge(scaled);
  const { faces } = new ConvexHull().setFromPoints(scaled);
  const used = new Set(faces.flatMap((face) => AXES.map((edge) => face.getEdge(edge).head().point)));
  return { frame, corners: [...candidates].filter(([point]) => used.has(point)).map(([, candidate]) => candidate) };
}

/** Those of the points that are corners of their hull. */
export function cornersOf(points: Vector3[]): Vector3[] {
  return [...new Set(findCorners(points).corners.map(({ source }) => source))];
}

/** The same, but thickened where need be, so that they are the corners of a solid. */
export function hullOf(points: Vector3[]): Vector3[] {
  const { frame, corners } = findCorners(points);
  // The turn and its undoing leave dust, or a negative zero, where a coordinate was 0.
  return corners.map(({ at }) => at.applyMatrix4(frame).multiplyScalar(1e9).round().divideScalar(1e9).addScalar(0));
}
