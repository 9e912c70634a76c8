#include "parts.h"

#include <math.h>
#include <string.h>

static void prepareCollectibles(const td_step *step) {
    TD_READ_EACH(step->world, it, TD_ADDED(td_collectible)) {
        tdi_make_sensor(step->world, it.entity);
    }
}

static void announce(const td_step *step, td_entity entity, uint32_t player) {
    td_entity character = TD_GET(step->world, td_seat(step->world, player), td_player).body;
    TD_EMIT(step, TD_TO_ALL, td_collected, .entity = entity, .character = character, .player = player);
}

static void collect(const td_step *step) {
    td_world *world = step->world;
    TD_EACH_EVENT(step, it, td_contact, heard) {
        td_contact contact = *heard;
        if (tdi_is_entering(world, &contact, TD_TRAIT_OF(td_collectible)) &&
            !TD_GET(world, contact.a, td_collectible).collected) {
            uint32_t proposer = tdi_proposer(world, contact.a, contact.b);
            if (TD_PROPOSE(step, proposer, contact.a, td_collectible, .collected = true) && !proposer) {
                announce(step, contact.a, tdi_player_of(world, contact.b));
            }
        }
    }
}

static void announceCollected(const td_step *step) {
    TD_EACH_EVENT(step, it, td_accepted, accepted) {
        if (strcmp(accepted->trait, TD_TRAIT_OF(td_collectible)->name) == 0) {
            announce(step, accepted->entity, accepted->player);
        }
    }
}

static bool may_collect(const td_write *write) {
    const td_collectible *proposed = write->proposed;
    return proposed->collected && tdi_is_within_reach(write->world, write->body, write->entity);
}

// A view's first run plays nothing, which is what keeps the burst from a late joiner.
static void draw_collectible(td_view *view) {
    td_collectible collectible = TD_READ(view, td_collectible);
    if (!collectible.collected) {
        tdi_draw_own_model(view);
        return;
    }
    TD_PLAY(view, td_particles, .count = 26, .velocity = {0, 1.5F, 0}, .spread = 4.5F, .gravity = 5,
            .size = 0.26F, .color = 0xffffff, .endColor = collectible.color, .glow = true);
    if (*collectible.sound) {
        TD_PLAY(view, td_sound, .sound = collectible.sound, .range = TDI_EARSHOT, .pitchSpread = 0.03F);
    }
}

static void draw_orb(td_view *view) {
    td_collectible collectible = TD_READ(view, td_collectible);
    td_vec3 size = TD_READ(view, td_collider).size;
    float width = fminf(size.x, fminf(size.y, size.z)) / 2;
    if (!collectible.collected) {
        TD_DRAW(view, td_shape, .form = TD_FORM_SPHERE, .size = {width, width, width},
                .color = collectible.color, .glow = 0.6F);
    }
}

void tdi_list_collectible(td_builder *b) {
    TD_BEHAVIOUR(b, td_collectible, .description = "Is collected once, for everyone, by whoever enters it.",
                 .trust = TD_BOTH, .authority = TD_AUTHORITY_SHARED);
    TD_VIEW(b, td_collectible, draw_collectible, .instead_of = TD_TRAIT_OF(td_model));
    TD_VIEW(b, td_collectible, draw_orb, .is_fallback = true, .instead_of = TD_TRAIT_OF(td_collider));
    TD_GUARD(b, td_collectible, may_collect);
    TD_LIST_TRAIT(b, td_collected);
    TD_SYSTEM(b, TD_INPUT, prepareCollectibles);
    TD_SYSTEM(b, TD_PHYSICS, collect, .side = TD_BOTH);
    TD_SYSTEM(b, TD_PHYSICS, announceCollected);
}
