// What every row's measurement uses.
import { execFileSync } from "node:child_process";

/** `only` names the contestants to run, or is empty for all. `small` asks for a quick run, without the tenfold size.
 * @typedef {{only: string[], small: boolean}} Options */

/** A row's part of the report. `growth` is its part of S5: each cost at the tenfold size, over the cost at the first size
 * times the growth of the work. So 1 is growth in proportion.
 * @typedef {{growth?: {time?: number, memory?: number}} & Record<string, unknown>} Result */

/** Every row's latest result, by the row's name. @typedef {Record<string, any>} Report */

/** Measures and prints one row. @typedef {(options: Options, report: Report) => Result | Promise<Result>} Row */

/** @param {(string | number)[]} command @returns {any} what it printed, as JSON */
export function run(...command) {
  const [program, ...words] = command.map(String);
  return JSON.parse(execFileSync(program, words, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }));
}

/** @param {number[]} values @returns {number} */
export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** @param {number} value @returns {number} */
export function rounded(value) {
  return Number(value.toPrecision(3));
}

/** @param {(string | number | undefined)[]} cells */
export function printLine(...cells) {
  const [title, ...rest] = cells.map((cell) => String(cell ?? "-"));
  console.log(title.padEnd(34) + rest.map((cell) => cell.padStart(10)).join(""));
}

/** @param {Options} options @param {string[]} contestants @returns {string[]} those of them that are to run */
export function chosen({ only }, contestants) {
  return contestants.filter((name) => only.length === 0 || only.includes(name));
}

/** A row's `growth`, where ten times the size is ten times the work.
 * @template {{mib: number}} Figures
 * @param {Figures} first @param {Figures} tenfold @param {(figures: Figures) => number} timeOf
 * @returns {{time: number, memory: number}} */
export function growthOf(first, tenfold, timeOf) {
  return { time: rounded(timeOf(tenfold) / timeOf(first) / 10), memory: rounded(tenfold.mib / first.mib / 10) };
}

/** Measures at one size and, unless `small`, at ten times that.
 * @template {Record<string, unknown> & {mib: number}} Figures
 * @param {Options} options
 * @param {(times: number) => Figures | Promise<Figures>} measure
 * @param {(figures: Figures) => number} timeOf
 * @returns {Promise<Result>} */
export async function atBothSizes({ small }, measure, timeOf) {
  const first = await measure(1);
  if (small) return first;
  const tenfold = await measure(10);
  return { ...first, tenfold, growth: growthOf(first, tenfold, timeOf) };
}
