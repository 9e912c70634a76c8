// Takes the picture for `tandem screenshot`: serves a game's site to Chromium, and saves what the page draws.
// Descriptor 3 holds the request. On failure it appends the reason there.
/* global document */
import { once } from "node:events";
import { createReadStream, readFileSync, writeFileSync, writeSync } from "node:fs";
import { createServer } from "node:http";
import { unescape } from "node:querystring";
import { pipeline } from "node:stream";
import { Chromium } from "./chromium.mjs";

const REQUEST = 3;
const PATIENCE_SECONDS = 300;

/**
 * @typedef {object} Request
 * @property {number} width
 * @property {number} height
 * @property {string} out
 * @property {string} query for the page's address
 * @property {{url: string, path: string, type: string}[]} files
 */

/** Runs in the page, and resolves once page/src/still.ts has drawn or the page has stopped. */
async function outcomeOfPage() {
  const marks = () => document.querySelector("body")?.dataset ?? {};
  while (marks().still !== "drawn" && marks().state !== "stopped") await new Promise((resolve) => setTimeout(resolve, 20));
  const textsOf = (/** @type {string} */ selector) => [...document.querySelectorAll(selector)].map((found) => found.textContent);
  return { failure: marks().state === "stopped" && textsOf("#heading, #detail").join(": "), notices: textsOf(".notice p") };
}

/** @param {Request["files"]} files @returns {Promise<string>} the site's address */
async function serve(files) {
  const byPath = new Map(files.map((file) => [`/${file.url}`, file]));
  const server = createServer((request, response) => {
    const file = byPath.get(unescape(request.url?.split("?")[0] ?? ""));
    response.writeHead(file ? 200 : 404, { "content-type": file?.type ?? "text/plain" });
    if (file) pipeline(createReadStream(file.path), response, () => undefined);
    else response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}

/** @param {Chromium} browser @param {Request} request @returns {Promise<void>} */
async function shoot(browser, { width, height, out, query, files }) {
  const site = await serve(files);
  const { targetId } = await browser.call("Target.createTarget", { url: "about:blank" });
  const { sessionId } = await browser.call("Target.attachToTarget", { targetId, flatten: true });
  const call = (/** @type {string} */ method, /** @type {object} */ params) => browser.call(method, params, sessionId);
  await call("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
  await call("Page.navigate", { url: `${site}/index.html?${query}` });
  const { result } = await call("Runtime.evaluate", { expression: `(${outcomeOfPage})()`, awaitPromise: true, returnByValue: true });
  if (result.value.failure) throw new Error(`the page says: ${result.value.failure}`);
  for (const notice of result.value.notices) console.error(`tandem: warning: ${notice}`);
  const { data } = await call("Page.captureScreenshot", { format: "png" });
  try {
    writeFileSync(out, Buffer.from(data, "base64"));
  } catch (error) {
    throw new Error(`cannot write ${out}: ${/** @type {Error} */ (error).message}`, { cause: error });
  }
}

/** @returns {Promise<never>} */
function interruption() {
  return new Promise((_, reject) => {
    setTimeout(() => reject(new Error(`the page drew nothing in ${PATIENCE_SECONDS} s`)), PATIENCE_SECONDS * 1000);
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => reject(new Error("interrupted")));
  });
}

/** @type {Chromium | undefined} */
let browser;
try {
  const request = JSON.parse(readFileSync(REQUEST, "utf8"));
  browser = new Chromium();
  await Promise.race([shoot(browser, request), interruption()]);
} catch (error) {
  writeSync(REQUEST, /** @type {Error} */ (error).message);
  process.exitCode = 1;
}
await browser?.close();
process.exit();
