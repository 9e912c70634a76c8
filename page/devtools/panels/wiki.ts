// The game's own manual, made from what its plugins declare.
import { createButton, createElement } from "../../src/dom.ts";
import type { BehaviourInfo, FieldInfo, GameMessage, PluginInfo, SystemInfo, TraitInfo } from "../protocol.ts";
import { badge, emptyNote, searchBox, type Tab, table } from "./widgets.ts";
import { badgesOf, limitsOf, sideBadge, typeOf } from "./words.ts";
import type { Workbench } from "./workbench.ts";

const PHASES: SystemInfo["phase"][] = ["input", "motion", "rules", "physics"];
const LONGEST_DEFAULT = 48;

const code = (text: string): HTMLElement => createElement("code", "", text);
const sourceOf = (source: string): HTMLElement => createElement("span", "source", source);

function fieldRows(fields: FieldInfo[], within = ""): (Node | string)[][] {
  return fields.flatMap((field) => {
    const initial = field.kind === "entity" && field.arity === "one" ? "none" : JSON.stringify(field.default);
    const brief = initial.length > LONGEST_DEFAULT ? `${initial.slice(0, LONGEST_DEFAULT)}…` : initial;
    return [[code(within + field.name), typeOf(field), code(brief), limitsOf(field)], ...fieldRows(field.fields ?? [], `${within}${field.name}[].`)];
  });
}

/** How a scene gives an entity the behaviour, with its first number for an example. */
function usageOf({ name }: BehaviourInfo, { type, fields }: TraitInfo): HTMLElement {
  const example = fields.find((field) => typeof field.default === "number");
  const value = JSON.stringify(example?.default);
  const inC = `TD_USE(s, ${type}${example ? `, .${example.name} = ${value}` : ""});`;
  const inJson = `"behaviours": {"${name}": {${example ? `"${example.name}": ${value}` : ""}}}`;
  return createElement("div", "usage", createElement("span", "", "C"), code(inC), createElement("span", "", "JSON"), code(inJson));
}

function systemsTable(systems: SystemInfo[]): HTMLElement {
  return table("", ["System", "Phase", "Runs on", "Source"], systems.map(({ name, phase, side, source }) => [code(name), phase, sideBadge(side), sourceOf(source)]));
}

export class Wiki implements Tab {
  readonly name = "Wiki";
  readonly element: HTMLElement;
  private readonly contents = createElement("div", "scroller");
  private readonly article = createElement("article", "");
  private readonly search: HTMLInputElement;
  private readonly entries = new Map<string, HTMLElement>();
  private query = "";
  /** The plugin whose page is open. With none it is the overview. */
  private page?: string;
  private isShown = false;

  constructor(private readonly bench: Workbench) {
    this.search = searchBox("Search the wiki", (query) => {
      this.query = query;
      this.refresh();
    });
    this.element = createElement("section", "wiki", createElement("nav", "dock", this.search, this.contents), createElement("div", "scroller", this.article));
    bench.link.on("game", this.refresh.bind(this));
  }

  setShown(isShown: boolean): void {
    this.isShown = isShown;
    this.refresh();
  }

  /** Turns to the entry of a trait, or of its behaviour. */
  turnTo(trait: string): void {
    this.open(this.bench.trait(trait)?.plugin);
    this.entries.get(trait)?.scrollIntoView();
    this.entries.get(trait)?.classList.add("new");
  }

  private open(page?: string): void {
    this.page = page;
    this.query = this.search.value = "";
    this.refresh();
    this.article.parentElement?.scrollTo(0, 0);
  }

  private refresh(): void {
    const { game } = this.bench;
    if (!game || !this.isShown) return;
    const plugin = game.plugins.find(({ name }) => name === this.page);
    this.entries.clear();
    this.contents.replaceChildren(...this.createContents(game, plugin));
    this.article.replaceChildren(...(this.query ? this.createResults(game) : plugin ? this.createPage(game, plugin) : this.createOverview(game)));
  }

  private link(text: string, page?: string): HTMLElement {
    return createButton("link", text, this.open.bind(this, page));
  }

  private traitLink({ trait, name }: BehaviourInfo): HTMLElement {
    return createButton("link", name, this.turnTo.bind(this, trait));
  }

  private createContents(game: GameMessage, current?: PluginInfo): HTMLElement[] {
    const item = (text: string, plugin?: PluginInfo): HTMLElement =>
      Object.assign(this.link(text, plugin?.name), { ariaCurrent: plugin === current && !this.query ? "page" : null });
    const part = (heading: string, isEngine: boolean): HTMLElement[] => [
      createElement("h2", "", heading),
      ...game.plugins
        .filter((plugin) => plugin.isEngine === isEngine)
        .flatMap((plugin) => [item(plugin.name, plugin), createElement("div", "under", ...plugin.behaviours.map((one) => this.traitLink(one)))]),
    ];
    return [item("Overview"), ...part("This game", false), ...part("Engine", true)];
  }

  private createOverview(game: GameMessage): HTMLElement[] {
    const plugins = game.plugins.toSorted((a, b) => Number(a.isEngine) - Number(b.isEngine));
    const behaviours = plugins.flatMap((plugin) => plugin.behaviours);
    const systems = game.plugins.flatMap((plugin) => plugin.systems);
    const names = (heading: string, list: string[]): HTMLElement[] =>
      list.length > 0 ? [createElement("h2", "", heading), createElement("p", "names", ...list.map(code))] : [];
    return [
      createElement("h1", "", game.name),
      createElement("p", "lead", `${plugins.length} plugins, ${behaviours.length} behaviours and ${systems.length} systems, as its code now declares them.`),
      createElement("h2", "", "Plugins"),
      table("", ["Plugin", "Does"], plugins.map(({ name, description }) => [this.link(name, name), description])),
      createElement("h2", "", "Behaviours"),
      table("", ["Behaviour", "Trust", "Does"], behaviours.map((one) => [this.traitLink(one), sideBadge(one.trust), one.description])),
      createElement("h2", "", "Systems, by phase"),
      systemsTable(PHASES.flatMap((phase) => systems.filter((system) => system.phase === phase))),
      ...names("Scenes", game.scenes),
      ...names("Prefabs", game.prefabs),
      ...names("Models", game.models),
    ];
  }

  private createPage(game: GameMessage, plugin: PluginInfo): HTMLElement[] {
    const kindOf = ({ name, role }: TraitInfo): string => {
      if (name === plugin.options) return "Options";
      return this.bench.behaviourOf(name) ? "Behaviours" : { trait: "Traits", input: "Inputs", event: "Events" }[role];
    };
    const part = (heading: string): HTMLElement[] => {
      const traits = game.traits.filter((trait) => trait.plugin === plugin.name && kindOf(trait) === heading);
      return traits.length > 0 ? [createElement("h2", "", heading), ...traits.map((trait) => this.createEntry(trait))] : [];
    };
    return [
      createElement("h1", "", plugin.name, ...(plugin.isEngine ? [badge("engine")] : []), sourceOf(plugin.source)),
      createElement("p", "lead", plugin.description),
      ...["Behaviours", "Options", "Traits", "Inputs", "Events"].flatMap(part),
      ...(plugin.systems.length > 0 ? [createElement("h2", "", "Systems"), systemsTable(plugin.systems)] : []),
    ];
  }

  private createResults(game: GameMessage): HTMLElement[] {
    const has = (...texts: (string | undefined)[]): boolean => texts.some((text) => text?.toLowerCase().includes(this.query));
    const plugins = game.plugins.filter(({ name, description }) => has(name, description));
    const systems = game.plugins.flatMap((plugin) => plugin.systems).filter(({ name }) => has(name));
    const traits = game.traits
      .filter(({ name, type, fields }) => has(name, type, this.bench.behaviourOf(name)?.description, ...fields.map((field) => field.name)))
      .sort((a, b) => Number(has(b.name)) - Number(has(a.name)));
    const found = [
      ...traits.map((trait) => this.createEntry(trait)),
      ...(plugins.length > 0 ? [table("", ["Plugin", "Does"], plugins.map(({ name, description }) => [this.link(name, name), description]))] : []),
      ...(systems.length > 0 ? [systemsTable(systems)] : []),
    ];
    return found.length > 0 ? found : [emptyNote("No plugin, trait, field or system matches.")];
  }

  private createEntry(trait: TraitInfo): HTMLElement {
    const behaviour = this.bench.behaviourOf(trait.name);
    const entry = createElement("section", "entry", createElement("h3", "", trait.name, ...badgesOf(trait, behaviour), code(trait.type), sourceOf(trait.source)));
    if (behaviour?.description) entry.append(createElement("p", "", behaviour.description));
    if (trait.fields.length > 0) entry.append(table("fields", ["Field", "Type", "Default", ""], fieldRows(trait.fields)));
    if (behaviour?.callbacks.length) entry.append(createElement("p", "names", "Callbacks:", ...behaviour.callbacks.map(code)));
    if (behaviour) entry.append(usageOf(behaviour, trait));
    this.entries.set(trait.name, entry);
    return Object.assign(entry, { ariaLabel: trait.name });
  }
}
