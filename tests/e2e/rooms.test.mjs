// Many rooms in one `tandem serve`: links, seats, tokens, TLS, bots, what it reports and how it stops.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get as getSecurely } from "node:https";
import { join } from "node:path";
import { test } from "node:test";
import { folderOf, GROUND, PROGRAM, refusal, tandem } from "./program.mjs";
import { connect, get, joined, metricsOf, play, serveGame, until } from "./sockets.mjs";

const SECRET = "a key of more than thirty-two bytes";
const GAME = folderOf({
  "tandem.json": { name: "club", scene: "yard", room: { maxPlayers: 3, emptySeconds: 0 } },
  "scenes/yard.json": { entities: GROUND },
  "token.key": `\uFEFF${SECRET}\r\n`,
  "src/game.c": `
    #include <tandem/plugins/characters.h>
    #include <tandem/tandem.h>

    TD_TRAIT(Pass, "pass", TD_SERVER_ONLY, TD_BOOL(isBanned, false));

    static bool admit(td_world *world, const td_applicant *applicant, td_error *refusal) {
        (void)world;
        const Pass *pass = applicant->claims;
        return !pass->isBanned || td_fail(refusal, TD_BAD_CALL, "%s may not enter %s", applicant->identity.name, applicant->room);
    }

    TD_GAME(b) {
        TD_USE_PLUGIN(b, td_physics_plugin);
        TD_USE_PLUGIN(b, td_characters_plugin);
        TD_ADMISSION(b, admit, .claims = TD_TRAIT_OF(Pass));
    }`,
});
const KEY = join(GAME, "token.key");

const serve = (t, ...flags) => serveGame(t, GAME, ...flags);
const enter = async (t, server, room, papers) => joined(t, server, await connect(server, {}, `/room/${room}`), papers);
const eventsOf = (server) => server.log.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));

async function refusalFor(t, server, room, papers) {
  const player = await play(t, server, await connect(server, {}, `/room/${room}`), papers);
  await until(player.refusal);
  return player.refusal();
}

/** Resolves with the exit status and the summary. The server's log must be read meanwhile, so it does not block. */
function bots(url, ...flags) {
  return new Promise((resolve) => {
    execFile(PROGRAM, ["bots", "--game", GAME, "--url", url, "--json", ...flags], (error, stdout, stderr) => {
      resolve({ status: error?.code ?? 0, stderr, ...(stdout && JSON.parse(stdout)) });
    });
  });
}

test("a link leads to a room of its own, which a late joiner finds as it stands and which ends when empty", async (t) => {
  const server = await serve(t, "--grace-seconds", "1", "--max-rooms", "3");
  const [fresh, again] = [await get(server, "/new"), await get(server, "/new")];
  const { room } = JSON.parse(fresh.body);
  assert.deepEqual([fresh.status, fresh.headers.location], [303, `./?room=${room}`]);
  assert.notEqual(again.headers.location, fresh.headers.location);

  const walker = await enter(t, server, room);
  walker.forward = 1;
  await until(() => walker.foremost() < -2);
  const [late, stranger] = [await enter(t, server, room), await enter(t, server, "other")];
  assert.deepEqual([walker, late, stranger].map((player) => player.number()), [1, 2, 1]);
  assert.ok(late.foremost() < -1 && stranger.foremost() === 0);
  assert.match(await refusalFor(t, server, "third"), /server is full: it takes 3 rooms/);
  assert.match(await refusalFor(t, server, "a%20b"), /a room's name is 1 to 64 letters/);

  for (const player of [walker, late]) player.link.socket.destroy();
  await until(async () => (await metricsOf(server)).tandem_rooms === 2);
  const events = eventsOf(server).filter((line) => line.room === room).map(({ event }) => event);
  assert.deepEqual(events.slice(0, 5), ["roomOpened", "joined", "joined", "dropped", "dropped"]);
  assert.equal((await enter(t, server, room)).number(), 1);
});

test("a ticket takes the seat from a connection that is still open, and tells that one why", async (t) => {
  const server = await serve(t);
  const [first, other] = [await joined(t, server), await joined(t, server)];
  assert.notDeepEqual(first.ticket().slice(0, 16), other.ticket().slice(0, 16));
  const second = await joined(t, server, undefined, { ticket: first.ticket() });
  await until(() => first.link.closeReason);
  assert.match(first.link.closeReason, /joined from somewhere else/);
  assert.equal(second.number(), 1);
  const metrics = await metricsOf(server);
  assert.deepEqual([metrics.tandem_players, metrics.tandem_joins_total, metrics.tandem_reconnects_total], [2, 2, 1]);
});

test("with a key, only a signed token gets in, the game has its say, and one identity has one seat", async (t) => {
  const server = await serve(t, "--token-key", KEY);
  const mint = (...flags) => tandem(["token", "--key", KEY, ...flags]).stdout.trim();
  const id = 'ada "}\n\u001b[2J';
  const body = [{ alg: "HS256" }, { sub: id, exp: Date.now() / 1000 + 600 }].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  const ownMade = `${body}.${createHmac("sha256", SECRET).update(body).digest("base64url")}`;

  assert.match(await refusalFor(t, server, "den"), /only players with a join token/);
  assert.match(await refusalFor(t, server, "den", { token: `${body}.${"A".repeat(43)}` }), /not signed with this server's key/);
  assert.equal((await metricsOf(server)).tandem_rooms_opened_total, 1);
  const first = await enter(t, server, "den", { token: ownMade });
  const banned = mint("--id", "eve", "--name", "Ève", "--claims", '{"isBanned": true}');
  assert.equal(await refusalFor(t, server, "den", { token: banned }), "Ève may not enter den");
  assert.equal((await enter(t, server, "den", { token: mint("--id", id, "--room", "den") })).number(), 1);
  await until(first.refusal);
  assert.equal(eventsOf(server).find(({ event }) => event === "joined").identity, id);

  assert.equal((await bots(server.line, "--count", "2", "--seconds", "0", "--token-key", KEY)).status, 0);
  assert.match(refusal(["token", "--key", KEY]), /--id/);
  assert.match(refusal(["token", "--key", KEY, "--id", "a", "--claims", "[1]"]), /JSON object/);
});

test("bots play in as many rooms as they are told, leave at once, and exit 1 when any is refused", async (t) => {
  const server = await serve(t);
  const played = await bots(server.line, "--count", "6", "--rooms", "2", "--seconds", "1");
  assert.deepEqual([played.status, played.joined, played.failed, played.corrections], [0, 6, 0, 0], JSON.stringify(played));
  assert.ok(played.seconds >= 1 && played.bytesInPerSecond > 100 && played.bytesOutPerSecond > 100, JSON.stringify(played));
  await until(async () => (await metricsOf(server)).tandem_leaves_total === 6);
  const metrics = await metricsOf(server);
  assert.deepEqual([metrics.tandem_rooms_opened_total, metrics.tandem_drops_total], [3, 0]);
  assert.ok(metrics.tandem_step_seconds_count > 10 && metrics.tandem_sent_bytes_total >= played.bytesIn);

  const crowded = await bots(`ws://127.0.0.1:${server.port}/room/small`, "--count", "5", "--seconds", "0");
  assert.deepEqual([crowded.status, crowded.failures], [1, [{ count: 2, reason: "refused: the room is full: it takes 3 at most" }]]);
  await server.stop("SIGTERM");
  const unheard = await bots(server.line, "--count", "2");
  assert.deepEqual([unheard.status, unheard.joined], [1, 0]);
  assert.match(unheard.failures[0].reason, /could not connect/);
  assert.match(refusal(["bots", "--game", GAME, "--url", "localhost:8080"]), /not a room's link/);
});

test("with a certificate it serves https and wss, to those who trust that", async (t) => {
  const [certificate, key] = ["cert.pem", "key.pem"].map((name) => join(GAME, name));
  const subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key];
  execFileSync("openssl", ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", ...subject], { stdio: "ignore" });
  const server = await serve(t, "--tls-cert", certificate, "--tls-key", key);
  assert.match(server.line, /^https:/);
  const [page] = await once(getSecurely(`${server.line}game.wasm`, { ca: readFileSync(certificate) }), "response");
  assert.ok(WebAssembly.validate(Buffer.concat(await page.toArray())));
  const trusting = await bots(server.line, "--count", "2", "--seconds", "0.5", "--ca", certificate);
  assert.deepEqual([trusting.status, trusting.joined], [0, 2], JSON.stringify(trusting));
  assert.equal((await bots(server.line, "--count", "1")).status, 1);
  assert.match(refusal(["serve", "--game", GAME, "--port", 0, "--tls-cert", certificate, "--tls-key", KEY]), /token\.key' does not hold the private key/);
});

test("a log that nobody reads holds up no room", async (t) => {
  const server = await serve(t);
  server.child.stderr.pause();
  const pester = async () => {
    const link = await connect(server);
    link.send([200]);
    await once(link.socket, "data");
    link.socket.destroy();
  };
  await until(async () => (await Promise.all(Array.from({ length: 50 }, pester)), (await metricsOf(server)).tandem_dropped_log_lines_total > 0));
  await joined(t, server);
});

test("on SIGTERM it tells its players, lets the game hear them leave, and exits 0", async (t) => {
  const server = await serve(t);
  const player = await enter(t, server, "den");
  const idle = await connect(server); // It never closes, and the server does not wait for ever.
  assert.equal((await get(server, "/healthz", { headers: { host: "10.1.2.3" } })).status, 200);
  const stopped = server.stop("SIGTERM");
  await until(player.refusal);
  assert.equal(player.refusal(), "the server is stopping");
  assert.equal(await stopped, 0);
  assert.deepEqual(eventsOf(server).slice(-5).map(({ event }) => event), ["stopping", "refused", "left", "roomClosed", "roomClosed"]);
  await until(() => idle.socket.destroyed || idle.socket.readableEnded);
});
