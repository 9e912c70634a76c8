// The bag in Chromium, in a room: a JSON scene outfits the player, with the arena's plugins and icons.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchBrowser, openPage, serve, untilDrawn } from "./browser.mjs";
import { GROUND, sceneFile } from "./program.mjs";

const MARKUP = '<img src=x onerror="alert(1)">';
const HELMET = `<b>Héaume</b> "%s" '--`;
const [HEAD, FIRST, SECOND, THIRD, FOURTH] = [0, 1, 2, 3, 4];

const start = [{ item: "potion", count: 4 }, { item: "helmet" }];
const scene = sceneFile([
  GROUND[0],
  { key: "start", behaviours: { characterSpawn: {}, bag: { size: 4, worn: ["head"], start } } },
  { behaviours: { item: { name: "potion", title: "Potion", image: "icons", stack: 5, usable: true, cooldown: 600 } } },
  { behaviours: { item: { name: "helmet", title: HELMET, description: MARKUP, worn: "head" } } },
]);

const { url } = await serve({ after }, join(import.meta.dirname, "../../examples/arena"), "--scene", scene, "--saves", ":memory:");
const browser = await launchBrowser();
after(() => browser.close());
const page = await openPage({ after }, browser, url, { viewport: { width: 360, height: 360 } });
await untilDrawn(page);

const slot = (index) => page.locator(".bag .slot").nth(index);
const verb = (name) => page.locator(".bag").getByRole("button", { name, exact: true });

async function untilBag(...wanted) {
  const labels = () => [...document.querySelectorAll(".bag .slot")].map((button) => button.ariaLabel).join(" | ");
  await page.waitForFunction(`(${labels})() === ${JSON.stringify(wanted.join(" | "))}`).catch(async (error) => {
    assert.equal(await page.evaluate(labels), wanted.join(" | "), error);
  });
}

async function middleOf(index) {
  const { x, y, width, height } = await slot(index).boundingBox();
  return [x + width / 2, y + height / 2];
}

async function drag(from, to, meanwhile) {
  await page.mouse.move(...(await middleOf(from)));
  await page.mouse.down();
  await page.mouse.move(...(Array.isArray(to) ? to : await middleOf(to)), { steps: 2 });
  await meanwhile?.();
  await page.mouse.up();
}

test("B opens the bag, which shows each item's icon, and its words as text", async () => {
  await untilBag("head, empty", "Potion × 4", HELMET, "empty", "empty");
  assert.equal(await page.locator(".bag").isVisible(), false);
  await page.keyboard.press("KeyB");
  const pixel = await slot(FIRST).locator("canvas").evaluate((canvas) => [...canvas.getContext("2d").getImageData(48, 64, 1, 1).data]);
  assert.ok(pixel[0] > 1.5 * pixel[1] && pixel[3] === 255, `${pixel} is not a red potion`);
  await slot(SECOND).click();
  assert.deepEqual(await page.locator(".bag footer :is(h3, p)").allTextContents(), [HELMET, MARKUP]);
});

test("dragging moves, splits with Shift, swaps and wears, and the room refuses a wrong slot", async () => {
  await drag(FIRST, FOURTH, async () => {
    assert.equal(await page.locator(".bag-ghost canvas").count(), 1);
    assert.deepEqual([await slot(HEAD).getAttribute("data-drag"), await slot(FOURTH).getAttribute("data-drag")], ["misfit", "over"]);
  });
  await untilBag("head, empty", "empty", HELMET, "empty", "Potion × 4");
  await drag(FOURTH, THIRD, () => page.keyboard.down("Shift"));
  await page.keyboard.up("Shift");
  await untilBag("head, empty", "empty", HELMET, "Potion × 2", "Potion × 2");
  await drag(SECOND, THIRD);
  await untilBag("head, empty", "empty", "Potion × 2", HELMET, "Potion × 2");
  await drag(SECOND, HEAD);
  await page.waitForFunction(() => document.querySelector(".bag-notices").textContent === "Does not go there: Potion");
  await drag(THIRD, HEAD);
  await untilBag(`head, ${HELMET}`, "empty", "Potion × 2", "empty", "Potion × 2");
  assert.equal(await page.locator(".bag-ghost").count(), 0);
});

test("a double click uses, a drag out of the bag drops, and the keyboard alone can move and lock", async () => {
  await slot(SECOND).dblclick();
  await untilBag(`head, ${HELMET}`, "empty", "Potion", "empty", "Potion × 2");
  assert.equal(await slot(FOURTH).evaluate((button) => button.style.getPropertyValue("--wait")), "1turn");
  await drag(SECOND, [20, 180]);
  await untilBag(`head, ${HELMET}`, "empty", "empty", "empty", "Potion × 2");
  for (const button of [slot(FOURTH), verb("Move"), slot(FIRST)]) await button.press("Enter");
  await verb("Lock").press("Enter");
  await untilBag(`head, ${HELMET}`, "Potion × 2, locked", "empty", "empty", "empty");
  await page.keyboard.press("Escape");
  assert.equal(await page.locator(".bag").isVisible(), false);
  assert.deepEqual(page.logged.filter((line) => line.startsWith("error")), []);
});
