// The selected entity's machine as a chart: its states within each other, and the ways out of the current one.
import { createElement } from "../../src/dom.ts";
import type { Fields } from "../protocol.ts";

interface Transition {
  from: string;
  to: string;
  on: string;
  when: string;
  after: number;
}

const isWithin = (path: string, state: string): boolean => path === state || path.startsWith(`${state}/`);

function statesIn(parent: string, paths: string[], current: string): HTMLElement[] {
  const names = new Set(paths.filter((path) => path.startsWith(parent)).map((path) => path.slice(parent.length).split("/")[0] ?? ""));
  return [...names].filter(Boolean).map((name) => {
    const state = createElement("div", "state", createElement("b", "", name), ...statesIn(`${parent}${name}/`, paths, current));
    state.ariaCurrent = String(isWithin(current, parent + name));
    return state;
  });
}

function wayOut({ to, on, when, after }: Transition): HTMLElement {
  const terms = [on && `on ${on}`, when && `when ${when}`, after > 0 && `after ${after} s`].filter(Boolean);
  return createElement("li", "", createElement("b", "", `→ ${to}`), ` ${terms.join(", ") || "at once"}`);
}

export class MachineChart {
  readonly element = Object.assign(createElement("figure", "machine"), { ariaLabel: "States", hidden: true });
  private shown = "";

  /** A game that does not list the plugin may have a trait of its own by that name, so pass none then. */
  show(machine: Fields | undefined, state: Fields | undefined): void {
    const current = typeof state?.path === "string" ? state.path : "";
    const key = JSON.stringify([machine, current]);
    if (key === this.shown) return;
    this.shown = key;
    this.element.hidden = !machine;
    const { states = [], transitions = [] } = (machine ?? {}) as { states?: string[]; transitions?: Transition[] };
    const open = transitions.filter(({ from, to }) => (from ? isWithin(current, from) : !isWithin(current, to)));
    this.element.replaceChildren(createElement("div", "states", ...statesIn("", states, current)), createElement("ul", "", ...open.map(wayOut)));
  }
}
