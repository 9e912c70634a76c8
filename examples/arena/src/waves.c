// Each round is a wave. Killing all of it wins, and brings a larger one. If time runs out or every ranger is
// down at once, it is back to the first.
#include "arena.h"

enum { MOST_ALIVE = 32, COINS_A_WAVE = 5 };
static const float ARRIVAL_SECONDS = 14; // Over which a wave comes in, if it is killed as fast.

// On TD_ROOT while a wave is coming in.
TD_TRAIT(Horde, "horde", TD_SERVER_ONLY, TD_I32(waiting, 0), TD_I64(nextAt, 0), TD_I64(gap, 0));

static uint32_t count_of(td_world *world, const td_trait *trait) {
    td_walk walk;
    uint32_t count = 0;
    td_walk_begin(&walk, world, &(td_term){.match = TD_MATCH_WITH, .trait = trait}, 1);
    for (td_entity entity; td_walk_next(&walk, &entity);) {
        count++;
    }
    return count;
}

static void begin_wave(td_world *world) {
    uint32_t rangers = count_of(world, TD_TRAIT_OF(td_character));
    int32_t size = (int32_t)((5 + 3 * TD_GET(world, TD_ROOT, Siege).wave) * (rangers + 1) / 2);
    TD_SET(world, td_find_place(world, "round"), td_round, .target = size);
    TD_SET(world, TD_ROOT, Horde, .waiting = size, .gap = td_steps(ARRIVAL_SECONDS / (float)size));
}

static void end_wave(td_world *world, bool is_won) {
    uint32_t wave = TD_GET(world, TD_ROOT, Siege).wave;
    TD_REMOVE(world, TD_ROOT, Horde);
    TD_READ_EACH(world, it, TD_HAVING(Monster), TD_WITHOUT(td_fallen)) {
        td_destroy(world, it.entity);
    }
    TD_SET(world, TD_ROOT, Siege, .wave = is_won ? wave + 1 : 1);
    if (!is_won) {
        return;
    }
    TD_UPDATE_EACH(world, it, TD_WITH(Career, career)) {
        career->coins += COINS_A_WAVE * wave;
        career->bestWave = wave > career->bestWave ? wave : career->bestWave;
    }
    if (wave > TD_GET(world, TD_ROOT, Record).wave) {
        TD_SET(world, TD_ROOT, Record, .wave = wave);
    }
}

static void judgeWaves(const td_step *step) {
    td_world *world = step->world;
    TD_EACH_EVENT(step, it, td_died, death) {
        if (TD_HAS(world, death->entity, Monster)) {
            td_add_score(step->referee, 1);
        }
    }
    if (td_is_round_playing(world) && td_is_none(td_nearest_character(world, td_v3(0, 0, 0)).entity)) {
        td_end_round(step->referee, false);
    }
}

static void runWaves(const td_step *step) {
    td_world *world = step->world;
    TD_EACH_EVENT(step, it, td_round_began, began) {
        begin_wave(world);
    }
    TD_EACH_EVENT(step, it, td_round_ended, ended) {
        end_wave(world, ended->isWon);
    }
    Horde horde = TD_GET(world, TD_ROOT, Horde);
    if (horde.waiting == 0 || step->number < horde.nextAt ||
        count_of(world, TD_TRAIT_OF(Monster)) >= MOST_ALIVE) {
        return;
    }
    uint32_t gates = count_of(world, TD_TRAIT_OF(Gate));
    TD_READ_EACH(world, it, TD_HAVING(Gate), TD_WITH(td_transform, gate)) {
        if (gates > 0 && it.index == (uint32_t)(horde.waiting + 1) % gates) {
            summon_monster(world, TD_GET(world, TD_ROOT, Siege).wave, *gate);
        }
    }
    TD_SET(world, TD_ROOT, Horde, .waiting = horde.waiting - 1, .nextAt = step->number + horde.gap);
}

TD_PLUGIN(waves_plugin, b, .name = "waves", .description = "Makes each round a wave of monsters.") {
    TD_NEEDS(b, td_rounds_plugin);
    TD_BEHAVIOUR(b, Gate, .description = "Monsters come out of it.", .trust = TD_SERVER);
    TD_LIST_TRAIT(b, Siege);
    TD_LIST_TRAIT(b, Horde);
    TD_LIST_TRAIT(b, Record);
    TD_SYSTEM(b, TD_RULES, judgeWaves);
    TD_SYSTEM(b, TD_RULES, runWaves);
}
