// td_dialogue_box: what someone says to the player, and a button for each answer.
import { createButton, createElement, element } from "../dom.ts";
import type { Game } from "../game.ts";
import { isForPage } from "../input/keys.ts";
import type { Pointer } from "../instance.ts";
import type { DialogueBoxProps, Drawing } from "./changes.ts";

declare module "../instance.ts" {
  interface Exports {
    page_choose(page: Pointer, turn: number, choice: number): void;
  }
}

export class DialogueDrawing implements Drawing<DialogueBoxProps> {
  private readonly speaker = createElement("h2", "");
  private readonly text = Object.assign(createElement("p", ""), { ariaLive: "polite" });
  private readonly answers = createElement("div", "answers");
  private readonly box = Object.assign(createElement("section", "dialogue", this.speaker, this.text, this.answers), { role: "dialog" });
  private readonly listening = new AbortController();

  constructor(private readonly game: Game) {
    element("panels").append(this.box);
    // A captured mouse could not reach the buttons.
    if (document.pointerLockElement) document.exitPointerLock();
    // Ahead of the game's own bindings, which may use the same keys.
    addEventListener("keydown", this.onKey.bind(this), { capture: true, signal: this.listening.signal });
  }

  update({ speaker, text, choices, turn }: DialogueBoxProps): void {
    this.speaker.textContent = speaker;
    this.box.ariaLabel = speaker || "Dialogue";
    this.text.textContent = text;
    this.answers.replaceChildren(
      ...choices.map((choice, index) => {
        const button = createButton("", choice, () => {
          button.classList.add("chosen");
          if (this.game.isShowing) this.game.wasm.page_choose(this.game.page, turn, index);
        });
        button.dataset.key = button.ariaKeyShortcuts = String(index + 1);
        return button;
      }),
    );
  }

  dispose(): void {
    this.listening.abort();
    this.box.remove();
  }

  private onKey(event: KeyboardEvent): void {
    const digit = /^(?:Digit|Numpad)([1-9])$/.exec(event.code)?.[1];
    const button = digit ? this.answers.querySelector<HTMLElement>(`[data-key="${digit}"]`) : null;
    if (!button || event.ctrlKey || event.altKey || event.metaKey || isForPage(event)) return;
    event.stopImmediatePropagation();
    if (!event.repeat) button.click();
  }
}
