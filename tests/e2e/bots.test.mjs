// `tandem bots` with a crowd that comes and goes, in the game of `make soak`.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { folderOf, PROGRAM, refusal } from "./program.mjs";
import { metricsOf, serveGame, until } from "./sockets.mjs";

const GAME = fileURLToPath(new URL("../../bench/soak", import.meta.url));
const KEY = join(folderOf({ "token.key": "a key of more than thirty-two bytes" }), "token.key");

test("with --stay, bots leave or drop and others come, and with --room-seconds their rooms end and open again", async (t) => {
  const server = await serveGame(t, GAME, "--token-key", KEY, "--grace-seconds", "1", "--empty-seconds", "0");
  const crowd = ["--count", "4", "--rooms", "2", "--stay", "0.2", "--room-seconds", "3", "--seconds", "600"];
  const bots = spawn(PROGRAM, ["bots", "--game", GAME, "--url", server.line, "--token-key", KEY, "--json", ...crowd]);
  t.after(() => bots.kill());
  const [printed, closed] = [bots.stdout.toArray(), once(bots, "close")];
  const logged = (name, key) => server.log.filter((line) => line.includes(`"event":"${name}"`)).map((line) => JSON.parse(line)[key]);
  const repeats = (values) => new Set(values).size < values.length;
  await until(() => new Set(logged("roomOpened", "room")).size === 5 && repeats(logged("roomOpened", "room")));
  await until(() => new Set(logged("joined", "identity")).size > 4 && repeats(logged("joined", "identity")) && logged("dropped").length);
  bots.kill("SIGINT");
  const [[status], played] = [await closed, JSON.parse(Buffer.concat(await printed))];
  assert.deepEqual([status, played.failed, played.joined], [0, 0, played.bots], JSON.stringify(played));
  assert.ok(played.dropped > 0 && played.dropped < played.bots - 4, JSON.stringify(played));
  assert.deepEqual([...new Set(logged("roomOpened", "room"))].sort(), ["bots-1", "bots-2", "bots-3", "bots-4", "main"]);

  await until(async () => (await metricsOf(server)).tandem_rooms === 1);
  const metrics = await metricsOf(server);
  assert.equal(metrics.tandem_joins_total + metrics.tandem_reconnects_total, played.bots);
  assert.match(refusal(["bots", "--game", GAME, "--url", server.line, "--room-seconds", 1]), /works only with --stay/);
});
