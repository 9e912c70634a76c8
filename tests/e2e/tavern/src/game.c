// An innkeeper at night, who counts each player's drinks in their save.
#include <string.h>
#include <tandem/plugins/day_clock.h>
#include <tandem/plugins/npcs.h>
#include <tandem/tandem.h>

TD_TRAIT(Tab, "tab", TD_SAVED, TD_OWNER_ONLY, TD_U32(drinks, 0));

static void pourDrinks(const td_step *step) {
    TD_EACH_EVENT(step, it, td_chosen, chosen) {
        td_entity seat = td_seat(step->world, chosen->player);
        if (strcmp(chosen->action, "drink") == 0) {
            TD_SET(step->world, seat, Tab, .drinks = TD_GET(step->world, seat, Tab).drinks + 1);
        }
    }
}

TD_TRAIT(Pass, "pass", TD_SERVER_ONLY, TD_BOOL(isBarred, false));

static bool admit(td_world *world, const td_applicant *applicant, td_error *refusal) {
    (void)world;
    const Pass *pass = applicant->claims;
    return !pass->isBarred || td_fail(refusal, TD_BAD_CALL, "%s", applicant->identity.name);
}

static void pinNames(const td_step *step) {
    TD_READ_EACH(step->world, it, TD_WITH(td_player, player), TD_WITH(td_identity, identity)) {
        if (!td_is_none(player->body)) {
            TD_SET(step->world, player->body, td_label, .text = identity->name, .height = 1);
        }
    }
}

static void draw_tab(td_view *v) {
    TD_DRAW(v, td_hud, .label = "Drinks", .value = td_view_text(v, "%u", TD_READ(v, Tab).drinks));
}

TD_PLUGIN(tabs_plugin, b, .name = "tabs", .description = "Counts drinks.") {
    TD_VIEW(b, Tab, draw_tab);
    TD_SYSTEM(b, TD_RULES, pourDrinks);
    TD_SYSTEM(b, TD_RULES, pinNames);
}

TD_GAME(b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, td_behaviours_plugin);
    TD_USE_PLUGIN(b, td_machines_plugin);
    TD_USE_PLUGIN(b, td_npcs_plugin);
    TD_USE_PLUGIN(b, td_day_clock_plugin);
    TD_USE_PLUGIN(b, tabs_plugin);
    TD_ADMISSION(b, admit, .claims = TD_TRAIT_OF(Pass));
}
