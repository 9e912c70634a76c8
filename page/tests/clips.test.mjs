import assert from "node:assert/strict";
import { test } from "node:test";
import { AnimationClip, NumberKeyframeTrack, Object3D } from "three";
import { ClipPlayer, FADE_SECONDS, findClip } from "../src/draw/clips.ts";

const holding = (name, x) => new AnimationClip(name, 1, [new NumberKeyframeTrack(".position[x]", [0, 1], [x, x])]);
const [idle, walk, lowerWalk] = [holding("Idle", 10), holding("Walk", 20), holding("walk", 30)];

test("a clip is found in any case of letters, the exact one first, and idle stands in for a missing one", () => {
  const found = ["idle", "WALK", "walk", "jump", ""].map((name) => findClip([idle, walk, lowerWalk], name));
  assert.deepEqual(found, [idle, walk, lowerWalk, idle, undefined]);
  assert.equal(findClip([walk], "jump"), undefined);
});

test("clips fade into each other and into rest, with no jerk when a fade is cut short", () => {
  const node = new Object3D();
  const player = new ClipPlayer(node, idle);
  const after = (fades) => (player.advance(fades * FADE_SECONDS), Math.round(node.position.x * 100) / 100);
  assert.equal(after(0), 10);
  player.play(walk);
  assert.equal(after(0.4), 14);
  player.play(idle);
  assert.deepEqual([after(0), after(0.2), after(1)], [14, 12, 10]);
  player.play(undefined);
  assert.deepEqual([after(0.5), player.isAtRest, after(1), player.isAtRest], [5, false, 0, true]);
});

test("a clip that does not loop stays at its end, and starts again when it is next played", () => {
  const node = new Object3D();
  const rise = new AnimationClip("rise", 1, [new NumberKeyframeTrack(".position[x]", [0, 1], [0, 10])]);
  const player = new ClipPlayer(node, rise);
  const after = (seconds) => (player.advance(seconds), node.position.x);
  player.pace(2, false);
  assert.deepEqual([after(0.25), after(5), after(0.1)], [5, 10, 10]);
  player.play(walk);
  after(0.1);
  player.play(rise);
  assert.equal(after(0.25), 5);
});
