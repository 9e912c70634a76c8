// Runs a game's WebAssembly module for `tandem --wasm`: node runner.mjs MODULE
// It passes requests from a socket to the module and answers back, each after its length as a u32.
// src/web/runner.h says what they hold.
import { readFileSync, readSync, writeSync } from "node:fs";
import { WASI } from "node:wasi";

const SOCKET = 3;
const LENGTH_BYTES = 4;

/**
 * @typedef {object} Engine
 * @property {WebAssembly.Memory} memory
 * @property {() => number} runner_create
 * @property {(size: number) => number} runner_reserve
 * @property {(runner: number, request: number, size: number) => number} runner_answer
 */

/**
 * Fills `bytes` from the socket.
 * @param {Uint8Array} bytes
 * @returns {boolean} false once the program has closed its end
 */
function receive(bytes) {
  for (let done = 0; done < bytes.length; ) {
    const count = readSync(SOCKET, bytes, done, bytes.length - done, null);
    if (count === 0) return false;
    done += count;
  }
  return true;
}

/** @param {Uint8Array} bytes @returns {void} */
function send(bytes) {
  for (let done = 0; done < bytes.length; ) done += writeSync(SOCKET, bytes, done);
}

/**
 * @param {number} pointer as the module returned it, which past 2 GiB reads as negative
 * @returns {number}
 */
function addressOf(pointer) {
  if (pointer === 0) throw new Error("the module ran out of memory");
  return pointer >>> 0;
}

/** @param {string} path @returns {Engine} */
function load(path) {
  const wasi = new WASI({ version: "preview1" });
  const module = new WebAssembly.Module(readFileSync(path));
  const instance = new WebAssembly.Instance(module, { wasi_snapshot_preview1: wasi.wasiImport });
  wasi.initialize(instance);
  return /** @type {Engine} */ (/** @type {unknown} */ (instance.exports));
}

/** @param {Engine} engine @returns {void} */
function serve(engine) {
  const runner = addressOf(engine.runner_create());
  const length = Buffer.alloc(LENGTH_BYTES);
  while (receive(length)) {
    const size = length.readUInt32LE();
    const request = addressOf(engine.runner_reserve(size));
    if (!receive(new Uint8Array(engine.memory.buffer, request, size))) return;
    const answer = addressOf(engine.runner_answer(runner, request, size));
    const answerSize = new DataView(engine.memory.buffer).getUint32(answer, true);
    send(new Uint8Array(engine.memory.buffer, answer, LENGTH_BYTES + answerSize));
  }
}

try {
  serve(load(process.argv[2] ?? ""));
} catch (error) {
  console.error(`tandem: in WebAssembly: ${String(error)}`);
  process.exitCode = 1;
}
