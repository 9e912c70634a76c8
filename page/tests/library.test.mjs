import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { Hold, Library } from "../src/draw/library.ts";

function setUp() {
  const rows = ["a", "b"].map((name) => ({ name, url: name, digest: 1 }));
  const log = [];
  const read = async ({ name, digest }) => (log.push(`read ${name}${digest}`), `${name}${digest}`);
  const library = new Library({ word: "image", rows: () => rows, read, unload: (file) => log.push(`unload ${file}`) }, assert.fail);
  const hold = (name, onLoad) => {
    const made = new Hold(library, onLoad);
    made.want(name);
    return made;
  };
  return { rows, log, library, hold };
}

test("a file is read once, and unloaded with its last user", async () => {
  const { log, hold } = setUp();
  const [first, second] = [hold("a"), hold("a")];
  await settled();
  first.release();
  assert.deepEqual([second.file, log], ["a1", ["read a1"]]);
  second.release();
  assert.deepEqual([hold("a").file, log], ["a1", ["read a1", "unload a1"]]);
});

test("a drawing does not hear of a file that it no longer wants", async () => {
  const { hold } = setUp();
  hold("a", assert.fail).release();
  const heard = [];
  const changed = hold("a", () => heard.push(changed.file));
  changed.want("b");
  await settled();
  assert.deepEqual(heard, ["b1"]);
});

test("after a reload only what has changed is read again, and the old file is unloaded", async () => {
  const { rows, log, library, hold } = setUp();
  const old = [hold("a"), hold("b")];
  await settled();
  rows[0].digest = 2;
  library.forgetChanged();
  const fresh = [hold("a"), hold("b")];
  old.forEach((held) => held.release());
  await settled();
  assert.deepEqual([fresh.map(({ file }) => file), log.slice(2)], [["a2", "b1"], ["read a2", "unload a1"]]);
});
