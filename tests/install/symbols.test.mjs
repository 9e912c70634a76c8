// What the installed program and libraries let a linker see.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folderOf, write } from "../e2e/program.mjs";
import { readFiles, ROOT } from "../structure/project.mjs";
import { FORMS } from "./forms.mjs";
import { run } from "./outside.mjs";
import { CONSUMER } from "./uses.mjs";

const prefix = await FORMS["the tarball"]();
const [PROGRAM, ENGINE, CLIENT] = ["bin/tandem", "lib/libtandem.a", "lib/libtandem_client.a"].map((path) => join(prefix, path));

async function namesIn(path) {
  const lines = await run(["llvm-nm-19", "--defined-only", "--format=just-symbols", path.endsWith(".a") ? "--extern-only" : "--dynamic", path]);
  // A program has its own copy of some of libc's variables, such as stderr, under libc's version.
  return lines.split("\n").filter((line) => line && !line.endsWith(":") && !line.includes("@GLIBC_"));
}

function declaredIn(pattern) {
  const text = [...readFiles(["include"], pattern).values()].join("\n");
  return [...text.matchAll(/^TD_API [^;]*?\b(td_\w+)[(;[]/gm)].map((match) => match[1]).filter((name) => name !== "td_game_entry");
}

test("the program and every native library export only td_ names", async () => {
  const libraries = readdirSync(prefix, { recursive: true }).filter((path) => /\.(a|so)$/.test(path) && !path.includes("/wasm/"));
  assert.ok(libraries.length >= 3);
  for (const path of [PROGRAM, ...libraries.map((library) => join(prefix, library))]) {
    const names = await namesIn(path);
    assert.notEqual(names.length, 0, path);
    assert.deepEqual(names.filter((name) => !name.startsWith("td_")), [], path);
  }
});

test("they export all that the headers declare, with what the macros call", async () => {
  const engine = declaredIn(/(?<!check|client)\.h$/);
  assert.ok(engine.includes("td_walk_claim_") && engine.includes("td_physics_plugin"));
  for (const [path, wanted] of [[ENGINE, engine], [PROGRAM, [...engine, ...declaredIn(/check\.h$/)]], [CLIENT, declaredIn(/client\.h$/)]]) {
    const names = new Set(await namesIn(path));
    assert.deepEqual(wanted.filter((name) => !names.has(name)), [], path);
  }
});

test("a program may define the engine's internal names, and link a Rust library of its own", async () => {
  const folder = folderOf({
    "own.rs": `#[unsafe(no_mangle)]
      pub extern "C" fn recovers() -> bool {
          std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(vec![1]))).is_err()
      }`,
  });
  // With the compiler that built Rapier, so that the two runtimes have the same names.
  await run(["bash", "-c", 'source "$0/scripts/env.sh"; cd "$1"; rustc --edition=2024 --crate-type=staticlib own.rs', ROOT, folder]);
  const built = await Promise.all(["libtandem.a", "libtandem_rapier.a", "libtandem_client.a"].map((name) => namesIn(join(ROOT, "build/lib", name))));
  const internal = [...new Set(built.flat())].filter((name) => name.startsWith("tdi_"));
  assert.ok(internal.length > 100);
  write(join(folder, "own.c"), `#include <stdbool.h>
    #include <stdlib.h>
    ${internal.map((name) => `void ${name}(void) { abort(); }`).join("\n")}
    bool recovers(void);
    __attribute__((constructor)) static void check(void) { if (!recovers()) abort(); }`);
  await run(["cc", "-c", `-I${prefix}/include`, "own.c", join(CONSUMER, "embed.c"), join(CONSUMER, "pile.c")], { cwd: folder });

  const tandem = ["-Wl,--whole-archive", CLIENT, ENGINE, "-Wl,--no-whole-archive"];
  for (const archives of [["libown.a", ...tandem], [...tandem, "libown.a"]]) {
    await run(["cc", "-o", "both", "own.o", "embed.o", "pile.o", ...archives, "-lwebsockets", "-luv", "-lm"], { cwd: folder });
    assert.match(await run([join(folder, "both")]), /^[0-9a-f]{16}\n$/);
  }
});

test("the WebAssembly engine, which a game is linked into, takes no name without a prefix", async () => {
  const names = await namesIn(join(prefix, "lib/tandem/lib/wasm/libtandem.a"));
  assert.ok(names.includes("td_world_step"));
  assert.deepEqual(names.filter((name) => !/^(tdi?|page|runner)_/.test(name)), []);
});

test("the C++ consumers compile without a warning, with gcc and with clang", async () => {
  const flags = ["-std=c++20", "-Wall", "-Wextra", "-Wshadow", "-Wno-missing-field-initializers", "-Werror", "-fsyntax-only", `-I${prefix}/include`];
  for (const compiler of ["g++", "clang++-19"]) await run([compiler, ...flags, "-xc++", join(CONSUMER, "embed.cpp"), join(CONSUMER, "join.c")]);
});
