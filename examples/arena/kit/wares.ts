// The items, each about half a metre tall. Their order is that of the icons' frames.
import { box, lump, type Model, pair, type Part, post, repeat, WOOD } from "../../kit/parts.ts";
import { AQUA, egg, gem, GOLD, hoop, RED, shaped, shining, SLATE, STEEL, TEAL, VIOLET, WHITE } from "./palette.ts";

const cork = (y: number): Part[] => [post(WHITE, [0.06, 0.075, 0.12], [0, y, 0], 8), post(WOOD, [0.05, 0.06, 0.07], [0, y + 0.12, 0], 8)];

/** Tubes along y from a breech, tilted as a whole. */
function barrel(color: string, tubes: Part[]): Model {
  const parts = [box(SLATE, [0.2, 0.2, 0.18], [0, 0, 0]), box(color, [0.23, 0.08, 0.21], [0, 0.14, 0]), ...tubes];
  return { parts: parts.map((part) => shaped(part, (g) => g.rotateZ(-0.8))) };
}

const boot = (side: number): Part[] => [
  box(TEAL, [0.15, 0.3, 0.16], [side * 0.13, 0.04, -0.05]),
  egg(TEAL, [0.09, 0.09, 0.14], [side * 0.13, 0.09, 0.08]),
  box(WHITE, [0.19, 0.07, 0.2], [side * 0.13, 0.32, -0.05]),
  box(GOLD, [0.18, 0.04, 0.35], [side * 0.13, 0, 0.04]),
];

export const WARES: Record<string, Model> = {
  potion: { parts: [lump("#ff4d5e", 0.19, [0, 0.19, 0]), ...cork(0.35)] },
  tonic: { parts: [post("#4fe08c", [0.19, 0.06, 0.34], [0, 0, 0], 8), ...cork(0.34)] },
  shard: { parts: [gem(VIOLET, 0.13, 0.27, [0, 0.27, 0]), ...pair((side) => shaped(gem("#e2a6ff", 0.07, 0.15, [0, 0.17, 0]), (g) => g.rotateZ(side * 0.8)))] },
  key: {
    parts: [shaped(hoop(GOLD, 0.1, 0.04), (g) => g.translate(0, 0.46, 0)), box(GOLD, [0.06, 0.36, 0.06], [0, 0, 0]), ...repeat(2, (index) => box(GOLD, [0.12, 0.055, 0.05], [0.08, 0.01 + index * 0.11, 0]))].map((part) =>
      shaped(part, (g) => g.rotateZ(0.6)),
    ),
  },
  heavyBarrel: barrel(RED, [post(STEEL, [0.07, 0.07, 0.4], [0, 0.2, 0], 8), post(RED, [0.1, 0.1, 0.1], [0, 0.56, 0], 8)]),
  rapidBarrel: barrel(AQUA, [...repeat(3, (index) => post(STEEL, [0.028, 0.028, 0.45], [(index - 1) * 0.07, 0.2, 0], 6)), box(AQUA, [0.23, 0.05, 0.1], [0, 0.5, 0])]),
  scatterBarrel: barrel(GOLD, [post(STEEL, [0.06, 0.06, 0.18], [0, 0.2, 0], 8), post(GOLD, [0.06, 0.17, 0.2], [0, 0.38, 0], 8)]),
  helmet: { parts: [egg(STEEL, [0.23, 0.22, 0.23], [0, 0.22, 0]), egg(SLATE, [0.19, 0.09, 0.16], [0, 0.2, 0.1]), egg(RED, [0.05, 0.2, 0.24], [0, 0.33, -0.04])] },
  boots: { parts: pair(boot) },
  charm: { parts: [shaped(hoop(GOLD, 0.16, 0.025), (g) => g.translate(0, 0.42, 0)), shining(gem(AQUA, 0.12, 0.16, [0, 0.16, 0]))] },
};
