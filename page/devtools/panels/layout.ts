// The frame around the scene: where each panel docks, and how wide.
import { createElement } from "../../src/dom.ts";
import { toggleButton } from "./widgets.ts";

const NARROWEST_DOCK = 160;
const NARROWEST_SCENE = 160;

/** In a narrower window the docks start closed. */
const ROOMY_WINDOW = 760;

/** Kept by the tab, so that two windows can be laid out differently. */
function remembered(name: string): string | null {
  return sessionStorage.getItem(`tandem.devtools.${name}`);
}

function remember(name: string, value: string): void {
  sessionStorage.setItem(`tandem.devtools.${name}`, value);
}

/** The edge of a dock, which can be dragged. */
export function createSash(side: "left" | "right"): HTMLElement {
  const sash = createElement("div", `sash ${side}`);
  const setWidth = (width: string | null): void => {
    document.body.style.setProperty(`--${side}`, width);
  };
  setWidth(remembered(side));
  sash.addEventListener("pointerdown", (event) => {
    sash.setPointerCapture(event.pointerId);
    event.preventDefault();
  });
  sash.addEventListener("pointermove", ({ pointerId, clientX }) => {
    if (!sash.hasPointerCapture(pointerId)) return;
    const wanted = side === "left" ? clientX : innerWidth - clientX;
    const width = `${Math.max(NARROWEST_DOCK, Math.min(wanted, (innerWidth - NARROWEST_SCENE) / 2))}px`;
    setWidth(width);
    remember(side, width);
  });
  return sash;
}

/** The button that opens and closes the docks. `onChange` hears the first state too. */
export function createDockToggle(onChange: (areOpen: boolean) => void): HTMLButtonElement {
  const set = (areOpen: boolean): void => {
    button.ariaPressed = String(areOpen);
    document.body.dataset.docks = areOpen ? "open" : "closed";
    onChange(areOpen);
  };
  const button = toggleButton("panels", "Panels", "Show the tree and the inspector (F2)", (areOpen) => {
    remember("docks", String(areOpen));
    set(areOpen);
  });
  set((remembered("docks") ?? String(innerWidth >= ROOMY_WINDOW)) === "true");
  return button;
}
