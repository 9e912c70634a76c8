import assert from "node:assert/strict";
import { test } from "node:test";
import { Bindings } from "../src/input/bindings.ts";
import { readPads } from "../src/input/gamepad.ts";
import { Keys } from "../src/input/keys.ts";

function plugIn() {
  const target = new EventTarget();
  const bindings = new Bindings(assert.fail);
  const keys = new Keys(target, (key) => bindings.has(key));
  const send = (type, fields) => target.dispatchEvent(Object.assign(new Event(type), fields));
  /** The actions that are not 0 in the next step. */
  const read = () => {
    const values = bindings.valuesFor(new Map([...keys.take()].map((key) => [key, 1])));
    return Object.fromEntries([...values].filter(([, value]) => value !== 0));
  };
  const bind = (props) => {
    const drawing = bindings.createDrawing();
    drawing.update({ value: 1, label: "", ...props });
    return drawing;
  };
  return { target, send, read, bind };
}

test("a key is known by its place, whatever it types", () => {
  const { send, read } = plugIn();
  send("keydown", { code: "KeyW", key: "z" });
  send("keydown", { code: "KeyQ", key: "a" });
  assert.deepEqual(read(), { moveZ: -1 });
});

test("an action is held while either of its keys is, and opposite ones cancel", () => {
  const { send, read } = plugIn();
  send("keydown", { code: "KeyD" });
  send("keydown", { code: "ArrowRight" });
  assert.deepEqual(read(), { moveX: 1 });
  send("keyup", { code: "KeyD" });
  assert.deepEqual(read(), { moveX: 1 });
  send("keydown", { code: "KeyA" });
  assert.deepEqual(read(), {});
});

test("a tap between two steps counts for one step", () => {
  const { send, read } = plugIn();
  send("keydown", { code: "Space" });
  send("keyup", { code: "Space" });
  assert.deepEqual([read(), read()], [{ jump: 1 }, {}]);
});

test("a browser's shortcut moves nobody, unless the game has bound its modifier", () => {
  const { send, read, bind } = plugIn();
  send("keydown", { code: "KeyS", ctrlKey: true });
  assert.deepEqual(read(), {});
  bind({ action: "crouch", keys: "ControlLeft" });
  send("keydown", { code: "KeyS", ctrlKey: true });
  assert.deepEqual(read(), { moveZ: 1 });
});

test("typing in a field moves nobody", () => {
  const { target, send, read } = plugIn();
  target.matches = (selector) => selector.includes("input");
  send("keydown", { code: "KeyW" });
  assert.deepEqual(read(), {});
});

test("a binding replaces its action's usual keys and takes its own from others, until it goes", () => {
  const { send, read, bind } = plugIn();
  const drawing = bind({ action: "input.jump", keys: "KeyW  KeyJ" });
  send("keydown", { code: "Space" });
  assert.deepEqual(read(), {});
  send("keydown", { code: "KeyW" });
  assert.deepEqual(read(), { jump: 1 });
  drawing.dispose();
  assert.deepEqual(read(), { moveZ: -1 });
});

test("a stick at rest is still, and one pushed into a corner leans no more than fully", () => {
  const pad = (...axes) => readPads([null, { mapping: "standard", axes, buttons: [] }]);
  assert.deepEqual(pad(0.1, -0.1, 0.05, 0), { keys: [], look: [0, 0] });
  const { StickLeft, StickDown, ...others } = Object.fromEntries(pad(-1, 1, 0, 0).keys);
  assert.ok(Math.abs(Math.hypot(StickLeft, StickDown) - 1) < 1e-9);
  assert.deepEqual(others, {});
});
