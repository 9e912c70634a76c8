// The camera that the game has chosen.
import type { Object3D, OrthographicCamera, PerspectiveCamera, Vector2, Vector3 } from "three";
import type { Anchor } from "./anchor.ts";
import type { Drawing, FollowCameraProps, SideCameraProps } from "./changes.ts";
import { Choice } from "./choice.ts";
import { type Clearance, FollowCamera, USUAL_FOLLOWING } from "./follow-camera.ts";
import { SideCamera } from "./side-camera.ts";

export interface Viewpoint {
  readonly camera: PerspectiveCamera | OrthographicCamera;
  /** What it looks at. Shadows, lights and sounds are chosen around it. */
  readonly focus: Vector3;
  /** Metres from there to the screen's right and top edges. */
  readonly reach: Vector2;
  /** As td_input has them: a yaw of 0 looks along -z and turns left as it grows, and pitch grows upward. */
  readonly aim: { yaw: number; pitch: number };
}

/** How the player turns the camera. */
export type Look = FollowCameraProps["look"] | "side";

type Chosen = { anchor?: Anchor } & ({ side: SideCameraProps } | { follow: FollowCameraProps });

export class Cameras {
  readonly following: FollowCamera;
  readonly side = new SideCamera();
  private readonly choice = new Choice<Chosen>();

  constructor(clearance: Clearance) {
    this.following = new FollowCamera(clearance);
  }

  get current(): Viewpoint {
    return this.look === "side" ? this.side : this.following;
  }

  get look(): Look {
    const { chosen } = this;
    return "side" in chosen ? "side" : chosen.follow.look;
  }

  private get chosen(): Chosen {
    return this.choice.current ?? { follow: USUAL_FOLLOWING };
  }

  createFollowDrawing(anchor: Anchor): Drawing<FollowCameraProps> {
    return this.choice.createDrawing((follow) => ({ anchor, follow }));
  }

  createSideDrawing(anchor: Anchor): Drawing<SideCameraProps> {
    return this.choice.createDrawing((side) => ({ anchor, side }));
  }

  /** Radians to the right and down, if the game lets the player turn the camera. */
  turn(right: number, down: number): void {
    if (this.look === "drag" || this.look === "locked") this.following.turn(right, down);
  }

  /** `far` is how far a camera with perspective need see. */
  move(player: Object3D | undefined, seconds: number, aspect: number, far: number): void {
    const { chosen } = this;
    if ("side" in chosen) {
      this.side.follow(chosen.side, chosen.side.followsPlayer ? player : chosen.anchor, aspect, seconds);
    } else {
      this.following.configure(chosen.follow);
      this.following.fit(aspect, far);
      this.following.follow(chosen.follow.followsPlayer ? player : chosen.anchor, seconds);
    }
    this.current.camera.updateMatrixWorld();
  }
}
