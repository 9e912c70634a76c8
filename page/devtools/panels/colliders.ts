// The room's colliders, sensors and walkers, drawn over the scene. They are where the room has them, which is a
// moment away from where the page draws what moves.
import { type Camera, Frustum, MathUtils, Matrix4, Quaternion, Sphere, Vector3 } from "three";
import { createElement } from "../../src/dom.ts";
import type { ColliderRow } from "../protocol.ts";
import type { Pen } from "./pen.ts";
import { setText, toggleButton } from "./widgets.ts";
import { Wireframes } from "./wireframes.ts";
import type { Workbench } from "./workbench.ts";

const COLORS = { fixed: "#5ff0a8", kinematic: "#6cc4ff", dynamic: "#ff9d5c", walker: "#ffffff", sensor: "#ff7ad9" };

/** In one frame. The nearest come first. */
const MOST_SEGMENTS = 20_000;

/** Metres over which a collider fades to its faintest, so that the far ones do not hide the near. */
const FADE = 25;

const UNSCALED = new Vector3(1, 1, 1);

export class Colliders {
  readonly button = toggleButton("wire", "Colliders", "Draw colliders, sensors and walkers (F7)", this.setShown.bind(this));
  readonly legend: HTMLElement;
  private readonly count = createElement("span", "count");
  private wireframes = new Wireframes({});

  constructor(private readonly bench: Workbench) {
    const keys = Object.entries(COLORS).map(([kind, color]) => {
      const key = createElement("span", `key ${kind}`, kind);
      key.style.setProperty("--color", color);
      return key;
    });
    this.legend = Object.assign(createElement("div", "legend", ...keys, this.count), { hidden: true });
    bench.link.on("outlines", ({ models }) => (this.wireframes = new Wireframes(models)));
  }

  draw(pen: Pen, camera: Camera): void {
    if (this.legend.hidden) return;
    const inView = this.findInView(camera);
    const [placement, position, rotation] = [new Matrix4(), new Vector3(), new Quaternion()];
    let [drawn, left] = [0, MOST_SEGMENTS];
    for (const { collider, distance } of inView) {
      if (left <= 0) break;
      const { segments } = this.wireframes.of(collider);
      const isSelected = collider.entity === this.bench.selected;
      placement.compose(position.fromArray(collider.position), rotation.fromArray(collider.rotation), UNSCALED);
      pen.lines(segments, placement, {
        color: COLORS[collider.isSensor ? "sensor" : collider.kind],
        width: isSelected ? 2 : 1,
        opacity: isSelected ? 1 : MathUtils.clamp(1 - (distance - (inView[0]?.distance ?? 0)) / FADE, 0.2, 1),
        isDashed: collider.isSensor,
      });
      left -= segments.length / 6;
      drawn++;
    }
    setText(this.count, drawn < inView.length ? `the nearest ${drawn} of ${inView.length} in view` : `${drawn} in view`);
  }

  private findInView(camera: Camera): { collider: ColliderRow; distance: number }[] {
    const view = new Frustum().setFromProjectionMatrix(new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse));
    const bounds = new Sphere();
    const found = [];
    for (const collider of this.bench.link.latest("colliders")?.colliders ?? []) {
      bounds.center.fromArray(collider.position);
      bounds.radius = this.wireframes.of(collider).radius;
      if (view.intersectsSphere(bounds)) found.push({ collider, distance: bounds.center.distanceTo(camera.position) });
    }
    return found.sort((a, b) => a.distance - b.distance);
  }

  private setShown(isShown: boolean): void {
    this.button.ariaPressed = String(isShown);
    this.legend.hidden = !isShown;
    this.bench.link.subscribe("colliders", isShown);
  }
}
