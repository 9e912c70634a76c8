// Where a game that is played alone keeps its save: one value in localStorage, which is replaced whole.

const NOTHING = new Uint8Array();

export class SoloSave {
  private readonly key = `tandem save ${new URL(".", location.href).href}`;
  private known: string | null = null;
  private isStopped = false;

  constructor(private readonly report: (message: string) => void) {}

  read(): Uint8Array {
    try {
      this.known = localStorage.getItem(this.key);
    } catch {
      return NOTHING; // If the game has anything to keep, writing will say why it cannot.
    }
    try {
      return Uint8Array.from(atob(this.known ?? ""), (character) => character.charCodeAt(0));
    } catch {
      this.refuse("it is damaged");
      return NOTHING;
    }
  }

  /** What is kept stays as it is. */
  refuse(reason: string): void {
    this.stop(`Your save was not opened: ${reason}. This game will not be saved.`);
  }

  write(value: Uint8Array): void {
    // Two empty sections are no save at all.
    const text = value.some(Boolean) ? btoa(Array.from(value, (byte) => String.fromCharCode(byte)).join("")) : null;
    if (this.isStopped || value.length === 0 || text === this.known) return;
    try {
      if (localStorage.getItem(this.key) !== this.known) {
        this.stop("Another tab has saved this game, so this one no longer does.");
        return;
      }
      if (text === null) localStorage.removeItem(this.key);
      else localStorage.setItem(this.key, text);
      this.known = text;
    } catch {
      this.report("This game cannot be saved: the browser's storage is full or turned off.");
    }
  }

  private stop(message: string): void {
    this.isStopped = true;
    this.report(message);
  }
}
