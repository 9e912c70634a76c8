// Writes the notices of the third-party code in a package: node notices.mjs OUTPUT XXHASH_HEADER
// It reads them from the crates and the npm packages that were built, so that they follow the lock files.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** @typedef {{name: string, texts: string[]}} Work */

/** @param {string} path @returns {string} */
const read = (path) => readFileSync(path, "utf8").replaceAll("\r\n", "\n").trim();

/** @param {string} name @param {string} licence @param {string} folder @returns {Work} */
function workIn(name, licence, folder) {
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|copyright|notice)/i.test(entry.name))
    .map((entry) => read(join(folder, entry.name)));
  // Any other licence asks for a copyright line, which only the work's own files can give.
  if (!texts.length && (!licence.includes("Apache-2.0") || licence.includes(" AND "))) {
    throw new Error(`${name} is under ${licence}, and ${folder} has no licence file`);
  }
  return { name: `${name} (${licence})`, texts: texts.length ? texts : ["See Apache-2.0.txt, and LLVM-exception.txt where it is named."] };
}

/** @param {string} folder @param {string[]} platforms @returns {Work[]} */
function cratesOf(folder, platforms) {
  const words = ["metadata", "--locked", "--format-version=1", ...platforms.map((platform) => `--filter-platform=${platform}`)];
  /** @type {{packages: {name: string, version: string, license: string, source: ?string, manifest_path: string}[]}} */
  const { packages } = JSON.parse(execFileSync("cargo", words, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 }));
  return packages
    .filter((crate) => crate.source)
    .map((crate) => workIn(`${crate.name} ${crate.version}`, crate.license, dirname(crate.manifest_path)));
}

// three.js holds copies of the first two, and the bundlers put helpers of their own in the page.
const BUNDLED_DEV_PACKAGES = ["ktx-parse", "meshoptimizer", "rolldown", "vite"];

/** @returns {Work[]} */
function pagePackages() {
  /** @type {Record<string, {dev?: boolean, license: string}>} */
  const packages = JSON.parse(read("package-lock.json")).packages;
  return Object.entries(packages)
    .map(([folder, about]) => ({ ...about, folder, name: folder.replace(/.*node_modules\//, "") }))
    .filter(({ name, dev }) => name && (!dev || BUNDLED_DEV_PACKAGES.includes(name)))
    .map(({ name, license, folder }) => workIn(name, license, folder));
}

/** Each text stands once, under all the works that have it. @param {string} title @param {Work[]} works @returns {string} */
function section(title, works) {
  /** @type {Map<string, Set<string>>} */
  const holders = new Map();
  for (const { name, texts } of works) {
    for (const text of texts) holders.set(text, (holders.get(text) ?? new Set()).add(name));
  }
  const entries = [...holders].map(([text, names]) => `${"-".repeat(80)}\n${[...names].join("\n")}\n\n${text}\n`);
  return `${"=".repeat(80)}\n${title}\n${entries.join("\n")}`;
}

const [output = "", xxhash = ""] = process.argv.slice(2);
const host = execFileSync("rustc", ["--print", "host-tuple"], { encoding: "utf8" }).trim();
const xxhashNotice = read(xxhash).match(/^\/\*(.*?Copyright.*?)\*\//s)?.[1];
if (!xxhashNotice) throw new Error(`${xxhash} does not start with its licence`);

const sections = [
  read("tools/notices.txt") + "\n",
  section("The engine: the program, libtandem.a, and each game's WebAssembly module", [
    { name: "xxHash (BSD-2-Clause)", texts: [xxhashNotice.replace(/^ \* ?/gm, "").trim()] },
    ...cratesOf("src/physics/rapier", [host, "wasm32-unknown-unknown"]),
  ]),
  section("The mods' sandbox", cratesOf("src/mods/wasmtime", [host])),
  section("The page, the devtools and the measuring tool", pagePackages()),
];
writeFileSync(output, sections.join("\n"));
