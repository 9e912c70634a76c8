// A PostgreSQL server for one test file or benchmark, on a socket in a folder of its own.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const NOBODY = 65534; // PostgreSQL refuses to run as root.

/** @param {string} name @returns {string} */
const program = (name) => join(execFileSync("pg_config", ["--bindir"], { encoding: "utf8" }).trim(), name);

/** It runs until `remove`. `stop` is a crash, from which `start` recovers. @param {{isDurable?: boolean}} options */
export async function startPostgres({ isDurable = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "tandem-pg-"));
  const isRoot = process.getuid?.() === 0;
  const asOwner = { cwd: folder, ...(isRoot ? { uid: NOBODY, gid: NOBODY } : {}) };
  if (isRoot) chownSync(folder, NOBODY, NOBODY);
  execFileSync(program("initdb"), ["--pgdata=data", "--username=tandem", "--auth=trust", "--no-sync", "--no-locale"], asOwner);

  const psql = program("psql");
  /** @param {string} name */
  const uriOf = (name) => `postgresql://tandem@/${name}?host=${folder}&port=5432`;
  /** @param {string} name @param {string} sql */
  const query = (name, sql) => execFileSync(psql, ["-XAtq", "-v", "ON_ERROR_STOP=1", uriOf(name), "-c", sql], { encoding: "utf8" }).trim();

  async function launch() {
    const flags = ["-D", "data", "-k", folder, "-h", "", "-p", "5432", "-c", `fsync=${isDurable}`];
    const child = spawn(program("postgres"), flags, { ...asOwner, stdio: "ignore" });
    const exited = once(child, "exit");
    while (spawnSync(psql, ["-X", uriOf("postgres"), "-c", ""]).status !== 0) {
      if (child.exitCode !== null) throw new Error("PostgreSQL did not start");
      await sleep(50);
    }
    return { child, exited };
  }

  let running = await launch();
  let databases = 0;
  const stop = () => (running.child.kill("SIGQUIT"), running.exited);
  return {
    pid: () => Number(running.child.pid),
    stop,
    start: async () => void (running = await launch()),
    remove: () => stop().then(() => rmSync(folder, { recursive: true })),
    /** A new, empty database. */
    create() {
      const name = `game${++databases}`;
      query("postgres", `CREATE DATABASE ${name}`);
      return { name, uri: uriOf(name), socket: join(folder, ".s.PGSQL.5432"), query: (/** @type {string} */ sql) => query(name, sql) };
    },
  };
}
