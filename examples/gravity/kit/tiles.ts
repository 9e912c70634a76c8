// The tiles that the levels are painted with, and the tileset that tells Tiled of them.
import { blend, Canvas, type Color, noise, pick, type Shader, times } from "./canvas.ts";

export const TILE = 16;
const COLUMNS = 16;
export const INK = "#1d1430";

/** The first three rows hold each ground with every choice of open sides, as these bits of a tile's column. */
const OPEN = { top: 1, right: 2, bottom: 4, left: 8 };

interface Ground {
  name: string;
  fill: Shader;
  /** Its top, from the edge inward. */
  crust: [Color, ...Color[]];
  ragged: number;
  rim: Color;
  /** Its crust is underneath. */
  hangs: boolean;
}

/** Round stones in a bed, which repeat from tile to tile. */
function cobbles(bed: Color, stone: Color, light: Color, seed: number): Shader {
  const stones = [[3, 3, 2.6], [11, 6, 3.1], [5, 12, 2.4], [14, 14, 1.4]] as const;
  return (x, y) => {
    for (const [across, down, radius] of stones) {
      const [u, v] = [((x - across + 24) % TILE) - 8, ((y - down + 24) % TILE) - 8];
      if (Math.hypot(u, v * 1.35) < radius) return Math.hypot(u + 0.4, (v - 1) * 1.35) < radius ? stone : light;
    }
    return noise(x, y, seed) < 0.06 ? stone : bed;
  };
}

function bricks(mortar: Color, shades: [Color, ...Color[]], light: Color): Shader {
  return (x, y) => {
    const along = (x + (y < 8 ? 4 : 12)) % TILE;
    if (y % 8 === 7 || along === 15) return mortar;
    return y % 8 === 0 || along === 0 ? light : pick(shades, noise(x >> 1, y >> 1) * 0.7 + (y % 8) / 24);
  };
}

export const MASONRY = bricks("#5a4168", ["#9b7c9c", "#9b7c9c", "#8f7095", "#84668d"], "#b596ac");

const GROUNDS: Ground[] = [
  { name: "Meadow", fill: cobbles("#4b2a44", "#5d3449", "#71404e", 1), crust: ["#ffe08a", "#f5b04f", "#e88a44", "#c9623f", "#37203b"], ragged: 3, rim: "#8a4f52", hangs: false },
  { name: "Frost", fill: cobbles("#232456", "#2c3068", "#383f7e", 2), crust: ["#e2fbff", "#93e2f2", "#5db5e3", "#4a7cc9", "#1a1a45"], ragged: 3, rim: "#4a56a0", hangs: true },
  { name: "Ruin", fill: MASONRY, crust: ["#f6dcc6", "#d3b0b4"], ragged: 0, rim: "#c4a3b2", hangs: false },
];

function ground({ fill, crust, ragged, rim, hangs }: Ground, open: number): Canvas {
  const depthIf = (side: number, depth: number): number => (open & side ? depth : TILE);
  const tile = new Canvas(TILE, TILE).paint((x, y) => {
    const top = depthIf(hangs ? OPEN.bottom : OPEN.top, y);
    const bottom = depthIf(hangs ? OPEN.top : OPEN.bottom, TILE - 1 - y);
    const side = Math.min(depthIf(OPEN.left, x), depthIf(OPEN.right, TILE - 1 - x));
    if (side + Math.min(top, bottom) < 2) return undefined;
    if (side === 0 || bottom === 0 || side + bottom === 2) return INK;
    const fringe = Math.round(ragged * Math.abs(Math.sin((x * Math.PI * 3) / TILE)) * (0.6 + 0.4 * noise(x >> 2)));
    const band = top < 2 ? top : Math.max(top - fringe, ragged ? 2 : top);
    return crust[band] ?? (side === 1 || bottom === 1 ? blend(rim, fill(x, y) ?? rim, 0.4) : fill(x, y));
  });
  return hangs ? tile.upsideDown() : tile;
}

const blank = (): Canvas => new Canvas(TILE, TILE);

function spikes(): Canvas {
  const tile = blank().paint((x, y) => {
    const across = (x % 8) - 3.5;
    if (Math.abs(across) * 3.2 > y - 3.5) return undefined;
    return y > 13 ? "#a83a66" : across < 0 ? "#ffe3ec" : "#f26d8d";
  });
  return tile.outline(INK);
}

function blades(seed: number, [tip, stalk]: [Color, Color], sway: number): Canvas {
  const tile = blank();
  for (const x of [2, 4, 7, 9, 12, 14]) {
    const height = 2 + Math.floor(noise(x, seed) * 5);
    times(height, (i) => tile.box(x + Math.round((i * (noise(seed, x) - 0.5 + sway)) / 3), 15 - i, 1, 1, i > height - 3 ? tip : stalk));
  }
  return tile;
}

const GRASS: [Color, Color] = ["#ffe08a", "#e88a44"];

function flowers(petal: Color): Canvas {
  const bloom = [".p.", "pcp", ".p.", ".s.", "ss.", ".s.", ".s."];
  const inks = { p: petal, c: "#fff3b8", s: "#e88a44" };
  return blank().stamp(2, 9, bloom, inks).stamp(10, 11, bloom, inks).stamp(7, 14, ["s", "s"], inks);
}

function toadstool(): Canvas {
  const rows = ["..rrrr..", ".rwrrrr.", "rrrrrwrr", "dddddddd", "...ss...", "...ss...", "...ss..."];
  return blank().stamp(4, 9, rows, { r: "#f2645c", w: "#fff1dc", d: "#b83f5a", s: "#f6dcc6" }).outline(INK);
}

function bush(): Canvas {
  const leaves: Shader = (u, v) => pick(["#f5b04f", "#e88a44", "#c9623f", "#9c4645"], (u * 0.4 + v + 1.2) / 2.2);
  return blank().oval(4.5, 13.5, 4.5, 4.5, leaves).oval(11, 12, 5, 6, leaves).oval(7, 15.5, 4.5, 3.5, leaves);
}

function crystals(shards: [x: number, height: number, half: number][]): Canvas {
  const tile = blank();
  for (const [middle, height, half] of shards) {
    tile.paint((x, y) => {
      const across = x + 0.5 - middle;
      if (Math.abs(across) > Math.min(half, (y - (TILE - height) + 1) / 1.3)) return undefined;
      return across < -half / 3 ? "#9c9cf0" : across < half / 3 ? "#7878d8" : "#5558b4";
    });
  }
  return tile;
}

/** A plant of the ceiling, drawn upright as they all are: a level flips it. */
function glowStalk(height: number): Canvas {
  const tile = blank();
  times(height, (i) => tile.box(7 + Math.round(Math.sin(i / 2.2) * 1.4), 15 - i, 1, 1, "#4a7cc9"));
  const [x, y] = [7.5 + Math.sin(height / 2.2) * 1.4, 15 - height];
  return tile.oval(x, y, 3.6, 3.6, "#b6f4ff38").oval(x, y, 1.9, 1.9, "#e2fbff");
}

function column(part: "shaft" | "base" | "broken"): Canvas {
  const stone = (x: number): Color => pick(["#8a6290", "#7b568a", "#6c4b82", "#7b568a", "#6c4b82", "#5e4177"], (x - 3) / 10);
  const tile = blank().paint((x, y) => (x > 2 && x < 13 && (part !== "broken" || y > 3 + x / 2 + 3 * noise(x >> 1)) ? stone(x) : undefined));
  return part === "base" ? tile.box(2, 10, 12, 2, "#8a6290").box(1, 12, 14, 4, "#6c4b82").box(1, 12, 14, 1, "#96709a") : tile;
}

const SPIKES = 3 * COLUMNS;
const SWAYING = SPIKES + 1;
const SWAYS = [0, 0.5, 0, -0.5];

export function tileSheet(): Canvas {
  return Canvas.sheet(COLUMNS, [
    ...GROUNDS.flatMap((each) => times(COLUMNS, (open) => ground(each, open))),
    spikes(),
    ...SWAYS.map((sway) => blades(1, GRASS, sway)),
    ...[flowers("#ff8fa8"), flowers("#fff1dc"), toadstool(), bush()],
    crystals([[4, 4, 2], [12, 3, 1.6], [8, 7, 2.6]]),
    crystals([[6, 3, 1.6], [10, 5, 2]]),
    ...[glowStalk(11), glowStalk(6), column("shaft"), column("base"), column("broken")],
  ]);
}

/** With terrain sets, so that Tiled's terrain brush chooses the edges. */
export function tileset(image: string): object {
  const { width, height } = tileSheet();
  const wangsets = GROUNDS.map(({ name, crust }, row) => ({
    name,
    type: "edge",
    tile: row * COLUMNS + 15,
    colors: [{ name, color: crust[1], probability: 1, tile: -1 }],
    wangtiles: times(COLUMNS - 1, (open) => ({
      tileid: row * COLUMNS + open,
      wangid: Object.values(OPEN).flatMap((side) => [open & side ? 0 : 1, 0]),
    })),
  }));
  const points = { id: 1, name: "", type: "", x: 0, y: 9, width: TILE, height: 7, rotation: 0, visible: true };
  const tiles = [
    { id: SPIKES, objectgroup: { type: "objectgroup", name: "", draworder: "index", opacity: 1, visible: true, x: 0, y: 0, objects: [points] } },
    { id: SWAYING, animation: SWAYS.map((_, i) => ({ tileid: SWAYING + i, duration: 400 })) },
  ];
  const grid = { tilewidth: TILE, tileheight: TILE, margin: 0, spacing: 0, columns: COLUMNS, tilecount: (width * height) / TILE ** 2 };
  return { type: "tileset", version: "1.8", name: "tiles", image, imagewidth: width, imageheight: height, ...grid, tiles, wangsets };
}
