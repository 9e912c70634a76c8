// The page's half of reload on save: each build that the room takes up is started here too, in the same seat.
import { fetchModule } from "../src/download.ts";
import type { Session } from "../src/session.ts";
import type { DevLink } from "./link.ts";
import type { BuildMessage } from "./protocol.ts";

/** The builds that the room has run, as far as this page has heard. */
export class Builds {
  /** Resolves once there is a room to join. */
  readonly first: Promise<void>;
  private latest?: BuildMessage;
  private fetched?: { name: string; module: Promise<WebAssembly.Module> };
  /** Grows with each build, and also when `tandem dev` is started again and counts its editions afresh. */
  private count = 0;
  private onChange?: () => void;

  constructor(private readonly link: DevLink) {
    this.first = new Promise((resolve) => {
      link.on("connected", () => {
        this.latest = undefined;
      });
      link.on("build", (build) => {
        if (build.edition === 0 || build.edition === this.latest?.edition) return;
        this.latest = build;
        this.count++;
        resolve();
        this.onChange?.();
      });
    });
  }

  /** Names the latest build. */
  get current(): number {
    return this.count;
  }

  /** Its module, which is fetched again only if its code has changed. */
  module(): Promise<WebAssembly.Module> {
    const name = this.latest?.module ?? "";
    if (this.fetched?.name !== name) {
      const fetched = (this.fetched = { name, module: fetchModule("game.wasm") });
      fetched.module.catch(() => {
        if (this.fetched === fetched) this.fetched = undefined;
      });
    }
    return this.fetched.module;
  }

  /** Restarts the session with each build after the first, which is the one that it began with. */
  follow(session: Session): void {
    let running = 1;
    // The room's socket may bring its news before the devtools' does.
    session.expectsNewCode = async () => {
      const outdated = running;
      await this.link.catchUp();
      return this.count !== outdated;
    };
    this.onChange = () => {
      const { count } = this;
      this.module()
        .then(async (module) => {
          if (count !== this.count) return;
          session.overlay.clearNotices();
          await session.restart(module);
          running = count;
        })
        .catch((error: unknown) => {
          if (count === this.count) session.overlay.showFailure(error);
        });
    };
    if (this.count > 1) this.onChange();
  }
}
