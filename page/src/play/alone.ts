// Playing alone, with the whole simulation in the page. src/web/page_alone.c is the other side.
import type { Bool, Input, Instance, Pointer } from "../instance.ts";
import { Halt } from "../overlay.ts";
import type { Play, Session } from "../session.ts";
import { SoloSave } from "./solo-save.ts";

declare module "../instance.ts" {
  interface Exports {
    page_play_alone(page: Pointer, size: number, seed: bigint, recordingLimit: number, keptSize: number): Bool;
    page_save(page: Pointer): Pointer;
    page_save_refusal(page: Pointer): Pointer;
    page_recording(page: Pointer): Pointer;
    page_is_recording_full(page: Pointer): Bool;
  }
}

/** A step takes 21 bytes, and some 40 more while the camera turns, so this is from 2.5 to 7 hours. */
export const MAX_RECORDING_BYTES = 32 << 20;

const STEPS_BETWEEN_SAVES = 60;

export class AlonePlay implements Play {
  readonly retryLabel = "Start again";
  private instance?: Instance;
  private save?: SoloSave;
  private steps = 0;
  /** A step that never returned may have left the world half changed. */
  private isMidStep = false;

  constructor(
    private readonly scene: string,
    private readonly content: Uint8Array,
    private readonly seed: bigint,
  ) {
    document.addEventListener("visibilitychange", this.keep.bind(this));
    addEventListener("pagehide", this.keep.bind(this));
  }

  /** Whether the recording has reached its limit. It then keeps its beginning, and the game goes on. */
  get isRecordingFull(): boolean {
    return Boolean(this.instance?.wasm.page_is_recording_full(this.instance.page));
  }

  begin(instance: Instance, { overlay }: Session): void {
    this.keep();
    const save = new SoloSave(overlay.notice.bind(overlay));
    const kept = save.read();
    const size = instance.put(new TextEncoder().encode(`${this.scene}\0`), this.content, kept);
    if (!instance.wasm.page_play_alone(instance.page, size, this.seed, MAX_RECORDING_BYTES, kept.length)) {
      throw new Halt("The scene could not be loaded", instance.error);
    }
    const refusal = instance.text(instance.wasm.page_save_refusal(instance.page));
    if (refusal) save.refuse(refusal);
    [this.instance, this.save, this.isMidStep] = [instance, save, false];
  }

  end(): void {
    this.keep();
  }

  step(instance: Instance, input: Input): string | undefined {
    // Nobody else is waiting, so the game waits for its player.
    if (document.hidden && instance.isPlaying) return undefined;
    this.isMidStep = true;
    const error = instance.step(input);
    this.isMidStep = false;
    if (++this.steps % STEPS_BETWEEN_SAVES === 0) this.keep();
    return error;
  }

  private keep(): void {
    const { instance } = this;
    if (!instance || this.isMidStep) return;
    const at = instance.wasm.page_save(instance.page);
    const [value = 0, size = 0] = new Uint32Array(instance.wasm.memory.buffer, at, 2);
    this.save?.write(instance.bytes(value, size));
  }

  /** Every whole step so far, as a file for `tandem replay`. It can still be had after a crash. */
  recording(): Blob | undefined {
    const { instance } = this;
    if (!instance) return undefined;
    const at = instance.wasm.page_recording(instance.page);
    const [steps = 0, stepsSize = 0, ending = 0, endingSize = 0] = new Uint32Array(instance.wasm.memory.buffer, at, 4);
    return new Blob([instance.bytes(steps, stepsSize), instance.bytes(ending, endingSize)]);
  }
}
