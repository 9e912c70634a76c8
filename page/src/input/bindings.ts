// Which keys do what: the usual ones, and over them each td_binding that the game draws.
import type { BindingProps, Drawing } from "../draw/changes.ts";
import { PAD_BUTTONS } from "./gamepad.ts";

export interface Binding extends Omit<BindingProps, "keys"> {
  keys: string[];
}

/** The first key of each device is the one that hints show. */
const USUAL: Binding[] = [
  { action: "moveZ", value: -1, keys: ["KeyW", "ArrowUp", "StickUp", "PadUp"], label: "" },
  { action: "moveX", value: -1, keys: ["KeyA", "ArrowLeft", "StickLeft", "PadLeft"], label: "" },
  { action: "moveZ", value: 1, keys: ["KeyS", "ArrowDown", "StickDown", "PadDown"], label: "" },
  { action: "moveX", value: 1, keys: ["KeyD", "ArrowRight", "StickRight", "PadRight"], label: "" },
  { action: "jump", value: 1, keys: ["Space", "PadA"], label: "Jump" },
  { action: "interact", value: 1, keys: ["KeyE", "PadX"], label: "" },
  { action: "action", value: 1, keys: ["KeyF", "PadB"], label: "" },
];

const KEY_NAMES = [
  ...["Key[A-Z]", "Digit\\d", "F\\d\\d?", "Numpad\\w+", "Intl\\w+", "(Arrow|Stick)(Up|Down|Left|Right)", "Mouse(Left|Middle|Right)"],
  ...["(Shift|Control|Alt|Bracket)(Left|Right)", "Page(Up|Down)", "Space|Enter|Tab|Escape|Backspace|Delete|Insert|Home|End|CapsLock"],
  ...["Minus|Equal|Comma|Period|Slash|Backslash|Semicolon|Quote|Backquote", ...PAD_BUTTONS],
];
const KEY_NAME = new RegExp(`^(${KEY_NAMES.join("|")})$`);

/** td_input's fields go by their own names. */
export function plainName(action: string): string {
  return action.replace(/^input\./, "");
}

export function isMovement({ action }: Binding): boolean {
  return action === "moveX" || action === "moveZ";
}

export class Bindings {
  /** A change makes a new list. */
  all = USUAL;
  /** The actions that prompts are offering. A change makes a new set. */
  offered = new Set<string>();
  private readonly drawn = new Map<object, Binding>();
  private readonly offers = new Map<object, string>();

  constructor(private readonly report: (message: string) => void) {}

  has(key: string): boolean {
    return this.all.some(({ keys }) => keys.includes(key));
  }

  /** Each bound action's value, given how hard each key is held. Two keys of one binding count as one. */
  valuesFor(strengths: Map<string, number>): Map<string, number> {
    const values = new Map<string, number>();
    for (const { action, keys, value } of this.all) {
      const strength = Math.max(0, ...keys.map((key) => strengths.get(key) ?? 0));
      values.set(action, (values.get(action) ?? 0) + value * strength);
    }
    return values;
  }

  offer(prompt: object, action: string | undefined): void {
    if (action === undefined) this.offers.delete(prompt);
    else this.offers.set(prompt, plainName(action));
    this.offered = new Set(this.offers.values());
  }

  createDrawing(): Drawing<BindingProps> {
    const drawing: Drawing<BindingProps> = {
      update: (props) => {
        this.drawn.set(drawing, { ...props, action: plainName(props.action), keys: this.keysOf(props) });
        this.combine();
      },
      dispose: () => {
        this.drawn.delete(drawing);
        this.combine();
      },
    };
    return drawing;
  }

  private keysOf({ action, keys }: BindingProps): string[] {
    const names = keys.split(/\s+/).filter(Boolean);
    const unknown = names.find((name) => !KEY_NAME.test(name));
    if (unknown) this.report(`'${action}' is bound to '${unknown}', which is no key. Keys have names such as KeyQ, Digit1, Space, MouseLeft and PadA.`);
    return names.filter((name) => KEY_NAME.test(name));
  }

  /** One that replaces a usual binding takes its place in the list, and so in the hints. */
  private combine(): void {
    const drawn = [...this.drawn.values()];
    const taken = new Set(drawn.flatMap(({ keys }) => keys));
    const usual = USUAL.flatMap((binding) => {
      const own = drawn.filter(({ action, value }) => action === binding.action && value === binding.value);
      return own.length > 0 ? own : [{ ...binding, keys: binding.keys.filter((key) => !taken.has(key)) }];
    });
    this.all = [...new Set([...usual, ...drawn])];
  }
}
