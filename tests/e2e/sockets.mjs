// A served game, and its players on bare sockets. Players are the game's own WebAssembly module.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { WASI } from "node:wasi";
import { PROGRAM } from "./program.mjs";

/** Runs `tandem serve` until the test ends. `log` gathers the lines of its standard error. */
export const serveGame = (t, game, ...flags) => serveGameWith(t, PROGRAM, game, ...flags);

/** The same with another build of the program. It must exit 0, unless a test sets its `ending` to what it expects instead. */
export async function serveGameWith(t, program, game, ...flags) {
  const child = spawn(program, ["serve", "--game", game, "--port", "0", ...flags]);
  const exited = once(child, "close");
  const log = [];
  createInterface(child.stderr).on("line", (line) => log.push(line));
  const sockets = [];
  const stop = async (signal) => (child.stderr.resume(), child.kill(signal), (await exited)[0]);
  const server = { stop, log, child, sockets, ending: 0 };
  t.after(async () => {
    for (const socket of sockets) socket.destroy();
    assert.equal(await stop("SIGTERM"), server.ending, log.join("\n"));
  });
  for await (const line of createInterface(child.stdout)) return Object.assign(server, { line, port: new URL(line).port });
  throw new Error(`tandem serve printed no URL\n${log.join("\n")}`);
}

export async function get({ port }, path, options = {}) {
  const [response] = await once(request({ host: "127.0.0.1", port, path, ...options }).end(), "response");
  return { status: response.statusCode, headers: response.headers, body: Buffer.concat(await response.toArray()) };
}

export async function until(holds) {
  for (const deadline = Date.now() + 60_000; !(await holds()); await sleep(10)) assert.ok(Date.now() < deadline, `never: ${holds}`);
}

export const UPGRADE = { connection: "Upgrade", upgrade: "websocket", "sec-websocket-version": 13, "sec-websocket-key": "MDEyMzQ1Njc4OWFiY2RlZg==" };
export const [CONTINUATION, TEXT, BINARY, CLOSE] = [0, 1, 2, 8];

/** A bare WebSocket, since Node 20 has none and these tests misuse theirs. */
export async function connect({ port, sockets }, headers = {}, path = "/room") {
  const [, socket, head] = await once(request({ host: "127.0.0.1", port, path, headers: { ...UPGRADE, ...headers } }).end(), "upgrade");
  sockets.push(socket);
  const link = { socket, messages: [], closeReason: undefined };
  link.send = (payload, { opcode = BINARY, isFinal = true } = {}) => {
    const length = payload.length < 126 ? [0x80 | payload.length] : [0x80 | 126, payload.length >> 8, payload.length & 255];
    if (socket.writable) socket.write(Buffer.from([(isFinal ? 0x80 : 0) | opcode, ...length, 0, 0, 0, 0, ...payload]));
  };
  let unread = Buffer.alloc(0);
  socket.on("error", () => socket.destroy());
  socket.on("data", (bytes) => {
    for (unread = Buffer.concat([unread, bytes]); unread.length >= 4; ) {
      const [start, size] = unread[1] === 126 ? [4, unread.readUInt16BE(2)] : [2, unread[1]];
      if (unread.length < start + size) break;
      const payload = unread.subarray(start, start + size);
      if ((unread[0] & 15) === CLOSE) link.closeReason = payload.subarray(2).toString();
      if ((unread[0] & 15) === BINARY) link.messages.push(payload);
      unread = unread.subarray(start + size);
    }
  });
  if (head.length) socket.unshift(head);
  return link;
}

/** Plays on a link until the test ends. `forward` is the W key. */
export async function play(t, server, link, { ticket = [], token = "" } = {}) {
  const wasi = new WASI({ version: "preview1" });
  const { instance } = await WebAssembly.instantiate((await get(server, "/game.wasm")).body, wasi.getImportObject());
  wasi.initialize(instance);
  const game = instance.exports;
  const memory = () => Buffer.from(game.memory.buffer);
  const page = game.page_create();
  assert.ok(game.page_start(page));
  const papers = Buffer.from([...ticket, ...Buffer.from(token), 0]);
  const inbox = game.page_inbox(page, papers.length);
  memory().set(papers, inbox);
  assert.ok(game.page_join(page, ticket.length, papers.length - ticket.length));
  const player = {
    link,
    number: () => game.page_player(page),
    ticket: (at = game.page_ticket(page)) => [...memory().subarray(at, at + game.page_ticket_size())],
    forward: 0,
    isPlaying: () => game.page_is_playing(page),
    refusal: (at = game.page_refusal(page)) => at && memory().toString("utf8", at, memory().indexOf(0, at)),
    /** The z of whatever it draws furthest forward. */
    foremost() {
      const poses = new Float32Array(game.memory.buffer, game.page_poses(page, 1), game.page_pose_floats(page));
      return Math.min(...poses.filter((_, i) => i % 8 === 2));
    },
  };
  const timer = setInterval(() => {
    for (const message of link.socket.isPaused() ? [] : link.messages.splice(0)) {
      const at = game.page_inbox(page, message.length);
      memory().set(message, at);
      game.page_receive(page, message.length);
    }
    assert.ok(game.page_step(page, 0, -player.forward, 0, 0, 0, 0, 0));
    for (let at; (at = game.page_next_message(page)); ) link.send(memory().subarray(at, at + game.page_message_size(page)));
  }, 16);
  t.after(() => clearInterval(timer));
  return player;
}

export async function joined(t, server, link, papers) {
  const player = await play(t, server, link ?? (await connect(server)), papers);
  await until(() => player.isPlaying() || assert.ok(!player.refusal(), player.refusal()));
  return player;
}

/** The value of each sample at /metrics, by its name and labels. */
export async function metricsOf(server) {
  const lines = (await get(server, "/metrics")).body.toString().trimEnd().split("\n");
  return Object.fromEntries(lines.filter((line) => !line.startsWith("#")).map((line) => [line.split(" ")[0], Number(line.split(" ")[1])]));
}
