// One frame of a paused recording, for `tandem screenshot`. It does not depend on how long anything took to load.
import type { Shell } from "./shell.ts";

/** How far into its loop each clip, sprite and emitter is shown. */
const MOMENT_MS = 600;

async function until(isDone: () => boolean): Promise<void> {
  while (!isDone()) await new Promise((resolve) => setTimeout(resolve, 20));
}

/** Marks the body with data-still="drawn" once the frame is whole. */
export async function drawStill({ game, picture, session }: Shell): Promise<void> {
  session.advance();
  if (!session.isPlaying) return;
  // What was played once on the way here is over.
  game.wasm.page_restage(game.page);
  // A frame asks for what it needs, and what comes may need more.
  do {
    await until(() => picture.loading.done === picture.loading.total);
    await until(() => picture.draw(0, 1));
  } while (picture.loading.done < picture.loading.total);
  await until(() => picture.draw(MOMENT_MS, 1));
  document.body.dataset.still = "drawn";
}
