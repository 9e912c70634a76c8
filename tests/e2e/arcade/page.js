// The arcade's script: an object that the page's own three.js lacks, an element, and a panel that acts.
export function pennant({ three, act }) {
  const object = new three.Mesh(new three.RingGeometry(0, 2), new three.MeshBasicMaterial({ toneMapped: false }));
  object.position.x = 3;
  const element = document.createElement("span");
  const panel = Object.assign(document.createElement("button"), { textContent: "Fire twice" });
  panel.addEventListener("click", () => {
    act({ fire: true });
    act({ fire: true });
    panel.blur();
  });
  const update = ({ color, words }) => {
    object.material.color.set(color);
    element.textContent = words;
  };
  return { object, element, panel, update };
}

export function faulty() {
  throw new Error("on purpose");
}
