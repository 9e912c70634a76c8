// A character 1.4 m tall, with the clips that the characters plugin asks for.
import { type BufferGeometry, CapsuleGeometry, SphereGeometry, TorusGeometry, type Vector3Tuple } from "three";
import { type Bone, type Clip, CREAM, IRON, type Model, pair, type Part, WOOD } from "../../kit/parts.ts";
import { arm, both, leg, lift, turn } from "../../kit/rig.ts";

export interface Outfit {
  coat: string;
  hat: string;
  skin: string;
  hair: string;
}

const BONES: Bone[] = [
  { name: "hips", position: [0, 0.42, 0] },
  { name: "head", parent: "hips", position: [0, 0.86, 0] },
  ...[-1, 1].flatMap((side): Bone[] => [
    { name: arm(side), parent: "hips", position: [side * 0.22, 0.78, 0] },
    { name: leg(side), parent: "hips", position: [side * 0.1, 0.42, 0] },
  ]),
];

function egg([x, y, z]: Vector3Tuple, centre: Vector3Tuple): BufferGeometry {
  const sides = x > 0.15 ? 14 : 8;
  return new SphereGeometry(1, sides, sides - 3).scale(x, y, z).translate(...centre);
}

function limb(radius: number, length: number): BufferGeometry {
  return new CapsuleGeometry(radius, length, 3, 10);
}

function ring(radius: number, thickness: number, y: number): BufferGeometry {
  return new TorusGeometry(radius, thickness, 6, 14).rotateX(Math.PI / 2).translate(0, y, 0);
}

function head({ hat, skin, hair }: Outfit): Part[] {
  const parts: Part[] = [
    { color: skin, geometry: egg([0.235, 0.215, 0.22], [0, 1.05, 0.01]) },
    { color: hair, geometry: egg([0.245, 0.2, 0.2], [0, 1.07, -0.045]) },
    { color: hat, geometry: egg([0.225, 0.16, 0.22], [0, 1.16, -0.01]) },
    { color: CREAM, geometry: ring(0.215, 0.042, 1.155).translate(0, 0, -0.01) },
    { color: CREAM, geometry: egg([0.06, 0.06, 0.06], [0, 1.34, -0.02]) },
    ...pair((side) => ({ color: IRON, geometry: egg([0.024, 0.036, 0.02], [side * 0.085, 1.05, 0.208]) })),
    ...pair((side) => ({ color: "#f29a86", geometry: egg([0.04, 0.026, 0.02], [side * 0.135, 0.99, 0.168]) })),
  ];
  return parts.map((part) => ({ ...part, bone: "head" }));
}

function body({ coat, hat, skin }: Outfit): Part[] {
  const limbs = (side: number): Part[] => [
    { bone: arm(side), color: coat, geometry: limb(0.065, 0.2).rotateZ(side * 0.3).translate(side * 0.255, 0.66, 0) },
    { bone: arm(side), color: skin, geometry: egg([0.062, 0.062, 0.062], [side * 0.305, 0.5, 0]) },
    { bone: leg(side), color: IRON, geometry: limb(0.075, 0.24).translate(side * 0.1, 0.26, 0) },
    { bone: leg(side), color: WOOD, geometry: limb(0.07, 0.09).rotateX(Math.PI / 2).translate(side * 0.1, 0.07, 0.03) },
  ];
  return [
    { bone: "hips", color: coat, geometry: limb(0.215, 0.14).scale(1, 1, 0.85).translate(0, 0.61, 0) },
    { bone: "hips", color: hat, geometry: ring(0.125, 0.055, 0.85) },
    { bone: "hips", color: WOOD, geometry: egg([0.14, 0.15, 0.09], [0, 0.64, -0.19]) },
    ...pair(limbs),
  ];
}

const CLIPS: Clip[] = [
  {
    name: "idle",
    seconds: 3,
    tracks: [
      turn("head", (phase) => [0.03 * Math.sin(2 * phase), 0.14 * Math.sin(phase), 0]),
      ...both((side) => turn(arm(side), (phase) => [0, 0, side * 0.05 * Math.sin(2 * phase)])),
    ],
  },
  {
    name: "walk",
    seconds: 0.5,
    tracks: [
      lift((phase) => 0.025 * (1 - Math.cos(2 * phase))),
      turn("hips", (phase) => [0.12, 0.12 * Math.sin(phase), 0]),
      turn("head", (phase) => [-0.08, -0.1 * Math.sin(phase), 0]),
      ...both((side) => turn(leg(side), (phase) => [side * 0.95 * Math.sin(phase), 0, 0])),
      ...both((side) => turn(arm(side), (phase) => [-side * 0.9 * Math.sin(phase), 0, side * 0.1])),
    ],
  },
  {
    name: "jump",
    seconds: 0.6,
    tracks: [
      ...both((side) => turn(leg(side), () => [side * 0.6, 0, 0])),
      ...both((side) => turn(arm(side), (phase) => [0, 0, side * (1.3 + 0.15 * Math.sin(phase))])),
    ],
  },
];

export function walker(outfit: Outfit): Model {
  return { parts: [...head(outfit), ...body(outfit)], bones: BONES, clips: CLIPS };
}
