// What the plugin's files share.
#pragma once

#include <string.h>
#include <tandem/plugins/inventory.h>
#include <tandem/tandem.h>

// Writes a holder's belongings, and brings the modifiers of what it wears in line with them.
void tdi_keep_belongings(td_referee *referee, td_entity holder, const td_belongings *belongings);

// False if the scene defines no such item. `item` then has the defaults, and the name as its title.
bool tdi_read_item(td_world *world, const char *name, td_item *item);

// The same, and it keeps an error that names `user` if there is none.
bool tdi_require_item(td_world *world, const char *name, const char *user, td_item *item);

// `count` is at most what the slot holds.
void tdi_take_from(td_slot *slot, uint32_t count);

static inline bool tdi_holds(const td_slot *slot, const char *item) {
    return slot->count > 0 && strcmp(slot->item, item) == 0;
}

static inline const char *tdi_timer_of(const td_item *item) {
    return *item->timer ? item->timer : item->name;
}

// Leaves loot at the holder's feet, which they take only once they have been out of its reach.
td_entity tdi_drop_at_feet(td_world *world, td_entity holder, const char *item, uint32_t count);

void tdi_list_bags(td_builder *b);
void tdi_list_bag_orders(td_builder *b);
void tdi_list_loot(td_builder *b);
void tdi_list_panel(td_builder *b);
