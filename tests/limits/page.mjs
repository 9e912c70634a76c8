// The rows of docs/limits.md.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const SCALES = { KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 };
const [tables] = readFileSync(new URL("../../docs/limits.md", import.meta.url), "utf8").split("## What has no limit");

export const ROWS = [...tables.matchAll(/^\| (?!what \|)(.+?) \| (.+?) \|/gm)].map(([, what, limit]) => {
  const [, digits, unit] = /^([\d,.]+)(?: (\S+))?$/.exec(limit) ?? assert.fail(`'${what}' needs one figure, and has: ${limit}`);
  return { what, figure: Number(digits.replaceAll(",", "")) * (SCALES[unit] ?? 1) };
});

/** A row's figure. A size is in bytes. */
export function figureOf(what) {
  return (ROWS.find((row) => row.what === what) ?? assert.fail(`docs/limits.md has no row '${what}'`)).figure;
}
