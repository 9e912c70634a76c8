// td_particles. A particle is an instance that is written once, at birth, and its shader works out the rest.
import { type Material, Matrix4, type Object3D, PlaneGeometry, Quaternion, Vector3 } from "three";
import { Anchor } from "./anchor.ts";
import type { Batches, Instance, Pattern } from "./batch.ts";
import type { Drawing, ParticlesProps } from "./changes.ts";
import { Hold, type Library } from "./library.ts";
import vertexShader from "./particle.vert?raw";
import { clock, createFlatMaterial, frameOf, screenColor, type Sheet } from "./sheet.ts";

/** TD_MAX_PARTICLES. */
const MAX_PARTICLES = 4096;

/** Lives differ by up to this fraction, so that a burst does not vanish all at once. */
const LIFE_SPREAD = 0.35;

const fragmentShader = `
  uniform bool hasSheet;
  flat varying vec4 vFrame, vTint;
  varying vec2 vFromTop;
  varying float vDepth;
  void main() {
    float disc = 1.0 - smoothstep(vTint.a > 0.0 ? 0.75 : 0.0, 1.0, length(2.0 * vFromTop - 1.0));
    vec2 pixel = vFromTop * vFrame.zw;
    gl_FragColor = fogged((hasSheet ? frameColor(vFrame, pixel, pixel) : vec4(disc)) * vTint, vDepth);
  }`;

// A sampler that is given nothing reads the first texture unit, and WebGL refuses to draw while a shadow map is there.
const discs = createFlatMaterial(vertexShader, fragmentShader, { sheet: { value: null } });
const materials = new WeakMap<Sheet, Material>();

function materialOf(sheet: Sheet): Material {
  const material = materials.get(sheet) ?? createFlatMaterial(vertexShader, fragmentShader, { ...sheet.uniforms, hasSheet: { value: true } });
  materials.set(sheet, material);
  return material;
}

function patternOf(sheet: Sheet | undefined, layer: number): Pattern {
  const piece = { geometry: new PlaneGeometry(), material: sheet ? materialOf(sheet) : discs };
  const attributes = { motion: 4, life: 4, tint: 4, endTint: 4, frame: 4 };
  // After the sprites of its layer.
  return { pieces: [piece], castsShadow: false, isAlwaysDrawn: true, order: layer + 0.5, attributes };
}

interface Particle {
  instance: Instance;
  image: Hold<Sheet>;
  death: number;
}

export class Particles {
  private readonly origin: Anchor;
  private readonly alive = new Set<Particle>();

  constructor(
    scene: Object3D,
    readonly images: Library<Sheet>,
    private readonly batches: Batches,
  ) {
    this.origin = new Anchor(scene);
  }

  /** It waits for its image, if it must. */
  burst(props: ParticlesProps, frame: Matrix4): void {
    const go = (): void => {
      for (let born = 0; born < Math.min(props.count, MAX_PARTICLES); born++) this.bear(props, image.file, frame, 0);
      image.release();
    };
    const image = new Hold(this.images, go);
    image.want(props.image);
    if (image.file ?? props.image === "") go();
  }

  /** Adds one that is `age` seconds old already. Without the sheet that it names, it is not born. */
  bear(props: ParticlesProps, sheet: Sheet | undefined, frame: Matrix4, age: number): void {
    if (this.alive.size >= MAX_PARTICLES || (props.image !== "" && !sheet)) return;
    const place = new Vector3().random().subScalar(0.5).multiply(new Vector3(...props.area)).add(new Vector3(...props.position));
    const velocity = new Vector3(...props.velocity).applyQuaternion(new Quaternion().setFromRotationMatrix(frame));
    velocity.addScaledVector(new Vector3().randomDirection(), props.spread * Math.cbrt(Math.random()));
    const [birth, seconds] = [clock.value - age, props.seconds * (1 - LIFE_SPREAD * Math.random())];

    const instance = this.batches.createInstance(this.origin, `particles ${props.image} ${props.layer}`, () => patternOf(sheet, props.layer));
    instance.place(new Matrix4().makeTranslation(place.applyMatrix4(frame)));
    instance.set("motion", [...velocity, props.gravity]);
    instance.set("life", [birth, seconds, props.size, props.endSize]);
    instance.set("tint", [...screenColor(props.color), props.opacity]);
    instance.set("endTint", [...screenColor(props.endColor), Number(props.glow)]);
    instance.set("frame", sheet ? frameOf(sheet, props.frame) : [0, 0, 1, 1]);
    const image = new Hold(this.images);
    image.want(props.image);
    this.alive.add({ instance, image, death: birth + seconds });
  }

  /** Call it each frame. */
  bury(): void {
    for (const particle of this.alive) {
      if (particle.death > clock.value) continue;
      this.alive.delete(particle);
      particle.instance.dispose();
      particle.image.release();
    }
  }
}

/** A steady stream. What it has sent out outlives it. */
export class ParticlesDrawing implements Drawing<ParticlesProps> {
  private readonly image: Hold<Sheet>;
  private props?: ParticlesProps;
  /** The part of a particle that is owed. */
  private owed = Math.random();

  constructor(
    private readonly anchor: Anchor,
    private readonly particles: Particles,
  ) {
    this.image = new Hold(particles.images);
  }

  update(props: ParticlesProps): void {
    this.props = props;
    this.image.want(props.image);
  }

  animate(seconds: number): void {
    const { props } = this;
    if (!props || !(props.seconds > 0)) return;
    const rate = Math.min(props.count, MAX_PARTICLES) / (props.seconds * (1 - LIFE_SPREAD / 2));
    // Each is born at its own moment within the frame, so a low frame rate makes no clumps.
    for (this.owed += rate * Math.min(seconds, props.seconds); this.owed >= 1; this.owed--) {
      this.particles.bear(props, this.image.file, this.anchor.matrix, (this.owed - 1) / rate);
    }
  }

  dispose(): void {
    this.image.release();
  }
}
