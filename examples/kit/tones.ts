// A sound as a few swept tones, and writing one as a WAV file.
import { writeFile } from "node:fs/promises";
import { MathUtils } from "three";

const RATE = 22050;

/** Seconds over which a tone comes in and goes out, so that it does not click. */
const EDGE = 0.004;

/** A sine that glides from `from` to `to` hertz as it dies away. `overtone` is how much of the octave above it has. */
export interface Tone {
  at?: number;
  seconds: number;
  from: number;
  to?: number;
  level?: number;
  overtone?: number;
  /** How far its phase wanders at each sample, in radians. From about 0.3 it is a rumble or a hiss about its pitch. */
  roughness?: number;
}

/** Bells, one after another. */
export function run(pitches: number[], gap: number, seconds: number): Tone[] {
  return pitches.map((from, i) => ({ at: i * gap, seconds, from, level: 0.4, overtone: 0.3 }));
}

function mix(tones: Tone[]): Float32Array {
  const samples = new Float32Array(Math.ceil(RATE * Math.max(...tones.map(({ at = 0, seconds }) => at + seconds))));
  for (const { at = 0, seconds, from, to = from, level = 0.5, overtone = 0, roughness = 0 } of tones) {
    let wander = 0;
    const part = samples.subarray(Math.floor(at * RATE), Math.floor((at + seconds) * RATE));
    part.forEach((before, i) => {
      const time = i / RATE;
      wander += roughness * (2 * MathUtils.seededRandom() - 1);
      const phase = wander + 2 * Math.PI * time * (from + ((to - from) * time) / seconds / 2);
      const envelope = Math.min(time / EDGE, 1) * (1 - time / seconds) ** 2;
      part[i] = before + (level * envelope * (Math.sin(phase) + overtone * Math.sin(2 * phase))) / (1 + overtone);
    });
  }
  return samples;
}

function chunk(name: string, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  return Buffer.concat([Buffer.from(name), Buffer.from(Uint32Array.of(body.length).buffer), body]);
}

/** One channel of 16-bit samples. */
export async function writeWav(path: string, tones: Tone[]): Promise<void> {
  const samples = Int16Array.from(mix(tones), (sample) => 32767 * Math.tanh(sample));
  const [isPlain, channels, bytes] = [1, 1, 2];
  const format = [Uint16Array.of(isPlain, channels), Uint32Array.of(RATE, RATE * bytes), Uint16Array.of(bytes, 8 * bytes)];
  const parts = [chunk("fmt ", ...format.map(({ buffer }) => Buffer.from(buffer))), chunk("data", Buffer.from(samples.buffer))];
  await writeFile(path, chunk("RIFF", Buffer.from("WAVE"), ...parts));
}
