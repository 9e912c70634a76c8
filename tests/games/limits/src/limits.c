#include "limits.h"

#include <tandem/plugins/abilities.h>
#include <tandem/plugins/coop.h>
#include <tandem/plugins/inventory.h>
#include <tandem/plugins/npcs.h>
#include <tandem/plugins/stats.h>
#include <tandem/plugins/weapons.h>

errands the;

static void run_once(td_system_fn **errand, const td_step *step) {
    td_system_fn *run = *errand;
    *errand = NULL;
    if (run) {
        run(step);
    }
}

static void serveRoom(const td_step *step) {
    uint32_t heard = 0;
    TD_EACH_EVENT(step, it, Shout, shout) {
        heard++;
    }
    the.shouts += heard;
    the.most_shouts = heard > the.most_shouts ? heard : the.most_shouts;
    run_once(&the.in_room, step);
}

static void serveClient(const td_step *step) {
    run_once(&the.on_client, step);
}

TD_PLUGIN(errands_plugin, b, .name = "errands", .description = "Does what a test asks.") {
    TD_BEHAVIOUR(b, Note, .description = "Holds text.", .trust = TD_SERVER);
    TD_LIST_TRAIT(b, Shout);
    TD_SYSTEM(b, TD_RULES, serveRoom);
    TD_SYSTEM(b, TD_RULES, serveClient, .side = TD_CLIENT);
}

static void empty(td_scene *s) {
    (void)s;
}

static void asked(td_scene *s) {
    the.scene(s);
}

static void sign(td_scene *s) {
    TD_ENTITY(s, .key = "sign") {
        TD_USE(s, Note, .text = TD_GIVEN(s, Note).text);
    }
}

// A name that starts with '!' is refused, and is itself the reason.
static bool admit(td_world *world, const td_applicant *applicant, td_error *refusal) {
    (void)world;
    return *applicant->identity.name != '!' || td_fail(refusal, TD_BAD_CALL, "%s", applicant->identity.name);
}

TD_GAME(b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, td_behaviours_plugin);
    TD_USE_PLUGIN(b, td_rewind_plugin);
    TD_USE_PLUGIN(b, td_coop_plugin);
    TD_USE_PLUGIN(b, td_machines_plugin);
    TD_USE_PLUGIN(b, td_npcs_plugin);
    TD_USE_PLUGIN(b, td_stats_plugin);
    TD_USE_PLUGIN(b, td_cooldowns_plugin);
    TD_USE_PLUGIN(b, td_resources_plugin);
    TD_USE_PLUGIN(b, td_weapons_plugin);
    TD_USE_PLUGIN(b, td_abilities_plugin);
    TD_USE_PLUGIN(b, td_inventory_plugin);
    TD_USE_PLUGIN(b, errands_plugin);
    TD_ADMISSION(b, admit);
    TD_SCENE(b, empty);
    TD_SCENE(b, asked);
    TD_PREFAB(b, sign, .props = TD_TRAIT_OF(Note));
}
