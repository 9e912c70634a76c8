// A project that takes Tandem with FetchContent, from a repository that holds the working tree as it is now.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { folderOf, write } from "../e2e/program.mjs";
import { ROOT } from "../structure/project.mjs";
import { Outside, run } from "./outside.mjs";
import { CONSUMER, makeAndPlay, runConsumers } from "./uses.mjs";

async function publish() {
  const repository = folderOf();
  const git = (...words) => run(["git", `--git-dir=${repository}`, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgSign=false", ...words], { cwd: ROOT });
  await git("init", "--quiet", "--bare", "--initial-branch=main");
  await git("--work-tree=.", "add", "--all");
  await git("--work-tree=.", "commit", "--quiet", "--no-verify", "--message=Tandem");
  return repository;
}

test("FetchContent", async (t) => {
  const machine = new Outside({ env: { ...process.env, npm_config_prefer_offline: "true" } });
  const [source, built, sample] = ["consumer", "built", "my game"].map((name) => join(folderOf(), name));
  cpSync(CONSUMER, source, { recursive: true });
  cpSync(join(ROOT, "templates/game"), sample, { recursive: true });
  const repository = await publish();
  const settings = [`-DTANDEM_URL=${pathToFileURL(repository)}`, `-DGAME=${sample}`, "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_C_FLAGS_DEBUG=-O0"];
  write(join(built, ".cmake/api/v1/query/codemodel-v2"), "");
  await machine.run(["cmake", "-G", "Ninja", "-S", source, "-B", built, ...settings, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]);
  rmSync(repository, { recursive: true });

  await t.test("of its flags, only the one that the bits depend on reaches the project, and no warning is an error", () => {
    const commands = JSON.parse(readFileSync(join(built, "compile_commands.json"), "utf8"));
    assert.deepEqual(commands.find(({ file }) => file.endsWith("/embed.c")).command.match(/ -[fWD]\S+/g), [" -ffp-contract=off"]);
    assert.deepEqual(commands.filter(({ command }) => command.includes("-Werror")), []);
  });

  await t.test("it brings no test, nothing to install, and no target or setting that is not named for it", async () => {
    const replies = join(built, ".cmake/api/v1/reply");
    const model = readdirSync(replies).find((name) => name.startsWith("codemodel"));
    const [{ targets, directories }] = JSON.parse(readFileSync(join(replies, model), "utf8")).configurations;
    const names = targets.filter(({ directoryIndex }) => directoryIndex > 0).map(({ name }) => name);
    assert.ok(names.includes("tandem_engine"));
    assert.deepEqual(names.filter((name) => !/^tandem(_|$)/.test(name)), []);
    assert.deepEqual(directories.filter(({ hasInstallRule }) => hasInstallRule), []);
    assert.match(await machine.run(["ctest", "--test-dir", built, "--show-only"]), /Total Tests: 0/);
    const cache = readFileSync(join(built, "CMakeCache.txt"), "utf8").match(/^\w+(?=:)/gm);
    assert.deepEqual(cache.filter((name) => !/tandem|cmake|pkg_?config|^(FETCHCONTENT|FIND_PACKAGE|GIT|Consumer)_|^(GAME|prefix_result)$/i.test(name)), []);
  });

  await machine.run(["cmake", "--build", built, "--parallel", availableParallelism()]);
  const program = readFileSync(join(built, "program.txt"), "utf8");
  await runConsumers(t, machine, built, program, await makeAndPlay(t, machine, program));
});
