// A game without physics, which has a field of every kind and behaviours that misbehave on request.
#include <stdlib.h>
#include <tandem/tandem.h>

TD_ENUM_TYPE(Mood, TD_CHOICE(CALM, "calm"), TD_CHOICE(ANGRY, "angry"));
TD_RECORD(Stop, TD_VEC3(at, 0, 0, 0), TD_F32(wait, 1, TD_RANGE(0, 60, 1)), TD_STRING(sign, ""));

TD_TRAIT(Specimen, "specimen", TD_BOOL(flag, true), TD_I8(tiny, 1), TD_U16(small, 2), TD_I64(big, 3),
         TD_U64(huge, 4), TD_F32(ratio, 0.5f, TD_RANGE(0, 1, 0.1)), TD_F64(precise, 0),
         TD_VEC3(offset, 0, 0, 0), TD_QUAT(turn), TD_COLOR(tint, 0x102030), TD_ENUM(Mood, mood, CALM),
         TD_STRING(title, "none"), TD_REF(target), TD_ARRAY(int32_t, pair, 2), TD_LIST(td_string, words, 3),
         TD_LIST(Stop, route, 2));

// On the root: what all players have pressed so far.
TD_TRAIT(Pressed, "pressed", TD_F32(x, 0), TD_F32(z, 0), TD_U32(jumps, 0), TD_U32(interacts, 0),
         TD_U32(actions, 0));

// From `step` on, it takes its value from outside the world.
TD_TRAIT(Leak, "leak", TD_I64(step, 5), TD_U32(value, 0));

// At `step` its entity is destroyed, the step fails, or the process dies.
TD_ENUM_TYPE(Doom, TD_CHOICE(VANISH, "vanish"), TD_CHOICE(FAIL, "fail"), TD_CHOICE(CRASH, "crash"));
TD_TRAIT(Fuse, "fuse", TD_I64(step, 5), TD_ENUM(Doom, doom, VANISH));

TD_TRAIT(Row, "rowProps", TD_U32(count, 2, TD_RANGE(0, 10, 1)));
TD_TRAIT(Crate, "crateProps", TD_I8(weight, 7));

static void countPresses(const td_step *step) {
    Pressed pressed = TD_GET(step->world, TD_ROOT, Pressed);
    TD_READ_EACH(step->world, it, TD_WITH(td_input, input)) {
        pressed.x += input->moveX;
        pressed.z += input->moveZ;
        pressed.jumps += input->jump;
        pressed.interacts += input->interact;
        pressed.actions += input->action;
    }
    TD_PUT(step->world, TD_ROOT, Pressed, pressed);
}

static void leakCalls(const td_step *step) {
    static uint32_t calls;
    TD_UPDATE_EACH(step->world, it, TD_WITH(Leak, leak)) {
        leak->value = step->number >= leak->step ? ++calls : 0;
    }
}

static void burnFuses(const td_step *step) {
    TD_READ_EACH(step->world, it, TD_WITH(Fuse, fuse)) {
        if (step->number != fuse->step) {
            continue;
        }
        if (fuse->doom == CRASH) {
            abort();
        }
        if (fuse->doom == FAIL) {
            td_world_fail(step->world, TD_BAD_CALL, "the fuse blew");
        }
        td_destroy(step->world, it.entity);
    }
}

TD_PLUGIN(specimens_plugin, b, .name = "specimens", .description = "Holds \"specimens\".") {
    TD_LIST_TRAIT(b, Pressed);
    TD_BEHAVIOUR(b, Specimen, .description = "Has a field of every kind.", .trust = TD_SERVER);
    TD_BEHAVIOUR(b, Leak, .description = "Breaks determinism.", .trust = TD_SERVER);
    TD_BEHAVIOUR(b, Fuse, .description = "Ends badly.", .trust = TD_SERVER);
    TD_SYSTEM(b, TD_INPUT, countPresses);
    TD_SYSTEM(b, TD_RULES, leakCalls);
    TD_SYSTEM(b, TD_RULES, burnFuses);
}

TD_TAG(Spare, "spare");

TD_PLUGIN(unlisted_plugin, b, .name = "unlisted", .description = "Is linked in, but not listed.") {
    TD_BEHAVIOUR(b, Spare, .description = "Does nothing.");
}

static void row(td_scene *s) {
    for (uint32_t i = 0; i < TD_GIVEN(s, Row).count; i++) {
        TD_ENTITY(s, .position = {(float)i, 0, 0}) {
            TD_USE(s, Specimen, .small = (uint16_t)i);
        }
    }
}

static void crate(td_scene *s) {
    TD_ENTITY(s, .key = "crate") {
        TD_USE(s, Specimen, .tiny = TD_GIVEN(s, Crate).weight);
    }
}

TD_GAME(b) {
    TD_USE_PLUGIN(b, specimens_plugin);
    TD_SCENE(b, row, .props = TD_TRAIT_OF(Row));
    TD_PREFAB(b, crate, .props = TD_TRAIT_OF(Crate));
}
