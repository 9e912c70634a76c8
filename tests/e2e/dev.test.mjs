// `tandem dev` without a browser: who may reach it, and what it does with code that cannot run.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { folderOf, PROGRAM, replaceIn, tandem } from "./program.mjs";
import { get, metricsOf, serveGame, until, UPGRADE } from "./sockets.mjs";

const SOURCE = `#include <stdlib.h>
#include <tandem/tandem.h>
static void tick(const td_step *step) { (void)step; }
static void field(td_scene *s) { TD_ENTITY(s, .key = "stone") {} }
TD_PLUGIN(ticks, b, .name = "ticks", .description = "Ticks.") { TD_SYSTEM(b, TD_RULES, tick); }
TD_GAME(b) { TD_USE_PLUGIN(b, ticks); TD_SCENE(b, field); }
`;

const newGame = (source = SOURCE) => folderOf({ "tandem.json": { name: "field", scene: "field" }, "src/game.c": source });

/** `hears` waits for a line of its standard error, after the last one that was waited for. */
async function develop(t, game) {
  const child = spawn(PROGRAM, ["dev", "--game", game, "--port", "0"]);
  const exited = once(child, "close");
  const log = [];
  createInterface(child.stderr).on("line", (line) => log.push(line));
  t.after(async () => {
    child.kill();
    assert.equal((await exited)[0], 0, log.join("\n"));
  });
  const hears = async (pattern) => {
    await until(() => log.some((line) => pattern.test(line)));
    log.splice(0, log.findIndex((line) => pattern.test(line)) + 1);
  };
  const [line] = await once(createInterface(child.stdout), "line");
  return { port: new URL(line).port, hears };
}

function isUpgraded({ port }, path, headers = {}) {
  return new Promise((resolve) => {
    request({ host: "127.0.0.1", port, path, headers: { ...UPGRADE, ...headers } })
      .on("upgrade", (_, socket) => (socket.destroy(), resolve(true)))
      .on("response", (response) => (response.destroy(), resolve(false)))
      .on("error", () => resolve(false))
      .end();
  });
}

test("it starts on a game that does not compile, and turns away builds that crash while the last good one runs on", async (t) => {
  const game = newGame(SOURCE.replace("(void)step;", "(void)stp;"));
  const source = join(game, "src/game.c");
  const dev = await develop(t, game);
  await dev.hears(/src\/game\.c:3:\d+: error/);
  await dev.hears(/the room opens once the game builds/);
  assert.equal((await get(dev, "/")).status, 200);

  replaceIn(source, "(void)stp;", "(void)step;");
  await dev.hears(/ready in/);
  for (const [code, complaint] of [["abort();", /the game crashed .*Aborted/], ["exit(0);", /the game called exit/]]) {
    replaceIn(source, "(void)step;", `(void)step; ${code}`);
    await dev.hears(complaint);
    await dev.hears(/the last good build runs on/);
    assert.equal((await metricsOf(dev)).tandem_rooms, 1);
    replaceIn(source, ` ${code}`, "");
    await dev.hears(/the running build is current/);
  }
  replaceIn(source, '"stone"', '"rock"');
  await dev.hears(/reloaded in/);
});

test("the devtools answer their own page alone, and serve and build have none of them", async (t) => {
  const game = newGame();
  const dev = await develop(t, game);
  await dev.hears(/ready in/);
  assert.equal(await isUpgraded(dev, "/dev", { origin: `http://127.0.0.1:${dev.port}` }), true);
  assert.equal(await isUpgraded(dev, "/dev", { origin: "https://elsewhere.example" }), false);
  const script = /src="\.\/(engine\/[^"]+\.js)"/.exec((await get(dev, "/")).body)[1];
  assert.match((await get(dev, `/${script}`)).body.toString(), /Add behaviour/);

  const served = await serveGame(t, game);
  assert.equal(await isUpgraded(served, "/room"), true);
  assert.equal(await isUpgraded(served, "/dev"), false);
  assert.equal((await get(served, `/${script}`)).status, 404);

  tandem(["build", "--game", game]);
  const files = readdirSync(join(game, "dist"), { recursive: true }).filter((name) => /\.(js|html|css)$/.test(name));
  assert.ok(files.length > 2);
  for (const name of files) assert.doesNotMatch(readFileSync(join(game, "dist", name), "utf8"), /Add behaviour|#devtools/, name);
});
