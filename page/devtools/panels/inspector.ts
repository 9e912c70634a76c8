// The selected entity's traits, as the room has them.
import { createElement } from "../../src/dom.ts";
import { createAddBehaviour } from "./add-behaviour.ts";
import { MachineChart } from "./machine.ts";
import { TraitSection } from "./trait-section.ts";
import { emptyNote, setText, type Tab } from "./widgets.ts";
import type { Workbench } from "./workbench.ts";

/** What an author reads first comes first: where it is, its behaviours, and last what the engine keeps. */
const BOOKKEEPING = ["authority", "parent", "prefab", "place"];

export class Inspector implements Tab {
  readonly name = "Inspector";
  readonly element: HTMLElement;
  private readonly title = createElement("h2", "");
  private readonly address = createElement("span", "count");
  private readonly header = createElement("header", "", this.title, this.address);
  private readonly note = emptyNote("");
  private readonly past = createElement("p", "past");
  private readonly chart = new MachineChart();
  private readonly list = createElement("div", "scroller");
  private readonly footer: HTMLElement;
  private readonly sections = new Map<string, TraitSection>();

  constructor(
    private readonly bench: Workbench,
    private readonly openWiki: (trait: string) => void,
  ) {
    this.footer = createAddBehaviour(bench);
    this.element = createElement("section", "inspector", this.header, this.past, this.note, this.chart.element, this.list, this.footer);
    const startOver = (): void => {
      this.sections.clear();
      this.refresh();
    };
    let definitions = "";
    bench.link.on("game", ({ traits, plugins, models }) => {
      // A reload that leaves them alone does not take away what is being typed.
      const known = definitions;
      definitions = JSON.stringify([traits, plugins, models]);
      if (definitions !== known) startOver();
    });
    bench.on("selection", startOver);
    bench.on("outline", this.refresh.bind(this));
    bench.link.on("values", this.refresh.bind(this));
    bench.link.on("clock", this.refresh.bind(this));
    this.refresh();
  }

  private refresh(): void {
    const { selected, outline, link, isInThePast } = this.bench;
    const values = link.latest("values");
    const traits = values?.entity === selected ? values?.traits : undefined;
    const branch = outline.withId(selected ?? "");
    const place = branch?.entity?.place;

    this.header.hidden = selected === undefined;
    setText(this.title, branch?.name ?? "Entity");
    setText(this.address, `${place && place !== branch.name ? `${place} · ` : ""}#${selected ?? ""}`);
    this.note.hidden = selected !== undefined && traits !== null;
    setText(this.note, selected === undefined ? "Select an entity in the tree, or Alt-click it in the scene." : "It is not alive at this step.");
    this.past.hidden = !isInThePast || !traits;
    setText(this.past, `As it was on step ${link.latest("clock")?.shown ?? 0}. To edit it, go to the present or rewind to here.`);
    this.footer.hidden = !traits || isInThePast;

    this.chart.show(this.bench.trait("machine")?.type === "td_machine" ? traits?.machine : undefined, traits?.machineState);
    this.arrange(Object.keys(traits ?? {}));
    for (const [name, section] of this.sections) section.show(traits?.[name] ?? {}, isInThePast);
  }

  /** Moves no section that is in its place, since that would take the focus from it. */
  private arrange(names: string[]): void {
    const { bench, sections, list } = this;
    const rank = (name: string): number => (name === "transform" ? -3 : bench.behaviourOf(name) ? -2 : BOOKKEEPING.indexOf(name));
    const isFresh = sections.size === 0;
    for (const name of sections.keys()) if (!names.includes(name)) sections.delete(name);
    const added: HTMLElement[] = [];
    const wanted = names.sort((a, b) => rank(a) - rank(b)).flatMap((name) => {
      const trait = bench.trait(name);
      if (trait && bench.selected !== undefined && !sections.has(name)) {
        const section = new TraitSection(bench, bench.selected, trait, this.openWiki);
        sections.set(name, section);
        added.push(section.element);
      }
      return sections.get(name)?.element ?? [];
    });
    for (const child of [...list.children]) if (!wanted.includes(child as HTMLDetailsElement)) child.remove();
    for (const [i, element] of wanted.entries()) if (list.children[i] !== element) list.insertBefore(element, list.children[i] ?? null);
    if (!isFresh) for (const element of added) element.classList.add("new");
  }
}
