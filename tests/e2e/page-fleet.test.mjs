// A page behind a proxy, whose server dies.
import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { connect, createServer } from "node:net";
import { after, test } from "node:test";
import { launchBrowser, openPage, untilDrawn } from "./browser.mjs";
import { startPostgres } from "./postgres.mjs";
import { folderOf } from "./program.mjs";
import { serveGame, until } from "./sockets.mjs";

const GAME = folderOf();
cpSync(new URL("bank", import.meta.url), GAME, { recursive: true });

const [browser, postgres] = [await launchBrowser(), await startPostgres()];
after(() => Promise.all([browser.close(), postgres.remove()]));

/** Sends each connection to the first of the servers that lives. */
async function startProxy(t, servers) {
  const proxy = createServer((near) => {
    const far = connect(servers.find(({ child }) => !child.killed)?.port ?? servers[0].port, "127.0.0.1");
    for (const [from, to] of [[near, far], [far, near]]) from.on("error", () => to.destroy()).pipe(to);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  return `http://127.0.0.1:${proxy.address().port}/`;
}

const arrivalsOn = (server) => server.log.filter((line) => line.includes("visits")).map((line) => JSON.parse(JSON.parse(line).message));

test("a guest's page finds its room and its save on another server by itself", async (t) => {
  const flags = ["--saves", postgres.create().uri, "--lease-seconds", "8"];
  const [doomed, heir] = [await serveGame(t, GAME, ...flags), await serveGame(t, GAME, ...flags)];
  const page = await openPage(t, browser, `${await startProxy(t, [doomed, heir])}?room=inn`);
  await untilDrawn(page);
  await until(() => doomed.log.some((line) => Number(/longest\D+(\d+)/.exec(line)?.[1]) >= 120));

  doomed.ending = await doomed.stop("SIGKILL");
  await page.waitForFunction(() => document.body.dataset.state === "reconnecting");
  await page.waitForFunction(() => document.body.dataset.state === "playing");
  await until(() => arrivalsOn(heir).length);
  const [{ visits, steps }] = arrivalsOn(heir);
  assert.equal(visits, 2);
  assert.ok(steps > 0);
});
