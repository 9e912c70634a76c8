// td_side_camera: orthographic, along -z, and within the level's bounds.
import { MathUtils, type Object3D, OrthographicCamera, Vector2, Vector3 } from "three";
import type { Viewpoint } from "./cameras.ts";
import type { SideCameraProps } from "./changes.ts";

/** Metres. It sees this far each way from where z is 0. */
const DEPTH = 100;

/** The rate, a second, at which it closes on its subject. */
const FOLLOW_RATE = 7;

/** The nearest centre from which `reach` each way stays between `low` and `high`. */
function keptWithin(centre: number, reach: number, low: number, high: number): number {
  if (low >= high) return centre;
  return high - low < 2 * reach ? (low + high) / 2 : MathUtils.clamp(centre, low + reach, high - reach);
}

export class SideCamera implements Viewpoint {
  readonly camera = new OrthographicCamera(-1, 1, 1, -1, 0, 2 * DEPTH);
  readonly focus = new Vector3();
  readonly reach = new Vector2();
  readonly aim = { yaw: 0, pitch: 0 };
  /** Its subject's position, lagging. */
  private readonly trail = new Vector3();
  private hasFollowed = false;

  /** Without a subject it stays where it is. It cuts to one that is more than a screen away. */
  follow({ width, height, offset, min, max }: SideCameraProps, subject: Object3D | undefined, aspect: number, seconds: number): void {
    const { camera, focus, reach, trail } = this;
    reach.set(aspect, 1).multiplyScalar(Math.max(height, width / aspect, 1e-3) / 2);
    if (subject) {
      const cuts = !this.hasFollowed || subject.position.distanceTo(trail) > 2 * reach.x;
      trail.lerp(subject.position, cuts ? 1 : 1 - Math.exp(-FOLLOW_RATE * seconds));
      this.hasFollowed = true;
    }
    focus.x = keptWithin(trail.x + offset[0], reach.x, min[0], max[0]);
    focus.y = keptWithin(trail.y + offset[1], reach.y, min[1], max[1]);
    camera.position.copy(focus).setZ(DEPTH);
    Object.assign(camera, { left: -reach.x, right: reach.x, bottom: -reach.y, top: reach.y });
    camera.updateProjectionMatrix();
  }
}
