// `create`, `add behaviour`, `add scene` and `test`. The cases share one game, in order, to spare builds.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { at, folderOf, gameWith, PROGRAM, refusal, replaceIn, sceneFile, simulate, tandem, write } from "./program.mjs";

const home = folderOf();
const game = join(home, "jeux/Île au trésor");
const inGame = { cwd: game };

/** Every file but the builds, with its bytes. */
function contentsOf(folder) {
  return readdirSync(folder, { recursive: true })
    .filter((path) => !path.includes(".tandem"))
    .sort()
    .map((path) => [path, statSync(join(folder, path), { throwIfNoEntry: false })?.isFile() && readFileSync(join(folder, path), "latin1")]);
}

/** The refusal of a command that must leave `folder` as it was. */
function harmlessRefusal(folder, args) {
  const before = contentsOf(folder);
  const message = refusal(args, { cwd: folder });
  assert.deepEqual(contentsOf(folder), before);
  return message;
}

/** Runs the program where no file may grow past 2 KiB, as if the disk filled up part of the way through. */
function withLittleSpace(folder, ...args) {
  const before = contentsOf(folder);
  const done = spawnSync("bash", ["-c", 'ulimit -f 2; exec "$@"', "bash", PROGRAM, ...args], { cwd: folder, encoding: "utf8" });
  assert.equal(done.status, 2, done.stderr);
  assert.deepEqual(contentsOf(folder), before);
  return done.stderr;
}

test("a new game builds without a warning, plays, passes its tests and lints clean", () => {
  const made = tandem(["create", "jeux/Île au trésor/", "--json"], { cwd: home });
  assert.equal(made.stderr, "");
  assert.ok(JSON.parse(made.stdout).wrote.includes(".gitignore"));
  assert.equal(JSON.parse(readFileSync(join(game, "tandem.json"), "utf8")).name, "Île au trésor");
  simulate(game, ["--keys", "w", "--until", "any(.entities[]; .wallet.coins == 3 and .transform.position[1] > 2)"]);
  const { passed, failed } = JSON.parse(tandem(["test", "--json"], inGame).stdout);
  assert.deepEqual([passed, failed], [3, 0]);
  tandem(["lint"], inGame);
});

test("an editor that reads compile_flags.txt finds every header", () => {
  const flags = readFileSync(join(game, "compile_flags.txt"), "utf8").trim().split("\n");
  const done = spawnSync("clang-19", [...flags, "-Werror", "-fsyntax-only", "tests/island_test.c"], { ...inGame, encoding: "utf8" });
  assert.equal(done.status, 0, done.stderr);
});

test("create refuses a bad name or a path that is taken, and leaves nothing when a write fails", () => {
  const folder = folderOf({ "taken/notes.txt": "mine", file: "mine" });
  symlinkSync("nowhere", join(folder, "link"));
  for (const name of ["", ".", "..", "/", ".hidden", 'a"b', "a\nb", "ends.", "new/..", "x".repeat(64)]) {
    assert.match(harmlessRefusal(folder, ["create", name]), /game's name/);
  }
  for (const name of ["taken", "file", "link"]) assert.match(harmlessRefusal(folder, ["create", name]), /already exists/);
  assert.match(harmlessRefusal(folder, ["create", "file/game"]), /Not a directory/);
  assert.match(withLittleSpace(folder, "create", "deep/down/game"), /cannot write deep\/down\/game\/.*too large/);
});

test("a behaviour is listed in a game file that its author has reworked, which keeps all its bytes", () => {
  const file = join(game, "src/game.c");
  const reworked = `\ufeff/* TD_GAME(old) { */\n${readFileSync(file, "utf8").replace(/\(b\b/g, "(all")}`.replaceAll("\n", "\r\n");
  write(file, reworked);
  chmodSync(file, 0o640);
  const added = JSON.parse(tandem(["add", "behaviour", "HUDMarker", "--system", "--json"], inGame).stdout);
  assert.deepEqual([added.name, added.wrote, added.changed], ["hudMarker", ["src/hud_marker.c", "src/hud_marker.h"], ["src/game.c"]]);
  const lines = ['#include "hud_marker.h"\r\n', "    TD_USE_PLUGIN(all, hud_marker_plugin);\r\n"];
  assert.equal(lines.reduce((text, line) => text.replace(line, ""), readFileSync(file, "utf8")), reworked);
  assert.equal(statSync(file).mode & 0o777, 0o640);

  tandem(["add", "behaviour", "switch"], inGame);
  const scene = sceneFile([
    { behaviours: { characterSpawn: {} } },
    { key: "it", behaviours: { hudMarker: { radius: 3 }, switch: { color: "#00ff00" } } },
  ]);
  const world = simulate(game, ["--scene", scene, "--steps", 3]);
  assert.equal(world.systems.rules.at(-1), "hud-marker.updateHUDMarker");
  assert.equal(at(world, "it").hudMarker.isActive, true);
});

test("a name or a file that is taken is refused, and nothing changes", () => {
  write(join(game, "src/mine.h"), "// Mine.\n");
  for (const [name, reason] of [
    ["hudMarker", /the game already has a behaviour 'hudMarker', at src\/hud_marker\.h:\d/],
    ["Spin", /the engine already has a behaviour 'spin'/],
    ["Transform", /the engine already has a trait 'transform'/],
    ["Springs", /the game already has a plugin 'springs'/],
    ["TdThing", /the engine's/],
    ["Mine", /src\/mine\.h already exists/],
    ["returning-coin", /must match .*did you mean 'ReturningCoin'/],
    ["../Out", /must match/],
    ["Ab".repeat(30), /too long/],
  ]) {
    assert.match(harmlessRefusal(game, ["add", "behaviour", name, "--system"]), reason);
  }
});

test("an addition that does not compile, or cannot be written, is undone", () => {
  replaceIn(join(game, "src/game.c"), "TD_GAME(all)", `// ${"long ".repeat(500)}\r\nenum { Clash };\r\nTD_GAME(all)`);
  assert.match(harmlessRefusal(game, ["add", "behaviour", "Clash"]), /Clash.*Nothing was changed/s);
  assert.match(withLittleSpace(game, "add", "behaviour", "Roomy"), /cannot write .*game\.c/);
});

test("a new scene, in JSON or in C, has a floor to stand on", () => {
  tandem(["add", "scene", "level-2"], inGame);
  tandem(["add", "scene", "cave", "--code"], inGame);
  for (const scene of ["level-2", "cave"]) {
    simulate(game, ["--scene", scene, "--keys", "w", "--until", "any(.entities[]; .sensors.ground and .transform.position[2] < -3)"]);
    assert.match(harmlessRefusal(game, ["add", "scene", scene]), /already has a scene/);
  }
  assert.match(harmlessRefusal(game, ["add", "scene", "../up"]), /must match/);
  assert.match(harmlessRefusal(game, ["add", "scene", "level-3", "--code"]), /named by its function/);
});

test("a game without characters gets an empty scene, and may not take a name from a plugin that it does not list", () => {
  const bare = gameWith();
  tandem(["add", "scene", "void", "--game", bare]);
  assert.ok(existsSync(join(bare, "scenes/void.json")));
  simulate(bare, ["--scene", "void", "--steps", 1]);
  assert.match(harmlessRefusal(bare, ["add", "behaviour", "Pickup"]), /belongs to the plugin 'behaviours'/);
  assert.match(harmlessRefusal(bare, ["add", "behaviour", "Spare"]), /belongs to the plugin 'unlisted'/);
});

test("each way that a test can fail is reported at its line, and the other tests still run", () => {
  rmSync(join(game, "tests"), { recursive: true });
  assert.match(refusal(["test"], inGame), /tests holds no test/);
  write(
    join(game, "tests/more/bad.c"),
    `#include <stdio.h>
#include <stdlib.h>
#include <tandem/check.h>
TD_TEST(checks) { TD_CHECK(1 > 2); }
TD_TEST(measures) { TD_CHECK_NEAR(0.25 * 2, 1, 0.1); }
TD_TEST(waits) { td_rig *rig = TD_START(.scene = "cave"); TD_WAIT_FOR(rig, false, 3); }
TD_TEST(starts) { TD_START(.scene = "caev"); }
TD_TEST(crashes) { abort(); }
TD_TEST(leaves) { exit(0); }
TD_TEST(hangs) { for (volatile int i = 0;; i = 0) {} }
TD_TEST(talks) { puts("hello"); }`,
  );
  const done = tandem(["test", "--json", "--timeout", 1], { ...inGame, status: 1 });
  const { tests } = JSON.parse(done.stdout);
  const messages = [/1 > 2 is false/, /0\.25 \* 2 is 0\.5, not within 0\.1 of 1/, /false/, /did you mean 'cave'/, /crashed/, /exit\(0\)/, /after 1 s/, /^$/];
  assert.equal(tests.length, messages.length);
  tests.forEach(({ passed, file, line, message }, i) => {
    assert.deepEqual([passed, file, line], [i === 7, "tests/more/bad.c", 4 + i]);
    assert.match(message, messages[i]);
  });
  assert.match(done.stderr, /hello/);
  assert.match(tandem(["test", "--only", "talk"], inGame).stdout, /^ok +talks .*\n1 passed, 0 failed\n$/);
  assert.match(refusal(["test", "--only", "tlaks"], inGame), /did you mean 'talks'/);
});

test("a test's room has the settings of tandem.json, unless the test states its own", () => {
  write(join(game, "tandem.json"), { name: "settings", scene: "cave", room: { sendRate: 5, interestRadius: 30, bytesPerSecond: 1000 } });
  rmSync(join(game, "tests"), { recursive: true, force: true });
  write(
    join(game, "tests/room.c"),
    `#include <tandem/check.h>
#include <tandem/transform.h>
#define ROOM(...) TD_START(.players = 1, .is_room = true, __VA_ARGS__)

// Shakes a crowd that is z metres away for 2 s, and counts how often its first is seen to move.
static int moves_seen(td_rig *rig, int count, float z) {
    td_entity crowd[200];
    int seen = 0;
    for (int i = 0; i < count; i++) crowd[i] = td_spawn(td_rig_world(rig));
    for (int tick = 0; tick < 120; tick++) {
        for (int i = 0; i < count; i++) {
            TD_SET(td_rig_world(rig), crowd[i], td_transform, .position = {tick * tick * (i + 1) % 101 / 8.0f, tick / 8.0f, z});
        }
        float before = TD_GET(td_rig_screen(rig, 1), crowd[0], td_transform).position.y;
        TD_RUN(rig, 1);
        seen += TD_GET(td_rig_screen(rig, 1), crowd[0], td_transform).position.y != before;
    }
    return seen;
}

static double bytes_for_a_crowd(td_rig *rig) {
    uint64_t before = td_rig_stats(rig, 1)->bytes_in;
    moves_seen(rig, 200, 0);
    return td_rig_stats(rig, 1)->bytes_in - before;
}

TD_TEST(send_rate) {
    TD_CHECK_NEAR(moves_seen(ROOM(), 1, 0), 10, 1);
    TD_CHECK_NEAR(moves_seen(ROOM(.send_rate = 10), 1, 0), 20, 1);
}
TD_TEST(interest_radius) {
    TD_CHECK_EQUAL(moves_seen(ROOM(), 1, 50), 0);
    TD_CHECK_NEAR(moves_seen(ROOM(.interest_radius = 100), 1, 50), 10, 1);
}
TD_TEST(bytes_per_second) {
    TD_CHECK_NEAR(bytes_for_a_crowd(ROOM()), 2000, 1000);
    TD_CHECK(bytes_for_a_crowd(ROOM(.bytes_per_second = 100000)) > 4000);
}`,
  );
  assert.match(tandem(["test"], inGame).stdout, /3 passed, 0 failed/);
});
