// td_text, td_bubble, td_prompt and td_bar: elements laid over the picture, which stay sharp and in the player's own fonts.
import { MathUtils, PerspectiveCamera, Vector3 } from "three";
import { CSS2DObject, type CSS2DRenderer } from "three/addons/renderers/CSS2DRenderer.js";
import type { Controls } from "../input/controls.ts";
import { createElement } from "../dom.ts";
import type { BarProps, BubbleProps, Drawing, PromptProps, TextProps } from "./changes.ts";

/** Metres from the camera up to which a bar has its full size, and between which it fades away. */
const BAR_DISTANCE = { full: 9, fading: 30, gone: 40 };

export class TextDrawing implements Drawing<TextProps> {
  readonly object = new CSS2DObject(createElement("div", "label"));

  update({ text, position, color }: TextProps): void {
    this.object.position.fromArray(position);
    this.object.element.textContent = text;
    this.object.element.style.color = color;
  }
}

const place = new Vector3();

/** Pixels that a bubble keeps from the screen's sides, and that its tail keeps from its own. */
const BUBBLE_MARGIN = { screen: 8, tail: 22 };

export class BubbleDrawing implements Drawing<BubbleProps> {
  private body = createElement("p", "");
  readonly object = new CSS2DObject(createElement("div", "bubble", this.body));
  /** Pixels, once it has been laid out. */
  private width = 0;

  constructor() {
    this.object.renderOrder = 1;
    // It slides along its tail to stay on the screen.
    this.object.onAfterRender = (renderer, _scene, camera) => {
      const screen = (renderer as CSS2DRenderer).getSize().width;
      const x = ((place.setFromMatrixPosition(this.object.matrixWorld).project(camera).x + 1) / 2) * screen;
      const half = (this.width ||= this.body.offsetWidth) / 2;
      const wanted = MathUtils.clamp(x, half + BUBBLE_MARGIN.screen, screen - half - BUBBLE_MARGIN.screen) - x;
      const most = Math.max(half - BUBBLE_MARGIN.tail, 0);
      this.object.element.style.setProperty("--shift", `${MathUtils.clamp(wanted, -most, most).toFixed()}px`);
    };
  }

  update({ text, speaker, position, below }: BubbleProps): void {
    this.object.position.fromArray(position);
    this.object.visible = text !== "";
    this.object.center.set(0.5, below ? 0 : 1);
    this.object.element.classList.toggle("below", below);
    if (speaker + text === this.body.textContent) return;
    this.body = createElement("p", "", createElement("cite", "", speaker), text);
    this.object.element.replaceChildren(this.body);
    this.width = 0;
  }
}

export class PromptDrawing implements Drawing<PromptProps> {
  private action = "";
  private readonly key = createElement("kbd", "");
  private readonly text = createElement("span", "");
  readonly object = new CSS2DObject(createElement("div", "prompt", createElement("p", "", this.key, this.text)));

  constructor(private readonly controls: Controls) {
    this.object.center.set(0.5, 1);
    // In front of every label, bar and bubble.
    this.object.renderOrder = 2;
  }

  update({ text, action, position }: PromptProps): void {
    this.object.position.fromArray(position);
    this.text.textContent = text;
    this.action = action;
    this.controls.bindings.offer(this, action);
  }

  /** The key changes with the bindings, and with the device in the player's hands. */
  animate(): void {
    const cap = this.controls.capOf(this.action);
    if (cap !== this.key.textContent) this.key.textContent = cap;
  }

  dispose(): void {
    this.controls.bindings.offer(this, undefined);
  }
}

export class BarDrawing implements Drawing<BarProps> {
  readonly object = new CSS2DObject(Object.assign(createElement("div", "bar"), { role: "meter" }));

  constructor() {
    const { style } = this.object.element;
    this.object.onBeforeRender = (_renderer, _scene, camera) => {
      const distance = camera instanceof PerspectiveCamera ? place.setFromMatrixPosition(this.object.matrixWorld).distanceTo(camera.position) : 0;
      style.setProperty("--size", Math.sqrt(Math.min(1, BAR_DISTANCE.full / distance)).toFixed(1));
      style.opacity = (1 - MathUtils.smoothstep(distance, BAR_DISTANCE.fading, BAR_DISTANCE.gone)).toFixed(2);
    };
  }

  update({ fill, position, color }: BarProps): void {
    const { element } = this.object;
    const percent = 100 * MathUtils.clamp(fill, 0, 1);
    this.object.position.fromArray(position);
    element.ariaValueNow = percent.toFixed();
    element.style.setProperty("--fill", `${percent}%`);
    element.style.color = color;
  }
}
