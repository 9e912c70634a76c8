// The three installed forms, each read-only and away from the checkout and from Rust. `make package` must have run.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { folderOf } from "../e2e/program.mjs";
import { ROOT } from "../structure/project.mjs";
import { FORMS, packageFile } from "./forms.mjs";
import { CACHE, Outside, run } from "./outside.mjs";
import { checkServer, CONSUMER, makeAndPlay, runConsumers } from "./uses.mjs";

const entriesOf = (prefix) => readdirSync(prefix, { recursive: true, withFileTypes: true }).map((entry) => ({ entry, path: join(entry.parentPath, entry.name) }));

function checkTree(prefix) {
  const folders = [`${ROOT}/`, `${CACHE}/`, join(homedir(), ".cargo"), join(homedir(), ".rustup")];
  for (const { entry, path } of entriesOf(prefix)) {
    assert.ok(realpathSync(path).startsWith(realpathSync(prefix)), `${path} leads out of the tree`);
    const bytes = entry.isFile() ? readFileSync(path) : "";
    for (const folder of folders) assert.ok(!bytes.includes(folder), `${path} names ${folder}`);
  }
}

async function buildWithCMake(machine, prefix, source, game) {
  await machine.run(["cmake", "-G", "Ninja", "-S", source, "-B", "cmake", `-DCMAKE_PREFIX_PATH=${prefix}`, `-DGAME=${game}`]);
  assert.match(await machine.run(["ninja", "-C", "cmake", "-t", "commands", "embed"]), /-ffp-contract=off .*embed\.c/);
  await machine.run(["cmake", "--build", "cmake"]);
  return join(machine.home, "cmake");
}

for (const [name, unpack] of Object.entries(FORMS)) {
  test(name, async (t) => {
    // It does not stay where it was first put.
    const prefix = join(folderOf(), "moved");
    renameSync(await unpack(), prefix);
    const program = join(prefix, "bin/tandem");
    const machine = new Outside({ readOnly: [prefix] });
    const source = join(machine.home, "consumer");
    cpSync(CONSUMER, source, { recursive: true });

    await t.test("it holds no path of the builder's, and no link that leads out", () => checkTree(prefix));
    await t.test("it cannot be written, and there is no Rust", () => machine.run(["sh", "-c", '! touch "$0/x" && ! command -v cargo rustc', prefix]));
    const game = await makeAndPlay(t, machine, program);

    await t.test("dev gives out the devtools", async (t) => {
      const { link } = await machine.serve(t, [program, "dev", "--game", game]);
      assert.match(await (await fetch(link)).text(), /engine\/index-/);
    });

    await t.test("find_package", async (t) => {
      const built = await buildWithCMake(machine, prefix, source, game);
      await runConsumers(t, machine, built, readFileSync(join(built, "program.txt"), "utf8"), game);
    });

    await t.test("pkg-config", async (t) => {
      // It escapes the spaces in a path, for a shell to read.
      const build = (command, names) =>
        machine.run(["sh", "-ec", `eval "${command} $(pkg-config --cflags --libs ${names})"`], { PKG_CONFIG_PATH: join(prefix, "lib/pkgconfig") });
      assert.match(await build("echo", "tandem"), /-ffp-contract=off/);
      await build("cc -o embed consumer/embed.c consumer/pile.c", "tandem");
      assert.equal(await machine.run(["./embed"]), await machine.run(["cmake/embed"]));
      await build("cc -o join consumer/join.c my?game/src/*.c", "tandem-client");
      const { link } = await machine.serve(t, [program, "serve", "--game", game]);
      assert.equal(await machine.run(["./join", link]), "player 1\n");
    });

    if (name === "the tarball") await t.test("the manual's CMake projects build", () => buildTheManualsProjects(machine, prefix, game));
    if (name === "the .deb") await t.test("as in the image", (t) => serveAsInTheImage(t, machine, prefix, game));
  });
}

async function buildTheManualsProjects(machine, prefix, game) {
  const blockOf = (page) => readFileSync(join(ROOT, "docs", page), "utf8").match(/```cmake\n(.*?)```/s)[1];
  const build = async (project, ...targets) => {
    await machine.run(["cmake", "-G", "Ninja", "-S", project, "-B", join(project, "built"), `-DCMAKE_PREFIX_PATH=${prefix}`]);
    await machine.run(["cmake", "--build", join(project, "built"), "--target", ...targets]);
  };
  const host = folderOf({
    "CMakeLists.txt": `cmake_minimum_required(VERSION 3.25)\nproject(Manual C)\n${blockOf("install.md")}`,
    "host.c": readFileSync(join(CONSUMER, "load.c")),
  });
  cpSync(game, join(host, "game"), { recursive: true });
  await build(host, "all", "site");
  assert.equal(await machine.run([join(host, "built/host"), join(host, "built/island.so")]), "spring\n");
  assert.ok(existsSync(join(host, "game/dist/game.wasm")));

  const client = folderOf({ "CMakeLists.txt": blockOf("native-client.md"), "native/main.c": readFileSync(join(CONSUMER, "join.c")) });
  cpSync(join(game, "src"), join(client, "src"), { recursive: true });
  await build(client, "island");
}

/** A built game, copied with the engine so that every time stamp is new, and served with no program on the path. */
async function serveAsInTheImage(t, builder, prefix, built) {
  await builder.run([join(prefix, "bin/tandem"), "build", "--game", built]);
  const [image, data] = [folderOf(), folderOf()];
  await run(["cp", "-R", prefix, join(image, "usr")]);
  await run(["cp", "-R", built, join(image, "game")]);
  const unused = [...readFileSync(join(ROOT, "Dockerfile"), "utf8").matchAll(/ rm -r ((?:.*\\\n)*.*)/g)].flatMap((match) => match[1].match(/\/(usr|game)\/\S+/g) ?? []);
  assert.notEqual(unused.length, 0);
  for (const path of unused) rmSync(join(image, path), { recursive: true });
  symlinkSync(join(data, "saves.db"), join(image, "game/saves.db"));
  const machine = new Outside({ readOnly: [image] });
  await checkServer(t, await machine.serve(t, [join(image, "usr/bin/tandem"), "serve", "--game", join(image, "game")], { PATH: folderOf() }));
}

test("the .deb asks for the libraries that it loads, and recommends what an author needs", async () => {
  const field = async (name) => (await run(["dpkg-deb", "--field", packageFile(".deb"), name])).match(/(?<=^|, )[^\s,]+/g);
  const [depends, recommends] = [await field("Depends"), await field("Recommends")];
  for (const name of [/^libwebsockets\d/, /^libwebsockets-evlib-uv$/, /^libpq5$/, /^libjq/, /^libsqlite3/]) assert.ok(depends.some((each) => name.test(each)), `${name}`);
  assert.deepEqual(depends.filter((name) => !/^(lib|zlib)/.test(name) || name.endsWith("-dev")), []);
  for (const name of ["gcc", "libc6-dev", "clang-19", "lld-19", "libclang-rt-19-dev-wasm32", "wasi-libc", "nodejs"]) assert.ok(recommends.includes(name), name);
});

test("the notices name what is bundled, and every file that they refer to is there", async () => {
  const folder = join(await FORMS["the tarball"](), "share/licenses/tandem");
  const notices = readFileSync(join(folder, "NOTICES"), "utf8");
  for (const work of ["rapier3d", "nalgebra", "wasmtime", "cranelift-codegen", "xxHash", "three", "@pixiv/three-vrm", "meshoptimizer", "Draco", "Basis"]) {
    assert.match(notices, new RegExp(`^${work}\\b`, "m"));
  }
  for (const name of ["LICENSE", "Apache-2.0.txt", "LLVM-exception.txt", "MIT.txt"]) assert.ok(existsSync(join(folder, name)), name);
  assert.ok(gunzipSync(readFileSync(join(folder, "rust-tools.html.gz"))).includes("wasm-component-ld"));
});
