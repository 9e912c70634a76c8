// A machine on which the checkout is gone. Each command runs in a mount namespace of its own, which needs no privilege.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { folderOf } from "../e2e/program.mjs";
import { ROOT } from "../structure/project.mjs";

export const CACHE = process.env.TANDEM_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "tandem");

const MOUNTS = `set -e
while [ "$1" != -- ]; do
  case $1 in
    hide) /bin/mount -t tmpfs -o ro none "$2" ;;
    protect) /bin/mount --bind "$2" "$2"; /bin/mount -o remount,bind,ro "$2" ;;
  esac
  shift 2
done
shift
exec "$@"`;

/** What the command prints. It must succeed. */
export async function run(words, options = {}) {
  try {
    return (await promisify(execFile)(words[0], words.slice(1).map(String), { maxBuffer: 1 << 28, ...options })).stdout;
  } catch (error) {
    throw Object.assign(error, { message: `${error.message}\n${error.stdout}` });
  }
}

/** A folder for the PATH, with Node and the system's programs but for Rust's and npm. */
function programsWithoutRust() {
  const folder = folderOf();
  for (const name of readdirSync("/usr/bin").filter((name) => !/^(rust|cargo|node$|np[mx]$)/.test(name))) {
    symlinkSync(join("/usr/bin", name), join(folder, name));
  }
  symlinkSync(process.execPath, join(folder, "node"));
  return folder;
}

export class Outside {
  /** `readOnly` folders refuse writes even from root. Without `env` there is no Rust either, on the path or off it. */
  constructor({ readOnly = [], env } = {}) {
    const rust = [".cargo", ".rustup"].map((name) => join(homedir(), name)).concat(["rust", "rapier", "wasmtime"].map((name) => join(CACHE, name)));
    const hidden = [ROOT, ...(env ? [] : rust.filter(existsSync))];
    const mounts = [...hidden.flatMap((folder) => ["hide", folder]), ...readOnly.flatMap((folder) => ["protect", folder])];
    this.before = ["/usr/bin/unshare", "--map-root-user", "--mount", "/bin/sh", "-c", MOUNTS, "sh", ...mounts, "--"];
    this.home = folderOf();
    this.env = env ?? { PATH: programsWithoutRust(), HOME: this.home };
  }

  run(words, env = {}) {
    return run([...this.before, ...words], { cwd: this.home, env: { ...this.env, ...env } });
  }

  /** Runs a server until the test ends. It is what ../e2e/sockets.mjs takes. */
  async serve(t, words, env = {}) {
    const child = spawn(this.before[0], [...this.before.slice(1), ...words, "--port", "0"], { cwd: this.home, env: { ...this.env, ...env } });
    const [exited, log, sockets] = [once(child, "close"), child.stderr.setEncoding("utf8").toArray(), []];
    t.after(async () => {
      for (const socket of sockets) socket.destroy();
      child.kill();
      assert.equal((await exited)[0], 0, (await log).join(""));
    });
    for await (const line of createInterface(child.stdout)) {
      child.stdout.resume();
      return { link: line.match(/http\S+/)[0], port: line.match(/:(\d+)/)[1], sockets };
    }
    throw new Error(`${words.join(" ")} printed no URL\n${(await log).join("")}`);
  }
}
