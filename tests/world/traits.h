// The traits that the world's tests share.
#pragma once

#include "support/play.h"

TD_TRAIT(Count, "count", TD_I32(value, 7), TD_U8(small, 0));
TD_TRAIT(Speed, "speed", TD_F32(value, 1));
TD_TRAIT(Named, "named", TD_STRING(name, "nobody"), TD_LIST(td_string, words, 3), TD_I16(age, 0));
TD_TRAIT(Glow, "glow", TD_LOCAL, TD_F32(level, 0));
TD_TRAIT(Secret, NULL, TD_I32(value, 0));
TD_TAG(Frozen, "frozen");

static inline void list_traits(td_builder *b) {
    TD_LIST_TRAIT(b, Count);
    TD_LIST_TRAIT(b, Speed);
    TD_LIST_TRAIT(b, Named);
    TD_LIST_TRAIT(b, Glow);
    TD_LIST_TRAIT(b, Secret);
    TD_LIST_TRAIT(b, Frozen);
}

// Spawns entities whose Count is their position in `spawned`.
static inline void spawn_counted(td_world *world, td_entity *spawned, int count) {
    for (int i = 0; i < count; i++) {
        spawned[i] = td_spawn(world);
        TD_SET(world, spawned[i], Count, .value = i);
    }
}
