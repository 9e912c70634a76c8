// Lines of the world, drawn on a flat canvas over the picture. They show through everything, stay crisp, and leave the
// game's own scene and renderer exactly as its players have them.
import { type Camera, Matrix4, type Vector3, Vector4 } from "three";
import { createElement } from "../../src/dom.ts";

/** Pairs of points, each as x, y and z. */
export type Segments = ArrayLike<number>;

export interface Ink {
  color: string;
  width?: number;
  opacity?: number;
  isDashed?: boolean;
}

const [start, end, toClip] = [new Vector4(), new Vector4(), new Matrix4()];

export class Pen {
  readonly canvas = createElement("canvas", "gizmos");
  private readonly context = this.canvas.getContext("2d") as CanvasRenderingContext2D;
  private readonly projection = new Matrix4();
  private width = 0;
  private height = 0;
  private isBlank = true;

  /** Clears the canvas for a frame. */
  begin(camera: Camera): void {
    const { canvas, context } = this;
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    const [width, height] = [Math.round(this.width * devicePixelRatio), Math.round(this.height * devicePixelRatio)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    if (!this.isBlank) context.clearRect(0, 0, this.width, this.height);
    this.isBlank = true;
    this.projection.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
  }

  lines(segments: Segments, placement: Matrix4, { color, width = 1, opacity = 1, isDashed = false }: Ink): void {
    const { context } = this;
    toClip.multiplyMatrices(this.projection, placement);
    context.beginPath();
    for (let i = 0; i < segments.length; i += 6) {
      start.fromArray(segments, i).setW(1).applyMatrix4(toClip);
      end.fromArray(segments, i + 3).setW(1).applyMatrix4(toClip);
      if (!clip()) continue;
      context.moveTo(...this.pixelOf(start));
      context.lineTo(...this.pixelOf(end));
    }
    Object.assign(context, { strokeStyle: color, lineWidth: width, globalAlpha: opacity, lineCap: "round" });
    context.setLineDash(isDashed ? [4, 4] : []);
    context.stroke();
    this.isBlank = false;
  }

  /** A tag that stands on a point of the world, and is kept on the screen. */
  label(text: string, at: Vector3, color: string): void {
    const { context } = this;
    start.set(at.x, at.y, at.z, 1).applyMatrix4(this.projection);
    if (start.z < -start.w || Math.abs(start.x) > start.w) return;
    const [x, y] = this.pixelOf(start);
    Object.assign(context, { font: "600 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle", globalAlpha: 1, fillStyle: color });
    const [width, middle] = [context.measureText(text).width + 14, Math.max(y - 18, 14)];
    context.beginPath();
    context.roundRect(x - width / 2, middle - 10, width, 20, 5);
    context.fill();
    context.fillStyle = "#1b1d2b";
    context.fillText(text, x, middle);
    this.isBlank = false;
  }

  private pixelOf({ x, y, w }: Vector4): [number, number] {
    return [((1 + x / w) * this.width) / 2, ((1 - y / w) * this.height) / 2];
  }
}

/** The near plane and the four sides of the view. A point is inside where its product with each is positive. */
const PLANES = [new Vector4(0, 0, 1, 1), new Vector4(1, 0, 0, 1), new Vector4(-1, 0, 0, 1), new Vector4(0, 1, 0, 1), new Vector4(0, -1, 0, 1)];

/** Cuts the segment from `start` to `end` down to what is in view, and returns whether any is. */
function clip(): boolean {
  for (const plane of PLANES) {
    const [a, b] = [plane.dot(start), plane.dot(end)];
    if (a < 0 && b < 0) return false;
    if (a < 0) start.lerp(end, a / (a - b));
    else if (b < 0) end.lerp(start, b / (b - a));
  }
  return true;
}
