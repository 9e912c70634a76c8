#include "net/interest.h"

#include "step/runtime.h"

#include <tandem/player.h>
#include <tandem/scene.h>

// An entity leaves this much further out than it enters, so that one at the edge is not sent again and again.
#define HYSTERESIS 1.1f

tdi_viewer tdi_viewer_of(const tdi_ledger *ledger, const tdi_stream_settings *settings, uint32_t player) {
    td_world *world = ledger->world;
    td_entity seat = td_seat(world, player);
    td_entity body = TD_GET(world, seat, td_player).body;
    td_viewpoint viewpoint = TD_GET(world, seat, td_viewpoint);
    float radius = viewpoint.radius > 0 ? viewpoint.radius : settings->interest_radius;
    td_entity focus = td_is_alive(world, viewpoint.focus) ? viewpoint.focus : body;
    return (tdi_viewer){
        .player = player,
        .body = td_is_alive(world, body) ? body : TD_NONE,
        .outlook = {TD_GET(world, focus, td_transform).position, radius, radius * HYSTERESIS},
        .bytes_per_second = viewpoint.bytesPerSecond ? viewpoint.bytesPerSecond : settings->bytes_per_second,
        .sees_all = radius == 0 && tdi_runtime_of(world)->game->interest_rules.count == 0,
        .owned = tdi_ledger_owned(ledger, player),
    };
}

// ---- Rules

static void ask_block(td_world *world, const tdi_interest_rule *rule, const tdi_viewer *viewer,
                      tdi_plan *plan, uint32_t number, uint64_t asked) {
    const tdi_plan_block *block = &plan->blocks.items[number];
    TDI_EACH_BIT(bit, asked & ~block->own & ~block->hidden) {
        td_sighting sighting = {world, viewer->player, viewer->body,
                                tdi_entity_at(world, number * TDI_BLOCK_SLOTS + bit), block->held >> bit & 1};
        td_verdict verdict = rule->decide(&sighting);
        if (verdict == TD_SHOW) {
            tdi_plan_touch(plan, number)->wanted |= tdi_bit_of(bit);
        } else if (verdict == TD_HIDE) {
            tdi_plan_touch(plan, number)->hidden |= tdi_bit_of(bit);
        }
    }
}

static void ask_rules(const tdi_ledger *ledger, const tdi_viewer *viewer, tdi_plan *plan, bool only_hiding) {
    td_world *world = ledger->world;
    const td_game *game = tdi_runtime_of(world)->game;
    for (uint32_t i = 0; i < game->interest_rules.count; i++) {
        const tdi_interest_rule *rule = &game->interest_rules.items[i];
        const tdi_store *store = rule->only_hides == only_hiding ? world->stores[rule->trait_id] : NULL;
        for (uint32_t n = only_hiding ? tdi_plan_next(plan, 0) : 0; store && n < ledger->blocks.count;
             n = only_hiding ? tdi_plan_next(plan, n + 1) : n + 1) {
            uint64_t among = only_hiding ? plan->blocks.items[n].wanted : UINT64_MAX;
            ask_block(world, rule, viewer, plan, n, tdi_present_at(store, n * TDI_BLOCK_SLOTS) & among);
        }
    }
}

// ---- Families

// TDI_ABSENT if it has none that a client could hold.
static uint32_t parent_of(td_world *world, uint32_t index) {
    td_entity parent = TD_GET(world, tdi_entity_at(world, index), td_parent).entity;
    return tdi_is_alive(world, parent) && !td_is_local(parent) ? parent.index : TDI_ABSENT;
}

// A child is drawn on its parent, so it brings its ancestors into view.
static void want_ancestors(td_world *world, const tdi_store *parents, tdi_plan *plan) {
    TDI_EACH_TOUCHED(number, plan) {
        uint32_t first = number * TDI_BLOCK_SLOTS;
        TDI_EACH_BIT(bit, plan->blocks.items[number].wanted & tdi_present_at(parents, first)) {
            for (uint32_t above = parent_of(world, first + bit);
                 above != TDI_ABSENT &&
                 !(plan->blocks.items[above / TDI_BLOCK_SLOTS].wanted & tdi_bit_of(above));
                 above = parent_of(world, above)) {
                tdi_plan_touch(plan, above / TDI_BLOCK_SLOTS)->wanted |= tdi_bit_of(above);
            }
        }
    }
}

// The count of steps is bounded because parents may form a loop.
static bool has_hidden_ancestor(td_world *world, const tdi_plan *plan, uint32_t index) {
    for (uint32_t steps = td_entity_count(world);
         steps > 0 && (index = parent_of(world, index)) != TDI_ABSENT; steps--) {
        if (plan->blocks.items[index / TDI_BLOCK_SLOTS].hidden & tdi_bit_of(index)) {
            return true;
        }
    }
    return false;
}

// What an entity carries would give it away.
static void drop_hidden(td_world *world, const tdi_store *parents, tdi_plan *plan) {
    uint64_t any = 0;
    TDI_EACH_TOUCHED(number, plan) {
        plan->blocks.items[number].wanted &= ~plan->blocks.items[number].hidden;
        any |= plan->blocks.items[number].hidden;
    }
    TDI_EACH_TOUCHED(number, plan) {
        tdi_plan_block *block = &plan->blocks.items[number];
        uint32_t first = number * TDI_BLOCK_SLOTS;
        TDI_EACH_BIT(bit, any ? block->wanted & ~block->own & tdi_present_at(parents, first) : 0) {
            block->wanted &= ~((uint64_t)has_hidden_ancestor(world, plan, first + bit) << bit);
        }
    }
}

// ---- All together

static void mark_own(tdi_plan *plan, uint32_t index) {
    tdi_plan_block *block = tdi_plan_touch(plan, index / TDI_BLOCK_SLOTS);
    block->own |= tdi_bit_of(index);
    block->wanted |= tdi_bit_of(index);
}

void tdi_want_own(const tdi_viewer *viewer, tdi_plan *plan) {
    mark_own(plan, TD_ROOT.index);
    for (uint32_t i = 0; i < viewer->owned.count; i++) {
        mark_own(plan, (uint32_t)viewer->owned.entries[i]);
    }
}

void tdi_find_interest(const tdi_ledger *ledger, tdi_atlas *atlas, const tdi_viewer *viewer, tdi_plan *plan) {
    td_world *world = ledger->world;
    tdi_want_own(viewer, plan);
    if (viewer->outlook.radius > 0) {
        tdi_atlas_survey(atlas, world, viewer->outlook, plan);
        TDI_EACH_TOUCHED(number, plan) {
            tdi_plan_block *block = &plan->blocks.items[number];
            block->wanted |= block->near & block->held;
        }
    } else {
        for (uint32_t number = 0; number < ledger->blocks.count; number++) {
            tdi_plan_touch(plan, number)->wanted = ledger->blocks.items[number].alive;
        }
    }
    const tdi_store *parents = viewer->sees_all ? NULL : tdi_store_of(world, TD_TRAIT_OF(td_parent));
    if (!parents) {
        return;
    }
    ask_rules(ledger, viewer, plan, false);
    if (viewer->outlook.radius > 0 && parents->stamp) {
        want_ancestors(world, parents, plan);
    }
    if (tdi_runtime_of(world)->game->interest_rules.count) {
        ask_rules(ledger, viewer, plan, true);
        drop_hidden(world, parents, plan);
    }
}

float tdi_viewer_stride(const tdi_ledger *ledger, const tdi_atlas *atlas, const tdi_viewer *viewer,
                        tdi_outlook last) {
    tdi_outlook now = viewer->outlook;
    float moved = td_v3_distance(now.point, last.point);
    bool follows_on = now.radius > 0 && now.radius == last.radius && atlas->follows_on &&
                      moved < now.radius && !tdi_runtime_of(ledger->world)->game->interest_rules.count;
    return follows_on ? moved : -1;
}
