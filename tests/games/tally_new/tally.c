// tally_old after an edit: its trait gains, loses, reorders and widens fields, its system counts ten thousand
// times as fast, and its scene changes a prop, gains an entity and loses one.
#include <tandem/tandem.h>

TD_TRAIT(Token, "token", TD_I64(madeOn, 0));
TD_TRAIT(Tally, "tally", TD_REF(token), TD_U8(gained, 9), TD_STRING(note, ""), TD_F64(distance, 0),
         TD_I32(limit, 0), TD_I32(stride, 1), TD_I64(count, 0));

static void countFaster(const td_step *step) {
    TD_UPDATE_EACH(step->world, it, TD_WITH(Tally, tally)) {
        tally->count += (int64_t)tally->stride * 10000;
    }
}

TD_PLUGIN(tallies_plugin, b, .name = "tallies", .description = "Counts steps.") {
    TD_BEHAVIOUR(b, Tally, .description = "Counts up.", .trust = TD_SERVER);
    TD_LIST_TRAIT(b, Token);
    TD_SYSTEM(b, TD_RULES, countFaster);
}

static void yard(td_scene *s) {
    TD_ENTITY(s, .key = "added") {
    }
    TD_ENTITY(s, .key = "kept") {
        TD_USE(s, Tally, .stride = 2, .limit = 500);
    }
}

TD_GAME(b) {
    TD_USE_PLUGIN(b, tallies_plugin);
    TD_SCENE(b, yard);
}
