// Editors for numbers, vectors and rotations.
import { Euler, MathUtils, Quaternion } from "three";
import { createElement } from "../../src/dom.ts";
import type { Value } from "../protocol.ts";
import { isWhole, type NumberKind, parseNumber, type Range, scaleOf, stepOf, tidy } from "./numbers.ts";

export interface Editor {
  element: HTMLElement;
  /** Shows the room's value, unless that would take away what is being typed. */
  show(value: Value): void;
}

export type Change = (value: Value) => void;

const PIXELS_A_STEP = 4;

/**
 * Gives a box the manners that all share: Enter or leaving it commits, and Escape gives up. `commit` returns false
 * for text that is no value. Returns the function that shows a value's text.
 */
export function manageBox(box: HTMLInputElement | HTMLTextAreaElement, label: string, commit: (text: string) => boolean): (text: string) => void {
  let known = "";
  let isTyping = false;
  const giveUp = (): void => {
    isTyping = false;
    box.ariaInvalid = null;
    box.value = known;
  };
  const finish = (): void => {
    if (!isTyping) return;
    isTyping = false;
    isTyping = !commit(box.value);
    box.ariaInvalid = isTyping ? "true" : null;
  };
  Object.assign(box, { ariaLabel: label, spellcheck: false, autocomplete: "off" });
  box.addEventListener("input", () => (isTyping = true));
  box.addEventListener("blur", () => {
    finish();
    if (isTyping) giveUp();
  });
  (box as HTMLElement).addEventListener("keydown", (event) => {
    if (event.key === "Escape") giveUp();
    else if (event.key === "Enter" && !event.shiftKey && !event.isComposing) finish();
    else return;
    event.preventDefault();
    // The keys go back to the game.
    if (!isTyping) box.blur();
  });
  return (text) => {
    known = text;
    if (!isTyping && box.value !== text) box.value = text;
  };
}

/** Dragging `grip` sideways calls `nudge` with whole steps. */
function makeDraggable(grip: HTMLElement, nudge: (steps: number) => void): void {
  let from = 0;
  grip.addEventListener("pointerdown", (event) => {
    grip.setPointerCapture(event.pointerId);
    from = event.clientX;
    event.preventDefault();
  });
  grip.addEventListener("pointermove", ({ pointerId, clientX, shiftKey }) => {
    const steps = Math.trunc((clientX - from) / PIXELS_A_STEP);
    if (!grip.hasPointerCapture(pointerId) || steps === 0) return;
    from += steps * PIXELS_A_STEP;
    nudge(shiftKey ? 10 * steps : steps);
  });
}

/** `axis` is a letter before the box, which can be dragged. */
function createNumberBox(field: NumberKind, label: string, change: Change, axis?: string): Editor {
  const box = createElement("input", "number");
  let exact: Value = 0;
  const show = (value: Value): void => {
    exact = value;
    // Three boxes share a row, and have no room for every digit.
    const brief = typeof value === "number" && axis && document.activeElement !== box ? Number(value.toFixed(3)) : value;
    showText(typeof brief === "number" || typeof brief === "string" ? String(brief) : "not finite");
  };
  const commit = (text: string): boolean => {
    const value = parseNumber(text, field);
    if (value === undefined) return false;
    show(value);
    change(value);
    return true;
  };
  const showText = manageBox(box, label, commit);
  const nudge = (steps: number): void => {
    const by = steps * stepOf(field);
    if (!box.matches(":disabled")) commit(String(typeof exact === "string" ? BigInt(exact) + BigInt(by) : tidy(Number(exact) + by, 15)));
  };
  box.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    nudge((event.key === "ArrowUp" ? 1 : -1) * (event.shiftKey ? 10 : 1));
  });
  if (!axis) return { element: box, show };
  const grip = createElement("span", `axis ${axis}`, axis);
  makeDraggable(grip, nudge);
  return { element: createElement("span", "component", grip, box), show };
}

/** A slider held to the range, and a box beside it. */
export function createSlider(field: NumberKind, range: Range, label: string, change: Change): Editor {
  const scale = scaleOf(range, isWhole(field));
  const slider = Object.assign(createElement("input", ""), { type: "range", ariaLabel: label, min: scale.min, max: scale.max, step: scale.step });
  slider.title = `${tidy(range.minimum, 6)} to ${tidy(range.maximum, 7)}`;
  const fill = (): void => {
    slider.style.setProperty("--fill", `${(100 * (slider.valueAsNumber - scale.min)) / (scale.max - scale.min)}%`);
  };
  const place = (value: Value): void => {
    if (!slider.matches(":active")) slider.valueAsNumber = scale.positionOf(Number(value));
    slider.ariaValueText = String(Number(value));
    fill();
  };
  const box = createNumberBox(field, label, (value) => {
    place(value);
    change(value);
  });
  slider.addEventListener("input", () => {
    const value = scale.valueAt(slider.valueAsNumber);
    box.show(value);
    fill();
    change(value);
  });
  // The keys go back to the game.
  slider.addEventListener("pointerup", () => {
    setTimeout(slider.blur.bind(slider));
  });
  const show = (value: Value): void => {
    place(value);
    box.show(value);
  };
  return { element: createElement("div", "ranged", slider, box.element), show };
}

export function createNumberEditor(field: NumberKind, label: string, change: Change): Editor {
  const { range } = field;
  return range && range.maximum > range.minimum ? createSlider(field, range, label, change) : createNumberBox(field, label, change);
}

export function createVectorEditor(range: Range | undefined, label: string, change: (vector: number[]) => void): Editor {
  let vector = [0, 0, 0];
  const boxes = ["x", "y", "z"].map((axis, i) => {
    const changeOne = (value: Value): void => {
      change((vector = vector.with(i, Number(value))));
    };
    return createNumberBox({ kind: "f32", range }, `${label} ${axis}`, changeOne, axis);
  });
  const show = (value: Value): void => {
    vector = (value as Value[]).map(Number);
    for (const [i, box] of boxes.entries()) box.show((value as Value[])[i] ?? null);
  };
  return { element: createElement("div", "vector", ...boxes.map(({ element }) => element)), show };
}

function rotationOf(degrees: number[]): Quaternion {
  const [x = 0, y = 0, z = 0] = degrees.map(MathUtils.degToRad);
  return new Quaternion().setFromEuler(new Euler(x, y, z, "YXZ"));
}

/** A quaternion, as degrees about y, then x, then z. */
export function createRotationEditor(label: string, change: Change): Editor {
  let degrees = [0, 0, 0];
  const angles = createVectorEditor({ minimum: -Infinity, maximum: Infinity, step: 1 }, label, (typed) => {
    change(rotationOf((degrees = typed)).toArray());
  });
  angles.element.title = "Degrees about y, then x, then z";
  const show = (value: Value): void => {
    const rotation = new Quaternion().fromArray((value as Value[]).map(Number)).normalize();
    // Many angles give one rotation. Those that were typed stay for as long as they are right.
    if (rotationOf(degrees).angleTo(rotation) > 1e-4) {
      const { x, y, z } = new Euler().setFromQuaternion(rotation, "YXZ");
      degrees = [x, y, z].map((angle) => Number(MathUtils.radToDeg(angle).toFixed(2)));
    }
    angles.show(degrees);
  };
  return { element: angles.element, show };
}
