#include "scene/view.h"

#include "schema/record.h"
#include "world/reader.h"

// A drawing that the renderer has.
struct tdi_shown {
    uint32_t id;
    uint64_t hash;
};

uint32_t tdi_take_id(const td_allocator *allocator, tdi_id_pool *pool) {
    if (pool->free.count) {
        return pool->free.items[--pool->free.count];
    }
    return TDI_RESERVE(allocator, &pool->free, pool->next + 1) ? pool->next++ : TDI_ABSENT;
}

void tdi_return_id(tdi_id_pool *pool, uint32_t id) {
    pool->free.items[pool->free.count++] = id;
}

// ---- Reading

static uint64_t key_of(td_entity entity, uint32_t trait_id) {
    return (uint64_t)trait_id << 32 | entity.index;
}

static void forget_reads(td_view *view) {
    tdi_stage *stage = view->stage;
    for (uint32_t i = 0; i < view->reads.count; i++) {
        tdi_read read = stage->reads.items[view->reads.items[i]];
        if (read.next != TDI_ABSENT) {
            stage->reads.items[read.next].previous = read.previous;
        }
        if (read.previous != TDI_ABSENT) {
            stage->reads.items[read.previous].next = read.next;
        } else if (read.next != TDI_ABSENT) {
            tdi_map_put(&stage->world->allocator, &stage->first_read, key_of(read.entity, read.trait_id),
                        read.next);
        } else {
            tdi_map_remove(&stage->first_read, key_of(read.entity, read.trait_id));
        }
        tdi_return_id(&stage->read_ids, view->reads.items[i]);
    }
    view->reads.count = 0;
}

static void note_read(td_view *view, td_entity entity, const td_trait *trait, bool is_of_values) {
    tdi_stage *stage = view->stage;
    const td_allocator *allocator = &stage->world->allocator;
    tdi_store *store = tdi_store_of(stage->world, trait);
    // The first look at a trait finds everything new. Taking it now keeps that from running the view again.
    if (!store || td_is_none(entity) || !tdi_fresh_watch(stage->reader, store)) {
        return;
    }
    uint64_t key = key_of(entity, store->trait->id);
    uint32_t next = tdi_map_get(&stage->first_read, key);
    uint32_t id = tdi_take_id(allocator, &stage->read_ids);
    if (id == TDI_ABSENT || !TDI_RESERVE(allocator, &stage->reads, id + 1) ||
        !TDI_RESERVE(allocator, &view->reads, view->reads.count + 1) ||
        !tdi_map_put(allocator, &stage->first_read, key, id)) {
        tdi_world_out_of_memory(stage->world);
        return;
    }
    view->reads.items[view->reads.count++] = id;
    stage->reads.items[id] = (tdi_read){view, entity, store->trait->id, is_of_values, TDI_ABSENT, next};
    if (next != TDI_ABSENT) {
        stage->reads.items[next].previous = id;
    }
}

void tdi_view_outdate(td_view *view) {
    tdi_figure *figure = view->figure;
    td_world *world = view->stage->world;
    view->is_stale = true;
    figure->is_queued = figure->is_queued ||
                        TDI_PUSH(&world->allocator, &view->stage->queue, figure->anchor) ||
                        tdi_world_out_of_memory(world);
}

void tdi_outdate_readers(tdi_stage *stage, td_entity entity, uint32_t trait_id, bool is_of_values) {
    for (uint32_t i = tdi_map_get(&stage->first_read, key_of(entity, trait_id)); i != TDI_ABSENT;
         i = stage->reads.items[i].next) {
        const tdi_read *read = &stage->reads.items[i];
        if (td_same(read->entity, entity) && (read->is_of_values || !is_of_values)) {
            tdi_view_outdate(read->view);
        }
    }
}

td_entity td_view_entity(const td_view *view) {
    return view->figure->entity;
}

uint32_t td_view_player(const td_view *view) {
    return tdi_runtime_of(view->stage->world)->local_player;
}

void *td_view_read(td_view *view, td_entity entity, const td_trait *trait, void *record) {
    note_read(view, entity, trait, true);
    td_get(view->stage->world, entity, trait, record);
    return record;
}

bool td_view_has(td_view *view, td_entity entity, const td_trait *trait) {
    note_read(view, entity, trait, false);
    return td_has(view->stage->world, entity, trait);
}

float td_view_random(td_view *view, float low, float high) {
    return td_random_between(view->stage->world, low, high);
}

const char *td_view_text(td_view *view, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *text = tdi_arena_format(&view->stage->texts, format, values);
    va_end(values);
    if (!text) {
        tdi_world_out_of_memory(view->stage->world);
    }
    return text ? text : "";
}

// ---- Drawing. The nth drawing of a run is compared with the nth of the run before.

static void show(td_view *view, tdi_drawing drawing) {
    tdi_stage *stage = view->stage;
    const td_allocator *allocator = &stage->world->allocator;
    uint64_t hash = tdi_hash_drawing(drawing);
    if (view->drawn == view->shown.count) {
        uint32_t id = tdi_take_id(allocator, &stage->drawing_ids);
        if (id == TDI_ABSENT || !TDI_PUSH(allocator, &view->shown, (struct tdi_shown){id, ~hash})) {
            tdi_world_out_of_memory(stage->world);
            return;
        }
    }
    struct tdi_shown *shown = &view->shown.items[view->drawn++];
    view->is_solid |= tdi_is_solid(drawing.kind);
    if (shown->hash == hash) {
        return;
    }
    if (stage->renderer.draw(stage->renderer.context, shown->id, view->figure->anchor, drawing)) {
        shown->hash = hash;
    } else {
        tdi_world_out_of_memory(stage->world);
    }
}

static void erase_undrawn(td_view *view) {
    while (view->shown.count > view->drawn) {
        uint32_t id = view->shown.items[--view->shown.count].id;
        view->stage->renderer.erase(view->stage->renderer.context, id);
        tdi_return_id(&view->stage->drawing_ids, id);
    }
}

bool tdi_describe_drawing(tdi_stage *stage, td_props props, tdi_drawing *drawing) {
    TDI_RECORD(record, props.trait);
    td_field_set passed;
    td_error error;
    if (!tdi_props_resolve(props, record, &passed, &error)) {
        tdi_world_keep(stage->world, &error);
        return false;
    }
    *drawing = tdi_pack_drawing(&stage->drawing, props.trait, record, passed);
    return !stage->drawing.failed || tdi_world_out_of_memory(stage->world);
}

void td_view_draw(td_view *view, td_props drawing) {
    tdi_drawing described;
    if (tdi_describe_drawing(view->stage, drawing, &described)) {
        show(view, described);
    }
}

void tdi_draw_node(td_view *view) {
    for (const tdi_feature *feature = view->figure->node->features; feature; feature = feature->next) {
        if (feature->kind == TDI_FEATURE_DRAWING) {
            show(view, feature->drawing);
        }
    }
}

// ---- Its life

td_view *tdi_view_create(tdi_stage *stage, tdi_figure *figure, td_view_fn *run, bool is_fallback) {
    td_view *view = tdi_alloc(&stage->world->allocator, sizeof *view);
    if (view) {
        *view = (td_view){.stage = stage, .figure = figure, .run = run, .is_fallback = is_fallback};
        tdi_view_outdate(view);
    }
    return view;
}

void tdi_view_run(td_view *view) {
    forget_reads(view);
    view->drawn = 0;
    view->is_solid = view->is_stale = false;
    if (!view->is_muted) {
        view->run(view);
    }
    erase_undrawn(view);
    tdi_remember_played(view);
    tdi_arena_clear(&view->stage->texts);
}

void tdi_view_destroy(td_view *view) {
    const td_allocator *allocator = &view->stage->world->allocator;
    view->is_muted = true;
    tdi_view_run(view);
    TDI_FREE_ARRAY(allocator, &view->shown);
    TDI_FREE_ARRAY(allocator, &view->played);
    TDI_FREE_ARRAY(allocator, &view->reads);
    tdi_free(allocator, view);
}
