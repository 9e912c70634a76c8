// Draws models as a row of icons: each triangle flat-shaded, from a little above and to one side.
import { writeFile } from "node:fs/promises";
import { PNG } from "pngjs";
import { Box3, Color, Euler, Triangle, Vector3 } from "three";
import type { Model } from "../../kit/parts.ts";

const ICON_SIZE = 96;

/** Samples along each side of a pixel. */
const FINE = 3;
const SIDE = ICON_SIZE * FINE;

const VIEW = new Euler(0.3, -0.45, 0);
const LIGHT = new Vector3(-0.4, 0.7, 0.6).normalize();

interface Face {
  triangle: Triangle;
  color: Color;
}

/** In samples, with y up and z toward the eye. */
function facesOf({ parts }: Model): Face[] {
  const faces = parts.flatMap(({ geometry, color }) => {
    const corners = (geometry.index ? geometry.toNonIndexed() : geometry).getAttribute("position");
    return Array.from({ length: corners.count / 3 }, (_, index) => {
      const triangle = new Triangle().setFromAttributeAndIndices(corners, 3 * index, 3 * index + 1, 3 * index + 2);
      for (const corner of [triangle.a, triangle.b, triangle.c]) corner.applyEuler(VIEW);
      const light = 0.35 + 0.8 * Math.max(triangle.getNormal(new Vector3()).dot(LIGHT), 0);
      return { triangle, color: new Color(color).multiplyScalar(light).convertLinearToSRGB() };
    });
  });
  const corners = faces.flatMap(({ triangle: { a, b, c } }) => [a, b, c]);
  const bounds = new Box3().setFromPoints(corners);
  const [middle, size] = [bounds.getCenter(new Vector3()), bounds.getSize(new Vector3())];
  for (const corner of corners) corner.sub(middle).multiplyScalar((0.92 * SIDE) / Math.max(size.x, size.y)).addScalar(SIDE / 2);
  return faces;
}

function sample(faces: Face[]): (Color | undefined)[] {
  const colors = new Array<Color | undefined>(SIDE * SIDE);
  const depths = new Float32Array(SIDE * SIDE).fill(-Infinity);
  const [point, shares] = [new Vector3(), new Vector3()];
  for (const { triangle, color } of faces) {
    const heights = new Vector3(triangle.a.z, triangle.b.z, triangle.c.z);
    const { min, max } = new Box3().setFromPoints([triangle.a, triangle.b, triangle.c].map((corner) => corner.setZ(0)));
    for (let y = Math.floor(min.y); y < max.y; y++) {
      for (let x = Math.floor(min.x); x < max.x; x++) {
        const at = (SIDE - 1 - y) * SIDE + x;
        const isInside = triangle.getBarycoord(point.set(x + 0.5, y + 0.5, 0), shares) && Math.min(...shares) >= 0;
        if (isInside && shares.dot(heights) > (depths[at] ?? 0)) [depths[at], colors[at]] = [shares.dot(heights), color];
      }
    }
  }
  return colors;
}

export async function writeIcons(path: string, models: Model[]): Promise<void> {
  const sheet = new PNG({ width: ICON_SIZE * models.length, height: ICON_SIZE });
  models.forEach((model, frame) => {
    const samples = sample(facesOf(model));
    for (let pixel = 0; pixel < ICON_SIZE * ICON_SIZE; pixel++) {
      const [x, y] = [pixel % ICON_SIZE, Math.floor(pixel / ICON_SIZE)];
      const covered = Array.from({ length: FINE * FINE }, (_, i) => samples[(y * FINE + Math.floor(i / FINE)) * SIDE + x * FINE + (i % FINE)]).filter((color) => color !== undefined);
      const mean = covered.reduce((sum, color) => sum.add(color), new Color(0)).multiplyScalar(1 / Math.max(covered.length, 1));
      const channels = [...mean, covered.length / (FINE * FINE)].map((channel) => Math.round(255 * Math.min(channel, 1)));
      sheet.data.set(channels, 4 * (y * sheet.width + frame * ICON_SIZE + x));
    }
  });
  await writeFile(path, PNG.sync.write(sheet));
}
