// The elements that lie over the picture, from the back to the front. Drawings find them by id.
import { createElement } from "../dom.ts";

function layer(tag: "div" | "ul", id: string, ...children: HTMLElement[]): HTMLElement {
  return Object.assign(createElement(tag, "", ...children), { id });
}

export function layOver(canvas: HTMLCanvasElement): void {
  const hints = Object.assign(layer("ul", "controls"), { ariaLabel: "Controls" });
  const corners = ["topLeft", "topCenter", "topRight", "bottomLeft", "bottomRight"].map((corner) => layer("div", corner));
  canvas.after(
    layer("div", "labels"),
    layer("div", "crosshair"),
    layer("div", "stick"),
    layer("div", "hud", ...corners, layer("div", "bottomCenter", hints)),
    layer("div", "pads"),
    Object.assign(layer("div", "banners"), { ariaLive: "polite" }),
    layer("div", "panels"),
  );
}
