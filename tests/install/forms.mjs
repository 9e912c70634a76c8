// Each way to install Tandem. A form puts it in a new folder, and returns the prefix.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { folderOf } from "../e2e/program.mjs";
import { ROOT } from "../structure/project.mjs";
import { run } from "./outside.mjs";

export function packageFile(ending) {
  const folder = join(ROOT, "build/packages");
  const name = existsSync(folder) && readdirSync(folder).find((file) => file.endsWith(ending));
  assert.ok(name, `${folder} holds no ${ending}; run \`make package\``);
  return join(folder, name);
}

export const FORMS = {
  async "cmake --install"(prefix = folderOf()) {
    await run(["cmake", "--install", join(ROOT, "build"), "--prefix", prefix]);
    return prefix;
  },
  async "the tarball"(prefix = folderOf()) {
    await run(["tar", "--extract", "--strip-components=1", "--no-same-owner", "--file", packageFile(".tar.gz"), "--directory", prefix]);
    return prefix;
  },
  async "the .deb"(root = folderOf()) {
    await run(["dpkg-deb", "--extract", packageFile(".deb"), root]);
    return join(root, "usr");
  },
};
