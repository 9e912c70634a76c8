// What grows, and the hills beyond it.
import { BARK, BLOOMS, box, cycle, LEAVES, lump, type Model, type Part, place, post, repeat, STONE } from "../../kit/parts.ts";

/** Spreads points evenly round a circle, whatever their number. */
const GOLDEN_ANGLE = 2.39996;

export function flowerBox(length: number, color: string): Part[] {
  const plants = Math.round(length / 0.24);
  const plant = (index: number): Part[] => {
    const x = ((index + 0.5) / plants - 0.5) * length * 0.94;
    const bloom = lump(cycle(BLOOMS, index), 0.08, [x, 0.4 + (index % 2) * 0.05, 0.07], 0);
    return [lump(cycle(LEAVES, index), 0.15, [x, 0.27, 0], 0), bloom];
  };
  return [box(color, [length, 0.22, 0.3], [0, 0, 0]), ...repeat(plants, plant)];
}

/** A round bed, 1.4 m across and 0.4 m high. */
export function planter(): Model {
  const flower = (index: number): Part[] => {
    const out = 0.14 * Math.sqrt(index + 0.5);
    return place([lump(cycle(BLOOMS, index), 0.09, [out, 0.97 - out * out * 1.1, 0], 0)], [0, 0, 0], index * GOLDEN_ANGLE);
  };
  const bed = [post(STONE, [0.62, 0.7, 0.4], [0, 0, 0], 10), lump(cycle(LEAVES, 2), 0.47, [0, 0.48, 0])];
  const leaves = repeat(6, (index) => place([lump(cycle(LEAVES, index), 0.26, [0.38, 0.44, 0], 0)], [0, 0, 0], index));
  return { parts: [...bed, ...leaves, ...repeat(16, flower)] };
}

export function tree(leaves: string[]): Model {
  const bough = (index: number): Part[] => {
    const crown = lump(cycle(leaves, index + 1), 0.95 - index * 0.06, [0.9, 2.9 + index * 0.2, 0]);
    return place([crown], [0, 0, 0], index * GOLDEN_ANGLE);
  };
  return { parts: [post(BARK, [0.25, 0.14, 2.8], [0, 0, 0]), lump(cycle(leaves, 0), 1.25, [0, 3.7, 0]), ...repeat(4, bough)] };
}

/** A section 6 m long, 1 m thick and 2.2 m high. */
export function hedge(): Model {
  const tuft = (index: number): Part => lump(cycle(LEAVES, index), 0.68 + (index % 3) * 0.05, [index - 2.5, 1.6, 0], 0);
  return { parts: [box(cycle(LEAVES, 2), [6, 1.7, 1], [0, 0, 0]), ...repeat(6, tuft)] };
}

function pine(height: number, color: string): Part[] {
  const tier = (index: number): Part =>
    post(color, [height * (0.28 - index * 0.07), 0, height * 0.45], [0, height * (0.1 + index * 0.225), 0], 6);
  return [post(BARK, [0.3, 0.3, height * 0.1], [0, 0, 0], 4), ...repeat(3, tier)];
}

/** A ring of woods and hills, which leaves the middle 70 m clear. */
export function countryside(): Model {
  const wood = (index: number): Part[] => {
    const standing = place(pine(7 + (index % 5), cycle(["#4f8f62", "#5f9f64", "#44805e"], index)), [40 + (index % 7) * 4, 0, 0]);
    return place(standing, [0, 0, 0], index * GOLDEN_ANGLE);
  };
  const hill = (index: number): Part[] => {
    const [radius, height] = [30 + (index % 4) * 5, 13 + (index % 5) * 3];
    const [color, out] = [cycle(["#78a877", "#6b9c84", "#8bb079"], index), 108 + (index % 3) * 12];
    const slopes = [
      post(color, [radius, radius * 0.45, height * 0.7], [out, 0, 0]),
      post(color, [radius * 0.45, 0, height * 0.3], [out, height * 0.7, 0]),
    ];
    return place(slopes, [0, 0, 0], index * GOLDEN_ANGLE);
  };
  return { parts: [...repeat(70, wood), ...repeat(21, hill)] };
}
