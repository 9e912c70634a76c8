// The small parts that the panels share.
import { createButton, createElement, createIcon } from "../../src/dom.ts";
import { PAUSE_ICON, PLAY_ICON } from "../../src/transport.ts";

const ICONS = {
  play: PLAY_ICON,
  pause: PAUSE_ICON,
  next: "M4 3.5v9l6-4.5zM12.5 3.5v9",
  previous: "M12 3.5v9l-6-4.5zM3.5 3.5v9",
  chevron: "M6 4l4 4-4 4",
  close: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  plus: "M8 3.5v9M3.5 8h9",
  reset: "M3 3v3.5h3.5M3.3 6.5a5 5 0 1 1 .2 3.7",
  go: "M3 8h10M9 4l4 4-4 4",
  book: "M8 4.5C6.5 3.2 4.5 3 2 3v9c2.5 0 4.5.2 6 1.5C9.5 12.2 11.5 12 14 12V3c-2.5 0-4.5.2-6 1.5zv9",
  pick: "M3 2.5l4 11 1.7-4.3L13 7.5z",
  panels: "M2 3h12v10H2zM6 3v10",
  wire: "M2.5 5.5h8v8h-8zM5.5 2.5h8v8h-8zM2.5 5.5l3-3M10.5 13.5l3-3",
  world: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM2 8h12M8 2c-3 3.5-3 8.5 0 12 3-3.5 3-8.5 0-12z",
  group: "M2 4h4l1.5 1.5H14V12.5H2z",
  thing: "M8 2l5.2 3v6L8 14l-5.2-3V5zM2.8 5L8 8l5.2-3M8 8v6",
  point: "M8 5.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  player: "M8 2.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM3 13.5c.5-2.5 2.5-3.7 5-3.7s4.5 1.2 5 3.7",
};

export type IconName = keyof typeof ICONS;

export function icon(name: IconName): SVGElement {
  return createIcon(ICONS[name]);
}

export function iconButton(name: IconName, label: string, act: () => void): HTMLButtonElement {
  return createButton("tool", icon(name), act, label);
}

/** A button that stays pressed. `act` hears what it is asked to become, and sets `ariaPressed` itself. */
export function toggleButton(name: IconName, text: string, hint: string, act: (isOn: boolean) => void): HTMLButtonElement {
  const button = createButton("tool", icon(name), () => {
    act(button.ariaPressed !== "true");
  });
  button.append(text);
  return Object.assign(button, { title: hint, ariaPressed: "false" });
}

export function badge(text: string, kind = text, hint = ""): HTMLElement {
  return Object.assign(createElement("span", `badge ${kind}`, text), { title: hint });
}

export function searchBox(label: string, onInput: (query: string) => void): HTMLInputElement {
  const box = Object.assign(createElement("input", "search"), { type: "search", placeholder: label, ariaLabel: label, spellcheck: false });
  box.addEventListener("input", () => {
    onInput(box.value.trim().toLowerCase());
  });
  return box;
}

export function emptyNote(text: string): HTMLElement {
  return createElement("p", "empty", text);
}

export function table(className: string, headings: string[], rows: (Node | string)[][]): HTMLTableElement {
  const row = (tag: "th" | "td", cells: (Node | string)[]): HTMLElement =>
    createElement("tr", "", ...cells.map((cell) => createElement(tag, "", cell)));
  const body = createElement("tbody", "", ...rows.map((cells) => row("td", cells)));
  return createElement("table", className, createElement("thead", "", row("th", headings)), body);
}

/** Leaves equal text alone, which spares a layout and keeps what the user has selected of it. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

export interface Tab {
  name: string;
  element?: HTMLElement;
  /** Hears when it comes into view and when it leaves. */
  setShown?(isShown: boolean): void;
}

export class Tabs {
  readonly element = Object.assign(createElement("div", "tabs"), { role: "tablist" });
  private readonly buttons = new Map<Tab, HTMLElement>();

  constructor(tabs: Tab[]) {
    for (const tab of tabs) {
      const button = createButton("", tab.name, () => {
        this.show(tab);
      });
      if (tab.element) Object.assign(tab.element, { role: "tabpanel", ariaLabel: tab.name });
      this.buttons.set(tab, this.element.appendChild(Object.assign(button, { role: "tab" })));
    }
    this.show(tabs[0]);
  }

  show(shown?: Tab): void {
    for (const [tab, button] of this.buttons) {
      if (button.ariaSelected === String(tab === shown)) continue;
      button.ariaSelected = String(tab === shown);
      if (tab.element) tab.element.hidden = tab !== shown;
      tab.setShown?.(tab === shown);
    }
  }
}
