// The game's sounds, each a few swept tones.
import { run, type Tone } from "../../kit/tones.ts";
import { noise, times } from "./canvas.ts";

/** Hertz, so many semitones above the A at 220. */
const note = (semitones: number): number => 220 * 2 ** (semitones / 12);

function rubble(count: number, seconds: number, level: number): Tone[] {
  return times(count, (i) => ({ at: (seconds * i) / count, seconds: 0.07, from: 90 + 420 * noise(i, count), to: 60, level, overtone: 0.9 }));
}

/** A music box over four chords. Its last notes are cut short, so that it loops on the beat. */
function lullaby(): Tone[] {
  const [beat, beats] = [0.36, 32];
  const chords = [[3, 10, 14, 19], [0, 7, 10, 15], [-4, 3, 7, 12], [-2, 5, 12, 14]];
  const order = [0, 1, 2, 3, 2, 3, 1, 2];
  return times(beats, (i) => {
    const chord = chords[Math.floor(i / order.length)] ?? [];
    const bell = { at: i * beat, seconds: Math.min(4, beats - i) * beat, from: note(12 + (chord[order[i % order.length] ?? 0] ?? 0)), level: 0.16, overtone: 0.15 };
    return i % 4 ? [bell] : [bell, { ...bell, from: note((chord[0] ?? 0) - 12), level: 0.3, overtone: 0.5 }];
  }).flat();
}

export const SOUNDS: Record<string, Tone[]> = {
  solJump: [{ seconds: 0.16, from: 240, to: 560, level: 0.3, overtone: 0.3 }],
  lunaJump: [{ seconds: 0.16, from: 760, to: 380, level: 0.25, overtone: 0.15 }],
  land: [{ seconds: 0.08, from: 150, to: 60, level: 0.35, overtone: 0.4 }],
  bump: [{ seconds: 0.1, from: 320, to: 180, level: 0.35, overtone: 0.8 }],
  // It loops, so it ends with a rest.
  steps: [...times(2, (i) => ({ at: 0.21 * i, seconds: 0.04, from: 210 - 30 * i, to: 110, level: 0.12 })), { at: 0.42, seconds: 0, from: 0 }],
  gem: run([22, 27, 34].map(note), 0.05, 0.3),
  plate: [{ seconds: 0.05, from: 700, to: 300, level: 0.3 }, { at: 0.05, seconds: 0.16, from: note(10), level: 0.3, overtone: 0.4 }],
  gate: [{ seconds: 0.3, from: 90, to: 190, level: 0.35, overtone: 0.9 }, ...rubble(5, 0.25, 0.12)],
  crack: rubble(4, 0.2, 0.25),
  crumble: rubble(12, 0.35, 0.3),
  hoot: [0, 0.2].map((at) => ({ at, seconds: 0.16 + at, from: 420, to: 350, level: 0.3, overtone: 0.1 })),
  vote: run([15, 22].map(note), 0.06, 0.15),
  flip: [{ seconds: 0.6, from: 120, to: 900, level: 0.3, overtone: 0.4 }, { seconds: 0.6, from: 900, to: 120, level: 0.25 }],
  ouch: [{ seconds: 0.3, from: 520, to: 110, level: 0.4, overtone: 0.6 }],
  lantern: run([10, 15].map(note), 0.08, 0.6),
  finish: run([3, 7, 10, 15, 19, 22, 27].map(note), 0.09, 0.7),
  music: lullaby(),
};
