// Dialogue, the day's sky, a machine's chart and a guest's save, in Chromium.
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchBrowser, openPage, startServer, untilDrawn } from "./browser.mjs";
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
const game = folderOf({
  "tandem.json": { name: "tavern", scene: "bar", room: { saveSeconds: 3600 } },
  "scenes/bar.json": { entities: [...GROUND, { key: "mira", position: [1, 0, -1], behaviours: innkeeper }] },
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

test("played alone, the browser keeps the save, and leaves alone one that it cannot read", async (t) => {
  tandem(["build", "--game", game]);
  const prepare = (page) => page.route("http://localhost/**", (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill({ path: join(game, "dist", pathname === "/" ? "index.html" : pathname) });
  });
  const page = await openPage(t, browser, "http://localhost/", { prepare });
  await talk(page);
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
});
