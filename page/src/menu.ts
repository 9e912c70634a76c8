// A static site's menu: its recording, other recordings, and rooms.
import { roomLinkOf } from "./address.ts";
import { createButton, createElement, createIcon, element } from "./dom.ts";
import type { Overlay } from "./overlay.ts";
import { AlonePlay, MAX_RECORDING_BYTES } from "./play/alone.ts";
import { MAX_WATCHED_BYTES, ReplayPlay } from "./play/replay.ts";
import type { Play } from "./session.ts";

const MENU_ICON = "M3 4.5h10M3 8h10M3 11.5h10";

function saveRecording(name: string, play: AlonePlay, overlay: Overlay): void {
  const recording = play.recording();
  if (!recording) return;
  const href = URL.createObjectURL(recording);
  Object.assign(createElement("a", ""), { href, download: `${name}.replay` }).click();
  // Some browsers read it only once the player has chosen where it goes.
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
  if (play.isRecordingFull) {
    overlay.notice(`The recording reached its limit of ${MAX_RECORDING_BYTES >> 20} MiB, so it ends before now.`);
  }
}

/** Goes to this page with no other parameters than these. */
function goTo(parameters: Record<string, string>): void {
  location.assign(Object.assign(new URL(location.href), { search: new URLSearchParams(parameters).toString(), hash: "" }));
}

function createJoinForm(): HTMLFormElement {
  const link = Object.assign(createElement("input", ""), { type: "url", required: true, placeholder: "A room's link", ariaLabel: "A room's link" });
  const form = createElement("form", "", link, createElement("button", "", "Join"));
  link.addEventListener("input", () => {
    link.setCustomValidity(roomLinkOf(link.value) ? "" : "A room's link starts with http:// or https://.");
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    goTo({ join: link.value.trim() });
  });
  return form;
}

/** Returns the input that asks for a recording. One can also be dropped on the page. */
function acceptRecordings(overlay: Overlay, begin: (play: Play) => Promise<void>): HTMLInputElement {
  const watch = async (file: File): Promise<void> => {
    const bytes = file.size <= MAX_WATCHED_BYTES ? new Uint8Array(await file.arrayBuffer()) : undefined;
    // A wrong file must not end the game that is being played.
    if (!bytes) overlay.notice(`${file.name} is larger than the limit of ${MAX_WATCHED_BYTES >> 30} GiB.`);
    else if (new TextDecoder().decode(bytes.subarray(0, 8)) !== "TDREPLAY") overlay.notice(`${file.name} is not a Tandem recording.`);
    else await begin(new ReplayPlay(bytes));
  };
  const take = (files?: FileList | null): void => {
    if (!files?.[0]) return;
    watch(files[0]).catch((error: unknown) => {
      overlay.showFailure(error);
    });
  };
  const input = Object.assign(createElement("input", ""), { type: "file", hidden: true });
  input.addEventListener("change", () => {
    take(input.files);
    input.value = "";
  });
  addEventListener("dragover", (event) => {
    event.preventDefault();
  });
  addEventListener("drop", (event) => {
    event.preventDefault();
    take(event.dataTransfer?.files);
  });
  return input;
}

/** `begin` starts another play in the place of `play`. */
export function addMenu(name: string, play: Play, overlay: Overlay, begin: (play: Play) => Promise<void>): void {
  const list = Object.assign(createElement("div", ""), { id: "menu-list", popover: "auto" });
  const item = (text: string, act: () => void): HTMLElement =>
    createButton("item", text, () => {
      list.hidePopover();
      act();
    });
  const chooser = acceptRecordings(overlay, begin);
  if (play instanceof AlonePlay) {
    list.append(
      item("Download the recording", () => {
        saveRecording(name, play, overlay);
      }),
    );
  }
  list.append(
    item("Watch a recording…", () => {
      chooser.click();
    }),
    item(play instanceof AlonePlay ? "Start again" : "Play alone", () => {
      goTo({});
    }),
    createJoinForm(),
    chooser,
  );
  const opener = createButton("", createIcon(MENU_ICON), () => undefined, "Menu");
  opener.popoverTargetElement = list;
  element("menu").append(opener, list);
}
