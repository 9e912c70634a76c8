// The street's own kicks and runs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { at, GROUND, sceneFile, simulate, STREET } from "./program.mjs";

const BAD_LINE = ["--room", "--latency", 80, "--loss", 10];

function ballAfter(keys, z, flags) {
  const ball = { key: "ball", position: [0, 0.5, z], collider: { shape: "sphere", kind: "dynamic" }, behaviours: { ball: {}, tdLendable: {} } };
  return at(simulate(STREET, ["--scene", sceneFile([...GROUND, ball]), "--keys", keys, "--steps", 120, ...flags]), "ball").transform.position[2];
}

for (const [where, flags] of [["alone", []], ["in a lossy room", BAD_LINE]]) {
  test(`f kicks a ball in reach, also one that is being pushed, ${where}`, () => {
    assert.ok(ballAfter("f:1,none", -1.3, flags) < -7);
    assert.equal(ballAfter("f:1,none", -2, flags), -2);
    assert.ok(ballAfter("w:30,f:1,none", -1.3, flags) < ballAfter("w:30,none", -1.3, flags) - 3);
  });

  test(`each won round counts for every player, ${where}`, () => {
    const scene = sceneFile([
      ...GROUND,
      { key: "coin", position: [0, 0, -3], behaviours: { pickup: {} } },
      { key: "round", behaviours: { round: { target: 1, readySeconds: 0, restartSeconds: 0.5 } } },
    ]);
    simulate(STREET, ["--scene", scene, "--keys", "w", "--keys", "none", "--until", "[.players[].runs.won | values] == [2, 2]", ...flags]);
  });
}
