import { Group, type Object3D } from "three";
import type { GltfPartProps } from "./changes.ts";

/**
 * Where one entity is drawn. It is in the scene only while it has children, since three.js visits every object there
 * several times a frame, and an instance needs no visit.
 */
export class Anchor extends Group {
  /** What follows it without being its child. */
  readonly followers = new Set<{ follow(): void }>();
  /** What overrides its models' nodes. A change makes a new list. */
  parts: readonly GltfPartProps[] = [];

  /** `index` is the stage's number for it, which names its entity. The page's own anchors have none. */
  constructor(
    stage: Object3D,
    readonly index = -1,
  ) {
    super();
    this.matrixAutoUpdate = false;
    this.addEventListener("childadded", () => {
      if (!this.parent) stage.add(this);
    });
    this.addEventListener("childremoved", () => {
      if (this.children.length === 0) this.removeFromParent();
    });
  }

  /** Takes the position and rotation that start at `poses[at]`. */
  pose(poses: Float32Array, at: number): void {
    const { position: p, quaternion: q } = this;
    const isInPlace = p.x === poses[at] && p.y === poses[at + 1] && p.z === poses[at + 2];
    if (isInPlace && q.x === poses[at + 3] && q.y === poses[at + 4] && q.z === poses[at + 5] && q.w === poses[at + 6]) return;
    p.fromArray(poses, at);
    q.fromArray(poses, at + 3);
    this.updateMatrix();
    for (const follower of this.followers) follower.follow();
  }
}
