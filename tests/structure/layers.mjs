// The rule on the direction of includes: a file includes only its own layer and those before it.
import { posix } from "node:path";

const LAYERS = ["base", "schema", "world", "step", "scene", "physics", "saves", "net", "plugins", "umbrella", "web", "files", "mods", "storage", "room", "client", "dev", "cli"];

const PUBLIC_HEADERS = {
  base: ["base.h", "math.h"],
  schema: ["trait.h", "detail/access.h", "detail/declare.h", "detail/each.h", "detail/storage.h"],
  world: ["world.h", "query.h", "snapshot.h", "spatial.h", "transform.h", "detail/walk.h"],
  step: ["admission.h", "game.h", "step.h", "event.h", "player.h", "authority.h", "interest.h", "prediction.h", "replay.h", "saves.h", "detail/game.h"],
  scene: ["scene.h", "view.h", "draw.h", "effects.h", "camera.h", "controls.h", "content.h"],
  physics: ["physics.h", "casts.h", "contacts.h", "moves.h", "rewind.h"],
  net: ["net.h", "testing.h", "check.h"],
  plugins: ["plugins/"],
  umbrella: ["tandem.h"],
  client: ["client.h"],
};

/** @param {string} path from the project's root @returns {string | undefined} */
function layerOf(path) {
  const [top, second] = path.split("/");
  if (top === "include") {
    return LAYERS.find((layer) => PUBLIC_HEADERS[layer]?.some((name) => path.startsWith(`include/tandem/${name}`)));
  }
  if (top === "src") return LAYERS.find((layer) => layer === second);
  // Plugins and games may use the whole public API but the client, which no page has.
  return path.startsWith("examples/street-sdl/") ? "client" : "umbrella";
}

/** The folder of the plugin or example that holds a file. @param {string} path @returns {string} */
function ownerOf(path) {
  return path.split("/", 2).join("/");
}

/**
 * What is wrong with `from` including `to`, if anything.
 * @param {string} from @param {string} to @returns {string | undefined}
 */
function faultOf(from, to) {
  if (!to.startsWith("include/")) {
    if (from.startsWith("include/")) return "a public header includes only public headers";
    if (ownerOf(from) === ownerOf(to)) return undefined;
    if (!from.startsWith("src/")) return "plugins and examples include only public headers";
    if (!to.startsWith("src/")) return "that header is private to its folder";
  }
  const [own, other] = [layerOf(from), layerOf(to)];
  if (own && other && LAYERS.indexOf(other) > LAYERS.indexOf(own)) return `${own} comes before ${other}`;
  return undefined;
}

/**
 * Every include that breaks the rule, and every file that belongs to no layer.
 * @param {Map<string, string>} files the text of each C file, by its path from the project's root
 * @returns {string[]}
 */
export function findViolations(files) {
  const violations = [];
  for (const [path, text] of files) {
    if (!layerOf(path)) violations.push(`${path}: belongs to no layer; list it in tests/structure/layers.mjs`);
    text.split("\n").forEach((line, index) => {
      const [, opening, name] = /^\s*#\s*include\s*([<"])([^>"]+)/.exec(line) ?? [];
      if (!name) return;
      const folders = opening === '"' ? [posix.dirname(path), "include", "src"] : ["include", "src"];
      const target = folders.map((folder) => posix.join(folder, name)).find((file) => files.has(file));
      const fault = target && faultOf(path, target);
      if (fault) violations.push(`${path}:${index + 1}: includes ${target}, but ${fault}`);
    });
  }
  return violations;
}
