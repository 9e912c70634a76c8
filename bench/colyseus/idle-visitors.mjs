// Usage: node idle-visitors.mjs URL COUNT. Opens that many rooms, each with one client. They leave once all hold their state.
import { Client } from "@colyseus/sdk";

const [url, count] = process.argv.slice(2);
const rooms = [];
while (rooms.length < Number(count)) {
  const room = await new Client(url).create("yard");
  if (!room.state?.members?.length) await new Promise((resolve) => room.onStateChange.once(resolve));
  if (room.state.members.length !== 100) throw new Error(`a room has ${room.state.members.length} entities`);
  rooms.push(room);
}
await Promise.all(rooms.map((room) => room.leave()));
process.stdout.write(`${JSON.stringify({ joined: rooms.length })}\n`, () => process.exit(0));
