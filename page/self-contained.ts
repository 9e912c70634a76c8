// A Vite plugin for a page that works whatever types its server gives its files. The styles and src/loader.ts go into
// index.html, and the loader fetches the rest.
import { basename, join } from "node:path";
import { build, type Plugin, type Rolldown } from "vite";

async function buildLoader(chunks: Rolldown.OutputChunk[]): Promise<string> {
  const CHUNKS = {
    entry: basename(chunks.find((chunk) => chunk.isEntry)?.fileName ?? ""),
    imports: Object.fromEntries(chunks.map((chunk) => [basename(chunk.fileName), chunk.imports.map((name) => basename(name))])),
  };
  const built = await build({
    root: import.meta.dirname,
    logLevel: "warn",
    define: { CHUNKS: JSON.stringify(CHUNKS) },
    build: { write: false, lib: { entry: join(import.meta.dirname, "src/loader.ts"), formats: ["iife"], name: "loader" } },
  });
  return (built as Rolldown.RolldownOutput[])[0]?.output[0].code ?? "";
}

/** Fails the build if the pattern is not there, since the page would then be broken in silence. */
function replace(text: string, pattern: RegExp, replacement: string): string {
  if (!pattern.test(text)) throw new Error(`the built page lacks ${String(pattern)}`);
  return text.replace(pattern, () => replacement);
}

export function selfContained(): Plugin {
  return {
    name: "self-contained",
    config: () => ({
      build: { modulePreload: false, cssCodeSplit: false },
      // A blob has no folder for an address to be relative to.
      experimental: {
        renderBuiltUrl: (file, { hostType }) =>
          hostType === "js" ? { runtime: `new URL(${JSON.stringify(file)},document.baseURI).href` } : file,
      },
    }),
    generateBundle: {
      order: "post",
      async handler(_options, bundle) {
        const chunks = Object.values(bundle).filter((file) => file.type === "chunk");
        for (const chunk of chunks) {
          for (const name of chunk.dynamicImports.filter((file) => file !== chunk.fileName).map((file) => basename(file))) {
            chunk.code = replace(chunk.code, new RegExp(`import\\(.\\./${name}.\\)`, "g"), `importChunk("${name}")`);
          }
        }
        const assets = Object.values(bundle).filter((file) => file.type === "asset");
        const [page, styles] = [".html", ".css"].map((ending) => assets.find(({ fileName }) => fileName.endsWith(ending)));
        if (!page || !styles) throw new Error("the built page lacks its HTML or its styles");
        Reflect.deleteProperty(bundle, styles.fileName);
        let html = replace(String(page.source), /<link rel="stylesheet"[^>]*>/, `<style>${String(styles.source)}</style>`);
        html = replace(html, /<script type="module"[^>]*><\/script>/, `<script type="module">${await buildLoader(chunks)}</script>`);
        page.source = html;
      },
    },
  };
}
