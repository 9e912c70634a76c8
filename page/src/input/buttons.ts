// Buttons on the screen, which hold an action as a key does.
import { Presses } from "./keys.ts";

export interface Press {
  action: string;
  value: number;
}

export class Buttons extends Presses<Press> {
  wire(button: HTMLButtonElement, press: Press): void {
    button.addEventListener("pointerdown", (event) => {
      if (button.disabled) return;
      button.setPointerCapture(event.pointerId);
      this.press(press);
    });
    button.addEventListener("lostpointercapture", () => {
      this.release(press);
    });
    // Taking the focus would take the keyboard from the game, and a long press would open a menu.
    for (const type of ["mousedown", "contextmenu"]) {
      button.addEventListener(type, (event) => {
        event.preventDefault();
      });
    }
    button.addEventListener("click", ({ detail }) => {
      const isByKeyboard = detail === 0;
      if (!isByKeyboard) return;
      this.press(press);
      this.release(press);
    });
  }
}
