// Playing in a room, through lost connections and new clients. src/web/page_room.c is the other side.
import type { Bool, Input, Instance, Pointer } from "../instance.ts";
import type { Play, Session } from "../session.ts";
import { Connection } from "./connection.ts";
import { Papers } from "./papers.ts";

declare module "../instance.ts" {
  interface Exports {
    page_join(page: Pointer, ticketSize: number, tokenSize: number): Bool;
    page_reconnect(page: Pointer): void;
    page_stretch(page: Pointer, steps: number): number;
    page_is_connected(page: Pointer): Bool;
    page_ticket(page: Pointer): Pointer;
    page_ticket_size(): number;
    page_refusal(page: Pointer): Pointer;
    page_ending(page: Pointer): Pointer;
    page_receive(page: Pointer, size: number): void;
    page_next_message(page: Pointer): Pointer;
    page_message_size(page: Pointer): number;
  }
}

/** Counted in steps and not by the clock, so that a tab which was frozen does not blame its connection. */
const STEPS_UNHEARD_TO_ABANDON = 600;
const TRIES_TO_JOIN = 4;
const TRIES_TO_RETURN = 40; // About four minutes.

function socketUrlOf(link: URL): URL {
  const name = link.searchParams.get("room");
  const url = new URL(name ? `room/${encodeURIComponent(name)}` : "room", link);
  url.protocol = url.protocol.replace("http", "ws");
  return url;
}

interface Client {
  readonly instance: Instance;
  readonly session: Session;
  /** `connected` once the room has taken it on this socket. A `spent` one waits for its successor. */
  state: "greeting" | "connected" | "spent";
}

export class RoomPlay implements Play {
  readonly retryLabel = "Join again";
  private readonly url: URL;
  private readonly papers: Papers;
  private connection?: Connection;
  private client?: Client;
  private stepsUnheard = 0;
  private trouble = ""; // What the room last said of why the page must wait.

  /** `link` is the address of the room's own page. */
  constructor(link: URL) {
    this.url = socketUrlOf(link);
    this.papers = new Papers(link, this.url);
    addEventListener("online", () => {
      if (this.connection?.isWaiting) this.connection.open();
    });
  }

  begin(instance: Instance, session: Session): void {
    const [ticket, token] = [this.papers.ticket, new TextEncoder().encode(`${this.papers.token}\0`)];
    instance.put(ticket, token);
    if (!instance.wasm.page_join(instance.page, ticket.length, token.length)) throw new Error(instance.error);
    if (!session.isPlaying) session.overlay.showConnecting();
    // The room would take this client's hello for a repeat of one that it has yet to finish answering.
    if (this.client?.state === "greeting" && this.connection?.isOpen) this.connection.open();
    this.client = { instance, session, state: "greeting" };
    this.connection ??= new Connection(this.url, this);
  }

  step(instance: Instance, input: Input): string | undefined {
    const { connection } = this;
    if (!connection || connection.isWaiting || this.client?.state === "spent") return undefined;
    if (++this.stepsUnheard > STEPS_UNHEARD_TO_ABANDON) connection.abandon();
    if (!connection.isOpen) return undefined;
    const { wasm, page } = instance;
    const error = instance.step(input);
    for (let message = wasm.page_next_message(page); message; message = wasm.page_next_message(page)) {
      connection.send(instance.bytes(message, wasm.page_message_size(page)));
    }
    this.follow();
    return error;
  }

  stretch(instance: Instance, steps: number): number {
    return this.client?.state === "connected" ? instance.wasm.page_stretch(instance.page, steps) : steps;
  }

  end(): void {
    this.connection?.close();
    this.connection = this.client = undefined;
  }

  // ---- The connection's listener

  onOpen(): void {
    this.stepsUnheard = 0;
    const { instance, session } = this.client ?? {};
    session?.guard(() => instance?.wasm.page_reconnect(instance.page));
  }

  onMessage(message: Uint8Array): void {
    if (!this.client) return;
    const { instance, session } = this.client;
    this.stepsUnheard = 0;
    session.guard(() => {
      instance.wasm.page_receive(instance.page, instance.put(message));
      this.follow();
    });
    // A hidden tab's timers are slowed to a crawl, but its messages still come.
    session.advance();
  }

  onLost(failures: number): void {
    if (!this.client) return;
    const { session } = this.client;
    this.stepsUnheard = 0;
    if (this.client.state === "connected") this.client.state = "greeting";
    if (!session.isPlaying) {
      if (failures >= TRIES_TO_JOIN) session.stop("Could not join", "The room did not answer.");
    } else if (failures >= TRIES_TO_RETURN) {
      session.stop("Connection lost", "The room can no longer be reached.");
    } else {
      session.overlay.showReconnecting(this.trouble);
    }
  }

  // ---- What the client makes of the room's answers

  private follow(): void {
    const { client } = this;
    if (!client || client.state === "spent") return;
    const { wasm, page } = client.instance;
    const refusal = wasm.page_refusal(page);
    if (refusal) {
      client.state = "spent";
      this.takeRefusal(client.session, client.instance.text(wasm.page_ending(page)), client.instance.text(refusal));
    } else if (client.state === "greeting" && this.connection?.isOpen && wasm.page_is_connected(page)) {
      client.state = "connected";
      this.trouble = "";
      this.connection.confirm();
      this.papers.keepTicket(client.instance.bytes(wasm.page_ticket(page), wasm.page_ticket_size()));
      if (client.instance.isPlaying) client.session.overlay.showPlaying();
    }
  }

  /** `ending` is a name from src/net/greeting.c. */
  private takeRefusal(session: Session, ending: string, reason: string): void {
    if (ending === "replaced") {
      session.stop("Playing somewhere else", "This player has joined from another tab or device.");
    } else if (ending === "restart") {
      void this.startAgainUnlessOutdated(session);
    } else if (session.isPlaying && ["seatGone", "silent", "closing"].includes(ending)) {
      this.trouble = reason;
      this.connection?.abandon();
      this.startAgain(session);
    } else {
      if (ending === "notAdmitted") this.papers.forgetToken();
      session.stop(session.isPlaying ? "Disconnected" : "Could not join", reason);
    }
  }

  private async startAgainUnlessOutdated(session: Session): Promise<void> {
    if (!(await session.expectsNewCode?.())) this.startAgain(session);
  }

  private startAgain(session: Session): void {
    if (!this.connection) return;
    session.restart().catch((error: unknown) => {
      session.overlay.showFailure(error);
    });
  }
}
