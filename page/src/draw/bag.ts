// td_bag_panel: the player's bag. It shows what the room last said, and each gesture only sends an order.
import { createButton, createElement, element } from "../dom.ts";
import type { Bindings } from "../input/bindings.ts";
import { BagSlot } from "./bag-slot.ts";
import type { BagProps, Drawing, EventFields, SlotProps } from "./changes.ts";
import type { Library } from "./library.ts";
import type { Sheet } from "./sheet.ts";

const KEY = "KeyB";

/** Pixels that a pointer moves before a press is a drag. */
const DRAG_START = 5;

const MOST_NOTICES = 4;

interface Drag {
  pointer: number;
  from: number;
  /** As it was picked up. The room refuses the order if the slot has changed since. */
  stack: SlotProps;
  start: [number, number];
  ghost?: HTMLElement;
}

export class BagDrawing implements Drawing<BagProps> {
  private readonly slots: BagSlot[] = [];
  private readonly worn = createElement("div", "slots worn");
  private readonly carried = createElement("div", "slots");
  private readonly name = createElement("h3", "");
  private readonly description = createElement("p", "");
  private readonly verbs = {
    use: createButton("", "Use", this.orderSelected.bind(this, "use")),
    move: createButton("", "Move", this.beginMove.bind(this, false)),
    split: createButton("", "Split", this.beginMove.bind(this, true)),
    lock: createButton("", "Lock", this.orderSelected.bind(this, "lock")),
    unlock: createButton("", "Unlock", this.orderSelected.bind(this, "unlock")),
    drop: createButton("", "Drop", this.orderSelected.bind(this, "drop")),
  };
  private readonly panel = createElement(
    "section",
    "bag",
    createElement("header", "", createElement("h2", "", "Bag"), createButton("close", "×", this.show.bind(this, false), "Close")),
    this.worn,
    this.carried,
    createElement("footer", "", this.name, this.description, createElement("div", "verbs", ...Object.values(this.verbs))),
  );
  private readonly opener = createButton("bag-opener", "Bag", () => {
    this.show(!this.isOpen);
  });
  private readonly notices = createElement("div", "bag-notices");
  private readonly listening = new AbortController();
  private isOpen = false;
  private noticed?: number;
  private selected?: number;
  /** How many of the selected stack the next slot that is pressed gets. 0 is all. */
  private moving?: number;
  private drag?: Drag;

  constructor(
    private readonly images: Library<Sheet>,
    bindings: Bindings,
    private readonly send: (event: string, fields: EventFields) => void,
  ) {
    this.panel.ariaLabel = "Bag";
    this.notices.ariaLive = "polite";
    this.opener.prepend(createElement("kbd", "", "B"));
    element("panels").append(this.panel);
    element("bottomRight").append(this.opener, this.notices);
    this.show(false);

    const options = { signal: this.listening.signal };
    const onKey = (event: KeyboardEvent): void => {
      const isTyped = event.target instanceof Element && event.target.matches("input, select, textarea, [contenteditable]");
      if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || isTyped) return;
      if (event.code === KEY && !bindings.has(KEY)) this.show(!this.isOpen);
      if (event.code === "Escape") this.show(false);
    };
    window.addEventListener("keydown", onKey, options);
    window.addEventListener("pointermove", this.onMove.bind(this), options);
    window.addEventListener("pointerup", this.onUp.bind(this), options);
    for (const type of ["pointercancel", "blur"]) window.addEventListener(type, this.endDrag.bind(this), options);
  }

  update({ slots, notice, noticed }: BagProps): void {
    for (const gone of this.slots.splice(slots.length)) gone.dispose();
    slots.forEach((props, index) => {
      const slot = (this.slots[index] ??= this.createSlot(index));
      slot.update(props);
    });
    for (const [row, isWorn] of [[this.worn, true], [this.carried, false]] as const) {
      const wanted = this.slots.filter(({ props }) => Boolean(props?.worn) === isWorn).map(({ button }) => button);
      // Moving a button would take its focus.
      if (wanted.some((button, index) => row.children[index] !== button)) row.replaceChildren(...wanted);
    }
    if (noticed !== (this.noticed ?? noticed)) this.announce(notice);
    this.noticed = noticed;
    this.describe();
  }

  dispose(): void {
    this.endDrag();
    this.listening.abort();
    for (const slot of this.slots) slot.dispose();
    for (const part of [this.panel, this.opener, this.notices]) part.remove();
  }

  private show(isOpen: boolean): void {
    this.isOpen = isOpen;
    this.panel.hidden = !isOpen;
    this.opener.ariaExpanded = String(isOpen);
    this.moving = undefined;
    this.endDrag();
    if (isOpen) document.exitPointerLock();
    this.describe();
  }

  private announce(text: string): void {
    const notice = this.notices.appendChild(createElement("p", "", text));
    notice.addEventListener("animationend", () => {
      notice.remove();
    });
    if (this.notices.children.length > MOST_NOTICES) this.notices.firstElementChild?.remove();
  }

  private createSlot(index: number): BagSlot {
    const slot = new BagSlot(this.images, this.press.bind(this, index));
    const use = (event: Event): void => {
      event.preventDefault();
      this.order("use", index, slot.props);
    };
    slot.button.addEventListener("dblclick", use);
    slot.button.addEventListener("contextmenu", use);
    slot.button.addEventListener("pointerdown", ({ button, pointerId, clientX, clientY }) => {
      if (button === 0 && slot.props?.count) this.drag ??= { pointer: pointerId, from: index, stack: slot.props, start: [clientX, clientY] };
    });
    return slot;
  }

  private order(verb: string, from: number, stack: SlotProps | undefined, more?: EventFields): void {
    if (stack?.count) this.send("bagOrder", { verb, from, item: stack.item, ...more });
  }

  // ---- By presses, which also serves a keyboard

  private get selection(): SlotProps | undefined {
    const stack = this.slots[this.selected ?? -1]?.props;
    return stack?.count ? stack : undefined;
  }

  private orderSelected(verb: string, more?: EventFields): void {
    if (this.selected !== undefined) this.order(verb, this.selected, this.selection, more);
  }

  private beginMove(isHalf: boolean): void {
    this.moving = isHalf ? halfOf(this.selection) : 0;
    this.describe();
  }

  private press(index: number): void {
    if (this.moving !== undefined) this.orderSelected("move", { to: index, count: this.moving });
    this.moving = undefined;
    this.selected = index;
    this.describe();
  }

  private describe(): void {
    const { selection: stack, verbs } = this;
    this.slots.forEach(({ button }, index) => (button.ariaPressed = String(index === this.selected && stack !== undefined)));
    this.name.textContent = stack?.title ?? "";
    this.description.textContent =
      this.moving !== undefined ? "Choose a slot." : (stack?.description ?? "Drag an item to move it, or out to drop it. Double-click to use it.");
    verbs.use.textContent = stack?.usable ? "Use" : stack?.worn ? "Take off" : "Wear";
    const isFree = stack?.locked === false;
    verbs.use.hidden = !(stack?.usable ? isFree : stack?.fits);
    verbs.move.hidden = !stack;
    verbs.split.hidden = !isFree || stack.count < 2;
    verbs.lock.hidden = verbs.drop.hidden = !isFree;
    verbs.unlock.hidden = !stack?.locked;
  }

  // ---- By dragging

  private slotAt({ clientX, clientY }: PointerEvent): number {
    const under = document.elementFromPoint(clientX, clientY);
    return this.slots.findIndex(({ button }) => button.contains(under));
  }

  private onMove(event: PointerEvent): void {
    const { drag } = this;
    if (drag?.pointer !== event.pointerId) return;
    if (!drag.ghost && Math.hypot(event.clientX - drag.start[0], event.clientY - drag.start[1]) < DRAG_START) return;
    drag.ghost ??= document.body.appendChild(createElement("div", "bag-ghost", this.slots[drag.from]?.copyIcon() ?? ""));
    drag.ghost.style.translate = `${event.clientX}px ${event.clientY}px`;
    const over = this.slotAt(event);
    this.slots.forEach(({ button, props }, index) => {
      const fits = props?.worn === "" || props?.worn === drag.stack.fits;
      button.dataset.drag = index === drag.from ? "from" : !fits ? "misfit" : index === over ? "over" : props.worn ? "fit" : "";
    });
  }

  private onUp(event: PointerEvent): void {
    const { drag } = this;
    if (drag?.pointer !== event.pointerId) return;
    this.endDrag();
    if (!drag.ghost) return;
    const to = this.slotAt(event);
    const count = event.shiftKey ? halfOf(drag.stack) : 0;
    if (to >= 0) {
      this.order("move", drag.from, drag.stack, { to, count });
      this.selected = to;
    } else if (!this.panel.contains(document.elementFromPoint(event.clientX, event.clientY))) {
      this.order("drop", drag.from, drag.stack, { count });
    }
  }

  private endDrag(): void {
    this.drag?.ghost?.remove();
    this.drag = undefined;
    for (const { button } of this.slots) button.dataset.drag = "";
  }
}

function halfOf(stack: SlotProps | undefined): number {
  return Math.ceil((stack?.count ?? 0) / 2);
}
