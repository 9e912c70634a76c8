/** Milliseconds in one step. */
export const STEP_MS = 1000 / 60;

/** The most steps that are made up at once. The rest of a longer stall is dropped. */
export const MAX_CATCH_UP = 30;

/** Turns time into steps, however often and unevenly it is asked. Times are in milliseconds. */
export class StepClock {
  private owed = 0;

  constructor(private last: number) {}

  /** How far it is from the last step to the next, from 0 to 1. */
  get blend(): number {
    return this.owed;
  }

  /** `stretch` gives the steps to run for so many steps of real time. */
  takeDueSteps(now: number, stretch = (steps: number): number => steps): number {
    this.owed += stretch(Math.min((now - this.last) / STEP_MS, MAX_CATCH_UP));
    this.last = now;
    const due = Math.floor(this.owed);
    this.owed -= due;
    return Math.min(due, MAX_CATCH_UP);
  }
}
