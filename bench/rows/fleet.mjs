// F1: what a player of the arena costs a fleet. docs/deploy.md works out its capacity plan from these figures.
import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { startPostgres } from "../../tests/e2e/postgres.mjs";
import { chosen, printLine, rounded, run } from "../measure.mjs";
import { cpuOf, metricsOf, PROGRAM, residentMib, start } from "../processes.mjs";

const KEY = "build/bench/token.key";
const GAME = ["--game", "examples/arena", "--token-key", KEY];
const ROOMS = 8;
const PLAYERS = 16 * ROOMS;
const SECONDS_TO_WARM_UP = 10;

/** @typedef {Awaited<ReturnType<typeof startPostgres>>} Postgres */

/** @param {string} url @param {number} count @param {number} seconds @returns {(string | number)[]} */
const bots = (url, count, seconds) => [PROGRAM, "bots", ...GAME, "--url", url, "--count", count, "--rooms", ROOMS, "--seconds", seconds, "--json"];

/** Of the database's lasting processes. @param {number} pid @returns {number} */
function familyCpuOf(pid) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean).map(Number);
  return [pid, ...children].reduce((sum, member) => sum + cpuOf(member), 0);
}

/** All the rooms are on one server, and the players come straight to it or through another.
 * @param {Postgres} postgres @param {boolean} isForwarded @param {number} seconds @returns {Promise<Record<string, number>>} */
async function measure(postgres, isForwarded, seconds) {
  const database = postgres.create();
  const [host, front] = [0, 1].map(() => start([PROGRAM, "serve", ...GAME, "--port", 0, "--log", "error", "--threads", 1, "--saves", database.uri]));
  let crowd;
  try {
    const [hostUrl, frontUrl] = [await host.nextLine(), await front.nextLine()];
    const emptyMib = residentMib(host.pid);
    run(...bots(hostUrl, ROOMS, 0.1));
    crowd = start(bots(isForwarded ? frontUrl : hostUrl, PLAYERS, 3600));
    await sleep(SECONDS_TO_WARM_UP * 1000);
    const logged = () => Number(database.query("SELECT pg_current_wal_lsn() - '0/0'"));
    /** @returns {Promise<Record<string, number>>} */
    const sample = async () => ({ ...(await metricsOf(hostUrl)), at: performance.now() / 1000, host: cpuOf(host.pid), front: cpuOf(front.pid), database: familyCpuOf(postgres.pid()) });
    const loggedBefore = logged();
    await sleep(100); // For psql's own process to end.
    const first = await sample();
    await sleep(seconds * 1000);
    const last = await sample();
    const forwarded = (await metricsOf(frontUrl)).sockets_forwarded;
    if (first.players !== PLAYERS || last.players !== PLAYERS || forwarded !== (isForwarded ? PLAYERS : 0)) throw new Error("the bots are not where they should be");
    if (last.step_errors_total || last.save_failures_total) throw new Error("a step or a save failed");
    /** @param {number} rise */
    const each = (rise) => rounded(rise / (last.at - first.at) / PLAYERS);
    /** @param {string} name */
    const rate = (name) => each(last[name] - first[name]);
    return {
      hostMs: rate("host"),
      frontMs: rate("front"),
      databaseMs: rate("database"),
      commits: rate("save_commits_total"),
      logBytes: each(logged() - loggedBefore),
      bytesOut: rate("sent_bytes_total"),
      bytesIn: rate("received_bytes_total"),
      messagesOut: rate("sent_messages_total"),
      messagesIn: rate("received_messages_total"),
      kib: rounded(((residentMib(host.pid) - emptyMib) * 1024) / PLAYERS),
      skippedSteps: last.skipped_steps_total - first.skipped_steps_total,
    };
  } finally {
    await crowd?.stop();
    await Promise.all([host.stop(), front.stop()]);
  }
}

const LINES = {
  hostMs: "room's server, CPU ms a second",
  frontMs: "other server, the same",
  databaseMs: "PostgreSQL, the same",
  commits: "transactions a second",
  logBytes: "write-ahead log, bytes a second",
  bytesOut: "bytes sent a second",
  messagesOut: "messages sent a second",
  bytesIn: "bytes received a second",
  messagesIn: "messages received a second",
  kib: "room's server, KiB",
  skippedSteps: "steps skipped, of all rooms",
};

/** @type {import("../measure.mjs").Row} */
async function measureFleet(options) {
  if (chosen(options, ["tandem"]).length === 0) return {};
  writeFileSync(KEY, randomBytes(32).toString("hex"));
  const postgres = await startPostgres({ isDurable: true });
  try {
    const seconds = options.small ? 10 : 60;
    const [direct, forwarded] = [await measure(postgres, false, seconds), await measure(postgres, true, seconds)];
    printLine(`F1 for each of ${PLAYERS} in the arena`, "direct", "forwarded");
    for (const [name, title] of Object.entries(LINES)) printLine(`   ${title}`, direct[name], forwarded[name]);
    return { direct, forwarded };
  } finally {
    await postgres.remove();
  }
}

/** @type {Record<string, import("../measure.mjs").Row>} */
export const ROWS = { F1: measureFleet };
