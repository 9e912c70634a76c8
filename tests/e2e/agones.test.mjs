// `tandem serve --agones`, beside a stand-in for Agones's sidecar.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { folderOf, GROUND, refusal, tandem, write } from "./program.mjs";
import { mockSidecar } from "./sidecar.mjs";
import { connect, joined, metricsOf, serveGame, until } from "./sockets.mjs";

const GAME = folderOf({
  "tandem.json": { name: "pod", scene: "yard", room: { graceSeconds: 0, allowGuests: true } },
  "scenes/yard.json": { entities: GROUND },
  "token.key": "a key of more than thirty-two bytes",
  "src/game.c": `
    #include <stdlib.h>
    #include <tandem/plugins/characters.h>
    #include <tandem/tandem.h>
    #include <unistd.h>

    TD_TRAIT(Visitor, "visitor", TD_SAVED, TD_BOOL(hasCome, false));

    static void greet(const td_step *step) {
        TD_EACH_EVENT(step, it, td_joined, joined) {
            TD_SET(step->world, joined->seat, Visitor, .hasCome = true);
        }
    #ifndef __wasm__
        while (getenv("STALL_FILE") && access(getenv("STALL_FILE"), F_OK) == 0) {
            sleep(1);
        }
    #endif
    }

    TD_PLUGIN(visitors_plugin, b, .name = "visitors", .description = "Saves who has come, and hangs on request.") {
        TD_LIST_TRAIT(b, Visitor);
        TD_SYSTEM(b, TD_RULES, greet);
    }

    TD_GAME(b) {
        TD_USE_PLUGIN(b, td_physics_plugin);
        TD_USE_PLUGIN(b, td_characters_plugin);
        TD_USE_PLUGIN(b, visitors_plugin);
    }`,
});
const KEY = join(GAME, "token.key");

function serveBeside(t, sidecar, flags = [], variables = {}) {
  const own = process.env;
  process.env = { ...own, AGONES_SDK_HTTP_PORT: sidecar.port, ...variables };
  const server = serveGame(t, GAME, "--threads", "2", ...flags);
  process.env = own;
  return server;
}

const serve = (t, sidecar, flags = [], variables = {}) => serveBeside(t, sidecar, ["--agones", ...flags], variables);
const enter = async (t, server, room, papers) => joined(t, server, await connect(server, {}, `/room/${room}`), papers);
const logged = (server, name) => server.log.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line)).filter(({ event }) => event === name);
const hasSeen = (server, state) => until(() => logged(server, "agonesState").at(-1)?.state === state);

/** Waits until the server has looked at its GameServer that many more times. */
async function rounds(sidecar, count) {
  const goal = sidecar.count("/gameserver") + count;
  await until(() => sidecar.count("/gameserver") >= goal);
}

/** A sidecar that is slow on a loaded machine is asked again, which is no change. */
const changesOf = (sidecar) => sidecar.changes().filter((path, i, all) => path !== all[i - 1]);

test("without a port for the sidecar it does not start", () => {
  const start = (port) => refusal(["serve", "--game", GAME, "--port", 0, "--agones"], { env: { ...process.env, AGONES_SDK_HTTP_PORT: port } });
  assert.match(start(undefined), /--agones needs the variable AGONES_SDK_HTTP_PORT/);
  for (const port of ["", "0", "65536", "93x"]) assert.ok(start(port).includes(`a port from 1 to 65535, not '${port}'`));
  assert.match(refusal(["serve", "--game", GAME, "--port", 0, "--agones-idle-seconds", 1]), /--agones\b(?!-)/);
});

test("without --agones it says nothing to a sidecar", async (t) => {
  const sidecar = await mockSidecar(t);
  const server = await serveBeside(t, sidecar);
  await joined(t, server);
  assert.equal(await server.stop("SIGTERM"), 0);
  assert.deepEqual(sidecar.calls, []);
});

describe("beside a sidecar", { concurrency: true }, () => {
  test("it is Ready, Allocated and counted while it has players, and Ready again after them", async (t) => {
    const sidecar = await mockSidecar(t, { players: 2, rooms: 10 });
    sidecar.annotations.note = "long ".repeat(4000);
    const server = await serve(t, sidecar, ["--agones-idle-seconds", "0.5"]);
    await hasSeen(server, "Ready");
    const players = await Promise.all(["a", "a", "b"].map((room) => enter(t, server, room)));
    await hasSeen(server, "Allocated");
    await until(() => sidecar.counters.players.count === "2" && sidecar.counters.rooms.count === "2");
    await rounds(sidecar, 3);
    assert.deepEqual(changesOf(sidecar), ["/ready", "/allocate"]);

    for (const player of players) player.link.socket.destroy();
    await hasSeen(server, "Ready");
    await until(() => sidecar.counters.players.count === "0" && sidecar.counters.rooms.count === "0");
    assert.equal(await server.stop("SIGTERM"), 0);
    assert.deepEqual(changesOf(sidecar), ["/ready", "/allocate", "/ready", "/shutdown"]);
    assert.ok(sidecar.count("/health") > 0);
  });

  test("it stays Allocated for the idle time, and sets no counter that is not declared", async (t) => {
    const sidecar = await mockSidecar(t);
    const server = await serve(t, sidecar, ["--agones-idle-seconds", "3600"]);
    const player = await enter(t, server, "a");
    await hasSeen(server, "Allocated");
    player.link.socket.destroy();
    await until(async () => (await metricsOf(server)).tandem_players === 0);
    await rounds(sidecar, 3);
    assert.deepEqual(changesOf(sidecar), ["/ready", "/allocate"]);
  });

  test("an allocation from outside stands until a player has come and gone", async (t) => {
    const sidecar = await mockSidecar(t);
    const server = await serve(t, sidecar, ["--agones-idle-seconds", "0"]);
    await hasSeen(server, "Ready");
    sidecar.allocate();
    await rounds(sidecar, 3);
    assert.deepEqual([sidecar.state, changesOf(sidecar)], ["Allocated", ["/ready"]]);
    (await enter(t, server, "a")).link.socket.destroy();
    await hasSeen(server, "Ready");
    assert.equal(sidecar.count("/allocate"), 0);
  });

  test("a change that the sidecar takes and then loses is asked for again", async (t) => {
    const sidecar = await mockSidecar(t);
    sidecar.interfere = (request, response) => request.url === "/ready" && ((sidecar.interfere = undefined), response.end("{}"));
    await hasSeen(await serve(t, sidecar), "Ready");
    assert.equal(sidecar.interfere, undefined);
  });

  test("rooms play while the sidecar is away, hangs or fails, and that is logged once", async (t) => {
    const sidecar = await mockSidecar(t);
    await sidecar.close();
    const server = await serve(t, sidecar);
    await until(() => logged(server, "agonesFailed").length);
    const troubles = [
      (response) => response.writeHead(200, { "content-length": 2 }).write("{"),
      (response) => response.writeHead(500).end('{"code":13,"message":"no"}'),
      (response) => response.destroy(),
      (response) => response.end("<html>"),
      (response) => response.end(`"${"x".repeat(5 << 20)}"`),
    ];
    sidecar.interfere = (_, response) => troubles.length && (troubles.shift()(response), true);
    await sidecar.listen(sidecar.port);
    const player = await enter(t, server, "main");
    player.forward = 1;
    await until(() => player.foremost() < -1);
    await hasSeen(server, "Allocated");
    const [failure] = logged(server, "agonesFailed");
    assert.match(failure.message, /nothing answers at 127\.0\.0\.1/);
    const lines = server.log.filter((line) => /agones(Failed|Recovered)/.test(line));
    assert.deepEqual(lines.slice(0, 2).map((line) => JSON.parse(line).event), ["agonesFailed", "agonesRecovered"]);
    await sidecar.close();
    assert.equal(await server.stop("SIGTERM"), 0);
  });

  for (const thread of [0, 1]) {
    test(`health pings stop while a step hangs on thread ${thread}`, async (t) => {
      const sidecar = await mockSidecar(t);
      const file = join(folderOf(), "stall");
      t.after(() => rmSync(file, { force: true }));
      const server = await serve(t, sidecar, [], { STALL_FILE: file });
      const isThere = () => logged(server, "roomOpened").some((line) => line.thread === thread);
      await enter(t, server, "main");
      for (let room = 0; !isThere(); room++) await enter(t, server, room);
      await until(() => sidecar.count("/health"));
      write(file, "");
      await until(() => logged(server, "threadStalled").some((line) => line.thread === thread));
      await rounds(sidecar, 1);
      const pings = sidecar.count("/health");
      await rounds(sidecar, 3);
      assert.equal(sidecar.count("/health"), pings);
      rmSync(file);
      await until(() => sidecar.count("/health") > pings);
    });
  }

  test("it says Shutdown once its saves are stored, and again if that fails", async (t) => {
    const sidecar = await mockSidecar(t);
    const saves = join(folderOf(), "saves.db");
    const server = await serve(t, sidecar, ["--saves", saves, "--save-seconds", "3600", "--token-key", KEY]);
    await enter(t, server, "a", { token: tandem(["token", "--key", KEY, "--id", "ada"]).stdout.trim() });
    let seen;
    sidecar.interfere = (request, response) => {
      if (request.url !== "/shutdown" || seen) return false;
      seen = { isOpen: existsSync(`${saves}-wal`), hasSave: readFileSync(saves).includes("id:ada") };
      return response.writeHead(503).end();
    };
    assert.equal(await server.stop("SIGTERM"), 0);
    assert.deepEqual([seen, sidecar.state], [{ isOpen: false, hasSave: true }, "Shutdown"]);
  });
});
