// Opening a page in Chromium, and counting what it fetches and draws.
import { launchBrowser } from "../../tests/e2e/launch.mjs";

const PATIENCE_MS = 300_000;

/** Runs in the page. It notes each frame's calls of WebGL that draw, and the most copies that one of them drew. */
function countDraws() {
  /** @type {{calls: number, copies: number}[]} */
  const drawn = [];
  let frame = { calls: 0, copies: 0 };
  /** @type {Record<string, any>} */
  const context = WebGL2RenderingContext.prototype;
  for (const name of ["drawArrays", "drawElements", "drawRangeElements", "drawArraysInstanced", "drawElementsInstanced"]) {
    const draw = context[name];
    context[name] = function (/** @type {number[]} */ ...values) {
      frame.calls++;
      frame.copies = Math.max(frame.copies, name.endsWith("Instanced") ? values[values.length - 1] : 1);
      draw.apply(this, values);
    };
  }
  (function endFrame() {
    if (frame.calls > 0) drawn.push(frame);
    frame = { calls: 0, copies: 0 };
    requestAnimationFrame(endFrame);
  })();
  Object.assign(window, { drawn });
}

/** @typedef {{page: import("playwright-core").Page, devtools: import("playwright-core").CDPSession}} Tab */

/** Gives `use` a blank tab with an empty cache. Chromium draws on the CPU, so its window is small.
 * @template T @param {(tab: Tab) => Promise<T>} use @returns {Promise<T>} */
export async function withTab(use) {
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage({ viewport: { width: 300, height: 200 } });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.addInitScript(countDraws);
    return await use({ page, devtools: await page.context().newCDPSession(page) });
  } finally {
    await browser.close();
  }
}

/** Waits for three frames that draw at least so many copies of something at once.
 * @param {Tab} tab @param {number} least @returns {Promise<number>} the most draw calls that one of them took */
export async function drawCalls({ page }, least) {
  const found = await page.waitForFunction((wanted) => {
    if (document.body.dataset.state === "stopped") throw new Error(document.body.innerText);
    /** @type {{calls: number, copies: number}[]} */
    const drawn = Reflect.get(window, "drawn");
    const full = drawn.filter(({ copies }) => copies >= wanted);
    return full.length >= 3 && Math.max(...full.map(({ calls }) => calls));
  }, least);
  return Number(await found.jsonValue());
}

/** Opens a page, and counts until it draws and the network is idle.
 * @param {Tab} tab @param {string} url
 * @returns {Promise<Record<string, number>>} each file's bytes as they came, with headers, and the socket's until the first frame */
export async function bytesFetched(tab, url) {
  /** @type {Record<string, number>} */
  const bytes = { socket: 0 };
  const urls = new Map();
  tab.devtools.on("Network.requestWillBeSent", ({ requestId, request }) => urls.set(requestId, new URL(request.url)));
  tab.devtools.on("Network.loadingFinished", ({ requestId, encodedDataLength }) => {
    const { protocol, pathname } = urls.get(requestId);
    if (protocol === "http:") bytes[pathname] = (bytes[pathname] ?? 0) + encodedDataLength;
  });
  /** @param {{response: {payloadData: string}}} message */
  const countMessage = ({ response }) => (bytes.socket += Buffer.byteLength(response.payloadData, "base64"));
  tab.devtools.on("Network.webSocketFrameReceived", countMessage);
  await tab.devtools.send("Network.enable");
  await tab.page.goto(url);
  await tab.page.waitForFunction(() => document.body.dataset.state === "playing");
  tab.devtools.off("Network.webSocketFrameReceived", countMessage);
  await drawCalls(tab, 1);
  await tab.page.waitForLoadState("networkidle");
  return bytes;
}
