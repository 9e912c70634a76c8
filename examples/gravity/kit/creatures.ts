// The two who play, and the owl who tells them how. Each faces right.
import { Canvas, type Color, pick, times } from "./canvas.ts";
import { INK } from "./tiles.ts";

const SIZE = 24;

export interface Coat {
  shades: [Color, Color, Color, Color];
  face: Color;
  scarf: Color;
  ears: "pointed" | "long";
}

export const SOL: Coat = { shades: ["#ffc56b", "#ff9a45", "#f0743c", "#c9503f"], face: "#fff3dc", scarf: "#2fb5a5", ears: "pointed" };
export const LUNA: Coat = { shades: ["#f2fdff", "#b9e8fb", "#84bdf0", "#6586d6"], face: "#ffffff", scarf: "#f2649b", ears: "long" };

interface Pose {
  /** Pixels by which the head is lower, and further forward. */
  sink?: number;
  lean?: number;
  /** Where the back foot and the front one are, from where they stand. */
  feet?: [number, number, number, number];
  hand?: [number, number];
  /** How far the ears, the tail and the scarf trail behind. */
  trail?: number;
  eyes?: "open" | "shut";
}

function drawEars(frame: Canvas, { shades, ears }: Coat, x: number, y: number, trail: number): void {
  if (ears === "pointed") {
    const inks = { o: shades[1], d: "#6b2f43", w: "#ffd9c2" };
    frame.stamp(x - 6 - Math.round(trail / 2), y - 9, ["d....", "dd...", "owo..", "owwo.", "ooooo"], inks);
    frame.stamp(x + 1 - Math.round(trail / 2), y - 9, ["...d.", "..dd.", ".owo.", "owwo.", "ooooo"], inks);
    return;
  }
  for (const side of [-3, 2]) {
    times(6, (i) => {
      const left = x + side - 1 - Math.round((trail * i) / 4);
      frame.box(left + (i === 5 ? 1 : 0), y - 5 - i, i === 5 ? 2 : 3, 1, shades[1]);
      return i < 4 && frame.box(left + 1, y - 5 - i, 1, 1, "#f7a8c8");
    });
  }
}

function creature(coat: Coat, { sink = 0, lean = 0, feet = [0, 0, 0, 0], hand = [0, 0], trail = 0, eyes = "open" }: Pose): Canvas {
  const { shades, face, scarf } = coat;
  const fur = (u: number, v: number): Color => pick(shades, (v - u * 0.3 + 1.25) / 2.6);
  const [x, y] = [12 + lean, 11 + sink];
  const frame = new Canvas(SIZE, SIZE);
  if (coat.ears === "pointed") frame.oval(5.5, 18 - trail / 2, 3.6, 2.4, (u, v) => (u < -0.35 ? face : fur(u, v)));
  else frame.oval(7, 19.5, 2, 2, face);
  frame.box(9 + feet[0], 21 + feet[1], 3, 2, shades[3]);
  frame.oval(12, 18.5, 4.2, 3.6, (u, v) => (u > 0 && u < 0.8 && v < 0.7 ? face : fur(u, v)));
  frame.box(13 + feet[2], 21 + feet[3], 3, 2, shades[2]);
  drawEars(frame, coat, x, y, trail);
  frame.oval(x, y, 6.6, 5.2, (u, v) => (v > 0.2 && u > -0.45 ? face : fur(u, v)));
  frame.box(x - 4, y + 5, 9, 1, scarf).box(x - 6 - trail, y + 5 + Number(trail === 0), 3 + trail, 1, scarf);
  for (const eye of [x - 1, x + 3]) {
    if (eyes === "shut") frame.box(eye, y + 1, 2, 1, INK);
    else frame.box(eye, y - 1, 2, 3, INK).box(eye + 1, y - 1, 1, 1, "#ffffff");
  }
  frame.box(x - 3, y + 2, 2, 1, "#ff9d9d").box(x + 5, y + 2, 1, 1, "#ff9d9d");
  return frame.box(10 + hand[0], 18 + hand[1], 2, 2, shades[3]).outline(INK);
}

function stride(frame: number): Pose {
  const [along, up] = [Math.cos((frame * Math.PI) / 3), Math.sin((frame * Math.PI) / 3)];
  const feet: Pose["feet"] = [Math.round(3 * along) + 1, up < -0.1 ? -2 : 0, -Math.round(3 * along) - 1, up > 0.1 ? -2 : 0];
  return { lean: 1, sink: frame % 3 === 0 ? 1 : 0, feet, hand: [-Math.round(2 * along), -1], trail: 2 + (frame % 2) };
}

/** Eight frames of idling, six of running, two of pushing, then one each of a jump, a bump and a fall. */
export function creatureSheet(coat: Coat): Canvas {
  const poses: Pose[] = [
    ...times(8, (i): Pose => ({ sink: i % 4 < 2 ? 0 : 1, eyes: i === 7 ? "shut" : "open" })),
    ...times(6, stride),
    ...times(2, (i): Pose => ({ lean: 1, sink: 1, feet: [-3 + i, 0, -1 - i, -i], hand: [6, -1], trail: 1, eyes: "shut" })),
    { feet: [-1, 0, 1, -2], hand: [-2, 0], trail: 2 },
    { sink: 2, feet: [-1, -1, 1, -1], hand: [-3, -1], trail: 4, eyes: "shut" },
    { feet: [-2, -1, 2, 0], hand: [-4, -2] },
  ];
  return Canvas.sheet(poses.length, poses.map((pose) => creature(coat, pose)));
}

function owl(frame: number): Canvas {
  const y = frame % 4 < 2 ? 9 : 10;
  const feathers = (u: number, v: number): Color => pick(["#c9a0dc", "#a67cc7", "#8560b0", "#654a96"], (v - u * 0.3 + 1.2) / 2.4);
  const picture = new Canvas(SIZE, SIZE).box(10, 19, 4, 5, "#8a4f52").box(5, 18, 14, 2, "#b9785c");
  picture.oval(12, 12.5, 6.5, 6, feathers).oval(12, 15, 3.5, 3, "#f6dcc6").oval(12, y - 1, 6.5, 4.5, feathers);
  picture.stamp(6, y - 7, ["t..........t", "tt........tt", "ttt......ttt"], { t: "#c9a0dc" });
  for (const x of [9, 15]) {
    picture.oval(x, y - 1, 2.8, 2.8, "#fff3dc");
    if (frame === 7) picture.box(x - 2, y - 1, 4, 1, INK);
    else picture.box(x - 1, y - 2, 2, 2, INK);
  }
  return picture.box(11, y, 2, 2, "#f5b04f").box(9, 18, 2, 1, "#f5b04f").box(13, 18, 2, 1, "#f5b04f").outline(INK);
}

export function owlSheet(): Canvas {
  return Canvas.sheet(8, times(8, owl));
}
