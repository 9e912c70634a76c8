// After a change that is meant to alter the simulation, put the hash that all five builds now give in hash.txt.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../structure/project.mjs";

const GOLDEN = readFileSync(join(import.meta.dirname, "hash.txt"), "utf8").trim();

function run(program, ...words) {
  const { status, stdout, stderr, error } = spawnSync(program, words, { cwd: ROOT, encoding: "utf8" });
  assert.equal(status, 0, `${program} ${words.join(" ")}\n${error ?? stdout + stderr}`);
  return stdout.trim();
}

/** Builds the engine and the run in `folder`, and returns the program's path. */
function build(preset, folder, ...settings) {
  run("cmake", "--preset", preset, "-B", folder, ...settings);
  run("cmake", "--build", folder, "--target", "golden");
  return join(folder, "tests/golden/golden");
}

// Two of them are folders that `make test` has built already.
const BUILDS = {
  "gcc -O0": ["dev", "build/golden/gcc-O0", "-DCMAKE_C_COMPILER=gcc"],
  "the default compiler at -O2": ["release", "build"],
  "clang -O0": ["sanitize", "build/sanitize"],
  "clang -O2": ["release", "build/golden/clang-O2", "-DCMAKE_C_COMPILER=clang-19"],
};

for (const [name, settings] of Object.entries(BUILDS)) {
  test(`${name} gives the golden hash`, () => assert.equal(run(build(...settings)), GOLDEN));
}

test("the page's WebAssembly archives give the golden hash", () => {
  const program = build("wasm", "build/wasm");
  assert.equal(run(process.execPath, "--no-warnings", "tests/golden/run-wasi.mjs", program), GOLDEN);
});
