// Rows S1, S2 and C1: steps with bodies and walkers in them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { atBothSizes, median, printLine, rounded, run } from "../measure.mjs";
import { peakMib, PROGRAM } from "../processes.mjs";
import { copyStreet, STREET } from "../street/street.mjs";

const SAMPLES = 5;

/** @param {number} times @returns {{meanMs: number, worstMs: number, mib: number}} */
function measureChasers(times) {
  const figures = run("build/bench/chasers", times);
  printLine("C1 chasers, mean step, ms", 200 * times, figures.meanMs);
  printLine("C1 chasers, worst step, ms", 200 * times, figures.worstMs);
  return figures;
}

/** The run with the median ratio. @param {number} times @returns {{tandemMs: number, bareMs: number, mib: number, ratio: number}} */
function measurePile(times) {
  const runs = Array.from({ length: times === 1 ? 7 : 1 }, () => run("build/bench/pile", 1000 * times));
  const ratios = runs.map(({ tandemMs, bareMs }) => bareMs / tandemMs);
  const figures = { ...runs[ratios.indexOf(median(ratios))], ratio: rounded(median(ratios)) };
  printLine("S2 a pile, mean step, ms", 1000 * times, figures.tandemMs);
  printLine("S2 the same on bare Rapier, ms", 1000 * times, figures.bareMs);
  printLine("S2 more than bare Rapier, %", 1000 * times, rounded(100 / median(ratios) - 100));
  return figures;
}

/** @param {string[]} words @returns {Promise<{ms: number, mib: number}>} the time of its steps, and its peak of memory */
async function simulate(words) {
  const child = spawn(PROGRAM, words, { stdio: ["ignore", "pipe", "inherit"] });
  let mib = 0;
  const watch = setInterval(() => (mib = Math.max(mib, peakMib(child.pid))), 50);
  const [output, [status]] = await Promise.all([text(child.stdout), once(child, "exit").finally(() => clearInterval(watch))]);
  if (status !== 0) throw new Error(`tandem ${words.join(" ")} failed`);
  return { ms: JSON.parse(output).ms, mib };
}

/** Times the program that `make` built, by the wall clock, with an idle player for each street.
 * @param {number} times @returns {Promise<{stepsPerSecond: number, lampMs: number, mib: number}>} */
async function measureStreet(times) {
  const steps = 50_000 / times;
  const command = ["simulate", ...(times === 1 ? ["--game", STREET] : copyStreet(times)), "--json"];
  const players = Array.from({ length: times }, () => ["--keys", "none"]).flat();
  run(PROGRAM, ...command, "--steps", 1); // It builds the game.
  const runs = [];
  for (let i = 0; i < SAMPLES; i++) runs.push(await simulate([...command, ...players, "--steps", String(steps)]));
  const lampTimes = Array.from({ length: SAMPLES }, () => {
    const start = performance.now();
    run(PROGRAM, ...command, "--keys", "w", "--until", "any(.entities[]; .lamp.isLit)", "--fields", "lamp");
    return performance.now() - start;
  });
  const stepsPerSecond = rounded((steps * 1000) / median(runs.map(({ ms }) => ms)));
  const lampMs = rounded(median(lampTimes));
  printLine("S1 streets, steps a second", times, stepsPerSecond);
  printLine("S1 the lamp command, ms", times, lampMs);
  return { stepsPerSecond, lampMs, mib: median(runs.map(({ mib }) => mib)) };
}

/** @type {Record<string, import("../measure.mjs").Row>} */
export const ROWS = {
  S1: (options) => atBothSizes(options, measureStreet, ({ stepsPerSecond }) => 1 / stepsPerSecond),
  S2: (options) => atBothSizes(options, measurePile, ({ tandemMs }) => tandemMs),
  C1: (options) => atBothSizes(options, measureChasers, ({ meanMs }) => meanMs),
};
