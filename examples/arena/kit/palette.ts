// The arena's colours, and the shapes that examples/kit lacks.
import { type BufferGeometry, CapsuleGeometry, OctahedronGeometry, RingGeometry, SphereGeometry, TorusGeometry, type Vector3Tuple } from "three";
import type { Part } from "../../kit/parts.ts";

export const SAND = ["#e9cfa4", "#e0c194", "#eed8b2", "#dab888"];
export const BRICK = ["#c98f6b", "#d39b75", "#bf8463"];
export const SLATE = "#3d4466";
export const STEEL = "#aab4cc";
export const TEAL = "#3aa6a6";
export const RED = "#e0564a";
export const GOLD = "#ffbf3c";
export const WHITE = "#f6f1e6";
export const AQUA = "#5fe8ff";
export const VIOLET = "#c455ff";
export const ACID = "#b8ff4a";

export function egg(color: string, [x, y, z]: Vector3Tuple, centre: Vector3Tuple): Part {
  const sides = Math.max(x, y) > 0.15 ? 12 : 8;
  return { color, geometry: new SphereGeometry(1, sides, sides - 3).scale(x, y, z).translate(...centre) };
}

export function limb(radius: number, length: number): BufferGeometry {
  return new CapsuleGeometry(radius, length, 2, 8);
}

/** Eight faces, `radius` across and `height` from its middle to each tip. */
export function gem(color: string, radius: number, height: number, centre: Vector3Tuple): Part {
  return { color, geometry: new OctahedronGeometry().scale(radius, height, radius).translate(...centre) };
}

/** It stands in x and y, about the origin. */
export function hoop(color: string, radius: number, thickness: number, arc = 2 * Math.PI): Part {
  return { color, geometry: new TorusGeometry(radius, thickness, 5, 14, arc) };
}

/** A flat piece of a ring at the height `y`, facing up. */
export function tile(color: string, [inner, outer]: [number, number], [start, length]: [number, number], y: number, pieces = 2): Part {
  return { color, geometry: new RingGeometry(inner, outer, pieces, 1, start, length).rotateX(-Math.PI / 2).translate(0, y, 0) };
}

export function shining(part: Part): Part {
  return { ...part, shines: true };
}

export function on(bone: string, parts: Part[]): Part[] {
  return parts.map((part) => ({ ...part, bone }));
}

export function shaped(part: Part, change: (geometry: BufferGeometry) => unknown): Part {
  change(part.geometry);
  return part;
}
