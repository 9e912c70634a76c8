// An editor for each kind of field. Those of arrays, lists and records are made of the others.
import { createButton, createElement } from "../../src/dom.ts";
import type { FieldInfo, Fields, Value } from "../protocol.ts";
import { type Change, createNumberEditor, createRotationEditor, createVectorEditor, type Editor, manageBox } from "./number-editors.ts";
import { icon, iconButton, setText } from "./widgets.ts";
import type { Workbench } from "./workbench.ts";

/** A long array shows this many items, and then as many more on request. */
const ITEMS_A_PAGE = 50;

function createSwitch(label: string, change: Change): Editor {
  const box = Object.assign(createElement("input", "switch"), { type: "checkbox", ariaLabel: label });
  box.addEventListener("click", ({ detail }) => {
    change(box.checked);
    if (detail > 0) box.blur();
  });
  return { element: box, show: (value) => (box.checked = value === true) };
}

function createChoice(choices: string[], label: string, change: Change): Editor {
  const select = createElement("select", "", ...choices.map((choice) => new Option(choice || "none", choice)));
  select.ariaLabel = label;
  select.addEventListener("change", () => {
    change(select.value);
  });
  const show = (value: Value): void => {
    // Setting it while its list is open would move the highlight.
    if (select.value !== value) select.value = value as string;
  };
  return { element: select, show };
}

function createTextEditor(label: string, change: Change): Editor {
  const box = Object.assign(createElement("textarea", ""), { rows: 1 });
  const showText = manageBox(box, label, (text) => {
    change(text);
    return true;
  });
  const show = (value: Value): void => {
    showText(value as string);
  };
  return { element: box, show };
}

function createColorEditor(label: string, change: Change): Editor {
  const well = Object.assign(createElement("input", ""), { type: "color", ariaLabel: `${label} picker` });
  const box = createElement("input", "number");
  const show = (value: Value): void => {
    if (well.value !== value) well.value = value as string;
    showText(value as string);
  };
  const commit = (text: string): boolean => {
    const digits = /^(?:#|0x)?([\da-f]{6}|[\da-f]{3})$/.exec(text.trim().toLowerCase())?.[1];
    if (!digits) return false;
    const color = `#${digits.length === 3 ? digits.replace(/./g, "$&$&") : digits}`;
    show(color);
    change(color);
    return true;
  };
  const showText = manageBox(box, label, commit);
  well.addEventListener("input", () => commit(well.value));
  return { element: createElement("div", "pair", well, box), show };
}

/** Another entity, by its place or its id. */
function createReferenceEditor(bench: Workbench, label: string, change: Change): Editor {
  const box = Object.assign(createElement("input", ""), { placeholder: "none", title: "A place, or an id such as #4" });
  let target: string | null = null;
  const showText = manageBox(box, label, (typed) => {
    const text = typed.trim();
    const found = (bench.outline.at(text) ?? bench.outline.withId(/^#?(\S+)/.exec(text)?.[1] ?? ""))?.entity;
    if (found || !text) change(found?.id ?? null);
    return Boolean(found) || !text;
  });
  const go = iconButton("go", `Select ${label}`, () => {
    bench.select(target ?? undefined);
  });
  const show = (value: Value): void => {
    target = value as string | null;
    const branch = bench.outline.withId(target ?? "");
    go.hidden = !branch;
    showText(target === null ? "" : (branch?.entity?.place ?? `#${target} ${branch?.name ?? "(gone)"}`));
  };
  return { element: createElement("div", "pair", box, go), show };
}

export function createRow(name: string, editor: HTMLElement, ...after: HTMLElement[]): HTMLElement {
  return createElement("div", "field", Object.assign(createElement("span", "term", name), { title: name }), editor, ...after);
}

function createRecordEditor(bench: Workbench, fields: FieldInfo[], label: string, change: Change): Editor {
  let record: Fields = {};
  const members = fields.map((field) => {
    const editor = createEditor(bench, field, `${label}.${field.name}`, (value) => {
      change((record = { ...record, [field.name]: value }));
    });
    return { name: field.name, editor };
  });
  const show = (value: Value): void => {
    record = value as Fields;
    for (const { name, editor } of members) editor.show(record[name] ?? null);
  };
  return { element: createElement("div", "record", ...members.map(({ name, editor }) => createRow(name, editor.element))), show };
}

/** What a new item of a list starts as. */
function blankItem({ kind, range, choices, fields }: FieldInfo): Value {
  const zero = range ? Math.min(Math.max(0, range.minimum), range.maximum) : 0;
  const blanks: Partial<Record<FieldInfo["kind"], Value>> = {
    bool: false,
    enum: choices?.[0] ?? "",
    color: "#ffffff",
    string: "",
    vec3: [zero, zero, zero],
    quat: [0, 0, 0, 1],
    record: Object.fromEntries(fields?.map((field) => [field.name, field.default]) ?? []),
  };
  return kind === "entity" ? null : (blanks[kind] ?? zero);
}

class ItemsEditor implements Editor {
  readonly element: HTMLDetailsElement;
  private readonly summary = createElement("span", "");
  private readonly rows = createElement("div", "");
  private readonly editors: Editor[] = [];
  private readonly more: HTMLElement;
  private readonly add: HTMLElement;
  private items: Value[] = [];
  private limit = ITEMS_A_PAGE;

  constructor(
    private readonly bench: Workbench,
    private readonly field: FieldInfo,
    private readonly label: string,
    private readonly change: Change,
  ) {
    this.more = createButton("quiet", "Show more", () => {
      this.limit += ITEMS_A_PAGE;
      this.show(this.items);
    });
    this.add = iconButton("plus", `Add to ${label}`, () => {
      this.limit = Math.max(this.limit, this.items.length + 1);
      this.set([...this.items, blankItem(field)]);
    });
    const summary = Object.assign(createElement("summary", "", icon("chevron"), this.summary), { ariaLabel: label });
    this.element = createElement("details", "items", summary, this.rows, this.more, this.add);
    this.element.addEventListener("toggle", () => {
      this.show(this.items);
    });
  }

  show(value: Value): void {
    const items = (this.items = value as Value[]);
    const isBrief = items.length <= 4 && items.every((item) => typeof item !== "object");
    setText(this.summary, items.length === 0 ? "empty" : isBrief ? items.map(String).join(", ") : `${items.length} item${items.length > 1 ? "s" : ""}`);
    const count = this.element.open ? Math.min(items.length, this.limit) : 0;
    for (; this.editors.length > count; this.editors.pop()) this.rows.lastElementChild?.remove();
    while (this.editors.length < count) this.addRow(this.editors.length);
    for (const [i, editor] of this.editors.entries()) editor.show(items[i] ?? null);
    this.more.hidden = count === items.length;
    this.add.hidden = this.field.arity !== "list" || items.length >= this.field.capacity;
  }

  private set(items: Value[]): void {
    this.show(items);
    this.change(items);
  }

  private addRow(i: number): void {
    const label = `${this.label}[${i}]`;
    const editor = createEditor(this.bench, { ...this.field, arity: "one" }, label, (value) => {
      this.change((this.items = this.items.with(i, value)));
    });
    const remove = iconButton("close", `Remove ${label}`, () => {
      this.set(this.items.toSpliced(i, 1));
    });
    this.editors.push(editor);
    this.rows.append(createRow(String(i), editor.element, ...(this.field.arity === "list" ? [remove] : [])));
  }
}

/** `label` names it for a screen reader. `change` hears the field's whole new value. */
export function createEditor(bench: Workbench, field: FieldInfo, label: string, change: Change): Editor {
  if (field.arity !== "one") return new ItemsEditor(bench, field, label, change);
  switch (field.kind) {
    case "bool":
      return createSwitch(label, change);
    case "enum":
      return createChoice(field.choices ?? [], label, change);
    case "string":
      return field.isModel ? createChoice(["", ...(bench.game?.models ?? [])], label, change) : createTextEditor(label, change);
    case "color":
      return createColorEditor(label, change);
    case "vec3":
      return createVectorEditor(field.range, label, change);
    case "quat":
      return createRotationEditor(label, change);
    case "entity":
      return createReferenceEditor(bench, label, change);
    case "record":
      return createRecordEditor(bench, field.fields ?? [], label, change);
    default:
      return createNumberEditor(field, label, change);
  }
}
