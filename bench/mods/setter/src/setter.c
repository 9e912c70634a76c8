// Writes one number a thousand times a tick, and each write is a change.
#include <tandem/mod.h>

static td_handle lamp;

void td_mod_init(void) {
    lamp = td_mod_keep(td_mod_spawn("lamp", (td_spawn_point){0}));
}

void td_mod_on_tick(void) {
    for (int i = 1; i <= 1000; i++) {
        if (!TD_MOD_SET(lamp, "material", {"glow", td_mod_number(i / 100.0)})) {
            __builtin_trap();
        }
    }
}
