// td_shape: a primitive. All of one form are one batch, whatever their size and paint.
import {
  BoxGeometry,
  type BufferGeometry,
  CapsuleGeometry,
  Color,
  ConeGeometry,
  CylinderGeometry,
  Matrix4,
  MeshStandardMaterial,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";
import type { Anchor } from "./anchor.ts";
import type { Batches, Instance, Pattern } from "./batch.ts";
import type { Drawing, Form, ShapeProps } from "./changes.ts";
import { Halo } from "./halo.ts";

/** Metres. A shape with no thickness would have no normals. */
const LEAST_SIZE = 1e-4;

/** Anything fainter casts no shadow. */
const SHADOW_OPACITY = 0.5;

const SIDES = 28;

/** Each fills a cube of 1 m, to be scaled to its size. `aspect` is a capsule's height over its width. */
const UNIT_GEOMETRY: Record<Form, (aspect: number) => BufferGeometry> = {
  box: () => new BoxGeometry(),
  sphere: () => new SphereGeometry(0.5, SIDES, SIDES / 2),
  capsule: (aspect) => new CapsuleGeometry(0.5, aspect - 1, SIDES / 4, SIDES).scale(1, 1 / aspect, 1),
  cylinder: () => new CylinderGeometry(0.5, 0.5, 1, SIDES),
  cone: () => new ConeGeometry(0.5, 1, SIDES),
};

/** Stretching a capsule would stretch its caps, so capsules share geometry only with those of like proportions. */
function aspectOf({ form, size: [width, height] }: ShapeProps): number {
  return form === "capsule" && width > 0 ? Math.max(1, Math.round((height / width) * 20) / 20) : 1;
}

/** It takes its paint from each instance: `tint` is the colour and opacity, and `finish` the roughness, metalness and glow. */
function createMaterial(transparent: boolean): MeshStandardMaterial {
  const material = new MeshStandardMaterial({ transparent, depthWrite: !transparent });
  material.onBeforeCompile = (shader) => {
    const varyings = "flat varying vec4 vTint; flat varying vec3 vFinish;\n";
    shader.vertexShader = `attribute vec4 tint; attribute vec3 finish; ${varyings}${shader.vertexShader}`.replace(
      "#include <color_vertex>",
      "vTint = tint; vFinish = finish;",
    );
    shader.fragmentShader = `${varyings}${shader.fragmentShader}`
      .replace("#include <color_fragment>", "diffuseColor = vTint;")
      .replace("#include <roughnessmap_fragment>", "float roughnessFactor = vFinish.x;")
      .replace("#include <metalnessmap_fragment>", "float metalnessFactor = vFinish.y;")
      .replace("#include <emissivemap_fragment>", "totalEmissiveRadiance = vTint.rgb * vFinish.z;");
  };
  return material;
}

const solid = createMaterial(false);
const translucent = createMaterial(true);

function patternOf(props: ShapeProps): Pattern {
  const piece = { geometry: UNIT_GEOMETRY[props.form](aspectOf(props)), material: props.opacity < 1 ? translucent : solid };
  return { pieces: [piece], castsShadow: props.opacity >= SHADOW_OPACITY, attributes: { tint: 4, finish: 3 } };
}

/** A batch is not sorted within itself, which shows only where translucent shapes differ in colour. */
function batchKeyOf(props: ShapeProps): string {
  const { form, color, opacity } = props;
  const look = opacity >= 1 ? "solid" : `${color} ${opacity >= SHADOW_OPACITY ? "dense" : "faint"}`;
  return `shape ${form} ${aspectOf(props)} ${look}`;
}

export class ShapeDrawing implements Drawing<ShapeProps> {
  private instance?: Instance;
  private halo?: Halo;

  constructor(
    private readonly anchor: Anchor,
    private readonly batches: Batches,
  ) {}

  update(props: ShapeProps): void {
    if (props.opacity <= 0) {
      this.dispose();
      return;
    }
    const position = new Vector3(...props.position);
    const size = new Vector3(...props.size.map((side) => Math.max(Math.abs(side), LEAST_SIZE)));
    const color = new Color(props.color);

    const instance = this.instanceFor(props);
    instance.place(new Matrix4().compose(position, new Quaternion(...props.rotation), size));
    instance.set("tint", [...color, Math.min(props.opacity, 1)]);
    instance.set("finish", [props.roughness, props.metalness, props.glow]);

    if (props.glow > 0) {
      this.halo ??= new Halo(this.anchor, this.batches);
      this.halo.shine(position, Math.min(...size), color, Math.min(props.glow / 3, 0.8) * props.opacity);
    } else {
      this.halo?.dispose();
      this.halo = undefined;
    }
  }

  dispose(): void {
    this.instance?.dispose();
    this.halo?.dispose();
    this.instance = this.halo = undefined;
  }

  private instanceFor(props: ShapeProps): Instance {
    const key = batchKeyOf(props);
    if (this.instance?.key !== key) {
      this.instance?.dispose();
      this.instance = this.batches.createInstance(this.anchor, key, () => patternOf(props));
    }
    return this.instance;
  }
}
