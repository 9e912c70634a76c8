// Items on the ground: how they get there, who takes them, and the locks that keys open.
#include "parts.h"

// On loot that has been seen to: its item's definition, for views, and the step in which it appeared.
TD_TRAIT(tdi_laid, "tdLaid", TD_REF(definition), TD_I64(since, 0));

// On loot from a bag, until its holder has been out of reach.
TD_TRAIT(tdi_dropped_by, NULL, TD_REF(holder));

// On an entity that has run out of health and left its drops.
TD_TAG(tdi_has_dropped, NULL);

static const float SCATTER = 0.7F; // Metres from an entity at which its drops lie,
static const float KNEE = 0.3F;    // unless a wall at this height is nearer.
static const float LONGEST_FALL = 50;

static td_vec3 position_of(td_world *world, td_entity entity) {
    return TD_GET(world, entity, td_transform).position;
}

// Loot has no body, so it is put on the ground below.
static td_entity lay(td_world *world, td_entity from, td_vec3 offset, td_loot loot) {
    const td_body_filter *solids = TD_BODY_FILTER(.kinds = TD_FIND_FIXED | TD_FIND_KINEMATIC, .ignore = from);
    td_vec3 knee = td_v3_add(position_of(world, from), td_v3(0, KNEE, 0));
    if (td_is_none(td_cast_ray(world, knee, offset, td_v3_length(offset) + KNEE, solids).entity)) {
        knee = td_v3_add(knee, offset);
    }
    td_hit ground = td_cast_ray(world, knee, td_v3(0, -1, 0), LONGEST_FALL, solids);
    td_entity entity = td_spawn(world);
    loot.radius = TD_DEFAULTS(td_loot).radius;
    loot.seconds = TD_GET(world, TD_ROOT, td_inventory_options).lootSeconds;
    TD_SET(world, entity, td_transform,
           .position = td_is_none(ground.entity) ? position_of(world, from) : ground.point);
    return TD_PUT(world, entity, td_loot, loot) ? entity : TD_NONE;
}

td_entity tdi_drop_at_feet(td_world *world, td_entity holder, const char *item, uint32_t count) {
    td_vec3 ahead = td_quat_rotate(TD_GET(world, holder, td_transform).rotation, td_v3(0, 0, -SCATTER));
    td_entity entity = lay(world, holder, ahead, (td_loot){.item = item, .count = count});
    TD_SET(world, entity, tdi_dropped_by, .holder = holder);
    return entity;
}

void td_drop_loot(td_referee *referee, td_entity entity, uint32_t player) {
    td_world *world = td_referee_world(referee);
    td_drops all = TD_GET(world, entity, td_drops);
    int64_t until = td_world_step_number(world) + td_steps(all.lockSeconds);
    for (const td_drop *drop = all.drops.items; drop < all.drops.items + all.drops.count; drop++) {
        if (drop->oneIn > 1 && td_random_between(world, 0, drop->oneIn) >= 1) {
            continue;
        }
        uint32_t count = drop->count ? drop->count : 1;
        count += drop->most > count ? td_random_below(world, drop->most - count + 1) : 0;
        td_quat turn = td_quat_from_yaw(td_random_between(world, -TD_PI, TD_PI));
        lay(world, entity, td_quat_rotate(turn, td_v3(0, 0, SCATTER)),
            (td_loot){.item = drop->item, .count = count, .owner = player, .until = player ? until : 0});
    }
}

static uint32_t killer_of(const td_step *step, td_entity entity) {
    TD_EACH_EVENT(step, it, td_died, death) {
        if (td_same(death->entity, entity)) {
            return td_owner(step->world, death->by);
        }
    }
    return 0;
}

static void dropLoot(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_HAVING(td_drops), TD_WITH(td_health, health)) {
        if (health->current > 0) {
            TD_REMOVE(world, it.entity, tdi_has_dropped);
        } else if (!TD_HAS(world, it.entity, tdi_has_dropped)) {
            TD_ADD(world, it.entity, tdi_has_dropped);
            td_drop_loot(step->referee, it.entity, killer_of(step, it.entity));
        }
    }
}

// ---- Taking

typedef struct claim {
    const td_loot *loot;
    td_entity dropper;
} claim;

static bool may_take(td_world *world, td_entity character, void *context) {
    const claim *c = context;
    return TD_HAS(world, character, td_bag) && !TD_HAS(world, character, td_fallen) &&
           !td_same(character, c->dropper) &&
           (td_world_step_number(world) >= c->loot->until || td_owner(world, character) == c->loot->owner);
}

static void hand_over(const td_step *step, td_entity entity, td_loot *loot, td_entity character) {
    td_world *world = step->world;
    uint32_t room = td_room_for(world, character, loot->item);
    uint32_t count = room < loot->count ? room : loot->count;
    if (count == 0 || !td_give_items(step->referee, character, loot->item, count)) {
        return;
    }
    TD_EMIT(step, td_owner(world, character), td_looted, .holder = character, .item = loot->item,
            .count = count);
    loot->count -= count;
    if (loot->count == 0) {
        td_destroy(world, entity);
    } else {
        TD_PUT(world, entity, td_loot, *loot);
    }
}

static void offer(const td_step *step, td_entity entity, td_loot *loot, td_vec3 at) {
    td_world *world = step->world;
    claim c = {loot, TD_GET(world, entity, tdi_dropped_by).holder};
    td_vec3 away = td_v3_sub(position_of(world, c.dropper), at);
    // Along the ground, so that loot that is dropped in a jump is not taken back on landing.
    if (!td_is_none(c.dropper) && td_v3_length(td_v3(away.x, 0, away.z)) > loot->radius) {
        TD_REMOVE(world, entity, tdi_dropped_by);
    }
    td_found near[8];
    uint32_t count =
        td_within(world, at, loot->radius,
                  TD_SEARCH(.having = TD_TRAIT_OF(td_character), .filter = may_take, .context = &c), near,
                  sizeof near / sizeof *near);
    for (uint32_t i = 0; i < count && i < sizeof near / sizeof *near && loot->count > 0; i++) {
        hand_over(step, entity, loot, near[i].entity);
    }
}

static void collectLoot(const td_step *step) {
    td_world *world = step->world;
    td_item item;
    TD_READ_EACH(world, it, TD_CHANGED(td_drops), TD_WITH(td_drops, all)) {
        for (uint32_t i = 0; i < all->drops.count; i++) {
            tdi_require_item(world, all->drops.items[i].item, "a `drops` behaviour", &item);
        }
    }
    TD_READ_EACH(world, it, TD_CHANGED(td_loot), TD_WITH(td_loot, loot), TD_OPTIONAL(tdi_laid, laid)) {
        tdi_require_item(world, loot->item, "a `loot` behaviour", &item);
        TD_SET(world, it.entity, tdi_laid, .definition = td_find_item(world, loot->item),
               .since = laid ? laid->since : step->number);
    }
    TD_READ_EACH(world, it, TD_WITH(td_loot, loot), TD_WITH(tdi_laid, laid), TD_WITH(td_transform, at)) {
        if (loot->seconds > 0 && laid->since <= step->number - td_steps(loot->seconds)) {
            td_destroy(world, it.entity);
        } else {
            offer(step, it.entity, loot, at->position);
        }
    }
}

static void openKeyLocks(const td_step *step) {
    td_world *world = step->world;
    TD_EACH_EVENT(step, it, td_interacted, use) {
        td_key_lock lock = TD_GET(world, use->entity, td_key_lock);
        td_item key;
        if (!TD_HAS(world, use->entity, td_key_lock) || lock.open ||
            !tdi_require_item(world, lock.key, "a `keyLock` behaviour", &key)) {
            continue;
        }
        bool has_key = td_count_items(world, use->character, lock.key) > 0;
        if (!has_key || (lock.takesKey && !td_take_items(step->referee, use->character, lock.key, 1))) {
            TD_EMIT(step, use->player, td_bag_refused, .reason = has_key ? TD_BAG_LOCKED : TD_BAG_NO_KEY,
                    .item = lock.key);
            continue;
        }
        TD_SET(world, use->entity, td_key_lock, .open = true);
        TD_EMIT(step, TD_TO_ALL, td_unlocked, .entity = use->entity, .character = use->character);
        td_drop_loot(step->referee, use->entity, use->player);
    }
}

static void draw_loot(td_view *view) {
    td_item item = TD_READ_OF(view, TD_READ(view, tdi_laid).definition, td_item);
    if (*item.model) {
        TD_DRAW(view, td_gltf, .model = item.model, .position = {0, 0.25F, 0});
        return;
    }
    for (int half = 0; half < 2; half++) {
        TD_DRAW(view, td_shape, .form = TD_FORM_CONE, .size = {0.36F, 0.24F, 0.36F},
                .position = {0, half ? 0.33F : 0.57F, 0}, .rotation = {(float)half, 0, 0, (float)!half},
                .color = item.color, .roughness = 0.3F, .glow = 0.4F);
    }
}

void tdi_list_loot(td_builder *b) {
    TD_BEHAVIOUR(b, td_loot, .trust = TD_SERVER,
                 .description = "Items that the nearest character with room in its bag takes.");
    TD_BEHAVIOUR(b, td_drops, .trust = TD_SERVER,
                 .description = "Leaves loot when its health runs out, or its keyLock opens.");
    TD_BEHAVIOUR(b, td_key_lock, .trust = TD_SERVER,
                 .description = "With `interact`: opens for a character who has the key.");
    TD_VIEW(b, tdi_laid, draw_loot, .is_fallback = true);
    TD_LIST_TRAIT(b, tdi_dropped_by);
    TD_LIST_TRAIT(b, tdi_has_dropped);
    TD_LIST_TRAIT(b, td_looted);
    TD_LIST_TRAIT(b, td_unlocked);
    TD_SYSTEM(b, TD_RULES, openKeyLocks);
    TD_SYSTEM(b, TD_RULES, collectLoot);
    // That system destroys what has no health left.
    TD_SYSTEM(b, TD_PHYSICS, dropLoot, .before = "settleHealth");
}
