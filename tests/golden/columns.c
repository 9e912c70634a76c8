#include "columns.h"

#include <string.h>
#include <tandem/tandem.h>

enum { COUNT = 1500, PASSES = 8 };

TD_TRAIT(Mote, "mote", TD_VEC3(at, 0, 0, 0), TD_F32(drag, 0), TD_U8(age, 0));

static void list_parts(td_builder *b) {
    TD_LIST_TRAIT(b, Mote);
}

TD_VECTORISED static void drift(td_vec3 *restrict at, uint8_t *restrict ages, const float *restrict drags,
                                uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        at[i].x -= at[i].x * drags[i];
        at[i].y += drags[i] / 3;
        at[i].z -= at[i].y * drags[i];
        ages[i] += drags[i] < 0;
    }
}

// Each result goes through memory, so it is rounded by itself.
static Mote drift_plainly(Mote mote) {
    volatile float x = mote.at.x * mote.drag;
    volatile float y = mote.drag / 3;
    mote.at.x -= x;
    mote.at.y += y;
    volatile float z = mote.at.y * mote.drag;
    mote.at.z -= z;
    mote.age += mote.drag < 0;
    return mote;
}

static bool are_alike(Mote a, Mote b) {
    return memcmp(&a.at, &b.at, sizeof a.at) == 0 && a.age == b.age;
}

// `motes` is by entity index.
static bool check_pass(td_world *world, td_reader *reader, Mote *motes, bool is_first) {
    TD_EACH_CHUNK(world, it, TD_HAVING(Mote)) {
        drift(TD_COLUMN(it, Mote, at), TD_COLUMN(it, Mote, age), TD_CONST_COLUMN(it, Mote, drag), it.count);
    }
    bool heard[COUNT + 1] = {false};
    td_reader_look(reader);
    TD_READ_EACH(world, it, TD_CHANGED(Mote), TD_SINCE(reader)) {
        heard[it.entity.index] = true;
    }
    uint32_t right = 0;
    TD_READ_EACH(world, it, TD_WITH(Mote, mote)) {
        Mote before = motes[it.entity.index];
        motes[it.entity.index] = drift_plainly(before);
        right += are_alike(*mote, motes[it.entity.index]) &&
                 heard[it.entity.index] == (is_first || !are_alike(*mote, before));
    }
    return right == COUNT;
}

bool check_columns(td_error *error) {
    static Mote motes[COUNT + 1];
    td_game *game = td_game_create(TD_GAME_DEF(list_parts), error);
    td_world *world = game ? td_world_create(TD_WORLD_DEF(.game = game), error) : NULL;
    td_reader *reader = world ? td_reader_create(world) : NULL;
    for (int i = 0; reader && i < COUNT; i++) {
        td_entity entity = td_spawn(world);
        Mote *mote = &motes[entity.index];
        mote->at = (td_vec3){td_random_between(world, 1, 100), td_random_between(world, 1, 9), 0.1f};
        mote->drag = td_random_below(world, 4) ? 0 : td_random_between(world, -0.3f, 0.3f);
        TD_PUT(world, entity, Mote, *mote);
    }
    bool agrees = reader != NULL;
    for (int pass = 0; agrees && pass < PASSES; pass++) {
        agrees = check_pass(world, reader, motes, pass == 0) ||
                 td_fail(error, TD_BAD_DATA, "pass %d over the columns differs from plain code", pass);
    }
    td_world_destroy(world);
    td_game_destroy(game);
    return agrees;
}
