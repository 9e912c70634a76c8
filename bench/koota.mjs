// The workloads on koota, which has no snapshots. The data and the protocol are those of harness.h.
import { createChanged, createQuery, createWorld, trait } from "koota";

const DT = 1 / 64;
const Position = trait({ x: 0, y: 0, z: 0 });
const Velocity = trait({ x: 0, y: 0, z: 0 });
const Health = trait({ hp: 0 });
const Shield = trait({ strength: 5 });
const Changed = createChanged();
const movers = createQuery(Position, Velocity);
const world = createWorld();

const row = process.argv[2];
const [count, passes, sampleCount] = process.argv.slice(3).map(Number);

/** @type {number[]} */
const samples = [];
let untimedNanoseconds = 0;

/** @returns {number} */
function cpuNanoseconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) * 1000;
}

/** The first sample warms up and is not reported. @param {() => void} pass */
function time(pass) {
  for (let sample = 0; sample <= sampleCount; sample++) {
    untimedNanoseconds = 0;
    const start = cpuNanoseconds();
    for (let i = 0; i < passes; i++) pass();
    if (sample > 0) samples.push((cpuNanoseconds() - start - untimedNanoseconds) / passes);
  }
}

/** @param {() => number} work @returns {number} */
function untimed(work) {
  const start = cpuNanoseconds();
  const result = work();
  untimedNanoseconds += cpuNanoseconds() - start;
  return result;
}

/** @param {number} stride one entity in so many moves @returns {import("koota").Entity[]} */
function populate(stride) {
  const entities = new Array(count);
  for (let i = 0; i < count; i++) {
    entities[i] = world.spawn(
      Position({ x: i % 1024, y: i % 7, z: i % 13 }),
      i % stride === 0 ? Velocity({ x: 1 + (i % 3), y: 2, z: -1 }) : Velocity,
      Health({ hp: i % 100 }),
    );
  }
  return entities;
}

// A query is kept up to date from its first use, so these two read by handle, and cost the timed code nothing.
/** @param {import("koota").Entity[]} entities @returns {number} */
function weigh(entities) {
  let sum = 0;
  for (const entity of entities) {
    const [position, health] = [entity.get(Position), entity.get(Health)];
    if (position && health) sum += position.x + 3 * position.y + 5 * position.z + 7 * health.hp;
  }
  return sum;
}

/** @param {import("koota").Entity[]} entities @returns {number} */
function sumShields(entities) {
  return entities.reduce((sum, entity) => sum + (entity.get(Shield)?.strength ?? 0), 0);
}

/** @template T @param {T[]} items @returns {T[]} */
function shuffle(items) {
  const shuffled = [...items];
  for (let i = 0, random = 1; i < items.length; i++) {
    random = (Math.imul(random, 1664525) + 1013904223) >>> 0;
    const other = (random >>> 8) % (i + 1);
    shuffled[i] = shuffled[other];
    shuffled[other] = items[i];
  }
  return shuffled;
}

/** @type {Record<string, () => number>} */
const rows = {
  E1() {
    const entities = populate(1);
    time(() =>
      world.query(movers).useStores(([position, velocity], found) => {
        for (let i = 0; i < found.length; i++) {
          const id = found[i].id();
          position.x[id] += velocity.x[id] * DT;
          position.y[id] += velocity.y[id] * DT;
          position.z[id] += velocity.z[id] * DT;
        }
      }),
    );
    return weigh(entities);
  },

  E2() {
    const entities = populate(100);
    const changed = createQuery(Changed(Position));
    world.query(changed);
    let sum = 0;
    time(() => {
      world.query(movers).updateEach(
        ([position, velocity]) => {
          position.x += velocity.x * DT;
          position.y += velocity.y * DT;
          position.z += velocity.z * DT;
        },
        { changeDetection: "always" },
      );
      world.query(changed).readEach(([position]) => {
        sum += position.x;
      });
    });
    return sum + weigh(entities);
  },

  E3() {
    let sum = 0;
    time(() => {
      const entities = populate(1);
      sum += untimed(() => weigh(entities));
      for (const entity of entities) entity.destroy();
    });
    return sum + world.query(Position).length;
  },

  E4() {
    const entities = populate(1);
    let sum = 0;
    time(() => {
      for (const entity of entities) entity.add(Shield);
      sum += untimed(() => sumShields(entities));
      for (const entity of entities) entity.remove(Shield);
    });
    return sum + sumShields(entities);
  },

  E5() {
    const shuffled = shuffle(populate(1));
    let sum = 0;
    time(() => {
      let total = 0;
      for (const entity of shuffled) {
        const position = entity.get(Position);
        if (position) total += position.x + position.y + position.z;
      }
      sum += total;
    });
    return sum;
  },
};

const check = rows[row]();
console.log(JSON.stringify({ samples, check }));
