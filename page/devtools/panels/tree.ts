// The tree of entities. Only the lines in view have elements, so its cost does not grow with the world.
import { createElement } from "../../src/dom.ts";
import { type Branch, type Line, ROOT } from "./outline.ts";
import { emptyNote, icon, type IconName, searchBox, setText } from "./widgets.ts";
import type { Workbench } from "./workbench.ts";

/** As in tree.css. */
const LINE_PIXELS = 24;

function iconOf({ entity }: Branch): IconName {
  if (!entity) return "group";
  if (entity.id === ROOT) return "world";
  if (entity.player) return "player";
  return entity.traits.some((trait) => trait === "model" || trait === "collider" || trait === "body") ? "thing" : "point";
}

export class Tree {
  readonly element: HTMLElement;
  private readonly list = createElement("div", "lines");
  private readonly scroller = Object.assign(createElement("div", "scroller", this.list), { role: "tree", ariaLabel: "Entities", tabIndex: 0 });
  private readonly count = createElement("span", "count");
  private readonly nothing = emptyNote("Nothing matches. A filter looks at places, traits and ids.");
  private readonly open = new Set(["Players"]);
  private lines: Line[] = [];
  private query = "";
  /** The key of the line that the arrow keys are on, which may be a group's. */
  private cursor?: string;

  constructor(private readonly bench: Workbench) {
    const filter = searchBox("Filter by place or trait", (query) => {
      this.query = query;
      this.scroller.scrollTop = 0;
      this.refresh();
    });
    const header = createElement("header", "", createElement("h2", "", "Entities"), this.count);
    this.element = createElement("aside", "dock tree", header, filter, this.nothing, this.scroller);
    filter.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") this.moveTo(this.lines.find(({ isOpen }) => !isOpen)?.branch);
    });
    this.listen();
    bench.on("outline", this.refresh.bind(this));
    bench.on("selection", this.revealSelection.bind(this));
    this.refresh();
  }

  private listen(): void {
    const { scroller } = this;
    const lineAt = ({ clientY }: MouseEvent): Line | undefined =>
      this.lines[Math.floor((clientY - this.list.getBoundingClientRect().top) / LINE_PIXELS)];
    scroller.addEventListener("scroll", this.draw.bind(this));
    new ResizeObserver(this.draw.bind(this)).observe(scroller);
    // Not a click, which is lost if the line is drawn anew while the button is down.
    this.list.addEventListener("mousedown", (event) => {
      const line = lineAt(event);
      if (!line) return;
      const isOnTwisty = (event.target as Element).closest(".twisty") !== null;
      if (isOnTwisty || event.detail === 2 || !line.branch.entity) this.setOpen(line.branch, !line.isOpen);
      if (!isOnTwisty) this.moveTo(line.branch);
      event.preventDefault();
      scroller.focus();
    });
    this.list.addEventListener("mousemove", (event) => {
      this.bench.hovered = lineAt(event)?.branch.entity?.id;
    });
    this.list.addEventListener("mouseleave", () => {
      this.bench.hovered = undefined;
    });
    scroller.addEventListener("keydown", (event) => {
      if (!this.press(event.key)) return;
      event.preventDefault();
      event.stopPropagation();
    });
  }

  /** Returns whether the key is the tree's. The others go on to the game. */
  private press(key: string): boolean {
    const at = this.lines.findIndex(({ branch }) => branch.key === this.cursor);
    const line = this.lines[at];
    const page = Math.floor(this.scroller.clientHeight / LINE_PIXELS);
    const moves: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity };
    const move = key === "ArrowRight" && line?.isOpen ? 1 : moves[key];
    if (move !== undefined) this.moveTo(this.lines[Math.max(0, Math.min(at + move, this.lines.length - 1))]?.branch);
    else if (key !== "ArrowLeft" && key !== "ArrowRight") return false;
    else if (line && (key === "ArrowRight" || line.isOpen)) this.setOpen(line.branch, !line.isOpen);
    else if (line && line.depth > 0) this.moveTo(line.branch.parent);
    return true;
  }

  private setOpen(branch: Branch, isOpen: boolean): void {
    if (isOpen && branch.children.length > 0) this.open.add(branch.key);
    else this.open.delete(branch.key);
    this.refresh();
  }

  private moveTo(branch?: Branch): void {
    if (!branch) return;
    this.cursor = branch.key;
    if (branch.entity) this.bench.select(branch.entity.id);
    this.scrollToCursor();
  }

  private revealSelection(): void {
    const branch = this.bench.outline.withId(this.bench.selected ?? "");
    for (let above = branch?.parent; above; above = above.parent) this.open.add(above.key);
    this.cursor = branch?.key;
    this.refresh();
    this.scrollToCursor();
  }

  private scrollToCursor(): void {
    const top = this.lines.findIndex(({ branch }) => branch.key === this.cursor) * LINE_PIXELS;
    const { scrollTop, clientHeight } = this.scroller;
    if (top >= 0) this.scroller.scrollTop = Math.min(top, Math.max(scrollTop, top + LINE_PIXELS - clientHeight));
    this.draw();
  }

  private refresh(): void {
    this.lines = this.bench.outline.lines(this.open, this.query);
    this.nothing.hidden = this.lines.length > 0 || !this.query;
    setText(this.count, this.bench.outline.size.toLocaleString("en"));
    this.list.style.height = `${this.lines.length * LINE_PIXELS}px`;
    this.draw();
  }

  private draw(): void {
    const first = Math.floor(this.scroller.scrollTop / LINE_PIXELS);
    const shown = this.lines.slice(first, first + Math.ceil(this.scroller.clientHeight / LINE_PIXELS) + 1);
    this.list.style.paddingTop = `${first * LINE_PIXELS}px`;
    this.list.replaceChildren(...shown.map((line) => this.createLine(line)));
  }

  private createLine({ branch, depth, isOpen }: Line): HTMLElement {
    const { entity, children, name } = branch;
    const behaviours = entity?.traits.filter((trait) => this.bench.behaviourOf(trait) && trait !== name) ?? [];
    const note = children.length > 0 ? children.length.toLocaleString("en") : behaviours.join(" ");
    const twisty = createElement("span", "twisty", ...(children.length > 0 ? [icon("chevron")] : []));
    const line = createElement("div", `line ${iconOf(branch)}`, twisty, icon(iconOf(branch)), createElement("span", "name", name), createElement("small", "", note));
    line.style.paddingLeft = `${4 + 14 * depth}px`;
    if (branch.key === this.cursor) this.scroller.setAttribute("aria-activedescendant", (line.id = "tree-cursor"));
    return Object.assign(line, {
      role: "treeitem",
      title: entity?.place ?? "",
      ariaLabel: name,
      ariaLevel: String(depth + 1),
      ariaSelected: String(entity !== undefined && entity.id === this.bench.selected),
      ariaExpanded: children.length > 0 ? String(isOpen) : null,
    });
  }
}
