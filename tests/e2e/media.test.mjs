// Images and sounds in tandem.json, and `tandem add asset` with them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { beep, pngOf } from "./media.mjs";
import { folderOf, gameWith, refusal, sceneFile, simulate, tandem, write } from "./program.mjs";

const DOT = pngOf(1, 1, () => 0xff0000);
const scene = sceneFile([{ key: "one" }]);

test("a file that is missing, damaged or listed wrongly is refused with its place", () => {
  const game = gameWith({ "dot.png": DOT, "page.png": "<html>Not found</html>", "empty.wav": "", "dot.bmp": DOT });
  const cases = [
    [{ images: { hero: "hero.png" } }, /images\.hero.*cannot read .*hero\.png/],
    [{ images: { hero: "page.png" } }, /images\.hero.*page\.png is empty or damaged/],
    [{ images: { hero: "dot.bmp" } }, /must be a \.png, \.jpg, \.webp or \.avif file/],
    [{ images: { hero: { file: "dot.png", framewidth: 8 } } }, /did you mean 'frameWidth'/],
    [{ images: { hero: { file: "dot.png", frameWidth: -1 } } }, /images\.hero\.frameWidth/],
    [{ images: { "../hero": "dot.png" } }, /must match/],
    [{ sounds: { beep: "empty.wav" } }, /sounds\.beep.*empty or damaged/],
    [{ sounds: { beep: "dot.png" } }, /must be a \.wav/],
    [{ sounds: ["beep.wav"] }, /an object from names to files/],
    [{ script: "page.js" }, /script.*cannot read .*page\.js/],
  ];
  for (const [settings, message] of cases) {
    write(join(game, "tandem.json"), { name: "specimens", ...settings });
    assert.match(refusal(["simulate", "--game", game, "--scene", scene]), message);
  }
});

test("add asset copies an image or a sound, and lists it under its kind", () => {
  const game = gameWith();
  const art = folderOf({ "Old Door.PNG": DOT, "Old Door.wav": beep(), "bad.ogg": "noise" });
  const add = (file) => ["add", "asset", join(art, file), "--game", game];
  assert.equal(tandem(add("Old Door.PNG")).stdout, "added the image 'Old-Door': assets/Old Door.PNG\n");
  tandem(add("Old Door.wav"));
  assert.match(refusal(add("Old Door.PNG")), /already an image 'Old-Door'/);
  assert.match(refusal(add("bad.ogg")), /bad\.ogg is empty or damaged/);

  const { images, sounds } = JSON.parse(readFileSync(join(game, "tandem.json"), "utf8"));
  assert.deepEqual([images, sounds], [{ "Old-Door": "assets/Old Door.PNG" }, { "Old-Door": "assets/Old Door.wav" }]);
  assert.deepEqual(readFileSync(join(game, "assets/Old Door.PNG")), DOT);
  assert.equal(simulate(game, ["--scene", scene, "--steps", 1]).step, 1);
});
