// The arena itself, and what stands in it and round it.
import { CircleGeometry } from "three";
import { BARK, box, cycle, GLOW, LEAVES, lump, type Model, pair, type Part, place, post, prism, repeat, WOOD } from "../../kit/parts.ts";
import { tree } from "../../street/kit/garden.ts";
import { AQUA, BRICK, gem, GOLD, hoop, RED, SAND, shaped, shining, SLATE, TEAL, tile, VIOLET, WHITE } from "./palette.ts";

const TURN = 2 * Math.PI;
const GROUT = "#b8966e";

/** 46 m across. Its top is 0.2 m up. */
export function floor(): Model {
  const ring = (row: number): Part[] => {
    const [inner, count] = [3.2 + row * 1.8, 12 + 8 * row];
    const gap = 0.05 / inner;
    return repeat(count, (index) => {
      const isInlay = row === 3 || (row === 8 && index % 2 === 0);
      const color = isInlay ? cycle([TEAL, "#49b5b0"], index) : cycle(SAND, index * index + row * 3 + (index >> 1));
      return tile(color, [inner + 0.03, inner + 1.77], [((index + (row % 2) / 2) * TURN) / count + gap / 2, TURN / count - gap], 0.2);
    });
  };
  return { parts: [post(GROUT, [23.2, 23.2, 0.18], [0, 0, 0], 48), ...repeat(11, ring)] };
}

/** A stretch 6 m long, 1 m thick and 2.2 m high, under its battlements. */
export function wall(): Model {
  const course = (row: number): Part[] =>
    repeat(4 + (row % 2), (index) => {
      const [left, right] = [Math.max(index * 1.5 - (row % 2) * 0.75, 0), Math.min((index + 1) * 1.5 - (row % 2) * 0.75, 6)];
      return box(cycle(BRICK, index * 2 + row), [right - left - 0.04, 0.51, 1], [(left + right) / 2 - 3, row * 0.54, 0]);
    });
  const battlements = repeat(4, (index) => box(cycle(SAND, index), [0.85, 0.5, 0.6], [index * 1.5 - 2.25, 2.3, -0.2]));
  const banner = place([prism(RED, [[-0.45, 2.1], [-0.45, 0.8], [0, 0.5], [0.45, 0.8], [0.45, 2.1]], 0.04), gem(GOLD, 0.16, 0.3, [0, 1.4, -0.06])], [0, 0, 0.53]);
  return { parts: [box("#8f6450", [6, 2.1, 0.9], [0, 0, 0]), ...repeat(4, course), box(cycle(SAND, 2), [6.05, 0.16, 1.15], [0, 2.14, 0]), ...battlements, ...banner] };
}

export function tower(): Model {
  const storeys = repeat(6, (index) => post(cycle(BRICK, index), [1.6, 1.56, 1], [0, index, 0], 10));
  const windows = repeat(5, (index) => place([box(GLOW, [0.35, 0.8, 0.2], [0, 4.1, 1.47])], [0, 0, 0], ((index + 0.25) * TURN) / 5));
  const flag = place([prism(RED, [[0, 0], [1.5, 0.3], [0, 0.7]], 0.03)], [0, 9.9, 0], 0.5);
  const top = [post(cycle(SAND, 2), [1.6, 2, 0.6], [0, 6, 0], 10), post(TEAL, [2.2, 0, 2.9], [0, 6.6, 0], 10), post(SLATE, [0.05, 0.04, 1.5], [0, 9.2, 0])];
  return { parts: [...storeys, ...windows, ...top, ...flag] };
}

/** The arch that monsters come through. */
export function gate(): Model {
  const jambs = pair((side) => [box(SLATE, [0.6, 2.1, 0.7], [side * 1.6, 0, 0]), shining(gem(VIOLET, 0.16, 0.4, [side * 1.6, 1.3, 0.35]))]);
  const arch = shaped(hoop(SLATE, 1.6, 0.36, Math.PI), (g) => g.translate(0, 2.1, 0));
  const spikes = repeat(5, (index) => shaped(post(SLATE, [0.22, 0, 0.9], [0, 1.8, 0], 4), (g) => g.rotateZ((index - 2) * 0.55).translate(0, 2.1, 0)));
  const swirl = ["#5a1fb0", "#8a35e8", VIOLET, "#f0c8ff"].map((color, index) =>
    shining({ color, geometry: new CircleGeometry(1.45 - index * 0.36, 16).scale(1, 1.3, 1).translate(0, 1.9, index * 0.03) }),
  );
  return { parts: [...jambs, arch, ...spikes, ...swirl, shining(box("#5a1fb0", [2.7, 1.9, 0.02], [0, 0, -0.02]))] };
}

/** 1.1 m across and 3 m high, under its brazier. */
export function pillar(): Model {
  const drums = repeat(4, (index) => post(cycle([WHITE, "#ebe2d0"], index), [0.5, 0.48, 0.6], [0, 0.35 + index * 0.6, 0], 10));
  const brazier = [post(SLATE, [0.25, 0.55, 0.3], [0, 3, 0], 8), lump(GLOW, 0.3, [0, 3.3, 0], 0)];
  return { parts: [post(cycle(SAND, 3), [0.7, 0.6, 0.35], [0, 0, 0], 10), ...drums, post(TEAL, [0.5, 0.66, 0.25], [0, 2.75, 0], 10), ...brazier] };
}

/** Cover, 3 m long and 0.9 m high: a ranger shoots over it, and a monster must walk round. */
export function hedgeBox(): Model {
  const bushes = repeat(6, (index) => lump(cycle(LEAVES, index), 0.3 + 0.02 * (index % 3), [index * 0.46 - 1.15, 0.66, 0], 0));
  return { parts: [box(cycle(BRICK, 1), [2.9, 0.5, 0.8], [0, 0, 0]), box(cycle(SAND, 2), [3, 0.12, 0.9], [0, 0.5, 0]), ...bushes] };
}

/** Two steps, 6.4 m and 4 m across, and a plinth. */
export function dais(): Model {
  const rays = repeat(12, (index) => tile(cycle([GOLD, TEAL], index), [2.25, 2.95], [(index * TURN) / 12 + 0.04, TURN / 12 - 0.08], 0.21));
  const plinth = [post(SLATE, [0.75, 0.5, 0.7], [0, 0.4, 0], 8), shining(post(AQUA, [0.42, 0.42, 0.04], [0, 1.1, 0], 8))];
  return { parts: [post(WHITE, [3.25, 3.2, 0.2], [0, 0, 0], 24), ...rays, post("#ebe2d0", [2.05, 2, 0.2], [0, 0.2, 0], 24), ...plinth] };
}

export function crystal(): Model {
  const moons = repeat(3, (index) => place([gem(AQUA, 0.12, 0.28, [0.95, 0.7 + 0.3 * index, 0])], [0, 0, 0], (index * TURN) / 3));
  return { parts: [shining(gem("#1a9fd0", 0.55, 1.1, [0, 1.1, 0])), ...moons.map(shining)] };
}

/** A counter 3 m long and 0.8 m high, with an awning that reaches back over its keeper. */
export function stall(): Model {
  const poles = pair((x) => pair((z) => post(BARK, [0.06, 0.06, 2.6 - 0.2 * z], [x * 1.5, 0, z * 1.1 - 0.7])));
  const awning = repeat(8, (index) => {
    const [color, x] = [cycle([TEAL, WHITE], index), index * 0.42 - 1.47];
    return [shaped(box(color, [0.42, 0.05, 2.8], [x, 0, 0]), (g) => g.rotateX(0.18).translate(0, 2.6, -0.7)), box(color, [0.42, 0.22, 0.04], [x, 2.16, 0.68])];
  });
  const bottles = repeat(5, (index) => {
    const x = index < 3 ? index * 0.28 - 1.25 : index * 0.3;
    return [lump(cycle([RED, "#58d68a", AQUA], index), 0.12, [x, 0.91, 0]), post(WHITE, [0.04, 0.04, 0.12], [x, 1, 0])];
  });
  const lanterns = pair((side) => lump(GLOW, 0.14, [side * 1.5, 1.9, 0.55]));
  return { parts: [box(WOOD, [2.9, 0.72, 0.7], [0, 0, 0]), box("#cf9662", [3.1, 0.08, 0.9], [0, 0.72, 0]), ...poles, ...awning, ...bottles, ...lanterns] };
}

/** Its part `lid` turns about the hinge at its back. */
export function strongbox(): Model {
  const bands = (height: number, z: number): Part[] => pair((side) => box(GOLD, [0.1, height, 0.76], [side * 0.4, 0, z]));
  const lid = [box(TEAL, [1.1, 0.24, 0.7], [0, 0, 0.35]), ...bands(0.27, 0.35), box(GOLD, [0.2, 0.26, 0.06], [0, -0.12, 0.73])];
  return {
    parts: [box(SLATE, [1.1, 0.55, 0.7], [0, 0, 0]), ...bands(0.55, 0), box(GLOW, [0.95, 0.02, 0.55], [0, 0.55, 0])],
    pieces: [{ name: "lid", position: [0, 0.57, -0.35], parts: lid }],
  };
}

/** A rock that floats in the distance, with a grove on it. */
export function isle(): Model {
  const grove = repeat(3, (index) => place(place(tree(index === 1 ? ["#f7b4c8", "#fac8d4"] : LEAVES).parts, [2.2, 6.4, 0]), [0, 0, 0], index * 2.2));
  const crags = repeat(4, (index) => place([post("#9c7a72", [0, 1.7, 3 + (index % 2)], [2.6, 3 - (index % 2), 0], 5)], [0, 0, 0], index * 1.6));
  return { parts: [post("#a98578", [0, 4.2, 6], [0, 0, 0], 7), ...crags, post(cycle(LEAVES, 1), [4.7, 4.5, 0.5], [0, 6, 0], 9), ...grove] };
}
