// Usage: build.ts [FOLDER]
// Builds the page into FOLDER/page, by default in build/share/tandem, with a Brotli copy beside each file for the server to send.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { build } from "vite";
import { selfContained } from "./self-contained.ts";
import { threeSources } from "./three-sources.ts";

const outDir = resolve(process.argv[2] ?? join(import.meta.dirname, "../build/share/tandem"), "page");

await build({
  root: import.meta.dirname,
  base: "./",
  logLevel: "warn",
  plugins: [threeSources(), selfContained()],
  build: { outDir, emptyOutDir: true, assetsDir: "engine", chunkSizeWarningLimit: 1000 },
});

for (const entry of readdirSync(outDir, { recursive: true, withFileTypes: true })) {
  const path = join(entry.parentPath, entry.name);
  if (entry.isFile()) writeFileSync(`${path}.br`, brotliCompressSync(readFileSync(path)));
}

// `tandem dev` serves a page of its own, with the same shell, so that the players' page has no trace of the devtools.
await build({
  root: import.meta.dirname,
  base: "./",
  logLevel: "warn",
  plugins: [{ name: "devtools", transformIndexHtml: { order: "pre", handler: (html) => html.replace("src/main.ts", "devtools/main.ts") } }],
  build: { outDir: join(outDir, "../devtools"), emptyOutDir: true, assetsDir: "engine", chunkSizeWarningLimit: 1200 },
});

// The measuring tool is one file, with three.js and its decoders inside, since a game has no node_modules.
await build({
  root: import.meta.dirname,
  logLevel: "warn",
  publicDir: false,
  ssr: { noExternal: true },
  build: {
    ssr: "tools/measure.ts",
    outDir: join(outDir, "../tools"),
    emptyOutDir: false,
    rolldownOptions: { output: { entryFileNames: "[name].mjs" } },
  },
});
