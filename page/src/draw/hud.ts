// td_hud, td_button and td_banner: what stands on the screen.
import type { Controls } from "../input/controls.ts";
import { createElement, element } from "../dom.ts";
import type { BannerProps, ButtonProps, Corner, Drawing, HudProps } from "./changes.ts";

function stack(item: HTMLElement, corner: Corner): void {
  if (item.parentElement !== element(corner)) element(corner).append(item);
}

export class HudDrawing implements Drawing<HudProps> {
  private readonly label = createElement("dt", "");
  private value = createElement("dd", "");
  private readonly readout = createElement("dl", "readout", this.label, this.value);

  update({ label, value, color, corner, fill }: HudProps): void {
    this.label.textContent = label;
    this.readout.classList.toggle("gauged", fill >= 0);
    this.readout.style.setProperty("--fill", `${100 * Math.min(Math.max(fill, 0), 1)}%`);
    this.readout.style.setProperty("--color", color);
    if (value !== this.value.textContent) {
      // A new element plays its entrance, which draws the eye to the change.
      const next = createElement("dd", "", value);
      this.value.replaceWith(next);
      this.value = next;
    }
    stack(this.readout, corner);
  }

  dispose(): void {
    this.readout.remove();
  }
}

export class ButtonDrawing implements Drawing<ButtonProps> {
  private readonly button = createElement("button", "choice");
  private readonly press = { action: "", value: 0 };

  constructor(private readonly controls: Controls) {
    controls.buttons.wire(this.button, this.press);
  }

  update({ text, action, value, enabled, color, corner }: ButtonProps): void {
    Object.assign(this.press, { action, value });
    this.button.textContent = text;
    this.button.disabled = !enabled;
    this.button.style.setProperty("--color", color);
    if (!enabled) this.controls.buttons.release(this.press);
    stack(this.button, corner);
  }

  dispose(): void {
    this.controls.buttons.release(this.press);
    this.button.remove();
  }
}

export class BannerDrawing implements Drawing<BannerProps> {
  private banner = createElement("div", "");

  /** A new element starts its fade anew, and one that stays does not come in again as its text counts down. */
  update({ title, text, color, seconds }: BannerProps): void {
    if (seconds > 0 || !this.banner.isConnected) {
      this.banner.remove();
      this.banner = element("banners").appendChild(createElement("div", "banner"));
    }
    this.banner.replaceChildren(createElement("h2", "", title), createElement("p", "", text));
    this.banner.classList.toggle("passing", seconds > 0);
    this.banner.style.setProperty("--color", color);
    this.banner.style.setProperty("--seconds", `${seconds}s`);
  }

  dispose(): void {
    this.banner.remove();
  }
}
