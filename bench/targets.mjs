// What each row should reach, and where a report stands against that.
import { printLine } from "./measure.mjs";

/** A figure should be at `least` or at `most` so much. One with a `peer` is a ratio against it.
 * @typedef {{row: string, what: string, of: (result: any) => number | undefined, least?: number, most?: number, peer?: string}} Target */

/** @typedef {Target & {figure: number, isMet: boolean}} Standing */

/** @param {string} row @param {string} what @param {number} least @returns {Target} */
const againstEntt = (row, what, least) => ({ row, what, least, peer: "EnTT", of: (result) => result.ratio });

/** @param {string} row @param {string} what @param {string} cost @param {number} least @returns {Target} */
const againstColyseus = (row, what, cost, least) => ({ row, what, least, peer: "Colyseus", of: (result) => result[cost] });

/** @type {Target[]} */
const TARGETS = [
  againstEntt("E1", "move by columns", 3),
  { row: "E1", what: "speed over the bare loop's", least: 0.8, of: (result) => result.bareRatio },
  againstEntt("E2", "update each, read changes", 1.5),
  againstEntt("E3", "spawn and destroy", 2.5),
  againstEntt("E4", "add or remove", 1),
  againstEntt("E5", "get by shuffled handle", 1.5),
  againstEntt("E6", "save and restore", 20),
  againstColyseus("R1", "all see all: CPU", "cpu", 2.5),
  againstColyseus("R1", "all see all: bytes", "bytes", 4),
  againstColyseus("R1", "all see all: memory", "memory", 5),
  againstColyseus("R2", "each sees 40 m: CPU", "cpu", 3),
  againstColyseus("R2", "each sees 40 m: bytes", "bytes", 3),
  againstColyseus("R3", "random headings: bytes", "bytes", 3),
  againstColyseus("R4", "an idle room: memory", "memory", 1),
  { row: "R5", what: "99% of steps, ms", most: 16.7, of: (result) => result.p99Ms },
  { row: "S1", what: "steps a second", least: 50_000, of: (result) => result.stepsPerSecond },
  { row: "S1", what: "the lamp command, ms", most: 100, of: (result) => result.lampMs },
  { row: "S2", what: "speed over bare Rapier's", least: 0.87, of: (result) => result.ratio },
  { row: "S3", what: "rollback, ms", most: 2, of: (result) => result.medianMs },
  { row: "S4", what: "first load, kB", most: 1000, of: (result) => result.kb },
  { row: "S4", what: "draw calls", most: 20, of: (result) => result.drawCalls },
  { row: "S5", what: "worst growth of time", most: 1, of: (result) => result.time },
  { row: "S5", what: "worst growth of memory", most: 1, of: (result) => result.memory },
];

/** @param {import("./measure.mjs").Report} report @returns {Standing[]} the targets for which it has a figure */
export function standings(report) {
  return TARGETS.flatMap((target) => {
    const figure = target.of(report[target.row] ?? {});
    if (figure === undefined) return [];
    return { ...target, figure, isMet: figure >= (target.least ?? -Infinity) && figure <= (target.most ?? Infinity) };
  });
}

/** @param {Standing[]} all */
export function printTargets(all) {
  console.log();
  printLine("Targets", "figure", "target", "");
  for (const { row, what, figure, least, most, isMet } of all) {
    printLine(`${row} ${what}`, figure, least ? `≥ ${least}` : `≤ ${most}`, isMet ? "met" : "short");
  }
}
