// A virtual X screen, with a keyboard to press and pixels to read.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { folderOf } from "./program.mjs";

/** The pixels of an X window dump at 32 bits each: a header of big-endian words, a colour map, and rows of blue, green, red. */
function parseDump(dump) {
  const word = (index) => dump.readUInt32BE(4 * index);
  const [start, width, height, rowBytes] = [word(0) + 12 * word(19), word(4), word(5), word(12)];
  const at = (x, y) => {
    const [blue, green, red] = dump.subarray(start + y * rowBytes + 4 * x, start + y * rowBytes + 4 * x + 3);
    return { x, y, red, green, blue };
  };
  return { width, height, pixels: Array.from({ length: width * height }, (_, i) => at(i % width, Math.floor(i / width))) };
}

/** Runs Xvfb on a free display until the test ends. */
export async function openScreen(t, { width, height }) {
  const folder = folderOf();
  const flags = ["-displayfd", "1", "-screen", "0", `${width}x${height}x24`, "-fbdir", folder, "-nolisten", "tcp", "-noreset"];
  const server = spawn("Xvfb", flags, { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(server, "exit");
  t.after(() => (server.kill(), exited));
  for await (const display of createInterface(server.stdout)) {
    const env = { ...process.env, DISPLAY: `:${display}` };
    return {
      env,
      xdotool: async (...words) => (await promisify(execFile)("xdotool", words.map(String), { env, timeout: 120_000 })).stdout.trim(),
      look: () => parseDump(readFileSync(join(folder, "Xvfb_screen0"))),
    };
  }
  throw new Error("Xvfb did not start");
}
