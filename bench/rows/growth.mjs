// Row S5: how each row's costs grow at ten times its size. It gathers what those rows measured.
import { printLine } from "../measure.mjs";

/** @type {Record<string, import("../measure.mjs").Row>} */
export const ROWS = {
  S5(_, report) {
    const rows = Object.entries(report).filter(([, result]) => result.growth);
    if (rows.length === 0) throw new Error("S5 needs rows that were run at both sizes, without --small");
    printLine("S5 growth, over that of the work", "time", "memory", "peer's time");
    for (const [name, { growth, peerGrowth }] of rows) printLine(`   ${name}`, growth.time, growth.memory, peerGrowth);
    /** @param {"time" | "memory"} cost @returns {number} */
    const worst = (cost) => Math.max(...rows.map(([, { growth }]) => growth[cost]));
    return { time: worst("time"), memory: worst("memory"), rows: Object.fromEntries(rows.map(([name, { growth }]) => [name, growth])) };
  },
};
