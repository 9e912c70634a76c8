import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { brotliDecompressSync } from "node:zlib";
import { folderOf, PROGRAM, refusal, replaceIn, simulate, STREET, tandem, write } from "./program.mjs";

const SOURCE = `#include <tandem/tandem.h>
#include "near.h"
#include "../common/far.h"
static void home(td_scene *s) {
    TD_ENTITY(s, .position = {1, NEAR, FAR}) {}
}
TD_GAME(b) {
    TD_SCENE(b, home);
}
`;

function smallGame(files = {}) {
  return folderOf({
    "tandem.json": { name: "small", scene: "home" },
    "src/game.c": SOURCE,
    "src/near.h": "#define NEAR 2\n",
    "common/far.h": "#define FAR 3\n",
    ...files,
  });
}

/** A $CC that counts the libraries that it is asked to make. */
function countingCompiler() {
  const folder = folderOf({ "counting-cc": '#!/bin/sh\necho "$*" >>"$0.log"\nexec cc "$@"\n', "counting-cc.log": "" });
  chmodSync(join(folder, "counting-cc"), 0o755);
  return {
    env: { ...process.env, CC: "counting-cc -DUNUSED", PATH: `${folder}:${process.env.PATH}` },
    builds: () => readFileSync(join(folder, "counting-cc.log"), "utf8").match(/-shared/g)?.length ?? 0,
    /** The sources that it has compiled since this was last asked. */
    compiled() {
      const log = readFileSync(join(folder, "counting-cc.log"), "utf8");
      write(join(folder, "counting-cc.log"), "");
      return (log.match(/src\/\w+\.c/g) ?? []).sort();
    },
  };
}

const positionIn = (game, options) => simulate(game, ["--steps", 1], options).entities[1].transform.position;

test("a game is rebuilt when a source or any header changes, and only then", () => {
  const { env, builds } = countingCompiler();
  const game = smallGame();
  assert.deepEqual(positionIn(game, { env }), [1, 2, 3]);
  write(join(game, "src/game.c"), SOURCE);
  write(join(game, "scenes/more.json"), { entities: [] });
  positionIn(game, { env });
  assert.equal(builds(), 1);

  replaceIn(join(game, "src/game.c"), "{1,", "{4,");
  assert.deepEqual(positionIn(game, { env }), [4, 2, 3]);
  write(join(game, "src/near.h"), "#define NEAR 5\n");
  assert.deepEqual(positionIn(game, { env }), [4, 5, 3]);
  write(join(game, "common/far.h"), "#define FAR 6\n");
  assert.deepEqual(positionIn(game, { env }), [4, 5, 6]);
  assert.equal(builds(), 4);
});

test("only the sources that a change reaches are compiled again, and a damaged object is not trusted", () => {
  const { env, compiled } = countingCompiler();
  const game = smallGame({
    "src/near.h": "extern float near;\n#define NEAR near\n",
    "src/near.c": '#include "value.inc"\n',
    "src/value.inc": "float near = 2;\n",
  });
  positionIn(game, { env });
  assert.deepEqual(compiled(), ["src/game.c", "src/near.c"]);
  write(join(game, "src/value.inc"), "float near = 7;\n");
  assert.deepEqual(positionIn(game, { env }), [1, 7, 3]);
  assert.deepEqual(compiled(), ["src/near.c"]);
  write(join(game, "common/far.h"), "#define FAR 8\n");
  assert.deepEqual(positionIn(game, { env }), [1, 7, 8]);
  assert.deepEqual(compiled(), ["src/game.c"]);

  const objects = join(game, ".tandem/objects");
  for (const name of readdirSync(objects)) if (name.endsWith(".o")) write(join(objects, name), "");
  write(join(game, "src/value.inc"), "float near = 9;\n");
  assert.deepEqual(positionIn(game, { env }), [1, 9, 8]);
  rmSync(join(game, "src/near.c"));
  assert.match(refusal(["simulate", "--game", game], { env }), /undefined symbol: near/);
});

test("programs that start at once build once, and all run", async () => {
  const { env, builds } = countingCompiler();
  const args = ["simulate", "--game", smallGame(), "--json"];
  const runs = await Promise.all(Array.from({ length: 6 }, () => promisify(execFile)(PROGRAM, args, { env })));
  assert.equal(new Set(runs.map(({ stdout }) => JSON.parse(stdout).hash)).size, 1);
  assert.equal(builds(), 1);
});

test("sources in deeper folders and with odd names are compiled, and old builds are cleared away", () => {
  const game = smallGame({ "src/near.h": "extern float near;\n#define NEAR near\n" });
  for (let value = 0; value < 10; value++) {
    write(join(game, "src/deep/it's $(odd); -x.c"), `float near = ${value};\n`);
    assert.equal(positionIn(game)[1], value);
  }
  assert.equal(readdirSync(join(game, ".tandem")).filter((name) => name.endsWith(".so")).length, 8);
});

test("a compile error is shown with its file and line, and a mended game runs", () => {
  const game = smallGame({ "src/near.h": "#define NEAR 2\nint broken = ;\n" });
  assert.match(refusal(["simulate", "--game", game]), /src\/near\.h:2:[^]*does not compile/);
  replaceIn(join(game, "src/near.h"), "= ;", "= 0;");
  assert.deepEqual(positionIn(game), [1, 2, 3]);
});

test("a game that cannot be opened says why", () => {
  const why = (game, options) => refusal(["simulate", "--game", game], options);
  assert.match(why(folderOf()), /no tandem\.json in .*--game/);
  assert.match(why(folderOf({ "tandem.json": { name: "empty" } })), /src holds no \.c file/);
  assert.match(why(smallGame({ "src/game.c": "int unused;\n" })), /no TD_GAME/);
  assert.match(why(smallGame({ "src/near.h": "float absent(void);\n#define NEAR absent()\n" })), /undefined symbol: absent/);
  assert.match(why(smallGame(), { env: { ...process.env, CC: "no-such-cc" } }), /cannot run no-such-cc/);
});

test("tandem.json is checked", () => {
  const game = smallGame();
  for (const [settings, expected] of [
    [{ name: "small", sceen: "home" }, /tandem\.json: unknown key 'sceen'; did you mean 'scene'/],
    [{ scene: "home" }, /tandem\.json: the game needs a "name"/],
    [{ name: "small" }, /tandem\.json names no first "scene"/],
    [{ name: "small", scene: "hom" }, /tandem\.json: scene: there is no scene 'hom'.*did you mean 'home'/],
    [{ name: "small", room: { maxPlayers: 0 } }, /tandem\.json: room\.maxPlayers: /],
    [{ name: "small", room: { maxPlayer: 4 } }, /tandem\.json: room: .*did you mean 'maxPlayers'/],
    [{ name: "small", models: { hero: "hero.glb" } }, /tandem\.json: models\.hero: .*hero\.glb: No such file/],
  ]) {
    write(join(game, "tandem.json"), settings);
    assert.match(refusal(["simulate", "--game", game]), expected);
  }
});

test("the module is built only when it is needed", () => {
  const game = smallGame();
  const modules = () => readdirSync(join(game, ".tandem")).filter((name) => name.includes(".wasm"));
  positionIn(game);
  assert.deepEqual(modules(), []);
  simulate(game, ["--wasm"]);
  assert.equal(modules().length, 1);
  rmSync(join(game, ".tandem"), { recursive: true });
  assert.deepEqual(positionIn(game), [1, 2, 3]);
});

test("build makes a module for the page, without the runner, and a compressed copy", () => {
  const built = JSON.parse(tandem(["build", "--game", STREET, "--json"]).stdout);
  const module = readFileSync(built.module);
  const exported = WebAssembly.Module.exports(new WebAssembly.Module(module)).map(({ name }) => name);
  assert.ok(exported.includes("page_start") && !exported.includes("runner_answer"));
  assert.ok(brotliDecompressSync(readFileSync(built.compressed)).equals(module));
  assert.equal(readFileSync(built.library).toString("latin1", 1, 4), "ELF");
});
