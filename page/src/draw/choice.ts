// Drawings of which only one can hold at a time, such as cameras.
import type { Drawing } from "./changes.ts";

export class Choice<Value> {
  private readonly offered = new Map<object, Value>();
  /** From the drawing that was made last. */
  current?: Value;

  createDrawing<Props>(valueOf: (props: Props) => Value): Drawing<Props> {
    const drawing: Drawing<Props> = {
      update: (props) => {
        this.offered.set(drawing, valueOf(props));
        this.choose();
      },
      dispose: () => {
        this.offered.delete(drawing);
        this.choose();
      },
    };
    return drawing;
  }

  private choose(): void {
    this.current = [...this.offered.values()].at(-1);
  }
}
