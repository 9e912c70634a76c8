// A game before an edit. tally_new is the same game after it.
#include <tandem/tandem.h>

TD_TRAIT(Tally, "tally", TD_I16(count, 0), TD_I32(stride, 1), TD_F32(distance, 0), TD_STRING(note, ""),
         TD_BOOL(dropped, true), TD_I32(limit, 0), TD_REF(token));
TD_TRAIT(Token, "token", TD_I64(madeOn, 0));
TD_TAG(Retired, "retired");

static void countUp(const td_step *step) {
    TD_UPDATE_EACH(step->world, it, TD_WITH(Tally, tally)) {
        tally->count += tally->stride;
        tally->distance += 0.25f;
        if (step->number == 3) {
            tally->note = "written by the old code";
            tally->token = td_spawn(step->world);
            TD_SET(step->world, tally->token, Token, .madeOn = step->number);
            TD_ADD(step->world, tally->token, Retired);
        }
    }
}

TD_PLUGIN(tallies_plugin, b, .name = "tallies", .description = "Counts steps.") {
    TD_LIST_TRAIT(b, Token);
    TD_LIST_TRAIT(b, Retired);
    TD_BEHAVIOUR(b, Tally, .description = "Counts up.", .trust = TD_SERVER);
    TD_SYSTEM(b, TD_RULES, countUp);
}

static void yard(td_scene *s) {
    TD_ENTITY(s, .key = "kept") {
        TD_USE(s, Tally, .stride = 2, .limit = 100);
    }
    TD_ENTITY(s, .key = "removed") {
    }
}

TD_GAME(b) {
    TD_USE_PLUGIN(b, tallies_plugin);
    TD_SCENE(b, yard);
}
