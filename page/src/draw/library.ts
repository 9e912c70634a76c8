// A game's files of one kind, by name. Each is fetched once, when it is first used, and is on the GPU only while used.
import { messageOf } from "../overlay.ts";
import type { FileRow } from "./changes.ts";

/** How many files have been asked for, and how many of those have come or failed. */
export interface Progress {
  done: number;
  total: number;
}

/** What a library knows of its kind of file. */
export interface Shelf<File, Row extends FileRow = FileRow> {
  /** Such as "model". */
  word: string;
  /** What to say of a name that has no row, if not the usual. */
  lack?: string;
  rows(): Row[];
  read(row: Row): Promise<File>;
  /** Frees what it holds on the GPU. Using it again sends that again. */
  unload?(file: File): void;
}

interface Entry<File> {
  /** Its row as JSON, which changes with the file. */
  edition?: string;
  file?: File;
  /** It resolves after a failure too, which has been reported. */
  loaded: Promise<void>;
  users: number;
}

export async function fetchFile({ url }: FileRow): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}

export class Library<File> {
  private readonly entries = new Map<string, Entry<File>>();

  constructor(
    private readonly shelf: Shelf<File>,
    private readonly report: (message: string) => void,
    private readonly progress: Progress = { done: 0, total: 0 },
  ) {}

  take(name: string): Entry<File> {
    const entry = this.entries.get(name) ?? this.load(name);
    entry.users++;
    return entry;
  }

  giveBack(entry: Entry<File>): void {
    if (--entry.users === 0 && entry.file) this.shelf.unload?.(entry.file);
  }

  /** Forgets the files that are no longer as they were fetched, and returns whether there were any. */
  forgetChanged(): boolean {
    const editions = new Set(this.shelf.rows().map((row) => JSON.stringify(row)));
    const stale = [...this.entries].filter(([, { edition = "" }]) => !editions.has(edition));
    for (const [name] of stale) this.entries.delete(name);
    return stale.length > 0;
  }

  private load(name: string): Entry<File> {
    const { word } = this.shelf;
    const row = this.shelf.rows().find((listed) => listed.name === name);
    const entry: Entry<File> = { edition: JSON.stringify(row), loaded: Promise.resolve(), users: 0 };
    this.entries.set(name, entry);
    if (row) entry.loaded = this.read(row, entry);
    else this.report(this.shelf.lack ?? `The game has no ${word} named '${name}'. List it under "${word}s" in tandem.json.`);
    return entry;
  }

  private async read(row: FileRow, entry: Entry<File>): Promise<void> {
    this.progress.total++;
    try {
      entry.file = await this.shelf.read(row);
    } catch (error) {
      this.report(`The ${this.shelf.word} '${row.name}' could not be loaded from ${row.url}: ${messageOf(error)}`);
    }
    this.progress.done++;
  }
}

/** One drawing's use of whichever file it names. */
export class Hold<File> {
  /** "" is none. */
  name = "";
  private entry?: Entry<File>;

  /** `onLoad` is called if the file comes while it is still wanted. One that is at hand is there at once. */
  constructor(
    private readonly library: Library<File>,
    private readonly onLoad?: () => void,
  ) {}

  get file(): File | undefined {
    return this.entry?.file;
  }

  want(name: string): void {
    if (name === this.name) return;
    const earlier = this.entry;
    const entry = name === "" ? undefined : this.library.take(name);
    [this.name, this.entry] = [name, entry];
    if (earlier) this.library.giveBack(earlier);
    if (!entry || entry.file || !this.onLoad) return;
    void entry.loaded.then(() => {
      if (entry === this.entry) this.onLoad?.();
    });
  }

  release(): void {
    this.want("");
  }
}
