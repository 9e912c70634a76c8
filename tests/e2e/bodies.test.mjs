import assert from "node:assert/strict";
import { test } from "node:test";
import { at, characterOf, GROUND, refusal, sceneFile, simulate, STREET, tandem } from "./program.mjs";

const flagsFor = (entities) => ["simulate", "--game", STREET, "--scene", sceneFile([...GROUND, ...entities])];

test("a radius that is cut is stored, with one warning on standard error", () => {
  const { stdout, stderr } = tandem([...flagsFor([{ key: "fat", body: { radius: 2, height: 1 } }]), "--json", "--steps", 9]);
  assert.equal(at(JSON.parse(stdout), "fat").body.radius, 0.5);
  assert.equal(stderr.match(/warning: the body at 'fat'.*cut to 0\.5/g)?.length, 1);
});

test("a scene's own layers let a character through one wall and not the next", () => {
  const wall = (z, collidesWith) => ({ position: [0, 1, z], collider: { size: [9, 2, 1], layer: "walls", collidesWith } });
  const scene = sceneFile([...GROUND, wall(-2, ["walls"]), wall(-5, ["characters"])]);
  const world = simulate(STREET, ["--scene", scene, "--keys", "w", "--steps", 120]);
  assert.ok(Math.abs(characterOf(world).transform.position[2] + 4.15) < 0.01);
});

test("an unknown layer and a hull without a model are refused by file, place and cause", () => {
  const ghost = { key: "ghost", body: { layer: "ghosts", collidesWith: ["gosts"] } };
  assert.match(refusal(flagsFor([ghost])), /scene\.json.*'ghost'.*'gosts'.*did you mean 'ghosts'/);
  assert.match(refusal(flagsFor([{ key: "rock", collider: { shape: "hull" } }])), /scene\.json.*'rock'.*hull.*model/);
});
