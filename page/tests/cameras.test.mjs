import assert from "node:assert/strict";
import { test } from "node:test";
import { Object3D } from "three";
import { Cameras } from "../src/draw/cameras.ts";

const SIDE = { height: 10, width: 12, offset: [0, 0, 0], min: [0, 0, 0], max: [0, 0, 0], followsPlayer: true };

function standingAt(x, y, z) {
  const subject = new Object3D();
  subject.position.set(x, y, z);
  return subject;
}

function sideView(props, subject, aspect) {
  const cameras = new Cameras(assert.fail);
  cameras.createSideDrawing().update({ ...SIDE, ...props });
  cameras.move(subject, 0, aspect, 100);
  const { focus, reach } = cameras.current;
  return [focus.x, focus.y, 2 * reach.x, 2 * reach.y];
}

test("a side camera shows at least its width and its height, on a wide screen and a tall one", () => {
  assert.deepEqual(sideView({}, standingAt(3, 4, 0), 2), [3, 4, 20, 10]);
  assert.deepEqual(sideView({}, standingAt(3, 4, 0), 0.5), [3, 4, 12, 24]);
});

test("a side camera keeps within its bounds, and centres those that are too small", () => {
  assert.deepEqual(sideView({ max: [50, 6, 0] }, standingAt(2, 1, 0), 2), [10, 3, 20, 10]);
  assert.deepEqual(sideView({ max: [50, 0, 0] }, standingAt(49, -7, 0), 2), [40, -7, 20, 10]);
});

test("the camera that was drawn last holds, and the usual one when all have gone", () => {
  const cameras = new Cameras(assert.fail);
  const [side, fixed] = [cameras.createSideDrawing(), cameras.createFollowDrawing()];
  side.update(SIDE);
  fixed.update({ look: "fixed" });
  side.update(SIDE);
  const looks = [cameras.look, (fixed.dispose(), cameras.look), (side.dispose(), cameras.look)];
  assert.deepEqual(looks, ["fixed", "side", "drag"]);
});

test("a follow camera is never behind a wall, and backs away at the same pace at any frame rate", () => {
  const distanceAfter = (frames) => {
    let wall = Infinity;
    const cameras = new Cameras((from, way, distance) => (way.z > 0 ? Math.min(distance, wall) : distance));
    const move = (seconds) => {
      cameras.move(standingAt(0, 0, 0), seconds, 2, 100);
      return cameras.current.camera.position.distanceTo(cameras.current.focus);
    };
    assert.ok(Math.abs(move(0) - 7) < 1e-9);
    wall = 2;
    assert.ok(Math.abs(move(0.001) - 2) < 1e-9);
    wall = Infinity;
    return Array.from({ length: frames }, () => move(0.25 / frames)).at(-1);
  };
  const [slow, fast] = [distanceAfter(3), distanceAfter(60)];
  assert.ok(slow > 3 && slow < 6.5 && Math.abs(slow - fast) < 1e-6, `${slow} and ${fast}`);
});
