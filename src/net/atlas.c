#include "net/atlas.h"

#include "physics/forms.h"
#include "scene/content.h"
#include "step/runtime.h"

#include <tandem/interest.h>
#include <tandem/physics.h>

// A share of a distance that covers the rounding in measuring it.
#define SLACK 1e-5f

// ---- Bounds

// NULL unless the game has physics, and something has had a collider.
static const tdi_store *colliders_of(const td_world *world) {
    const tdi_trait *listed = tdi_schema_trait(world->schema, TD_TRAIT_OF(td_collider)->name);
    return listed && tdi_same_declaration(listed->declared, TD_TRAIT_OF(td_collider))
               ? world->stores[listed->id]
               : NULL;
}

static void bound_collider(td_world *world, td_entity entity, tdi_atlas_outline *bounds) {
    td_collider collider = TD_GET(world, entity, td_collider);
    tdi_model model;
    if (tdi_is_primitive(collider.shape)) {
        bounds->half = td_v3_scale(tdi_primitive_size(collider.shape, collider.size), 0.5f);
    } else if (tdi_content_model(tdi_runtime_of(world)->content, TD_GET(world, entity, td_model).name, &model,
                                 NULL)) {
        bounds->half = td_v3_scale(td_v3_sub(model.max, model.min), 0.5f);
        bounds->centre = td_v3_add(td_v3_add(model.min, bounds->half), td_v3(0, model.lift, 0));
    }
}

// Returns the slots whose bounds it changed.
static uint64_t bound_block(tdi_atlas *atlas, const tdi_ledger *ledger, const tdi_store *colliders,
                            uint32_t block) {
    td_world *world = ledger->world;
    uint32_t first = block * TDI_BLOCK_SLOTS;
    uint64_t always = 0, changed = 0, alive = ledger->blocks.items[block].alive;
    uint64_t solid = colliders ? tdi_present_at(colliders, first) : 0;
    for (uint32_t bit = 0; bit < TDI_BLOCK_SLOTS; bit++) {
        td_entity entity = alive >> bit & 1 ? tdi_entity_at(world, first + bit) : TD_NONE;
        td_interest interest = TD_GET(world, entity, td_interest);
        tdi_atlas_outline bounds = {.reach = interest.reach > 0 ? interest.reach : 0};
        if (solid >> bit & 1) {
            bound_collider(world, entity, &bounds);
        }
        changed |= (uint64_t)tdi_cells_differ(&bounds, &atlas->outlines.items[first + bit], sizeof bounds)
                   << bit;
        atlas->outlines.items[first + bit] = bounds;
        atlas->extents.items[first + bit] =
            td_v3_length(bounds.centre) + td_v3_length(bounds.half) + bounds.reach;
        always |= (uint64_t)interest.always << bit;
    }
    changed |= always ^ atlas->blocks.items[block].always;
    atlas->blocks.items[block].always = always;
    return changed;
}

static float distance_to_bounds(const tdi_atlas_outline *bounds, td_transform transform, td_vec3 point) {
    td_vec3 local = td_quat_rotate(td_quat_inverse(transform.rotation), td_v3_sub(point, transform.position));
    local = td_v3_sub(local, bounds->centre);
    td_vec3 out = td_v3_sub(td_v3(fabsf(local.x), fabsf(local.y), fabsf(local.z)), bounds->half);
    return td_v3_length(td_v3(out.x > 0 ? out.x : 0, out.y > 0 ? out.y : 0, out.z > 0 ? out.z : 0)) -
           bounds->reach;
}

// ---- Following the world

static bool fit(tdi_atlas *atlas, const tdi_ledger *ledger) {
    const td_allocator *allocator = &ledger->world->allocator;
    uint32_t slots = ledger->slots.count, blocks = ledger->blocks.count;
    return TDI_RESERVE(allocator, &atlas->blocks, blocks) && TDI_RESERVE(allocator, &atlas->unsure, blocks) &&
           TDI_RESERVE(allocator, &atlas->unplaced, blocks) &&
           TDI_RESERVE(allocator, &atlas->unplaced_news, blocks) &&
           TDI_RESERVE(allocator, &atlas->outlines, slots) &&
           TDI_RESERVE(allocator, &atlas->extents, slots) && TDI_RESERVE(allocator, &atlas->places, slots) &&
           TDI_RESERVE(allocator, &atlas->landmarks, slots) && TDI_RESERVE(allocator, &atlas->finds, slots);
}

static bool find_stirred(tdi_atlas *atlas, const tdi_ledger *ledger) {
    const tdi_store *interests = tdi_store_of(ledger->world, TD_TRAIT_OF(td_interest));
    const tdi_store *models = tdi_store_of(ledger->world, TD_TRAIT_OF(td_model));
    const tdi_store *colliders = colliders_of(ledger->world);
    for (uint32_t number = 0; interests && models && number < ledger->blocks.count; number++) {
        const tdi_ledger_block *kept = &ledger->blocks.items[number];
        uint64_t stirred = (kept->changed_at == ledger->frame ? kept->changed : 0) |
                           (kept->moved_at == ledger->frame ? kept->moved : 0);
        if (tdi_was_written(interests, number, atlas->look) ||
            tdi_was_written(colliders, number, atlas->look) ||
            (colliders && tdi_was_written(models, number, atlas->look))) {
            stirred |= bound_block(atlas, ledger, colliders, number);
        }
        atlas->blocks.items[number].stirred = stirred;
    }
    return interests && models;
}

static void find_kin(tdi_atlas *atlas, const tdi_ledger *ledger, const tdi_store *parents) {
    td_world *world = ledger->world;
    for (uint32_t number = 0; number < ledger->blocks.count; number++) {
        atlas->blocks.items[number].kin = tdi_present_at(parents, number * TDI_BLOCK_SLOTS);
    }
    for (uint32_t number = 0; number < ledger->blocks.count; number++) {
        uint32_t first = number * TDI_BLOCK_SLOTS;
        TDI_EACH_BIT(bit, tdi_present_at(parents, first)) {
            uint32_t above = TD_GET(world, tdi_entity_at(world, first + bit), td_parent).entity.index;
            if (above < ledger->slots.count) {
                atlas->blocks.items[above / TDI_BLOCK_SLOTS].kin |= tdi_bit_of(above);
            }
        }
    }
}

// If `settles`, all that has not just stirred is still. Otherwise only what was.
static void sort_block(tdi_atlas *atlas, uint32_t number, uint64_t alive, uint64_t transformed,
                       bool settles) {
    tdi_atlas_block *block = &atlas->blocks.items[number];
    uint64_t placed = transformed & ~block->always;
    TDI_EACH_BIT(bit, settles ? 0 : block->still & block->stirred) {
        tdi_chart_erase(&atlas->still, atlas->places.items[number * TDI_BLOCK_SLOTS + bit]);
    }
    block->still = (settles ? placed : block->still) & ~block->stirred;
    block->restless = placed & ~block->still;
    block->everywhere = alive & ~placed;
    atlas->unsure.items[number] = block->restless | block->stirred;
    if (block->restless & ~block->stirred) {
        atlas->rests += (uint64_t)__builtin_popcountll(block->restless & ~block->stirred);
    }
    if (block->everywhere) {
        atlas->unplaced.items[atlas->unplaced.count++] = number;
    }
    if (block->everywhere & block->stirred) {
        atlas->unplaced_news.items[atlas->unplaced_news.count++] = number;
    }
}

static bool file_chart(tdi_atlas *atlas, const tdi_ledger *ledger, const tdi_store *transforms,
                       tdi_chart *chart) {
    tdi_landmarks *landmarks = &atlas->landmarks;
    landmarks->count = 0;
    for (uint32_t number = 0; number < ledger->blocks.count; number++) {
        const tdi_atlas_block *block = &atlas->blocks.items[number];
        uint32_t first = number * TDI_BLOCK_SLOTS;
        uint64_t slots = chart == &atlas->still ? block->still : block->restless;
        const unsigned char *positions = slots ? tdi_cell(tdi_block_at(transforms, first), first,
                                                          offsetof(td_transform, position), sizeof(td_vec3))
                                               : NULL;
        TDI_EACH_BIT(bit, slots) {
            tdi_landmark *landmark = &landmarks->items[landmarks->count++];
            landmark->index = first + bit;
            landmark->extent = atlas->extents.items[first + bit];
            memcpy(&landmark->position, positions + bit * sizeof(td_vec3), sizeof(td_vec3));
        }
    }
    atlas->filings += landmarks->count;
    return tdi_chart_file(chart, &ledger->world->allocator, landmarks);
}

static bool file_still(tdi_atlas *atlas, const tdi_ledger *ledger, const tdi_store *transforms) {
    if (!file_chart(atlas, ledger, transforms, &atlas->still)) {
        return false;
    }
    for (uint32_t i = 0; i < atlas->landmarks.count; i++) {
        atlas->places.items[atlas->landmarks.items[i].index] = atlas->landmarks.items[i].place;
    }
    atlas->rests = 0;
    return true;
}

bool tdi_atlas_update(tdi_atlas *atlas, const tdi_ledger *ledger) {
    td_world *world = ledger->world;
    const tdi_store *transforms = tdi_store_of(world, TD_TRAIT_OF(td_transform));
    const tdi_store *parents = tdi_store_of(world, TD_TRAIT_OF(td_parent));
    bool is_next = atlas->frame && atlas->frame + 1 == ledger->frame;
    atlas->frame = 0;
    if (!transforms || !parents || !fit(atlas, ledger) || !find_stirred(atlas, ledger)) {
        return false;
    }
    atlas->follows_on = is_next && parents->stamp <= atlas->look;
    if (parents->stamp > atlas->look) {
        find_kin(atlas, ledger, parents);
    }
    bool settles = !is_next || atlas->rests >= ledger->slots.count;
    atlas->unplaced.count = atlas->unplaced_news.count = 0;
    for (uint32_t number = 0; number < ledger->blocks.count; number++) {
        sort_block(atlas, number, ledger->blocks.items[number].alive,
                   tdi_present_at(transforms, number * TDI_BLOCK_SLOTS), settles);
    }
    if ((settles && !file_still(atlas, ledger, transforms)) ||
        !file_chart(atlas, ledger, transforms, &atlas->restless)) {
        return false;
    }
    atlas->frame = ledger->frame;
    atlas->look = tdi_look(world);
    return true;
}

// ---- Searching

static inline bool is_within(float squared, float metres) {
    return squared <= metres * metres;
}

static void judge_finds(tdi_atlas *atlas, td_world *world, tdi_outlook outlook, uint32_t count,
                        tdi_plan *plan) {
    for (const tdi_find *find = atlas->finds.items, *end = find + count; find < end; find++) {
        bool is_wanted = is_within(find->squared, outlook.radius),
             is_near = is_within(find->squared, outlook.further);
        bool may_be_wanted = is_within(find->squared, outlook.radius + find->extent);
        bool may_be_near = is_within(find->squared, outlook.further + find->extent);
        if ((is_wanted != may_be_wanted) | (is_near != may_be_near)) {
            td_transform transform = TD_GET(world, tdi_entity_at(world, find->index), td_transform);
            float distance =
                distance_to_bounds(&atlas->outlines.items[find->index], transform, outlook.point);
            is_wanted |= may_be_wanted && distance <= outlook.radius;
            is_near |= may_be_near && distance <= outlook.further;
        }
        tdi_plan_block *block = tdi_plan_touch(plan, find->index / TDI_BLOCK_SLOTS);
        uint32_t bit = find->index % TDI_BLOCK_SLOTS;
        block->wanted |= (uint64_t)is_wanted << bit;
        block->near |= (uint64_t)is_near << bit;
        block->far |= (uint64_t)!is_near << bit;
    }
    atlas->judgements += count;
}

static void judge_all(tdi_atlas *atlas, const tdi_chart *chart, td_world *world, tdi_outlook outlook,
                      tdi_plan *plan) {
    judge_finds(atlas, world, outlook,
                tdi_chart_search(chart, outlook.point, outlook.further, atlas->finds.items), plan);
}

void tdi_atlas_survey(tdi_atlas *atlas, td_world *world, tdi_outlook outlook, tdi_plan *plan) {
    judge_all(atlas, &atlas->still, world, outlook, plan);
    judge_all(atlas, &atlas->restless, world, outlook, plan);
    for (uint32_t i = 0; i < atlas->unplaced.count; i++) {
        uint32_t number = atlas->unplaced.items[i];
        tdi_plan_touch(plan, number)->wanted |= atlas->blocks.items[number].everywhere;
    }
}

void tdi_atlas_resurvey(tdi_atlas *atlas, td_world *world, tdi_outlook outlook, float moved, tdi_plan *plan) {
    if (moved > 0) {
        moved += SLACK * (moved + outlook.further + tdi_chart_extent(&atlas->still));
        tdi_shell entering = {moved < outlook.radius ? outlook.radius - moved : 0, outlook.radius};
        tdi_shell leaving = {outlook.further, outlook.further + moved};
        judge_finds(
            atlas, world, outlook,
            tdi_chart_search_shells(&atlas->still, outlook.point, entering, leaving, atlas->finds.items),
            plan);
    }
    judge_all(atlas, &atlas->restless, world, outlook, plan);
    for (uint32_t i = 0; i < atlas->unplaced_news.count; i++) {
        uint32_t number = atlas->unplaced_news.items[i];
        tdi_plan_touch(plan, number)->wanted |= atlas->blocks.items[number].everywhere;
    }
}

void tdi_atlas_free(tdi_atlas *atlas, const td_allocator *allocator) {
    TDI_FREE_ARRAY(allocator, &atlas->blocks);
    TDI_FREE_ARRAY(allocator, &atlas->unsure);
    TDI_FREE_ARRAY(allocator, &atlas->outlines);
    TDI_FREE_ARRAY(allocator, &atlas->extents);
    TDI_FREE_ARRAY(allocator, &atlas->places);
    TDI_FREE_ARRAY(allocator, &atlas->unplaced);
    TDI_FREE_ARRAY(allocator, &atlas->unplaced_news);
    TDI_FREE_ARRAY(allocator, &atlas->landmarks);
    TDI_FREE_ARRAY(allocator, &atlas->finds);
    tdi_chart_free(&atlas->still, allocator);
    tdi_chart_free(&atlas->restless, allocator);
    *atlas = (tdi_atlas){0};
}
