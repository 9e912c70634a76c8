// A WebSocket that opens itself again when it is lost. It knows nothing of what it carries.

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 8000;

/** How long to wait after this many failures in a row. The spread keeps a server's players from all returning at once. */
function backOffMs(failures: number, random: number): number {
  return Math.min(FIRST_WAIT_MS * 2 ** (failures - 1), LONGEST_WAIT_MS) * (1 - random / 4);
}

export interface Listener {
  onOpen(): void;
  onMessage(message: Uint8Array): void;
  /** It will try again, unless this closes it. `failures` counts those since `confirm`. */
  onLost(failures: number): void;
}

export class Connection {
  private socket?: WebSocket;
  private timer?: ReturnType<typeof setTimeout>;
  private failures = 0;

  constructor(
    private readonly url: URL,
    private readonly listener: Listener,
  ) {
    this.open();
  }

  get isOpen(): boolean {
    return this.socket?.readyState === WebSocket.OPEN;
  }

  /** Whether it is between two tries. */
  get isWaiting(): boolean {
    return this.timer !== undefined;
  }

  send(message: Uint8Array<ArrayBuffer>): void {
    this.socket?.send(message);
  }

  /** Says that the socket has proved good. One that merely opens may still be turned away. */
  confirm(): void {
    this.failures = 0;
  }

  /** Takes the socket for lost, as a browser may not for minutes. */
  abandon(): void {
    this.close();
    this.timer = setTimeout(
      () => {
        this.open();
      },
      backOffMs(++this.failures, Math.random()),
    );
    this.listener.onLost(this.failures);
  }

  /** Opens a new socket now, in place of any other. */
  open(): void {
    this.close();
    const socket = (this.socket = new WebSocket(this.url));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.listener.onOpen();
    };
    socket.onmessage = (event: MessageEvent<ArrayBuffer>) => {
      this.listener.onMessage(new Uint8Array(event.data));
    };
    socket.onclose = () => {
      this.abandon();
    };
  }

  close(): void {
    clearTimeout(this.timer);
    if (this.socket) Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.socket = this.timer = undefined;
  }
}
