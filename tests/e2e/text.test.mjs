// What users write stays text in the program's output, files, log and headers. page-tavern.test.mjs has the page and the saves.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHmac } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { AWKWARD } from "./awkward.mjs";
import { beep } from "./media.mjs";
import { at, folderOf, refusal, sceneFile, simulate, SPECIMENS, tandem, write } from "./program.mjs";
import { connect, get, joined, play, serveGame, until } from "./sockets.mjs";

const SECRET = "a key of more than thirty-two bytes";
const STEERS = /[^\P{Cc}\n]/u;
const asUtf8 = (bytes) => new TextDecoder("utf-8", { fatal: true }).decode(bytes);

test("simulate prints a field as it was written, compares it so, and steers no terminal with it", () => {
  const flags = ["--scene", sceneFile([{ key: AWKWARD.replaceAll("/", ""), behaviours: { specimen: { title: AWKWARD } } }])];
  const world = simulate(SPECIMENS, [...flags, "--until", `any(.entities[]; .specimen.title == ${JSON.stringify(AWKWARD)})`]);
  assert.equal(at(world, AWKWARD.replaceAll("/", "")).specimen.title, AWKWARD);
  const { stdout } = tandem(["simulate", "--game", SPECIMENS, ...flags, "--steps", 1]);
  assert.equal(JSON.parse(/"title": ?("(?:\\.|[^"\\])*")/.exec(stdout)[1]), AWKWARD);
  assert.doesNotMatch(stdout, STEERS);
});

test("an error that quotes a file steers no terminal, and is UTF-8 wherever it cuts the quotation", () => {
  const complaint = (key) => asUtf8(tandem(["simulate", "--game", SPECIMENS, "--scene", sceneFile([{ [key]: 1 }])], { status: 2, encoding: "buffer" }).stderr);
  assert.match(complaint("%s%n\r\u001b[2J\u009b"), /unknown key '%s%n\\u000d\\u001b\[2J\\u009b'/);
  assert.match(complaint(`a${"é".repeat(50)}`), /unknown key 'aé+\\ufffd'/);
});

test("a player's id is one string in one line of the log, and no room's name reaches a header", async (t) => {
  const key = join(folderOf({ key: SECRET }), "key");
  const server = await serveGame(t, SPECIMENS, "--token-key", key);
  const log = [];
  server.child.stderr.on("data", (bytes) => log.push(bytes));
  const events = () => asUtf8(Buffer.concat(log)).split("\n").slice(0, -1).map((line) => JSON.parse(line));

  await joined(t, server, undefined, { token: tandem(["token", "--key", key, "--id", AWKWARD, "--name", AWKWARD]).stdout.trim() });
  const body = [{ alg: "HS256" }, { sub: "Zoë", exp: 4e9 }].map((part) => Buffer.from(JSON.stringify(part), "latin1").toString("base64url")).join(".");
  await joined(t, server, undefined, { token: `${body}.${createHmac("sha256", SECRET).update(body).digest("base64url")}` });
  const stranger = await play(t, server, await connect(server, {}, `/room/${encodeURIComponent("<b>'\"%n\u001bé")}`));
  await until(stranger.refusal);
  assert.match(stranger.refusal(), /^a room's name is/);
  await until(() => events().some(({ event }) => event === "refused"));
  assert.deepEqual(events().filter(({ event }) => event === "joined").map(({ identity }) => identity), [AWKWARD, "Zo\ufffd"]);
  assert.doesNotMatch(Buffer.concat(log).toString(), STEERS);

  const word = encodeURIComponent(AWKWARD.replace("\r", ""));
  for (const path of [`/?room=${word}`, `/new?room=${word}`, `/room/${word}`, `/${word}`]) {
    // libwebsockets hangs up on some of them.
    const { headers, body: page } = await get(server, path, { agent: false }).catch(() => ({ headers: {}, body: "" }));
    assert.doesNotMatch(JSON.stringify(headers) + page, /x-made|onerror="window/i, path);
  }
});

test("create and add take awkward folders and files as names, and the advice can be pasted into a shell", () => {
  const home = folderOf();
  const parent = `-it's "$(touch ran)" \`touch ran\` %s #1; é\tand\nmore`;
  const { stdout } = tandem(["create", "--", `${parent}/game`], { cwd: home });
  const game = join(home, parent, "game");
  const [, advice] = /Next:\n(.*)\n {2}tandem dev/s.exec(stdout);
  assert.equal(spawnSync("sh", ["-c", `${advice} && pwd -P`], { cwd: home, encoding: "utf8" }).stdout.replace(/\n$/, ""), game);

  const sound = `${AWKWARD.replaceAll("/", "")}.wav`;
  write(join(home, sound), beep());
  const added = JSON.parse(tandem(["add", "asset", join(home, sound), "--game", game, "--json"], { cwd: home }).stdout);
  assert.deepEqual(JSON.parse(readFileSync(join(game, "tandem.json"), "utf8")).sounds, { [added.name]: `assets/${sound}` });
  write(join(game, `src/it's "$(touch ran)" %s #1.c`), "int awkward;\n");
  simulate(game, ["--steps", 1], { cwd: home });
  for (const kind of ["behaviour", "scene", "mod"]) assert.match(refusal(["add", kind, AWKWARD.slice(0, 40), "--game", game]), /must match/);
  assert.deepEqual(readdirSync(home, { recursive: true }).filter((path) => /(^|\/)ran$/.test(path)), []);
});
