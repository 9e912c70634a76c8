// Playing one animation clip at a time, and fading from one to the next.
import { type AnimationAction, type AnimationClip, AnimationMixer, LoopOnce, LoopRepeat, type Object3D } from "three";

export const FADE_SECONDS = 0.15;

/** In any case of letters, the exact one first. "idle" stands in for a name that no clip has, and "" names none. */
export function findClip(clips: AnimationClip[], name: string): AnimationClip | undefined {
  if (name === "") return undefined;
  const inAnyCase = (wanted: string): AnimationClip | undefined => clips.find((clip) => clip.name.toLowerCase() === wanted);
  return clips.find((clip) => clip.name === name) ?? inAnyCase(name.toLowerCase()) ?? inAnyCase("idle");
}

/** The mixer's own fades start from a full weight, which jerks when one is cut short, so this sets the weights itself. */
export class ClipPlayer {
  private readonly mixer: AnimationMixer;
  private readonly fading = new Set<AnimationAction>();
  private current?: AnimationAction;

  /** It starts `first` without a fade. */
  constructor(root: Object3D, first?: AnimationClip) {
    this.mixer = new AnimationMixer(root);
    this.current = first && this.mixer.clipAction(first).play();
  }

  get isAtRest(): boolean {
    return !this.current && this.fading.size === 0;
  }

  /** With no clip, it fades to the rest pose. */
  play(clip?: AnimationClip): void {
    const action = clip && this.mixer.clipAction(clip);
    if (action === this.current) return;
    if (this.current) this.fading.add(this.current);
    if (action && !this.fading.delete(action)) action.play().weight = 0;
    if (action?.loop === LoopOnce) action.reset();
    this.current = action;
  }

  /** Of the clip that is playing. Without `loops` it stays at its end. */
  pace(speed: number, loops: boolean): void {
    if (!this.current) return;
    Object.assign(this.current.setLoop(loops ? LoopRepeat : LoopOnce, Infinity), { timeScale: speed, clampWhenFinished: true });
    if (loops) this.current.paused = false;
  }

  advance(seconds: number): void {
    const step = seconds / FADE_SECONDS;
    let left = 1;
    for (const action of this.fading) {
      action.weight = Math.max(0, action.weight - step);
      left -= action.weight;
      if (action.weight === 0) this.fading.delete(action.stop());
    }
    if (this.current) this.current.weight = this.fading.size > 0 ? left : Math.min(1, this.current.weight + step);
    this.mixer.update(seconds);
  }
}
