// Picking entities in the scene, and marking the selected and the hovered one. src/web/page_entities.c is the other side.
import { Box3, Matrix4, Quaternion, Vector3 } from "three";
import { element } from "../../src/dom.ts";
import { boundsOf, pick } from "../../src/draw/picking.ts";
import type { Pointer } from "../../src/instance.ts";
import type { Shell } from "../../src/shell.ts";
import type { EntityId } from "../protocol.ts";
import type { Pen } from "./pen.ts";
import { toggleButton } from "./widgets.ts";
import { cubeCorners } from "./wireframes.ts";
import type { Workbench } from "./workbench.ts";

declare module "../../src/instance.ts" {
  interface Exports {
    page_entity_at(page: Pointer, anchor: number): Pointer;
    page_anchor_of(page: Pointer, index: number): number;
  }
}

const [SELECTED, HOVERED, SHADE] = ["#ffc65c", "#ffffff", "#1b1d2b"];
const AXES = { "#ff8473": [0, 0, 0, 1, 0, 0], "#5fd6a0": [0, 0, 0, 0, 1, 0], "#7cb9ff": [0, 0, 0, 0, 0, 1] };
const [EDGES, BRACKETS] = [cubeCorners(0.5), cubeCorners(0.2)];

/** Metres. */
const AXIS_LENGTH = 0.6;

/** A press that moves further than this many pixels is a drag. */
const CLICK_SLACK = 4;

export class Picker {
  readonly button = toggleButton("pick", "Pick", "Pick an entity in the scene (F4, or Alt-click)", this.setArmed.bind(this));
  private readonly surface = element("picture");
  private shell?: Shell;
  private isArmed = false;
  /** Where to look for what is hovered, in each frame. */
  private hovering?: MouseEvent;

  constructor(private readonly bench: Workbench) {}

  attach(shell: Shell): void {
    this.shell = shell;
    const { surface } = this;
    const picks = (event: MouseEvent): boolean => event.target === surface && (this.isArmed || event.altKey);
    let press: PointerEvent | undefined;
    // Before the game's own listeners, which must not take a pick for a shot or a drag.
    const intercept = (event: MouseEvent): void => {
      if (event instanceof PointerEvent) press = event;
      if (picks(event)) event.stopPropagation();
    };
    for (const type of ["pointerdown", "mousedown"] as const) addEventListener(type, intercept, { capture: true });
    surface.addEventListener("click", (event) => {
      const isStill = press && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) <= CLICK_SLACK;
      // While the room is paused a click means nothing to the game.
      if (!picks(event) && !(isStill && this.bench.link.latest("clock")?.isPaused)) return;
      this.bench.select(this.entityUnder(event));
      this.setArmed(false);
    });
    surface.addEventListener("pointermove", (event) => {
      this.hoverAt(picks(event) ? event : undefined);
    });
    surface.addEventListener("pointerleave", this.hoverAt.bind(this, undefined));
    addEventListener("keydown", ({ key }) => {
      if (key === "Escape") this.setArmed(false);
    });
  }

  draw(pen: Pen): void {
    const { bench, hovering } = this;
    if (hovering) bench.hovered = this.entityUnder(hovering);
    if (bench.hovered !== undefined && bench.hovered !== bench.selected) this.mark(pen, bench.hovered, HOVERED);
    if (bench.selected !== undefined) this.mark(pen, bench.selected, SELECTED);
  }

  private setArmed(isArmed: boolean): void {
    this.isArmed = isArmed;
    this.button.ariaPressed = String(isArmed);
    document.body.toggleAttribute("data-picking", isArmed);
    if (isArmed) document.exitPointerLock();
    else this.hoverAt();
  }

  private hoverAt(event?: MouseEvent): void {
    if (this.hovering && !event) this.bench.hovered = undefined;
    this.hovering = event;
  }

  private entityAt(anchor: number): EntityId | undefined {
    const game = this.shell?.game;
    const id = game?.text(game.wasm.page_entity_at(game.page, anchor));
    // What a page spawns for itself is unknown to the room.
    return id && !id.startsWith("local") ? id : undefined;
  }

  private entityUnder({ clientX, clientY }: MouseEvent): EntityId | undefined {
    if (!this.shell?.session.isPlaying) return undefined;
    const { left, top, width, height } = this.surface.getBoundingClientRect();
    const anchor = pick(this.shell.picture, (2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height);
    return anchor === undefined ? undefined : this.entityAt(anchor);
  }

  /** Where the room has the selected entity, for one that is not drawn. */
  private placementInRoom(entity: EntityId): Matrix4 | undefined {
    const values = this.bench.link.latest("values");
    const { position, rotation } = (values?.entity === entity ? values.traits?.transform : undefined) ?? {};
    if (!position || !rotation) return undefined;
    return new Matrix4().compose(new Vector3().fromArray(position as number[]), new Quaternion().fromArray(rotation as number[]), new Vector3(1, 1, 1));
  }

  private mark(pen: Pen, entity: EntityId, color: string): void {
    if (!this.shell) return;
    const { game, picture } = this.shell;
    const index = game.wasm.page_anchor_of(game.page, parseInt(entity));
    const anchor = index > 0 && this.entityAt(index) === entity ? picture.stage.anchor(index) : undefined;
    const placement = anchor?.matrix.clone() ?? this.placementInRoom(entity);
    if (!placement) return;

    const bounds = anchor ? boundsOf(picture, index) : new Box3();
    const top = new Vector3(0, AXIS_LENGTH, 0).add(new Vector3().setFromMatrixPosition(placement));
    if (!bounds.isEmpty()) {
      const box = new Matrix4().compose(bounds.getCenter(top), new Quaternion(), bounds.getSize(new Vector3()));
      top.setY(bounds.max.y);
      pen.lines(EDGES, box, { color, opacity: 0.55 });
      pen.lines(BRACKETS, box, { color: SHADE, width: 4, opacity: 0.45 });
      pen.lines(BRACKETS, box, { color, width: 2 });
    }
    placement.scale(new Vector3().setScalar(AXIS_LENGTH));
    for (const [axisColor, axis] of color === SELECTED ? Object.entries(AXES) : []) pen.lines(axis, placement, { color: axisColor, width: 2 });
    const branch = this.bench.outline.withId(entity);
    pen.label(branch?.entity?.place ?? branch?.name ?? `#${entity}`, top, color);
  }
}
