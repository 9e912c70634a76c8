import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "./project.mjs";

test("the SDK's bindings were made from today's WIT", () => {
  const digest = createHash("sha256").update(readFileSync(join(ROOT, "wit/host.wit"))).digest("hex");
  const [madeFrom] = readFileSync(join(ROOT, "sdk/bindings/source.sha256"), "utf8").split(" ");
  assert.equal(madeFrom, digest, "run scripts/generate-bindings");
});
