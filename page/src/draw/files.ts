// The libraries of a game's models, images, sounds and script.
import type { WebGLRenderer } from "three";
import { readSound } from "../sound/speakers.ts";
import { MEDIA, type MediumRow, type ModelRow } from "./changes.ts";
import { readScript, type Script } from "./custom.ts";
import { Decoders } from "./decoders.ts";
import { Library, type Progress, type Shelf } from "./library.ts";
import { type ModelFile, ModelReader, unloadModelFile } from "./model-file.ts";
import { readSheet, type Sheet } from "./sheet.ts";

export interface Tables {
  models(): ModelRow[];
  media(): MediumRow[];
}

export class Files {
  /** Of all that the picture waits for, which sounds are not among. */
  readonly progress: Progress = { done: 0, total: 0 };
  readonly models: Library<ModelFile>;
  readonly images: Library<Sheet>;
  readonly sounds: Library<AudioBuffer>;
  readonly scripts: Library<Script>;
  private readonly reader: ModelReader;

  constructor(
    private readonly tables: Tables,
    renderer: WebGLRenderer,
    report: (message: string) => void,
  ) {
    this.reader = new ModelReader(new Decoders(renderer));
    const read = (row: ModelRow): Promise<ModelFile> =>
      this.reader.read(row, (missing) => {
        report(`The model '${row.name}' is drawn without ${missing}, which could not be loaded.`);
      });
    const unload = ({ texture }: Sheet): void => {
      texture.dispose();
    };
    const shelf = <File>(word: keyof typeof MEDIA, readFile: (row: MediumRow) => Promise<File>): Shelf<File> => ({ word, rows: () => this.rowsOf(word), read: readFile });
    this.models = new Library({ word: "model", rows: () => tables.models(), read, unload: unloadModelFile }, report, this.progress);
    this.images = new Library({ ...shelf("image", readSheet), unload }, report, this.progress);
    this.scripts = new Library({ ...shelf("script", readScript), lack: 'The game draws a trait of its own, so tandem.json must name a "script".' }, report, this.progress);
    this.sounds = new Library(shelf("sound", readSound), report);
  }

  rowsOf(kind: keyof typeof MEDIA): MediumRow[] {
    return this.tables.media().filter((row) => row.kind === MEDIA[kind]);
  }

  /** After a reload, so that what has changed is fetched again and the rest is not. */
  forgetChanged(): void {
    if (this.models.forgetChanged()) this.reader.forgetImages();
    for (const library of [this.images, this.sounds, this.scripts]) library.forgetChanged();
  }
}
