// The swarm of rows R1 to R3, as bench/swarm/src/game.c has it. The peer's room runs this, and so does the check.
export const MOVER_EVERY = 5;
export const EDGE = 98;
export const HYSTERESIS = 1.1;
const COUNT = 1000;
const SPEED = 5;

/** @param {number} number @param {number} draw @returns {number} from 0 to 1 */
function chance(number, draw) {
  let bits = Math.imul(number, 0x9e3779b1) ^ Math.imul(draw, 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  bits = Math.imul(bits ^ (bits >>> 12), 0x297a2d39);
  return (bits >>> 8) / 2 ** 24;
}

/** @param {number} number @param {number} draw @param {number} reach @returns {number} */
function spread(number, draw, reach) {
  return (2 * chance(number, draw) - 1) * reach;
}

export class Swarm {
  tick = 0;

  /** @param {string} scene */
  constructor(scene) {
    this.wanders = scene.startsWith("wandering");
    const count = scene.endsWith("Tenfold") ? 10 * COUNT : COUNT;
    this.members = Array.from({ length: count }, (_, n) => ({
      x: spread(n, 1, EDGE),
      z: spread(n, 2, EDGE),
      yaw: spread(n, 3, Math.PI),
    }));
    this.movers = Array.from({ length: count / MOVER_EVERY }, (_, i) => i * MOVER_EVERY).map((n) => ({
      n,
      x: spread(n, 1, EDGE - 20),
      z: spread(n, 2, EDGE - 20),
      radius: 5 + 15 * chance(n, 4),
      angle: spread(n, 3, Math.PI),
      turnsAt: 1,
    }));
  }

  step() {
    const tick = ++this.tick;
    for (const mover of this.movers) {
      const member = this.members[mover.n];
      if (!this.wanders) {
        const angle = mover.angle + (SPEED * tick) / 60 / mover.radius;
        member.x = mover.x + mover.radius * Math.cos(angle);
        member.z = mover.z + mover.radius * Math.sin(angle);
        member.yaw = angle;
        continue;
      }
      if (tick === mover.turnsAt) {
        member.yaw = mover.angle = spread(mover.n, 2 * tick + 8, Math.PI);
        mover.turnsAt += 15 + Math.floor(chance(mover.n, 2 * tick + 9) * 46);
      }
      mover.x += (Math.cos(mover.angle) * SPEED) / 60;
      mover.z += (Math.sin(mover.angle) * SPEED) / 60;
      member.x = Math.max(-EDGE, Math.min(mover.x, EDGE));
      member.z = Math.max(-EDGE, Math.min(mover.z, EDGE));
    }
  }
}
