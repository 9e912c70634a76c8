// Drives the `tandem` program as a user does.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PROGRAM = process.env.TANDEM ?? join(ROOT, "build/bin/tandem");
export const STREET = join(ROOT, "examples/street");
export const GRAVITY = join(ROOT, "examples/gravity");
export const SPECIMENS = join(ROOT, "tests/games/specimens");

const scratch = mkdtempSync(join(tmpdir(), "tandem-test-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** A new folder that holds the files. An object is written as JSON. */
export function folderOf(files = {}) {
  const folder = mkdtempSync(join(scratch, "a folder "));
  for (const [name, content] of Object.entries(files)) write(join(folder, name), content);
  return folder;
}

export function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
}

export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

export function replaceIn(path, from, to) {
  const text = readFileSync(path, "utf8");
  assert.ok(text.includes(from), `${path} lacks ${from}`);
  write(path, text.replace(from, to));
}

/** A copy of the specimens game, with more files or other ones. It shares the original's builds. */
export function gameWith(files = {}) {
  const folder = folderOf();
  cpSync(SPECIMENS, folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) write(join(folder, name), content);
  return folder;
}

export function sceneFile(entities) {
  return join(folderOf({ "scene.json": Array.isArray(entities) ? { entities } : entities }), "scene.json");
}

/** Runs the program and expects an exit status. */
export function tandem(args, { status = 0, ...options } = {}) {
  const done = spawnSync(PROGRAM, args.map(String), { encoding: "utf8", maxBuffer: 1 << 28, timeout: 300_000, ...options });
  assert.equal(done.status, status, `tandem ${args.join(" ")}\n${done.signal ?? ""}${done.stderr}`);
  return done;
}

/** What `simulate --json` prints. */
export function simulate(game, flags = [], options = {}) {
  return JSON.parse(tandem(["simulate", "--game", game, "--json", ...flags], options).stdout);
}

/** The message with which the program refuses, having printed nothing else. */
export function refusal(args, options = {}) {
  const done = tandem(args, { ...options, status: 2 });
  assert.equal(done.stdout, "");
  return done.stderr;
}

export function at(world, place) {
  return Object.values(world.entities).find((entity) => entity.place?.path === place);
}

export function characterOf(world, player = 1) {
  return Object.values(world.entities).find((entity) => entity.character?.player === player);
}

export const GROUND = [
  { key: "floor", position: [0, -0.5, 0], collider: { shape: "box", size: [100, 1, 100] } },
  { key: "start", behaviours: { characterSpawn: {} } },
];

export const BALLS = [0, 1, 2].map((i) => ({
  position: [0.1 * i, 1 + i, -3],
  collider: { shape: "sphere", kind: "dynamic" },
}));
