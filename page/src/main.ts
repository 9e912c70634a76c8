// The players' page.
import { Overlay } from "./overlay.ts";
import { start } from "./shell.ts";

const overlay = new Overlay();
start(overlay).catch((error: unknown) => {
  overlay.showFailure(error);
});
