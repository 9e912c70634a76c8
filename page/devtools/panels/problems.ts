// What the compiler said: a word in the top bar, and its output over the scene.
import { createButton, createElement } from "../../src/dom.ts";
import type { DevLink } from "../link.ts";
import { iconButton, setText } from "./widgets.ts";

/** As gcc and clang both write it: "src/lamp.c:7:12: error: expected ';'". */
const DIAGNOSTIC = /^(.+?:\d+(?::\d+)?): (?:fatal )?(error|warning|note): (.*)$/;
const CARET = /^[\s|]*[~^][\s~^]*$/;

function createLine(line: string): HTMLElement {
  const [, where, level, text] = DIAGNOSTIC.exec(line) ?? [];
  if (!where || !level || !text) return createElement("div", CARET.test(line) ? "caret" : "", line);
  return createElement("div", `diagnostic ${level}`, createElement("span", "where", where), " ", createElement("b", "", `${level}:`), ` ${text}`);
}

export class Problems {
  /** For the top bar. It opens and closes the panel. */
  readonly status = createButton("status", "", () => (this.panel.hidden = !this.panel.hidden));
  readonly panel: HTMLElement;
  private readonly heading = createElement("h2", "");
  private readonly comfort = createElement("p", "about");
  private readonly output = createElement("pre", "scroller");
  private said = "";

  constructor(private readonly link: DevLink) {
    const close = iconButton("close", "Hide the compiler's output", () => (this.panel.hidden = true));
    const header = createElement("header", "", this.heading, close);
    this.panel = Object.assign(createElement("div", "problems", header, this.comfort, this.output), { role: "alertdialog", ariaLabel: "Compiler output", hidden: true });
    link.on("build", ({ state, output, edition }) => {
      // The last errors stay in view while their mending is compiled.
      if (state !== "building") {
        this.said = output.trim();
        this.panel.hidden = state !== "failed";
        this.panel.dataset.state = state;
        setText(this.heading, state === "failed" ? "The build failed" : "The build has warnings");
        const meanwhile = edition > 0 ? "The last good build runs on, and nothing is lost. Save a fix, and it takes over." : "Save a fix, and the game starts.";
        setText(this.comfort, state === "failed" ? meanwhile : "");
        this.output.replaceChildren(...this.said.split("\n").map(createLine));
      }
      this.refresh();
    });
    link.on("connected", this.refresh.bind(this));
    this.refresh();
  }

  private refresh(): void {
    const [state, text] = this.describe();
    this.status.dataset.state = state;
    this.status.disabled = !this.said;
    setText(this.status, text);
  }

  private describe(): [state: string, text: string] {
    const build = this.link.latest("build");
    if (this.link.latest("connected") === false) return ["failed", "tandem dev has stopped"];
    if (!build || build.state === "building") return ["building", "Building"];
    if (build.state === "failed") return ["failed", "Build failed"];
    const text = build.edition > 1 && build.milliseconds > 0 ? `Reloaded in ${(build.milliseconds / 1000).toFixed(1)} s` : "Watching for saves";
    return this.said ? ["warned", `${text}, with warnings`] : ["ready", text];
  }
}
