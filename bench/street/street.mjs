// What the rows that run the street share.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { PROGRAM } from "../processes.mjs";

export const STREET = "examples/street";
export const COPY = "build/bench/edited-street";
export const SITE = "build/bench/site";
/** A scene of ten streets side by side. */
export const TEN_STREETS = "bench/street/ten.json";

/** @param {string} file @param {RegExp} pattern @param {string} replacement */
function editCopy(file, pattern, replacement) {
  const source = readFileSync(`${STREET}/${file}`, "utf8");
  if (!pattern.test(source)) throw new Error(`the street's ${file} no longer has ${pattern}`);
  writeFileSync(`${COPY}/${file}`, source.replace(pattern, replacement));
}

/** Copies the street's sources and assets, and keeps what was built of an earlier copy.
 * @param {number} times @returns {string[]} the flags that play that many streets of the copy */
export function copyStreet(times) {
  cpSync(STREET, COPY, { recursive: true, filter: (path) => !/\/(\.tandem|dist|kit)$/.test(path) });
  if (times === 1) return ["--game", COPY];
  // A scene may have one round, so the ten share theirs. A track's points are the world's, so ten lifts would meet in one place.
  editCopy("src/game.c", /TD_USE\(s, td_round,.*/, "");
  editCopy("src/playground.c", /TD_USE\(s, td_track_mover,[^;]*;/, "TD_USE(s, td_bob);");
  return ["--game", COPY, "--scene", TEN_STREETS];
}

/** Builds the street's SITE for a scene. @param {string} scene @returns {{scene: string, content: Buffer}} as the page gets them */
export function bake(scene) {
  execFileSync(PROGRAM, ["build", "--game", STREET, "--scene", scene, "--out", SITE], { stdio: ["ignore", "ignore", "inherit"] });
  return { scene: JSON.parse(readFileSync(`${SITE}/game.json`, "utf8")).alone.scene, content: readFileSync(`${SITE}/game.content`) };
}

/** @typedef {{url: string, pid?: number, hears: (pattern: RegExp) => Promise<void>}} Server
 * `hears` waits for a line of its standard error, after the last one that was waited for. */

/** Runs `tandem serve` or `tandem dev` on a free port of loopback, for as long as `use` takes.
 * @template T @param {string[]} words @param {(server: Server) => Promise<T>} use @returns {Promise<T>} */
export async function withServer(words, use) {
  const server = spawn(PROGRAM, [...words, "--port", "0"]);
  const exited = once(server, "exit");
  const log = createInterface(server.stderr)[Symbol.asyncIterator]();
  /** @param {RegExp} pattern */
  async function hears(pattern) {
    let said = "";
    for (let line = await log.next(); !line.done; line = await log.next()) {
      if (pattern.test(line.value)) return;
      said += `${line.value}\n`;
      if (line.value.includes("the last good build runs on")) break;
    }
    throw new Error(`tandem ${words[0]} never said ${pattern}\n${said}`);
  }
  try {
    const { value } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
    const url = /http\S+/.exec(value)?.[0];
    if (!url) await hears(/http/);
    return await use({ url: String(url), pid: server.pid, hears });
  } finally {
    server.kill();
    await exited;
  }
}
