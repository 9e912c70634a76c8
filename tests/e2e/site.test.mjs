// The static site that `tandem build` makes, behind a file server that knows nothing of it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchBrowser, openPage, stopReasonOf, untilDrawn } from "./browser.mjs";
import { at, characterOf, folderOf, refusal, STREET, tandem, write } from "./program.mjs";

const SUB_PATH = "/some/deep folder/";
const build = (out) => JSON.parse(tandem(["build", "--game", STREET, "--out", out, "--json"]).stdout);
const { site } = build(join(folderOf(), "site"));

/** It calls everything but the page itself plain text, and forbids guessing. */
const server = createServer((request, response) => {
  const path = decodeURIComponent(new URL(request.url, "http://127.0.0.1").pathname);
  const file = join(site, path.slice(SUB_PATH.length) || "index.html");
  if (!path.startsWith(SUB_PATH) || !existsSync(file)) return response.writeHead(404).end();
  const type = file.endsWith(".html") ? "text/html" : "text/plain";
  response.writeHead(200, { "content-type": type, "x-content-type-options": "nosniff" }).end(readFileSync(file));
}).listen(0, "127.0.0.1");
await once(server, "listening");
const url = new URL(SUB_PATH, `http://127.0.0.1:${server.address().port}`).href;

const browser = await launchBrowser();
after(() => Promise.all([browser.close(), server.close()]));

const walkerAt = (page) => page.evaluate(() => window.probe.positionOf(window.probe.named("redWalker")));

function untilWalker(page, { low = -Infinity, high = Infinity }) {
  const isThere = ([low, high]) => {
    const walker = window.probe.named("redWalker");
    return walker && window.probe.positionOf(walker).z > low && window.probe.positionOf(walker).z < high;
  };
  return page.waitForFunction(isThere, [low, high]);
}

test("the site plays alone, and its recording gives the same hashes natively and can be watched", async (t) => {
  const page = await openPage(t, browser, url);
  await untilDrawn(page, "redWalker", "tower");
  assert.equal(await page.title(), "street");
  await page.keyboard.down("KeyW");
  await page.keyboard.press("Space");
  await untilWalker(page, { high: -2.5 });
  await page.keyboard.up("KeyW");

  await page.getByRole("button", { name: "Menu" }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download the recording").click()]);
  assert.equal(download.suggestedFilename(), "street.replay");
  const replay = JSON.parse(tandem(["replay", await download.path(), "--game", STREET, "--json"]).stdout);
  assert.deepEqual([replay.matches, replay.cutOff, replay.otherBuild], [true, false, false]);
  const [, , z] = characterOf(replay).transform.position;
  assert.ok(z < -2.5, `the native run's character is at z = ${z}`);
  assert.notEqual(at(replay, "lamp").lamp, undefined);

  await page.locator("input[type=file]").setInputFiles(await download.path());
  const slider = page.getByRole("slider", { name: "Step" });
  await slider.fill(String(replay.lastStep));
  await untilWalker(page, { low: z - 0.01, high: z + 0.01 });
  await slider.fill("1");
  await untilWalker(page, { low: -0.01, high: 0.01 });

  assert.deepEqual(page.logged.filter((line) => line.startsWith("error")), []);
  assert.deepEqual(page.requested.filter((address) => !address.startsWith(url) && !/^(blob|data):/.test(address)), []);

  await page.locator("input[type=file]").setInputFiles({ name: "<b>notes</b>", mimeType: "text/plain", buffer: Buffer.from("no") });
  assert.equal(await page.locator(".notice p").innerText(), "<b>notes</b> is not a Tandem recording.");
  assert.ok(Math.abs((await walkerAt(page)).z) < 0.01);
});

test("a page says what keeps it from starting", async (t) => {
  const withoutWebGL = (page) => page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  const answering = (file, answer) => (page) => page.route(`**/${file}`, (route) => route.fulfill(answer));
  const manifest = JSON.parse(readFileSync(join(site, "game.json")));
  const page = await openPage(t, browser, "about:blank");
  for (const [query, prepare, expected] of [
    ["", answering("engine/*.js", { status: 404 }), /could not start\s+engine\/\S+ could not be fetched.*404/],
    ["", answering("game.wasm", { body: "<html>" }), /could not start\s+game\.wasm is damaged/],
    ["", answering("game.json", { json: { ...manifest, alone: { scene: "stret" } } }), /scene could not be loaded[^]*'stret'/],
    ["?replay=game.json", undefined, /recording cannot be played\s+this is not a Tandem recording/],
    ["?join=<i>here</i>", undefined, /link does not work\s+"<i>here<\/i>" is not a room's link/],
    ["?seed=1.5", undefined, /link does not work\s+Its "seed" must be a whole number/],
    ["", withoutWebGL, /cannot draw the game\s+It needs WebGL 2/],
  ]) {
    await prepare?.(page);
    await page.goto(url + query);
    assert.match(await stopReasonOf(page), expected);
    await page.unrouteAll();
  }
});

test("building again clears away the older site's files, and nothing of the author's", () => {
  write(join(site, "engine/index-older.js"), "");
  write(join(site, "CNAME"), "play.example");
  write(join(site, "about/team.html"), "");
  build(site);
  assert.deepEqual(["engine/index-older.js", "CNAME", "about/team.html"].map((name) => existsSync(join(site, name))), [false, true, true]);

  const other = folderOf({ "index.html": "mine" });
  assert.match(refusal(["build", "--game", STREET, "--out", other]), /holds files, such as index\.html.*--out/);
  assert.deepEqual([readdirSync(other), readFileSync(join(other, "index.html"), "utf8")], [["index.html"], "mine"]);
});
