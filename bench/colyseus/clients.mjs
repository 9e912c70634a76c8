// Usage: node clients.mjs PORT COUNT WARM_SECONDS SECONDS MIRRORS. Plays the swarm in Colyseus. Only the first MIRRORS players decode
// its state. bench/rows/rooms.mjs says what it prints.
import { Client, Protocol, Room } from "@colyseus/sdk";
import { setTimeout as sleep } from "node:timers/promises";

const [port, count, warmSeconds, seconds, mirrors] = process.argv.slice(2).map(Number);

let down = { messages: 0, bytes: 0 };
let up = { messages: 0, bytes: 0 };
const rooms = [];
const listeners = new Set();

const takeMessage = Room.prototype.onMessageCallback;
Room.prototype.onMessageCallback = function (/** @type {MessageEvent} */ event) {
  down.messages++;
  down.bytes += event.data.byteLength;
  const [code] = new Uint8Array(event.data, 0, 1);
  if (!listeners.has(this) || (code !== Protocol.ROOM_STATE && code !== Protocol.ROOM_STATE_PATCH)) takeMessage.call(this, event);
};

for (let player = 1; player <= count; player++) {
  const room = await new Client(`http://127.0.0.1:${port}`).joinOrCreate("swarm", { player });
  if (player <= mirrors) rooms.push(room);
  else listeners.add(room);
  let yaw = 0;
  setInterval(() => {
    room.sendBytes(0, Uint8Array.of(yaw++, 0));
    up.messages++;
    up.bytes += 4; // With its code and its type.
  }, 50);
}
await sleep(warmSeconds * 1000);
console.log("measuring");
const start = performance.now();
[down, up] = [0, 0].map(() => ({ messages: 0, bytes: 0 }));
await sleep(seconds * 1000);

const shares = ((performance.now() - start) / 1000) * count;
[down, up] = [down, up].map(({ messages, bytes }) => ({ messages: messages / shares, bytes: bytes / shares }));
const views = rooms.map(({ state }, i) => ({
  player: i + 1,
  tick: state.tick,
  members: Array.from(state.members.values(), ({ hp, x, z, yaw }) => [hp, x, z, yaw]),
}));
process.stdout.write(`${JSON.stringify({ down, up, views })}\n`, () => process.exit(0));
