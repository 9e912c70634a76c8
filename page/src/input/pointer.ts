// The mouse and fingers on the picture: where they point, the camera that they turn, and the stick that a thumb holds.
import { Vector2 } from "three";
import type { Cameras } from "../draw/cameras.ts";
import type { Bindings } from "./bindings.ts";
import { type Keys, MOUSE_BUTTONS } from "./keys.ts";
import type { Stick } from "./stick.ts";

const RADIANS_PER_PIXEL = { dragged: 0.006, locked: 0.0025 };

/** A touch that starts in this much of the screen, from its left, takes the stick. */
const STICK_SHARE = 0.45;

export class Pointer {
  /** From -1, -1 at the bottom left to 1, 1. */
  readonly place = new Vector2();
  /** The pointer that is turning the camera, and where it last was. */
  private dragging?: { id: number; x: number; y: number };

  constructor(
    private readonly surface: HTMLElement,
    private readonly cameras: Cameras,
    private readonly devices: { keys: Keys; stick: Stick; bindings: Bindings },
  ) {
    surface.addEventListener("pointerdown", this.onDown.bind(this));
    surface.addEventListener("pointermove", this.onMove.bind(this));
    // A second button makes no pointer event.
    surface.addEventListener("mousedown", this.onButton.bind(this));
    for (const type of ["pointerup", "pointercancel"] as const) {
      surface.addEventListener(type, ({ pointerId }) => {
        if (pointerId === devices.stick.pointer) devices.stick.letGo();
        if (pointerId === this.dragging?.id) this.letGo();
      });
    }
    surface.addEventListener("contextmenu", (event) => {
      event.preventDefault();
    });
    const zoom = ({ deltaY }: WheelEvent): void => {
      cameras.following.backAway(Math.exp(deltaY / 1000));
    };
    surface.addEventListener("wheel", zoom, { passive: true });
  }

  get isLocked(): boolean {
    return document.pointerLockElement === this.surface;
  }

  letGo(): void {
    this.dragging = undefined;
  }

  private onDown(event: PointerEvent): void {
    const { stick, bindings } = this.devices;
    const isTouch = event.pointerType !== "mouse";
    if (this.isLocked) return;
    this.surface.setPointerCapture(event.pointerId);
    // A tap would otherwise go on to press MouseLeft.
    if (isTouch) event.preventDefault();
    if (isTouch && stick.pointer === undefined && event.offsetX < STICK_SHARE * this.surface.clientWidth) {
      stick.grab(event);
      return;
    }
    this.point(event);
    if (isTouch || !bindings.has(MOUSE_BUTTONS[event.button] ?? "")) this.dragging ??= { id: event.pointerId, x: event.clientX, y: event.clientY };
  }

  private onButton({ button }: MouseEvent): void {
    // The click that captures the mouse fires no shot. A browser refuses it just after Escape, and the next click asks again.
    if (this.cameras.look === "locked" && !this.isLocked) Promise.resolve(this.surface.requestPointerLock()).catch(() => undefined);
    else this.devices.keys.press(MOUSE_BUTTONS[button] ?? "");
  }

  private onMove(event: PointerEvent): void {
    const { dragging, cameras } = this;
    const { stick } = this.devices;
    if (this.isLocked) {
      cameras.turn(event.movementX * RADIANS_PER_PIXEL.locked, event.movementY * RADIANS_PER_PIXEL.locked);
    } else if (event.pointerId === stick.pointer) {
      stick.drag(event);
    } else {
      this.point(event);
      if (event.pointerId !== dragging?.id) return;
      cameras.turn((event.clientX - dragging.x) * RADIANS_PER_PIXEL.dragged, (event.clientY - dragging.y) * RADIANS_PER_PIXEL.dragged);
      Object.assign(dragging, { x: event.clientX, y: event.clientY });
    }
  }

  private point({ offsetX, offsetY }: PointerEvent): void {
    this.place.set((2 * offsetX) / this.surface.clientWidth - 1, 1 - (2 * offsetY) / this.surface.clientHeight);
  }
}
