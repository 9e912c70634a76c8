// Definitions of items, which are entities so that scenes, the inspector and a reload treat them as any
// other.
#include "parts.h"

td_entity td_find_item(td_world *world, const char *name) {
    TD_READ_EACH(world, it, TD_WITH(td_item, item)) {
        if (strcmp(item->name, name) == 0) {
            return it.entity;
        }
    }
    return TD_NONE;
}

bool tdi_read_item(td_world *world, const char *name, td_item *item) {
    bool is_defined = td_get(world, td_find_item(world, name), TD_TRAIT_OF(td_item), item);
    item->name = name;
    item->title = *item->title ? item->title : name;
    return is_defined;
}

bool tdi_require_item(td_world *world, const char *name, const char *user, td_item *item) {
    return tdi_read_item(world, name, item) ||
           td_world_fail(world, TD_BAD_SCENE,
                         "%s names the item '%.64s', but no entity has an `item` behaviour of that name",
                         user, name);
}

static void checkItems(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_CHANGED(td_item), TD_WITH(td_item, item)) {
        TD_SET(world, it.entity, td_interest, .always = true);
        const char *place = TD_GET(world, it.entity, td_place).path;
        if (!*item->name) {
            td_world_fail(world, TD_BAD_SCENE, "the item at '%.200s' needs a name", place);
        } else if (!td_same(td_find_item(world, item->name), it.entity)) {
            td_world_fail(world, TD_BAD_SCENE,
                          "the item '%.64s' is defined twice: at '%.200s' and at '%.200s'", item->name,
                          TD_GET(world, td_find_item(world, item->name), td_place).path, place);
        }
    }
}

TD_PLUGIN(td_inventory_plugin, b, .name = "inventory",
          .description = "Items, bags with worn slots, loot and locks. The page shows a player's bag.",
          .options = TD_TRAIT_OF(td_inventory_options), .is_engine = true) {
    TD_NEEDS(b, td_stats_plugin);
    TD_NEEDS(b, td_resources_plugin);
    TD_BEHAVIOUR(b, td_item, .trust = TD_SERVER,
                 .description =
                     "Defines an item: how it stacks and looks, where it is worn, and what using it does.");
    TD_SYSTEM(b, TD_INPUT, checkItems);
    tdi_list_bags(b);
    tdi_list_bag_orders(b);
    tdi_list_loot(b);
    tdi_list_panel(b);
}
