// `tandem serve` and `tandem dev`, on loopback.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { connect as dial } from "node:net";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { WASI } from "node:wasi";
import { folderOf, PROGRAM, replaceIn } from "../e2e/program.mjs";
import { connect, get, play, serveGame, TEXT, until, UPGRADE } from "../e2e/sockets.mjs";
import { GAME, limit, MEMORY_CAP } from "./capped.mjs";
import { figureOf } from "./page.mjs";

const SECRET = "a key of more than thirty-two bytes";
let server, stopServer, silent, stalled;

// Awaiting this at the top would let the other files' tests end the run before these were listed.
before(async () => {
  const flags = ["--token-key", join(folderOf({ key: SECRET }), "key"), "--allow-guests", "--threads", "1", "--saves", ":memory:"];
  server = await serveGame({ after: (stop) => (stopServer = stop) }, GAME, ...flags);
  execFileSync("prlimit", [MEMORY_CAP, `--pid=${server.child.pid}`]);

  // These two are left to time out while the other tests run.
  silent = await connect(server);
  stalled = dial(server.port, "127.0.0.1").resume();
  await once(stalled, "connect");
  stalled.write("GET / HTTP/1.1\r\n");
});
after(() => stopServer());

export function testTimeouts() {
  test("a request that stalls, and a socket that never joins, are closed", async () => {
    await until(() => stalled.closed && silent.closeReason);
    assert.match(silent.closeReason, new RegExp(`did not join within ${figureOf("time from connecting to joining")} s`));
  });
}

function tokenOf(claims) {
  const body = [{ alg: "HS256" }, { sub: "a", exp: 4e9, ...claims }].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  return `${body}.${createHmac("sha256", SECRET).update(body).digest("base64url")}`;
}

async function enter(t, token, room = "hall") {
  const player = await play(t, server, await connect(server, {}, `/room/${room}`), { token });
  await until(() => player.isPlaying() || player.refusal());
  return { ok: !player.refusal(), said: player.refusal() || "" };
}

limit("a room's name", (n, t) => enter(t, "", "r".repeat(n)), "name is 1 to # letters");
limit("a token's `sub` or `name`", async (n, t) => {
  const [id, name] = [await enter(t, tokenOf({ sub: "s".repeat(n) })), await enter(t, tokenOf({ name: "n".repeat(n) }))];
  assert.deepEqual(id, name);
  return name;
}, "at most # bytes");
limit("a join token", (n, t) => {
  let padding = "";
  while (tokenOf({ padding }).length < n) padding += "p";
  return enter(t, tokenOf({ padding }));
}, "at most # bytes");
limit("one message from a client", async (n) => {
  const link = await connect(server);
  link.send(Buffer.alloc(n, 200));
  await until(() => link.closeReason);
  return { ok: /could not read/.test(link.closeReason), said: link.closeReason };
}, "at most # bytes");

test("the reason that a refused player is shown", async (t) => {
  const whole = "!".repeat(figureOf(t.name));
  assert.equal((await enter(t, tokenOf({ name: whole }))).said, whole);
  assert.equal((await enter(t, tokenOf({ name: `${whole.slice(1)}é` }))).said, whole.slice(1));
});

test("a request's headers", async (t) => {
  const withCookie = (size) => get(server, "/healthz", { agent: false, headers: { cookie: "c".repeat(size) } });
  assert.equal((await withCookie(figureOf(t.name) - 200)).status, 200);
  await assert.rejects(withCookie(figureOf(t.name)), { code: "ECONNRESET" });
});

test("a request's `Host`, `Origin` or `Accept-Encoding`, or a socket's path", async (t) => {
  const most = figureOf(t.name);
  const encodingFor = async (size) => (await get(server, "/game.wasm", { agent: false, headers: { "accept-encoding": "br,".padEnd(size, "x") } })).headers["content-encoding"];
  assert.deepEqual([await encodingFor(most), await encodingFor(most + 1)], ["br", undefined]);
  await connect(server, {}, "/room/".padEnd(most, "r"));
  assert.equal((await get(server, "/room/".padEnd(most + 1, "r"), { agent: false, headers: UPGRADE })).status, 404);
});

// The page passes its limit to the module. Reaching that one takes hours of steps.
test("played alone, a full recording keeps its beginning while the game goes on", async () => {
  const wasi = new WASI({ version: "preview1" });
  const { instance } = await WebAssembly.instantiate((await get(server, "/game.wasm", { agent: false })).body, wasi.getImportObject());
  wasi.initialize(instance);
  const game = instance.exports;
  const page = game.page_create();
  assert.ok(game.page_start(page));
  const inbox = game.page_inbox(page, 1);
  new Uint8Array(game.memory.buffer)[inbox] = 0;
  assert.ok(game.page_play_alone(page, 1, 1n, 1000, 0));
  for (let step = 0; step < 100; step++) assert.ok(game.page_step(page, 0, 0, 0, 0, 0, 0, 0));
  const [at, size] = new Uint32Array(game.memory.buffer, game.page_recording(page), 2);
  assert.ok(game.page_is_recording_full(page) && size > 950 && size <= 1000, `${size} bytes`);
  assert.equal(Buffer.from(game.memory.buffer, at, 8).toString(), "TDREPLAY");
});

test("tandem dev", async (t) => {
  const source = "#include <tandem/tandem.h>\nstatic void field(td_scene *s) { (void)s; }\nTD_GAME(b) { TD_SCENE(b, field); }\n";
  const game = folderOf({ "tandem.json": { name: "field", scene: "field" }, "src/game.c": source });
  const child = spawn("prlimit", [MEMORY_CAP, PROGRAM, "dev", "--game", game, "--port", "0"]);
  const exited = once(child, "close");
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const dev = { port: new URL(String((await once(child.stdout, "data"))[0])).port, sockets: [] };
  t.after(() => (dev.sockets.forEach((socket) => socket.destroy()), child.kill(), exited));
  await until(() => log.includes("ready in"));

  await t.test("a request from the devtools", async ({ name }) => {
    const { socket } = await connect(dev, {}, "/dev");
    let heard = "";
    socket.removeAllListeners("data").on("data", (bytes) => (heard += bytes));
    const send = (size) => {
      const head = Buffer.from([0x80 | TEXT, 0x80 | 127, ...Buffer.alloc(12)]);
      head.writeUInt32BE(size, 6);
      socket.write(Buffer.concat([head, Buffer.from('{"type": "nonsense"}'.padEnd(size))]));
    };
    send(figureOf(name));
    await until(() => heard.includes("nonsense"));
    send(figureOf(name) + 1);
    await until(() => heard.includes(`a request may have at most ${figureOf(name) / 2 ** 20} MiB`));
    socket.end();
    await until(() => socket.closed);
  });

  await t.test("pages with devtools", async ({ name }) => {
    const links = [];
    while (links.length < figureOf(name)) links.push(await connect(dev, {}, "/dev"));
    const extra = await connect(dev, {}, "/dev").catch(() => undefined);
    await until(() => !extra || extra.socket.readableEnded || extra.closeReason !== undefined);
    assert.ok(links.every(({ socket }) => !socket.readableEnded));
    for (const { socket } of links) socket.destroy();
  });

  await t.test("processor time for one piece of a game's code, as `tandem dev` tries a build", async ({ name }) => {
    replaceIn(join(game, "src/game.c"), "(void)s;", "for (volatile int i = 0; s; i = 0) {}");
    await until(() => log.includes("the last good build runs on"));
    assert.match(log, new RegExp(`the game hangs .*: it ran for ${figureOf(name)} s`));
  });
});
