// Row R5: a crowd in one room, without sockets. The tenfold size has ten times the players, entities and ground. Ten thousand real
// clients would not fit in one machine, so stand-ins play it, and play the first size too for comparison.
import { growthOf, printLine, run } from "../measure.mjs";

/** @typedef {{medianMs: number, meanMs: number, p99Ms: number, worstMs: number, bytesPerSecond: number, mib: number}} Figures */

/** @param {number} players @param {number} steps @param {"clients" | "stand-ins"} kind @returns {Figures} */
function measureCrowd(players, steps, kind) {
  /** @type {Figures} */
  const figures = run("build/bench/crowd", players, steps, kind);
  printLine(`   ${kind}`, players.toLocaleString("en"), figures.medianMs, figures.p99Ms, figures.bytesPerSecond, figures.mib);
  return figures;
}

/** @type {Record<string, import("../measure.mjs").Row>} */
export const ROWS = {
  R5({ small }) {
    printLine("R5 crowd, ms a step", "players", "median", "99%", "bytes/s", "MiB");
    const figures = measureCrowd(1000, 300, "clients");
    const standIns = measureCrowd(1000, 300, "stand-ins");
    if (small) return { ...figures, standIns };
    const tenfold = measureCrowd(10000, 120, "stand-ins");
    const growth = growthOf(standIns, tenfold, ({ meanMs }) => meanMs);
    return { ...figures, standIns, tenfold, growth };
  },
};
