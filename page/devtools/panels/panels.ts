// Puts the devtools' panels around the scene.
import { createElement } from "../../src/dom.ts";
import type { Overlay } from "../../src/overlay.ts";
import type { Shell } from "../../src/shell.ts";
import type { DevLink } from "../link.ts";
import { Colliders } from "./colliders.ts";
import { Inspector } from "./inspector.ts";
import { createDockToggle, createSash } from "./layout.ts";
import { createNetwork, createProfile, type Line } from "./meters.ts";
import { Pen } from "./pen.ts";
import { Picker } from "./picker.ts";
import { Problems } from "./problems.ts";
import { Timeline } from "./timeline.ts";
import { Tree } from "./tree.ts";
import { iconButton, Tabs } from "./widgets.ts";
import { Wiki } from "./wiki.ts";
import { Workbench } from "./workbench.ts";
import "./panels.css";
import "./frame.css";
import "./tree.css";
import "./timeline.css";
import "./over-scene.css";
import "./inspector.css";
import "./meters.css";
import "./wiki.css";

/** The game's name, and the scene that the room plays. */
function createTitle(bench: Workbench): HTMLElement[] {
  const name = createElement("h1", "");
  const scenes = Object.assign(createElement("select", ""), { ariaLabel: "Scene", title: "Load a scene in the room" });
  const again = iconButton("reset", "Load the scene afresh", () => void bench.ask({ type: "load" }));
  scenes.addEventListener("change", () => {
    void bench.ask({ type: "load", scene: scenes.value });
    scenes.blur();
  });
  const showScene = (): void => {
    const scene = bench.link.latest("clock")?.scene ?? "";
    if (scenes.value !== scene) scenes.value = scene;
  };
  bench.link.on("game", (game) => {
    name.textContent = game.name;
    scenes.replaceChildren(...game.scenes.map((scene) => new Option(scene, scene)));
    showScene();
  });
  bench.link.on("clock", showScene);
  return [name, scenes, again];
}

/** Function keys, since the game may bind any other. */
function addShortcuts(shortcuts: Record<string, () => void>): void {
  addEventListener("keydown", (event) => {
    const act = event.ctrlKey || event.metaKey || event.altKey || event.shiftKey ? undefined : shortcuts[event.key];
    if (!act) return;
    event.preventDefault();
    act();
  });
}

/** They can be shown before the game has ever compiled. `attach` gives them the scene once there is one. */
export class Panels {
  private readonly bench: Workbench;
  private readonly pen = new Pen();
  private readonly picker: Picker;
  private readonly colliders: Colliders;
  private shell?: Shell;

  constructor(link: DevLink, overlay: Overlay) {
    const bench = (this.bench = new Workbench(link, overlay.notice.bind(overlay)));
    const picker = (this.picker = new Picker(bench));
    const colliders = (this.colliders = new Colliders(bench));
    const timeline = new Timeline(bench);
    const problems = new Problems(link);
    const wiki = new Wiki(bench);
    const pages = new Tabs([{ name: "Scene" }, wiki]);
    const inspector = new Inspector(bench, (trait) => {
      pages.show(wiki);
      wiki.turnTo(trait);
    });
    const sides = [inspector, createProfile(bench), createNetwork(bench, this.setLine.bind(this))];
    const sideTabs = new Tabs(sides);
    const docks = createDockToggle(link.subscribe.bind(link, "entities"));
    bench.on("selection", () => {
      if (bench.selected === undefined) return;
      sideTabs.show(inspector);
      if (docks.ariaPressed !== "true") docks.click();
    });

    const root = createElement(
      "div",
      "",
      createElement("header", "toolbar", ...createTitle(bench), pages.element, problems.status, picker.button, colliders.button, docks),
      createElement("div", "over", this.pen.canvas, colliders.legend),
      new Tree(bench).element,
      createElement("aside", "dock right", sideTabs.element, ...sides.flatMap((tab) => tab.element ?? [])),
      createSash("left"),
      createSash("right"),
      timeline.element,
      wiki.element,
      problems.panel,
    );
    document.body.append(Object.assign(root, { id: "devtools" }));
    addShortcuts({
      F2: docks.click.bind(docks),
      F4: picker.button.click.bind(picker.button),
      F7: colliders.button.click.bind(colliders.button),
      F8: timeline.toggle.bind(timeline),
      F9: timeline.step.bind(timeline, -1),
      F10: timeline.step.bind(timeline, 1),
    });
    link.on("notice", ({ step, text }) => {
      overlay.notice(`In the room, on step ${step}: ${text}`);
    });
  }

  attach(shell: Shell): void {
    this.shell = shell;
    this.picker.attach(shell);
    shell.onFrame.add(() => {
      this.pen.begin(shell.picture.camera);
      this.colliders.draw(this.pen, shell.picture.camera);
      this.picker.draw(this.pen);
    });
  }

  private setLine(line: Line): Promise<void> {
    return this.bench.ask({ type: "line", player: this.shell?.session.instance?.player ?? 0, ...line });
  }
}
