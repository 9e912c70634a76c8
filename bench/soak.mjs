// Usage: node bench/soak.mjs [--minutes N] [--game DIR]
// Bots come and go in a server's rooms. It exits 1 if the server's memory or descriptors grow after the warm-up, or if anything fails.
import { randomBytes } from "node:crypto";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { median, printLine } from "./measure.mjs";
import { PROGRAM, residentMib, start } from "./processes.mjs";

const BOTS = 200;
const ROOMS = 20;
const STAY_SECONDS = 20;
const ROOM_SECONDS = 60;
const SECONDS_TO_EMPTY = 120; // The usual grace and a room's usual wait, with some to spare.

// The run is cut into equal parts, of which the first is the warm-up. The last is held against the second.
const PARTS = 4;
const MOST_GROWTH_MIB = 0.5;
const MOST_MORE_DESCRIPTORS = 5; // Some connections are always on their way in or out.

/** @typedef {Record<string, number>} Sample the server's metrics, with `mib`, `descriptors` and `others`, which are not players' sockets */
/** @typedef {ReturnType<typeof start> & {url: string}} Server */

/** @param {Server} server @returns {Promise<Sample>} */
async function sample({ pid, url }) {
  const own = { mib: residentMib(pid), descriptors: readdirSync(`/proc/${pid}/fd`).length };
  const text = await (await fetch(`${url}metrics`, { headers: { connection: "close" } })).text();
  const metrics = [...text.matchAll(/^(\w+) (\S+)$/gm)].map(([, name, value]) => [name, Number(value)]);
  const all = { ...Object.fromEntries(metrics), ...own };
  return { ...all, others: all.descriptors - all.tandem_sockets };
}

/** Samples once a second, prints the medians, and returns them with the totals so far.
 * @param {Server} server @param {string} title @param {number} seconds @returns {Promise<Sample>} */
async function watch(server, title, seconds) {
  const samples = [await sample(server)];
  for (const end = performance.now() + seconds * 1000; performance.now() < end; await sleep(1000)) samples.push(await sample(server));
  const middle = (/** @type {string} */ name) => median(samples.map((one) => one[name]));
  const last = samples[samples.length - 1];
  const [mib, others, sockets, rooms] = ["mib", "others", "tandem_sockets", "tandem_rooms"].map(middle);
  printLine(title, mib.toFixed(2), sockets, others, rooms, last.tandem_joins_total, last.tandem_rooms_opened_total);
  return { ...last, mib, others, sockets };
}

/** Waits until only the main room is left, and no more descriptors than that.
 * @param {Server} server @param {number} descriptors @returns {Promise<Sample>} */
async function emptied(server, descriptors) {
  for (let waited = 0; ; waited++) {
    await sleep(1000);
    const now = await sample(server);
    if ((now.tandem_rooms === 1 && now.descriptors <= descriptors) || waited === SECONDS_TO_EMPTY) return now;
  }
}

/** @param {Server} server @param {string[]} common flags of both commands @param {number} seconds @returns {Promise<string[]>} what is wrong */
async function soak(server, common, seconds) {
  printLine("", "MiB", "sockets", "other fds", "rooms", "joins", "opened");
  const before = await watch(server, "before the bots", 2);
  const crowd = ["--count", BOTS, "--rooms", ROOMS, "--stay", STAY_SECONDS, "--room-seconds", ROOM_SECONDS];
  const bots = start([PROGRAM, "bots", ...common, "--url", server.url, ...crowd, "--seconds", 2 * seconds, "--json"]);
  const parts = [];
  try {
    for (let part = 0; part < PARTS; part++) {
      const title = `minutes ${[part, part + 1].map((end) => (end * seconds) / PARTS / 60).join(" to ")}`;
      parts.push(await watch(server, title, seconds / PARTS));
    }
  } finally {
    await bots.stop();
  }
  const played = JSON.parse(await bots.nextLine());
  const after = await emptied(server, before.others);
  printLine("after the bots", after.mib.toFixed(2), after.tandem_sockets, after.others, after.tandem_rooms);
  const [warm, last] = [parts[1], parts[PARTS - 1]];
  const cores = (last.process_cpu_seconds_total - before.process_cpu_seconds_total) / seconds;
  console.log(`${played.joined} bots came, and ${played.dropped} left by cutting their connections; ${played.skippedSteps} of their steps were skipped`);
  console.log(`the server stored saves ${after.tandem_save_commits_total} times, and took ${cores.toFixed(2)} of a core`);

  const hasGrown = (/** @type {string} */ name) => last[name] > warm[name];
  /** @type {[boolean, string][]} */
  const checks = [
    [last.mib - warm.mib <= MOST_GROWTH_MIB, `memory grew by ${(last.mib - warm.mib).toFixed(2)} MiB`],
    [last.others - warm.others <= MOST_MORE_DESCRIPTORS, `descriptors grew by ${last.others - warm.others}`],
    [after.descriptors <= before.others, `${after.descriptors - before.others} descriptors stayed open after the bots`],
    [after.tandem_rooms === 1 && after.tandem_players === 0, "rooms or seats outlived the bots"],
    [played.failed === 0, `bots failed: ${JSON.stringify(played.failures)}`],
    [after.tandem_step_errors_total === 0 && after.tandem_save_failures_total === 0, "steps or saves failed"],
    [Math.min(warm.sockets, last.sockets) >= 0.8 * BOTS, "too few bots were connected"],
    ...["joins", "drops", "rooms_opened", "save_commits"].map(
      (name) => /** @type {[boolean, string]} */ ([hasGrown(`tandem_${name}_total`), `tandem_${name}_total stood still, so that was not tried`]),
    ),
  ];
  return checks.filter(([holds]) => !holds).map(([, complaint]) => complaint);
}

const { values } = parseArgs({ options: { minutes: { type: "string", default: "20" }, game: { type: "string", default: "bench/soak" } } });
const seconds = 60 * Number(values.minutes);
if (!(seconds >= 60)) throw new Error(`--minutes takes a number of at least 1, not '${values.minutes}'`);

const folder = mkdtempSync(join(tmpdir(), "tandem-soak-"));
const common = ["--game", values.game, "--token-key", join(folder, "token.key")];
writeFileSync(join(folder, "token.key"), randomBytes(32).toString("hex"));
const server = start([PROGRAM, "serve", ...common, "--port", 0, "--saves", join(folder, "saves.db"), "--log", "warning"]);
try {
  const complaints = await soak({ ...server, url: await server.nextLine() }, common, seconds);
  console.log(complaints.length ? complaints.map((complaint) => `FAILED: ${complaint}`).join("\n") : "memory and descriptors are flat");
  process.exitCode = complaints.length ? 1 : 0;
} finally {
  await server.stop();
  rmSync(folder, { recursive: true });
}
