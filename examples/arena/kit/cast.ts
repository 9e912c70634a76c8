// Rangers, monsters and the shopkeeper, each with the clips that a walker plays.
import type { Vector3Tuple } from "three";
import { type Bone, box, type Clip, GLOW, type Model, pair, type Part, post, repeat, WOOD } from "../../kit/parts.ts";
import { arm, both, leg, lift, turn } from "../../kit/rig.ts";
import { ACID, AQUA, egg, gem, GOLD, limb, on, shaped, shining, SLATE, STEEL, TEAL, VIOLET, WHITE } from "./palette.ts";

/** The joints on the left are mirrored to the right. */
function skeleton([hipX, hipY]: [number, number], [shoulderX, shoulderY]: [number, number]): Bone[] {
  const limbs = (side: number): Bone[] => [
    { name: arm(side), parent: "hips", position: [side * shoulderX, shoulderY, 0] },
    { name: leg(side), parent: "hips", position: [side * hipX, hipY, 0] },
  ];
  return [{ name: "hips", position: [0, hipY, 0] }, ...[-1, 1].flatMap(limbs)];
}

function gait(seconds: number, armSwing: number, bounce: number, waddle: number): Clip[] {
  const walk = [
    lift((phase) => bounce * (1 - Math.cos(2 * phase))),
    turn("hips", (phase) => [0.05, 0, waddle * Math.sin(phase)]),
    ...both((side) => turn(leg(side), (phase) => [side * 0.85 * Math.sin(phase), 0, 0])),
    ...both((side) => turn(arm(side), (phase) => [-side * armSwing * Math.sin(phase), 0, 0])),
  ];
  return [
    { name: "idle", seconds: 4 * seconds, tracks: [lift((phase) => 0.012 * Math.sin(phase)), ...both((side) => turn(arm(side), (phase) => [armSwing * 0.3 * Math.sin(2 * phase), 0, 0]))] },
    { name: "walk", seconds, tracks: walk },
    { name: "jump", seconds: 1, tracks: both((side) => turn(leg(side), () => [side * 0.6, 0, 0])) },
  ];
}

function horn(color: string, radius: number, length: number, [pitch, roll]: [number, number], foot: Vector3Tuple): Part {
  return shaped(post(color, [radius, 0, length], [0, 0, 0], 6), (g) => g.rotateX(pitch).rotateZ(roll).translate(...foot));
}

/** 1.5 m tall. The rifle's muzzle is 0.27 m to the right, 0.86 m up and 0.85 m ahead. */
export function ranger(coat: string): Model {
  const head = [
    egg(coat, [0.27, 0.25, 0.27], [0, 1.2, 0]),
    egg(SLATE, [0.225, 0.13, 0.19], [0, 1.19, 0.11]),
    egg(WHITE, [0.07, 0.25, 0.29], [0, 1.25, -0.02]),
    ...pair((side) => [egg(WHITE, [0.06, 0.1, 0.1], [side * 0.26, 1.18, 0]), shining(egg(AQUA, [0.035, 0.045, 0.02], [side * 0.1, 1.2, 0.275]))]),
  ];
  const trunk = [
    { color: coat, geometry: limb(0.22, 0.16).scale(1, 1, 0.85).translate(0, 0.72, 0) },
    egg(SLATE, [0.235, 0.06, 0.2], [0, 0.55, 0]),
    box(STEEL, [0.26, 0.28, 0.13], [0, 0.63, -0.21]),
    ...pair((side) => [egg(WHITE, [0.12, 0.1, 0.12], [side * 0.25, 0.91, 0]), shining(post(AQUA, [0.035, 0.035, 0.18], [side * 0.065, 0.68, -0.28]))]),
    { color: coat, geometry: limb(0.065, 0.2).rotateX(2.1).translate(-0.28, 0.79, 0.1) },
    { color: coat, geometry: limb(0.065, 0.42).rotateX(1.8).rotateY(-0.85).translate(0.03, 0.8, 0.24) },
  ];
  const rifle = [
    box(SLATE, [0.1, 0.15, 0.55], [-0.27, 0.78, 0.3]),
    box(WHITE, [0.12, 0.08, 0.3], [-0.27, 0.87, 0.36]),
    box(STEEL, [0.055, 0.055, 0.26], [-0.27, 0.83, 0.68]),
    shining(box(AQUA, [0.075, 0.075, 0.05], [-0.27, 0.82, 0.82])),
  ];
  const legs = pair((side) => on(leg(side), [{ color: SLATE, geometry: limb(0.095, 0.26).translate(side * 0.11, 0.3, 0) }, egg(WHITE, [0.1, 0.09, 0.14], [side * 0.11, 0.09, 0.03])]));
  return { parts: [...on("hips", [...head, ...trunk, ...rifle]), ...legs], bones: skeleton([0.11, 0.5], [0.25, 0.9]), clips: gait(0.48, 0, 0.02, 0.03) };
}

/** 1.15 m tall: a ball with horns and a grin. */
export function imp(): Model {
  const [hide, dark] = ["#7b45d6", "#4b2a91"];
  const face = (side: number): Part[] => [
    shaped(egg(GLOW, [0.11, 0.07, 0.05], [0, 0, 0]), (g) => g.rotateZ(side * 0.4).translate(side * 0.16, 0.74, 0.355)),
    horn(WHITE, 0.08, 0.3, [0, -side * 0.5], [side * 0.2, 0.9, 0.05]),
    horn(WHITE, 0.04, 0.11, [Math.PI, 0], [side * 0.1, 0.56, 0.41]),
  ];
  const body = [egg(hide, [0.43, 0.4, 0.41], [0, 0.6, 0]), egg("#2a1650", [0.22, 0.08, 0.1], [0, 0.5, 0.32]), horn(dark, 0.08, 0.45, [-1.2, 0], [0, 0.4, -0.32]), ...pair(face)];
  const limbs = (side: number): Part[] => [
    ...on(arm(side), [egg(dark, [0.08, 0.17, 0.09], [side * 0.45, 0.48, 0.05])]),
    ...on(leg(side), [egg(dark, [0.11, 0.15, 0.15], [side * 0.18, 0.15, 0.03])]),
  ];
  return { parts: [...on("hips", body), ...pair(limbs)], bones: skeleton([0.18, 0.3], [0.42, 0.62]), clips: gait(0.36, 1, 0.05, 0.12) };
}

/** 2.2 m tall: a boulder with fists. */
export function brute(): Model {
  const [rock, dark] = ["#565a8c", "#3a3b66"];
  const crest = repeat(5, (index) => shining(horn(VIOLET, 0.14, 0.55 - 0.06 * Math.abs(index - 2), [-0.4, (index - 2) * 0.4], [(2 - index) * 0.22, 1.78 - 0.08 * Math.abs(index - 2), -0.2])));
  const body = [
    egg(rock, [0.72, 0.68, 0.56], [0, 1.25, 0]),
    egg(dark, [0.32, 0.27, 0.3], [0, 1.62, 0.4]),
    shining(gem(VIOLET, 0.15, 0.22, [0, 1.1, 0.53])),
    ...pair((side) => [egg(GLOW, [0.08, 0.045, 0.04], [side * 0.13, 1.69, 0.65]), horn(WHITE, 0.05, 0.2, [0.3, 0], [side * 0.18, 1.48, 0.61])]),
    ...crest,
  ];
  const limbs = (side: number): Part[] => [
    ...on(arm(side), [egg(dark, [0.3, 0.3, 0.3], [side * 0.75, 1.55, 0]), egg(rock, [0.18, 0.4, 0.2], [side * 0.86, 1.1, 0.05]), egg(dark, [0.29, 0.3, 0.3], [side * 0.88, 0.62, 0.12])]),
    ...on(leg(side), [egg(dark, [0.24, 0.38, 0.28], [side * 0.33, 0.38, 0])]),
  ];
  return { parts: [...on("hips", body), ...pair(limbs)], bones: skeleton([0.33, 0.7], [0.75, 1.55]), clips: gait(0.95, 0.6, 0.04, 0.09) };
}

/** 1.45 m tall: a toadstool with one eye and a spout. */
export function spitter(): Model {
  const spots = repeat(6, (index) => shining(shaped(egg(ACID, [0.09, 0.05, 0.09], [0.32, 1.36, 0]), (g) => g.rotateY(index * 1.05))));
  const body = [
    egg("#d9e6b0", [0.33, 0.5, 0.33], [0, 0.7, 0]),
    egg("#2f8f62", [0.56, 0.27, 0.56], [0, 1.18, 0]),
    egg(GLOW, [0.13, 0.11, 0.07], [0, 0.83, 0.28]),
    egg(SLATE, [0.04, 0.08, 0.03], [0, 0.83, 0.34]),
    shaped(post("#2f8f62", [0.07, 0.14, 0.25], [0, 0, 0]), (g) => g.rotateX(1.3).translate(0, 0.56, 0.27)),
    ...spots,
  ];
  const legs = pair((side) => on(leg(side), [egg("#2f8f62", [0.11, 0.14, 0.17], [side * 0.16, 0.14, 0.04])]));
  return { parts: [...on("hips", body), ...legs], bones: skeleton([0.16, 0.3], [0.3, 0.7]), clips: gait(0.55, 0, 0.03, 0.16) };
}

/** 1.75 m tall, with her hat. */
export function keeper(): Model {
  const skin = "#e3ab80";
  const body = [
    post(TEAL, [0.36, 0.17, 0.9], [0, 0.1, 0], 12),
    egg(GOLD, [0.22, 0.07, 0.21], [0, 0.98, 0]),
    egg(skin, [0.23, 0.21, 0.22], [0, 1.2, 0.01]),
    egg("#e8e2f0", [0.25, 0.22, 0.2], [0, 1.2, -0.06]),
    egg(WOOD, [0.42, 0.04, 0.42], [0, 1.36, 0]),
    post(WOOD, [0.22, 0.03, 0.39], [0, 1.36, 0], 12),
    ...pair((side) => egg(SLATE, [0.025, 0.036, 0.02], [side * 0.085, 1.21, 0.21])),
  ];
  const limbs = (side: number): Part[] => [
    ...on(arm(side), [egg(TEAL, [0.08, 0.2, 0.08], [side * 0.27, 0.76, 0.02]), egg(skin, [0.06, 0.06, 0.06], [side * 0.28, 0.55, 0.03])]),
    ...on(leg(side), [egg(SLATE, [0.08, 0.07, 0.13], [side * 0.12, 0.07, 0.05])]),
  ];
  return { parts: [...on("hips", body), ...pair(limbs)], bones: skeleton([0.12, 0.25], [0.25, 0.92]), clips: gait(0.7, 0.4, 0.01, 0.04) };
}
