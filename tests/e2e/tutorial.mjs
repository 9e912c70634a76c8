// Follows docs/tutorial.md as its reader would, from the page's own text.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { folderOf, PROGRAM, replaceIn, write } from "./program.mjs";

const PAGE = readFileSync(new URL("../../docs/tutorial.md", import.meta.url), "utf8");

export class Reader {
  folder = folderOf();
  /** What each command printed, by its name. */
  printed = {};

  /** Does all that a numbered section says. Returns the words of its command that starts a server, for the caller to run. */
  follow(number) {
    const section = PAGE.split(/^## /m).find((text) => text.startsWith(`${number}. `));
    let server;
    for (const [, language, text] of section.matchAll(/^```(\w+)\n(.*?)^```/gms)) {
      if (language === "c") write(join(this.folder, /^\/\/ (\S+)/.exec(text)[1]), text);
      if (language === "json") replaceIn(join(this.folder, "scenes/island.json"), '"entities": [\n', `"entities": [\n${text}`);
      for (const line of language === "sh" ? text.trim().split("\n") : []) server = this.#type(line) ?? server;
    }
    return server;
  }

  #type(line) {
    const [program, ...words] = line.split(" ");
    if (["dev", "serve"].includes(words[0])) return words;
    if (program === "cd") {
      this.folder = join(this.folder, words[0]);
      return undefined;
    }
    const env = { ...process.env, PATH: dirname(PROGRAM) + delimiter + process.env.PATH };
    const { status, stdout, stderr } = spawnSync("sh", ["-c", line], { cwd: this.folder, env, encoding: "utf8" });
    assert.deepEqual({ line, status, stderr }, { line, status: 0, stderr: "" }, `${line}\n${stdout}${stderr}`);
    this.printed[words[0]] = stdout;
    return undefined;
  }
}
