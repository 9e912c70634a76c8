// Row M1: a mod's calls, beside Wasmtime's bare ones.
import { printLine, rounded, run } from "../measure.mjs";

/** @returns {Record<string, {tandem: number, bare: number, bareRatio: number}>} */
function measureMods() {
  const figures = run("build/bench/mod_calls");
  printLine("M1 mods, µs", "Tandem", "bare", "ratio");
  for (const [name, work] of [["set", "a mod's set-component"], ["idle", "an idle mod's step"]]) {
    const row = figures[name];
    row.bareRatio = rounded(row.bare / row.tandem);
    printLine(`   ${work}`, row.tandem, row.bare, row.bareRatio);
  }
  return figures;
}

/** @type {Record<string, import("../measure.mjs").Row>} */
export const ROWS = { M1: measureMods };
