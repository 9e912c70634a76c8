// Draws the ratios against peers as bars on a logarithmic scale, each with a mark at its target.
const [WIDTH, LEFT, RIGHT, TOP, LINE] = [760, 230, 700, 52, 24];
const TICKS = [0.5, 1, 2, 5, 10, 20, 50];
/** @type {Record<string, string>} */
const COLOURS = { EnTT: "#2f6fb5", Colyseus: "#2a8c6a" };

/** @param {number} ratio @returns {number} */
function xOf(ratio) {
  const [least, most] = [TICKS[0], TICKS[TICKS.length - 1]];
  const share = Math.log(Math.min(Math.max(ratio, least), most) / least) / Math.log(most / least);
  return Math.round(LEFT + share * (RIGHT - LEFT));
}

/** @param {import("./targets.mjs").Standing} standing @param {number} line @returns {string} */
function drawBar({ row, what, peer, figure, least = 1 }, line) {
  const [y, x, level] = [TOP + line * LINE, xOf(figure), xOf(1)];
  return [
    `<text x="12" y="${y + 16}">${row} ${what}</text>`,
    `<rect x="${Math.min(x, level)}" y="${y + 4}" width="${Math.abs(x - level)}" height="16" fill="${COLOURS[String(peer)]}"/>`,
    `<rect x="${xOf(least) - 1}" y="${y + 1}" width="2" height="22"/>`,
    `<text x="${Math.max(x, xOf(least)) + 6}" y="${y + 16}">${Number(figure.toPrecision(2))}×</text>`,
  ].join("");
}

/** @param {import("./targets.mjs").Standing[]} standings @returns {string} an SVG file */
export function drawChart(standings) {
  const bars = standings.filter(({ peer }) => peer);
  const bottom = TOP + bars.length * LINE;
  const peers = Object.entries(COLOURS).map(([peer, colour]) => `<tspan fill="${colour}" font-weight="bold">${peer}</tspan>`);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 32}" font-family="sans-serif" font-size="13" fill="#222">`,
    `<rect width="100%" height="100%" fill="#fff"/>`,
    `<text x="12" y="28" font-size="15">How many times better Tandem does than ${peers.join(" and ")}. A black mark is the target.</text>`,
    ...TICKS.map(
      (tick) =>
        `<path d="M${xOf(tick)} ${TOP}V${bottom}" stroke="#ddd"/><text x="${xOf(tick)}" y="${bottom + 18}" text-anchor="middle">${tick}×</text>`,
    ),
    ...bars.map(drawBar),
    "</svg>\n",
  ].join("\n");
}
