// The system's Chromium, headless, driven over its debugging pipe so that no package is needed.
import { spawn } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

// It draws on the CPU, so the picture is the same with any graphics card or none.
const FLAGS = [
  "--headless",
  "--remote-debugging-pipe",
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  "--no-first-run",
  "--no-proxy-server",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-dev-shm-usage",
  "--disable-extensions",
  "--password-store=basic",
  "--force-color-profile=srgb",
  "--mute-audio",
];

/** @returns {string} */
function findProgram() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = process.env.CHROMIUM || NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (found) return found;
  throw new Error(`a screenshot needs Chromium, and none of ${NAMES.join(", ")} is on the PATH; install one, or set CHROMIUM to its path`);
}

export class Chromium {
  /** @type {Map<number, (answer: {result?: any, error?: {message: string}}) => void>} */
  #waiting = new Map();
  #lastId = 0;
  #profile;
  #process;
  /** Resolves when it has gone, with what to say if that was too soon. @type {Promise<string>} */
  #ended;

  constructor() {
    const program = findProgram();
    this.#profile = mkdtempSync(join(tmpdir(), "tandem-chromium-"));
    // It refuses to start as root with its sandbox.
    const flags = [...FLAGS, `--user-data-dir=${this.#profile}`, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
    this.#process = spawn(program, flags, { stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"] });
    let said = "";
    this.#process.stderr?.on("data", (text) => (said = (said + text).slice(-300)));
    this.#ended = new Promise((resolve) => {
      this.#process.on("error", (error) => resolve(`cannot run ${program}: ${error.message}`));
      this.#process.on("close", () => resolve(`${program} stopped before the picture was taken\n${said}`.trim()));
    });
    // A broken pipe shows as its ending.
    for (const pipe of this.#process.stdio) pipe?.on("error", () => undefined);
    this.#listen(/** @type {import("node:stream").Readable} */ (this.#process.stdio[4]));
  }

  /**
   * Calls a method of the DevTools protocol: the browser's, or with `sessionId` a page's.
   * @param {string} method @param {object} params @param {string} [sessionId] @returns {Promise<any>}
   */
  async call(method, params = {}, sessionId = undefined) {
    const id = ++this.#lastId;
    const answered = new Promise((resolve) => this.#waiting.set(id, resolve));
    /** @type {import("node:stream").Writable} */ (this.#process.stdio[3]).write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const { result, error } = await Promise.race([answered, this.#ended.then((message) => ({ error: { message } }))]);
    if (error) throw new Error(error.message);
    return result;
  }

  /** @returns {Promise<void>} */
  async close() {
    this.#process.kill();
    await this.#ended;
    rmSync(this.#profile, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Each message is JSON, and ends with a zero. @param {import("node:stream").Readable} pipe @returns {void} */
  #listen(pipe) {
    let unfinished = "";
    pipe.setEncoding("utf8").on("data", (/** @type {string} */ text) => {
      const messages = text.split("\0");
      messages[0] = unfinished + messages[0];
      unfinished = messages.pop() ?? "";
      for (const message of messages.map((json) => JSON.parse(json))) this.#waiting.get(message.id)?.(message);
    });
  }
}
