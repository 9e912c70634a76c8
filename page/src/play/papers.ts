// What lets a player into a room, kept for as long as the tab lives: the ticket to their seat, and a join token.
// A guest's token is kept for good.

/** A browser that keeps no storage for this page throws at its mention. A reload is then a new player. */
function storage(): Storage | undefined {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}

/** What names this browser's player to a room that keeps saves, when they have no join token. */
function guestToken(link: URL): string {
  const key = `tandem guest ${new URL(".", link).href}`;
  try {
    const secret = localStorage.getItem(key) ?? Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
    localStorage.setItem(key, secret);
    return `guest:${secret}`;
  } catch {
    return ""; // A secret that cannot be kept would only leave a save that nobody can open.
  }
}

function tokenIn(url: URL): string | null {
  return new URLSearchParams(url.hash.slice(1)).get("token");
}

export class Papers {
  ticket: Uint8Array;
  token: string;
  private readonly ticketKey: string;
  private readonly tokenKey: string;

  /** A token in the page's address is taken out of it, so that a link copied from there does not give it away. */
  constructor(link: URL, socketUrl: URL) {
    this.ticketKey = `tandem ticket ${socketUrl.href}`;
    this.tokenKey = `tandem token ${new URL(".", link).href}`;
    const address = new URL(location.href);
    const [given, kept] = [tokenIn(address) ?? tokenIn(link), storage()?.getItem(this.tokenKey)];
    if (tokenIn(address) !== null) history.replaceState(history.state, "", Object.assign(address, { hash: "" }));
    const signed = given ?? kept ?? "";
    storage()?.setItem(this.tokenKey, signed);
    this.token = signed || guestToken(link);

    // A seat that was taken with another token may be another person's.
    const [ticket, takenWith] = storage()?.getItem(this.ticketKey)?.split(" ") ?? [];
    this.ticket = Uint8Array.from(ticket && takenWith === this.token ? ticket.split(",") : [], Number);
  }

  keepTicket(ticket: Uint8Array): void {
    this.ticket = ticket.slice();
    storage()?.setItem(this.ticketKey, `${ticket.join()} ${this.token}`);
  }

  forgetToken(): void {
    storage()?.removeItem(this.tokenKey);
  }
}
