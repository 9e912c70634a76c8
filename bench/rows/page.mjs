// Rows S3, S4 and D1: the page's rollback, its size and draw calls, and the wait after a save.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { atBothSizes, median, printLine, rounded } from "../measure.mjs";
import { peakMib } from "../processes.mjs";
import { bytesFetched, drawCalls, withTab } from "../street/browser.mjs";
import { bake, COPY, copyStreet, SITE, STREET, TEN_STREETS, withServer } from "../street/street.mjs";

const SAVES = 5;

/** @param {number} times @returns {{medianMs: number, p99Ms: number, mib: number}} */
function measureRollback(times) {
  const { scene, content } = bake(times === 1 ? "street" : TEN_STREETS);
  const words = ["--no-warnings", "tests/golden/run-wasi.mjs", "build/wasm/bench/street/rollback", scene];
  const figures = JSON.parse(execFileSync(process.execPath, words, { input: content, encoding: "utf8" }));
  printLine("S3 rollback of 12 steps, ms", times, figures.medianMs);
  return figures;
}

/** The page fetches sounds after the player's first gesture, and Chromium takes any script that is run in it for one.
 * @returns {Promise<{kb: number, soundsKb: number, modelsKb: number}>} the first is all but the other two */
async function measureFirstLoad() {
  bake("street"); // It leaves the module compressed at Brotli's top quality, which `serve` then sends.
  const serve = ["serve", "--game", STREET];
  const files = Object.entries(await withServer(serve, ({ url }) => withTab((tab) => bytesFetched(tab, url))));
  /** @param {string} ending */
  const kbOf = (ending) => Math.round(files.reduce((sum, [name, bytes]) => sum + (name.endsWith(ending) ? bytes : 0), 0) / 1000);
  return { kb: kbOf("") - kbOf(".glb") - kbOf(".wav"), soundsKb: kbOf(".wav"), modelsKb: kbOf(".glb") };
}

/** Plays a field of crates alone, as a site does.
 * @param {number} count @returns {Promise<{drawCalls: number, scriptMs: number, mib: number}>} */
async function measureCrates(count) {
  const side = Math.ceil(Math.sqrt(count));
  const crates = Array.from({ length: count }, (_, i) => ({ model: "crate", position: [(i % side) - side / 2, 0, -2 - Math.floor(i / side)] }));
  writeFileSync("build/bench/crates.json", JSON.stringify({ entities: crates }));
  bake("build/bench/crates.json");
  return withTab(async (tab) => {
    await tab.page.route("**/*", (route) => route.fulfill({ path: `${SITE}${new URL(route.request().url()).pathname}` }));
    await tab.devtools.send("Performance.enable", { timeDomain: "threadTicks" });
    await tab.page.goto("http://localhost/index.html");
    const calls = await drawCalls(tab, count);
    const { metrics } = await tab.devtools.send("Performance.getMetrics");
    await tab.devtools.send("HeapProfiler.collectGarbage");
    const heap = await tab.devtools.send("Runtime.getHeapUsage");
    printLine("S4 draw calls a frame", count, calls);
    const seconds = Number(metrics.find(({ name }) => name === "TaskDuration")?.value);
    return { drawCalls: calls, scriptMs: rounded(seconds * 1000), mib: rounded((heap.usedSize + heap.backingStorageSize) / 2 ** 20) };
  });
}

/** @type {import("../measure.mjs").Row} */
async function measurePage(options) {
  const load = await measureFirstLoad();
  printLine("S4 first load without models, kB", undefined, load.kb);
  printLine("S4 sounds, after a gesture, kB", undefined, load.soundsKb);
  return { ...load, ...(await atBothSizes(options, (times) => measureCrates(10_000 * times), ({ scriptMs }) => scriptMs)) };
}

/** Saves a change to the lamp's view in a copy of the street. @param {number} times @returns {Promise<{ms: number, mib: number}>} */
async function measureReload(times) {
  // The build of an earlier run's edit would be found again.
  rmSync(COPY, { recursive: true, force: true });
  const game = copyStreet(times);
  const source = readFileSync(`${COPY}/src/lamp.c`, "utf8");
  return withServer(["dev", ...game], async ({ pid, hears }) => {
    await hears(/ready in/);
    const waits = [];
    for (let save = 1; save <= SAVES; save++) {
      const edited = source.replace(".range = 12", `.range = ${12 + save}`);
      if (edited === source) throw new Error("the lamp's light has no range to edit");
      const start = performance.now();
      writeFileSync(`${COPY}/src/lamp.c`, edited);
      await hears(/reloaded in/);
      waits.push(performance.now() - start);
    }
    printLine("D1 from a save to its reload, ms", times, rounded(median(waits)));
    return { ms: rounded(median(waits)), mib: peakMib(pid) };
  });
}

/** @type {Record<string, import("../measure.mjs").Row>} */
export const ROWS = {
  S3: (options) => atBothSizes(options, measureRollback, ({ medianMs }) => medianMs),
  S4: measurePage,
  D1: (options) => atBothSizes(options, measureReload, ({ ms }) => ms),
};
