// One trait of the selected entity, in the inspector.
import { createElement } from "../../src/dom.ts";
import { messageOf } from "../../src/overlay.ts";
import type { EntityId, FieldInfo, Fields, TraitInfo, Value } from "../protocol.ts";
import { createEditor, createRow } from "./editors.ts";
import type { Editor } from "./number-editors.ts";
import { icon, iconButton } from "./widgets.ts";
import { badgesOf, limitsOf, typeOf } from "./words.ts";
import { LatestOnly, type Workbench } from "./workbench.ts";

/** An edit is answered before the step that applies it, so values from before it may still come for this long. */
const SETTLE_MS = 250;

/** The traits that the user has folded away. They stay so from one entity to the next. */
const folded = new Set(["authority", "place", "parent"]);

class FieldRow {
  readonly element: HTMLElement;
  private readonly editor: Editor;
  private readonly reset: HTMLElement;
  private readonly refusal = Object.assign(createElement("p", "refusal"), { role: "alert" });
  private readonly edits: LatestOnly<Value>;
  private roomsValue: Value = null;
  private settling?: number;

  constructor(
    bench: Workbench,
    entity: EntityId,
    trait: string,
    private readonly field: FieldInfo,
  ) {
    this.edits = new LatestOnly(async (value) => {
      const asked = bench.link.ask({ type: "edit", entity, trait, fields: { [field.name]: value } });
      this.refusal.textContent = await asked.then(() => "", messageOf);
      clearTimeout(this.settling);
      this.settling = window.setTimeout(() => {
        this.settling = undefined;
        this.show(this.roomsValue);
      }, SETTLE_MS);
    });
    const label = `${trait}.${field.name}`;
    this.editor = createEditor(bench, field, label, (value) => void this.edits.offer(value));
    this.reset = iconButton("reset", `Reset ${label}`, () => {
      this.editor.show(field.default);
      void this.edits.offer(field.default);
    });
    const row = createRow(field.name, this.editor.element, this.reset);
    row.firstElementChild?.setAttribute("title", [field.name, typeOf(field), limitsOf(field)].filter(Boolean).join(" · "));
    this.element = createElement("div", "", row, this.refusal);
  }

  show(value: Value): void {
    this.roomsValue = value;
    this.reset.classList.toggle("unneeded", JSON.stringify(value) === JSON.stringify(this.field.default));
    if (!this.edits.isBusy && this.settling === undefined) this.editor.show(value);
  }
}

export class TraitSection {
  readonly element: HTMLDetailsElement;
  private readonly rows: Map<string, FieldRow>;
  private readonly fields: HTMLFieldSetElement;

  constructor(bench: Workbench, entity: EntityId, trait: TraitInfo, openWiki: (trait: string) => void) {
    const { name } = trait;
    const behaviour = bench.behaviourOf(name);
    this.rows = new Map(trait.fields.map((field) => [field.name, new FieldRow(bench, entity, name, field)]));
    const read = iconButton("book", `Read about ${name}`, () => {
      openWiki(name);
    });
    const remove = iconButton("close", `Remove ${name}`, () => void bench.ask({ type: "remove", entity, trait: name }));
    const tools = createElement("span", "tools", read, ...(behaviour ? [remove] : []));
    const summary = createElement("summary", "", icon("chevron"), createElement("h3", "", name), ...badgesOf(trait, behaviour), tools);
    const about = behaviour?.description ? [createElement("p", "about", behaviour.description)] : [];
    this.fields = createElement("fieldset", "", ...[...this.rows.values()].map(({ element }) => element));
    this.element = Object.assign(createElement("details", "trait", summary, ...about, this.fields), { open: !folded.has(name), ariaLabel: name });
    this.element.addEventListener("toggle", () => (this.element.open ? folded.delete(name) : folded.add(name)));
  }

  show(values: Fields, isLocked: boolean): void {
    this.fields.disabled = isLocked;
    for (const [name, row] of this.rows) row.show(values[name] ?? null);
  }
}
