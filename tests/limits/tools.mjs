// The command line, settings, and the files of mods.
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { folderOf, gameWith, SPECIMENS } from "../e2e/program.mjs";
import { capped, COSTLY, limit, times, withFileOf } from "./capped.mjs";

const simulate = (game, ...flags) => capped(["simulate", "--game", game, "--steps", 1, ...flags]);
const withSettings = (more, files) => simulate(gameWith({ "tandem.json": { name: "set", scene: "row", ...more }, ...files }));
const setting = (name) => (n) => withSettings({ room: { [name]: n } });

limit("a C source or header", (n) => {
  const game = gameWith({ "src/huge.h": "" });
  truncateSync(join(game, "src/huge.h"), n);
  return simulate(game);
}, "huge.h is larger than the limit of # MiB", COSTLY);
limit("a recording to play or watch", (n) => capped(["replay", join(withFileOf(n, "long"), "long"), "--game", SPECIMENS]), "limit of # MiB", COSTLY);
limit("uses of one flag, such as `--keys`", (n) => simulate(SPECIMENS, ...times(n, () => "--keys=w")), "at most # times");
limit("a side of a screenshot", (n) => capped(["screenshot", "--game", SPECIMENS, "--size", `${n}x1`]), "--size.* #", COSTLY);

limit("`maxPlayers`", setting("maxPlayers"), "range of 1 to #");
limit("`maxRooms`", setting("maxRooms"), "range of 1 to #");
limit("`maxSockets`", setting("maxSockets"), "range of 1 to #");
limit("`threads`", setting("threads"), "range of 0 to #");

const lease = (n) => capped(["serve", "--lease-seconds", n]);
limit("`--lease-seconds`", lease, "--lease-seconds.* to #", COSTLY);
limit("the shortest `--lease-seconds`", lease, "--lease-seconds.* from #", { ...COSTLY, step: -1 });

const mint = (key, ...flags) => capped(["token", "--key", join(folderOf({ key }), "key"), "--id", "a", ...flags]);
limit("a token key", (n) => mint(`\uFEFF${"k".repeat(n)}\r\n`), "may have at most #");
limit("the shortest token key", (n) => mint(`\uFEFF${"k".repeat(n)}\r\n`), "needs at least #", { step: -1 });

// A manifest is read whether or not its component can run.
const manifestOf = (more) => JSON.stringify({ name: "big", ...more });
function runMod(folder) {
  const { said } = simulate(SPECIMENS, "--mod", folder);
  return { ok: said.includes("the mod 'big' was stopped"), said };
}
const withManifest = (text) => runMod(folderOf({ "mod.json": text, "mod.wasm": "none" }));
const withArchetypes = (archetypes) => withManifest(manifestOf({ archetypes }));
const nest = (depth) => (depth > 1 ? { children: [nest(depth - 1)] } : {});

limit("mods in a room", (n) => {
  const names = times(n, (i) => `m${i}`);
  const files = names.flatMap((name) => [[`${name}/mod.json`, { name }], [`${name}/mod.wasm`, "none"]]);
  const { said } = withSettings({ mods: Object.fromEntries(names.map((name) => [name, name])) }, Object.fromEntries(files));
  return { ok: said.includes(`the mod '${names.at(-1)}' was stopped`), said };
}, "at most # mods");
limit("names in each list of `modding`", (n) => withSettings({ modding: { prefabs: times(n, () => "crate") } }), "at most # items");
limit("`mod.json`", (n) => withManifest(manifestOf().padEnd(n)), "mod.json is larger than the limit of # MiB");
limit("`mod.wasm`", (n) => runMod(withFileOf(n, "mod.wasm", { "mod.json": manifestOf() })), "mod.wasm is larger than the limit of # MiB");
limit("a mod's archetypes", (n) => withArchetypes(Object.fromEntries(times(n, (i) => [`a${i}`, {}]))), "at most # archetypes");
limit("entities in an archetype", (n) => withArchetypes({ crowd: { children: times(n - 1, () => ({})) } }), "at most # entities");
limit("an archetype's depth", (n) => withArchetypes({ tower: nest(n) }), " # deep");
limit("a mod's text", (n) => withArchetypes({ sign: { label: { text: "a".repeat(n) } } }), "at most # bytes");
