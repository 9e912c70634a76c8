// The bar under a recording: play, pause and seek.
import { STEP_MS } from "./clock.ts";
import { createButton, createElement, createIcon, element } from "./dom.ts";
import type { ReplayPlay } from "./play/replay.ts";
import type { Shell } from "./shell.ts";

export const PLAY_ICON = "M5 3v10l8-5z";
export const PAUSE_ICON = "M5.5 3.5v9M10.5 3.5v9";

/** Steps as minutes and seconds. */
export function timeOf(steps: number): string {
  const seconds = Math.floor((steps * STEP_MS) / 1000 + 1e-6);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Takes the place of an earlier recording's bar. With `step`, it resolves once the recording is paused there. */
export async function addTransport({ session, onFrame }: Shell, play: ReplayPlay, step?: number): Promise<void> {
  const toggle = (): void => {
    if (play.position >= play.lastStep) void play.seek(play.firstStep);
    session.isHeld = !session.isHeld;
  };
  const resume = createButton("", createIcon(PLAY_ICON), toggle, "Play");
  const pause = createButton("", createIcon(PAUSE_ICON), toggle, "Pause");
  const slider = Object.assign(createElement("input", ""), { type: "range", min: play.firstStep, max: play.lastStep, ariaLabel: "Step" });
  const time = createElement("span", "");
  slider.addEventListener("input", () => {
    session.isHeld = true;
    void play.seek(slider.valueAsNumber);
  });
  element("transport").replaceChildren(resume, pause, slider, time);

  const follow = (): void => {
    if (!slider.isConnected) onFrame.delete(follow);
    resume.hidden = !(pause.hidden = session.isHeld);
    slider.valueAsNumber = play.position;
    time.textContent = `${timeOf(play.position)} / ${timeOf(play.lastStep)} · step ${play.position}`;
  };
  onFrame.add(follow);
  if (step === undefined) return;
  session.isHeld = true;
  await play.seek(step);
}
