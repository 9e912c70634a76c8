// What the picture reads. It outlasts the instances that it shows, so a reload or a recording keeps the camera and the models.
import type { Change, ModelRow } from "./draw/changes.ts";
import type { Bool, Exports, Instance, Pointer } from "./instance.ts";

declare module "./instance.ts" {
  interface Exports {
    page_models(page: Pointer): Pointer;
    page_take_changes(page: Pointer): Pointer;
    page_poses(page: Pointer, blend: number): Pointer;
    page_pose_floats(page: Pointer): number;
    page_focus(page: Pointer): number;
    page_restage(page: Pointer): Bool;
  }
}

/** Nothing can be read of it until it has been given an instance to show. */
export class Game {
  private shown?: Instance;
  private readonly everShown = new WeakSet<Instance>();
  /** The ids of the drawings that the picture holds. */
  private readonly drawn = new Set<number>();
  private readonly erasures: Change[] = [];

  get isShowing(): boolean {
    return this.shown !== undefined;
  }

  get instance(): Instance {
    if (!this.shown) throw new Error("the game has nothing to show yet");
    return this.shown;
  }

  get wasm(): Exports {
    return this.instance.wasm;
  }

  get page(): Pointer {
    return this.instance.page;
  }

  /** The anchor of what the player controls. While that is nothing, no drawing has this anchor. */
  get focus(): number {
    return this.wasm.page_focus(this.page);
  }

  /** From the next frame on, the picture is of this instance, which must be playing. */
  show(instance: Instance): void {
    if (instance === this.shown) return;
    this.shown = instance;
    for (const id of this.drawn) this.erasures.push({ op: "erase", id });
    this.drawn.clear();
    if (this.everShown.has(instance)) this.wasm.page_restage(this.page);
    this.everShown.add(instance);
  }

  models(): ModelRow[] {
    return JSON.parse(this.text(this.wasm.page_models(this.page))) as ModelRow[];
  }

  takeChanges(): Change[] {
    const json = this.wasm.page_take_changes(this.page);
    const changes = json ? (JSON.parse(this.text(json)) as Change[]) : [];
    for (const change of changes) {
      if (change.op === "draw") this.drawn.add(change.id);
      else if (change.op === "erase") this.drawn.delete(change.id);
    }
    return this.erasures.length > 0 ? this.erasures.splice(0).concat(changes) : changes;
  }

  /** Every anchor's pose, `blend` of the way through the last step. Valid until the next call on the game. */
  poses(blend: number): Float32Array {
    const poses = this.wasm.page_poses(this.page, blend);
    return new Float32Array(this.wasm.memory.buffer, poses, this.wasm.page_pose_floats(this.page));
  }

  text(pointer: Pointer): string {
    return this.instance.text(pointer);
  }
}
