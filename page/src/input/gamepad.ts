// Gamepads, in the standard layout. All that are plugged in act as one.

/** By index in Gamepad.buttons. */
export const PAD_BUTTONS = "A B X Y LB RB LT RT Back Start LS RS Up Down Left Right".split(" ").map((name) => `Pad${name}`);

/** A stick at rest drifts within this much of its reach, and a trigger within this much of its travel. */
const DEAD_ZONE = 0.18;

/** From -1 to 1, to the right and down. */
export type Tilt = [x: number, y: number];

/** It rises from 0 at the edge of the dead zone, in the stick's own direction. */
export function tiltOf(x: number, y: number): Tilt {
  const length = Math.hypot(x, y);
  if (length <= DEAD_ZONE) return [0, 0];
  const scale = (Math.min(length, 1) - DEAD_ZONE) / (1 - DEAD_ZONE) / length;
  return [x * scale, y * scale];
}

/** A stick as four keys, each held as hard as it leans that way. */
export function stickKeys([x, y]: Tilt): [string, number][] {
  const keys = Object.entries({ StickLeft: -x, StickRight: x, StickUp: -y, StickDown: y });
  return keys.filter(([, strength]) => strength > 0);
}

export interface PadState {
  /** What is held, and how hard. */
  keys: [string, number][];
  look: Tilt;
}

export function readPads(pads: (Gamepad | null)[]): PadState {
  const state: PadState = { keys: [], look: [0, 0] };
  for (const pad of pads) {
    if (!pad) continue;
    const [x = 0, y = 0, lookX = 0, lookY = 0] = pad.axes;
    state.keys.push(...stickKeys(tiltOf(x, y)));
    PAD_BUTTONS.forEach((name, index) => {
      const value = pad.buttons[index]?.value ?? 0;
      if (value > DEAD_ZONE) state.keys.push([name, value]);
    });
    // Another layout may have a trigger there, which rests at -1.
    const look = pad.mapping === "standard" ? tiltOf(lookX, lookY) : state.look;
    if (look.some((lean) => lean !== 0)) state.look = look;
  }
  return state;
}
