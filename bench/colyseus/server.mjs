// Usage: node server.mjs SCENE RADIUS. Hosts the swarm in Colyseus, and prints its URL. A radius of 0 is everything.
import { Room, Server } from "@colyseus/core";
import { Encoder, schema, StateView, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { EDGE, HYSTERESIS, MOVER_EVERY, Swarm } from "../swarm/motion.mjs";

const scene = process.argv[2];
const radius = Number(process.argv[3]);

const swarm = new Swarm(scene);
const count = swarm.members.length;

// A patch holds every client's view at once, and a buffer that is too small is encoded twice.
Encoder.BUFFER_SIZE = 256 * count;
const metres = () => t.quantized({ min: -EDGE, max: EDGE });
const Member = schema({ x: metres(), y: metres(), z: metres(), yaw: t.angle(), hp: t.uint16() }, "Member");
const members = radius ? t.map(Member).view() : t.array(Member);
const State = schema({ tick: t.uint32(), members }, "State");

class SwarmRoom extends Room {
  patchRate = 50;
  state = new State();
  shown = swarm.members.map((start, hp) => new Member({ ...start, y: 0, hp }));
  xs = Float64Array.from(swarm.members, ({ x }) => x);
  zs = Float64Array.from(swarm.members, ({ z }) => z);

  onCreate() {
    this.shown.forEach((member, n) => (radius ? this.state.members.set(`${n}`, member) : this.state.members.push(member)));
    this.onMessageBytes(0, (client, bytes) => (client.userData.yaw = bytes[0]));
    this.setFixedTimestep(() => swarm.step(), 60);
  }

  /** @param {import("@colyseus/core").Client} client @param {{player: number}} options */
  onJoin(client, { player }) {
    client.userData = { focus: (player - 1) * MOVER_EVERY, seen: new Uint8Array(count), yaw: 0 };
    if (radius) client.view = new StateView();
  }

  // Each write to the state is quantised and tracked, so the steps work on plain objects and only a patch writes.
  onBeforePatch() {
    this.state.tick = swarm.tick;
    for (const { n } of swarm.movers) {
      const { x, z, yaw } = swarm.members[n];
      const member = this.shown[n];
      member.x = this.xs[n] = x;
      member.z = this.zs[n] = z;
      member.yaw = yaw;
    }
    if (radius) this.updateViews();
  }

  // Colyseus leaves finding each view to the game. A view holds an eighth of the room, so an index would save little on a scan.
  updateViews() {
    const { xs, zs, shown } = this;
    const limits = [radius ** 2, (radius * HYSTERESIS) ** 2];
    for (const { view, userData } of this.clients) {
      if (!view) continue;
      const { focus, seen } = userData;
      const [x, z] = [xs[focus], zs[focus]];
      for (let n = 0; n < count; n++) {
        const dx = xs[n] - x;
        const dz = zs[n] - z;
        const isNear = dx * dx + dz * dz <= limits[seen[n]] ? 1 : 0;
        if (isNear === seen[n]) continue;
        seen[n] = isNear;
        if (isNear) view.add(shown[n]);
        else view.remove(shown[n]);
      }
    }
  }
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false });
server.define("swarm", SwarmRoom);
await server.listen(0, "127.0.0.1");
console.log(`http://127.0.0.1:${transport.server.address().port}/`);
