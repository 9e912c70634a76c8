// Dialogue, the day's sky, a machine's chart, saves, and names that look like code, in Chromium.
import assert from "node:assert/strict";
import { cpSync, existsSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { figureOf } from "../limits/page.mjs";
import { AWKWARD } from "./awkward.mjs";
import { launchBrowser, openPage, startServer, stopReasonOf, untilDrawn } from "./browser.mjs";
import { folderOf, GROUND, refusal, tandem } from "./program.mjs";

const innkeeper = {
  interact: { prompt: "Talk" },
  machine: {
    states: ["open/idle", "open/serving", "shut"],
    transitions: [{ from: "open/idle", to: "open/serving", on: "talk" }, { from: "open", to: "shut", when: "!day.isNight" }],
  },
  dialogue: {
    speaker: "Mira",
    lines: [{ key: "hello", text: "What <b>now</b>?" }],
    choices: [{ at: "hello", text: "A drink", to: "hello", when: "tab.drinks < 2", action: "drink" }, { at: "hello", text: "Nothing" }],
  },
  dayClock: { hour: 0, daySeconds: 0 },
};
const oddity = {
  interact: { prompt: AWKWARD },
  dialogue: { speaker: AWKWARD, lines: [{ key: "a", text: AWKWARD }], choices: [{ at: "a", text: AWKWARD, to: "a", action: "drink" }] },
};
const game = folderOf({
  "tandem.json": { name: AWKWARD, scene: "bar", room: { saveSeconds: 3600 } },
  "scenes/bar.json": { entities: [...GROUND, { key: "mira", position: [1, 0, -1], behaviours: innkeeper }] },
  "scenes/odd.json": { entities: [...GROUND, { key: AWKWARD.replaceAll("/", ""), position: [1, 0, -1], behaviours: oddity }] },
  "token.key": "a key of more than thirty-two bytes",
});
cpSync(join(import.meta.dirname, "tavern/src"), join(game, "src"), { recursive: true });

const browser = await launchBrowser();
after(() => browser.close());

const untilDrinks = (page, count) => page.locator("#hud .readout").filter({ hasText: `Drinks${count}` }).waitFor();

async function talk(page) {
  await untilDrawn(page);
  await page.getByText("Talk", { exact: true }).waitFor();
  await page.keyboard.press("e");
  await page.getByRole("dialog", { name: "Mira" }).getByText("What <b>now</b>?").waitFor();
}

test("a guest's choices are saved as the server stops, and are there when another starts", async (t) => {
  const file = join(folderOf(), "the saves.db");
  const first = await startServer(t, "serve", game, "--saves", file);
  const page = await openPage(t, browser, first.url, { viewport: { width: 420, height: 360 } });
  await talk(page);
  await page.waitForFunction(() => window.probe.all("isHemisphereLight")[0].color.getHexString() === "5a6aa6");
  await page.keyboard.press("1");
  await untilDrinks(page, 1);
  await page.getByRole("button", { name: "A drink" }).click();
  await untilDrinks(page, 2);
  await page.getByRole("button", { name: "A drink" }).waitFor({ state: "detached" });
  await page.keyboard.press("1");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.match(refusal(["serve", "--game", game, "--port", 0, "--saves", file]), /another server is using the saves/);

  await page.evaluate(() => sessionStorage.clear());
  await page.goto("about:blank");
  assert.deepEqual(await first.stop(), [0, null]);
  const second = await startServer(t, "dev", game, "--saves", file, "--port", new URL(first.url).port);
  await page.setViewportSize({ width: 760, height: 400 });
  await page.goto(second.url);
  await untilDrinks(page, 2);

  await page.getByRole("treeitem", { name: "mira", exact: true }).click();
  const chart = page.getByRole("figure", { name: "States" });
  await chart.getByText("on talk").waitFor();
  assert.deepEqual(await chart.locator("[aria-current=true] > b").allTextContents(), ["open", "idle"]);
  assert.ok(!existsSync(join(game, "saves.db")));
});

async function assertNothingMade(page) {
  assert.deepEqual(await page.evaluate(() => [window.ran, document.querySelectorAll("img").length]), [undefined, 0]);
  assert.equal(await page.locator("b", { hasText: /^Zoë 😀$/ }).count(), 0);
}

test("a name that looks like markup, SQL or a format stays text on the page, in the devtools and in the saves", async (t) => {
  const key = join(game, "token.key");
  const flags = ["--scene", "odd", "--token-key", key, "--saves", join(folderOf(), "saves.db")];
  const tokenFor = (id, ...more) => `#token=${tandem(["token", "--key", key, "--id", id, "--name", AWKWARD, ...more]).stdout.trim()}`;
  const first = await startServer(t, "dev", game, ...flags);
  const page = await openPage(t, browser, first.url + tokenFor(AWKWARD), { viewport: { width: 760, height: 400 } });
  const untilShown = (selector, count = 1) =>
    page.waitForFunction(([selector, count, text]) => {
      return [...document.querySelectorAll(selector)].filter(({ textContent }) => textContent === text).length === count;
    }, [selector, count, AWKWARD]);
  await untilDrawn(page);
  await Promise.all([untilShown(".label"), untilShown(".prompt p > *")]);
  await page.keyboard.press("e");
  await untilShown(".dialogue :is(h2, p, button)", 3);
  await page.keyboard.press("1");
  await untilDrinks(page, 1);

  await page.locator(".line .name", { hasText: "DROP TABLE" }).click();
  await page.getByRole("treeitem", { name: "Seat 1" }).click();
  // A text box holds CRLF as LF.
  await page.waitForFunction((text) => document.querySelector('[aria-label="tdIdentity.id"]')?.value === text, AWKWARD.replace("\r", ""));
  await assertNothingMade(page);

  await page.goto("about:blank");
  await first.stop();
  const { url } = await startServer(t, "serve", game, ...flags);
  const visit = (address) => page.goto("about:blank").then(() => page.goto(url + address));
  await visit(tokenFor(AWKWARD));
  await untilDrinks(page, 1);
  await visit(tokenFor("barred", "--claims", '{"isBarred": true}'));
  await untilShown("#detail");
  await assertNothingMade(page);
  await visit(`?room=${encodeURIComponent('<img src=x onerror="window.ran=1">')}`);
  assert.match(await stopReasonOf(page), /a room's name is/);
  await assertNothingMade(page);
});

test("played alone, the browser keeps the save, leaves alone one that it cannot read, and refuses a huge recording", async (t) => {
  tandem(["build", "--game", game]);
  const prepare = (page) => page.route("http://localhost/**", (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill({ path: join(game, "dist", pathname === "/" ? "index.html" : pathname) });
  });
  const page = await openPage(t, browser, "http://localhost/", { prepare });
  await talk(page);
  assert.equal(await page.locator("title").textContent(), AWKWARD);
  await assertNothingMade(page);
  await page.keyboard.press("1");
  await untilDrinks(page, 1);
  await page.reload();
  await untilDrinks(page, 1);

  await page.evaluate(() => localStorage.setItem(localStorage.key(0), "AQAAAAE="));
  await page.reload();
  await page.getByText("Your save was not opened: it is damaged").waitFor();
  await talk(page);
  await page.keyboard.press("1");
  await untilDrinks(page, 1);
  await page.reload();
  assert.deepEqual(await page.evaluate(() => Object.values(localStorage)), ["AQAAAAE="]);

  const huge = join(folderOf({ "huge.replay": "TDREPLAY" }), "huge.replay");
  truncateSync(huge, figureOf("a recording to play or watch") + 1);
  await page.locator("input[type=file]").setInputFiles(huge);
  await page.getByText("huge.replay is larger than the limit of 1 GiB").waitFor();
});
