// Servers and clients that run beside a measurement, and what they cost.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { rounded } from "./measure.mjs";

export const PROGRAM = "build/bin/tandem";
export const NODE_22 = process.env.COLYSEUS_NODE ?? process.execPath;

/** @param {(string | number)[]} command */
export function start(command) {
  const [program, ...words] = command.map(String);
  const child = spawn(program, words, { stdio: ["ignore", "pipe", "inherit"], env: { ...process.env, NODE_ENV: "production" } });
  const closed = once(child, "close");
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    pid: Number(child.pid),
    /** @returns {Promise<string>} */
    async nextLine() {
      const { done, value } = await lines.next();
      if (done) throw new Error(`${command.join(" ")} ended early`);
      return value;
    },
    async stop() {
      child.kill();
      await closed;
    },
  };
}

/** Milliseconds that all of a process's threads have run, in the kernel too. @param {number} pid @returns {number} */
export function cpuOf(pid) {
  const times = readdirSync(`/proc/${pid}/task`).map((task) => readFileSync(`/proc/${pid}/task/${task}/schedstat`, "utf8"));
  return times.reduce((sum, text) => sum + parseFloat(text) / 1e6, 0);
}

/** Waits, and gives the milliseconds a second that a process ran meanwhile. @param {number} pid @param {number} ms @returns {Promise<number>} */
export async function loadOver(pid, ms) {
  const [cpu, at] = [cpuOf(pid), performance.now()];
  await sleep(ms);
  return ((cpuOf(pid) - cpu) * 1000) / (performance.now() - at);
}

/** @param {number | undefined} pid @param {RegExp} line of its status @returns {number} NaN once it has ended */
function mibOf(pid, line) {
  return Number(line.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

/** @param {number} pid @returns {number} */
export function residentMib(pid) {
  return mibOf(pid, /VmRSS:\s*(\d+)/);
}

/** @param {number | undefined} pid @returns {number} the most that a process has had resident, or 0 once it has ended */
export function peakMib(pid) {
  return rounded(mibOf(pid, /VmHWM:\s*(\d+)/) || 0);
}

/** @param {string} url @returns {Promise<Record<string, number>>} each sample, by its name after "tandem_" */
export async function metricsOf(url) {
  const text = await (await fetch(`${url}metrics`)).text();
  return Object.fromEntries([...text.matchAll(/^tandem_(\S+) (\S+)$/gm)].map(([, name, value]) => [name, Number(value)]));
}
