// What the page says over the picture. Everything is set as text, since it may quote the room.
import { createButton, createElement, element } from "./dom.ts";

const MAX_NOTICES = 20;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** An error that stops the page, under a heading of its own. */
export class Halt extends Error {
  constructor(
    readonly heading: string,
    detail: string,
  ) {
    super(detail);
  }
}

function megabytes(bytes: number): string {
  return (bytes / 1e6).toFixed(1);
}

export class Overlay {
  private readonly noticed = new Set<string>();

  constructor() {
    element("retry").onclick = () => {
      location.reload();
    };
  }

  /** How many bytes of the game have come. */
  showLoading(done: number, total: number): void {
    if (document.body.dataset.state !== "loading") return;
    Object.assign(element("progress"), { value: done, max: total });
    element("detail").textContent = `${megabytes(Math.min(done, total))} of ${megabytes(total)} MB`;
  }

  /** A line along the top edge, while models and images are on their way. */
  showFetching({ done, total }: { done: number; total: number }): void {
    const bar = element("fetching");
    if (done < total || !bar.hidden) Object.assign(bar, { hidden: done >= total, value: done, max: total });
  }

  /** Covers the picture while something that has no progress is awaited. */
  showWaiting(heading: string, detail = ""): void {
    this.cover("connecting", heading, detail);
  }

  showConnecting(): void {
    this.showWaiting("Connecting");
  }

  showPlaying(): void {
    document.body.dataset.state = "playing";
  }

  /** Leaves the picture in view, dimmed, until the page plays again or stops. */
  showReconnecting(detail = ""): void {
    document.body.dataset.state = "reconnecting";
    element("reconnecting-detail").textContent = detail;
  }

  /** Covers the picture with the reason that the game cannot go on. */
  showStopped(heading: string, detail: string, retryLabel = "Try again"): void {
    this.cover("stopped", heading, detail);
    element("retry").textContent = retryLabel;
  }

  /** Shows an error that stopped the page before it could play. */
  showFailure(error: unknown): void {
    console.error(error);
    this.showStopped(error instanceof Halt ? error.heading : "The game could not start", messageOf(error));
  }

  /** Shows an error that the game goes on after, once however often it happens. */
  notice(message: string): void {
    if (this.noticed.has(message) || this.noticed.size >= MAX_NOTICES) return;
    this.noticed.add(message);
    console.error(message);
    const dismiss = (): void => {
      notice.remove();
    };
    const notice = createElement("div", "notice", createElement("p", "", message), createButton("", "×", dismiss, "Dismiss"));
    element("notices").append(notice);
  }

  /** Takes the notices away, and lets each be shown again. */
  clearNotices(): void {
    this.noticed.clear();
    element("notices").replaceChildren();
  }

  private cover(state: string, heading: string, detail: string): void {
    document.body.dataset.state = state;
    element("heading").textContent = heading;
    element("detail").textContent = detail;
  }
}
