// Puts the page together: the picture, the player's input, and a session that plays as the address asks.
import { type Wishes, wishesOf } from "./address.ts";
import { element } from "./dom.ts";
import { fetchBytes, fetchModule } from "./download.ts";
import { Picture } from "./draw/picture.ts";
import { Game } from "./game.ts";
import { fetchManifest, type Manifest } from "./manifest.ts";
import { addMenu } from "./menu.ts";
import { Halt, type Overlay } from "./overlay.ts";
import { AlonePlay } from "./play/alone.ts";
import { ReplayPlay } from "./play/replay.ts";
import { RoomPlay } from "./play/room.ts";
import { type Play, Session } from "./session.ts";
import { drawStill } from "./still.ts";
import { addTransport } from "./transport.ts";

export interface Shell {
  readonly game: Game;
  readonly picture: Picture;
  readonly session: Session;
  /** Each is called after a frame has been drawn. */
  readonly onFrame: Set<() => void>;
}

function createPicture(game: Game, overlay: Overlay): Picture {
  const canvas = element("picture") as HTMLCanvasElement;
  try {
    return new Picture(canvas, game, (message) => {
      overlay.notice(message);
    });
  } catch (error) {
    if (canvas.getContext("webgl2")) throw error;
    const advice = "It needs WebGL 2. Turn on graphics acceleration in the browser's settings, or try another browser.";
    throw new Halt("This browser cannot draw the game", advice);
  }
}

function createShell(overlay: Overlay): Shell {
  const game = new Game();
  const picture = createPicture(game, overlay);
  const session = new Session(game, overlay, () => picture.readInput());
  return { game, picture, session, onFrame: new Set() };
}

function drawFrames({ picture, session, onFrame }: Shell): void {
  const drawFrame = (now: number): void => {
    requestAnimationFrame(drawFrame);
    session.advance();
    session.guard(() => {
      if (!session.isPlaying || !picture.draw(now, session.blend)) return;
      session.overlay.showFetching(picture.loading);
      for (const listener of onFrame) listener();
    });
  };
  requestAnimationFrame(drawFrame);
}

async function choosePlay(wishes: Wishes, { alone }: Manifest, onBytes: (count: number) => void): Promise<Play> {
  if (wishes.replay !== undefined) return new ReplayPlay(await fetchBytes(wishes.replay), wishes.player);
  if (!alone) return new RoomPlay(new URL(location.href));
  if (wishes.join) return new RoomPlay(wishes.join);
  const [seed = 0n] = crypto.getRandomValues(new BigUint64Array(1));
  return new AlonePlay(alone.scene, await fetchBytes("game.content", onBytes), wishes.seed ?? seed);
}

/** Resolves once the play has begun. Give what it throws to `overlay.showFailure`. */
export async function start(overlay: Overlay): Promise<Shell> {
  const wishes = wishesOf(new URL(location.href));
  const shell = createShell(overlay);
  const manifest = await fetchManifest();
  document.title = manifest.name;

  const isAlone = !wishes.join && wishes.replay === undefined;
  const total = manifest.moduleBytes + (isAlone ? (manifest.alone?.contentBytes ?? 0) : 0);
  let done = 0;
  const onBytes = (count: number): void => {
    overlay.showLoading((done += count), total);
  };
  const [module, play] = await Promise.all([fetchModule("game.wasm", onBytes), choosePlay(wishes, manifest, onBytes)]);

  const begin = async (next: Play): Promise<void> => {
    await shell.session.start(next, module);
    if (next instanceof ReplayPlay && shell.session.instance?.isPlaying) await addTransport(shell, next, next === play ? wishes.step : undefined);
  };
  if (manifest.alone) addMenu(manifest.name, play, overlay, begin);
  document.body.toggleAttribute("data-still", wishes.isStill);
  await begin(play);
  if (wishes.isStill) await drawStill(shell);
  else drawFrames(shell);
  return shell;
}
