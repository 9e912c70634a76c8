// What the screen shows of the controls: a line of key caps, or on a touch screen a button for each action.
import type { Look } from "../draw/cameras.ts";
import { createElement, element } from "../dom.ts";
import { type Binding, type Bindings, isMovement } from "./bindings.ts";
import type { Buttons, Press } from "./buttons.ts";
import { capOf, type Device, layout } from "./caps.ts";

/** For an action that a prompt offers, if its binding has no label. */
export const OFFER_LABEL = "Use";

function hint(caps: (string | undefined)[], label: string): HTMLElement[] {
  const keys = [...new Set(caps)].flatMap((cap) => (cap === undefined ? [] : [createElement("kbd", "", cap)]));
  return keys.length > 0 ? [createElement("li", "", ...keys, ` ${label}`)] : [];
}

function lookCap(look: Look, device: Device, bindings: Bindings): string | undefined {
  if (look === "side" || look === "fixed" || device === "touch") return undefined;
  if (device === "gamepad") return "Right stick";
  return look === "locked" ? "Mouse" : bindings.has("MouseLeft") ? "Right drag" : "Drag";
}

export class Hints {
  private shownFor: unknown[] = [];
  /** By action, value and label. A button that stays is never made anew, which would drop the finger on it. */
  private readonly pads = new Map<string, { button: HTMLButtonElement; press: Press }>();

  constructor(
    private readonly bindings: Bindings,
    private readonly buttons: Buttons,
  ) {}

  /** Does nothing unless something has changed. */
  show(device: Device, look: Look): void {
    const { all, offered } = this.bindings;
    const state = [device, look, all, offered, layout];
    if (state.every((part, i) => part === this.shownFor[i])) return;
    this.shownFor = state;
    Object.assign(document.body.dataset, { device, look });

    const moves = all.filter((binding) => isMovement(binding) && (look !== "side" || binding.action === "moveX"));
    const others = all.filter((binding) => !isMovement(binding));
    const labelled = others.filter(({ label }) => label !== "");
    const labels = [...new Set(labelled.map(({ label }) => label))];
    const capsOf = (bindings: Binding[]): (string | undefined)[] => bindings.map((binding) => capOf(binding, device));
    element("controls").replaceChildren(
      ...hint(capsOf(moves), "Move"),
      ...hint([lookCap(look, device, this.bindings)], "Look"),
      ...labels.flatMap((label) => hint(capsOf(labelled.filter((binding) => binding.label === label)), label)),
    );

    const unlabelled = [...offered].filter((action) => !labelled.some((binding) => binding.action === action));
    this.showPads([...labelled, ...unlabelled.map((action) => ({ action, value: 1, label: OFFER_LABEL }))]);
  }

  private showPads(wanted: Omit<Binding, "keys">[]): void {
    const byKey = new Map(wanted.map((pad) => [`${pad.action} ${pad.value} ${pad.label}`, pad]));
    for (const [key, { button, press }] of this.pads) {
      if (byKey.has(key)) continue;
      this.pads.delete(key);
      this.buttons.release(press);
      button.remove();
    }
    for (const [key, { action, value, label }] of byKey) {
      if (this.pads.has(key)) continue;
      const pad = { button: createElement("button", "", label), press: { action, value } };
      this.pads.set(key, pad);
      this.buttons.wire(pad.button, pad.press);
      element("pads").append(pad.button);
    }
  }
}
