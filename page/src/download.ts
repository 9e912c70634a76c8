// Fetching the game's own files, which any server may send under any type.
import { Halt, messageOf } from "./overlay.ts";

/** `onBytes` hears the size of each piece as it comes. */
export async function fetchBytes(url: string, onBytes?: (count: number) => void): Promise<Uint8Array<ArrayBuffer>> {
  try {
    // These files keep their names from build to build and must agree with each other, so a cached one is checked.
    const response = await fetch(url, { cache: "no-cache" });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(piece, stream) {
        onBytes?.(piece.length);
        stream.enqueue(piece);
      },
    });
    return new Uint8Array(await new Response(response.body?.pipeThrough(counter)).arrayBuffer());
  } catch (error) {
    throw new Error(`${url} could not be fetched: ${messageOf(error)}`, { cause: error });
  }
}

/** The smallest module that has a SIMD value: a function type that returns one. */
const USES_SIMD = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 0, 1, 0x7b);

export async function fetchModule(url: string, onBytes?: (count: number) => void): Promise<WebAssembly.Module> {
  if (!("WebAssembly" in globalThis) || !WebAssembly.validate(USES_SIMD)) {
    throw new Halt("This browser cannot run the game", "It needs WebAssembly with SIMD. Update the browser, or try another.");
  }
  const bytes = await fetchBytes(url, onBytes);
  return WebAssembly.compile(bytes).catch((error: unknown) => {
    throw new Error(`${url} is damaged: ${messageOf(error)}`, { cause: error });
  });
}
