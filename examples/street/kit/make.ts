// Makes the street's models and sounds in ../assets. Run it with `npm run street`.
import { join } from "node:path";
import { writeGlb } from "../../kit/glb.ts";
import { LEAVES, type Model } from "../../kit/parts.ts";
import { writeWav } from "../../kit/tones.ts";
import { house, tower } from "./buildings.ts";
import { bench, bunting, paving } from "./furniture.ts";
import { countryside, hedge, planter, tree } from "./garden.ts";
import { bales, chest, coin, crate, islet, lift, ramp, signpost, slime, terrace } from "./playground.ts";
import { SOUNDS } from "./sounds.ts";
import { walker } from "./walker.ts";

const MODELS: Record<string, Model> = {
  coralHouse: house({ storeys: 2, walls: "#f0a48c", roof: "#6a6f96", woodwork: "#4f8f94" }),
  blueHouse: house({ storeys: 2, walls: "#a3c4dc", roof: "#c8654f", woodwork: "#46598c" }),
  cottage: house({ storeys: 1, walls: "#f6dc9c", roof: "#b85c4c", woodwork: "#5f9468" }),
  tower: tower(),
  paving: paving(),
  bench: bench(),
  bunting: bunting(),
  planter: planter(),
  tree: tree(LEAVES),
  cherry: tree(["#f7b4c8", "#fac8d4", "#f0a0bc"]),
  hedge: hedge(),
  countryside: countryside(),
  coin: coin(),
  crate: crate(),
  chest: chest(),
  terrace: terrace(),
  ramp: ramp(),
  lift: lift(),
  islet: islet(),
  bales: bales(),
  signpost: signpost(),
  slime: slime(),
  redWalker: walker({ coat: "#ee6450", hat: "#ffc65c", skin: "#f6c9a4", hair: "#7d4a32" }),
  blueWalker: walker({ coat: "#4a86dc", hat: "#f2705c", skin: "#b57b54", hair: "#32283a" }),
  greenWalker: walker({ coat: "#45ad84", hat: "#a58be0", skin: "#e3ab80", hair: "#c9763c" }),
};

for (const [name, model] of Object.entries(MODELS)) {
  await writeGlb(join(import.meta.dirname, "../assets", `${name}.glb`), model);
}
for (const [name, tones] of Object.entries(SOUNDS)) {
  await writeWav(join(import.meta.dirname, "../assets", `${name}.wav`), tones);
}
