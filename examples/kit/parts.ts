// What the examples' models are put together from. Lengths are in metres; a model faces +z and stands on y = 0.
import {
  BoxGeometry,
  type BufferGeometry,
  CylinderGeometry,
  ExtrudeGeometry,
  IcosahedronGeometry,
  MathUtils,
  Shape,
  Vector2,
  type Vector3Tuple,
} from "three";

export interface Part {
  geometry: BufferGeometry;
  /** "#rrggbb", or GLOW. */
  color: string;
  /** The name of the bone that it moves with. */
  bone?: string;
  /** It gives off its own colour. */
  shines?: boolean;
}

export interface Bone {
  name: string;
  parent?: string;
  /** In the model's frame. */
  position: Vector3Tuple;
}

/** One bone's motion, as a function of the clip's phase in radians: a turn about x, y and z, or an offset. */
export interface Track {
  bone: string;
  path: "rotation" | "translation";
  at: (phase: number) => Vector3Tuple;
}

export interface Clip {
  name: string;
  seconds: number;
  tracks: Track[];
}

/** A named node of its own, which a game can move. Its parts are in its frame. */
export interface Piece {
  name: string;
  position: Vector3Tuple;
  parts: Part[];
}

export interface Model {
  parts: Part[];
  pieces?: Piece[];
  /** A model with bones is shaded smooth, and one without is faceted. Parents come first. */
  bones?: Bone[];
  clips?: Clip[];
}

/** Parts of this colour shine, as lit windows do. */
export const GLOW = "#ffd488";

export const CREAM = "#fff3de";
export const STONE = "#c9bdb2";
export const WOOD = "#a96f48";
export const BARK = "#7d5640";
export const IRON = "#3c4260";
export const LEAVES = ["#6fae5c", "#86bd62", "#5c9f5c"];
export const BLOOMS = ["#f2705c", "#ffc65c", "#f7a8c4", "#fff3de", "#a58be0"];

/** The item at `index`, going round. */
export function cycle<T>(items: T[], index: number): T {
  return items[MathUtils.euclideanModulo(index, items.length)] as T;
}

/** `make` for each of 0 to `count` - 1, flattened. */
export function repeat(count: number, make: (index: number) => Part | Part[]): Part[] {
  return Array.from({ length: count }, (_, index) => make(index)).flat();
}

/** `make` for each side, -1 and 1. */
export function pair(make: (side: number) => Part | Part[]): Part[] {
  return [-1, 1].flatMap(make);
}

/** Turns parts about the origin, then moves them. */
export function place(parts: Part[], [x, y, z]: Vector3Tuple, yaw = 0): Part[] {
  for (const { geometry } of parts) geometry.rotateY(yaw).translate(x, y, z);
  return parts;
}

/** A box whose underside is centred on `foot`. */
export function box(color: string, [width, height, depth]: Vector3Tuple, [x, y, z]: Vector3Tuple): Part {
  return { color, geometry: new BoxGeometry(width, height, depth).translate(x, y + height / 2, z) };
}

/** An upright post that tapers from one radius to the other, standing on `foot`. */
export function post(color: string, [bottom, top, height]: Vector3Tuple, [x, y, z]: Vector3Tuple, sides = 7): Part {
  return { color, geometry: new CylinderGeometry(top, bottom, height, sides).translate(x, y + height / 2, z) };
}

/** A faceted ball. */
export function lump(color: string, radius: number, centre: Vector3Tuple, detail = 1): Part {
  return { color, geometry: new IcosahedronGeometry(radius, detail).rotateY(radius * 9).translate(...centre) };
}

/** An outline in x and y, given `depth` about z = 0. */
export function prism(color: string, outline: [number, number][], depth: number): Part {
  const shape = new Shape(outline.map(([x, y]) => new Vector2(x, y)));
  return { color, geometry: new ExtrudeGeometry(shape, { depth, bevelEnabled: false }).translate(0, 0, -depth / 2) };
}
