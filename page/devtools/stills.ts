// While the room is paused, the page draws the step that the room shows, in an instance of its own.
// src/web/page_still.c is the other side.
import { type Bool, Instance, type Pointer } from "../src/instance.ts";
import type { Session } from "../src/session.ts";
import type { DevLink } from "./link.ts";
import type { Builds } from "./reload.ts";

declare module "../src/instance.ts" {
  interface Exports {
    page_show_still(page: Pointer, size: number, player: number): Bool;
  }
}

export function showStills(link: DevLink, builds: Builds, session: Session): void {
  let easel: { build: number; instance: Promise<Instance> } | undefined;
  let newest: Uint8Array | undefined;
  // A build that starts during a pause is not welcomed until the room steps, and so does not know its player.
  let player = 0;

  const show = async (still: Uint8Array): Promise<void> => {
    if (easel?.build !== builds.current) {
      easel = { build: builds.current, instance: builds.module().then((module) => Instance.create(module)) };
    }
    const instance = await easel.instance;
    if (still !== newest) return;
    const isShown = instance.wasm.page_show_still(instance.page, instance.put(still), player);
    if (!isShown) session.overlay.notice(instance.error);
    if (instance.isPlaying) session.showInstead(instance);
  };

  const hold = (isPaused: boolean): void => {
    const live = session.instance?.player ?? 0;
    if (live > 0) player = live;
    session.isHeld = isPaused;
    if (isPaused || !newest) return;
    easel = newest = undefined;
    session.showInstead(undefined);
  };

  link.on("clock", ({ isPaused }) => {
    hold(isPaused);
  });
  link.on("connected", (isConnected) => {
    if (!isConnected) hold(false);
  });
  link.on("still", (still) => {
    show((newest = still)).catch((error: unknown) => {
      easel = undefined;
      session.overlay.notice(`The paused room cannot be drawn: ${String(error)}`);
    });
  });
  link.subscribe("stills");
}
