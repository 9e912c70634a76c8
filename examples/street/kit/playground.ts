// What there is to climb, push, collect and run from.
import { CylinderGeometry, SphereGeometry, type Vector3Tuple } from "three";
import { BARK, box, type Clip, CREAM, cycle, GLOW, IRON, LEAVES, lump, type Model, pair, type Part, place, post, prism, repeat, STONE, WOOD } from "../../kit/parts.ts";

const GOLD = "#ffbf3c";
const PLANKS = ["#c48a58", "#b97d4e", "#cf9662"];
const HAY = "#e8c470";
const TEAL = "#4f9f9c";

/** 0.56 m across, on its edge. */
export function coin(): Model {
  const disc = (color: string, radius: number, depth: number): Part => ({
    color,
    geometry: new CylinderGeometry(radius, radius, depth, 12).rotateX(Math.PI / 2).translate(0, 0.28, 0),
  });
  return { parts: [disc(GOLD, 0.28, 0.07), disc(GLOW, 0.19, 0.09), box(GOLD, [0.06, 0.2, 0.11], [0, 0.18, 0])] };
}

/** A cube of 0.8 m. */
export function crate(): Model {
  const posts = pair((x) => pair((z) => box(BARK, [0.1, 0.8, 0.1], [x * 0.35, 0, z * 0.35])));
  const planks = repeat(3, (index) => box(cycle(PLANKS, index), [0.76, 0.25, 0.76], [0, 0.015 + index * 0.26, 0]));
  return { parts: [...posts, ...planks] };
}

/** Its part `lid` turns about the hinge at its back. */
export function chest(): Model {
  const straps = (height: number, z: number): Part[] => pair((side) => box(IRON, [0.1, height, 0.74], [side * 0.38, 0, z]));
  const vault: [number, number][] = [[-0.35, 0], [0.35, 0], [0.3, 0.17], [0.12, 0.28], [-0.12, 0.28], [-0.3, 0.17]];
  const lid = [
    ...place([prism(WOOD, vault, 1.1)], [0, 0, 0.35], Math.PI / 2),
    ...straps(0.06, 0.35),
    box(GOLD, [0.16, 0.2, 0.06], [0, -0.1, 0.72]),
  ];
  return {
    parts: [box(WOOD, [1.1, 0.55, 0.7], [0, 0, 0]), ...straps(0.55, 0), box(GLOW, [0.95, 0.02, 0.55], [0, 0.55, 0])],
    pieces: [{ name: "lid", position: [0, 0.57, -0.35], parts: lid }],
  };
}

/** A deck 3 m square and 1.5 m up, with stairs down its front. Its triangles are its collider. */
export function terrace(): Model {
  const stair = (index: number): Part => box(cycle([STONE, "#d8ccc0"], index), [2, 1.2 - index * 0.3, 0.5], [0, 0, 1.75 + index * 0.5]);
  const deck = repeat(5, (index) => box(cycle(PLANKS, index), [0.6, 0.1, 3], [index * 0.6 - 1.2, 1.4, 0]));
  return { parts: [box(STONE, [2.8, 1.4, 3], [0, 0, 0]), ...deck, ...repeat(4, stair)] };
}

/** A wedge 3 m long that rises to 1.5 m at its front. Its hull is its collider. */
export function ramp(): Model {
  const lane = (index: number): Part[] =>
    place([prism(cycle(PLANKS, index), [[-1.5, 0], [1.5, 0], [-1.5, 1.5]], 0.5)], [index * 0.5 - 0.75, 0, 0], Math.PI / 2);
  return { parts: repeat(4, lane) };
}

/** 2 m square and 0.25 m thick. */
export function lift(): Model {
  const deck = repeat(4, (index) => box(cycle(PLANKS, index), [0.45, 0.05, 1.8], [index * 0.45 - 0.675, 0.2, 0]));
  return { parts: [box(TEAL, [2, 0.23, 2], [0, 0, 0]), ...deck] };
}

/** A floating clod of turf, 1.6 m across, whose top is 0.6 m above its tip. */
export function islet(): Model {
  return { parts: [post(BARK, [0.2, 0.75, 0.45], [0, 0, 0], 8), post(cycle(LEAVES, 1), [0.8, 0.8, 0.15], [0, 0.45, 0], 8)] };
}

/** 2.4 m long and 1 m high: too tall for a slime to climb. */
export function bales(): Model {
  const bale = (foot: Vector3Tuple): Part[] =>
    place([box(HAY, [1.18, 0.49, 0.7], [0, 0, 0]), ...pair((side) => box(WOOD, [0.04, 0.5, 0.72], [side * 0.3, 0, 0]))], foot);
  return { parts: pair((side) => repeat(2, (level) => bale([side * 0.6, level * 0.5, 0]))) };
}

export function signpost(): Model {
  const mark = [box(IRON, [0.08, 0.22, 0.1], [0, 1.2, 0.04]), box(IRON, [0.08, 0.07, 0.1], [0, 1.08, 0.04])];
  return { parts: [post(BARK, [0.06, 0.05, 1.55], [0, 0, -0.04]), box(CREAM, [0.7, 0.5, 0.07], [0, 1, 0.04]), ...mark] };
}

/** 0.7 m tall. It hops as it walks. */
export function slime(): Model {
  const blob = (color: string, [x, y, z]: Vector3Tuple, centre: Vector3Tuple): Part => ({
    color,
    bone: "blob",
    geometry: new SphereGeometry(1, 14, 9).scale(x, y, z).translate(...centre),
  });
  const eye = (side: number): Part[] => [
    blob(CREAM, [0.09, 0.11, 0.06], [side * 0.15, 0.42, 0.35]),
    blob(IRON, [0.045, 0.06, 0.04], [side * 0.14, 0.42, 0.39]),
  ];
  const hop = (name: string, seconds: number, height: number): Clip => ({
    name,
    seconds,
    tracks: [
      { bone: "blob", path: "translation", at: (phase) => [0, height * Math.sin(phase / 2), 0] },
      { bone: "blob", path: "rotation", at: (phase) => [height * Math.sin(phase), 0, 0] },
    ],
  });
  return {
    parts: [blob("#a58be0", [0.42, 0.33, 0.42], [0, 0.33, 0]), { ...lump("#c5b2f0", 0.09, [0, 0.62, 0]), bone: "blob" }, ...pair(eye)],
    bones: [{ name: "blob", position: [0, 0.2, 0] }],
    clips: [hop("idle", 1.6, 0.03), hop("walk", 0.45, 0.25)],
  };
}
