// Two pages in Chromium, in one room, through a relay on loopback that delays, holds and cuts their connections.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { after, test } from "node:test";
import { launchBrowser, openPage, serve, untilDrawn } from "./browser.mjs";
import { boxModel } from "./gltf.mjs";
import { folderOf, GROUND } from "./program.mjs";
import { metricsOf, until } from "./sockets.mjs";

const LATENCY_MS = 150; // Each way.

const GAME = folderOf({
  "tandem.json": { name: "pair", scene: "yard", models: { first: "first.glb", second: "second.glb" } },
  "first.glb": boxModel().glb(),
  "second.glb": boxModel().glb(),
  "scenes/yard.json": { entities: [{ ...GROUND[0], collider: { shape: "box", size: [2000, 1, 2000] } }, GROUND[1]] },
  "src/game.c": `
    #include <tandem/plugins/characters.h>
    #include <tandem/tandem.h>

    static void dress(const td_step *step) {
        TD_READ_EACH(step->world, it, TD_WITH(td_character, character)) {
            TD_SET(step->world, it.entity, td_model, .name = character->player == 2 ? "second" : "first");
        }
    }

    TD_PLUGIN(outfits, b, .name = "outfits", .description = "Tells two players apart.") {
        TD_SYSTEM(b, TD_RULES, dress);
    }

    TD_GAME(b) {
        TD_USE_PLUGIN(b, td_physics_plugin);
        TD_USE_PLUGIN(b, td_characters_plugin);
        TD_USE_PLUGIN(b, outfits);
    }`,
});

const browser = await launchBrowser();
after(() => browser.close());

/** Relays to a port. Only WebSockets are delayed, so that the page loads quickly. */
async function startRelay(t, port) {
  const relay = { isHolding: false, sockets: new Set(), opened: 0 };
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ host: "127.0.0.1", port, noDelay: true });
    const pair = { near, far, isSocket: false };
    for (const [from, to] of [[near, far], [far, near]]) {
      let queue = Promise.resolve();
      const later = (act, due = performance.now() + LATENCY_MS) => {
        if (pair.isSocket) queue = queue.then(() => until(() => performance.now() >= due && !relay.isHolding)).then(act, () => to.destroy());
        else act();
      };
      from.on("data", (bytes) => {
        if (from === near && bytes.subarray(0, 9).toString() === "GET /room") {
          pair.isSocket = true;
          relay.sockets.add(pair);
          relay.opened++;
        }
        if (!(pair.isMute && from === near)) later(() => to.write(bytes));
      });
      from.on("error", () => from.destroy());
      from.on("close", () => pair.isMute || later(() => to.end()));
    }
    t.after(() => [near, far].forEach((socket) => socket.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return Object.assign(relay, { url: `http://127.0.0.1:${server.address().port}/` });
}

const zOf = (page, model) => page.evaluate((name) => window.zOf(name), model);
const untilPast = (page, model, z) => page.waitForFunction(([name, z]) => window.zOf(name) < z, [model, z]);
const untilState = (page, state) => page.waitForFunction((wanted) => document.body.dataset.state === wanted, state);

/** Drawing on the CPU is most of the cost, and these tests look only at where things are. */
async function untilPlaying(page, ...models) {
  await page.waitForFunction(() => window.probe.renderer() && Object.assign(window.probe.renderer(), { render() {} }));
  await page.evaluate(() => {
    window.zOf = (name) => window.probe.named(name)?.getObjectByProperty("isInstancedMesh", true).instanceMatrix.array[14];
  });
  await untilDrawn(page, ...models);
}

/** Runs in the page. After each step it notes the z of the foremost pose that the game gives to be drawn. It
 * also sums the steps that the page runs over and above its own clock. */
function keepTrail() {
  const { instantiate } = WebAssembly;
  window.trail = [];
  window.stepsGained = 0;
  WebAssembly.instantiate = async (...parts) => {
    const { exports } = await instantiate(...parts);
    const step = (page, ...input) => {
      const stepped = exports.page_step(page, ...input);
      const at = exports.page_is_playing(page) && exports.page_poses(page, 1);
      const poses = at ? new Float32Array(exports.memory.buffer, at, exports.page_pose_floats(page)) : [];
      window.trail = [...window.trail.slice(-600), Math.min(0, ...poses.filter((_, i) => i % 8 === 2))];
      return stepped;
    };
    const stretch = (page, steps) => {
      const stretched = exports.page_stretch(page, steps);
      window.stepsGained += Math.max(stretched - steps, 0);
      return stretched;
    };
    return { exports: { ...exports, page_step: step, page_stretch: stretch } };
  };
}

/** Waits until both pages draw the first player at rest in one place, and returns its z. */
async function untilAgreed(pages) {
  let [last, places] = [NaN, []];
  await until(async () => {
    [last, places] = [places[0], await Promise.all(pages.map((page) => zOf(page, "first")))];
    return last === places[0] && Math.abs(places[0] - places[1]) < 0.01;
  });
  return last;
}

test("two pages at 150 ms of latency", async (t) => {
  const server = await serve(t, GAME);
  const port = new URL(server.url).port;
  const relay = await startRelay(t, port);
  const walker = await openPage(t, browser, `${relay.url}new`);
  await untilPlaying(walker, "first");
  const [walkerLine] = relay.sockets;
  const watcher = await openPage(t, browser, walker.url(), { prepare: (page) => page.addInitScript(keepTrail) });
  const pages = [walker, watcher];
  await Promise.all(pages.map((page) => untilPlaying(page, "first", "second")));
  const counts = async () => {
    const metrics = await metricsOf({ port });
    return { players: metrics.tandem_players, joins: metrics.tandem_joins_total };
  };

  await t.test("a page whose clock is slow makes up the steps", async () => {
    await watcher.evaluate(() => {
      const [now, start] = [performance.now.bind(performance), performance.now()];
      let lost = 0;
      window.stepsGained = 0;
      performance.now = () => now() - (lost = window.stepsGained < 3 ? (now() - start) / 15 : lost);
    });
    await watcher.waitForFunction(() => window.stepsGained >= 3);
  });

  await t.test("one's own movement starts before any byte has reached the room", async () => {
    relay.isHolding = true;
    await walker.keyboard.down("KeyW");
    await untilPast(walker, "first", -0.2);
    assert.equal(await zOf(watcher, "first"), 0);
    relay.isHolding = false;
    await untilPast(watcher, "first", -8);
  });

  await t.test("the other's moves evenly on every step, though its state comes on every third", async () => {
    // A busy machine starves either page now and then, so it waits for one good stretch.
    await watcher.waitForFunction(() => {
      const strides = window.trail.slice(1).map((z, i) => window.trail[i] - z);
      const isEven = (run) => run.length === 20 && Math.min(...run) > 0.03 && Math.max(...run) < 1.3 * Math.min(...run);
      return strides.some((_, i) => isEven(strides.slice(i, i + 20)));
    });
    await walker.keyboard.up("KeyW");
  });

  await t.test("a reload keeps the character, while the room still holds the old connection open", async () => {
    const z = await untilAgreed(pages);
    walkerLine.isMute = true;
    await walker.reload();
    await untilPlaying(walker, "first", "second");
    assert.ok(Math.abs((await zOf(walker, "first")) - z) < 0.01);
    assert.deepEqual(await counts(), { players: 2, joins: 2 });
    await walker.keyboard.down("KeyW");
    await untilPast(watcher, "first", z - 1);
    await walker.keyboard.up("KeyW");
  });

  await t.test("a lost connection is shown, and mended in the same seat", async () => {
    relay.isHolding = true;
    for (const { near, far } of relay.sockets) [near, far].forEach((socket) => socket.destroy());
    await Promise.all(pages.map((page) => untilState(page, "reconnecting")));
    relay.isHolding = false;
    await Promise.all(pages.map((page) => untilState(page, "playing")));
    assert.deepEqual(await counts(), { players: 2, joins: 2 });
  });

  await t.test("a frozen tab keeps its connection, and catches up when it thaws", async () => {
    const z = await untilAgreed(pages);
    const devtools = await watcher.context().newCDPSession(watcher);
    await devtools.send("Debugger.enable");
    await Promise.all([once(devtools, "Debugger.paused"), devtools.send("Debugger.pause")]);
    const opened = relay.opened;
    await walker.keyboard.down("KeyW");
    await untilPast(walker, "first", z - 20);
    await walker.keyboard.up("KeyW");
    await devtools.detach();
    assert.ok((await untilAgreed(pages)) < z - 20);
    assert.equal(relay.opened, opened);
  });

  await t.test("a tab with the same ticket takes over, and the first says so and stays out", async () => {
    // As when a tab is duplicated.
    const kept = await walker.evaluate(() => [{ ...sessionStorage }, { ...localStorage }]);
    await watcher.evaluate((items) => [sessionStorage, localStorage].forEach((storage, i) => Object.assign(storage, items[i])), kept);
    const opened = relay.opened;
    await watcher.reload();
    await untilPlaying(watcher, "first");
    await walker.getByText("Playing somewhere else").waitFor();
    const z = await zOf(watcher, "first");
    await watcher.keyboard.down("KeyW");
    await untilPast(watcher, "first", z - 5);
    assert.equal(relay.opened, opened + 1);
  });

  await t.test("when the server is restarted, the page waits and then joins it as a new player", async () => {
    await watcher.keyboard.up("KeyW");
    await server.stop();
    await watcher.getByText("the server is stopping").waitFor();
    await serve(t, GAME, "--port", port);
    await untilState(watcher, "playing");
    await watcher.waitForFunction(() => !window.probe.named("second") && window.zOf("first") === 0);
  });

  for (const page of pages) assert.deepEqual(page.logged.filter((line) => line.startsWith("error") && !line.includes("WebSocket")), []);
});
