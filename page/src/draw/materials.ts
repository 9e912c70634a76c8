// The materials of a model's meshes.
import { Color, type Material, type ShaderMaterial, Texture } from "three";
import type { Primitive } from "../models/vertices.ts";
import type { Paint } from "./changes.ts";

export function materialsOf(primitive: Primitive): Material[] {
  return [primitive.material].flat();
}

/** A VRM's toon material passes its values to its shader only when asked to. */
export function refresh(material: Material & { update?: (seconds: number) => void }): void {
  material.update?.(0);
}

/** Frees it and its textures on the GPU. An image that another texture shares stays there. */
export function unloadMaterial(material: Material & Partial<Pick<ShaderMaterial, "uniforms">>): void {
  const uniforms = Object.values(material.uniforms ?? {}).map(({ value }): unknown => value);
  for (const value of [...(Object.values(material) as unknown[]), ...uniforms]) {
    if (value instanceof Texture) value.dispose();
  }
  material.dispose();
}

/** Paints a clone of `original`, as far as its kind of material allows: an unlit one has no roughness. */
export function repaint(copy: Material, original: Material, { color, roughness, metalness, glow, opacity }: Paint): void {
  const transparent = original.transparent || opacity < 1;
  if (transparent !== copy.transparent) copy.needsUpdate = true;
  const values = {
    ...{ color: new Color(color), roughness, metalness, emissive: new Color(color), emissiveIntensity: glow },
    ...{ opacity, transparent, depthWrite: original.depthWrite && opacity >= 1 },
  };
  Object.assign(copy, Object.fromEntries(Object.entries(values).filter(([name]) => name in copy)));
  refresh(copy);
}
