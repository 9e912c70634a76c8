// The arena from outside: its own tests, and a room full of bots. ARENA_SECONDS=600 plays long enough to judge memory.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { folderOf, PROGRAM, tandem } from "./program.mjs";
import { metricsOf, serveGame } from "./sockets.mjs";

const ARENA = join(import.meta.dirname, "../../examples/arena");

/** The first wave comes after ten. */
const SECONDS = Number(process.env.ARENA_SECONDS ?? 13);

const residentKb = (pid) => Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]);

test("the arena passes its own tests, and lint", () => {
  assert.ok(JSON.parse(tandem(["test", "--game", ARENA, "--json", "--timeout", "0"]).stdout).passed > 0);
  tandem(["lint", "--game", ARENA]);
});

test("16 bots move and shoot, and the room's recording gives the same hashes natively and in WebAssembly", async (t) => {
  const recording = join(folderOf(), "arena.replay");
  const server = await serveGame(t, ARENA, "--record", recording, "--seed", "1", "--saves", join(folderOf(), "saves.db"));
  const flags = ["--game", ARENA, "--url", server.line, "--count", "16", "--seconds", String(SECONDS), "--json"];
  const playing = promisify(execFile)(PROGRAM, ["bots", ...flags]);
  const minutes = [];
  const timer = setInterval(() => minutes.push({ room: residentKb(server.child.pid), bots: residentKb(playing.child.pid) }), 60_000);
  const report = JSON.parse((await playing.catch((failure) => failure).finally(() => clearInterval(timer))).stdout);
  const metrics = await metricsOf(server);
  await server.stop("SIGTERM");

  const replay = (...more) => JSON.parse(tandem(["replay", recording, "--game", ARENA, "--json", ...more], { timeout: 0 }).stdout);
  const [native, wasm] = [replay(), replay("--wasm")];
  assert.deepEqual([native.matches, native.cutOff, wasm.matches, wasm.hash], [true, false, true, native.hash]);

  const late = replay("--seek", String(Math.max(native.lastStep - 180, Math.floor(native.lastStep / 2))));
  const rangers = Object.values(late.entities).filter((entity) => entity.character);
  assert.ok(rangers.some(({ cooldowns }) => cooldowns?.timers.some(({ name }) => name === "rifle")));
  assert.ok(rangers.some(({ transform }) => Math.abs(transform.position[2] - 11.5) > 1));

  const kills = Object.values(late.players).reduce((sum, { career }) => sum + career.kills, 0);
  const stepMs = (1000 * metrics.tandem_step_seconds_sum) / metrics.tandem_step_seconds_count;
  const { lastStep, hash } = native;
  t.diagnostic(JSON.stringify({ ...report, stepMs, lastStep, hash, kills, ...late.singletons.record, recordedBytes: statSync(recording).size, minutes }));
  assert.deepEqual([report.joined, report.failures], [16, []], server.log.join("\n"));
  if (minutes.length >= 6) {
    for (const part of ["room", "bots"]) assert.ok(minutes.at(-1)[part] < 1.05 * minutes[minutes.length >> 1][part], `the memory of the ${part} grows`);
  }
});
