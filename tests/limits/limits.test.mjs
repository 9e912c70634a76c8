// Every row of docs/limits.md has a test here. One process runs them all, so that the server's timeouts pass meanwhile.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROWS } from "./page.mjs";
import { testTimeouts } from "./server.mjs";
import "./worlds.mjs";
import "./scenes.mjs";
import "./maps.mjs";
import "./models.mjs";
import "./tools.mjs";
import "./constants.mjs";

testTimeouts();

test("each row is there once, and is named by a test", () => {
  const files = [...readdirSync(import.meta.dirname), "../../page/tests/limits.test.mjs"];
  const tests = files.map((file) => readFileSync(join(import.meta.dirname, file), "utf8")).join("");
  const rows = ROWS.map(({ what }) => what);
  assert.deepEqual(rows, [...new Set(rows)]);
  assert.deepEqual(rows.filter((what) => !tests.includes(`"${what}"`)), []);
});
