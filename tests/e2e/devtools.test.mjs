// The devtools in Chromium, against `tandem dev`. The tests share one room and one page, and run in order.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchBrowser, openPage, startServer, untilDrawn } from "./browser.mjs";
import { folderOf, replaceIn, STREET } from "./program.mjs";

const game = folderOf({ "tandem.json": { name: "workshop", scene: "workshop" } });
const source = join(game, "src/game.c");
cpSync(join(import.meta.dirname, "workshop/src"), join(game, "src"), { recursive: true });
for (const file of ["src/lamp.c", "src/lamp.h"]) cpSync(join(STREET, file), join(game, file));

const browser = await launchBrowser();
const { url } = await startServer({ after }, "dev", game);
// The docks take most of it, and leave a small scene to be drawn.
const page = await openPage({ after }, browser, url, { viewport: { width: 760, height: 400 } });
after(() => browser.close());
await untilDrawn(page);

const box = (name) => page.getByRole("textbox", { name, exact: true });
const button = (name) => page.getByRole("button", { name, exact: true });
const line = (name) => page.getByRole("treeitem", { name, exact: true });
const tab = (name) => page.getByRole("tab", { name });
const untilText = (selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor({ state: "attached" });

async function type(name, text) {
  await box(name).fill(text);
  await page.keyboard.press("Enter");
}

function untilValue(label, value) {
  return page.waitForFunction(([label, value]) => document.querySelector(`input.number[aria-label="${label}"]`)?.value === value, [label, value]);
}

/** The light is drawn from what the room streams, so it shows what the room decided. */
function untilLamp(isLit) {
  return page.waitForFunction((isLit) => window.probe.all("isPointLight").some((light) => light.intensity > 0) === isLit, isLit);
}

async function select(place) {
  await page.getByRole("searchbox", { name: "Filter by place" }).fill(place);
  await line(place.split("/").at(-1)).click();
}

/** Saves an edit that also renames the readout, and waits until the page draws the new name. */
let saves = 0;
async function save(from, to) {
  replaceIn(source, from, to);
  replaceIn(source, `.label = "sampler${saves || ""}"`, `.label = "sampler${++saves}"`);
  await untilText("#hud", `sampler${saves}`);
}

test("a lamp's radius is edited in the inspector, held to its range, and the room follows", async () => {
  await line("lamp").click();
  await untilText(".inspector .about", "Lit while a player is within its radius");
  await untilLamp(false);
  await page.getByRole("slider", { name: "lamp.radius" }).fill("5");
  await untilLamp(true);
  await type("lamp.radius", "-3");
  await untilLamp(false);
  await untilValue("lamp.radius", "0.5");
  await type("lamp.radius", "6");
  await untilLamp(true);
});

test("a reload with the same prop keeps the edit, and a changed prop wins", async () => {
  await save("0xc08040", "0xc08041");
  await untilLamp(true);
  assert.equal(await box("lamp.radius").inputValue(), "6");

  await save(".radius = 2", ".radius = 3");
  await untilValue("lamp.radius", "3");
  await untilLamp(false);
});

test("a trait gains a field and loses it again, and the player and the other fields stay as they were", async () => {
  const header = join(game, "src/lamp.h");
  const sockets = () => page.requested.filter((address) => address.startsWith("ws")).length;
  const opened = sockets();
  await type("lamp.radius", "6");
  await untilLamp(true);

  replaceIn(header, '"lamp",', '"lamp", TD_I32(watts, 40),');
  await untilValue("lamp.watts", "40");
  assert.equal(await box("lamp.radius").inputValue(), "6");
  await type("lamp.radius", "3");
  await untilLamp(false);

  replaceIn(header, " TD_I32(watts, 40),", "");
  await box("lamp.watts").waitFor({ state: "detached" });
  assert.equal(await box("lamp.radius").inputValue(), "3");
  assert.equal(sockets(), opened, "the page connected again");
});

test("a compile error shows as text while the old code runs on, and its mending loses nothing", async () => {
  replaceIn(source, "TD_GAME(b) {", '#error "<b>not yet</b>"\nTD_GAME(b) {');
  const output = page.getByRole("alertdialog");
  await output.waitFor();
  assert.match(await output.innerText(), /The build failed[^]*src\/game\.c:\d+:\d+ error: .*<b>not yet<\/b>/);
  await button("Hide the compiler's output").click();
  await type("lamp.radius", "7");
  await untilLamp(true);
  await button("Build failed").click();

  await save('#error "<b>not yet</b>"\n', "");
  await output.waitFor({ state: "hidden" });
  await untilLamp(true);
  assert.equal(await box("lamp.radius").inputValue(), "7");
});

test("the room pauses, steps once, and scrubs back to show an earlier step in the scene", async () => {
  const shown = async () => Number(await page.locator(".clock b").innerText());
  const untilShown = (step) => untilText(".clock b", new RegExp(`^${step}$`));
  await button("Pause").click();
  await button("Resume").waitFor();
  const litStep = await shown();
  await type("lamp.radius", "1");
  assert.ok(await page.getByRole("checkbox", { name: "lamp.isLit" }).isChecked(), "a system ran while the room was paused");
  await button("Step").click();
  await untilShown(litStep + 1);
  await untilLamp(false);

  await page.getByRole("slider", { name: "Timeline" }).fill(String(litStep - 1));
  await untilShown(litStep - 1);
  await untilLamp(true);
  await untilValue("lamp.radius", "7");
  assert.ok(await box("lamp.radius").isDisabled());

  await button("Resume").click();
  await untilLamp(false);
  await page.waitForFunction((step) => Number(document.querySelector(".clock b").textContent) > step, litStep + 1);
});

test("every kind of field has an editor that reaches the room, and its text stays text", async () => {
  await select("shelf/sampler");
  await untilText(".inspector .about", "A field of <u>every</u> kind.");
  assert.equal(await box("sampler.text").inputValue(), "<img src=x><b>bold</b>");
  await page.getByRole("checkbox", { name: "sampler.flag" }).click();
  await page.getByRole("combobox", { name: "sampler.mood" }).selectOption("cross");
  for (const list of ["pair", "stops"]) await page.locator(`summary[aria-label="sampler.${list}"]`).click();
  await button("Add to sampler.stops").click();
  const typed = { small: "999", large: "9007199254740993", fine: "0.125", tint: "F80", text: "<wasd>", "offset y": "2.5", "turn y": "90", partner: "lamp", "pair[1]": "-7", "stops[0].wait": "4" };
  for (const [field, text] of Object.entries(typed)) await type(`sampler.${field}`, text);
  await untilText("#hud", "1 255 9007199254740993 0.125 ff8800 1 <wasd> 2.5 0.71 1 -7 1:4");
  await untilValue("sampler.large", "9007199254740993");
  assert.equal(await page.locator("#devtools :is(img, u, i)").count(), 0);

  await button("Select sampler.partner").click();
  await box("lamp.radius").waitFor();
});

test("an entity is picked in the scene and highlighted, and gains a behaviour's trait alone", async () => {
  await page.getByRole("searchbox", { name: "Filter by place" }).fill("");
  const { x, y } = await page.evaluate(() => {
    const { left, top, width, height } = document.getElementById("picture").getBoundingClientRect();
    const at = window.probe.camera().position.clone().set(1.5, 0.5, -1).project(window.probe.camera());
    return { x: left + ((1 + at.x) * width) / 2, y: top + ((1 - at.y) * height) / 2 };
  });
  await button("Pick").click();
  await page.mouse.click(x, y);
  await page.getByRole("treeitem", { name: "crate", selected: true }).waitFor();
  await untilInk([255, 198, 92]);

  const traits = () => page.locator(".trait h3").allInnerTexts();
  await untilText(".trait h3", "collider");
  const before = await traits();
  await button("Add behaviour").click();
  await page.keyboard.type("spin");
  await page.keyboard.press("Enter");
  await untilText(".trait h3", "spin");
  assert.deepEqual((await traits()).sort(), [...before, "spin"].sort());
});

/** Waits until something of that colour is drawn over the scene. */
function untilInk(color) {
  return page.waitForFunction((color) => {
    const canvas = document.querySelector("canvas.gizmos");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.some((alpha, i) => i % 4 === 3 && alpha > 100 && color.every((part, c) => Math.abs(data[i - 3 + c] - part) < 8));
  }, color);
}

test("sensors are drawn, systems are timed, traits are weighed, and the line can be made worse", async () => {
  await button("Colliders").click();
  await untilInk([255, 122, 217]);
  await button("Colliders").click();
  await tab("Profile").click();
  await untilText(".bars tr", /lamps\.tendLamps\d+\.\d+ [µm]s/);
  await tab("Network").click();
  await page.keyboard.down("KeyA");
  await untilText(".bars tr", /transform[\d.]+ k?B\/s/);
  await page.keyboard.up("KeyA");

  await page.getByRole("slider", { name: "Latency" }).fill("500");
  await select("shelf/sampler");
  await box("sampler.small").fill("8");
  const start = performance.now();
  await page.keyboard.press("Enter");
  await untilText("#hud", "1 8 9007199254740993");
  assert.ok(performance.now() - start >= 450, "the edit came back sooner than the latency allows");
  await tab("Network").click();
  await button("Perfect").click();
});

test("the wiki is made of the game's plugins, behaviours and traits", async () => {
  await tab("Wiki").click();
  await untilText(".wiki article tr", "workshopHas <i>one</i> of everything.");
  await page.locator(".wiki nav").getByRole("button", { name: "lamp", exact: true }).click();
  const text = await page.locator(".wiki article").innerText();
  for (const expected of [/Lights each lamp while/, /radius\s+f32\s+2\s+0\.5 to 10/, /TD_USE\(s, Lamp/, /tendLamps\s+rules\s+server/]) assert.match(text, expected);
  await page.getByRole("searchbox", { name: "Search the wiki" }).fill("holdsec");
  assert.deepEqual(await page.locator(".wiki .entry").evaluateAll((all) => all.map((entry) => entry.ariaLabel)), ["lamp"]);
  await tab("Scene").click();
});

test("a tree of 10,000 entities holds only the lines in view, and the keys reach the last", async () => {
  await page.getByRole("searchbox", { name: "Filter by place" }).fill("");
  await page.getByRole("combobox", { name: "Scene" }).selectOption("crowd");
  await line("crowd").click();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("End");
  await untilValue("transform.position x", "9999");
  assert.ok((await page.getByRole("treeitem").count()) < 20);
  assert.deepEqual(page.logged.filter((text) => text.startsWith("error")), []);
});
