// What lies behind the levels: dusk over hills below, and night under hanging peaks above. Each repeats sideways.
import { blend, Canvas, type Color, faded, noise, times } from "./canvas.ts";

const [WIDTH, HEIGHT] = [512, 256];

/** From -1 to 1, and the same at both ends of a picture. Each wave is a count across it and a height. */
function skyline(x: number, seed: number, waves: [number, number][], isJagged: boolean): number {
  return waves.reduce((sum, [count, height], i) => {
    const sine = Math.sin(2 * Math.PI * ((x * count) / WIDTH + noise(seed, i)));
    return sum + height * (isJagged ? (Math.asin(sine) * 2) / Math.PI : sine);
  }, 0);
}

/** In steps with a checked edge between them, as pixel art has its gradients. */
function banded(share: number, steps: number, x: number, y: number): number {
  return Math.min(Math.max(Math.floor(share * steps + ((x + y) % 2) * 0.25) / steps, 0), 1);
}

export function heavens(): Canvas {
  const stops: Color[] = ["#15143a", "#22215a", "#3a3178", "#6a4590", "#b05f96", "#ee8a8a", "#ffbe8f", "#ffdca0"];
  const sky = new Canvas(WIDTH, HEIGHT).paint((x, y) => {
    const along = banded(y / (HEIGHT - 40), 28, x, y) * (stops.length - 1);
    const color = blend(stops[Math.floor(along)] ?? "", stops[Math.ceil(along)] ?? "", along % 1);
    return noise(x, y, 5) < 0.006 * (1 - y / 150) ? blend(color, "#ffffff", 0.35 + 0.65 * noise(y, x)) : color;
  });
  const light = (middleX: number, middleY: number, radius: number, color: Color): void => {
    sky.paint((x, y) => {
      const away = Math.hypot(x - middleX, y - middleY) / radius;
      return away < 2.6 ? blend(sky.at(x, y) ?? color, color, away < 1 ? 1 : 0.3 * banded((2.9 - away) / 1.9, 4, x, y)) : undefined;
    });
  };
  light(180, 176, 19, "#fff3c4");
  light(352, 94, 12, "#e6f0ff");
  return sky.oval(348, 91, 3, 3, "#c4d0f2").oval(357, 98, 2, 2, "#c4d0f2").oval(350, 101, 1.5, 1.5, "#c4d0f2");
}

export function clouds(): Canvas {
  const picture = new Canvas(WIDTH, HEIGHT);
  times(7, (i) => {
    const [x, y] = [45 + i * 70, 100 + 62 * noise(i, 3)];
    const color = faded(blend("#a878b8", "#ffd2b0", (y - 100) / 62), 0.5);
    return picture.oval(x, y, 24 + 14 * noise(i), 2.6, color).oval(x + 8, y - 3, 13, 3, color).oval(x - 12, y + 4, 16, 1.6, color);
  });
  return picture;
}

interface Ridge {
  /** Pixels from the picture's lower edge. */
  height: number;
  waves: [number, number][];
  isJagged: boolean;
  crest: Color;
  foot: Color;
  pines?: number;
}

function ridge({ height, waves, isJagged, crest, foot, pines = 0 }: Ridge, seed: number): Canvas {
  const groundAt = (x: number): number => HEIGHT - height - skyline(x, seed, waves, isJagged);
  const trees = times(pines, (i) => Math.floor(8 + (WIDTH - 16) * noise(i, seed)));
  const isTree = (x: number, y: number): boolean =>
    trees.some((at) => {
      const below = y - (groundAt(at) - 12 - 12 * noise(at));
      return Math.abs(x - at) < Math.min(below / 4.5 + (below % 5) / 3, below, 7);
    });
  return new Canvas(WIDTH, HEIGHT).paint((x, y) => {
    if (y < HEIGHT / 2 || (y < groundAt(x) && !isTree(x, y))) return undefined;
    return blend(crest, foot, banded((y - HEIGHT + height + 4) / (height - 4), 7, x, y));
  });
}

function twoWorlds(below: Ridge, above: Ridge, seed: number): Canvas {
  const hanging = ridge(above, seed + 1).upsideDown();
  return ridge(below, seed).paint((x, y) => hanging.at(x, y));
}

export function farLands(): Canvas {
  return twoWorlds(
    { height: 70, waves: [[3, 14], [7, 7], [19, 2]], isJagged: true, crest: "#c8739a", foot: "#f5a08e" },
    { height: 60, waves: [[4, 10], [11, 9], [29, 3]], isJagged: true, crest: "#433c88", foot: "#26265f" },
    11,
  );
}

export function nearLands(): Canvas {
  return twoWorlds(
    { height: 54, waves: [[2, 6], [5, 4]], isJagged: false, crest: "#96538a", foot: "#2c1a38", pines: 26 },
    { height: 50, waves: [[5, 6], [16, 9], [37, 3]], isJagged: true, crest: "#2d2c6c", foot: "#14143a" },
    23,
  );
}
