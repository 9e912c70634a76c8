// A level's course: falling and coming back, lanterns to come back to, and its end when both are in their
// portals.
#include "gravity.h"

#include <string.h>

static const float MARGIN = 3;      // Metres past the map's edge at which a fall ends.
static const float CELEBRATION = 2; // Seconds before the next level,
static const float FINALE = 8;      // and before the first one comes round again.

// On a seat whose retry key was down in the last step.
TD_TAG(RetryHeld, NULL);

// ---- Prefabs

static void level(td_scene *s) {
    Level given = TD_GIVEN(s, Level);
    TD_ENTITY(s) {
        TD_USE(s, Progress);
        TD_USE(s, td_world_bounds, .size = td_v3_add(given.size, td_v3(2 * MARGIN, 2 * MARGIN, 2 * MARGIN)));
        TD_DRAW(s, td_binding, .action = "jump", .keys = "Space KeyW KeyS ArrowUp ArrowDown PadA",
                .label = "Jump");
        if (given.flips) {
            TD_USE(s, td_gravity_vote);
            TD_DRAW(s, td_binding, .action = "action", .keys = "KeyF PadB", .label = "Flip");
        }
        TD_DRAW(s, td_binding, .action = "retry", .keys = "KeyR PadBack", .label = "Retry");
        scenery(s, given.size);
    }
}

static void draw_portal(td_view *v) {
    Portal portal = TD_READ(v, Portal);
    td_color color = color_of(portal.who);
    SPRITE(v, .image = "portal", .height = portal.size.y, .layer = LAYER_SCENERY);
    SPRITE(v, .image = "portal", .frame = 1, .frames = 6, .fps = portal.isReached ? 18 : 7,
           .height = portal.size.y, .color = color, .layer = LAYER_SCENERY);
    GLOW(v, .height = portal.isReached ? 9 : 6, .color = color, .opacity = 0.6F);
    TD_DRAW(v, td_particles, .image = "things", .frame = FRAME_SPARK, .count = portal.isReached ? 24 : 6,
            .seconds = 1.6F, .area = {1.4F, 2, 0}, .velocity = {0, 0.9F, 0}, .spread = 0.4F, .size = 0.4F,
            .color = 0xffffff, .endColor = color);
}

static void portal(td_scene *s) {
    td_vec3 size = TD_GIVEN(s, Portal).size;
    TD_ENTITY(s, .collider = TD_COLLIDER(.size = {size.x * 0.6F, size.y, size.z}, .sensor = true)) {
        td_use_view(s, draw_portal);
    }
}

static void draw_lantern(td_view *v) {
    bool is_lit = TD_READ(v, Lantern).isLit;
    SPRITE(v, .image = "things", .frame = is_lit ? FRAME_LIT_LANTERN : FRAME_LANTERN,
           .frames = is_lit ? 2 : 1, .fps = 5, .pivotY = 0, .layer = LAYER_SCENERY);
    if (is_lit) {
        GLOW(v, .height = 4, .position = {0, 0.6F, 0}, .color = 0xffe27a, .opacity = 0.7F);
        TD_PLAY(v, td_sound, .sound = "lantern", .range = EARSHOT, .volume = 0.6F);
    }
}

// Its sensor is too high to jump over.
static void lantern(td_scene *s) {
    TD_ENTITY(s, .collider = TD_COLLIDER(.size = {0.5F, 8, 1}, .sensor = true, .label = "lantern")) {
        TD_USE(s, Lantern);
        td_use_view(s, draw_lantern);
    }
}

// ---- Rules

// The maps' "spikes" layer gives its colliders that label.
static void meetThings(const td_step *step) {
    td_world *world = step->world;
    TD_EACH_EVENT(step, it, td_contact, heard) {
        td_contact contact = *heard;
        if (contact.began && td_contact_by_label(&contact, "spikes")) {
            td_send_back(step->referee, contact.b);
        } else if (contact.began && td_contact_by_label(&contact, "lantern") &&
                   TD_PUT(world, td_spawn_of(world, contact.b), td_transform,
                          TD_GET(world, contact.a, td_transform))) {
            TD_SET(world, contact.a, Lantern, .isLit = true);
        }
    }
}

// Whoever fell would otherwise have no bridge to try again on.
static void mendSlabs(const td_step *step) {
    TD_EACH_EVENT(step, it, td_sent_back, sent) {
        TD_UPDATE_EACH(step->world, slab, TD_WITH(td_breakable_floor, floor)) {
            floor->broken = floor->cracked = false;
        }
    }
}

static bool is_reached(td_world *world, td_entity portal, Who who) {
    enum { MOST_INSIDE = 8 };
    td_entity inside[MOST_INSIDE];
    uint32_t count = td_touching(world, portal, inside, MOST_INSIDE);
    for (uint32_t i = 0; i < count && i < MOST_INSIDE; i++) {
        if (strcmp(TD_GET(world, inside[i], td_character_type).name, name_of(who)) == 0) {
            return true;
        }
    }
    return false;
}

static bool have_all_arrived(td_world *world) {
    uint32_t portals = 0;
    uint32_t reached = 0;
    TD_UPDATE_EACH(world, it, TD_WITH(Portal, portal)) {
        portal->isReached = is_reached(world, it.entity, portal->who);
        portals++;
        reached += portal->isReached;
    }
    return portals > 0 && reached == portals;
}

static void count(td_world *world, Progress *progress) {
    progress->players = progress->gems = progress->allGems = 0;
    TD_READ_EACH(world, it, TD_HAVING(td_character)) {
        progress->players++;
    }
    TD_READ_EACH(world, it, TD_WITH(td_collectible, gem)) {
        progress->allGems++;
        progress->gems += gem->collected;
    }
}

static bool wants_retry(td_world *world) {
    bool is_pressed = false;
    TD_READ_EACH(world, it, TD_HAVING(td_player), TD_WITH(Retry, input)) {
        is_pressed |= input->retry && !TD_HAS(world, it.entity, RetryHeld);
        if (input->retry) {
            TD_ADD(world, it.entity, RetryHeld);
        } else {
            TD_REMOVE(world, it.entity, RetryHeld);
        }
    }
    return is_pressed;
}

static void runLevel(const td_step *step) {
    td_world *world = step->world;
    bool is_retried = wants_retry(world);
    TD_UPDATE_EACH(world, it, TD_WITH(Level, current), TD_WITH(Progress, progress)) {
        if (!progress->finishedAt) {
            count(world, progress);
        }
        if (have_all_arrived(world) && !progress->finishedAt) {
            Journey before = TD_GET(world, TD_ROOT, Journey);
            TD_PUT(world, TD_ROOT, Journey,
                   (Journey){before.gems + progress->gems, before.allGems + progress->allGems});
            progress->finishedAt = step->number;
        } else if (!progress->finishedAt && is_retried) {
            td_restart_scene(step->referee);
        } else if (progress->finishedAt &&
                   step->number == progress->finishedAt + td_steps(current->isLast ? FINALE : CELEBRATION)) {
            TD_LOAD_SCENE(step->referee, current->next);
            if (current->isLast) {
                TD_REMOVE(world, TD_ROOT, Journey);
            }
        }
    }
}

TD_PLUGIN(levels_plugin, b, .name = "levels", .description = "Spikes, lanterns, portals, and going on.") {
    TD_NEEDS(b, td_coop_plugin);
    TD_PREFAB(b, level, .props = TD_TRAIT_OF(Level));
    TD_PREFAB(b, portal, .props = TD_TRAIT_OF(Portal));
    TD_PREFAB(b, lantern);
    TD_LIST_TRAIT(b, Lantern);
    TD_LIST_TRAIT(b, Progress);
    TD_LIST_TRAIT(b, Journey);
    TD_LIST_TRAIT(b, Retry);
    TD_LIST_TRAIT(b, RetryHeld);
    TD_SYSTEM(b, TD_RULES, meetThings);
    TD_SYSTEM(b, TD_RULES, mendSlabs);
    TD_SYSTEM(b, TD_RULES, runLevel);
}
