// td_sky: the dome, the fog that meets it, the light that it gives, and the sun with its shadows.
import {
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  Matrix3,
  Matrix4,
  PerspectiveCamera,
  Quaternion,
  type Scene,
  ShaderChunk,
  ShaderMaterial,
  Vector3,
} from "three";
import { Anchor } from "./anchor.ts";
import type { Batches } from "./batch.ts";
import type { Viewpoint } from "./cameras.ts";
import type { SkyProps } from "./changes.ts";
import { Choice } from "./choice.ts";
import { Halo, HALO_SPREAD } from "./halo.ts";
import { createScreenful, screenfulShader } from "./screenful.ts";
import { clock } from "./sheet.ts";
import fragmentShader from "./sky.frag?raw";

/** td_sky's defaults. */
const LATE_AFTERNOON: SkyProps = {
  ...{ zenith: "#4a7bc8", middle: "#a9b6e2", horizon: "#fbd6b8", sunlight: "#ffdcb0", skylight: "#c3cdf5", groundlight: "#c4ab90" },
  ...{ toSun: [-0.52, 0.56, 0.64], clouds: 0.5, stars: 0, fogStart: 25, fogEnd: 190 },
};

/** Shadows are cast within this many metres of the focus. */
const SHADOW_REACH = 30;
/** A small window cannot show finer shadows. */
const SHADOW_PIXELS = Math.max(innerWidth, innerHeight) < 600 ? 512 : 2048;
const SUN_DISTANCE = 80;

/** Metres. Moving the fog this far off compiles no shader, as taking it away would. */
const NO_FOG = 1e6;

/** Seen from the side, how high in the dome the middle of the screen looks, and how far the dome turns for a metre. */
const FLAT = { rise: 0.38, turn: 0.002 };

// Metal has only reflections to show, so it mirrors the skylight. An environment map would do the same at the
// price of a filtering pass, which takes seconds without a fast GPU.
ShaderChunk.lights_fragment_maps += `
#if defined(RE_IndirectSpecular) && NUM_HEMI_LIGHTS > 0
  radiance += RECIPROCAL_PI * getHemisphereLightIrradiance(hemisphereLights[0], reflect(-geometryViewDir, geometryNormal));
#endif
`;

function createSun(): DirectionalLight {
  const sun = new DirectionalLight(0xffffff, 2.1);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(SHADOW_PIXELS);
  sun.shadow.radius = SHADOW_PIXELS / 800;
  // The depth bias serves models without normals, and thin slabs such as paving.
  sun.shadow.bias = -0.0006;
  sun.shadow.normalBias = 0.02;
  const [near, far] = [1, 2 * SUN_DISTANCE];
  const [low, high] = [-SHADOW_REACH, SHADOW_REACH];
  Object.assign(sun.shadow.camera, { left: low, right: high, bottom: low, top: high, near, far });
  return sun;
}

export class Sky {
  readonly choice = new Choice<SkyProps>();
  private readonly uniforms = {
    ...{ zenith: { value: new Color() }, middle: { value: new Color() }, horizon: { value: new Color() }, sunlight: { value: new Color() } },
    ...{ toSun: { value: new Vector3() }, clouds: { value: 0 }, stars: { value: 0 }, rays: { value: new Matrix3() }, isFlat: { value: false } },
    clock,
  };
  private readonly sun = createSun();
  private readonly skylight = new HemisphereLight(0xffffff, 0xffffff, 1.7);
  private readonly fog = new Fog(0xffffff);
  private readonly glare: Halo;
  private painted?: SkyProps;

  constructor(scene: Scene, batches: Batches) {
    const dome = createScreenful(new ShaderMaterial({ uniforms: this.uniforms, vertexShader: screenfulShader, fragmentShader, depthWrite: false }));
    // After all that is solid, so that no hidden pixel of it is shaded.
    dome.renderOrder = 1;
    this.glare = new Halo(new Anchor(scene), batches);
    scene.fog = this.fog;
    scene.add(dome, this.skylight, this.sun, this.sun.target);
  }

  get props(): SkyProps {
    return this.choice.current ?? LATE_AFTERNOON;
  }

  follow({ camera, focus, reach }: Viewpoint): void {
    const { props, uniforms } = this;
    if (props !== this.painted) this.paint(props);
    this.moveShadows(focus);

    const isFlat = (uniforms.isFlat.value = !(camera instanceof PerspectiveCamera));
    this.fog.near = isFlat ? NO_FOG : Math.min(props.fogStart, 0.99 * props.fogEnd);
    this.fog.far = isFlat ? 2 * NO_FOG : props.fogEnd;
    const glareAt = camera.position.clone().addScaledVector(uniforms.toSun.value, props.fogEnd * 0.9);
    this.glare.shine(glareAt, isFlat ? 0 : props.fogEnd / 2 / HALO_SPREAD, this.sun.color, 1);
    if (isFlat) {
      uniforms.rays.value.set((FLAT.rise * reach.x) / reach.y, 0, FLAT.turn * focus.x, 0, FLAT.rise, FLAT.rise, 0, 0, -1);
    } else {
      const { elements } = camera.projectionMatrix;
      const spread = new Vector3(1 / elements[0], 1 / elements[5], -1);
      uniforms.rays.value.setFromMatrix4(new Matrix4().makeRotationFromQuaternion(camera.quaternion).scale(spread));
    }
  }

  private paint(props: SkyProps): void {
    const { uniforms } = this;
    this.painted = props;
    for (const name of ["zenith", "middle", "horizon", "sunlight"] as const) uniforms[name].value.set(props[name]);
    if (uniforms.toSun.value.fromArray(props.toSun).normalize().length() === 0) uniforms.toSun.value.y = 1;
    uniforms.clouds.value = props.clouds;
    uniforms.stars.value = props.stars;
    this.sun.color.set(props.sunlight);
    this.skylight.color.set(props.skylight);
    this.skylight.groundColor.set(props.groundlight);
    this.fog.color.set(props.horizon);
  }

  /** Moves the shadows' patch to `focus`, by whole pixels of the shadow map so that their edges hold still. */
  private moveShadows(focus: Vector3): void {
    const toSun = this.uniforms.toSun.value;
    const fromSunSpace = new Quaternion().setFromRotationMatrix(new Matrix4().lookAt(toSun, new Vector3(), this.sun.up));
    const pixel = (2 * SHADOW_REACH) / SHADOW_PIXELS;
    const centre = this.sun.target.position.copy(focus).applyQuaternion(fromSunSpace.clone().invert());
    centre.divideScalar(pixel).round().multiplyScalar(pixel).applyQuaternion(fromSunSpace);
    this.sun.position.copy(centre).addScaledVector(toSun, SUN_DISTANCE);
  }
}
