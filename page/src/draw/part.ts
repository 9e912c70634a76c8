// td_gltf_part: what overrides a node of a model, and applying it to one copy.
import type { Material, Object3D } from "three";
import { PartMover, partsOf } from "../models/parts.ts";
import { type Primitive, primitivesOf } from "../models/vertices.ts";
import type { Anchor } from "./anchor.ts";
import type { Drawing, GltfPartProps, Paint } from "./changes.ts";
import { materialsOf, repaint } from "./materials.ts";

/** It only leaves its props on the anchor, where the models find them. */
export class PartDrawing implements Drawing<GltfPartProps> {
  private props?: GltfPartProps;

  constructor(private readonly anchor: Anchor) {}

  update(props: GltfPartProps): void {
    const at = this.props ? this.anchor.parts.indexOf(this.props) : this.anchor.parts.length;
    this.anchor.parts = this.anchor.parts.toSpliced(at, 1, props);
    this.props = props;
  }

  dispose(): void {
    this.anchor.parts = this.anchor.parts.filter((part) => part !== this.props);
  }
}

/** A mesh's own copy of the materials that it shared. */
class Coat {
  private readonly shared: Material | Material[];
  private readonly layers: { original: Material; copy: Material }[];

  constructor(private readonly mesh: Primitive) {
    this.shared = mesh.material;
    this.layers = materialsOf(mesh).map((original) => ({ original, copy: original.clone() }));
    const copies = this.layers.map(({ copy }) => copy);
    mesh.material = Array.isArray(this.shared) ? copies : (copies[0] ?? this.shared);
  }

  paint(paint: Paint): void {
    for (const { original, copy } of this.layers) repaint(copy, original, paint);
  }

  strip(): void {
    for (const { copy } of this.layers) copy.dispose();
    this.mesh.material = this.shared;
  }
}

export class Overrides {
  private readonly nodes: Map<string, Object3D>;
  private readonly nodesAtRest: Map<string, Object3D>;
  private readonly movers = new Map<Object3D, PartMover>();
  private readonly coats = new Map<Primitive, Coat>();

  /** `copy` is a clone of `original`. */
  constructor(copy: Object3D, original: Object3D) {
    this.nodes = partsOf(copy);
    this.nodesAtRest = partsOf(original);
  }

  /** Undoes what was applied before, and is not among `parts`. */
  apply(parts: readonly GltfPartProps[]): void {
    for (const [node, mover] of this.movers) {
      node.visible = true;
      mover.release();
    }
    this.movers.clear();

    const paints = new Map<Primitive, Paint>();
    // A deeper part has a longer path, and so paints over those above it.
    for (const part of parts.toSorted((a, b) => a.path.length - b.path.length)) {
      const [node, atRest] = [this.nodes.get(part.path), this.nodesAtRest.get(part.path)];
      if (!node || !atRest) continue;
      const mover = new PartMover(node, atRest);
      this.movers.set(node, mover);
      mover.move(part.position, part.rotation);
      node.visible = !part.hidden;
      if (part.painted) for (const mesh of primitivesOf(node)) paints.set(mesh, part);
    }
    this.paint(paints);
  }

  /** Coats are kept from one change to the next, since the last of a kind to go takes its shader along. */
  private paint(paints: Map<Primitive, Paint>): void {
    for (const [mesh, coat] of this.coats) {
      if (paints.has(mesh)) continue;
      coat.strip();
      this.coats.delete(mesh);
    }
    for (const [mesh, paint] of paints) {
      const coat = this.coats.get(mesh) ?? new Coat(mesh);
      this.coats.set(mesh, coat);
      coat.paint(paint);
    }
  }
}
