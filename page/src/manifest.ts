import { fetchBytes } from "./download.ts";

/** game.json, as src/cli/game_site.c writes it. */
export interface Manifest {
  name: string;
  moduleBytes: number;
  /** Only on a static site. A page without it was served by its room. */
  alone?: { scene: string; contentBytes: number };
}

export async function fetchManifest(): Promise<Manifest> {
  const text = new TextDecoder().decode(await fetchBytes("game.json"));
  try {
    return JSON.parse(text) as Manifest;
  } catch (error) {
    throw new Error("game.json is damaged, or the server sent another file in its place", { cause: error });
  }
}
