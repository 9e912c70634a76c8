import assert from "node:assert/strict";
import { test } from "node:test";
import { Connection } from "../src/play/connection.ts";

test("it waits twice as long after each failure, up to 8 s, and briefly again once a socket has proved good", (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  t.mock.method(Math, "random", () => 0);
  const sockets = [];
  globalThis.WebSocket = class {
    constructor() {
      sockets.push(this);
    }
    close() {}
  };
  const connection = new Connection(new URL("ws://localhost/room"), { onLost() {} });
  function waitAfterLoss() {
    const count = sockets.length;
    sockets.at(-1).onclose();
    let waited = 0;
    for (; sockets.length === count && waited < 20_000; waited += 250) t.mock.timers.tick(250);
    return waited;
  }
  assert.deepEqual(Array.from({ length: 7 }, waitAfterLoss), [250, 500, 1000, 2000, 4000, 8000, 8000]);
  connection.confirm();
  assert.equal(waitAfterLoss(), 250);

  sockets.at(-1).onclose();
  connection.close();
  t.mock.timers.tick(20_000);
  assert.equal(sockets.length, 9);
});
