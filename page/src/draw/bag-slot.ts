// One slot of the bag: a button with an item's icon, its count and its cooldown.
import { createButton, createElement } from "../dom.ts";
import type { SlotProps } from "./changes.ts";
import { Hold, type Library } from "./library.ts";
import { frameOf, type Sheet } from "./sheet.ts";

export class BagSlot {
  readonly button: HTMLButtonElement;
  props?: SlotProps;
  private readonly image: Hold<Sheet>;
  private readonly face = createElement("span", "face");
  private readonly count = createElement("b", "");

  constructor(images: Library<Sheet>, press: () => void) {
    this.button = createButton("slot", this.face, press);
    this.button.append(this.count);
    this.image = new Hold(images, this.paint.bind(this));
  }

  update(props: SlotProps): void {
    const looks = (slot?: SlotProps): string => JSON.stringify([slot?.worn, slot?.title, slot?.image, slot?.frame, slot?.color]);
    const hasChanged = looks(props) !== looks(this.props);
    this.props = props;
    const { button } = this;
    const { worn, title, count, locked, wait, image } = props;
    const held = count === 0 ? "empty" : count === 1 ? title : `${title} × ${count}`;
    button.ariaLabel = button.title = [worn, held, locked ? "locked" : ""].filter(Boolean).join(", ");
    button.classList.toggle("locked", locked);
    button.style.setProperty("--wait", `${wait}turn`);
    this.count.textContent = count > 1 ? String(count) : "";
    if (!hasChanged) return;
    if (image) this.image.want(image);
    else this.image.release();
    this.paint();
  }

  /** The item's frame, or without one its initial on its colour. */
  copyIcon(): HTMLElement {
    const { props } = this;
    const sheet = this.image.file;
    if (!props?.count) return createElement("small", "", props?.worn ?? "");
    if (!sheet) {
      const token = createElement("i", "token", /^./su.exec(props.title)?.[0] ?? "");
      token.style.background = props.color;
      return token;
    }
    const [x, y, width, height] = frameOf(sheet, props.frame);
    const canvas = Object.assign(createElement("canvas", sheet.texture.generateMipmaps ? "" : "crisp"), { width, height });
    canvas.getContext("2d")?.drawImage(sheet.texture.image as ImageBitmap, -x, -y);
    return canvas;
  }

  dispose(): void {
    this.image.release();
    this.button.remove();
  }

  private paint(): void {
    this.face.replaceChildren(this.copyIcon());
  }
}
