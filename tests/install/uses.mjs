// What must work with Tandem in any form.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { STREET } from "../e2e/program.mjs";
import { get, joined } from "../e2e/sockets.mjs";

export const CONSUMER = join(import.meta.dirname, "consumer");

/** Makes a game with a model and a mod, plays it in every way, and returns its folder. */
export async function makeAndPlay(t, machine, program) {
  const game = join(machine.home, "my game");
  const tandem = (...words) => machine.run([program, ...words, "--game", game]);
  const simulate = async (...flags) => JSON.parse(await tandem("simulate", "--keys", "w", "--steps", 60, "--json", ...flags));

  await t.test("the checkout is out of reach", () => machine.run(["test", "!", "-e", import.meta.filename]));

  await t.test("create makes a game, which gives one hash natively and in WebAssembly", async () => {
    await machine.run([program, "create", game]);
    const native = await simulate();
    assert.ok(Object.values(native.entities).some((entity) => entity.character));
    assert.equal((await simulate("--wasm")).hash, native.hash);
  });

  await t.test("a model is measured", async () => {
    cpSync(join(STREET, "assets/crate.glb"), join(machine.home, "crate.glb"));
    assert.equal(JSON.parse(await tandem("add", "asset", "crate.glb", "--json")).file, "assets/crate.glb");
  });

  await t.test("a mod builds and runs", async () => {
    await tandem("add", "mod", "bell");
    const world = await simulate();
    assert.deepEqual(world.mods, [{ name: "bell", running: true }]);
    assert.ok(Object.values(world.entities).some((entity) => entity.tdModded));
  });

  await t.test("serve gives out the page, and a player joins", async (t) => {
    await checkServer(t, await machine.serve(t, [program, "serve", "--game", game]));
  });
  return game;
}

export async function checkServer(t, server) {
  const page = (await get(server, "/")).body.toString();
  const [script] = page.match(/index-[\w-]+\.js/);
  assert.equal((await get(server, `/engine/${script}`)).status, 200);
  assert.equal((await joined(t, server)).number(), 1);
}

/** Runs the programs of consumer/, which CMake has built in `folder`. */
export async function runConsumers(t, machine, folder, program, game) {
  await t.test("a C and a C++ program embed the engine, and get the same bits", async () => {
    const hash = await machine.run([join(folder, "embed")]);
    assert.match(hash, /^[0-9a-f]{16}\n$/);
    assert.equal(await machine.run([join(folder, "embed_cpp")]), hash);
  });

  await t.test("a program loads the library that tandem_add_game built", async () => {
    assert.equal(await machine.run([join(folder, "load"), join(folder, "my_game.so")]), "spring\n");
  });

  await t.test("a native client joins a room", async (t) => {
    const { link } = await machine.serve(t, [program, "serve", "--game", game]);
    assert.equal(await machine.run([join(folder, "join"), link]), "player 1\n");
  });
}
