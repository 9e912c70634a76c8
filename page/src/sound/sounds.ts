// td_sound, looping or once, and the button that mutes it.
import { type Matrix4, Vector3 } from "three";
import type { Anchor } from "../draw/anchor.ts";
import type { Cameras } from "../draw/cameras.ts";
import type { Drawing, MediumRow, SoundProps } from "../draw/changes.ts";
import { Hold, type Library } from "../draw/library.ts";
import { createButton, element } from "../dom.ts";
import { hear, Speakers, type Voice } from "./speakers.ts";

/** A sound up to this size is fetched ahead, so that its first playing is on time. A larger one is music, and can wait. */
const MOST_BYTES_AHEAD = 256 * 1024;

/** A one-off whose file comes later than this is no longer about anything. */
const LATEST_MS = 500;

const MUTED_KEY = "tandem.muted";

export class Sounds {
  readonly speakers = new Speakers();
  /** The sounds that are still to be fetched ahead. */
  private ahead: MediumRow[] = [];
  private readonly mute = createButton("mute", "", this.toggleMute.bind(this), "Mute");

  constructor(
    readonly library: Library<AudioBuffer>,
    private readonly cameras: Cameras,
  ) {
    element("topRight").prepend(this.mute);
    this.mute.hidden = true;
    // A touch counts as a gesture when it ends, and a key or a mouse button when it goes down.
    for (const type of ["keydown", "pointerdown", "pointerup"]) window.addEventListener(type, this.wake.bind(this), { capture: true });
    this.setMuted(withStorage((storage) => storage.getItem(MUTED_KEY)) === "true");
  }

  /** Takes the game's list of sounds. */
  prepare(rows: MediumRow[]): void {
    this.mute.hidden = rows.length === 0;
    this.ahead = rows.filter(({ bytes }) => bytes <= MOST_BYTES_AHEAD);
    this.wake();
  }

  /** Browsers allow no sound before the player's first gesture, so until then none is fetched. */
  private wake(): void {
    if (this.mute.hidden || !navigator.userActivation.hasBeenActive) return;
    this.speakers.open();
    for (const { name } of this.ahead.splice(0)) this.library.giveBack(this.library.take(name));
  }

  toggleMute(): void {
    this.setMuted(!this.speakers.isMuted);
    withStorage((storage) => {
      storage.setItem(MUTED_KEY, String(this.speakers.isMuted));
    });
  }

  play(props: SoundProps, frame: Matrix4): void {
    if (!this.speakers.isLive) return;
    const asked = performance.now();
    const go = (): void => {
      const heard = this.heard(props, frame);
      const isWanted = heard.gain > 0 && performance.now() - asked < LATEST_MS;
      if (sound.file && isWanted) this.speakers.createVoice(sound.file, false)?.tune(props, heard);
      sound.release();
    };
    const sound = new Hold(this.library, go);
    sound.want(props.sound);
    if (sound.file) go();
  }

  heard(props: SoundProps, frame: Matrix4): ReturnType<typeof hear> {
    return hear(props, new Vector3(...props.position).applyMatrix4(frame), this.cameras.current);
  }

  private setMuted(isMuted: boolean): void {
    this.speakers.isMuted = isMuted;
    this.mute.ariaPressed = String(isMuted);
  }
}

/** A browser that blocks storage throws. The choice then lasts as long as the page. */
function withStorage<T>(work: (storage: Storage) => T): T | undefined {
  try {
    return work(localStorage);
  } catch {
    return undefined;
  }
}

/** It has a voice only while it is within earshot. */
export class SoundDrawing implements Drawing<SoundProps> {
  private readonly sound: Hold<AudioBuffer>;
  private props?: SoundProps;
  private voice?: Voice;

  constructor(
    private readonly anchor: Anchor,
    private readonly sounds: Sounds,
  ) {
    this.sound = new Hold(sounds.library);
  }

  update(props: SoundProps): void {
    if (props.sound !== this.props?.sound) this.hush();
    this.props = props;
  }

  animate(): void {
    const { props, sound, sounds } = this;
    if (!props || !sounds.speakers.isLive) return;
    sound.want(props.sound);
    if (!sound.file) return;
    const heard = sounds.heard(props, this.anchor.matrix);
    if (heard.gain > 0) (this.voice ??= sounds.speakers.createVoice(sound.file, true))?.tune(props, heard);
    else this.hush();
  }

  dispose(): void {
    this.hush();
    this.sound.release();
  }

  private hush(): void {
    this.voice?.stop();
    this.voice = undefined;
  }
}
