// td_gltf: one of the game's models. It is an instance in a batch while it can be, and else a puppet of its own.
import { type AnimationClip, Group, Matrix4, type Object3D, Quaternion, SkinnedMesh, Vector3 } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { primitivesOf } from "../models/vertices.ts";
import type { Anchor } from "./anchor.ts";
import type { Batches, Instance, Pattern } from "./batch.ts";
import type { Drawing, GltfPartProps, GltfProps } from "./changes.ts";
import { ClipPlayer, findClip } from "./clips.ts";
import { Hold, type Library } from "./library.ts";
import { mergedPieces } from "./merge.ts";
import type { ModelFile } from "./model-file.ts";
import { Overrides } from "./part.ts";

/** A copy of a model with nodes of its own, for a clip or a part to move. */
class Puppet {
  /** The placement is on a group of its own, since a clip may move the model's root. */
  private readonly group = new Group();
  private readonly copy: Object3D;
  private overrides?: Overrides;
  readonly clips: ClipPlayer;

  constructor(
    anchor: Anchor,
    private readonly file: ModelFile,
    firstClip?: AnimationClip,
  ) {
    this.copy = clone(file.scene);
    this.clips = new ClipPlayer(this.copy, firstClip);
    this.group.name = file.name;
    this.group.matrixAutoUpdate = false;
    anchor.add(this.group.add(this.copy));
  }

  place(placement: Matrix4): void {
    this.group.matrix.copy(placement);
    this.group.matrixWorldNeedsUpdate = true;
  }

  override(parts: readonly GltfPartProps[]): void {
    if (parts.length > 0) this.overrides ??= new Overrides(this.copy, this.file.scene);
    this.overrides?.apply(parts);
  }

  dispose(): void {
    this.group.removeFromParent();
    this.override([]);
    for (const primitive of primitivesOf(this.copy)) {
      if (primitive instanceof SkinnedMesh) primitive.skeleton.dispose();
      primitive.dispose();
    }
  }
}

/** Stands the file on its lowest point, in the anchor's frame. */
function placementOf({ position, rotation, scale }: GltfProps, { lift }: ModelFile): Matrix4 {
  const placement = new Matrix4().compose(new Vector3(...position), new Quaternion(...rotation), new Vector3().setScalar(scale));
  return placement.multiply(new Matrix4().makeTranslation(0, lift, 0));
}

const patterns = new WeakMap<ModelFile, Pattern>();

function patternOf(file: ModelFile): Pattern {
  const pattern = patterns.get(file) ?? { pieces: mergedPieces(file.scene), castsShadow: true };
  patterns.set(file, pattern);
  return pattern;
}

export class ModelDrawing implements Drawing<GltfProps> {
  private readonly model: Hold<ModelFile>;
  private props?: GltfProps;
  /** The anchor's parts as they were last shown, or nothing if all must be shown anew. */
  private shownParts?: readonly GltfPartProps[];
  private instance?: Instance;
  private puppet?: Puppet;
  /** Whether it is a puppet only until its last clip has faded. */
  private isSettling = false;

  constructor(
    private readonly anchor: Anchor,
    library: Library<ModelFile>,
    private readonly batches: Batches,
  ) {
    this.model = new Hold(library);
  }

  update(props: GltfProps): void {
    this.props = props;
    this.shownParts = undefined;
    if (props.model !== this.model.name) this.dispose();
    this.model.want(props.model);
  }

  animate(seconds: number): void {
    const { props } = this;
    const { file } = this.model;
    if (!props || !file) return;
    const hasSettled = this.isSettling && this.puppet?.clips.isAtRest;
    if (this.shownParts !== this.anchor.parts || hasSettled) this.show(props, file);
    this.puppet?.clips.advance(seconds);
  }

  dispose(): void {
    this.instance?.dispose();
    this.puppet?.dispose();
    this.model.release();
    this.instance = this.puppet = undefined;
  }

  private show(props: GltfProps, file: ModelFile): void {
    const parts = (this.shownParts = this.anchor.parts);
    const clip = findClip(file.clips, props.clip);
    this.isSettling = file.canBatch && !clip && parts.length === 0 && props.scale > 0;

    if (this.isSettling && (this.puppet?.clips.isAtRest ?? true)) {
      this.puppet?.dispose();
      this.puppet = undefined;
      this.instance ??= this.batches.createInstance(this.anchor, file.name, () => patternOf(file));
    } else {
      this.puppet ??= new Puppet(this.anchor, file, this.instance ? undefined : clip);
      this.instance?.dispose();
      this.instance = undefined;
      this.puppet.clips.play(clip);
      this.puppet.clips.pace(props.speed, props.loop);
      this.puppet.override(parts);
    }
    (this.instance ?? this.puppet)?.place(placementOf(props, file));
  }
}
