import assert from "node:assert/strict";
import { test } from "node:test";
import { findViolations } from "./layers.mjs";
import { readFiles } from "./project.mjs";

const project = readFiles(["include", "src", "plugins", "examples"], /\.[ch]$/);

test("every include points down the layers", () => {
  assert.deepEqual(findViolations(project), []);
});

const HEADERS = ["include/tandem/scene.h", "include/tandem/tandem.h", "src/net/bits.h", "src/base/array.h", "plugins/a/a.h"];

function violationsOf(path, text) {
  return findViolations(new Map([...HEADERS.map((header) => [header, ""]), [path, text]]));
}

for (const [what, path, line, reason] of [
  ["a later layer's private header", "src/world/x.c", '#include "net/bits.h"', "world comes before net"],
  ["a later layer by a relative path", "src/world/x.c", '#  include "../net/bits.h"', "world comes before net"],
  ["a later layer's public header", "src/step/x.c", "#include <tandem/scene.h>", "step comes before scene"],
  ["the umbrella inside the engine", "src/net/x.c", "#include <tandem/tandem.h>", "net comes before umbrella"],
  ["a public header that looks up", "include/tandem/world.h", '#include "scene.h"', "world comes before scene"],
  ["a private header in a public one", "include/tandem/net.h", '#include "base/array.h"', "only public headers"],
  ["a private header in a plugin", "plugins/b/b.c", "#include <base/array.h>", "only public headers"],
  ["another plugin's header", "plugins/b/b.c", '#include "../a/a.h"', "only public headers"],
  ["a private header in an example", "examples/x/src/x.c", '#include "net/bits.h"', "only public headers"],
]) {
  test(`the check catches ${what}`, () => {
    const violations = violationsOf(path, `#include <stdint.h>\n${line}\n`);
    assert.equal(violations.length, 1);
    assert.ok(violations[0].startsWith(`${path}:2: `) && violations[0].endsWith(reason), violations[0]);
  });
}

test("the check catches a file that belongs to no layer", () => {
  assert.match(violationsOf("include/tandem/new.h", "")[0], /belongs to no layer/);
  assert.match(violationsOf("src/new/x.c", "")[0], /belongs to no layer/);
});

test("the check allows earlier layers, and a plugin its own headers", () => {
  assert.deepEqual(violationsOf("src/net/x.c", '#include "base/array.h"\n#include <tandem/scene.h>'), []);
  assert.deepEqual(violationsOf("plugins/a/a.c", '#include "a.h"\n#include <tandem/tandem.h>'), []);
});
