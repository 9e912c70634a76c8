// Every link between the docs leads to a file, and to a heading in it.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { ROOT } from "./project.mjs";

const pages = ["README.md", ...readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md")).map((name) => `docs/${name}`)];
const proseOf = (path) => readFileSync(join(ROOT, path), "utf8").replace(/^```[^]*?^```/gm, "");
const anchorsOf = (path) => [...proseOf(path).matchAll(/^#+ (.*)/gm)].map(([, words]) => words.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));

const links = pages.flatMap((page) =>
  [...proseOf(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)/g)].map(([, file, anchor]) => ({ page, target: file ? join(dirname(page), file) : page, anchor })),
);

test("no link is broken", () => {
  const isBroken = ({ target, anchor }) => !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  assert.ok(links.length > pages.length);
  assert.deepEqual(links.filter(isBroken).map(({ page, target, anchor }) => `${page}: ${target}#${anchor ?? ""}`), []);
});

test("every page of the docs is linked from another", () => {
  assert.deepEqual(pages.slice(1).filter((path) => !links.some(({ page, target }) => target === path && page !== path)), []);
});
