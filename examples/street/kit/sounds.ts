// The street's sounds.
import { run, type Tone } from "../../kit/tones.ts";

function chirps(at: number, count: number, from: number, to: number): Tone[] {
  return Array.from({ length: count }, (_, i) => ({ at: at + 0.13 * i, seconds: 0.1, from: from + 60 * i, to, level: 0.25 }));
}

export const SOUNDS: Record<string, Tone[]> = {
  coin: run([988, 1319], 0.07, 0.3),
  chest: [{ seconds: 0.16, from: 110, to: 190, overtone: 0.8 }, ...run([523, 659, 784, 1047], 0.08, 0.4)],
  lamp: run([440, 660], 0.04, 0.6),
  jump: [{ seconds: 0.18, from: 260, to: 620, overtone: 0.2 }],
  land: [{ seconds: 0.09, from: 170, to: 60, overtone: 0.4 }],
  ouch: [{ seconds: 0.22, from: 420, to: 130, overtone: 0.7 }],
  splat: [0, 1, 2].map((i) => ({ at: 0.05 * i, seconds: 0.12, from: 180 + 130 * i, to: 520 + 200 * i, level: 0.4 })),
  // It loops, so it ends with a rest.
  birds: [...chirps(0.4, 3, 2900, 3900), ...chirps(2.3, 2, 4100, 3000), ...chirps(3.1, 4, 3300, 3700), { at: 6, seconds: 0, from: 0 }],
};
