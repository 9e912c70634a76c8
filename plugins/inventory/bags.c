// What is in a bag. Each change is made to a copy, which is written whole or not at all.
#include "parts.h"

// The source of the modifiers of all that is worn. No item's name should clash with it.
static const char WORN[] = "worn items";

_Static_assert(sizeof(td_contents) == sizeof(td_belongings), "one record serves for both");

// Where a holder's slots are kept.
typedef struct shelf {
    td_entity entity;
    const td_trait *trait;
} shelf;

static shelf shelf_of(td_world *world, td_entity holder) {
    uint32_t player = TD_GET(world, holder, td_character).player;
    td_entity entity = !TD_HAS(world, holder, td_bag) ? TD_NONE : player ? td_seat(world, player) : holder;
    bool is_saved = td_same(entity, TD_ROOT) || TD_HAS(world, entity, td_player);
    return (shelf){entity, is_saved ? TD_TRAIT_OF(td_belongings) : TD_TRAIT_OF(td_contents)};
}

td_belongings td_belongings_of(td_world *world, td_entity holder) {
    shelf at = shelf_of(world, holder);
    td_belongings all;
    td_get(world, at.entity, at.trait, &all);
    return all;
}

static void wear(td_referee *referee, td_entity holder, const td_belongings *all) {
    td_remove_modifiers(referee, holder, WORN);
    for (const td_slot *slot = all->slots.items; slot < all->slots.items + all->slots.count; slot++) {
        td_item item;
        if (!*slot->worn || slot->count == 0 ||
            !tdi_read_item(td_referee_world(referee), slot->item, &item)) {
            continue;
        }
        for (uint32_t i = 0; i < item.modifiers.count && strcmp(item.worn, slot->worn) == 0; i++) {
            item.modifiers.items[i].source = WORN;
            td_add_modifier(referee, holder, item.modifiers.items[i], 0);
        }
    }
}

void tdi_keep_belongings(td_referee *referee, td_entity holder, const td_belongings *belongings) {
    td_world *world = td_referee_world(referee);
    shelf at = shelf_of(world, holder);
    td_put(world, at.entity, at.trait, belongings);
    wear(referee, holder, belongings);
}

// Puts up to `count` into the slots that are not worn, stacks before empty ones, and returns how many fitted.
static uint32_t stow(td_belongings *belongings, const td_item *item, uint32_t count) {
    uint32_t left = count;
    td_slot *end = belongings->slots.items + belongings->slots.count;
    for (int pass = 0; pass < 2; pass++) {
        for (td_slot *slot = belongings->slots.items; slot < end && left > 0; slot++) {
            bool is_its_turn = pass == 0 ? tdi_holds(slot, item->name) : slot->count == 0;
            if (!*slot->worn && is_its_turn && slot->count < item->stack) {
                uint32_t added = item->stack - slot->count < left ? item->stack - slot->count : left;
                slot->item = item->name;
                slot->count += added;
                left -= added;
            }
        }
    }
    return count - left;
}

void tdi_take_from(td_slot *slot, uint32_t count) {
    slot->count -= count;
    if (slot->count == 0) {
        *slot = (td_slot){slot->worn, "", 0, false};
    }
}

uint32_t td_count_items(td_world *world, td_entity holder, const char *item) {
    td_belongings all = td_belongings_of(world, holder);
    uint32_t count = 0;
    for (uint32_t i = 0; i < all.slots.count; i++) {
        count += tdi_holds(&all.slots.items[i], item) ? all.slots.items[i].count : 0;
    }
    return count;
}

uint32_t td_room_for(td_world *world, td_entity holder, const char *item) {
    td_belongings all = td_belongings_of(world, holder);
    td_item definition;
    return tdi_read_item(world, item, &definition) ? stow(&all, &definition, UINT32_MAX) : 0;
}

bool td_give_items(td_referee *referee, td_entity holder, const char *item, uint32_t count) {
    td_world *world = td_referee_world(referee);
    td_belongings all = td_belongings_of(world, holder);
    td_item definition;
    if (!tdi_require_item(world, item, __func__, &definition) || all.slots.count == 0 ||
        stow(&all, &definition, count) < count) {
        return false;
    }
    tdi_keep_belongings(referee, holder, &all);
    return true;
}

bool td_take_items(td_referee *referee, td_entity holder, const char *item, uint32_t count) {
    td_belongings all = td_belongings_of(td_referee_world(referee), holder);
    for (uint32_t i = all.slots.count; i-- > 0;) {
        td_slot *slot = &all.slots.items[i];
        if (tdi_holds(slot, item) && !slot->locked) {
            uint32_t taken = slot->count < count ? slot->count : count;
            tdi_take_from(slot, taken);
            count -= taken;
        }
    }
    if (count > 0 || all.slots.count == 0) {
        return false;
    }
    tdi_keep_belongings(referee, holder, &all);
    return true;
}

// ---- Laying a bag out

static bool put_in_first_free(td_belongings *all, td_slot stack, const char *worn) {
    for (td_slot *slot = all->slots.items; slot < all->slots.items + all->slots.count; slot++) {
        if (slot->count == 0 && strcmp(slot->worn, worn) == 0) {
            *slot = stack;
            slot->worn = worn;
            return true;
        }
    }
    return false;
}

static bool put_anywhere(td_belongings *all, td_slot stack) {
    if (put_in_first_free(all, stack, stack.worn) || put_in_first_free(all, stack, "")) {
        return true;
    }
    if (all->slots.count == TD_MAX_SLOTS) {
        return false;
    }
    stack.worn = "";
    all->slots.items[all->slots.count++] = stack;
    return true;
}

// A stack keeps its slot if the bag still has it, and otherwise takes a free one or one more. Belongings that
// not even that can hold stay as they were laid out.
static td_belongings lay_out(const td_bag *bag, const td_belongings *old) {
    td_belongings all = {0}, left = *old;
    uint32_t size = bag->size < TD_MAX_BAG_SIZE ? bag->size : TD_MAX_BAG_SIZE;
    for (uint32_t i = 0; i < bag->worn.count + size; i++) {
        td_slot *slot = &all.slots.items[all.slots.count++];
        *slot = (td_slot){i < bag->worn.count ? bag->worn.items[i] : "", "", 0, false};
        if (i < left.slots.count && strcmp(left.slots.items[i].worn, slot->worn) == 0) {
            *slot = left.slots.items[i];
            left.slots.items[i].count = 0;
        }
    }
    for (uint32_t i = 0; i < left.slots.count; i++) {
        if (left.slots.items[i].count > 0 && !put_anywhere(&all, left.slots.items[i])) {
            return *old;
        }
    }
    return all;
}

static void stock(td_world *world, const td_bag *bag, td_belongings *all) {
    for (const td_stack *stack = bag->start.items; stack < bag->start.items + bag->start.count; stack++) {
        td_item item;
        uint32_t count = stack->count ? stack->count : 1;
        if (tdi_require_item(world, stack->item, "a bag's `start`", &item) &&
            stow(all, &item, count) < count) {
            td_world_fail(world, TD_BAD_SCENE, "a bag of size %u has no room to start with %u of '%.64s'",
                          bag->size, count, stack->item);
        }
    }
}

static void tendBags(const td_step *step) {
    td_world *world = step->world;
    TD_OUTFIT_CHARACTERS(step, td_bag);
    TD_READ_EACH(world, it, TD_REMOVED(td_bag)) {
        td_remove_modifiers(step->referee, it.entity, WORN);
    }
    TD_READ_EACH(world, it, TD_CHANGED(td_bag), TD_WITH(td_bag, bag), TD_WITHOUT(td_character_spawn)) {
        td_belongings old = td_belongings_of(world, it.entity), all = lay_out(bag, &old);
        if (old.slots.count == 0) {
            stock(world, bag, &all);
        }
        tdi_keep_belongings(step->referee, it.entity, &all);
    }
    bool is_redefined = false;
    TD_READ_EACH(world, it, TD_CHANGED(td_item)) {
        is_redefined = true;
    }
    TD_READ_EACH(world, it, TD_REMOVED(td_item)) {
        is_redefined = true;
    }
    if (is_redefined) {
        TD_READ_EACH(world, it, TD_HAVING(td_bag)) {
            td_belongings all = td_belongings_of(world, it.entity);
            wear(step->referee, it.entity, &all);
        }
    }
}

void tdi_list_bags(td_builder *b) {
    TD_BEHAVIOUR(b, td_bag, .trust = TD_SERVER,
                 .description =
                     "Slots for items, some of them worn. On a characterSpawn, each character has one, "
                     "whose contents are its player's and are saved.");
    TD_LIST_TRAIT(b, td_belongings);
    TD_LIST_TRAIT(b, td_contents);
    TD_SYSTEM(b, TD_INPUT, tendBags);
}
