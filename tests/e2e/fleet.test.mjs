// Several `tandem serve` processes that share a PostgreSQL database. The first of each fleet is $TANDEM_CHECKED, if that is
// set: the program built with sanitizers.
import assert from "node:assert/strict";
import { execFile, execFileSync, execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import http from "node:http";
import { connect as dial, createServer } from "node:net";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { promisify } from "node:util";
import { startPostgres } from "./postgres.mjs";
import { folderOf, PROGRAM, refusal, sceneFile, tandem } from "./program.mjs";
import { connect, get, joined, metricsOf, play, serveGameWith, until, UPGRADE } from "./sockets.mjs";

const GAME = folderOf({ "token.key": "a key of more than thirty-two bytes" });
cpSync(new URL("bank", import.meta.url), GAME, { recursive: true });
const KEY = join(GAME, "token.key");
const LEASE_SECONDS = 8;
const CHECKED = process.env.TANDEM_CHECKED ?? PROGRAM;

// These tests block each other for long enough that a server may close an idle connection unnoticed.
http.globalAgent = new http.Agent({ keepAlive: false });

const postgres = await startPostgres();
after(() => postgres.remove());

const serve = (t, program, uri, ...flags) => serveGameWith(t, program, GAME, "--saves", uri, "--token-key", KEY, "--threads", "2", ...flags);

/** A server for each address of the database, all started at once. */
const serveAll = (t, uris, ...flags) => Promise.all(uris.map((uri, i) => serve(t, i ? PROGRAM : CHECKED, uri, ...flags)));
const SHORT_LEASE = ["--lease-seconds", LEASE_SECONDS];

const tokenOf = (name, id = name) => tandem(["token", "--key", KEY, "--id", id, "--name", name]).stdout.trim();
const knock = async (t, server, room, papers) => play(t, server, await connect(server, {}, `/room/${room}`), papers);
const enter = async (t, server, room, name, id) => joined(t, server, await connect(server, {}, `/room/${room}`), { token: tokenOf(name, id) });
const leave = (player) => player.link.send([4000 >> 8, 4000 & 255], { opcode: 8 });

const eventsOf = (server, name) => server.log.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line)).filter(({ event }) => event === name);
const entriesOf = (server) => eventsOf(server, "warning").map(({ room, message }) => ({ room, ...JSON.parse(message) }));
const booksOf = (server, room) => entriesOf(server).filter((entry) => entry.room === room && "coins" in entry);
const stepsOf = (server, room) => booksOf(server, room).at(-1)?.steps ?? 0;

/** What the game found in the player's save on that visit, on whichever server it was. */
async function arrivalOf(servers, name, visits) {
  const find = () => servers.flatMap(entriesOf).find((entry) => entry.name === name && entry.visits === visits);
  await until(find);
  return find();
}

/** Waits until the room has run more steps, and returns books that are no newer than the database by then. */
async function playOn(server, room) {
  const reached = await untilStepped(server, room, 30);
  const { tandem_save_commits_total: commits } = await metricsOf(server);
  await until(async () => (await metricsOf(server)).tandem_save_commits_total >= commits + 2);
  return reached;
}

/** Returns the room's books by then. `longest` in them is the most steps that one of its players has played. */
async function untilStepped(server, room, steps) {
  const reached = stepsOf(server, room) + steps;
  await until(() => stepsOf(server, room) >= reached);
  return booksOf(server, room).at(-1);
}

async function assertCoinsWhole(server, room, players) {
  const before = booksOf(server, room).length;
  const find = () => booksOf(server, room).slice(before).find((books) => books.players === players);
  await until(find);
  assert.equal(find().coins, 1000);
}

/**
 * Another way to the database, which a test can cut. Once `holdFrom` is set, the first connection that sends that text has it,
 * and all that follows, held until `deliver` is called.
 */
async function openTap(t, database) {
  const sockets = [];
  const tap = { isCut: false, cut: () => ((tap.isCut = true), sockets.forEach((socket) => socket.destroy())) };
  const server = createServer((near) => {
    if (tap.isCut) return near.destroy();
    const far = dial(database.socket);
    let backlog;
    for (const socket of [near, far]) sockets.push(socket.on("error", () => socket.destroy()));
    far.on("data", (bytes) => near.destroyed || near.write(bytes)).on("close", () => near.destroy());
    near.on("close", () => backlog || far.destroy());
    near.on("data", (bytes) => {
      if (tap.holdFrom && bytes.includes(tap.holdFrom)) {
        [backlog, tap.holdFrom] = [[], undefined];
        tap.deliver = () => once(far.end(Buffer.concat(backlog)), "close");
      }
      if (backlog) backlog.push(bytes);
      else far.write(bytes);
    });
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  t.after(() => server.close());
  return Object.assign(tap, { uri: `postgresql://tandem@127.0.0.1:${server.address().port}/${database.name}?sslmode=disable` });
}

test("a server takes no room until a player comes", async (t) => {
  const database = postgres.create();
  await serve(t, PROGRAM, database.uri);
  assert.equal(database.query("SELECT (SELECT count(*) FROM tandem_servers), count(*) FROM tandem_leases"), "1|0");
});

describe("a fleet", { concurrency: true }, () => {
  test("a link leads to one room from every server, and a seat is kept or given up through any", async (t) => {
    const database = postgres.create();
    const servers = await serveAll(t, Array(3).fill(database.uri), "--allow-host", "play.example.com");
    const [a, b, c] = servers;
    const players = [];
    for (const server of [b, a, c]) players.push(await enter(t, server, "main", `by ${server.port}`));
    assert.deepEqual(players.map((player) => player.number()), [1, 2, 3]);
    assert.deepEqual(servers.map((server) => eventsOf(server, "roomOpened").length), [0, 1, 0]);
    assert.deepEqual((await Promise.all(servers.map(metricsOf))).map((metrics) => metrics.tandem_sockets_forwarded), [1, 0, 1]);

    players[1].forward = 1;
    await until(() => players.every((player) => player.foremost() < -3));

    players[1].link.socket.destroy();
    await until(() => eventsOf(b, "dropped").length);
    const returned = await joined(t, c, await connect(c), { ticket: players[1].ticket() });
    assert.equal(returned.number(), 2);
    assert.equal((await metricsOf(a)).tandem_sockets_forwarded, 0);

    const refused = await knock(t, a, "main", { token: "not.a.token" });
    await until(() => refused.refusal() && refused.link.closeReason !== undefined);
    assert.match(refused.refusal(), /not signed/);

    for (const player of [players[0], returned, players[2]]) leave(player);
    await until(() => eventsOf(b, "left").length === 3 && database.query("SELECT count(*) FROM tandem_leases") === "0");
    const [fresh] = await serveAll(t, [database.uri]);
    await enter(t, fresh, "main", "later");
    await until(() => stepsOf(fresh, "main"));
    assert.ok(booksOf(fresh, "main")[0].steps > stepsOf(b, "main"));

    const guess = await get(b, `/forwarded/${"0".repeat(32)}/room/main`, { headers: UPGRADE });
    assert.equal(guess.status, 404);
  });

  test("a player is live in one place, takes their latest save along, and their name stays text", async (t) => {
    const database = postgres.create();
    const [a, b] = await serveAll(t, [database.uri, database.uri]);
    const id = `'); DROP TABLE tandem_saves; -- {"a",NULL} \\x00 $1 %s é🎲`;
    let [server, other] = [a, b];
    let player = await enter(t, server, "room1", "Ada", id);
    for (let visits = 2; visits <= 4; visits++, [server, other] = [other, server]) {
      const earlier = player;
      const played = await untilStepped(server, `room${visits - 1}`, 20);
      player = await enter(t, other, `room${visits}`, "Ada", id);
      await until(earlier.refusal);
      assert.match(earlier.refusal(), /joined from somewhere else/);
      assert.ok((await arrivalOf([other], "Ada", visits)).steps >= played.longest);
    }
    assert.equal(database.query("SELECT encode(key, 'hex') FROM tandem_saves WHERE key LIKE 'id:%'"), Buffer.from(`id:${id}`).toString("hex"));
  });

  test("when one of three servers is killed, its players rejoin on the others with their saves", async (t) => {
    const database = postgres.create();
    const [a, b, doomed] = await serveAll(t, Array(3).fill(database.uri), ...SHORT_LEASE);
    const ada = await enter(t, doomed, "inn", "Ada");
    const bob = await enter(t, a, "inn", "Bob");
    const cy = await enter(t, b, "mill", "Cy");
    const stored = await playOn(doomed, "inn");
    doomed.ending = await doomed.stop("SIGKILL");
    await until(() => bob.link.closeReason !== undefined && ada.link.socket.destroyed);

    await Promise.all([enter(t, a, "inn", "Ada"), enter(t, b, "inn", "Bob")]);
    const hosts = [a, b].filter((server) => eventsOf(server, "roomOpened").some(({ room }) => room === "inn"));
    assert.equal(hosts.length, 1);
    assert.ok((await arrivalOf(hosts, "Ada", 2)).steps >= stored.longest);
    assert.ok((await arrivalOf(hosts, "Bob", 2)).steps > 0);
    await assertCoinsWhole(hosts[0], "inn", 2);
    assert.ok(booksOf(hosts[0], "inn")[0].steps > stored.steps);
    assert.ok(!cy.refusal() && !eventsOf(b, "dropped").length);
    assert.equal(database.query("SELECT count(*) FROM tandem_servers"), "2");
  });

  test("a server that stops hands its rooms over at once", async (t) => {
    const database = postgres.create();
    const [a, b] = await serveAll(t, [database.uri, database.uri], "--lease-seconds", "3600");
    await enter(t, a, "inn", "Ada");
    const bob = await enter(t, b, "inn", "Bob");
    const played = await untilStepped(a, "inn", 20);
    assert.equal(await a.stop("SIGTERM"), 0, a.log.join("\n"));
    await until(bob.refusal);
    assert.match(bob.refusal(), /stopping/);
    await Promise.all([enter(t, b, "inn", "Ada"), enter(t, b, "inn", "Bob")]);
    assert.ok((await arrivalOf([b], "Ada", 2)).steps >= played.longest);
    await assertCoinsWhole(b, "inn", 2);
  });

  test("a server that is cut off keeps its rooms until one is wanted, and then can store nothing", async (t) => {
    const database = postgres.create();
    const tap = await openTap(t, database);
    const [a, b] = await serveAll(t, [tap.uri, database.uri], ...SHORT_LEASE);
    await enter(t, a, "inn", "Ada");
    await enter(t, a, "inn", "Bob");
    tap.cut();
    await untilStepped(a, "inn", (LEASE_SECONDS + 1) * 60);
    tap.isCut = false;
    await until(() => eventsOf(a, "savesRecovered").length);
    const stored = await playOn(a, "inn");

    tap.holdFrom = "unnest";
    await until(() => tap.deliver);
    tap.isCut = true;
    const ada = await enter(t, b, "mill", "Ada");
    const { steps } = await arrivalOf([b], "Ada", 2);
    assert.ok(steps >= stored.longest && steps < booksOf(a, "inn").at(-1).longest - 60, "Ada has her save from before the cut");
    const inn = () => database.query("SELECT save FROM tandem_saves WHERE key = 'room:inn'");
    const innBefore = inn();
    await tap.deliver();
    tap.isCut = false;
    a.ending = 2;
    await until(() => a.child.stderr.closed);
    assert.match(a.log.at(-1), /did not reach PostgreSQL for over 8 s, and others have taken over.*changes to 3 of them are lost/);
    assert.equal(inn(), innBefore);
    assert.ok(!ada.refusal());
  });

  test("a write that was given up for lost does nothing when it comes late", async (t) => {
    const database = postgres.create();
    const tap = await openTap(t, database);
    const [a] = await serveAll(t, [tap.uri]);
    const ada = await enter(t, a, "inn", "Ada");
    tap.holdFrom = "unnest";
    await until(() => eventsOf(a, "savesRecovered").length);
    assert.match(eventsOf(a, "savesFailed")[0].message, /no answer came within 5 s/);
    leave(ada);
    await until(() => database.query("SELECT count(*) FROM tandem_leases") === "0");
    const saves = () => database.query("SELECT key, save FROM tandem_saves ORDER BY key");
    const latest = saves();
    await tap.deliver();
    assert.equal(saves(), latest);
  });

  test("a table that someone has locked holds up saves, and leaves no statement behind", async (t) => {
    const database = postgres.create();
    const [a] = await serveAll(t, [database.uri], "--lease-seconds", "60");
    await enter(t, a, "inn", "Ada");
    const psql = spawn("psql", ["-Xq", database.uri], { stdio: ["pipe", "ignore", "inherit"] });
    t.after(() => psql.stdin.end());
    psql.stdin.write("BEGIN; LOCK tandem_saves;\n");
    await until(() => eventsOf(a, "savesFailed").length);
    assert.match(eventsOf(a, "savesFailed")[0].message, /statement timeout/);
    psql.stdin.write("COMMIT;\n");
    await until(() => eventsOf(a, "savesRecovered").length);
  });

  test("a save whose release was lost is still handed over", async (t) => {
    const database = postgres.create();
    const tap = await openTap(t, database);
    const [a, b] = await serveAll(t, [tap.uri, database.uri], "--lease-seconds", "3600");
    tap.holdFrom = "released AS";
    leave(await enter(t, a, "inn", "Ada"));
    await until(() => eventsOf(a, "savesRecovered").length);
    await enter(t, b, "mill", "Ada");
    await arrivalOf([b], "Ada", 2);
  });

  test("a server that hangs up on a forward is named in the log, and tried again", async (t) => {
    const database = postgres.create();
    let calls = 0;
    const rude = createServer((socket) => socket.once("data", () => (calls++, socket.resetAndDestroy())));
    await once(rude.listen(0, "127.0.0.1").unref(), "listening");
    const authority = `127.0.0.1:${rude.address().port}`;
    const [[front], host] = await Promise.all([serveAll(t, [database.uri]), serve(t, PROGRAM, database.uri, "--advertise", `http://${authority}/`)]);
    await enter(t, host, "inn", "Ada");
    await knock(t, front, "inn", { token: tokenOf("Bob") });
    await until(() => calls >= 3 && eventsOf(front, "forwardFailed").length);
    assert.equal(eventsOf(front, "forwardFailed")[0].server, authority);
  });

  test("the manual's command copies saves from SQLite", async (t) => {
    const [database, folder] = [postgres.create(), folderOf()];
    const alone = await serve(t, PROGRAM, join(folder, "saves.db"));
    await enter(t, alone, "inn", "Ada", 'a "quoted", id\n');
    const stored = await playOn(alone, "inn");
    await alone.stop("SIGTERM");
    const [server] = await serveAll(t, [database.uri]);
    const manual = readFileSync(new URL("../../docs/deploy.md", import.meta.url), "utf8");
    execSync(/^ {4}sqlite3 .*\n.*/m.exec(manual)[0], { cwd: folder, env: { ...process.env, DATABASE_URL: database.uri } });
    await enter(t, server, "inn", "Ada", 'a "quoted", id\n');
    assert.ok((await arrivalOf([server], "Ada", 2)).steps >= stored.longest);
    await assertCoinsWhole(server, "inn", 1);
  });

  test("a dead server whose keys nobody wants is cleared away after an hour", async (t) => {
    const database = postgres.create();
    await serveAll(t, [database.uri], "--lease-seconds", "3600");
    database.query(`INSERT INTO tandem_servers (url, lease, renewed_at)
      VALUES ('recent', '10 s', now() - interval '50 min'), ('old', '10 s', now() - interval '70 min');
      UPDATE tandem_servers SET steady_since = now() - interval '1 day'`);
    await until(() => database.query("SELECT url FROM tandem_servers WHERE url NOT LIKE 'http%'") === "recent");
  });

  test("servers with TLS forward to each other", async (t) => {
    const [database, folder] = [postgres.create(), folderOf()];
    const [certificate, key] = [join(folder, "certificate.pem"), join(folder, "key.pem")];
    execFileSync("openssl", ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=localhost",
      "-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key], { stdio: "ignore" });
    process.env.SSL_CERT_FILE = certificate;
    const servers = await serveAll(t, [database.uri, database.uri], "--tls-cert", certificate, "--tls-key", key, "--empty-seconds", "600");
    for (const { line } of servers.toReversed()) {
      const flags = ["bots", "--game", GAME, "--url", line, "--ca", certificate, "--count", "2", "--seconds", "0.2", "--json"];
      assert.equal(JSON.parse((await promisify(execFile)(PROGRAM, flags)).stdout).joined, 2);
    }
    assert.deepEqual(servers.map((server) => eventsOf(server, "joined").length), [0, 4]);
  });
});

test("while the database is down rooms play on, and afterwards they are saved and no lease has been lost", async (t) => {
  const database = postgres.create();
  const servers = await serveAll(t, Array(3).fill(database.uri), ...SHORT_LEASE);
  const [a, b, c] = servers;
  const ada = await enter(t, a, "inn", "Ada");
  const bob = await enter(t, b, "inn", "Bob");
  const cy = await enter(t, c, "mill", "Cy");
  await postgres.stop();
  await until(() => servers.every((server) => eventsOf(server, "savesFailed").length));

  const newcomer = await knock(t, b, "forge", { token: tokenOf("Di") });
  await until(newcomer.refusal);
  assert.match(newcomer.refusal(), /cannot reach its directory of rooms/);
  const played = await untilStepped(c, "mill", (LEASE_SECONDS + 1) * 60);
  leave(cy);
  bob.forward = 1;
  await until(() => ada.foremost() < -3 && eventsOf(c, "roomClosed").length);
  assert.equal((await metricsOf(c)).tandem_saves_unstored, 2);

  // The first server back must not take the others for dead, although their leases are long out of date.
  const token = tokenOf("Cy");
  let early;
  for (const { child } of [a, c]) child.kill("SIGSTOP");
  try {
    await postgres.start();
    await until(() => eventsOf(b, "savesRecovered").length);
    early = await knock(t, b, "smithy", { token });
    await until(() => database.query("SELECT is_wanted FROM tandem_leases WHERE key = 'id:Cy'") === "t");
  } finally {
    for (const { child } of [a, c]) child.kill("SIGCONT");
  }

  await until(early.isPlaying);
  assert.ok((await arrivalOf([b], "Cy", 2)).steps >= played.longest);
  const stored = await playOn(a, "inn");
  assert.ok(!ada.refusal() && !bob.refusal() && !eventsOf(a, "dropped").length);
  assert.equal(await a.stop("SIGTERM"), 0);
  await Promise.all([enter(t, c, "inn", "Ada"), enter(t, c, "inn", "Bob")]);
  await assertCoinsWhole(c, "inn", 2);
  assert.ok(booksOf(c, "inn")[0].steps > stored.steps);
});

test("what is wrong with a fleet's flags or database is named at the start", async (t) => {
  const database = postgres.create();
  const closed = createServer().listen(0, "127.0.0.1");
  await once(closed, "listening");
  const { port } = closed.address();
  await once(closed.close(), "close");
  const start = (...flags) => refusal(["serve", "--game", GAME, "--port", "0", ...flags]);

  assert.match(start("--saves", `postgresql://ada:hush@127.0.0.1:${port}/game`), /^(?!.*hush).*PostgreSQL: .*Connection refused.*\n$/);
  assert.match(start("--saves", database.uri.replace("/game", "/absent")), /database "absent\d+" does not exist/);
  assert.match(start("--advertise", "http://127.0.0.1:1/"), /--advertise is for a fleet/);
  assert.match(start("--saves", database.uri, "--record", join(GAME, "run.replay")), /--record.*fleet/);
  assert.match(start("--saves", database.uri, "--advertise", "http://0.0.0.0:8080/"), /say where they can with --advertise/);
  assert.match(start("--saves", database.uri, "--advertise", "https://10.0.0.5/"), /an https URL with --tls-cert/);
  for (const url of ["10.0.0.5:8080", "ws://10.0.0.5/", "http://10.0.0.5/game/"]) {
    assert.match(start("--saves", database.uri, "--advertise", url), /--advertise takes a URL with no path/);
  }
  assert.match(refusal(["dev", "--game", GAME, "--port", "0", "--saves", database.uri]), /only `tandem serve`/);
  assert.match(start("--saves", database.uri, "--scene", sceneFile([{ behaviours: { absent: {} } }])), /absent/);
  await (await serve(t, CHECKED, database.uri)).stop("SIGTERM");
  database.query("UPDATE tandem_layout SET version = 2");
  assert.match(start("--saves", database.uri), /a newer build made the tables, in layout 2/);
  assert.equal(database.query("SELECT count(*) FROM tandem_servers"), "0");
});
