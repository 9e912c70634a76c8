// What the arena's files share.
#pragma once

#include <string.h>
#include <tandem/plugins/abilities.h>
#include <tandem/plugins/day_clock.h>
#include <tandem/plugins/inventory.h>
#include <tandem/plugins/npcs.h>
#include <tandem/plugins/rounds.h>
#include <tandem/tandem.h>

enum { RANGERS = 1, MONSTERS = 2 }; // Teams.

TD_TRAIT(Controls, "controls", TD_PLAYER_INPUT, TD_BOOL(fire, false), TD_BOOL(comet, false),
         TD_BOOL(drink, false));

// On a seat, and so in its player's save, as their bag is.
TD_TRAIT(Career, "career", TD_SAVED, TD_U32(coins, 0), TD_U32(kills, 0), TD_U32(level, 1),
         TD_U32(bestWave, 0));

// On TD_ROOT, and so in the room's save: the highest wave that has been cleared here.
TD_TRAIT(Record, "record", TD_SAVED, TD_U32(wave, 0));

// On TD_ROOT: the wave that is being fought, or that comes next.
TD_TRAIT(Siege, "siege", TD_U32(wave, 1, TD_RANGE(1, 1000, 1)));

TD_TRAIT(Monster, "monster", TD_U32(bounty, 1));

// Monsters come out of it, the way that it faces.
TD_TAG(Gate, "gate");

extern const td_plugin rangers_plugin, monsters_plugin, waves_plugin, shop_plugin, hud_plugin,
    flourishes_plugin;

// Parts of the scene.
void grounds(td_scene *s);
void items(td_scene *s);
void ranger_spawns(td_scene *s);
void shop(td_scene *s);
void hud(td_scene *s);

// Puts one of the monsters of a wave at a gate.
void summon_monster(td_world *world, uint32_t wave, td_transform gate);

// `distance` metres from the middle, `turns` of the way round from the south, and facing the middle.
td_transform on_circle(float distance, float turns);

// Declares the entity's model, which faces as the entity does and stands `depth` below its position.
void draw_model(td_scene *s, const char *model, float depth);

static inline bool is_named(const char *name, const char *wanted) {
    return strcmp(name, wanted) == 0;
}
