// A tour of the street's playground, by keys alone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { at, characterOf, GROUND, sceneFile, simulate, STREET } from "./program.mjs";

const TO_TERRACE = "a:12,w:165,a:19,w:63,none:10";
const TO_CHEST = `${TO_TERRACE},w:70,a:20,w:70,d:45,none:5`;

const play = (keys, steps, ...flags) => simulate(STREET, ["--keys", keys, "--steps", steps, ...flags]);
const positionOf = (entity) => entity.transform.position;

test("a player collects the trail of coins and climbs the terrace's stairs", () => {
  const player = characterOf(play(TO_TERRACE, 269));
  assert.equal(player.wallet.coins, 5);
  assert.ok(Math.abs(positionOf(player)[1] - 1.5) < 0.02);
});

test("the lift carries a player up to its coin", () => {
  const world = play("d:17,w:168,d:19,none:192,w:12,none", 700, "--until", "any(.entities[]; .wallet.coins > 0)");
  assert.ok(positionOf(characterOf(world))[1] > 3);
});

test("slimes come round the bales and nip a player who waits", () => {
  const world = play(`${TO_TERRACE},w:70,d:20,none`, 900, "--until", "any(.entities[]; .character and .health.current < 100)");
  assert.ok(["left-slime", "right-slime"].some((place) => positionOf(at(world, place))[2] > -27.5));
});

test("the chest lifts its lid and throws out coins", () => {
  const chest = { model: "chest", position: [0, 0, -1.5], rotation: [0, 1, 0, 0], behaviours: { interact: {}, chest: {} } };
  const world = play("none:5,e:1,none", 30, "--scene", sceneFile([...GROUND, chest]));
  const entities = Object.values(world.entities);
  assert.ok(entities.find((entity) => entity.part?.path === "lid").parent.rotation[0] < -0.5);
  assert.equal(entities.filter((entity) => entity.prefab?.name === "coin").length, 6);
});

test("the tour gives one hash natively and in WebAssembly, alone and in a room", () => {
  const second = ["--keys", "d:22,w:130,w+space:200,none"];
  for (const flags of [second, [...second, "--room", "--latency", 60, "--loss", 5]]) {
    const [native, wasm] = [[], ["--wasm"]].map((platform) => play(`${TO_CHEST},e:1,none`, 1200, ...flags, ...platform));
    assert.equal(wasm.hash, native.hash);
    assert.ok(characterOf(native).wallet.coins >= 4);
  }
});
