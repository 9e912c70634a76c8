// The system calls that a game's module makes. It can print, and has nothing else of a system.

const SUCCESS = 0;
const BAD_FILE = 8;
const NOT_SUPPORTED = 52;
const STDOUT = 1;
const STDERR = 2;
const CHARACTER_DEVICE = 2;
const FDSTAT_BYTES = 24;

/** Returns a function that takes a stream's bytes as they come, and prints each line once it is whole. */
function linePrinter(print: (line: string) => void): (bytes: Uint8Array) => void {
  const decoder = new TextDecoder();
  let unfinished = "";
  return (bytes) => {
    const lines = (unfinished + decoder.decode(bytes, { stream: true })).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) print(line);
  };
}

/** The imports for `module`. `memory` gives its bytes as they are now, since growing replaces the buffer. */
export function wasiImports(module: WebAssembly.Module, memory: () => ArrayBuffer): WebAssembly.Imports {
  const streams = new Map([
    [STDOUT, linePrinter(console.log)],
    [STDERR, linePrinter(console.error)],
  ]);

  const calls: WebAssembly.ModuleImports = {
    fd_write(file: number, pieces: number, pieceCount: number, writtenOut: number): number {
      const write = streams.get(file);
      if (!write) return BAD_FILE;
      const view = new DataView(memory());
      let written = 0;
      for (let piece = pieces; piece < pieces + 8 * pieceCount; piece += 8) {
        const size = view.getUint32(piece + 4, true);
        write(new Uint8Array(memory(), view.getUint32(piece, true), size));
        written += size;
      }
      view.setUint32(writtenOut, written, true);
      return SUCCESS;
    },
    // The C library flushes at each line's end only if it takes the stream for a terminal.
    fd_fdstat_get(file: number, statOut: number): number {
      if (!streams.has(file)) return BAD_FILE;
      new Uint8Array(memory(), statOut, FDSTAT_BYTES).fill(0)[0] = CHARACTER_DEVICE;
      return SUCCESS;
    },
    // A game that uses fopen asks for its folders as it starts, and exits on any other answer.
    fd_prestat_get: (): number => BAD_FILE,
    proc_exit(status: number): never {
      throw new Error(`the game exited with status ${status}`);
    },
  };
  for (const { name } of WebAssembly.Module.imports(module)) calls[name] ??= (): number => NOT_SUPPORTED;
  return { wasi_snapshot_preview1: calls };
}
