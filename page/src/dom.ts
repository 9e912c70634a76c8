// Making and finding elements. Strings only ever become text.

export function element(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** A string among the children becomes text. */
export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** A button that a click leaves without the focus, so that Space goes on to the game and does not press it again. */
export function createButton(className: string, content: Node | string, act: () => void, label?: string): HTMLButtonElement {
  const button = Object.assign(createElement("button", className, content), { type: "button" });
  if (label !== undefined) button.ariaLabel = button.title = label;
  button.addEventListener("click", (event) => {
    if (event.detail > 0) button.blur();
    act();
  });
  return button;
}

/** A line drawing, from a path in a box of 16 by 16. */
export function createIcon(path: string): SVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const icon = document.createElementNS(namespace, "svg");
  icon.setAttribute("viewBox", "0 0 16 16");
  icon.setAttribute("class", "icon");
  icon.ariaHidden = "true";
  icon.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", path);
  return icon;
}
