// Watching a recording. src/web/page_replay.c is the other side.
import type { Bool, Input, Instance, Pointer } from "../instance.ts";
import { Halt } from "../overlay.ts";
import type { Play, Session } from "../session.ts";

declare module "../instance.ts" {
  interface Exports {
    page_watch(page: Pointer, size: number, player: number): Bool;
    page_first_step(page: Pointer): number;
    page_last_step(page: Pointer): number;
    page_seek(page: Pointer, step: number): Bool;
  }
}

/** It must fit in the module's memory beside its world. */
export const MAX_WATCHED_BYTES = 1 << 30;

/** Steps that were never played are played this many at a time, so that the page goes on answering. */
const STEPS_A_STRIDE = 120;

export class ReplayPlay implements Play {
  readonly retryLabel = "Start again";
  firstStep = 0;
  lastStep = 0;
  private running?: { instance: Instance; session: Session };
  /** The module has snapshots up to here. */
  private furthest = 0;
  private goal?: number;
  private arrival = Promise.resolve();

  /** A room's recording is seen as `player` saw it. */
  constructor(
    private readonly recording: Uint8Array,
    private readonly player = 1,
  ) {}

  /** The step that is shown, or that it is on the way to. */
  get position(): number {
    return this.goal ?? this.running?.instance.stepNumber ?? 0;
  }

  begin(instance: Instance, session: Session): void {
    const { wasm, page } = instance;
    if (!wasm.page_watch(page, instance.put(this.recording), this.player)) {
      throw new Halt("The recording cannot be played", instance.error);
    }
    this.firstStep = this.furthest = wasm.page_first_step(page);
    this.lastStep = wasm.page_last_step(page);
    this.running = { instance, session };
  }

  step(instance: Instance, input: Input): string | undefined {
    if (this.goal !== undefined) return undefined;
    const error = instance.step(input);
    if (this.running && instance.stepNumber >= this.lastStep) this.running.session.isHeld = true;
    return error;
  }

  end(): void {
    if (this.running) this.running.session.isHeld = false;
    this.running = undefined;
  }

  /** Resolves once it has come to the step, or to one that was asked for since. */
  seek(step: number): Promise<void> {
    const isOnItsWay = this.goal !== undefined;
    this.goal = Math.min(Math.max(Math.round(step), this.firstStep), this.lastStep);
    if (!isOnItsWay) this.arrival = this.travel();
    return this.arrival;
  }

  private async travel(): Promise<void> {
    while (this.running && this.goal !== undefined) {
      const { instance, session } = this.running;
      this.furthest = Math.max(this.furthest, instance.stepNumber);
      const stop = Math.min(this.goal, this.furthest + STEPS_A_STRIDE);
      session.guard(() => {
        if (!instance.wasm.page_seek(instance.page, stop)) session.overlay.notice(instance.error);
      });
      if (stop === this.goal || instance.stepNumber !== stop) break;
      await new Promise((resolve) => setTimeout(resolve));
    }
    this.goal = undefined;
  }
}
