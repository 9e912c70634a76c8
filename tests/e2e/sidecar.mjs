// A stand-in for Agones's sidecar, on loopback. It fails the tests for any request that the real one would refuse, and for any
// change of state that a server has no business making. As in a cluster, a change shows only some time after it is asked for.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after } from "node:test";

const READS_TO_TAKE_EFFECT = 2;

const faults = [];
after(() => assert.deepEqual(faults, []));

/** `counters` gives the capacity of each that the GameServer declares. */
export async function mockSidecar(t, counters = {}) {
  let queued;
  let allocations = 0;
  const sidecar = {
    state: "Scheduled",
    annotations: {},
    counters: Object.fromEntries(Object.entries(counters).map(([name, capacity]) => [name, { count: "0", capacity: String(capacity) }])),
    /** Each request that got a proper answer: `{method, path, body, answer}`. */
    calls: [],
    /** If set, it is given each request and its response first, and returns whether it has dealt with them. */
    interfere: undefined,
    count: (path) => sidecar.calls.filter((call) => call.path === path).length,
    changes: () => sidecar.calls.map(({ path }) => path).filter((path) => /ready|allocate|shutdown/.test(path)),
    allocate() {
      sidecar.state = "Allocated";
      sidecar.annotations["agones.dev/last-allocated"] = new Date(++allocations * 1000).toISOString();
    },
    async listen(port = 0) {
      await once(server.listen(port, "127.0.0.1"), "listening");
      sidecar.port = server.address().port;
    },
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };

  function change(body, from, apply) {
    assert.deepEqual(body, {});
    assert.ok(from.includes(sidecar.state), `the state is ${sidecar.state}`);
    queued ??= { apply, reads: READS_TO_TAKE_EFFECT };
    return {};
  }

  function becomeReady() {
    sidecar.state = "RequestReady";
    queued = { apply: () => (sidecar.state = "Ready"), reads: 1 };
  }

  function describe() {
    if (queued && --queued.reads === 0) {
      const { apply } = queued;
      queued = undefined;
      apply();
    }
    return {
      object_meta: { name: "tandem-test", namespace: "default", generation: "1", annotations: sidecar.annotations, labels: {} },
      spec: { health: { disabled: false, period_seconds: 5, failure_threshold: 3, initial_delay_seconds: 5 } },
      status: { state: sidecar.state, address: "127.0.0.1", ports: [], counters: sidecar.counters, lists: {} },
    };
  }

  function setCounter(name, body) {
    const counter = sidecar.counters[name];
    assert.ok(counter, "no such counter is declared");
    assert.deepEqual(Object.keys(body), ["count"]);
    assert.match(body.count, /^\d+$/);
    assert.ok(Number(body.count) <= Number(counter.capacity), "the count is past the capacity");
    assert.notEqual(body.count, counter.count, "the counter has that count already");
    return { name, ...Object.assign(counter, body) };
  }

  function answerTo(method, path, body) {
    assert.notEqual(sidecar.state, "Shutdown");
    const [, counter] = /^\/v1beta1\/counters\/(\w+)$/.exec(path) ?? [];
    if (method === "PATCH" && counter) return setCounter(counter, body);
    switch (`${method} ${path}`) {
      case "GET /gameserver":
        assert.equal(body, undefined);
        return describe();
      case "POST /health":
        assert.deepEqual(body, {});
        return {};
      case "POST /ready":
        return change(body, ["Scheduled", "Allocated"], becomeReady);
      case "POST /allocate":
        return change(body, ["Ready"], sidecar.allocate);
      case "POST /shutdown":
        assert.deepEqual(body, {});
        sidecar.state = "Shutdown";
        return {};
      default:
        assert.fail("the SDK has no such call");
    }
  }

  const server = createServer((request, response) => {
    let text = "";
    request.on("data", (piece) => (text += piece));
    request.on("end", () => {
      if (sidecar.interfere?.(request, response)) return;
      const { method, url: path } = request;
      try {
        if (text) assert.equal(request.headers["content-type"], "application/json");
        const body = text ? JSON.parse(text) : undefined;
        const answer = JSON.stringify(answerTo(method, path, body));
        sidecar.calls.push({ method, path, body, answer: JSON.parse(answer) });
        // Go's server sends a short answer with its length, and a long one in chunks.
        response.writeHead(200, { "content-type": "application/json", ...(answer.length < 2048 && { "content-length": answer.length }) });
        response.end(answer);
      } catch (error) {
        faults.push(`${t.name}: ${method} ${path} ${text}: ${error.message}`);
        response.writeHead(400).end(JSON.stringify({ code: 3, message: error.message }));
      }
    });
  });
  await sidecar.listen();
  server.unref();
  return sidecar;
}
