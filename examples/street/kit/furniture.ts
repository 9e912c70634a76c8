// The paving, and what stands on it.
import { BoxGeometry, MathUtils, PlaneGeometry } from "three";
import { BLOOMS, box, CREAM, cycle, IRON, lump, type Model, pair, type Part, place, post, prism, repeat, STONE, WOOD } from "../../kit/parts.ts";

const FLAGSTONES = ["#d8c6b4", "#d0bfb0", "#dccbb6", "#cbbab0", "#d6c0ac"];

/** A stretch 10 m wide and 8 m long, whose stones lie 3 cm above its lowest point. */
export function paving(): Model {
  const [rowDepth, stoneWidth, joint] = [0.8, 1.2, 0.045];
  const stone = (row: number, column: number): Part[] => {
    const edge = (index: number): number => MathUtils.clamp((index - (row % 2) / 2) * stoneWidth - 4.8, -4.8, 4.8);
    const [left, right] = [edge(column), edge(column + 1)];
    if (left === right) return [];
    const geometry = new PlaneGeometry(right - left - joint, rowDepth - joint).rotateX(-Math.PI / 2);
    const color = cycle(FLAGSTONES, Math.floor(MathUtils.seededRandom(row * 9 + column) * FLAGSTONES.length));
    return place([{ color, geometry }], [(left + right) / 2, 0.03, (row + 0.5) * rowDepth - 4]);
  };
  const kerb = (side: number): Part[] => repeat(5, (index) => box(STONE, [0.3, 0.07, 1.56], [side * 4.95, 0, index * 1.6 - 3.2]));
  const stones = repeat(10, (row) => repeat(9, (column) => stone(row, column)));
  return { parts: [box("#b5a59b", [10, 0.02, 8], [0, 0, 0]), ...stones, ...pair(kerb)] };
}

/** 1.8 m long, with its seat 0.42 m up. */
export function bench(): Model {
  const backSlat = (index: number): Part => ({
    color: WOOD,
    geometry: new BoxGeometry(1.8, 0.14, 0.05).translate(0, 0.2 + index * 0.18, 0).rotateX(-0.2).translate(0, 0.38, -0.2),
  });
  const frame = (side: number): Part[] => [
    box(IRON, [0.07, 0.6, 0.07], [side * 0.8, 0, 0.22]),
    box(IRON, [0.07, 0.84, 0.07], [side * 0.8, 0, -0.32]),
    box(IRON, [0.07, 0.06, 0.56], [side * 0.8, 0.31, -0.04]),
    box(IRON, [0.09, 0.05, 0.62], [side * 0.8, 0.58, -0.03]),
  ];
  const seat = repeat(3, (index) => box(WOOD, [1.8, 0.05, 0.15], [0, 0.37, index * 0.17 - 0.14]));
  return { parts: [...seat, ...repeat(2, backSlat), ...pair(frame)] };
}

/** Flags on a line between two poles 11 m apart. */
export function bunting(): Model {
  const [span, top, flags] = [11, 5.4, 20];
  const along = (index: number): [number, number] => {
    const fromMiddle = (2 * index) / flags - 1;
    return [(fromMiddle * span) / 2, top - 0.8 * (1 - fromMiddle ** 2)];
  };
  const flag = (index: number): Part[] => {
    const [[x0, y0], [x1, y1], [tipX, tipY]] = [along(index), along(index + 1), along(index + 0.5)];
    return [
      prism(CREAM, [[x0, y0], [x1, y1], [x1, y1 + 0.025], [x0, y0 + 0.025]], 0.025),
      prism(cycle([...BLOOMS, "#5fb7b0"], index), [along(index + 0.12), [tipX, tipY - 0.5], along(index + 0.88)], 0.01),
    ];
  };
  const pole = (side: number): Part[] => [
    post(CREAM, [0.08, 0.05, top + 0.1], [(side * span) / 2, 0, 0]),
    lump(cycle(BLOOMS, 1), 0.11, [(side * span) / 2, top + 0.18, 0], 0),
  ];
  return { parts: [...pair(pole), ...repeat(flags, flag)] };
}
