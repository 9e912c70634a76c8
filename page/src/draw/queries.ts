// What the picture and the controls ask of the game, besides its drawings. src/web/page_queries.c is the other side.
import type { Vector3, Vector3Tuple } from "three";
import type { Game } from "../game.ts";
import type { Listener } from "../input/controls.ts";
import type { Bool, Instance, Pointer } from "../instance.ts";
import type { EventFields, MediumRow, ModelRow } from "./changes.ts";
import type { Tables } from "./files.ts";

type Ray = [...from: Vector3Tuple, ...way: Vector3Tuple];

declare module "../instance.ts" {
  interface Exports {
    page_media(page: Pointer): Pointer;
    page_clearance(page: Pointer, ...ray: [...Ray, distance: number]): number;
    page_set_action(page: Pointer, value: number): Bool;
    page_send(page: Pointer, fields: number): Bool;
    page_lists_pointer(page: Pointer): Bool;
    page_point(page: Pointer, ...ray: [...Ray, skipped: number, isFlat: Bool]): void;
  }
}

export class Queries implements Tables, Listener {
  private readonly listsPointer = new WeakMap<Instance, boolean>();

  constructor(private readonly game: Game) {}

  models(): ModelRow[] {
    return this.game.models();
  }

  media(): MediumRow[] {
    const { game } = this;
    return JSON.parse(game.text(game.wasm.page_media(game.page))) as MediumRow[];
  }

  clearance(from: Vector3, way: Vector3, distance: number): number {
    return this.game.wasm.page_clearance(this.game.page, ...from.toArray(), ...way.toArray(), distance);
  }

  setAction(action: string, value: number): string | undefined {
    if (!this.game.isShowing) return undefined;
    const { instance, wasm, page } = this.game;
    instance.put(new TextEncoder().encode(`${action}\0`));
    return wasm.page_set_action(page, value) ? undefined : instance.error;
  }

  /** Returns why not, if the game has no such event or field. */
  send(event: string, fields: EventFields): string | undefined {
    if (!this.game.isShowing) return undefined;
    const { instance, wasm, page } = this.game;
    const pairs = Object.entries(fields).map(([name, value]) => [name, typeof value === "boolean" ? Number(value) : value]);
    instance.put(new TextEncoder().encode([event, ...pairs.flat()].map((text) => `${String(text).replaceAll("\0", "")}\0`).join("")));
    return wasm.page_send(page, pairs.length) ? undefined : instance.error;
  }

  point(from: Vector3, way: Vector3, skipped: number, isFlat: boolean): void {
    if (!this.game.isShowing) return;
    const { instance, wasm, page } = this.game;
    if (!this.listsPointer.has(instance)) this.listsPointer.set(instance, Boolean(wasm.page_lists_pointer(page)));
    if (this.listsPointer.get(instance)) wasm.page_point(page, ...from.toArray(), ...way.toArray(), skipped, Number(isFlat));
  }
}
