// Keeps a three.js group in line with the changes that the game's views declare.
import { Group, Matrix4, Quaternion, Vector3 } from "three";
import { Anchor } from "./anchor.ts";
import { type Change, type Draw, type Drawing, type Effect, type EffectKind, type Kind, POSE_FLOATS, type PropsByKind } from "./changes.ts";

export type Makers = { [K in Kind]: (anchor: Anchor) => Drawing<PropsByKind[K]> };

export type Players = { [K in EffectKind]: (props: PropsByKind[K], frame: Matrix4) => void };

interface Place {
  anchor: Anchor;
  drawings: number;
}

interface Entry {
  kind: Kind;
  place: Place;
  drawing: Drawing<PropsByKind[Kind]>;
}

export class Stage {
  readonly root = new Group();
  private readonly places = new Map<number, Place>();
  private readonly entries = new Map<number, Entry>();

  constructor(
    private readonly makers: Makers,
    private readonly players: Players,
  ) {
    this.root.name = "stage";
  }

  anchor(index: number): Anchor | undefined {
    return this.places.get(index)?.anchor;
  }

  apply(changes: Change[]): void {
    for (const change of changes) {
      if (change.op === "draw") this.draw(change);
      else if (change.op === "erase") this.erase(change.id);
      else this.play(change);
    }
  }

  pose(poses: Float32Array): void {
    for (const { anchor } of this.places.values()) anchor.pose(poses, anchor.index * POSE_FLOATS);
  }

  animate(seconds: number): void {
    for (const { drawing } of this.entries.values()) drawing.animate?.(seconds);
  }

  private draw({ id, anchor, kind, props }: Draw): void {
    let entry = this.entries.get(id);
    if (entry?.kind !== kind || entry.place.anchor.index !== anchor) {
      this.erase(id);
      const place = this.join(anchor);
      entry = { kind, place, drawing: this.makers[kind](place.anchor) };
      this.entries.set(id, entry);
      if (entry.drawing.object) place.anchor.add(entry.drawing.object);
    }
    entry.drawing.update(props);
  }

  private play<K extends EffectKind>({ kind, props, at }: Effect<K>): void {
    this.players[kind](props, new Matrix4().compose(new Vector3(...at.position), new Quaternion(...at.rotation), new Vector3(1, 1, 1)));
  }

  private erase(id: number): void {
    const entry = this.entries.get(id);
    if (!entry) return;
    this.entries.delete(id);
    entry.drawing.object?.removeFromParent();
    entry.drawing.dispose?.();
    if (--entry.place.drawings === 0) this.places.delete(entry.place.anchor.index);
  }

  private join(index: number): Place {
    const place = this.places.get(index) ?? { anchor: new Anchor(this.root, index), drawings: 0 };
    this.places.set(index, place);
    place.drawings++;
    return place;
  }
}
