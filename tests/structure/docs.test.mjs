import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { complaintsOf, readFiles, ROOT } from "./project.mjs";

// A block shows a function without the code that calls it.
const C = ["cc", "-std=c17", "-xc", "-Wno-unused-function", "-Wno-unused-const-variable"];

/** Each C block of a page, with a #line that makes the compiler name the place in the page. */
function blocksOf(path, text) {
  return [...text.matchAll(/^ *```c\r?\n(.*?)^ *```/gms)].map((match) => {
    const line = text.slice(0, match.index).split("\n").length + 1;
    return { place: `${path}:${line}`, source: `#line ${line} "${path}"\n${match[1]}` };
  });
}

const pages = readFiles(["docs"], /\.md$/).set("README.md", readFileSync(join(ROOT, "README.md"), "utf8"));
// Its blocks include each other. tests/e2e/tutorial.test.mjs builds them as a game, and runs them.
pages.delete("docs/tutorial.md");
const blocks = [...pages].flatMap(([path, text]) => blocksOf(path, text));

test("the docs hold C code", () => assert.notEqual(blocks.length, 0));

for (const { place, source } of blocks) {
  test(`the C at ${place} compiles`, () => assert.equal(complaintsOf(C, source), ""));
}

test("a block that calls a function the API lacks is reported at its line", () => {
  const [block] = blocksOf("page.md", "Text.\n\n```c\nvoid run(void) {\n    td_missing();\n}\n```\n");
  assert.match(complaintsOf(C, block.source), /page\.md:5:.*td_missing/);
});
