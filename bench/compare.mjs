// Runs the rows of every file in rows/, and writes what they measured to build/bench.json.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { drawChart } from "./chart.mjs";
import { printTargets, standings } from "./targets.mjs";

const REPORT = "build/bench.json";
const CHART = "build/bench.svg";
const CONTESTANTS = ["tandem", "entt", "koota", "colyseus", "bare"];

/** @param {string[]} names @param {string[]} known @returns {string[]} */
function checked(names, known) {
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) {
    console.error(`bench: unknown name '${unknown}'; choose from ${known.join(", ")}`);
    process.exit(2);
  }
  return names;
}

/** @type {Record<string, import("./measure.mjs").Row>} */
const rows = {};
for (const file of readdirSync("bench/rows")) {
  Object.assign(rows, (await import(`./rows/${file}`)).ROWS);
}
const known = Object.keys(rows).sort();

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string" }, small: { type: "boolean", default: false } },
});
const options = { only: checked(values.only?.split(",") ?? [], CONTESTANTS), small: values.small };

// Rows that are not run now keep their last figures.
const report = existsSync(REPORT) ? JSON.parse(readFileSync(REPORT, "utf8")) : {};
for (const name of positionals.length > 0 ? checked(positionals, known) : known) {
  report[name] = await rows[name](options, report);
  writeFileSync(REPORT, `${JSON.stringify(report, null, 2)}\n`);
}
const reached = standings(report);
printTargets(reached);
writeFileSync(CHART, drawChart(reached));
console.log(`\nA ratio above 1 means that Tandem does better. The figures are also in ${REPORT}, and drawn in ${CHART}.`);
