// The bar along the bottom: pause, single steps, and the way back through what the room has played.
import { STEP_MS } from "../../src/clock.ts";
import { createButton, createElement } from "../../src/dom.ts";
import { timeOf } from "../../src/transport.ts";
import { iconButton, setText } from "./widgets.ts";
import { LatestOnly, type Workbench } from "./workbench.ts";

export class Timeline {
  readonly element: HTMLElement;
  private readonly pause = iconButton("pause", "Pause", this.toggle.bind(this));
  private readonly resume = iconButton("play", "Resume", this.toggle.bind(this));
  private readonly back = iconButton("previous", "Step back", this.step.bind(this, -1));
  private readonly slider = Object.assign(createElement("input", ""), { type: "range", ariaLabel: "Timeline" });
  private readonly start = createElement("small", "");
  private readonly number = createElement("b", "");
  private readonly when = createElement("span", "when");
  private readonly rewind = createButton("quiet", "Rewind to here", () => void this.bench.ask({ type: "rewind" }));
  private readonly seeks = new LatestOnly((step: number) => this.bench.ask({ type: "seek", step }));

  constructor(private readonly bench: Workbench) {
    const forward = iconButton("next", "Step", this.step.bind(this, 1));
    this.pause.title = "Pause (F8)";
    this.resume.title = "Resume from the present (F8)";
    this.back.title = "Step back (F9)";
    forward.title = "Step (F10)";
    this.rewind.title = "Make this step the present, and forget those after it";
    const readout = createElement("span", "clock", "step", this.number, this.when);
    this.element = createElement("footer", "timeline", this.back, this.pause, this.resume, forward, this.start, this.slider, readout, this.rewind);
    this.slider.addEventListener("input", () => {
      this.fill();
      void this.seeks.offer(this.slider.valueAsNumber).then(this.refresh.bind(this));
    });
    bench.link.on("clock", this.refresh.bind(this));
    this.refresh();
  }

  toggle(): void {
    void this.bench.ask({ type: this.bench.link.latest("clock")?.isPaused ? "resume" : "pause" });
  }

  step(direction: 1 | -1): void {
    const shown = this.bench.link.latest("clock")?.shown ?? 0;
    void (direction > 0 ? this.bench.ask({ type: "step" }) : this.seeks.offer(shown - 1).then(this.refresh.bind(this)));
  }

  private refresh(): void {
    const { isPaused = false, first = 0, present = 0, shown = 0 } = this.bench.link.latest("clock") ?? {};
    const behind = present - shown;
    this.element.dataset.time = behind > 0 ? "past" : isPaused ? "paused" : "live";
    this.resume.hidden = !(this.pause.hidden = isPaused);
    this.back.disabled = shown <= first;
    this.rewind.disabled = behind === 0;
    setText(this.start, timeOf(first));
    setText(this.number, String(shown));
    setText(this.when, behind > 0 ? `−${((behind * STEP_MS) / 1000).toFixed(2)} s` : this.element.dataset.time);
    Object.assign(this.slider, { min: first, max: present });
    if (!this.seeks.isBusy) this.slider.valueAsNumber = shown;
    this.fill();
  }

  private fill(): void {
    const { min, max, valueAsNumber, style } = this.slider;
    style.setProperty("--fill", `${(100 * (valueAsNumber - Number(min))) / Math.max(Number(max) - Number(min), 1)}%`);
  }
}
