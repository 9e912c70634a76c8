// What a server of many rooms costs. R4: rooms in which nothing happens. T1: busy rooms, on one thread and on more.
import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { chosen, median, printLine, rounded, run } from "../measure.mjs";
import { cpuOf, loadOver, metricsOf, NODE_22, PROGRAM, residentMib, start } from "../processes.mjs";

const GAME = ["--game", "bench/yard"];

/** @typedef {ReturnType<typeof start>} Server */

/** @param {(string | number)[]} flags @returns {Server} */
function serve(...flags) {
  return start([PROGRAM, "serve", ...GAME, "--port", 0, "--log", "warning", ...flags]);
}

/** @param {string} url @param {string} name @param {number} rooms @param {number} seconds @returns {(string | number)[]} */
function botsFor(url, name, rooms, seconds) {
  const crowd = ["--count", rooms, "--rooms", rooms, "--seconds", seconds, "--still"];
  return [PROGRAM, "bots", ...GAME, "--url", `${url}?room=${name}`, ...crowd, "--json"];
}

// ---- R4

const IDLE_ROOMS = 200;
const ENTITIES = 100;
const VISITS_AT_ONCE = 100;
const SECONDS_TO_SETTLE = 3; // The balls have come to rest by then.

/** `visit` opens rooms, each for a client that takes its state and leaves. `idleRooms` counts them once all are idle.
 * @typedef {object} Host
 * @property {() => Server} serve
 * @property {(url: string, name: string, rooms: number) => (string | number)[]} visit
 * @property {(server: Server, url: string) => Promise<number | undefined>} idleRooms */

/** @type {Record<string, Host>} */
const HOSTS = {
  tandem: {
    serve: () => serve("--empty-seconds", 3600, "--max-rooms", 100_000),
    visit: (url, name, rooms) => botsFor(url, name, rooms, SECONDS_TO_SETTLE),
    async idleRooms(_, url) {
      const { rooms, rooms_awake, players, step_errors_total } = await metricsOf(url);
      if (step_errors_total) throw new Error("a room's step failed");
      return rooms_awake || players ? undefined : rooms - 1; // Less the main room.
    },
  },
  colyseus: {
    serve: () => start([NODE_22, "--expose-gc", "bench/colyseus/idle-server.mjs"]),
    visit: (url, _, rooms) => [NODE_22, "bench/colyseus/idle-visitors.mjs", url, rooms],
    async idleRooms(server) {
      process.kill(server.pid, "SIGUSR2");
      const { rooms, clients } = JSON.parse(await server.nextLine());
      return clients ? undefined : rooms;
    },
  },
};

/** @typedef {{kib: number, cpuMs: number, openingMs: number}} IdleFigures */

/** Measures one server as it reaches each number of rooms. A first round of visits brings in all that rooms share.
 * @param {Host} host @param {number[]} sizes @returns {Promise<IdleFigures[]>} */
async function measureIdle(host, sizes) {
  const server = host.serve();
  try {
    const url = await server.nextLine();
    let rooms = 0;
    /** @param {number} count */
    const growTo = async (count) => {
      for (; rooms < count; rooms += VISITS_AT_ONCE) run(...host.visit(url, `from${rooms}`, VISITS_AT_ONCE));
      for (let tries = 0; (await host.idleRooms(server, url)) !== count; tries++) {
        if (tries === 50) throw new Error(`the server does not have ${count} idle rooms`);
        await sleep(100);
      }
    };
    await growTo(VISITS_AT_ONCE);
    await sleep(1000);
    const before = residentMib(server.pid);
    /** @type {IdleFigures[]} */
    const figures = [];
    let busyMs = 0;
    for (const size of sizes) {
      const opened = cpuOf(server.pid);
      await growTo(VISITS_AT_ONCE + size);
      busyMs += cpuOf(server.pid) - opened;
      await sleep(1000);
      const cpuMs = await loadOver(server.pid, 2000);
      const kib = ((residentMib(server.pid) - before) * 1024) / size;
      figures.push({ kib: rounded(kib), cpuMs: rounded(cpuMs), openingMs: rounded(busyMs / size) });
    }
    return figures;
  } finally {
    await server.stop();
  }
}

function checkYard() {
  const entities = Object.values(run(PROGRAM, "simulate", ...GAME, "--steps", 60 * SECONDS_TO_SETTLE, "--json").entities);
  const count = entities.filter((entity) => entity.place).length;
  if (count !== ENTITIES) throw new Error(`the yard has ${count} entities`);
}

/** @type {import("../measure.mjs").Row} */
async function compareIdleRooms(options) {
  checkYard();
  const sizes = options.small ? [IDLE_ROOMS] : [IDLE_ROOMS, 10 * IDLE_ROOMS];
  /** @type {Record<string, IdleFigures[]>} */
  const all = {};
  for (const name of chosen(options, Object.keys(HOSTS))) all[name] = await measureIdle(HOSTS[name], sizes);
  printLine("R4 idle rooms of 100 entities", "rooms", "Tandem", "Colyseus", "ratio");
  const [first, tenfold] = sizes.map((size, i) => {
    const [tandem, colyseus] = [all.tandem?.[i], all.colyseus?.[i]];
    const memory = tandem && colyseus ? rounded(colyseus.kib / tandem.kib) : undefined;
    printLine("   memory of each, KiB", size, tandem?.kib, colyseus?.kib, memory);
    printLine("   server's CPU, ms a second", size, tandem?.cpuMs, colyseus?.cpuMs);
    return { memory, figures: { tandem, colyseus } };
  });
  const awakeKib = all.tandem && run("build/bench/idle_worlds").kib;
  printLine("   a world that is awake, KiB", IDLE_ROOMS, awakeKib);
  const [few, many] = all.tandem ?? [];
  const growth = many && { time: rounded(many.openingMs / few.openingMs), memory: rounded(many.kib / few.kib) };
  return { ...first, awakeKib, tenfold, growth };
}

// ---- T1

const BUSY_ROOMS_PER_CORE = 8;

/** The steps that all rooms together run in a second.
 * @param {number} threads @param {number} rooms @param {number} seconds @returns {Promise<number>} */
async function measureSteps(threads, rooms, seconds) {
  const server = serve("--scene", "gale", "--threads", threads);
  let bots;
  try {
    const url = await server.nextLine();
    bots = start(botsFor(url, "busy", rooms, 3600));
    const sample = async () => ({ metrics: await metricsOf(url), at: performance.now() });
    for (let tries = 0; (await metricsOf(url)).players < rooms; tries++) {
      if (tries === 300) throw new Error("the bots did not join");
      await sleep(100);
    }
    await sleep(1000);
    const first = await sample();
    await sleep(seconds * 1000);
    const last = await sample();
    const rise = (/** @type {string} */ name) => last.metrics[name] - first.metrics[name];
    if (last.metrics.rooms_awake !== rooms || last.metrics.step_errors_total) throw new Error("a room stopped");
    if (!rise("skipped_steps_total")) throw new Error(`${threads} threads keep up with ${rooms} rooms, so their limit is unknown`);
    return (rise("step_seconds_count") * 1000) / (last.at - first.at);
  } finally {
    await bots?.stop();
    await server.stop();
  }
}

/** @type {import("../measure.mjs").Row} */
async function compareThreads(options) {
  if (chosen(options, ["tandem"]).length === 0) return {};
  const cores = availableParallelism();
  const rooms = BUSY_ROOMS_PER_CORE * cores;
  /** @type {number[][]} */
  const runs = [[], []];
  for (let round = 0; round < (options.small ? 1 : 3); round++) {
    for (const [i, threads] of [1, cores].entries()) runs[i].push(await measureSteps(threads, rooms, 4));
  }
  const [one, all] = runs.map((rates) => rounded(median(rates)));
  const ratio = rounded(all / one);
  printLine("T1 more work than the cores can do", "rooms", "1 thread", `${cores} threads`, "ratio");
  printLine("   steps a second, of all rooms", rooms, one, all, ratio);
  return { ratio, threads: cores, stepsPerSecond: { one, all } };
}

/** @type {Record<string, import("../measure.mjs").Row>} */
export const ROWS = { R4: compareIdleRooms, T1: compareThreads };
