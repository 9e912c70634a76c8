// An image of the game's, with the grid of its frames, and what the shaders that draw one have in common.
import { Color, DoubleSide, type IUniform, LinearFilter, ShaderMaterial, Texture, UniformsLib, UniformsUtils, type Vector4Tuple } from "three";
import type { MediumRow } from "./changes.ts";
import { fetchFile } from "./library.ts";
import sheetShader from "./sheet.glsl?raw";

/** Seconds for which the picture has been drawn. Shaders move frames and particles by it. */
export const clock: IUniform<number> = { value: 0 };

export interface Grid {
  /** The first frame: x, y, width and height, in pixels from the top left. */
  first: Vector4Tuple;
  /** From one frame to the next, across and down. */
  stride: [number, number];
  columns: number;
}

export interface Sheet extends Grid {
  name: string;
  texture: Texture;
  uniforms: Record<string, IUniform>;
}

function gridOf({ frameWidth, frameHeight, margin, spacing }: MediumRow, width: number, height: number): Grid {
  const [across, down] = [frameWidth || width - 2 * margin, frameHeight || height - 2 * margin];
  if (across <= 0 || down <= 0 || margin + across > width || margin + down > height) {
    throw new Error(`it is ${width} by ${height} pixels, which holds no frame of ${across} by ${down}`);
  }
  const columns = Math.floor((width - margin + spacing) / (across + spacing));
  return { first: [margin, margin, across, down], stride: [across + spacing, down + spacing], columns };
}

export function frameOf({ first: [x, y, width, height], stride, columns }: Grid, frame: number): Vector4Tuple {
  return [x + (frame % columns) * stride[0], y + Math.floor(frame / columns) * stride[1], width, height];
}

/** Its colours are never converted, so the screen shows the file's own. Premultiplying keeps dark fringes off edges. */
export async function readSheet(row: MediumRow): Promise<Sheet> {
  const image = await createImageBitmap(await (await fetchFile(row)).blob(), { premultiplyAlpha: "premultiply" });
  const texture = Object.assign(new Texture(image), { flipY: false, generateMipmaps: row.smooth, needsUpdate: true });
  if (!row.smooth) texture.minFilter = LinearFilter;
  const uniforms = { sheet: { value: texture }, sheetSize: { value: [image.width, image.height] }, isSmooth: { value: row.smooth } };
  return { ...gridOf(row, image.width, image.height), name: row.name, texture, uniforms };
}

/** A material whose fragment shader has sheet.glsl, and gives a premultiplied colour as the screen takes it. */
export function createFlatMaterial(vertexShader: string, fragmentShader: string, uniforms: Record<string, IUniform>): ShaderMaterial {
  return new ShaderMaterial({
    uniforms: { ...UniformsUtils.clone(UniformsLib.fog), clock, ...uniforms },
    vertexShader,
    fragmentShader: sheetShader + fragmentShader,
    ...{ transparent: true, premultipliedAlpha: true, depthWrite: false, side: DoubleSide, fog: true },
  });
}

/** Red, green and blue as the screen takes them, from 0 to 1. */
export function screenColor(color: string): number[] {
  return new Color(color).convertLinearToSRGB().toArray();
}
