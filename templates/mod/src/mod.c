// Puts a beacon beside where players start. mod.json says what a beacon is.
#include <tandem/mod.h>

static uint32_t rings;

void td_mod_init(void) {
    td_spawn_points starts = td_mod_spawn_points();
    td_spawn_point at = starts.count ? starts.items[0] : (td_spawn_point){0};
    at.position.x += 1.5F;
    at.position.z -= 1.5F;
    td_mod_spawn("beacon", at);
}

void td_mod_on_join(uint32_t player) {
    td_mod_log("welcome, player %u", player);
}

void td_mod_on_interact(const td_mod_interaction *interaction) {
    td_handle beacon = interaction->target.entity;
    TD_MOD_SET(beacon, "label", {"text", td_mod_text(td_mod_format("Rings: %u", ++rings))});
    TD_MOD_SET(td_mod_part(beacon, "orb"), "material", {"color", td_mod_color(td_mod_random_below(1 << 24))});
}
