// Usage: node --expose-gc idle-server.mjs. Hosts rooms of 100 entities that outlast their players, and prints its URL.
// On SIGUSR2 it collects its garbage, and prints {"rooms", "clients"}.
import { matchMaker, Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const metres = () => t.quantized({ min: -98, max: 98 });
const Member = schema({ x: metres(), y: metres(), z: metres(), yaw: t.angle(), hp: t.uint16() }, "Member");
const State = schema({ members: t.array(Member) }, "State");

class YardRoom extends Room {
  autoDispose = false;
  state = new State();

  onCreate() {
    for (let n = 0; n < 100; n++) this.state.members.push(new Member({ x: n / 2, y: 0, z: 5, yaw: 0, hp: 100 }));
  }
}

process.on("SIGUSR2", async () => {
  await globalThis.gc({ type: "major", execution: "async", flavor: "last-resort" });
  console.log(JSON.stringify({ rooms: matchMaker.stats.local.roomCount, clients: matchMaker.stats.local.ccu }));
});

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("yard", YardRoom);
await server.listen(0, "127.0.0.1");
console.log(`http://127.0.0.1:${transport.server.address().port}/`);
