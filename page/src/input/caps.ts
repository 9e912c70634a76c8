// What a key is called where the player reads it.
import type { Binding } from "./bindings.ts";

export type Device = "keyboard" | "gamepad" | "touch";

const CAPS: Record<string, string> = {
  ...{ ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", PadUp: "↑", PadDown: "↓", PadLeft: "←", PadRight: "→" },
  ...{ MouseLeft: "Click", MouseMiddle: "Middle click", MouseRight: "Right click", Escape: "Esc", ControlLeft: "Ctrl", ControlRight: "Ctrl" },
  ...{ Minus: "-", Equal: "=", Comma: ",", Period: ".", Slash: "/", Backslash: "\\", Semicolon: ";", Quote: "'", Backquote: "`" },
  ...{ BracketLeft: "[", BracketRight: "]" },
};

/** What the player's keyboard prints at each place, where the browser tells. A change makes a new map. */
export let layout: ReadonlyMap<string, string> = new Map();

export async function learnLayout(): Promise<void> {
  const { keyboard } = navigator as { keyboard?: { getLayoutMap(): Promise<typeof layout> } };
  // A page in another site's frame is refused.
  layout = (await keyboard?.getLayoutMap().catch(() => undefined)) ?? layout;
}

/** The binding's first key on that device, if it has one. */
export function capOf({ keys }: Binding, device: Device): string | undefined {
  const key = keys.find((name) => /^(Pad|Stick)/.test(name) === (device === "gamepad"));
  if (key === undefined || device === "touch") return undefined;
  if (key.startsWith("Stick")) return "Left stick";
  const printed = key.startsWith("Digit") ? undefined : layout.get(key)?.toUpperCase();
  return printed ?? CAPS[key] ?? key.replace(/^(Key|Digit|Pad)|(Left|Right)$/, "");
}
