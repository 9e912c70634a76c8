// A game's own actions in `tandem simulate --keys`, and in its recording.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { folderOf, refusal, simulate, tandem } from "./program.mjs";

const game = folderOf({
  "tandem.json": { name: "range", scene: "range" },
  "src/game.c": `
    #include <tandem/tandem.h>
    TD_TRAIT(Weapons, "weapons", TD_PLAYER_INPUT, TD_BOOL(fire, false), TD_U8(slot, 0, TD_RANGE(0, 4, 1)));
    TD_TRAIT(Tally, "tally", TD_U32(fired, 0), TD_U32(slots, 0), TD_F32(yaws, 0));
    static void count(const td_step *step) {
        TD_READ_EACH(step->world, it, TD_WITH(Weapons, weapons), TD_WITH(td_input, input)) {
            Tally t = TD_GET(step->world, TD_ROOT, Tally);
            TD_PUT(step->world, TD_ROOT, Tally, (Tally){t.fired + weapons->fire, t.slots + weapons->slot, t.yaws + input->yaw});
        }
    }
    TD_PLUGIN(range_plugin, b, .name = "range") {
        TD_LIST_TRAIT(b, Weapons);
        TD_LIST_TRAIT(b, Tally);
        TD_SYSTEM(b, TD_RULES, count);
    }
    static void range(td_scene *s) { td_replicas(s); }
    TD_GAME(b) {
        TD_USE_PLUGIN(b, range_plugin);
        TD_SCENE(b, range);
    }`,
});

const KEYS = ["--keys", "w+fire:5,fire+slot=3+yaw=-0.5:4,weapons.slot=2:1,none", "--steps", 60];

test("each action is held for its span and no longer, alone and in a room, and its recording replays", () => {
  const recording = join(game, "range.replay");
  const alone = simulate(game, [...KEYS, "--record", recording]);
  for (const { singletons } of [alone, simulate(game, [...KEYS, "--room", "--latency", 50])]) {
    assert.deepEqual(singletons.tally, { fired: 9, slots: 14, yaws: -2 });
  }
  assert.equal(JSON.parse(tandem(["replay", recording, "--game", game, "--json"]).stdout).hash, alone.hash);
});

test("a wrong action or value is refused", () => {
  const cases = { fyre: /no key 'fyre'; did you mean 'fire'/, "slot=9": /slot.*4/, "slot=two": /'two' is not a number/, "yaw=": /'' is not a number/ };
  for (const [keys, message] of Object.entries(cases)) assert.match(refusal(["simulate", "--game", game, "--keys", keys]), message);
});
