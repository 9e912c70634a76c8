// Moving, using, dropping and locking. An order is judged against the bag as it is now, whatever its sender
// saw, and changes a copy that is kept only if all of it could be done.
#include "parts.h"

// An order in progress. `item` defines what is in `from`.
typedef struct handling {
    const td_step *step;
    td_entity holder;
    td_belongings all;
    td_slot *from;
    td_item item;
    bool is_defined;
} handling;

static uint32_t capacity_of(const td_slot *slot, const td_item *item) {
    return !*slot->worn ? item->stack : strcmp(slot->worn, item->worn) == 0;
}

static bool takes_whole(const td_slot *slot, const td_item *item, uint32_t count) {
    return !*slot->worn || count <= capacity_of(slot, item);
}

static td_bag_result swap(handling *h, td_slot *to) {
    td_item other;
    tdi_read_item(h->step->world, to->item, &other);
    if (!takes_whole(to, &h->item, h->from->count) || !takes_whole(h->from, &other, to->count)) {
        return TD_BAG_WRONG_SLOT;
    }
    td_slot held = *h->from;
    *h->from = (td_slot){held.worn, to->item, to->count, to->locked};
    *to = (td_slot){to->worn, held.item, held.count, held.locked};
    return TD_BAG_DONE;
}

static td_bag_result move(handling *h, td_slot *to, uint32_t count) {
    bool is_whole = count == h->from->count;
    if (to == h->from) {
        return TD_BAG_DONE;
    }
    if (is_whole && !tdi_holds(to, h->item.name) && takes_whole(to, &h->item, count)) {
        return swap(h, to);
    }
    uint32_t capacity = capacity_of(to, &h->item);
    if (capacity == 0) {
        return TD_BAG_WRONG_SLOT;
    }
    if (h->from->locked || to->locked) {
        return TD_BAG_LOCKED;
    }
    if (to->count >= capacity || (to->count > 0 && !tdi_holds(to, h->item.name))) {
        return TD_BAG_NO_ROOM;
    }
    count = count < capacity - to->count ? count : capacity - to->count;
    to->item = h->item.name;
    to->count += count;
    tdi_take_from(h->from, count);
    return TD_BAG_DONE;
}

// Into the first empty slot that it belongs in or, to put it on, in place of what is worn there.
static td_bag_result put_on_or_off(handling *h) {
    const char *worn = *h->from->worn ? "" : h->item.worn;
    td_slot *taken = NULL;
    for (td_slot *slot = h->all.slots.items; slot < h->all.slots.items + h->all.slots.count; slot++) {
        if (strcmp(slot->worn, worn) == 0 && slot->count == 0) {
            return move(h, slot, h->from->count);
        }
        taken = !taken && strcmp(slot->worn, worn) == 0 ? slot : taken;
    }
    return !*worn ? TD_BAG_NO_ROOM : taken ? move(h, taken, h->from->count) : TD_BAG_WRONG_SLOT;
}

static td_bag_result use(handling *h) {
    const td_item *item = &h->item;
    td_world *world = h->step->world;
    if (!item->usable) {
        return *item->worn || *h->from->worn ? put_on_or_off(h) : TD_BAG_NO_USE;
    }
    if (h->from->locked) {
        return TD_BAG_LOCKED;
    }
    if (TD_HAS(world, h->holder, td_fallen) || td_cooldown_left(world, h->holder, tdi_timer_of(item)) > 0) {
        return TD_BAG_NOT_READY;
    }
    uint32_t modifiers = item->seconds > 0 ? item->modifiers.count : 0;
    if (*item->restores && td_restore(h->step->referee, h->holder, item->restores, item->amount) == 0 &&
        modifiers == 0) {
        return TD_BAG_NO_USE;
    }
    td_remove_modifiers(h->step->referee, h->holder, item->name);
    for (uint32_t i = 0; i < modifiers; i++) {
        td_modifier modifier = item->modifiers.items[i];
        modifier.source = item->name;
        td_add_modifier(h->step->referee, h->holder, modifier, item->seconds);
    }
    if (item->cooldown > 0) {
        td_start_cooldown(world, h->holder, tdi_timer_of(item), item->cooldown);
    }
    TD_EMIT(h->step, td_owner(world, h->holder), td_item_used, .holder = h->holder, .item = item->name);
    tdi_take_from(h->from, item->kept ? 0 : 1);
    return TD_BAG_DONE;
}

static td_bag_result drop(handling *h, uint32_t count) {
    if (h->from->locked || !h->is_defined) {
        return TD_BAG_LOCKED;
    }
    if (td_is_none(tdi_drop_at_feet(h->step->world, h->holder, h->item.name, count))) {
        return TD_BAG_NO_ROOM;
    }
    tdi_take_from(h->from, count);
    return TD_BAG_DONE;
}

static td_slot *find_slot(td_belongings *all, const td_bag_order *order) {
    const char *item = order->item ? order->item : "";
    td_slot *locked = NULL;
    for (td_slot *slot = all->slots.items; slot < all->slots.items + all->slots.count; slot++) {
        if (slot - all->slots.items == order->from) {
            return slot->count > 0 && (!*item || tdi_holds(slot, item)) ? slot : NULL;
        }
        if (order->from < 0 && tdi_holds(slot, item)) {
            if (slot->locked == (order->verb == TD_BAG_UNLOCK)) {
                return slot;
            }
            locked = slot;
        }
    }
    return locked;
}

static td_bag_result carry_out(handling *h, const td_bag_order *order) {
    uint32_t count = order->count > 0 && order->count < h->from->count ? order->count : h->from->count;
    switch (order->verb) {
    case TD_BAG_MOVE:
        return (uint32_t)order->to < h->all.slots.count ? move(h, &h->all.slots.items[order->to], count)
                                                        : TD_BAG_NOT_THERE;
    case TD_BAG_USE:
        return use(h);
    case TD_BAG_DROP:
        return drop(h, count);
    case TD_BAG_LOCK:
    case TD_BAG_UNLOCK:
        h->from->locked = order->verb == TD_BAG_LOCK;
        return TD_BAG_DONE;
    }
    return TD_BAG_NO_USE;
}

td_bag_result td_order_bag(const td_step *step, td_entity holder, td_bag_order order) {
    if (!step->referee) {
        td_world_fail(step->world, TD_BAD_CALL,
                      "td_order_bag is for the room; a Client system emits td_bag_order");
        return TD_BAG_NOT_READY;
    }
    handling h = {.step = step, .holder = holder, .all = td_belongings_of(step->world, holder)};
    if (!(h.from = find_slot(&h.all, &order))) {
        return TD_BAG_NOT_THERE;
    }
    h.is_defined = tdi_read_item(step->world, h.from->item, &h.item);
    td_bag_result result = carry_out(&h, &order);
    if (result == TD_BAG_DONE) {
        tdi_keep_belongings(step->referee, holder, &h.all);
    }
    return result;
}

td_bag_result td_use_item(const td_step *step, td_entity holder, const char *item) {
    return td_order_bag(step, holder, (td_bag_order){.verb = TD_BAG_USE, .item = item, .from = -1});
}

static void obeyBagOrders(const td_step *step) {
    td_world *world = step->world;
    TD_EACH_EVENT(step, it, td_bag_order, order) {
        td_entity body = TD_GET(world, td_seat(world, it.sender), td_player).body;
        td_bag_result result = td_order_bag(step, body, *order);
        if (result != TD_BAG_DONE && it.sender) {
            // The name is the client's text, so only one that the scene defines is sent back.
            TD_EMIT(step, it.sender, td_bag_refused, .reason = result,
                    .item = TD_GET(world, td_find_item(world, order->item), td_item).name);
        }
    }
}

void tdi_list_bag_orders(td_builder *b) {
    TD_LIST_TRAIT(b, td_bag_order);
    TD_LIST_TRAIT(b, td_bag_refused);
    TD_LIST_TRAIT(b, td_item_used);
    TD_SYSTEM(b, TD_RULES, obeyBagOrders);
}
