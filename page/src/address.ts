// What the page's address asks for. docs/site.md lists its parameters.
import { Halt } from "./overlay.ts";

export interface Wishes {
  /** The link of a room to join. */
  join?: URL;
  /** A recording to watch, on this site. */
  replay?: string;
  /** The step at which the recording is opened, paused. */
  step?: number;
  /** Whose view of a room's recording it is. */
  player?: number;
  seed?: bigint;
  /** Whether to draw one frame of the recording and no more, for `tandem screenshot`. */
  isStill: boolean;
}

const BAD_LINK = "This link does not work";

/** The address of a room's page, from what a player typed or pasted. */
export function roomLinkOf(text: string): URL | undefined {
  const link = URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  return link?.protocol === "http:" || link?.protocol === "https:" ? link : undefined;
}

function wholeNumber(query: URLSearchParams, name: string, bits: number): bigint | undefined {
  const text = query.get(name);
  if (text === null) return undefined;
  if (!/^\d+$/.test(text) || BigInt(text) >> BigInt(bits)) {
    throw new Halt(BAD_LINK, `Its "${name}" must be a whole number below 2^${bits}, and is "${text}".`);
  }
  return BigInt(text);
}

export function wishesOf(address: URL): Wishes {
  const query = address.searchParams;
  const [link, step, player] = [query.get("join"), wholeNumber(query, "step", 53), wholeNumber(query, "player", 31)];
  const join = link === null ? undefined : roomLinkOf(link);
  if (link !== null && !join) throw new Halt(BAD_LINK, `"${link}" is not a room's link, which starts with http:// or https://.`);
  if (join?.protocol === "http:" && address.protocol === "https:" && !/^(localhost|127\.[\d.]+|\[::1\])$/.test(join.hostname)) {
    throw new Halt("Could not join", "A browser lets a page that came by https join only a room whose link starts with https:// too.");
  }
  return {
    join,
    replay: query.get("replay") ?? undefined,
    step: step === undefined ? undefined : Number(step),
    player: player ? Number(player) : undefined,
    seed: wholeNumber(query, "seed", 64),
    isStill: query.has("still"),
  };
}
