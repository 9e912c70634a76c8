// From a point on the screen to the anchor that is drawn there, and from an anchor to the room that it takes up.
// The picture itself needs neither, so a player's page does not carry this.
import { Box3, type InstancedMesh, Matrix4, type Object3D, Raycaster, Vector2, Vector3 } from "three";
import { Anchor } from "./anchor.ts";
import type { Instance } from "./batch.ts";
import type { Picture } from "./picture.ts";

type Drawn = Pick<Picture, "batches" | "camera" | "stage">;

interface Hit {
  anchor: Anchor | undefined;
  distance: number;
}

/** Metres by which a higher layer counts as nearer. */
const LAYER_DEPTH = 1e-3;

/** Halos and particles are culled by nobody, and take up no room. */
function boxOf(mesh: InstancedMesh, { row, extent }: Instance): Box3 {
  const matrix = mesh.getMatrixAt(row, new Matrix4());
  if (extent) return extent.clone().translate(new Vector3().setFromMatrixPosition(matrix));
  if (!mesh.frustumCulled) return new Box3();
  if (!mesh.geometry.boundingBox) mesh.geometry.computeBoundingBox();
  return (mesh.geometry.boundingBox?.clone() ?? new Box3()).applyMatrix4(matrix);
}

function* hitsInBatches({ batches }: Drawn, caster: Raycaster): Iterable<Hit> {
  for (const { meshes, instances } of batches.all()) {
    for (const mesh of meshes) {
      if (mesh.frustumCulled) {
        for (const { instanceId = 0, distance } of caster.intersectObject(mesh)) yield { anchor: instances[instanceId]?.anchor, distance };
        continue;
      }
      for (const instance of instances) {
        const point = instance.extent && caster.ray.intersectBox(boxOf(mesh, instance), new Vector3());
        if (point) yield { anchor: instance.anchor, distance: point.distanceTo(caster.ray.origin) - LAYER_DEPTH * mesh.renderOrder };
      }
    }
  }
}

function anchorAbove(object: Object3D | null): Anchor | undefined {
  return object instanceof Anchor ? object : object ? anchorAbove(object.parent) : undefined;
}

/** `x` and `y` run from -1, -1 at the bottom left to 1, 1. What is drawn outside any entity is at anchor 0. */
export function pick(drawn: Drawn, x: number, y: number): number | undefined {
  const caster = new Raycaster();
  caster.setFromCamera(new Vector2(x, y), drawn.camera);
  const alone = caster.intersectObject(drawn.stage.root).filter(({ object }) => !object.userData.isScreenful);
  const hits = [...hitsInBatches(drawn, caster), ...alone.map(({ object, distance }) => ({ anchor: anchorAbove(object), distance }))];
  return hits.sort((a, b) => a.distance - b.distance)[0]?.anchor?.index;
}

/** In the world's frame. It is empty if the anchor has nothing with a size. */
export function boundsOf({ batches, stage }: Drawn, index: number): Box3 {
  const anchor = stage.anchor(index);
  const bounds = new Box3();
  for (const child of anchor?.children ?? []) if (!child.userData.isScreenful) bounds.expandByObject(child);
  for (const { meshes, instances } of batches.all()) {
    for (const instance of instances.filter((one) => one.anchor === anchor)) {
      for (const mesh of meshes) bounds.union(boxOf(mesh, instance));
    }
  }
  return bounds;
}
