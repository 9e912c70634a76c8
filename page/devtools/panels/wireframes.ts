// The lines by which each shape is drawn.
import { BufferGeometry, EdgesGeometry, Float32BufferAttribute, Vector3 } from "three";
import { ConvexGeometry } from "three/addons/geometries/ConvexGeometry.js";
import type { ColliderRow, OutlinesMessage, Vec3 } from "../protocol.ts";
import type { Segments } from "./pen.ts";

const SEGMENTS_A_TURN = 24;

/** Degrees. An edge between faces that are flatter than this is left out. */
const FLAT = 4;

const SIGNS = [-1, 1];
const CORNERS = SIGNS.flatMap((x) => SIGNS.flatMap((y) => SIGNS.map((z): Vec3 => [x / 2, y / 2, z / 2])));

/** From each corner of a cube of 1 m, `reach` of the way along each of its edges. */
export function cubeCorners(reach: number): number[] {
  return CORNERS.flatMap((corner) => corner.flatMap((at, axis) => [...corner, ...corner.with(axis, at * (1 - 2 * reach))]));
}

const CUBE = CORNERS.flatMap((corner) => corner.flatMap((at, axis) => (at < 0 ? [...corner, ...corner.with(axis, -at)] : [])));

function arc(turns: number, pointAt: (cosine: number, sine: number) => Vec3): number[] {
  const point = (i: number): Vec3 => pointAt(Math.cos((2 * Math.PI * i) / SEGMENTS_A_TURN), Math.sin((2 * Math.PI * i) / SEGMENTS_A_TURN));
  return Array.from({ length: turns * SEGMENTS_A_TURN }, (_, i) => [...point(i), ...point(i + 1)]).flat();
}

/** Two rings `half` above and below the middle, the lines between them, and with `isCapped` a dome on each. */
function round(radius: number, half: number, isCapped: boolean): number[] {
  return SIGNS.flatMap((sign) => [
    ...arc(1, (cosine, sine) => [radius * cosine, sign * half, radius * sine]),
    ...[sign * radius, -half, 0, sign * radius, half, 0, 0, -half, sign * radius, 0, half, sign * radius],
    ...(isCapped ? arc(0.5, (cosine, sine) => [radius * cosine, sign * (half + radius * sine), 0]) : []),
    ...(isCapped ? arc(0.5, (cosine, sine) => [0, sign * (half + radius * sine), radius * cosine]) : []),
  ]);
}

function primitive({ shape, size }: ColliderRow): Segments {
  const [radius, half] = [size[0] / 2, size[1] / 2];
  if (shape === "box") return CUBE.map((at, i) => at * (size[i % 3] ?? 1));
  if (shape === "cylinder") return round(radius, half, false);
  return round(radius, shape === "sphere" ? 0 : Math.max(half - radius, 0), true);
}

function ofModel(shape: string, outline?: OutlinesMessage["models"][string]): Segments {
  if (!outline) return [];
  const corners = Array.from({ length: outline.hull.length / 3 }, (_, i) => new Vector3().fromArray(outline.hull, 3 * i));
  const surface =
    shape === "hull"
      ? new ConvexGeometry(corners)
      : new BufferGeometry().setAttribute("position", new Float32BufferAttribute(outline.vertices, 3)).setIndex(outline.triangles);
  return new EdgesGeometry(surface, FLAT).getAttribute("position").array;
}

export interface Wireframe {
  segments: Segments;
  /** No point is further than this from its origin. */
  radius: number;
}

/** A size that a system changes in every step would otherwise fill the memory. */
const MOST_KEPT = 20_000;

export class Wireframes {
  private readonly made = new Map<string, Wireframe>();

  constructor(private readonly models: OutlinesMessage["models"]) {}

  of(collider: ColliderRow): Wireframe {
    const { shape, model = "", size } = collider;
    const isModelled = shape === "hull" || shape === "mesh";
    const key = `${shape} ${isModelled ? model : size.join()}`;
    let wireframe = this.made.get(key);
    if (!wireframe) {
      const segments = isModelled ? ofModel(shape, this.models[model]) : primitive(collider);
      const point = new Vector3();
      wireframe = { segments, radius: 0 };
      for (let i = 0; i < segments.length; i += 3) wireframe.radius = Math.max(wireframe.radius, point.fromArray(segments, i).length());
      if (this.made.size >= MOST_KEPT) this.made.clear();
      this.made.set(key, wireframe);
    }
    return wireframe;
  }
}
