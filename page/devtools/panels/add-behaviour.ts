// The button under the inspector, and the list that it opens.
import { createButton, createElement } from "../../src/dom.ts";
import type { BehaviourInfo } from "../protocol.ts";
import { emptyNote, icon, searchBox } from "./widgets.ts";
import { sideBadge } from "./words.ts";
import type { Workbench } from "./workbench.ts";

export function createAddBehaviour(bench: Workbench): HTMLElement {
  const list = createElement("div", "choices");
  const add = ({ name }: BehaviourInfo): void => {
    chooser.hidePopover();
    if (bench.selected !== undefined) void bench.ask({ type: "add", entity: bench.selected, behaviour: name });
  };
  const createChoice = (behaviour: BehaviourInfo): HTMLElement => {
    const choice = createButton("", createElement("b", "", behaviour.name), add.bind(null, behaviour));
    choice.append(sideBadge(behaviour.trust), createElement("p", "about", behaviour.description));
    return choice;
  };
  const fill = (query: string): void => {
    const held = bench.link.latest("values")?.traits ?? {};
    const isNamed = ({ name }: BehaviourInfo): number => Number(name.toLowerCase().includes(query));
    const offered = (bench.game?.plugins ?? [])
      .flatMap((plugin) => plugin.behaviours)
      .filter(({ name, trait, description }) => !Object.hasOwn(held, trait) && `${name} ${description}`.toLowerCase().includes(query))
      .sort((a, b) => isNamed(b) - isNamed(a) || a.name.localeCompare(b.name));
    list.replaceChildren(...(offered.length > 0 ? offered.map(createChoice) : [emptyNote("No other behaviour matches.")]));
  };
  const search = Object.assign(searchBox("Find a behaviour", fill), { autofocus: true });
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    list.querySelector("button")?.click();
  });
  const note = createElement("p", "about", "It adds the trait alone, with its defaults. Your files stay as they are.");
  const chooser = Object.assign(createElement("div", "chooser", search, list, note), { popover: "auto" });
  const opener = createButton("wide", icon("plus"), () => {
    fill((search.value = ""));
  });
  opener.append("Add behaviour");
  opener.popoverTargetElement = chooser;
  return createElement("footer", "", opener, chooser);
}
