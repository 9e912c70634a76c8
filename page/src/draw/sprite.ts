// td_sprite. All of one image and layer are one batch, and its shader plays their frames.
import { Box3, type Material, Matrix4, OrthographicCamera, PlaneGeometry, Vector3 } from "three";
import type { Anchor } from "./anchor.ts";
import type { Batches, Instance, Pattern } from "./batch.ts";
import type { Drawing, SpriteProps } from "./changes.ts";
import { Hold, type Library } from "./library.ts";
import { clock, createFlatMaterial, type Grid, screenColor, type Sheet } from "./sheet.ts";
import vertexShader from "./sprite.vert?raw";

const FACINGS = { camera: 0, upright: 1, entity: 2 };

/** More than any image holds, for the one row that a `region` starts. */
const ENDLESS_COLUMNS = 65536;

const fragmentShader = `
  flat varying vec4 vFrame, vTint;
  varying vec2 vPixel;
  varying float vDepth;
  void main() {
    vec4 color = frameColor(vFrame, vPixel, vPixel);
    if (color.a < (isOrthographic ? 0.004 : 0.25)) discard;
    gl_FragColor = fogged(color * vTint, vDepth);
  }`;

const materials = new WeakMap<Sheet, Material>();

function createMaterial(sheet: Sheet): Material {
  const material = createFlatMaterial(vertexShader, fragmentShader, sheet.uniforms);
  // A batch is not sorted. Seen from the side, layers give the order; in perspective, the depth buffer must.
  material.onBeforeRender = (_renderer, _scene, camera) => {
    material.depthWrite = !(camera instanceof OrthographicCamera);
  };
  materials.set(sheet, material);
  return material;
}

function patternOf(sheet: Sheet, layer: number): Pattern {
  const piece = { geometry: new PlaneGeometry(), material: materials.get(sheet) ?? createMaterial(sheet) };
  const attributes = { shape: 4, stance: 4, first: 4, grid: 4, reel: 4, tint: 4 };
  return { pieces: [piece], castsShadow: false, isAlwaysDrawn: true, order: layer, attributes };
}

function gridFor({ region }: SpriteProps, sheet: Sheet): Grid {
  return region[2] > 0 && region[3] > 0 ? { first: region, stride: [region[2], region[3]], columns: ENDLESS_COLUMNS } : sheet;
}

function shapeOf({ width, height, angle, flipX, flipY, flipDiagonal }: SpriteProps, { first: [, , across, down] }: Grid): number[] {
  const x = (width || height * (flipDiagonal ? down / across : across / down)) * (flipX ? -1 : 1);
  const y = flipY ? -height : height;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [x * cos, x * sin, -y * sin, y * cos];
}

function extentOf({ pivotX, pivotY }: SpriteProps, [a = 0, b = 0, c = 0, d = 0]: number[]): Box3 {
  const corners = [-pivotX, 1 - pivotX].flatMap((x) => [-pivotY, 1 - pivotY].map((y) => new Vector3(a * x + c * y, b * x + d * y, 0)));
  return new Box3().setFromPoints(corners);
}

export class SpriteDrawing implements Drawing<SpriteProps> {
  private readonly image: Hold<Sheet>;
  private props?: SpriteProps;
  private instance?: Instance;
  /** The clock when its frames began. */
  private start = 0;

  constructor(
    private readonly anchor: Anchor,
    images: Library<Sheet>,
    private readonly batches: Batches,
  ) {
    this.image = new Hold(images, () => {
      this.show();
    });
  }

  update(props: SpriteProps): void {
    if (props.image !== this.props?.image || props.frame !== this.props.frame || props.frames !== this.props.frames) this.start = clock.value;
    this.props = props;
    this.image.want(props.image);
    this.show();
  }

  dispose(): void {
    this.instance?.dispose();
    this.image.release();
  }

  private show(): void {
    const { props, image } = this;
    const sheet = image.file;
    const key = props && sheet && `sprite ${sheet.name} ${props.layer}`;
    if (key !== this.instance?.key) {
      this.instance?.dispose();
      this.instance = undefined;
    }
    if (!key) return;

    const instance = (this.instance ??= this.batches.createInstance(this.anchor, key, () => patternOf(sheet, props.layer)));
    const grid = gridFor(props, sheet);
    instance.place(new Matrix4().makeTranslation(...props.position));
    const shape = shapeOf(props, grid);
    instance.extent = extentOf(props, shape);
    instance.set("shape", shape);
    instance.set("stance", [props.pivotX, props.pivotY, FACINGS[props.facing], Number(props.flipDiagonal)]);
    instance.set("first", grid.first);
    instance.set("grid", [...grid.stride, grid.columns, props.layer]);
    instance.set("reel", [props.frame, Math.max(props.frames, 1) * (props.loop ? 1 : -1), Math.max(props.fps, 0), this.start]);
    instance.set("tint", [...screenColor(props.color), Math.min(Math.max(props.opacity, 0), 1)]);
  }
}
