// The stage's update: hearing what changed in the world, and running the views that it touches.
#include "base/error.h"
#include "scene/cast.h"
#include "scene/mount.h"
#include "scene/poses.h"
#include "world/reader.h"

// What a change to a trait means, besides that views which read it are stale.
typedef struct meaning {
    bool brings_views; // Gaining or losing it changes which views an entity has.
    bool names_node;   // So does any change to it.
    bool moves_drawing;
    bool carries; // Gaining or losing it changes which children are carried.
    bool links;   // So does any change to it.
    bool hides;
} meaning;

static bool is_trait(td_world *world, const tdi_store *store, const td_trait *trait) {
    return store == tdi_store_of(world, trait);
}

static meaning meaning_of(const tdi_stage *stage, const tdi_store *store) {
    td_world *world = stage->world;
    meaning means = {
        .brings_views = stage->renderer.poses_all && is_trait(world, store, TD_TRAIT_OF(td_transform)),
        .names_node =
            is_trait(world, store, TD_TRAIT_OF(td_place)) || is_trait(world, store, TD_TRAIT_OF(td_prefab)),
        .moves_drawing = is_trait(world, store, TD_TRAIT_OF(td_transform)) ||
                         is_trait(world, store, TD_TRAIT_OF(td_pose)) ||
                         is_trait(world, store, TD_TRAIT_OF(td_pose_offset)),
        .carries = is_trait(world, store, TD_TRAIT_OF(td_pose_offset)) ||
                   is_trait(world, store, TD_TRAIT_OF(td_pose)),
        .links = is_trait(world, store, TD_TRAIT_OF(td_parent)) ||
                 is_trait(world, store, TD_TRAIT_OF(td_authority)),
        .hides = is_trait(world, store, TD_TRAIT_OF(td_undrawn)),
    };
    const td_game *game = tdi_runtime_of(world)->game;
    for (uint32_t i = 0; i < game->views.count; i++) {
        means.brings_views |= game->views.items[i].trait_id == store->trait->id;
    }
    return means;
}

static void queue_casting(tdi_stage *stage, td_entity entity) {
    if (!TDI_PUSH(&stage->world->allocator, &stage->to_cast, entity)) {
        tdi_world_out_of_memory(stage->world);
    }
}

static void outdate_figure(tdi_stage *stage, td_entity entity) {
    uint32_t anchor = tdi_stage_anchor(stage, entity);
    const tdi_figure *figure = anchor == TDI_NO_ANCHOR ? NULL : stage->figures.items[anchor];
    for (uint32_t i = 0; figure && i < figure->views.count; i++) {
        tdi_view_outdate(figure->views.items[i]);
    }
}

static void hear(tdi_stage *stage, const tdi_store *store, meaning means, td_entity entity,
                 bool is_of_values) {
    tdi_outdate_readers(stage, entity, store->trait->id, is_of_values);
    if (means.names_node || (means.brings_views && !is_of_values)) {
        queue_casting(stage, entity);
    }
    if (means.moves_drawing) {
        tdi_move_anchor(stage, entity);
    }
    if (means.hides) {
        outdate_figure(stage, entity);
    }
    stage->are_carried_stale |= means.links || (means.carries && !is_of_values);
}

static void hear_news(tdi_stage *stage, const tdi_watch *watch) {
    meaning means = meaning_of(stage, watch->live);
    for (uint32_t zone = 0; zone < TDI_ZONES; zone++) {
        for (uint32_t b = 0; b < watch->news[zone].count; b++) {
            tdi_news news = watch->news[zone].items[b];
            TDI_EACH_BIT(bit, news.removed) {
                uint32_t index = tdi_first_index(zone, b) + (uint32_t)bit;
                hear(stage, watch->live, means, (td_entity){index, *tdi_seen_generations(watch, index, true)},
                     false);
            }
            TDI_EACH_BIT(bit, news.changed) {
                td_entity entity = tdi_entity_at(stage->world, tdi_first_index(zone, b) + (uint32_t)bit);
                hear(stage, watch->live, means, entity, !(news.added >> bit & 1));
            }
        }
    }
}

static void hear_changes(tdi_stage *stage) {
    td_reader *reader = stage->reader;
    td_reader_look(reader);
    for (uint32_t i = 0; i < reader->watches.count; i++) {
        const tdi_watch *watch = tdi_fresh_watch(reader, reader->watches.items[i]->live);
        if (watch && watch->has_news) {
            hear_news(stage, watch);
        }
    }
    tdi_declaration *scene = tdi_scenery_of(stage->world)->mount.declaration;
    if (scene == stage->declaration && stage->has_started) {
        return;
    }
    tdi_release(stage->declaration);
    stage->declaration = tdi_retain(scene);
    stage->has_started = true;
    td_walk walk;
    td_entity entity;
    for (td_walk_begin(&walk, stage->world, NULL, 0); td_walk_next(&walk, &entity);) {
        queue_casting(stage, entity);
    }
}

static void run_figure(td_world *world, tdi_figure *figure) {
    bool is_hidden = TD_HAS(world, figure->entity, td_undrawn);
    bool is_solid = false;
    for (int fallbacks = 0; fallbacks < 2; fallbacks++) {
        for (uint32_t i = 0; i < figure->views.count; i++) {
            td_view *view = figure->views.items[i];
            if (view->is_fallback != fallbacks) {
                continue;
            }
            bool is_muted = is_hidden || (view->is_fallback && is_solid);
            if (view->is_stale || view->is_muted != is_muted) {
                view->is_muted = is_muted;
                tdi_view_run(view);
            }
            is_solid |= view->is_solid;
        }
    }
    figure->is_queued = false;
}

bool tdi_stage_update(tdi_stage *stage, td_error *error) {
    td_world *world = stage->world;
    world->scope = TDI_SCOPE_CLIENT;
    tdi_settle_anchors(stage);
    hear_changes(stage);
    tdi_move_carried_anchors(stage);
    for (uint32_t i = 0; i < stage->to_cast.count; i++) {
        tdi_cast_figure(stage, stage->to_cast.items[i]);
    }
    for (uint32_t i = 0; i < stage->queue.count; i++) {
        tdi_figure *figure = stage->figures.items[stage->queue.items[i]];
        if (figure) {
            run_figure(world, figure);
        }
    }
    stage->to_cast.count = stage->queue.count = 0;
    stage->step = td_world_step_number(world);
    world->scope = TDI_SCOPE_HOST;
    return td_world_check(world, error) && (!stage->changes.failed || tdi_out_of_memory(error));
}

uint32_t tdi_stage_anchor(const tdi_stage *stage, td_entity entity) {
    return tdi_map_get(&stage->anchor_of, tdi_entity_key(entity));
}

td_entity tdi_stage_entity(const tdi_stage *stage, uint32_t anchor) {
    const tdi_figure *figure = anchor < stage->figures.count ? stage->figures.items[anchor] : NULL;
    return figure ? figure->entity : TD_NONE;
}

// ---- Its life

static bool watch_trait(tdi_stage *stage, const td_trait *trait) {
    tdi_store *store = tdi_store_of(stage->world, trait);
    return store && tdi_watch_of(stage->reader, store);
}

static bool start(tdi_stage *stage) {
    td_world *world = stage->world;
    const td_game *game = tdi_runtime_of(world)->game;
    stage->reader = td_reader_create(world);
    bool is_ready =
        stage->reader && tdi_take_id(&world->allocator, &stage->anchor_ids) == 0 &&
        tdi_place_anchor(stage, 0, TD_NONE) && watch_trait(stage, TD_TRAIT_OF(td_place)) &&
        watch_trait(stage, TD_TRAIT_OF(td_prefab)) && watch_trait(stage, TD_TRAIT_OF(td_transform)) &&
        watch_trait(stage, TD_TRAIT_OF(td_pose)) && watch_trait(stage, TD_TRAIT_OF(td_pose_offset)) &&
        watch_trait(stage, TD_TRAIT_OF(td_parent)) && watch_trait(stage, TD_TRAIT_OF(td_undrawn)) &&
        (!world->is_replica || watch_trait(stage, TD_TRAIT_OF(td_authority)));
    for (uint32_t i = 0; is_ready && i < game->views.count; i++) {
        is_ready = watch_trait(stage, game->schema.traits.items[game->views.items[i].trait_id].declared);
    }
    return is_ready;
}

tdi_stage *tdi_stage_create(td_world *world, td_error *error) {
    if (!tdi_is_watched(tdi_runtime_of(world))) {
        td_fail(error, TD_BAD_CALL, "a room draws nothing");
        return NULL;
    }
    tdi_stage *stage = tdi_alloc(&world->allocator, sizeof *stage);
    if (stage) {
        stage->world = world;
        stage->renderer = tdi_json_renderer(stage);
        tdi_scenery_of(world)->stage = stage;
        stage->changes.allocator = stage->drawing.allocator = stage->texts.allocator = &world->allocator;
    }
    if (!stage || !start(stage)) {
        tdi_stage_destroy(stage);
        td_world_check(world, NULL);
        tdi_out_of_memory(error);
        return NULL;
    }
    return stage;
}

void tdi_stage_set_renderer(tdi_stage *stage, tdi_renderer renderer) {
    stage->renderer = renderer;
}

void tdi_stage_destroy(tdi_stage *stage) {
    if (!stage) {
        return;
    }
    const td_allocator *allocator = &stage->world->allocator;
    for (uint32_t anchor = 0; anchor < stage->figures.count; anchor++) {
        if (stage->figures.items[anchor]) {
            tdi_figure_destroy(stage, stage->figures.items[anchor]);
        }
    }
    tdi_scenery_of(stage->world)->stage = NULL;
    td_reader_destroy(stage->reader);
    tdi_release(stage->declaration);
    tdi_map_free(allocator, &stage->anchor_of);
    tdi_map_free(allocator, &stage->first_read);
    TDI_FREE_ARRAY(allocator, &stage->figures);
    TDI_FREE_ARRAY(allocator, &stage->anchor_ids.free);
    TDI_FREE_ARRAY(allocator, &stage->read_ids.free);
    TDI_FREE_ARRAY(allocator, &stage->drawing_ids.free);
    TDI_FREE_ARRAY(allocator, &stage->queue);
    TDI_FREE_ARRAY(allocator, &stage->to_cast);
    TDI_FREE_ARRAY(allocator, &stage->reads);
    TDI_FREE_ARRAY(allocator, &stage->anchors);
    TDI_FREE_ARRAY(allocator, &stage->moving);
    TDI_FREE_ARRAY(allocator, &stage->poses);
    TDI_FREE_ARRAY(allocator, &stage->carried);
    tdi_writer_free(&stage->changes);
    tdi_writer_free(&stage->drawing);
    tdi_arena_free(&stage->texts);
    tdi_free(allocator, stage);
}
