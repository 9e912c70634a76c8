import assert from "node:assert/strict";
import { test } from "node:test";
import { at, simulate, tandem } from "./program.mjs";
import { Reader } from "./tutorial.mjs";

test("each step of the tutorial does what it says, without a warning", () => {
  const reader = new Reader();
  const expectKnown = (words) => tandem([...words, "--help"]);
  expectKnown(reader.follow(1));

  reader.follow(2);
  const beaconAfter = (keys) => at(simulate(reader.folder, ["--keys", keys, "--steps", 40]), "beacon").beacon;
  assert.deepEqual([beaconAfter("none").isActive, beaconAfter("w+a").isActive], [false, true]);

  reader.follow(3);
  reader.follow(4);
  assert.match(reader.printed.simulate, /held on step \d+/);
  assert.match(reader.printed.test, /ok +the_beacon_needs_two_players[^]*4 passed/);
  assert.match(reader.printed.lint, /^0 findings/);
  expectKnown(reader.follow(5));
});
