// The player's input for each step, from whichever devices they use.
import { Raycaster, Vector2, type Vector3 } from "three";
import type { Cameras } from "../draw/cameras.ts";
import type { Input } from "../instance.ts";
import { Bindings, plainName } from "./bindings.ts";
import { Buttons } from "./buttons.ts";
import { capOf, type Device, learnLayout } from "./caps.ts";
import { type PadState, readPads, stickKeys } from "./gamepad.ts";
import { Hints, OFFER_LABEL } from "./hints.ts";
import { Keys } from "./keys.ts";
import { Pointer } from "./pointer.ts";
import { Stick } from "./stick.ts";

/** Radians a second, with the right stick at a full lean. */
const PAD_TURN = { right: 3, down: 1.8 };

const FIELDS_OF_INPUT = new Set(["moveX", "moveZ", "jump", "interact", "action"]);

/** Where the inputs other than td_input go. */
export interface Listener {
  /** Returns why not, if the game has no such action. */
  setAction(action: string, value: number): string | undefined;
  /** A ray, of which the first `skipped` metres are behind the player. `isFlat` ends it where z is 0. */
  point(from: Vector3, way: Vector3, skipped: number, isFlat: boolean): void;
}

export class Controls {
  readonly bindings: Bindings;
  readonly buttons = new Buttons();
  /** The one that the player touched last. */
  device: Device = matchMedia("(pointer: coarse)").matches ? "touch" : "keyboard";
  private readonly keys: Keys;
  private readonly stick = new Stick();
  private readonly pointer: Pointer;
  private readonly hints: Hints;
  private readonly caster = new Raycaster();
  private pad: PadState = readPads([]);
  /** What the listener was last told of each action. */
  private readonly told = new Map<string, number>();
  /** What a script has asked for, a step each. */
  private readonly acts: Record<string, number | boolean>[] = [];

  constructor(
    surface: HTMLElement,
    private readonly cameras: Cameras,
    private readonly listener: Listener,
    private readonly report: (message: string) => void,
  ) {
    const bindings = (this.bindings = new Bindings(report));
    this.keys = new Keys(window, (key) => bindings.has(key));
    this.pointer = new Pointer(surface, cameras, { keys: this.keys, stick: this.stick, bindings });
    this.hints = new Hints(bindings, this.buttons);
    window.addEventListener("keydown", () => (this.device = "keyboard"));
    window.addEventListener("pointerdown", ({ pointerType }) => (this.device = pointerType === "mouse" ? "keyboard" : "touch"));
    window.addEventListener("blur", this.releaseAll.bind(this));
    document.addEventListener("visibilitychange", this.releaseAll.bind(this));
    void learnLayout();
  }

  /** What a prompt shows for the action: its key, or the words on its button. */
  capOf(action: string): string {
    const bound = this.bindings.all.filter((binding) => binding.action === plainName(action));
    if (this.device === "touch") return bound.find(({ label }) => label !== "")?.label ?? OFFER_LABEL;
    return bound.map((binding) => capOf(binding, this.device)).find(Boolean) ?? "";
  }

  /** Sets actions for one step, with a step at rest after it so that two in a row are two presses. */
  act(values: Record<string, number | boolean>): void {
    this.acts.push({ ...values }, {});
  }

  /** Tells the listener everything again, as a game that has started anew needs. */
  retell(): void {
    for (const action of this.told.keys()) this.told.set(action, NaN);
  }

  /** The input for one step. The game's other inputs go to the listener. */
  read(): Input {
    const values = this.bindings.valuesFor(this.strengths());
    const pressed = [...this.buttons.take()].map(({ action, value }) => [action, value] as const);
    for (const [action, value] of [...pressed, ...Object.entries(this.acts.shift() ?? {})]) values.set(plainName(action), Number(value));
    this.tell(values);
    this.point();

    const axis = (action: string): number => Math.min(Math.max(values.get(action) ?? 0, -1), 1);
    const [jump, interact, action] = [axis("jump") > 0, axis("interact") > 0, axis("action") > 0];
    return { moveX: axis("moveX"), moveZ: axis("moveZ"), ...this.cameras.current.aim, jump, interact, action };
  }

  /** Call it each frame. */
  animate(seconds: number): void {
    const [right, down] = this.pad.look;
    // Squared, for fine aim near the middle.
    this.cameras.turn(right * Math.abs(right) * PAD_TURN.right * seconds, down * Math.abs(down) * PAD_TURN.down * seconds);
    if (this.pointer.isLocked && this.cameras.look !== "locked") document.exitPointerLock();
    this.hints.show(this.device, this.cameras.look);
  }

  private strengths(): Map<string, number> {
    // A page that came over plain HTTP from another machine has no gamepads in some browsers.
    this.pad = readPads(document.hasFocus() && "getGamepads" in navigator ? navigator.getGamepads() : []);
    if (this.pad.keys.length > 0 || this.pad.look.some((lean) => lean !== 0)) this.device = "gamepad";
    return new Map([...stickKeys(this.stick.tilt), ...this.pad.keys, ...[...this.keys.take()].map((key) => [key, 1] as const)]);
  }

  /** An action that has lost its binding goes back to 0. */
  private tell(values: Map<string, number>): void {
    for (const action of new Set([...values.keys(), ...this.told.keys()])) {
      const value = values.get(action) ?? 0;
      if (FIELDS_OF_INPUT.has(action) || value === this.told.get(action)) continue;
      this.told.set(action, value);
      const refusal = this.listener.setAction(action, value);
      if (refusal !== undefined) this.report(refusal);
    }
  }

  private point(): void {
    const { look, current } = this.cameras;
    const isCentred = look === "locked" || this.device === "gamepad";
    this.caster.setFromCamera(isCentred ? new Vector2() : this.pointer.place, current.camera);
    const { origin, direction } = this.caster.ray;
    this.listener.point(origin, direction, look === "locked" ? origin.distanceTo(current.focus) : 0, look === "side");
  }

  private releaseAll(): void {
    this.keys.releaseAll();
    this.buttons.releaseAll();
    this.stick.letGo();
    this.pointer.letGo();
  }
}
