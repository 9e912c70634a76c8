// The stick on a touch screen. It comes to wherever the thumb lands, and trails a thumb that goes past its rim.
import { Vector2 } from "three";
import { element } from "../dom.ts";
import { type Tilt, tiltOf } from "./gamepad.ts";

/** Pixels from its centre to a full lean. */
const REACH = 44;

export class Stick {
  /** The touch that holds it. */
  pointer?: number;
  private readonly base = element("stick");
  private readonly centre = new Vector2();
  private readonly lean = new Vector2();

  get tilt(): Tilt {
    return tiltOf(this.lean.x / REACH, this.lean.y / REACH);
  }

  grab({ pointerId, offsetX, offsetY }: PointerEvent): void {
    this.pointer = pointerId;
    this.centre.set(offsetX, offsetY);
    this.show();
  }

  drag({ offsetX, offsetY }: PointerEvent): void {
    this.lean.set(offsetX, offsetY).sub(this.centre).clampLength(0, REACH);
    this.centre.set(offsetX, offsetY).sub(this.lean);
    this.show();
  }

  letGo(): void {
    this.pointer = undefined;
    this.lean.set(0, 0);
    this.show();
  }

  private show(): void {
    this.base.classList.toggle("held", this.pointer !== undefined);
    const lengths = { x: this.centre.x, y: this.centre.y, "lean-x": this.lean.x, "lean-y": this.lean.y };
    for (const [name, pixels] of Object.entries(lengths)) this.base.style.setProperty(`--${name}`, `${pixels}px`);
  }
}
