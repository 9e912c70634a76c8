import assert from "node:assert/strict";
import { test } from "node:test";
import { complaintsOf, readFiles } from "./project.mjs";

const headers = [...readFiles(["include"], /\.h$/).keys()]
  .map((path) => path.replace("include/", ""))
  .filter((name) => !name.includes("/detail/"));

for (const name of headers) {
  test(`<${name}> compiles alone, as C and as C++`, () => {
    for (const command of [["gcc", "-std=c17", "-xc"], ["g++", "-std=c++20", "-xc++"], ["clang-19", "-std=c++20", "-xc++"]]) {
      assert.equal(complaintsOf(command, `#include <${name}>\n`), "");
    }
  });
}

test("C++ sees every public function with C linkage", () => {
  const text = [...readFiles(["include"], /\.h$/).values()].join("\n");
  const functions = [...text.matchAll(/^TD_API [^;(]*?\b(td_\w+)\(/gm)].map((match) => match[1]);
  assert.notEqual(functions.length, 0);
  // Declaring a function again with another linkage is an error.
  const source = [
    ...headers.map((name) => `#include <${name}>`),
    ...functions.map((name) => `extern "C" decltype(${name}) ${name};`),
  ].join("\n");
  assert.equal(complaintsOf(["g++", "-std=c++20", "-xc++"], source), "");
});
