// td_light. three.js compiles the number of lights into every shader, so the scene always holds the same few,
// and each frame they are lent to the declared lights that matter most.
import { Color, Group, Object3D, PointLight, Vector3 } from "three";
import type { Drawing, LightProps } from "./changes.ts";

export const MAX_LIGHTS = 4;

export class LightDrawing implements Drawing<LightProps> {
  readonly object = new Object3D();
  readonly color = new Color();
  intensity = 0;
  range = 0;

  constructor(private readonly pool: LightPool) {
    pool.declared.add(this);
  }

  update({ position, color, intensity, range }: LightProps): void {
    this.object.position.fromArray(position);
    this.color.set(color);
    this.intensity = intensity;
    this.range = range;
  }

  dispose(): void {
    this.pool.declared.delete(this);
  }
}

export class LightPool {
  readonly root = new Group();
  readonly declared = new Set<LightDrawing>();
  private readonly lights = Array.from({ length: MAX_LIGHTS }, () => new PointLight(0xffffff, 0));

  constructor() {
    this.root.add(...this.lights);
  }

  /** Lends the lights to those whose reach comes nearest to `focus`. */
  lend(focus: Vector3): void {
    const shining = [...this.declared]
      .filter((source) => source.intensity > 0 && source.range > 0)
      .map((source) => {
        const position = source.object.getWorldPosition(new Vector3());
        return { source, position, gap: position.distanceTo(focus) - source.range };
      })
      .sort((a, b) => a.gap - b.gap);

    this.lights.forEach((light, rank) => {
      const chosen = shining[rank];
      light.intensity = chosen?.source.intensity ?? 0;
      if (!chosen) return;
      light.position.copy(chosen.position);
      light.color.copy(chosen.source.color);
      light.distance = chosen.source.range;
    });
  }
}
