// `tandem serve`, through real sockets on loopback: its files, its guards and its one room.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { Agent } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { brotliDecompressSync } from "node:zlib";
import { boxModel } from "./gltf.mjs";
import { folderOf, GROUND, refusal, tandem, write } from "./program.mjs";
import { connect, CONTINUATION, get, joined, metricsOf, play, serveGame, TEXT, until, UPGRADE } from "./sockets.mjs";

const GAME = folderOf({
  "tandem.json": { name: "served", scene: "yard", models: { hut: "assets/hut.gltf" }, room: { maxPlayers: 2 } },
  "scenes/yard.json": { entities: GROUND },
  "assets/hut.gltf": boxModel().gltf({ uri: "hut%20data%2B1.bin" }),
  "assets/hut data+1.bin": boxModel().bytes,
  "assets/secret.bin": "not for players",
  "src/game.c": `
    #include <string.h>
    #include <tandem/plugins/characters.h>
    #include <tandem/tandem.h>

    static void library(td_scene *s) {
        char page[50000] = {0};
        memset(page, 'a', sizeof page - 1);
        for (int i = 0; i < 40; i++) TD_ENTITY(s) TD_USE(s, td_label, .text = td_key(s, "%s", page));
    }

    TD_GAME(b) {
        TD_USE_PLUGIN(b, td_physics_plugin);
        TD_USE_PLUGIN(b, td_characters_plugin);
        TD_SCENE(b, library);
    }`,
});

const serve = (t, ...flags) => serveGame(t, GAME, ...flags);

test("its URL is the first line, on loopback, and serves the page with everything that it names", async (t) => {
  const server = await serve(t);
  assert.match(server.line, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  const page = await get(server, "/?from=link");
  assert.equal(page.headers["content-type"], "text/html; charset=utf-8");
  const types = [];
  for (const [url] of page.body.toString().matchAll(/[\w.-]+-[\w-]{8}\.(?:js|svg)/g)) types.push((await get(server, `/engine/${url}`)).headers["content-type"]);
  assert.deepEqual([...new Set(types)].sort(), ["image/svg+xml", "text/javascript; charset=utf-8"]);
  const head = await get(server, "/", { method: "HEAD" });
  assert.deepEqual([head.status, head.body.length, Number(head.headers["content-length"])], [200, 0, page.body.length]);
});

test("the module is compressed only for a client that accepts Brotli", async (t) => {
  const server = await serve(t);
  const plain = await get(server, "/game.wasm", { headers: { "accept-encoding": "gzip" } });
  const packed = await get(server, "/game.wasm", { headers: { "accept-encoding": "gzip, br" } });
  assert.deepEqual([plain.headers["content-encoding"], packed.headers["content-encoding"]], [undefined, "br"]);
  assert.equal(packed.headers["content-type"], "application/wasm");
  assert.ok(WebAssembly.validate(plain.body) && brotliDecompressSync(packed.body).equals(plain.body));
  assert.ok(!readdirSync(join(GAME, ".tandem")).some((name) => name.endsWith(".wasm.br")), "it waited for the slow compression");
});

test("it serves a model with its side files, and nothing else on the disk", async (t) => {
  const server = await serve(t);
  assert.equal((await get(server, "/models/hut/hut.gltf")).headers["content-type"], "model/gltf+json");
  assert.deepEqual((await get(server, "/models/hut/hut%20data%2B1.bin")).body, boxModel().bytes);
  const secret = encodeURI(join(GAME, "assets/secret.bin"));
  for (const path of ["/models/hut/secret.bin", "/models/hut/../../tandem.json", "/%2e%2e/tools/runner.mjs", "/engine/", secret, `/${secret}`]) {
    assert.ok([403, 404].includes((await get(server, path)).status), path);
  }
  assert.equal((await get(server, "/", { method: "DELETE" })).status, 405);
});

test("a socket opens only at /room, and only from the server's own page or an allowed one", async (t) => {
  const server = await serve(t, "--allow-origin", "https://Games.example:443/street/");
  await connect(server, { origin: `http://127.0.0.1:${server.port}` });
  await connect(server, { origin: "https://games.example" });
  for (const origin of ["http://elsewhere.example", "http://games.example", "https://games.example.net", "https://games.example:8", "http://127.0.0.1:1", `http://127.0.0.1:${server.port}.example`, "null", `http://${"a".repeat(600)}`]) {
    assert.equal((await get(server, "/room", { headers: { ...UPGRADE, origin } })).status, 403, origin);
  }
  assert.equal((await get(server, "/", { headers: UPGRADE })).status, 404);
});

test("on loopback it answers only to loopback names, and to those that it is told to allow", async (t) => {
  const server = await serve(t, "--allow-host", "play.example");
  for (const host of ["localhost", "LocalHost:81", "game.localhost:81", "127.0.0.2:81", "[::1]:81", "Play.Example", "play.example:443"]) {
    assert.equal((await get(server, "/", { headers: { host } })).status, 200, host);
    await connect(server, { host, origin: `https://${host}` });
  }
  const plain = await serve(t);
  for (const host of ["play.example", "localhost.example", "notlocalhost", "127.0.0.1.example", "localhost@a.example", "[::1", "a".repeat(600)]) {
    const { status, body } = await get(plain, "/", { headers: { host } });
    assert.deepEqual([status, body.includes("--allow-host")], [403, true], host);
    assert.equal((await get(plain, "/room", { headers: { ...UPGRADE, host, origin: `http://${host}` } })).status, 403, host);
  }
  assert.equal((await get(server, "/", { headers: { host: "other.play.example" } })).status, 403);
});

test("an offer of HTTP/2 is answered in HTTP/1.1, and one of an unknown protocol is refused", async (t) => {
  const server = await serve(t);
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  const h2c = { connection: "Upgrade, HTTP2-Settings", upgrade: "h2c", "http2-settings": "AAMAAABkAAQCAAAAAAIAAAAA" };
  const page = await get(server, "/", { agent });
  assert.deepEqual((await get(server, "/", { agent, headers: h2c })).body, page.body);
  assert.equal((await get(server, "/", { agent, headers: { connection: "Upgrade", upgrade: "other" } })).status, 403);
  assert.equal((await get(server, "/", { headers: { ...h2c, host: "elsewhere.example" } })).status, 403);
});

test("past its limit of sockets it says so, until one closes", async (t) => {
  const server = await serve(t, "--max-sockets", "3");
  const links = [];
  while (links.length < 4) links.push(await connect(server));
  await until(() => links[3].closeReason);
  assert.match(links[3].closeReason, /server is full: it takes 3 connections/);
  assert.equal((await get(server, "/")).status, 200);
  links[0].socket.end();
  await once(links[0].socket, "close");
  await joined(t, server);
});

test("--seed decides the room's random stream, which otherwise differs each time", async (t) => {
  async function recorded(...flags) {
    const recording = join(folderOf(), "room.replay");
    await (await serve(t, "--record", recording, ...flags)).stop("SIGINT");
    return JSON.parse(tandem(["replay", recording, "--game", GAME, "--json"]).stdout).hash;
  }
  const seven = await recorded("--seed", "7");
  assert.equal(await recorded("--seed", "7"), seven);
  assert.equal(new Set([seven, await recorded("--seed", "8"), await recorded(), await recorded()]).size, 4);
});

test("one player sees another walk, and the room's recording replays", async (t) => {
  const recording = join(folderOf(), "room.replay");
  const server = await serve(t, "--record", recording);
  const [walker, watcher] = [await joined(t, server), await joined(t, server)];
  assert.equal(watcher.foremost(), 0);
  walker.forward = 1;
  await until(() => watcher.foremost() < -2);
  assert.equal(await server.stop("SIGINT"), 0);
  assert.doesNotMatch(tandem(["replay", recording, "--game", GAME]).stderr, /cut/);
});

test("a full room says so, and has a seat once a player leaves", async (t) => {
  const server = await serve(t, "--grace-seconds", "0");
  const first = await joined(t, server);
  await joined(t, server);
  const third = await play(t, server, await connect(server));
  await until(() => third.refusal() && third.link.closeReason);
  assert.match(third.refusal(), /full/);
  first.link.socket.end();
  await once(first.link.socket, "close");
  await joined(t, server);
});

test("a bad, oversized or flooding client has its socket closed with the reason, and the others play on", async (t) => {
  const server = await serve(t);
  const player = await joined(t, server);
  const cases = [
    [/could not read/, (link) => link.send([200, 1, 2])],
    [/binary/, (link) => link.send(Buffer.from("hello"), { opcode: TEXT })],
    [/at most 16384 bytes/, (link) => link.send(Buffer.alloc(20_000), { isFinal: false })],
    [/version 9/, (link) => (link.send([1], { isFinal: false }), link.send([9], { opcode: CONTINUATION }))],
  ];
  for (const [reason, misbehave] of cases) {
    const link = await connect(server);
    misbehave(link);
    await until(() => link.closeReason);
    assert.match(link.closeReason, reason);
  }
  const flooder = await connect(server);
  const send = flooder.send;
  let last;
  flooder.send = (message) => send((last = Buffer.from(message)));
  await joined(t, server, flooder);
  flooder.socket.cork();
  for (let i = 0; i < 5000; i++) send(last);
  flooder.socket.uncork();
  await until(() => flooder.closeReason);
  assert.match(flooder.closeReason, /at most 200 messages a second/);
  const metrics = await metricsOf(server);
  assert.deepEqual(["fault", "tooLarge", "tooFast"].map((cause) => metrics[`tandem_refusals_total{cause="${cause}"}`]), [2, 1, 1]);

  const other = await joined(t, server);
  player.forward = 1;
  await until(() => other.foremost() < -1);
});

test("little is queued for a client that stops reading, while another gets a world of 2 MB", async (t) => {
  const server = await serve(t, "--scene", "library");
  const stalled = await connect(server);
  stalled.socket.pause();
  await play(t, server, stalled);
  await joined(t, server);
  await sleep(1500);
  stalled.send([200]);
  stalled.socket.resume();
  await until(() => stalled.closeReason);
  assert.ok(stalled.socket.bytesRead > 200_000 && stalled.socket.bytesRead < 1_200_000, `${stalled.socket.bytesRead} bytes`);
});

test("an empty room does not step", async (t) => {
  const recording = join(folderOf(), "room.replay");
  const server = await serve(t, "--record", recording);
  const size = () => statSync(recording).size;
  const isStill = async (before = size()) => (await sleep(400), size() === before);
  assert.ok(await isStill());
  const before = size();
  const { link } = await joined(t, server);
  await until(() => size() > before);
  link.socket.end();
  await once(link.socket, "close");
  assert.ok((await isStill()) || (await isStill()) || (await isStill()));
});

test("what stops it from starting is named, with exit 2, and an older recording is kept", async (t) => {
  const { port } = await serve(t);
  const recording = join(folderOf(), "kept.replay");
  write(recording, "older");
  const start = (...flags) => refusal(["serve", "--game", GAME, ...flags]);
  assert.match(start("--port", port, "--record", recording), new RegExp(`port ${port} .*in use`));
  assert.match(start("--port", 0, "--scene", "yrad", "--record", recording), /yrad.*yard/);
  assert.match(start("--port", 0, "--record", join(recording, "inside")), /kept\.replay\/inside/);
  assert.match(start("--port", 0, "--allow-host", "https://play.example"), /--allow-host.*https:/);
  assert.match(start("--port", 0, "--allow-origin", "play.example"), /--allow-origin takes a URL/);
  assert.match(start("--port", 0, "--max-players", 0), /--max-players takes a whole number from 1/);
  assert.match(start("--port", 0, "--log", "loud"), /--log takes/);
  assert.match(start("--port", 0, "--token-key", recording), /kept\.replay' has 5 bytes and needs at least 32/);
  assert.match(start("--port", 0, "--tls-cert", recording, "--tls-key", recording), /kept\.replay' holds no certificate/);
  assert.match(start("--port", 65536), /--port/);
  assert.equal(readFileSync(recording, "utf8"), "older");
});
