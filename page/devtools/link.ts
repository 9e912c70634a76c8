// The page's end of the dev socket. It connects again whenever `tandem dev` comes back.
import type { EntityId, Message, Request, Topic } from "./protocol.ts";

const RETRY_MS = 500;

type Events = { [M in Message as M["type"]]: M } & { still: Uint8Array; connected: boolean };

function keepDigits(_key: string, value: unknown, { source = "" }: { source?: string } = {}): unknown {
  return typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? source : value;
}

/** A reviver slows parsing, so the long messages, which hold no such number, go without. */
function parse(text: string): Message {
  return JSON.parse(text, /^\{"type":"(values|game)"/.test(text) ? keepDigits : undefined) as Message;
}

interface Asker {
  resolve(): void;
  reject(error: Error): void;
}

export class DevLink {
  private socket?: WebSocket;
  private readonly listeners = new Map<keyof Events, ((event: never) => void)[]>();
  private readonly last: Partial<Events> = {};
  private readonly askers = new Map<number, Asker>();
  private readonly topics = new Set<Topic>();
  private watched: EntityId | null = null;
  private lastId = 0;

  constructor() {
    this.connect();
  }

  /** Hears each event of a type, starting with the last that came, if one has. */
  on<T extends keyof Events>(type: T, listener: (event: Events[T]) => void): void {
    this.listeners.set(type, [...(this.listeners.get(type) ?? []), listener]);
    const last = this.latest(type);
    if (last !== undefined) listener(last);
  }

  latest<T extends keyof Events>(type: T): Events[T] | undefined {
    return this.last[type];
  }

  /** Rejects with the room's reason if it refuses. */
  ask(request: Request): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.send({ ...request, id: ++this.lastId })) this.askers.set(this.lastId, { resolve, reject });
      else reject(new Error("`tandem dev` cannot be reached"));
    });
  }

  /** Resolves once all that the room has said so far has been heard, or cannot be. */
  async catchUp(): Promise<void> {
    await this.ask({ type: "watch", entity: this.watched }).catch(() => undefined);
  }

  subscribe(topic: Topic, isWanted = true): void {
    if (isWanted) this.topics.add(topic);
    else this.topics.delete(topic);
    this.send({ type: "subscribe", topics: [...this.topics] });
  }

  watch(entity: EntityId | null): void {
    this.watched = entity;
    this.send({ type: "watch", entity });
  }

  private send(request: Request & { id?: number }): boolean {
    if (this.socket?.readyState !== WebSocket.OPEN) return false;
    this.socket.send(JSON.stringify(request));
    return true;
  }

  private connect(): void {
    const url = new URL(`dev/${encodeURIComponent(new URLSearchParams(location.search).get("room") ?? "")}`, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    const socket = (this.socket = new WebSocket(url));
    socket.binaryType = "arraybuffer";
    socket.addEventListener("open", () => {
      this.send({ type: "subscribe", topics: [...this.topics] });
      this.watch(this.watched);
      this.tell("connected", true);
    });
    socket.addEventListener("message", ({ data }: MessageEvent<string | ArrayBuffer>) => {
      if (typeof data === "string") this.receive(parse(data));
      else this.tell("still", new Uint8Array(data));
    });
    socket.addEventListener("close", () => {
      for (const asker of this.askers.values()) asker.reject(new Error("`tandem dev` has stopped"));
      this.askers.clear();
      this.tell("connected", false);
      setTimeout(() => {
        this.connect();
      }, RETRY_MS);
    });
  }

  private receive(message: Message): void {
    if ((message.type === "done" || message.type === "refused") && message.id !== undefined) {
      const asker = this.askers.get(message.id);
      this.askers.delete(message.id);
      if (message.type === "done") asker?.resolve();
      else asker?.reject(new Error(message.message));
    } else {
      this.tell(message.type, message);
    }
  }

  private tell<T extends keyof Events>(type: T, event: Events[T]): void {
    this.last[type] = event;
    for (const listener of this.listeners.get(type) ?? []) listener(event as never);
  }
}
