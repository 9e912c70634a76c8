// td_follow_camera: it orbits its subject, and comes in front of the walls between them.
import { MathUtils, type Object3D, PerspectiveCamera, Vector2, Vector3 } from "three";
import type { Viewpoint } from "./cameras.ts";
import type { FollowCameraProps } from "./changes.ts";

/** td_follow_camera's defaults. */
export const USUAL_FOLLOWING: FollowCameraProps = {
  ...{ distance: 7, height: 1.6, shoulder: 0, pitch: -0.2, yaw: 0, fieldOfView: 48 },
  ...{ look: "drag", avoidsWalls: true, followsPlayer: true },
};

/** How far a camera can go from `from` along the unit `way`, up to `distance`. */
export type Clearance = (from: Vector3, way: Vector3, distance: number) => number;

const PITCH = { lowest: -1.35, highest: { drag: 0.5, locked: 1.35, fixed: 0 } };
const ZOOM = { nearest: 0.5, farthest: 2 };

/** The rate, a second, at which it closes on its subject. Past CUT_DISTANCE metres it cuts instead. */
const FOLLOW_RATE = 12;
const CUT_DISTANCE = 15;

/** The rate at which it backs away once a wall has gone. It comes in at once, since it must never be behind one. */
const RETURN_RATE = 4;

/** Degrees. A tall screen opens the vertical angle, up to `widest`, to keep `across` from side to side. */
const FIELD = { across: 50, widest: 78 };

export class FollowCamera implements Viewpoint {
  readonly camera = new PerspectiveCamera(USUAL_FOLLOWING.fieldOfView, 1, 0.15);
  /** The point that it orbits. */
  readonly focus = new Vector3(0, USUAL_FOLLOWING.height, 0);
  readonly reach = new Vector2();
  readonly aim = { yaw: 0, pitch: USUAL_FOLLOWING.pitch };
  private props = USUAL_FOLLOWING;
  /** Its subject's position, lagging. */
  private readonly trail = new Vector3();
  private hasFollowed = false;
  private zoom = 1;
  private distance = Infinity;

  constructor(private readonly clearance: Clearance) {}

  /** A pitch that the game changes wins over the player's. */
  configure(props: FollowCameraProps): void {
    if (props.look === "fixed" || props.pitch !== this.props.pitch) this.aim.pitch = props.pitch;
    if (props.look === "fixed") this.aim.yaw = wrapped(props.yaw);
    this.props = props;
  }

  /** Radians to the right and down. */
  turn(right: number, down: number): void {
    if (right === 0 && down === 0) return;
    this.aim.yaw = wrapped(this.aim.yaw - right);
    this.aim.pitch = MathUtils.clamp(this.aim.pitch - down, PITCH.lowest, PITCH.highest[this.props.look]);
  }

  backAway(factor: number): void {
    this.zoom = MathUtils.clamp(this.zoom * factor, ZOOM.nearest, ZOOM.farthest);
  }

  /** Without a subject it stays where it is. It starts behind its first one. */
  follow(subject: Object3D | undefined, seconds: number): void {
    const { props, camera, aim } = this;
    if (subject) {
      // Aiming needs a camera that does not lag.
      const cuts = !this.hasFollowed || props.look === "locked" || subject.position.distanceTo(this.trail) > CUT_DISTANCE;
      this.trail.lerp(subject.position, cuts ? 1 : 1 - Math.exp(-FOLLOW_RATE * seconds));
      if (!this.hasFollowed && props.look !== "fixed") aim.yaw = subject.rotation.clone().reorder("YXZ").y;
      this.hasFollowed = true;
    }
    camera.rotation.set(aim.pitch, aim.yaw, 0, "YXZ");

    // Each leg starts where the last one was clear, and the first inside the subject.
    this.focus.copy(subject?.position ?? this.trail).y += props.height / 2;
    const orbited = new Vector3(props.shoulder, 0, 0).applyQuaternion(camera.quaternion).add(this.trail);
    const toOrbited = orbited.setY(orbited.y + props.height).sub(this.focus);
    const gap = toOrbited.length();
    this.focus.addScaledVector(toOrbited.normalize(), this.clear(toOrbited, gap));

    const back = new Vector3(0, 0, 1).applyQuaternion(camera.quaternion);
    const clear = this.clear(back, props.distance * this.zoom);
    this.distance = clear < this.distance ? clear : MathUtils.damp(this.distance, clear, RETURN_RATE, seconds);
    camera.position.copy(this.focus).addScaledVector(back, this.distance);
  }

  fit(aspect: number, far: number): void {
    const { camera, props } = this;
    const needed = MathUtils.radToDeg(2 * Math.atan(Math.tan(MathUtils.degToRad(FIELD.across / 2)) / aspect));
    Object.assign(camera, { aspect, far, fov: Math.max(props.fieldOfView, Math.min(needed, FIELD.widest)) });
    camera.updateProjectionMatrix();
    camera.getViewSize(Math.max(props.distance, 1) / 2, this.reach);
  }

  private clear(way: Vector3, distance: number): number {
    return this.props.avoidsWalls && distance > 0 ? this.clearance(this.focus, way, distance) : distance;
  }
}

function wrapped(yaw: number): number {
  return MathUtils.euclideanModulo(yaw + Math.PI, 2 * Math.PI) - Math.PI;
}
