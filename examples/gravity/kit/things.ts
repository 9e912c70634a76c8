// What stands in a level. White parts are tinted by the game. src/gravity.h numbers the frames of `thingSheet`.
import { Canvas, type Color, faded, noise, pick, times } from "./canvas.ts";
import { INK, MASONRY, TILE } from "./tiles.ts";

const blank = (): Canvas => new Canvas(TILE, TILE);

function gem(frame: number): Canvas {
  const half = 5.4 - 2 * Math.sin((frame * Math.PI) / 8) ** 2;
  const lift = Math.round(Math.sin((frame * Math.PI) / 4) * 0.9);
  const facets = blank().paint((x, y) => {
    const [u, v] = [(x - 7.5) / half, (y - 7.5 - lift) / 6.2];
    if (Math.abs(u) + Math.abs(v) > 1.05) return undefined;
    return v < 0 ? (u < 0 ? "#fffbe0" : "#ffe27a") : u < 0 ? "#ffc94d" : "#f08c3c";
  });
  return facets.outline("#7a3a4a");
}

function button(height: number): Canvas {
  return blank().box(2, 14 - height, 12, height, "#c8c8c8").box(2, 14 - height, 12, 1, "#ffffff").outline(INK);
}

function plateBase(): Canvas {
  return blank().box(0, 14, 16, 2, INK).box(1, 14, 14, 1, "#d3b0b4").box(1, 15, 14, 1, "#84668d");
}

function slab(isCracked: boolean, shift = 0): Canvas {
  const wood = ["#ffe0a8", "#dba26f", "#dba26f", "#c98a62", "#c98a62", "#96574f"];
  const picture = blank().paint((x, y) => (x > 0 && x < 15 ? wood[y - 5 - shift] : undefined));
  const cracks = isCracked ? ["..k....k..k.", "..k...k...k.", ".k.k..k..k..", ".k..kk...kk.", "k....k..k..k", "k....k..k..."] : ["", ".k........k.", "", "....kk", ".......kk"];
  return picture.stamp(2, 5 + shift, cracks, { k: isCracked ? INK : "#96574f" }).outline(INK);
}

function crate(): Canvas {
  const picture = blank().box(0, 0, 16, 16, INK).box(1, 1, 14, 14, "#f0a35c").box(1, 1, 14, 1, "#ffd9a0").box(1, 14, 14, 1, "#b8623f");
  picture.box(3, 3, 10, 10, "#7a3a40").paint((x, y) => (x > 3 && x < 13 && y > 3 && y < 13 ? (x % 3 ? "#b8623f" : "#9c4f40") : undefined));
  return picture.stamp(5, 5, ["..ss..", ".ssss.", "sswwss", "sswwss", ".ssss.", "..ss.."], { s: "#ffc56b", w: "#fff3dc" });
}

function lantern(flame: number): Canvas {
  const glass = flame ? ["#ffe27a", "#fffbe0"] : ["#4b3a68", "#5f4c80"];
  const rows = ["..mm..", ".mmmm.", "mmmmmm", ".gggg.", flame === 1 ? ".gfgg." : ".ggfg.", ".gffg.", ".gffg.", "mmmmmm", "..pp..", "..pp..", "..pp..", "..pp..", "..pp..", ".mmmm."];
  return blank().stamp(5, 2, rows, { m: "#b596ac", p: "#84668d", g: glass[0] ?? INK, f: glass[1] ?? INK }).outline(INK);
}

function ballot(lift: number): Canvas {
  const rows = ["..w.....w..", ".www....w..", "wwwww...w..", "..w...wwwww", "..w....www.", "..w.....w.."];
  return blank().oval(8, 8 - lift, 7, 6, "#fff8ec").outline(INK).stamp(3, 5 - lift, rows, { w: "#7a4fd0" });
}

function spark(): Canvas {
  return blank().paint((x, y) => (Math.sqrt(Math.abs(x - 7.5)) + Math.sqrt(Math.abs(y - 7.5)) < 3.3 ? "#ffffff" : undefined));
}

export function thingSheet(): Canvas {
  return Canvas.sheet(8, [
    ...times(8, gem),
    ...[plateBase(), button(3), button(1), slab(false), slab(true), slab(true, 1), crate(), spark()],
    ...[lantern(0), lantern(1), lantern(2), ballot(0), ballot(1)],
  ]);
}

/** A soft white light. */
export function glow(): Canvas {
  return new Canvas(64, 64).oval(32, 32, 32, 32, (u, v) => faded("#ffffff", (1 - Math.hypot(u, v)) ** 2));
}

/** Two halves that part in the middle, `gap` pixels each way. */
function gate(gap: number): Canvas {
  const bars = new Canvas(TILE, 3 * TILE).paint((x, y) => {
    const fromEdge = Math.abs(y - 23.5) - gap;
    if (x < 3 || x > 12 || fromEdge < 1) return undefined;
    if (fromEdge < 4 || (fromEdge > 13 && fromEdge < 15)) return fromEdge < 2 ? "#ffffff" : "#d0d0d0";
    return ["#ffffff", "#b4b4b4", undefined, undefined][(x - 3) % 4];
  });
  return bars.box(1, 0, 14, 2, "#8c8c8c").box(1, 46, 14, 2, "#8c8c8c").outline(INK);
}

/** Five frames in which it opens, and five in which it closes. */
export function gateSheet(): Canvas {
  return Canvas.sheet(10, [4, 10, 15, 19, 21, 17, 11, 5, 1, 0].map(gate));
}

const inArch = (x: number, y: number, half: number): boolean => Math.hypot(x - 15.5, Math.min(y - 20, 0)) < half;

function swirl(frame: number): Canvas {
  return new Canvas(2 * TILE, 3 * TILE).paint((x, y) => {
    const [u, v] = [x - 15.5, (y - 29) / 1.5];
    const wave = Math.sin(2 * Math.atan2(v, u) + Math.hypot(u, v) / 1.8 - (frame * Math.PI) / 3);
    const shades: [Color, ...Color[]] = ["#707070", "#989898", "#c8c8c8", "#ffffff"];
    return inArch(x, y, 11) ? pick(shades, 0.9 + wave * 0.2 - Math.hypot(u, v) / 18 + noise(x, y) * 0.06) : undefined;
  });
}

/** The stone arch, then six frames of the light within it. */
export function portalSheet(): Canvas {
  const arch = new Canvas(2 * TILE, 3 * TILE).paint((x, y) => {
    if (!inArch(x, y, 15) || inArch(x, y, 11)) return undefined;
    return inArch(x, y, 14) ? MASONRY((x + 5) % TILE, y % TILE) : "#f6dcc6";
  });
  return Canvas.sheet(7, [arch.box(14, 4, 4, 6, "#f6dcc6").outline(INK), ...times(6, swirl)]);
}
