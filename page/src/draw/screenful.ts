// A mesh that covers the screen, behind all that has depth.
import { BufferGeometry, Float32BufferAttribute, type Material, Mesh } from "three";

/** `onScreen` runs from -1, -1 at the bottom left to 1, 1. */
export const screenfulShader = `
  varying vec2 onScreen;
  void main() {
    onScreen = position.xy;
    gl_Position = vec4(position.xy, 1, 1);
  }`;

export function createScreenful<M extends Material>(material: M): Mesh<BufferGeometry, M> {
  const triangle = new BufferGeometry().setAttribute("position", new Float32BufferAttribute([-1, -1, 0, 3, -1, 0, -1, 3, 0], 3));
  return Object.assign(new Mesh(triangle, material), { frustumCulled: false, userData: { isScreenful: true } });
}
