// The two tabs that measure the room: where its time goes, and where its bytes go.
import { STEP_MS } from "../../src/clock.ts";
import { createButton, createElement, createIcon } from "../../src/dom.ts";
import type { Value } from "../protocol.ts";
import { createRow } from "./editors.ts";
import { createSlider } from "./number-editors.ts";
import { emptyNote, setText, type Tab, table } from "./widgets.ts";
import { LatestOnly, type Workbench } from "./workbench.ts";

const HISTORY = 60;

/** A total in large type, over a graph of its last values. */
class Gauge {
  readonly element: HTMLElement;
  private readonly figure = createElement("b", "", "–");
  private readonly caption = createElement("span", "");
  private readonly graph = createIcon("");
  private readonly history: number[] = [];

  constructor() {
    this.graph.setAttribute("viewBox", `0 0 ${HISTORY - 1} 1`);
    this.graph.setAttribute("preserveAspectRatio", "none");
    this.element = createElement("div", "gauge", this.figure, this.caption, this.graph);
  }

  show(value: number, figure: string, caption: string): void {
    setText(this.figure, figure);
    setText(this.caption, caption);
    if (this.history.push(value) > HISTORY) this.history.shift();
    const top = 1.15 * Math.max(...this.history, Number.MIN_VALUE);
    const start = HISTORY - this.history.length;
    const points = this.history.map((each, i) => `${start + i} ${1 - each / top}`);
    this.graph.firstElementChild?.setAttribute("d", `M${start} 1.1L${points.join(" ")}H${HISTORY}V1.1`);
  }
}

/** A table whose rows are also bars, each as long as its `size`. */
function barTable(headings: string[], rows: { size: number; cells: string[] }[]): HTMLElement {
  const made = table("bars", headings, rows.map(({ cells }) => cells));
  const longest = Math.max(...rows.map(({ size }) => size), Number.MIN_VALUE);
  for (const [i, { size }] of rows.entries()) made.tBodies[0]?.rows[i]?.style.setProperty("--fill", `${(100 * size) / longest}%`);
  return made;
}

function duration(microseconds: number): string {
  return microseconds >= 1000 ? `${(microseconds / 1000).toFixed(2)} ms` : `${microseconds.toFixed(1)} µs`;
}

function rate(bytes: number): string {
  return bytes >= 1000 ? `${(bytes / 1000).toFixed(1)} kB/s` : `${Math.round(bytes)} B/s`;
}

const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

export function createProfile({ link }: Workbench): Tab {
  const gauge = new Gauge();
  const rows = createElement("div", "scroller", emptyNote("The room's systems are timed while it runs."));
  let isSorted = true;
  const refresh = (): void => {
    const stages = link.latest("timings")?.stages ?? [];
    const ordered = isSorted ? stages.toSorted((a, b) => b.mean - a.mean) : stages;
    setText(order, isSorted ? "Slowest first" : "In running order");
    if (stages.length === 0) return;
    rows.replaceChildren(barTable(["System", "Mean", "Worst"], ordered.map(({ name, mean, worst }) => ({ size: mean, cells: [name, duration(mean), duration(worst)] }))));
  };
  const order = createButton("quiet", "Slowest first", () => {
    isSorted = !isSorted;
    refresh();
  });
  link.on("timings", ({ stages }) => {
    const total = sum(stages.map(({ mean }) => mean));
    gauge.show(total, duration(total), `a step in the room, ${(total / (10 * STEP_MS)).toFixed(1)}% of its ${STEP_MS.toFixed(1)} ms`);
    refresh();
  });
  const header = createElement("header", "", createElement("h2", "", "Time per system"), order);
  return { name: "Profile", element: createElement("section", "", gauge.element, header, rows), setShown: link.subscribe.bind(link, "timings") };
}

export interface Line {
  latency: number;
  loss: number;
}

const LINES: Record<string, Line> = {
  Perfect: { latency: 0, loss: 0 },
  Broadband: { latency: 20, loss: 0 },
  Mobile: { latency: 60, loss: 2 },
  Awful: { latency: 200, loss: 10 },
};

const SLIDERS = [
  { key: "latency", name: "Latency", unit: "ms", maximum: 500, step: 5 },
  { key: "loss", name: "Loss", unit: "%", maximum: 50, step: 0.5 },
] as const;

function createLineControls(setLine: (line: Line) => Promise<void>): HTMLElement {
  const requests = new LatestOnly(setLine);
  let line: Line = { latency: 0, loss: 0 };
  const show = (): void => {
    for (const { key, editor } of sliders) editor.show(line[key]);
    for (const { button, preset } of presets) button.ariaPressed = String(SLIDERS.every(({ key }) => line[key] === preset[key]));
  };
  const change = (changed: Line): void => {
    void requests.offer((line = changed));
    show();
  };
  const sliders = SLIDERS.map(({ key, name, unit, maximum, step }) => {
    const range = { minimum: 0, maximum, step };
    const editor = createSlider({ kind: "f64", range }, range, name, (value: Value) => {
      change({ ...line, [key]: Number(value) });
    });
    return { key, editor, row: createRow(name, editor.element, createElement("small", "", unit)) };
  });
  const presets = Object.entries(LINES).map(([name, preset]) => ({ preset, button: createButton("", name, change.bind(null, preset)) }));
  show();
  return createElement("fieldset", "", createElement("div", "segments", ...presets.map(({ button }) => button)), ...sliders.map(({ row }) => row));
}

/** `setLine` makes this page's connection that bad, and must not reject. */
export function createNetwork({ link }: Workbench, setLine: (line: Line) => Promise<void>): Tab {
  const gauge = new Gauge();
  const rows = createElement("div", "scroller");
  link.on("traffic", ({ players, traits }) => {
    const total = sum(traits.map(({ bytesPerSecond }) => bytesPerSecond));
    gauge.show(total, rate(total), `of traits, to ${players === 1 ? "1 player" : `${players} players together`}`);
    const bars = traits
      .toSorted((a, b) => b.bytesPerSecond - a.bytesPerSecond)
      .map(({ name, bytesPerSecond: size }) => ({ size, cells: [name, rate(size), `${Math.round((100 * size) / total)}%`] }));
    rows.replaceChildren(total > 0 ? barTable(["Trait", "Sent", "Share"], bars) : emptyNote("Nothing is changing, so no trait is being sent."));
  });
  const heading = (text: string, note = ""): HTMLElement => createElement("header", "", createElement("h2", "", text), createElement("span", "count", note));
  const element = createElement("section", "", heading("This page's line", "each way"), createLineControls(setLine), gauge.element, heading("Bytes per trait"), rows);
  return { name: "Network", element, setShown: link.subscribe.bind(link, "traffic") };
}
