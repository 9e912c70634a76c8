// A grid of pixels to paint on, and writing one as a PNG file.
import { writeFile } from "node:fs/promises";
import { constants } from "node:zlib";
import { PNG } from "pngjs";

/** "#rrggbb" or "#rrggbbaa". */
export type Color = string;

/** Gives a pixel's colour, or nothing to leave it as it is. */
export type Shader = (x: number, y: number) => Color | undefined;

function bytesOf(color: Color): Buffer {
  return Buffer.from(color.slice(1).padEnd(8, "f"), "hex");
}

export function blend(from: Color, to: Color, share: number): Color {
  const target = bytesOf(to);
  return `#${Buffer.from(bytesOf(from).map((value, i) => Math.round(value + ((target[i] ?? 0) - value) * share))).toString("hex")}`;
}

export function faded(color: Color, opacity: number): Color {
  return blend(`${color.slice(0, 7)}00`, color, Math.min(Math.max(opacity, 0), 1));
}

/** From 0 to 1, and always the same for the same numbers. */
export function noise(...numbers: number[]): number {
  const hash = numbers.reduce((sum, number) => Math.imul(sum ^ (sum >>> 15) ^ (number + 0x9e37), 0x85ebca6b), 0x2545f491);
  return (Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35) >>> 0) / 2 ** 32;
}

/** The item that a share from 0 to 1 falls on. */
export function pick<T>(items: readonly [T, ...T[]], share: number): T {
  return items[Math.min(Math.max(Math.floor(share * items.length), 0), items.length - 1)] ?? items[0];
}

export class Canvas {
  private readonly pixels: (Color | undefined)[] = [];

  constructor(
    readonly width: number,
    readonly height: number,
  ) {}

  /** Frames of one size, row by row. */
  static sheet(columns: number, frames: Canvas[]): Canvas {
    const { width, height } = frames[0] ?? new Canvas(0, 0);
    return new Canvas(columns * width, Math.ceil(frames.length / columns) * height).paint((x, y) =>
      frames[Math.floor(y / height) * columns + Math.floor(x / width)]?.at(x % width, y % height),
    );
  }

  at(x: number, y: number): Color | undefined {
    return x >= 0 && x < this.width ? this.pixels[y * this.width + x] : undefined;
  }

  paint(shader: Shader): this {
    const painted = Array.from({ length: this.width * this.height }, (_, i) => shader(i % this.width, Math.floor(i / this.width)));
    painted.forEach((color, i) => (this.pixels[i] = color ?? this.pixels[i]));
    return this;
  }

  box(left: number, top: number, width: number, height: number, color: Color): this {
    return this.paint((x, y) => (x >= left && x < left + width && y >= top && y < top + height ? color : undefined));
  }

  /** A function for `color` is told where a pixel is within the oval, from -1 to 1 each way. */
  oval(middleX: number, middleY: number, radiusX: number, radiusY: number, color: Color | Shader): this {
    return this.paint((x, y) => {
      const [u, v] = [(x + 0.5 - middleX) / radiusX, (y + 0.5 - middleY) / radiusY];
      if (u * u + v * v > 1) return undefined;
      return typeof color === "string" ? color : color(u, v);
    });
  }

  /** Rows of letters, each of which `inks` gives a colour. */
  stamp(left: number, top: number, rows: string[], inks: Record<string, Color>): this {
    return this.paint((x, y) => inks[rows[y - top]?.[x - left] ?? ""]);
  }

  outline(color: Color): this {
    return this.paint((x, y) => {
      const neighbour = this.at(x - 1, y) ?? this.at(x + 1, y) ?? this.at(x, y - 1) ?? this.at(x, y + 1);
      return neighbour && !this.at(x, y) ? color : undefined;
    });
  }

  upsideDown(): Canvas {
    return new Canvas(this.width, this.height).paint((x, y) => this.at(x, this.height - 1 - y));
  }

  async write(path: string): Promise<void> {
    const image = new PNG({ width: this.width, height: this.height });
    image.data = Buffer.concat(times(this.height, (y) => times(this.width, (x) => bytesOf(this.at(x, y) ?? "#00000000"))).flat());
    // Flat colours pack best unfiltered.
    await writeFile(path, PNG.sync.write(image, { filterType: 0, deflateStrategy: constants.Z_DEFAULT_STRATEGY }));
  }
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
