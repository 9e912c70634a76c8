// Rows R1 to R3: a server of each contestant, and its own clients on loopback. The tenfold size has ten times the entities in the
// same square, so each client is sent ten times as much. One small machine cannot mirror a room 64 times over and still send every
// input on time, so a few clients mirror it, and the rest only read their messages and answer.
//
// A server prints its URL. The clients' process prints a line when it has warmed up, and at its end a client's mean traffic in a
// second and each mirror's view: {"down": Traffic, "up": Traffic, "views": [{"player", "tick", "members": [[hp, x, z, yaw], ...]}, ...]}.
import { chosen, growthOf, median, printLine, rounded } from "../measure.mjs";
import { loadOver, NODE_22, PROGRAM, residentMib, start } from "../processes.mjs";
import { HYSTERESIS, MOVER_EVERY, Swarm } from "../swarm/motion.mjs";

const CLIENTS = 64;
const MIRRORS = { first: 8, tenfold: 2 };
const MOST_ERROR = { metres: 0.0016, radians: (0.05 * Math.PI) / 180 }; // Half of the coarsest precision allowed.

/** @typedef {{work: string, scene: string, radius: number}} RoomRow */
/** @typedef {RoomRow & {entities: string, mirrors: number, seconds: number}} Trial */
/** @typedef {{player: number, tick: number, members: number[][]}} View */
/** @typedef {{messages: number, bytes: number}} Traffic */
/** @typedef {{cpuMs: number, bytes: number, mib: number, down: Traffic, up: Traffic}} Figures */
/** @typedef {{server: (string | number)[], clients: string[], options: number[], mirrors: number, warmSeconds: number}} Contestant */

/** @type {Record<string, RoomRow>} */
const ROOM_ROWS = {
  R1: { work: "all see all", scene: "circling", radius: 0 },
  R2: { work: "each sees 40 m", scene: "circling", radius: 40 },
  R3: { work: "random headings", scene: "wandering", radius: 0 },
};

/** @param {Traffic} traffic @returns {number} */
function messageSize({ bytes, messages }) {
  return Math.round(bytes / messages);
}

/** Each is given the figures of those before it.
 * @type {Record<string, (trial: Trial, figures: Record<string, Figures>) => Contestant>} */
const ROOM_CONTESTANTS = {
  tandem: ({ scene, radius, mirrors }) => ({
    server: [
      ...[PROGRAM, "serve", "--game", "bench/swarm", "--port", 0, "--log", "warning"],
      ...["--scene", scene, "--interest-radius", radius],
    ],
    clients: ["build/bench/swarm_clients"],
    options: [],
    mirrors,
    warmSeconds: 2,
  }),
  colyseus: ({ scene, radius, mirrors }) => ({
    server: [NODE_22, "bench/colyseus/server.mjs", scene, radius],
    clients: [NODE_22, "bench/colyseus/clients.mjs"],
    options: [],
    mirrors,
    warmSeconds: 5, // For its compiler.
  }),
  bare: (_, { tandem }) => ({
    server: ["build/bench/bare_room", messageSize(tandem.down)],
    clients: ["build/bench/swarm_clients"],
    options: [messageSize(tandem.up)],
    mirrors: 0,
    warmSeconds: 1,
  }),
};

/** Why a client does not hold the swarm as it is now, if it does not.
 * @param {View} view @param {Swarm} swarm @param {number} radius @returns {string | undefined} */
function faultOf({ player, members }, swarm, radius) {
  const held = new Map(members.map(([n, ...rest]) => [n, rest]));
  const focus = swarm.members[(player - 1) * MOVER_EVERY];
  for (const [n, member] of swarm.members.entries()) {
    const distance = radius && Math.hypot(member.x - focus.x, member.z - focus.z) / radius;
    if (held.has(n) ? distance > HYSTERESIS + 0.001 : distance < 0.999) return `${held.has(n) ? "holds" : "lacks"} entity ${n}`;
    const [x, z, yaw] = held.get(n) ?? [member.x, member.z, member.yaw];
    const isClose = Math.max(Math.abs(x - member.x), Math.abs(z - member.z)) <= MOST_ERROR.metres;
    if (!isClose || !(Math.cos(yaw - member.yaw) >= Math.cos(MOST_ERROR.radians))) {
      return `has entity ${n} at ${[x, z, yaw]}, not ${[member.x, member.z, member.yaw]}`;
    }
  }
  return undefined;
}

/** @param {string} name @param {Trial} trial @param {View[]} views @param {number} seconds for which they played */
function check(name, trial, views, seconds) {
  const swarm = new Swarm(trial.scene);
  for (const view of views.toSorted((a, b) => a.tick - b.tick)) {
    while (swarm.tick < view.tick) swarm.step();
    const fault = view.tick < seconds * 60 * 0.9 ? "has fallen behind" : faultOf(view, swarm, trial.radius);
    if (fault) throw new Error(`${name}, ${trial.work}: at tick ${view.tick}, player ${view.player} ${fault}`);
  }
}

/** @param {string} name @param {Trial} trial @param {Contestant} contestant @returns {Promise<Figures>} */
async function measureRoom(name, trial, { mirrors, warmSeconds, ...commands }) {
  const server = start(commands.server);
  let clients;
  try {
    const { port } = new URL(await server.nextLine());
    clients = start([...commands.clients, port, CLIENTS, warmSeconds, trial.seconds + 1, mirrors, ...commands.options]);
    await clients.nextLine();
    const loads = [];
    while (loads.length < trial.seconds) loads.push(await loadOver(server.pid, 1000));
    const mib = residentMib(server.pid);
    const { down, up, views } = JSON.parse(await clients.nextLine());
    if (views.length !== mirrors) throw new Error(`${name}: ${views.length} clients mirrored the room, not ${mirrors}`);
    check(name, trial, views, warmSeconds + trial.seconds);
    return { cpuMs: median(loads), bytes: down.bytes, mib, down, up };
  } finally {
    await clients?.stop();
    await server.stop();
  }
}

/** Measures and prints one size of a row. @param {Trial} trial @param {string[]} names */
async function compareRooms(trial, names) {
  /** @type {Record<string, Figures>} */
  const figures = {};
  for (const name of names) {
    figures[name] = await measureRoom(name, trial, ROOM_CONTESTANTS[name](trial, figures));
  }
  /** @param {string} title @param {(of: Figures) => number} pick @returns {number | undefined} Tandem's ratio against Colyseus */
  const line = (title, pick) => {
    const [own, peer, bare] = [figures.tandem, figures.colyseus, figures.bare].map((of) => of && rounded(pick(of)));
    const ratio = own && peer ? rounded(peer / own) : undefined;
    printLine(`   ${title}`, trial.entities, own, peer, bare, ratio);
    return ratio;
  };
  const cpu = line("server's CPU, ms a second", (of) => of.cpuMs);
  const bytes = line("bytes a second to a client", (of) => of.bytes);
  const memory = line("server's memory, MiB", (of) => of.mib);
  line("messages a second, both ways", (of) => of.down.messages + of.up.messages);
  return { cpu, bytes, memory, figures };
}

/** @param {string} name @param {import("../measure.mjs").Options} options @returns {Promise<import("../measure.mjs").Result>} */
async function measureRow(name, options) {
  const row = ROOM_ROWS[name];
  // The bare server sends what Tandem's was seen to.
  const only = options.only.includes("bare") ? [...options.only, "tandem"] : options.only;
  const names = chosen({ ...options, only }, Object.keys(ROOM_CONTESTANTS));
  printLine(`${name} ${row.work}`, "entities", "Tandem", "Colyseus", "bare", "ratio");
  const first = await compareRooms({ ...row, entities: "1,000", mirrors: MIRRORS.first, seconds: options.small ? 5 : 9 }, names);
  if (options.small) return first;
  const scene = `${row.scene}Tenfold`;
  const tenfold = await compareRooms({ ...row, scene, entities: "10,000", mirrors: MIRRORS.tenfold, seconds: 3 }, names);
  const [small, large] = [first.figures.tandem, tenfold.figures.tandem];
  const growth = small && growthOf(small, large, ({ cpuMs }) => cpuMs);
  return { ...first, tenfold, growth };
}

/** @type {Record<string, import("../measure.mjs").Row>} */
export const ROWS = Object.fromEntries(Object.keys(ROOM_ROWS).map((name) => [name, (options) => measureRow(name, options)]));
