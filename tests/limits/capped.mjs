// Runs the program with little memory, at a limit and just past it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folderOf, PROGRAM, simulate, SPECIMENS } from "../e2e/program.mjs";
import { figureOf } from "./page.mjs";

export const GAME = join(import.meta.dirname, "../games/limits");
export const MEMORY_CAP = `--data=${2 ** 30}`;

// Copies of it then have its build.
simulate(SPECIMENS, ["--steps", 1]);

/** The cap on processor time is far above any refusal's, and ends work that has no bound. */
export function capped(args, options = {}) {
  const done = spawnSync("prlimit", [MEMORY_CAP, "--cpu=120", PROGRAM, ...args.map(String)], { encoding: "utf8", maxBuffer: 1 << 28, ...options });
  assert.equal(done.signal, null, done.stderr);
  return { ok: done.status === 0, said: done.stderr + done.stdout };
}

/** Runs one of the game's probes. */
export const probe = (name) => (count) => capped(["test", "--game", GAME, "--only", name], { env: { ...process.env, COUNT: count } });

/** Steps the first of the files as a scene. */
export function play(files, ...flags) {
  return capped(["simulate", "--game", GAME, "--scene", join(folderOf(files), Object.keys(files)[0]), "--steps", 2, "--fields", "tdRewind", ...flags]);
}

export const playEntities = (entities) => play({ "scene.json": { entities } });
export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** A folder in which one file has that size, and takes no room on the disk. */
export function withFileOf(size, name, files = {}) {
  const folder = folderOf({ [name]: "", ...files });
  truncateSync(join(folder, name), size);
  return folder;
}

/**
 * Tests a row. `attempt(figure)` must succeed, unless `isCostly` leaves that out. One `step` further it must fail, saying `cause`,
 * in which `#` stands for the figure and `# MiB` for the same in that unit.
 */
export function limit(what, attempt, cause, { isCostly = false, step = 1 } = {}) {
  test(what, async (t) => {
    const figure = figureOf(what);
    const wanted = cause.replace("# MiB", `${figure / 2 ** 20} MiB`).replace("#", figure);
    const past = await attempt(figure + step, t);
    assert.ok(!past.ok && new RegExp(`${wanted}(?!\\d)`).test(past.said), `${wanted}\nis not in\n${past.said.slice(0, 1000)}`);
    const at = isCostly ? { ok: true } : await attempt(figure, t);
    assert.ok(at.ok, at.said?.slice(0, 1000));
  });
}

export const COSTLY = { isCostly: true };
