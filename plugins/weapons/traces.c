// Showing each attack once on each screen: at once where it was predicted, and from the room's event
// elsewhere.
#include "parts.h"

enum { STREAK_STEPS = 5, BLAST_STEPS = 14, FORESIGHTS = 128 };
enum { SPARK_COLOR = 0xffd98a };

// Steps by which a client may mistime its projectile's landing, and still have shown the one that the room
// reports.
enum { LANDING_SLACK = 2 };

// On a client's TD_ROOT: the steps in which it has shown an attack of its own begin, or a projectile land.
// Each is at its number modulo the length, which is as far as a client can be ahead of its room.
TD_TRAIT(tdi_foreseen, NULL, TD_LOCAL, TD_ARRAY(int64_t, starts, FORESIGHTS),
         TD_ARRAY(int64_t, landings, FORESIGHTS));

static void trace(const td_step *step, const tdi_attacked *a) {
    td_entity entity = td_spawn(step->world);
    TD_SET(step->world, entity, td_transform, .position = a->to);
    TD_PUT(step->world, entity, td_trace,
           (td_trace){a->name, a->by, a->from, a->to, a->blast, a->began, a->landed, step->number});
}

void tdi_show_attack(const td_step *step, tdi_attacked attacked) {
    td_world *world = step->world;
    attacked.step = step->number;
    if (step->referee) {
        td_emit(step, TD_TO_ALL, TD_WHOLE(tdi_attacked, attacked));
    } else if (!td_is_replaying(world)) {
        tdi_foreseen foreseen = TD_GET(world, TD_ROOT, tdi_foreseen);
        (attacked.began ? foreseen.starts : foreseen.landings)[(uint64_t)step->number % FORESIGHTS] =
            step->number;
        TD_PUT(world, TD_ROOT, tdi_foreseen, foreseen);
        trace(step, &attacked);
    }
}

static bool was_foreseen(td_world *world, const tdi_attacked *a) {
    if (td_owner(world, a->by) != td_local_player(world)) {
        return false;
    }
    tdi_foreseen foreseen = TD_GET(world, TD_ROOT, tdi_foreseen);
    uint64_t slack = a->began ? 0 : LANDING_SLACK;
    for (uint64_t i = 0; i <= 2 * slack; i++) {
        uint64_t step = (uint64_t)a->step - slack + i;
        if (step > 0 &&
            (uint64_t)(a->began ? foreseen.starts : foreseen.landings)[step % FORESIGHTS] == step) {
            return true;
        }
    }
    return false;
}

static void traceAttacks(const td_step *step) {
    TD_READ_EACH(step->world, it, TD_WITH(td_trace, shown)) {
        int64_t life = shown->blast > 0 ? BLAST_STEPS : STREAK_STEPS;
        if (shown->since > step->number || shown->since <= step->number - life) {
            td_destroy(step->world, it.entity);
        }
    }
    TD_EACH_EVENT(step, it, tdi_attacked, attacked) {
        if (!was_foreseen(step->world, attacked)) {
            trace(step, attacked);
        }
    }
}

static void draw_trace(td_view *view) {
    td_trace shown = TD_READ(view, td_trace);
    td_vec3 back = td_v3_sub(shown.from, shown.to);
    float length = td_v3_length(back);
    if (length > 0) {
        // Half way from the cylinder's axis, which is y, to the streak's. A half turn about that swaps them.
        td_vec3 axis = td_v3_normalize(td_v3(back.x, back.y + (back.y < 0 ? -length : length), back.z));
        TD_DRAW(view, td_shape, .form = TD_FORM_CYLINDER, .size = {0.03F, length, 0.03F},
                .position = td_v3_scale(back, 0.5F), .rotation = {axis.x, axis.y, axis.z, 0},
                .color = SPARK_COLOR, .opacity = 0.45F);
    }
    if (shown.landed) {
        float width = shown.blast > 0 ? 2 * shown.blast : 0.2F;
        TD_DRAW(view, td_shape, .form = TD_FORM_SPHERE, .size = {width, width, width}, .color = SPARK_COLOR,
                .opacity = 0.45F);
    }
}

static void draw_projectile(td_view *view) {
    TD_DRAW(view, td_shape, .form = TD_FORM_SPHERE, .size = {0.2F, 0.2F, 0.2F}, .color = SPARK_COLOR,
            .glow = 2);
}

void tdi_list_traces(td_builder *b) {
    TD_LIST_TRAIT(b, tdi_attacked);
    TD_LIST_TRAIT(b, tdi_foreseen);
    TD_VIEW(b, td_trace, draw_trace, .is_fallback = true);
    TD_VIEW(b, td_projectile, draw_projectile, .is_fallback = true);
    TD_SYSTEM(b, TD_PHYSICS, traceAttacks, .side = TD_CLIENT);
}
