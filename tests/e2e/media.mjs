// Small images and sounds for tests.
import { PNG } from "pngjs";

/** `colorAt(x, y)` gives 0xRRGGBB, or undefined for nothing. */
export function pngOf(width, height, colorAt) {
  const image = new PNG({ width, height });
  for (let i = 0; i < width * height; i++) {
    const color = colorAt(i % width, Math.floor(i / width));
    image.data.writeUInt32BE(color === undefined ? 0 : color * 256 + 255, 4 * i);
  }
  return PNG.sync.write(image);
}

/** A tenth of a second of a square wave. */
export function beep() {
  const samples = Buffer.from(Array.from({ length: 800 }, (_, i) => (i % 16 < 8 ? 96 : 160)));
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const format = words(16, 0x10001, 8000, 8000, 0x80001);
  return Buffer.concat([Buffer.from("RIFF"), words(36 + samples.length), Buffer.from("WAVEfmt "), format, Buffer.from("data"), words(samples.length), samples]);
}
