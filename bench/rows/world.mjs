// Rows E1 to E7: the world, beside EnTT, koota and a bare loop.
import { chosen, median, printLine, rounded, run } from "../measure.mjs";

const SAMPLES = 5;

/** A round is one process. The native ones take turns, so that a slow spell of the machine falls on all of them.
 * @type {Record<string, {command: string[], rounds: number, rows?: string[]}>} */
const CONTESTANTS = {
  tandem: { command: ["build/bench/tandem"], rounds: 5 },
  entt: { command: ["build/bench/entt"], rounds: 5, rows: ["E1", "E2", "E3", "E4", "E5", "E6"] },
  koota: { command: [process.execPath, "bench/koota.mjs"], rounds: 1, rows: ["E1", "E2", "E3", "E4", "E5"] },
  bare: { command: ["build/bench/bare"], rounds: 5, rows: ["E1", "E6", "E7"] },
};

/** `passes` make a sample at the first size. `per` turns nanoseconds a pass into the row's unit.
 * @type {Record<string, {work: string, unit: string, count: number, passes: number, per: (count: number) => number}>} */
const WORKLOADS = {
  E1: { work: "move by columns", unit: "ns", count: 100_000, passes: 100, per: (count) => count },
  E2: { work: "update each, read changes", unit: "ns", count: 100_000, passes: 20, per: (count) => count },
  E3: { work: "spawn and destroy", unit: "ns", count: 100_000, passes: 2, per: (count) => count },
  E4: { work: "add or remove", unit: "ns", count: 100_000, passes: 5, per: (count) => 2 * count },
  E5: { work: "get by shuffled handle", unit: "ns", count: 100_000, passes: 10, per: (count) => count },
  E6: { work: "save and restore", unit: "µs", count: 10_000, passes: 20, per: () => 1000 },
  E7: { work: "the same, few changed", unit: "µs", count: 100_000, passes: 20, per: () => 1000 },
};

/** Each contestant's time in the row's unit, and Tandem's peak memory.
 * @param {string} row @param {number} scale @param {string[]} names @returns {{times: Record<string, number>, kib?: number}} */
function measure(row, scale, names) {
  const count = WORKLOADS[row].count * scale;
  const passes = Math.ceil(WORKLOADS[row].passes / scale);
  const turns = names
    .filter((name) => CONTESTANTS[name].rows?.includes(row) ?? true)
    .flatMap((name) => Array.from({ length: CONTESTANTS[name].rounds }, (_, round) => ({ name, round })))
    .sort((a, b) => a.round - b.round);
  const results = turns.map(({ name }) => ({ name, ...run(...CONTESTANTS[name].command, row, count, passes, SAMPLES) }));
  const odd = results.find(({ check }) => check !== results[0].check);
  if (odd) {
    throw new Error(`${row} at ${count}: ${results[0].name} computed ${results[0].check}, and ${odd.name} ${odd.check}`);
  }
  const times = Object.fromEntries(
    results.map(({ name }) => {
      const samples = results.filter((result) => result.name === name).flatMap((result) => result.samples);
      return [name, rounded(median(samples) / WORKLOADS[row].per(count))];
    }),
  );
  return { times, kib: results.find(({ name }) => name === "tandem")?.kib };
}

/** Measures and prints one row at one size. @param {string} row @param {number} scale @param {string[]} names */
function compare(row, scale, names) {
  const { unit } = WORKLOADS[row];
  const count = WORKLOADS[row].count * scale;
  const { times, kib } = measure(row, scale, names);
  const [ratio, kootaRatio, bareRatio] = ["entt", "koota", "bare"].map((peer) =>
    times[peer] && times.tandem ? rounded(times[peer] / times.tandem) : undefined,
  );
  const columns = Object.keys(CONTESTANTS).map((name) => times[name]);
  printLine(`   ${count.toLocaleString("en")} entities`, ...columns, ratio, kootaRatio, bareRatio);
  return { ratio, kootaRatio, bareRatio, count, unit, times, kib };
}

/** @param {string} row @param {import("../measure.mjs").Options} options @returns {import("../measure.mjs").Result} */
function compareBothSizes(row, options) {
  const { work, unit, count, per } = WORKLOADS[row];
  const names = chosen(options, Object.keys(CONTESTANTS));
  printLine(`${row} ${work}, ${unit}`, "Tandem", "EnTT", "koota", "bare", "× EnTT", "× koota", "× bare");
  const first = compare(row, 1, names);
  const tenfold = options.small ? undefined : compare(row, 10, names);
  if (!first.kib || !tenfold?.kib) return { ...first, tenfold };
  /** @param {string} name @returns {number | undefined} */
  const growthOf = (name) =>
    first.times[name] && rounded((tenfold.times[name] * per(10 * count)) / (10 * first.times[name] * per(count)));
  const memory = rounded(tenfold.kib / (10 * first.kib));
  return { ...first, tenfold, growth: { time: growthOf("tandem"), memory }, peerGrowth: growthOf("bare") ?? growthOf("entt") };
}

/** @type {Record<string, import("../measure.mjs").Row>} */
export const ROWS = Object.fromEntries(Object.keys(WORKLOADS).map((row) => [row, (options) => compareBothSizes(row, options)]));
