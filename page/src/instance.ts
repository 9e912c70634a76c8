// One running copy of a game's WebAssembly module. src/web/page.c is the other side.
import { wasiImports } from "./wasi.ts";

/** The fields of td_input. */
export interface Input {
  moveX: number;
  moveZ: number;
  yaw: number;
  pitch: number;
  jump: boolean;
  interact: boolean;
  action: boolean;
}

export type Pointer = number;
export type Bool = number;

/** A file that is the other side of more exports adds them to this interface. */
export interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  page_create(): Pointer;
  page_start(page: Pointer): Bool;
  page_error(page: Pointer): Pointer;
  page_inbox(page: Pointer, size: number): Pointer;
  page_step(page: Pointer, ...input: [number, number, number, number, Bool, Bool, Bool]): Bool;
  page_is_playing(page: Pointer): Bool;
  page_player(page: Pointer): number;
  page_step_number(page: Pointer): number;
}

const decoder = new TextDecoder();

function allocated(pointer: Pointer): Pointer {
  if (!pointer) throw new Error("the game ran out of memory");
  return pointer;
}

export class Instance {
  readonly page: Pointer;

  static async create(module: WebAssembly.Module): Promise<Instance> {
    const imports = wasiImports(module, () => wasm.memory.buffer);
    const wasm: Exports = (await WebAssembly.instantiate(module, imports)).exports as unknown as Exports;
    return new Instance(wasm);
  }

  private constructor(readonly wasm: Exports) {
    wasm._initialize();
    this.page = allocated(wasm.page_create());
    if (!wasm.page_start(this.page)) throw new Error(this.error);
  }

  /** Why the last call that failed did. */
  get error(): string {
    return this.text(this.wasm.page_error(this.page));
  }

  /** Whether it has a world to draw. */
  get isPlaying(): boolean {
    return Boolean(this.wasm.page_is_playing(this.page));
  }

  /** The number of the player whose screen this is, or 0 until it plays. */
  get player(): number {
    return this.isPlaying ? this.wasm.page_player(this.page) : 0;
  }

  /** The world's last step, or 0 until it plays. */
  get stepNumber(): number {
    return this.isPlaying ? this.wasm.page_step_number(this.page) : 0;
  }

  /** Steps once, and returns the step's error if it had one. */
  step({ moveX, moveZ, yaw, pitch, jump, interact, action }: Input): string | undefined {
    const stepped = this.wasm.page_step(this.page, moveX, moveZ, yaw, pitch, Number(jump), Number(interact), Number(action));
    return stepped ? undefined : this.error;
  }

  /** Copies the parts into the module's inbox, one after another, and returns their size for the call that takes them. */
  put(...parts: Uint8Array[]): number {
    const size = parts.reduce((sum, part) => sum + part.length, 0);
    let at = allocated(this.wasm.page_inbox(this.page, size));
    for (const part of parts) {
      this.bytes(at, part.length).set(part);
      at += part.length;
    }
    return size;
  }

  /** A view of the module's memory, valid until the next call on it. */
  bytes(pointer: Pointer, size: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.wasm.memory.buffer, pointer, size);
  }

  text(pointer: Pointer): string {
    const bytes = new Uint8Array(this.wasm.memory.buffer, pointer);
    return decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
  }
}
