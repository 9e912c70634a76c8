// Opening a served game in Chromium, and looking at what it draws.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { PNG } from "pngjs";
import { PROGRAM } from "./program.mjs";

export { launchBrowser } from "./launch.mjs";

// Chromium draws on the CPU here, so windows are small and patience is long.
const WINDOW = { width: 300, height: 200 };
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120_000);

/** Runs `tandem serve` or `tandem dev` on a free port until the test ends, or until `stop`. */
export async function startServer(t, command, game, ...flags) {
  const server = spawn(PROGRAM, [command, "--game", game, ...(flags.includes("--port") ? [] : ["--port", "0"]), ...flags]);
  const exited = once(server, "exit");
  const stop = () => (server.kill(), exited);
  t.after(stop);
  let complaints = "";
  server.stderr.on("data", (text) => (complaints += text));
  for await (const line of createInterface(server.stdout)) return { url: /http\S+/.exec(line)[0], stop };
  throw new Error(`tandem ${command} printed no URL\n${complaints}`);
}

export const serve = (t, game, ...flags) => startServer(t, "serve", game, ...flags);

/** Runs in the page. three.js announces its scenes and renderers to this hook, so the page needs none for tests. */
function installProbe() {
  const made = [];
  window.__THREE_DEVTOOLS__ = new EventTarget();
  window.__THREE_DEVTOOLS__.addEventListener("observe", (event) => made.push(event.detail));
  const scene = () => made.find((object) => object.isScene && object.getObjectByName("stage"));

  window.probe = {
    renderer: () => made.find((object) => object.isWebGLRenderer),
    /** The objects in the scene whose property has that value. */
    all: (property, value = true) => scene()?.getObjectsByProperty(property, value) ?? [],
    named: (name) => scene()?.getObjectByName(name),
    camera: () => window.probe.all("isPerspectiveCamera")[0],
    positionOf: (object) => object.getWorldPosition(object.position.clone()),
  };
}

/** Runs in the page. Multisampling on the CPU takes most of a frame. */
function forgoAntialiasing() {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, options) {
    return getContext.call(this, kind, { ...options, antialias: false });
  };
}

/**
 * Opens `url` as a new player, until the test ends. `prepare` may set routes on the page before it loads.
 * The page gains `requested`, every URL that it asked for, and `logged`, every line of its console.
 */
export async function openPage(t, browser, url, { prepare, viewport = WINDOW, isSmooth = false } = {}) {
  const page = Object.assign(await browser.newPage({ viewport }), { requested: [], logged: [] });
  t.after(() => page.close());
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("request", (request) => page.requested.push(request.url()));
  page.on("websocket", (socket) => page.requested.push(socket.url()));
  // Chromium only warns of a draw that WebGL refused.
  page.on("console", (message) => page.logged.push(`${message.text().includes("GL_INVALID") ? "error" : message.type()}: ${message.text()}`));
  page.on("pageerror", (error) => page.logged.push(`error: ${error.message}`));
  await page.addInitScript(installProbe);
  if (!isSmooth) await page.addInitScript(forgoAntialiasing);
  await prepare?.(page);
  await page.goto(url);
  return page;
}

/** Waits until the curtain has lifted and the models are in the scene. Throws what the page says if it stops. */
export async function untilDrawn(page, ...models) {
  await page.waitForFunction((names) => {
    const curtain = document.getElementById("curtain");
    if (document.body.dataset.state === "stopped") throw new Error(curtain.innerText);
    return getComputedStyle(curtain).visibility === "hidden" && names.every(window.probe.named);
  }, models);
}

/** What the page says once it has stopped. */
export async function stopReasonOf(page) {
  await page.getByRole("button", { name: /again$/ }).waitFor();
  return page.getByRole("status").innerText();
}

export const heldOnGpu = (page) => page.evaluate(() => window.probe.renderer().info.memory);

/** The colours that the player sees where points of the world are drawn. */
export async function colorsAt(page, points) {
  const places = await page.evaluate((all) => {
    const camera = window.probe.camera();
    return all.map((point) => camera.position.clone().copy(point).project(camera));
  }, points);
  const { width, height, data } = PNG.sync.read(await page.screenshot({ style: "#controls, #hud { display: none !important }" }));
  return places.map(({ x, y }) => {
    if (Math.max(Math.abs(x), Math.abs(y)) >= 1) throw new Error(`${x}, ${y} is off the screen`);
    const [red, green, blue] = data.subarray(4 * (Math.floor(((1 - y) * height) / 2) * width + Math.floor(((1 + x) * width) / 2)));
    return { red, green, blue };
  });
}
