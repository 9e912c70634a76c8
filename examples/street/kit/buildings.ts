// Houses, 6 m square, and the clock tower, 5 m square.
import { BoxGeometry, CircleGeometry } from "three";
import { box, CREAM, GLOW, IRON, type Model, pair, type Part, place, post, prism, repeat, STONE } from "../../kit/parts.ts";
import { flowerBox } from "./garden.ts";

const WIDTH = 6;
const STOREY = 2.5;
const GABLE = 2.6;
const GLASS = "#6f8fb8";

export interface HouseStyle {
  storeys: number;
  walls: string;
  roof: string;
  woodwork: string;
}

// Windows and doors are built against a wall at z = 0, with their sills at y = 0.

function window(isLit: boolean): Part[] {
  return [
    box(CREAM, [1.05, 1.25, 0.12], [0, 0, 0]),
    box(isLit ? GLOW : GLASS, [0.83, 1.03, 0.16], [0, 0.11, 0]),
    box(CREAM, [0.06, 1.1, 0.2], [0, 0.08, 0]),
    box(CREAM, [0.9, 0.06, 0.2], [0, 0.66, 0]),
  ];
}

function shutteredWindow(isLit: boolean, woodwork: string): Part[] {
  return [...window(isLit), ...pair((side) => box(woodwork, [0.34, 1.2, 0.14], [side * 0.72, 0.02, 0]))];
}

function door(woodwork: string): Part[] {
  const canopy = prism(woodwork, [[-0.95, 2.1], [0.95, 2.1], [0, 2.55]], 1.1);
  return [
    box(CREAM, [1.3, 2.1, 0.16], [0, 0, 0]),
    box(woodwork, [1, 1.95, 0.22], [0, 0, 0]),
    box(GLOW, [0.5, 0.4, 0.26], [0, 1.35, 0]),
    box(CREAM, [0.08, 0.08, 0.34], [0.34, 0.95, 0]),
    box(STONE, [1.6, 0.08, 1.2], [0, 0, 0]),
    canopy,
  ];
}

function front({ storeys, woodwork }: HouseStyle): Part[] {
  const upstairs = (storey: number): Part[] =>
    pair((side) => place(shutteredWindow(side > 0, woodwork), [side * 1.4, 0.8 + (storey + 1) * STOREY, 0]));
  return [
    ...place(door(woodwork), [-1.4, 0, 0]),
    ...place(shutteredWindow(true, woodwork), [1.4, 0.9, 0]),
    ...place(flowerBox(1.2, woodwork), [1.4, 0.62, 0.16]),
    ...repeat(storeys - 1, upstairs),
    ...place(window(storeys > 1), [0, storeys * STOREY + 0.4, 0]),
  ];
}

function sideWall(storeys: number): Part[] {
  return repeat(storeys, (storey) =>
    pair((side) => place(window((storey % 2 === 0) === side > 0), [side * 1.4, 0.9 + storey * STOREY, 0])),
  );
}

/** Built with its eaves at y = 0. */
function roof({ walls, roof: tiles }: HouseStyle): Part[] {
  const [half, overhang] = [WIDTH / 2, 0.45];
  const [eaveX, eaveY] = [half + overhang, (-overhang * GABLE) / half];
  const slope = (side: number): Part =>
    prism(tiles, [[0, GABLE], [side * eaveX, eaveY], [side * eaveX, eaveY + 0.3], [0, GABLE + 0.3]], WIDTH + 0.8);
  return [
    prism(walls, [[-half, 0], [half, 0], [0, GABLE]], WIDTH),
    ...pair(slope),
    box("#b9705c", [0.7, 2, 0.7], [1.5, 0.9, -0.8]),
    box(STONE, [0.9, 0.18, 0.9], [1.5, 2.9, -0.8]),
  ];
}

export function house(style: HouseStyle): Model {
  const height = style.storeys * STOREY + 0.3;
  const parts = [
    box(style.walls, [WIDTH, height, WIDTH], [0, 0, 0]),
    box(STONE, [WIDTH + 0.1, 0.45, WIDTH + 0.1], [0, 0, 0]),
    ...pair((x) => pair((z) => box(CREAM, [0.3, height, 0.3], [x * (WIDTH / 2 - 0.08), 0, z * (WIDTH / 2 - 0.08)]))),
    ...place(front(style), [0, 0, WIDTH / 2]),
    ...pair((side) => place(sideWall(style.storeys), [(side * WIDTH) / 2, 0, 0], (side * Math.PI) / 2)),
    ...place(roof(style), [0, height, 0]),
  ];
  return { parts };
}

function clockFace(): Part[] {
  const hand = (length: number, angle: number): Part => ({
    color: IRON,
    geometry: new BoxGeometry(0.14, length, 0.05).translate(0, length / 2 - 0.1, 0.12).rotateZ(-angle),
  });
  return [
    { color: IRON, geometry: new CircleGeometry(1.3, 20).translate(0, 0, 0.03) },
    { color: GLOW, geometry: new CircleGeometry(1.15, 20).translate(0, 0, 0.06) },
    hand(1.05, 1.05),
    hand(0.75, 2.7),
  ];
}

export function tower(): Model {
  const face = (turn: number): Part[] =>
    place([...place(clockFace(), [0, 7.3, 2.2]), ...place(window(true), [0, 3.4, 2.5])], [0, 0, 0], (turn * Math.PI) / 2);
  const parts = [
    box("#f0d9b5", [5, 5.2, 5], [0, 0, 0]),
    box(STONE, [5.1, 0.6, 5.1], [0, 0, 0]),
    box(CREAM, [5.4, 0.3, 5.4], [0, 5.2, 0]),
    box("#f0d9b5", [4.4, 3.5, 4.4], [0, 5.5, 0]),
    box(CREAM, [5, 0.3, 5], [0, 9, 0]),
    ...place([post("#4f9a98", [3.8, 0, 3.6], [0, 0, 0], 4)], [0, 9.3, 0], Math.PI / 4),
    ...place(door("#b8503f"), [0, 0, 2.5]),
    ...repeat(4, face),
  ];
  return { parts };
}
