// The soft disc of light around whatever glows. It stands in for a bloom pass, which a phone would feel.
import { AdditiveBlending, type Color, Matrix4, PlaneGeometry, ShaderMaterial, type Vector3 } from "three";
import type { Anchor } from "./anchor.ts";
import type { Batches, Instance, Pattern } from "./batch.ts";

/** A halo's width over that of what glows. */
export const HALO_SPREAD = 6;

// It faces the eye from just in front of what glows, which would otherwise hide its brightest part.
const vertexShader = `
  attribute vec4 tint;
  varying vec4 vTint;
  varying vec2 vFromCentre;
  void main() {
    float width = length(instanceMatrix[0].xyz);
    vec3 centre = (modelViewMatrix * instanceMatrix[3]).xyz;
    vec3 corner = centre - (isOrthographic ? vec3(0, 0, -1) : normalize(centre)) * width + vec3(position.xy * width, 0);
    gl_Position = projectionMatrix * vec4(corner, 1);
    vTint = tint;
    vFromCentre = 2.0 * uv - 1.0;
  }`;

const fragmentShader = `
  varying vec4 vTint;
  varying vec2 vFromCentre;
  void main() {
    gl_FragColor = vec4(vTint.rgb, vTint.a * pow(max(0.0, 1.0 - length(vFromCentre)), 2.5));
    #include <colorspace_fragment>
  }`;

const material = new ShaderMaterial({ vertexShader, fragmentShader, blending: AdditiveBlending, transparent: true, depthWrite: false });

function pattern(): Pattern {
  const geometry = new PlaneGeometry(HALO_SPREAD, HALO_SPREAD);
  return { pieces: [{ geometry, material }], castsShadow: false, isAlwaysDrawn: true, attributes: { tint: 4 } };
}

export class Halo {
  private readonly instance: Instance;

  constructor(anchor: Anchor, batches: Batches) {
    this.instance = batches.createInstance(anchor, "halo", pattern);
  }

  /** `width` is that of what glows, and `strength` is from 0 to 1. */
  shine(position: Vector3, width: number, color: Color, strength: number): void {
    this.instance.place(new Matrix4().makeScale(width, width, width).setPosition(position));
    this.instance.set("tint", [...color, strength]);
  }

  dispose(): void {
    this.instance.dispose();
  }
}
