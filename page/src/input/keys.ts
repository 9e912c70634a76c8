// The keyboard, by KeyboardEvent.code, which names a key's place whatever the layout prints on it, and the mouse's buttons.

/** By MouseEvent.button. */
export const MOUSE_BUTTONS = ["MouseLeft", "MouseMiddle", "MouseRight"];

/** What is held, and what was pressed since the last step, so that a tap between two steps still counts. */
export class Presses<T> {
  private readonly held = new Set<T>();
  private readonly pressed = new Set<T>();

  press(what: T): void {
    this.held.add(what);
    this.pressed.add(what);
  }

  release(what: T): void {
    this.held.delete(what);
  }

  releaseAll(): void {
    this.held.clear();
    this.pressed.clear();
  }

  /** What is down for one step. */
  take(): Set<T> {
    const down = new Set([...this.held, ...this.pressed]);
    this.pressed.clear();
    return down;
  }
}

/** Whether the keys are for something on the page, such as a field that is being typed in. */
export function isForPage({ target }: Event): boolean {
  const focused = target as Partial<HTMLElement> | null;
  return focused?.isContentEditable === true || Boolean(focused?.matches?.("input, select, textarea, button, summary"));
}

export class Keys extends Presses<string> {
  constructor(
    target: Window,
    private readonly isBound: (key: string) => boolean,
  ) {
    super();
    target.addEventListener("keydown", (event) => {
      if (!isBound(event.code) || this.isShortcut(event) || isForPage(event)) return;
      event.preventDefault();
      this.press(event.code);
    });
    target.addEventListener("keyup", ({ code }) => {
      // macOS sends no keyup for what was let go while Command was down.
      if (code.startsWith("Meta")) this.releaseAll();
      this.release(code);
    });
    target.addEventListener("mouseup", ({ button }) => {
      this.release(MOUSE_BUTTONS[button] ?? "");
    });
  }

  /** A modifier that the game has bound makes no shortcut. */
  private isShortcut({ ctrlKey, altKey, metaKey }: KeyboardEvent): boolean {
    const isFree = (name: string): boolean => !this.isBound(`${name}Left`) && !this.isBound(`${name}Right`);
    return metaKey || (ctrlKey && isFree("Control")) || (altKey && isFree("Alt"));
  }
}
