// The page that `tandem dev` serves: the players' shell, and the devtools.
import { Overlay } from "../src/overlay.ts";
import { start } from "../src/shell.ts";
import { DevLink } from "./link.ts";
import { Panels } from "./panels/panels.ts";
import { Builds } from "./reload.ts";
import { showStills } from "./stills.ts";

async function develop(overlay: Overlay): Promise<void> {
  const link = new DevLink();
  const builds = new Builds(link);
  const panels = new Panels(link, overlay);
  overlay.showWaiting("Building the game");
  await builds.first;
  const shell = await start(overlay);
  panels.attach(shell);
  builds.follow(shell.session);
  showStills(link, builds, shell.session);
}

const overlay = new Overlay();
develop(overlay).catch((error: unknown) => {
  overlay.showFailure(error);
});
