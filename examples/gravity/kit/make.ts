// Makes the game's images, tileset and sounds in ../assets. Run it with `npm run gravity`.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { writeWav } from "../../kit/tones.ts";
import { clouds, farLands, heavens, nearLands } from "./backdrops.ts";
import type { Canvas } from "./canvas.ts";
import { creatureSheet, LUNA, owlSheet, SOL } from "./creatures.ts";
import { SOUNDS } from "./sounds.ts";
import { gateSheet, glow, portalSheet, thingSheet } from "./things.ts";
import { tileset, tileSheet } from "./tiles.ts";

const IMAGES: Record<string, Canvas> = {
  tiles: tileSheet(),
  things: thingSheet(),
  gate: gateSheet(),
  portal: portalSheet(),
  glow: glow(),
  sol: creatureSheet(SOL),
  luna: creatureSheet(LUNA),
  owl: owlSheet(),
  heavens: heavens(),
  clouds: clouds(),
  farLands: farLands(),
  nearLands: nearLands(),
};

const asset = (file: string): string => join(import.meta.dirname, "../assets", file);

for (const [name, image] of Object.entries(IMAGES)) await image.write(asset(`${name}.png`));
for (const [name, tones] of Object.entries(SOUNDS)) await writeWav(asset(`${name}.wav`), tones);
await writeFile(asset("tiles.tsj"), `${JSON.stringify(tileset("tiles.png"))}\n`);
