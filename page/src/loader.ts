// Stands in index.html, and starts the players' page. A browser runs a module only if its server calls it JavaScript,
// which a plain file server may not. So each chunk is fetched as text, and imported from a blob.
import { Overlay } from "./overlay.ts";

/** From page/self-contained.ts: the first chunk, and the chunks that each one imports before it runs. */
declare const CHUNKS: { entry: string; imports: Record<string, string[]> };

const blobs = new Map<string, Promise<string>>();

async function makeBlob(chunk: string): Promise<string> {
  const imports = CHUNKS.imports[chunk] ?? [];
  const [response, ...urls] = await Promise.all([fetch(`engine/${chunk}`), ...imports.map(blobOf)]);
  if (!response.ok) throw new Error(`engine/${chunk} could not be fetched: the server answered ${response.status}`);
  const code = imports.reduce((text, name, i) => text.replaceAll(`./${name}`, urls[i] ?? ""), await response.text());
  return URL.createObjectURL(new Blob([code, `\n//# sourceURL=${response.url}`], { type: "text/javascript" }));
}

function blobOf(chunk: string): Promise<string> {
  const blob = blobs.get(chunk) ?? makeBlob(chunk);
  blobs.set(chunk, blob);
  return blob;
}

/** page/self-contained.ts turns each of the page's own import() into a call of this. */
async function importChunk(chunk: string): Promise<unknown> {
  return import(/* @vite-ignore */ await blobOf(chunk));
}

Object.assign(globalThis, { importChunk });
importChunk(CHUNKS.entry).catch((error: unknown) => {
  const advice = "A browser does not let a page on the disk read the files beside it. Put this folder behind any file server.";
  new Overlay().showFailure(location.protocol === "file:" ? advice : error);
});
