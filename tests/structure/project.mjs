// Reading and compiling the project's own files.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "../..");

/** The text of each file under `folders` whose path matches, by its path from the root. */
export function readFiles(folders, pattern) {
  const paths = folders
    .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => pattern.test(path) && !path.includes("/.tandem/"));
  return new Map(paths.sort().map((path) => [path, readFileSync(join(ROOT, path), "utf8")]));
}

/** The compiler's complaints about `source`, which sees only the public headers. Empty if it compiles. */
export function complaintsOf(command, source) {
  const [compiler, ...flags] = command;
  const strict = ["-Wall", "-Wextra", "-Wshadow", "-Werror", "-fsyntax-only", "-Iinclude", "-Isdk/c"];
  const run = spawnSync(compiler, [...strict, ...flags, "-"], { cwd: ROOT, input: source, encoding: "utf8" });
  if (run.error) throw run.error;
  return run.status === 0 ? "" : run.stderr || `${compiler} failed`;
}
