// The page's one way out to the speakers.
import { MathUtils, Vector3 } from "three";
import type { Viewpoint } from "../draw/cameras.ts";
import type { MediumRow, SoundProps } from "../draw/changes.ts";
import { fetchFile } from "../draw/library.ts";

/** Sounds at once. Past this, a new one-off is dropped. */
const MAX_VOICES = 32;

/** Seconds over which a level changes, so that it does not click. */
const GLIDE = 0.03;

/** How far to one side a sound can be heard, of 1, and the metres within which it is drawn toward the middle. */
const PAN = { widest: 0.8, near: 3 };

/** A context that plays nothing may decode before any gesture. */
export async function readSound(row: MediumRow): Promise<AudioBuffer> {
  return new OfflineAudioContext(1, 1, 48000).decodeAudioData(await (await fetchFile(row)).arrayBuffer());
}

/** How loud a sound at `place` is, and how far to the right. The ears are at the focus, and turn with the camera. */
export function hear({ volume, range }: SoundProps, place: Vector3, { focus, camera }: Viewpoint): { gain: number; pan: number } {
  const level = MathUtils.clamp(volume, 0, 4);
  if (!(range > 0)) return { gain: level, pan: 0 };
  const away = place.clone().sub(focus);
  const right = away.dot(new Vector3(1, 0, 0).applyQuaternion(camera.quaternion));
  return { gain: level * Math.max(0, 1 - away.length() / range) ** 2, pan: (PAN.widest * right) / (away.length() + PAN.near) };
}

/** One sound being played. */
export class Voice {
  private readonly source: AudioBufferSourceNode;
  private readonly level: GainNode;
  private readonly panner: StereoPannerNode;
  /** Its share of `pitchSpread`, from -1 to 1. */
  private readonly chance = MathUtils.randFloatSpread(2);
  private hasStarted = false;

  constructor(out: AudioNode, buffer: AudioBuffer, loop: boolean, onEnd: () => void) {
    this.source = new AudioBufferSourceNode(out.context, { buffer, loop });
    this.level = new GainNode(out.context);
    this.panner = new StereoPannerNode(out.context);
    this.source.connect(this.level).connect(this.panner).connect(out);
    this.source.addEventListener("ended", () => {
      this.panner.disconnect();
      onEnd();
    });
  }

  /** The first call starts it. */
  tune({ pitch, pitchSpread }: SoundProps, { gain, pan }: ReturnType<typeof hear>): void {
    const rate = MathUtils.clamp(pitch * (1 + pitchSpread * this.chance), 0.1, 10);
    const settings = [[this.level.gain, gain], [this.panner.pan, pan], [this.source.playbackRate, rate]] as const;
    for (const [param, value] of settings) {
      if (!this.hasStarted) param.value = value;
      else if (Math.abs(param.value - value) > 1e-3) param.setTargetAtTime(value, this.source.context.currentTime, GLIDE);
    }
    if (!this.hasStarted) this.source.start();
    this.hasStarted = true;
  }

  stop(): void {
    const now = this.source.context.currentTime;
    this.level.gain.setTargetAtTime(0, now, GLIDE);
    this.source.stop(now + 5 * GLIDE);
  }
}

export class Speakers {
  private context?: AudioContext;
  private out?: AudioNode;
  private voices = 0;
  private muted = false;

  constructor() {
    document.addEventListener("visibilitychange", () => {
      this.settle();
    });
  }

  /** Whether a sound would be heard now. */
  get isLive(): boolean {
    return this.out !== undefined && !this.muted && !document.hidden;
  }

  get isMuted(): boolean {
    return this.muted;
  }

  set isMuted(muted: boolean) {
    this.muted = muted;
    this.settle();
  }

  /** Undefined while nothing can be heard, so that nothing is saved up for later. Tune it at once. */
  createVoice(buffer: AudioBuffer, loops: boolean): Voice | undefined {
    if (!this.out || !this.isLive || (!loops && this.voices >= MAX_VOICES)) return undefined;
    this.voices++;
    return new Voice(this.out, buffer, loops, () => this.voices--);
  }

  /** Call it during a gesture, or after one. */
  open(): void {
    if (!this.context) {
      this.context = new AudioContext();
      // It keeps many sounds at once from clipping.
      this.out = new DynamicsCompressorNode(this.context, { threshold: -6, knee: 6, ratio: 12 });
      this.out.connect(this.context.destination);
    }
    this.settle();
  }

  private settle(): void {
    void (this.muted || document.hidden ? this.context?.suspend() : this.context?.resume());
  }
}
