// Makes the arena's models, icons and sounds in ../assets. Run it with `npm run arena`.
import { join } from "node:path";
import { writeGlb } from "../../kit/glb.ts";
import type { Model } from "../../kit/parts.ts";
import { run, type Tone, writeWav } from "../../kit/tones.ts";
import { brute, imp, keeper, ranger, spitter } from "./cast.ts";
import { crystal, dais, floor, gate, hedgeBox, isle, pillar, stall, strongbox, tower, wall } from "./grounds.ts";
import { writeIcons } from "./icons.ts";
import { WARES } from "./wares.ts";

const MODELS: Record<string, Model> = {
  ...{ floor: floor(), wall: wall(), tower: tower(), gate: gate(), pillar: pillar(), hedgeBox: hedgeBox() },
  ...{ dais: dais(), crystal: crystal(), stall: stall(), strongbox: strongbox(), isle: isle() },
  ...{ redRanger: ranger("#ee5a48"), blueRanger: ranger("#3f86e8"), greenRanger: ranger("#3fb87c"), goldRanger: ranger("#f5b02e") },
  ...{ imp: imp(), brute: brute(), spitter: spitter(), keeper: keeper() },
  ...WARES,
};

const horn = (at: number, from: number, seconds: number): Tone[] => [1, 1.5, 2].map((times) => ({ at, seconds, from: from * times, level: 0.3, overtone: 0.8, roughness: 0.02 }));

const SOUNDS: Record<string, Tone[]> = {
  shot: [{ seconds: 0.12, from: 1100, to: 180, overtone: 0.5 }, { seconds: 0.05, from: 2400, to: 900, level: 0.35, roughness: 1.5 }],
  hit: [{ seconds: 0.05, from: 1700, to: 1500, level: 0.4 }],
  hurt: [{ seconds: 0.2, from: 300, to: 90, level: 0.8, overtone: 0.7, roughness: 0.15 }],
  spit: [{ seconds: 0.16, from: 240, to: 760, roughness: 0.25 }],
  pop: [{ seconds: 0.22, from: 620, to: 110, overtone: 0.4 }, { seconds: 0.18, from: 900, to: 300, level: 0.25, roughness: 0.8 }],
  charge: [{ seconds: 0.5, from: 180, to: 1300, overtone: 0.5, roughness: 0.1 }],
  boom: [{ seconds: 0.8, from: 110, to: 30, level: 1, roughness: 0.12 }, { seconds: 0.45, from: 500, to: 80, level: 0.7, roughness: 0.7 }],
  loot: run([784, 1175], 0.06, 0.25),
  drink: [0, 1, 2].map((i) => ({ at: 0.09 * i, seconds: 0.09, from: 260 + 70 * i, to: 520 + 90 * i })),
  wave: [...horn(0, 147, 0.4), ...horn(0.3, 196, 1.1)],
  won: run([523, 659, 784, 1047, 1319], 0.1, 0.6),
  lost: run([392, 330, 262, 196], 0.2, 0.7),
};

const asset = (name: string): string => join(import.meta.dirname, "../assets", name);

await writeIcons(asset("icons.png"), Object.values(WARES));
for (const [name, model] of Object.entries(MODELS)) await writeGlb(asset(`${name}.glb`), model);
for (const [name, tones] of Object.entries(SOUNDS)) await writeWav(asset(`${name}.wav`), tones);
