// A game being played in one of three ways, and the steps that run whether or not frames are drawn.
import { STEP_MS, StepClock } from "./clock.ts";
import type { Game } from "./game.ts";
import { type Input, Instance } from "./instance.ts";
import { Halt, messageOf, type Overlay } from "./overlay.ts";

/** A way to play: in a room, alone, or from a recording. */
export interface Play {
  /** What the button says that starts it over, once it has stopped. */
  readonly retryLabel: string;
  /** Starts in a new instance, which takes the place of any earlier one. It may throw a Halt. */
  begin(instance: Instance, session: Session): void;
  /** Runs a step that is due, and returns its error if it had one. */
  step(instance: Instance, input: Input): string | undefined;
  /** The steps to run for so many steps of real time, if that may be a little more or fewer. */
  stretch?(instance: Instance, steps: number): number;
  /** Lets go of what it holds, until it is begun again. */
  end?(): void;
}

export class Session {
  /** While it is held, it runs no step once it plays, and is still drawn. */
  isHeld = false;
  /** Asked when the room wants a new client: whether newer code is on its way, and will restart it. */
  expectsNewCode?: () => Promise<boolean>;
  private isShowingOther = false;
  private readonly clock = new StepClock(performance.now());
  private running?: { play: Play; instance: Instance; hasPlayed: boolean };
  private phase: "starting" | "playing" | "stopped" = "starting";
  private starts = 0;
  private module?: WebAssembly.Module; // Of the latest start, which may not have begun yet.

  constructor(
    private readonly game: Game,
    readonly overlay: Overlay,
    private readonly readInput: () => Input,
  ) {
    window.setInterval(() => {
      this.advance();
    }, STEP_MS);
  }

  /** Whether there is something to draw. After a restart that is the old instance, until the new one plays. */
  get isPlaying(): boolean {
    return this.phase === "playing";
  }

  /** The instance that it steps. */
  get instance(): Instance | undefined {
    return this.running?.instance;
  }

  /** How far it is from the last step to the next, from 0 to 1. */
  get blend(): number {
    return this.isHeld ? 1 : this.clock.blend;
  }

  /** Begins `play` in a new instance of the module, also after a stop. Of starts that overlap, the last one counts. */
  async start(play: Play, module: WebAssembly.Module): Promise<void> {
    const start = ++this.starts;
    this.module = module;
    const instance = await Instance.create(module);
    if (start !== this.starts) return;
    if (this.running?.play !== play) this.running?.play.end?.();
    this.running = { play, instance, hasPlayed: false };
    if (this.phase === "stopped") this.phase = "starting";
    this.guard(() => {
      play.begin(instance, this);
    });
  }

  /** Goes on with the same play in a new instance, of other code if that is given. A room's keeps its socket. */
  async restart(module = this.module): Promise<void> {
    if (this.running && module) await this.start(this.running.play, module);
  }

  /** Has the picture show another instance, until it is called with none. That one stays until the play's own can be drawn. */
  showInstead(other: Instance | undefined): void {
    this.isShowingOther = other !== undefined;
    const shown = other ?? this.instance;
    if (!shown?.isPlaying || this.phase === "stopped") return;
    this.game.show(shown);
    if (other) this.overlay.showPlaying();
    this.phase = "playing";
  }

  /** Runs the steps that are due. */
  advance(): void {
    const { running } = this;
    const isSteered = running && !this.isHeld && this.phase !== "stopped";
    const due = this.clock.takeDueSteps(performance.now(), (steps) => (isSteered ? running.play.stretch?.(running.instance, steps) : undefined) ?? steps);
    if (!running) return;
    this.guard(() => {
      const { play, instance } = running;
      for (let step = 0; step < due && this.phase !== "stopped" && !(this.isHeld && instance.isPlaying); step++) {
        const error = play.step(instance, this.readInput());
        if (error !== undefined) this.overlay.notice(error);
      }
      if (running.hasPlayed || !instance.isPlaying || this.phase === "stopped") return;
      running.hasPlayed = true;
      this.phase = "playing";
      if (!this.isShowingOther) this.game.show(instance);
      this.overlay.showPlaying();
    });
  }

  /** Runs work on the game, and stops if it throws: a module that trapped cannot be trusted again. */
  guard(work: () => void): void {
    if (this.phase === "stopped") return;
    try {
      work();
    } catch (error) {
      console.error(error);
      this.stop(error instanceof Halt ? error.heading : "The game crashed", messageOf(error));
    }
  }

  stop(heading: string, detail: string): void {
    if (this.phase === "stopped") return;
    this.phase = "stopped";
    this.running?.play.end?.();
    this.overlay.showStopped(heading, detail, this.running?.play.retryLabel);
  }
}
