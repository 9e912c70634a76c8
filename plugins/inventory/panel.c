// What the page's bag shows. A view cannot look for an item's definition, so a Client system joins the two.
#include "parts.h"

#include <math.h>
#include <stdio.h>

// A cooldown is shown in this many stages, so that the bag is not drawn anew in every step.
static const float WAIT_STAGES = 20;

// Each is followed by the item's title.
static const char *const REFUSALS[] = {
    [TD_BAG_DONE] = "",
    [TD_BAG_NOT_THERE] = "Not in your bag: ",
    [TD_BAG_NO_ROOM] = "No room for: ",
    [TD_BAG_WRONG_SLOT] = "Does not go there: ",
    [TD_BAG_LOCKED] = "Locked: ",
    [TD_BAG_NO_USE] = "No use now: ",
    [TD_BAG_NOT_READY] = "Not ready: ",
    [TD_BAG_NO_KEY] = "You need: ",
};

static void notice(const td_step *step, const char *opening, const char *name) {
    td_item item;
    tdi_read_item(step->world, name, &item);
    char text[320];
    // A title that is cut could end within a character.
    int length = snprintf(text, sizeof text, "%s%s", opening, item.title);
    TD_SET(step->world, TD_ROOT, td_bag_panel, .notice = length < (int)sizeof text ? text : opening,
           .noticed = step->number);
}

static td_shown_slot show(td_world *world, td_entity holder, const td_slot *slot) {
    if (slot->count == 0) {
        return (td_shown_slot){.worn = slot->worn};
    }
    td_item item;
    tdi_read_item(world, slot->item, &item);
    float wait = item.usable ? 1 - td_cooldown_progress(world, holder, tdi_timer_of(&item)) : 0;
    return (td_shown_slot){slot->worn,   slot->item,  slot->count,
                           slot->locked, item.title,  item.description,
                           item.image,   item.frame,  item.color,
                           item.worn,    item.usable, ceilf(wait * WAIT_STAGES) / WAIT_STAGES};
}

static bool is_outdated(td_world *world, td_entity holder, const td_bag_panel *panel) {
    bool has_changed = !td_same(panel->holder, holder);
    for (uint32_t i = 0; i < panel->slots.count; i++) {
        has_changed |= panel->slots.items[i].wait > 0;
    }
    TD_READ_EACH(world, it, TD_CHANGED(td_belongings)) {
        has_changed = true;
    }
    TD_READ_EACH(world, it, TD_CHANGED(td_contents)) {
        has_changed |= td_same(it.entity, holder);
    }
    TD_READ_EACH(world, it, TD_CHANGED(td_item)) {
        has_changed = true;
    }
    TD_READ_EACH(world, it, TD_REMOVED(td_item)) {
        has_changed = true;
    }
    TD_READ_EACH(world, it, TD_CHANGED(td_cooldowns)) {
        has_changed |= td_same(it.entity, holder);
    }
    return has_changed;
}

static void showBag(const td_step *step) {
    td_world *world = step->world;
    td_entity holder = TD_GET(world, td_seat(world, td_local_player(world)), td_player).body;
    if (!TD_HAS(world, holder, td_bag)) {
        TD_REMOVE(world, TD_ROOT, td_bag_panel);
        return;
    }
    td_bag_panel panel = TD_GET(world, TD_ROOT, td_bag_panel);
    if (is_outdated(world, holder, &panel)) {
        td_belongings all = td_belongings_of(world, holder);
        for (panel.slots.count = 0; panel.slots.count < all.slots.count; panel.slots.count++) {
            panel.slots.items[panel.slots.count] = show(world, holder, &all.slots.items[panel.slots.count]);
        }
        panel.holder = holder;
        TD_PUT(world, TD_ROOT, td_bag_panel, panel);
    }
    TD_EACH_EVENT(step, it, td_looted, looted) {
        char count[16];
        (void)snprintf(count, sizeof count, "+%u ", looted->count);
        notice(step, count, looted->item);
    }
    TD_EACH_EVENT(step, it, td_bag_refused, refused) {
        bool is_known = (size_t)refused->reason < sizeof REFUSALS / sizeof *REFUSALS;
        notice(step, is_known ? REFUSALS[refused->reason] : "", refused->item);
    }
}

static void draw_bag(td_view *view) {
    td_bag_panel panel = TD_READ(view, td_bag_panel);
    td_view_draw(view, TD_WHOLE(td_bag_panel, panel));
}

void tdi_list_panel(td_builder *b) {
    TD_VIEW(b, td_bag_panel, draw_bag);
    TD_SYSTEM(b, TD_PHYSICS, showBag, .side = TD_CLIENT);
}
