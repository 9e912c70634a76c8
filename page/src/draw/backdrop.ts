// td_backdrop: an image behind everything, which slides as the camera moves.
import { MathUtils, type Mesh, type ShaderMaterial, type BufferGeometry, Vector2, Vector3, Vector4 } from "three";
import type { Anchor } from "./anchor.ts";
import type { Cameras } from "./cameras.ts";
import type { BackdropProps, Drawing } from "./changes.ts";
import { Hold, type Library } from "./library.ts";
import { createScreenful, screenfulShader } from "./screenful.ts";
import { clock, createFlatMaterial, screenColor, type Sheet } from "./sheet.ts";

/** Below any sprite's layer, even with a backdrop's own added. */
const FIRST_ORDER = -100_000;

// Above and below it, its edge rows go on, so that hills have ground under them on a tall screen.
const fragmentShader = `
  uniform vec4 frame, tint;
  uniform vec2 centre, reach, repeats;
  varying vec2 onScreen;
  void main() {
    vec2 unwrapped = centre + onScreen * reach;
    vec2 pixel = mix(unwrapped, mod(unwrapped, frame.zw), repeats);
    gl_FragColor = frameColor(frame, pixel, unwrapped) * tint * step(abs(pixel.x / frame.z - 0.5), 0.5001);
  }`;

export class BackdropDrawing implements Drawing<BackdropProps> {
  readonly object: Mesh<BufferGeometry, ShaderMaterial>;
  private readonly image: Hold<Sheet>;
  private readonly uniforms = {
    /** The image's pixel at the middle of the screen, and how many there are from there to the top right. */
    centre: { value: new Vector2() },
    reach: { value: new Vector2() },
    repeats: { value: new Vector2() },
    frame: { value: new Vector4() },
    tint: { value: new Vector4() },
  };
  private props?: BackdropProps;

  constructor(
    private readonly anchor: Anchor,
    images: Library<Sheet>,
    private readonly cameras: Cameras,
  ) {
    this.image = new Hold(images);
    this.object = createScreenful(createFlatMaterial(screenfulShader, fragmentShader, this.uniforms));
  }

  update(props: BackdropProps): void {
    this.props = props;
    this.image.want(props.image);
    this.object.renderOrder = FIRST_ORDER + props.layer;
    this.uniforms.repeats.value.set(Number(props.repeatX), Number(props.repeatY));
    this.uniforms.tint.value.fromArray([...screenColor(props.color), 1]).multiplyScalar(MathUtils.clamp(props.opacity, 0, 1));
  }

  animate(): void {
    const sheet = this.image.file;
    this.object.visible = sheet !== undefined;
    if (!this.props || !sheet) return;
    Object.assign(this.object.material.uniforms, sheet.uniforms);
    this.slide(this.props, sheet);
  }

  dispose(): void {
    this.object.geometry.dispose();
    this.object.material.dispose();
    this.image.release();
  }

  private slide({ position, height, parallax, drift, repeatX }: BackdropProps, { first }: Sheet): void {
    const { focus, reach } = this.cameras.current;
    const foot = new Vector3(...position).applyMatrix4(this.anchor.matrix);
    const [, , across, down] = first;
    const scale = down / height;
    const x = across / 2 + (focus.x * parallax - foot.x - drift * clock.value) * scale;
    // Wrapped here, since the shader's floats would blur an image that had drifted far.
    this.uniforms.centre.value.set(repeatX ? x % across : x, down - (focus.y * parallax - foot.y) * scale);
    this.uniforms.reach.value.set(reach.x * scale, -reach.y * scale);
    this.uniforms.frame.value.fromArray(first);
  }
}
