#include "physics/touches.h"

#include "schema/named.h"
#include "world/attachment.h"

#include <stdio.h>

// ---- Records

uint32_t tdi_add_toucher(td_world *world, tdi_touch_graph *graph, uint64_t id) {
    uint32_t number = tdi_map_get(&graph->by_id, id);
    if (number != TDI_ABSENT) {
        return number;
    }
    number = graph->free_body ? graph->free_body - 1 : graph->bodies.count;
    if (!TDI_RESERVE(&world->allocator, &graph->bodies, (size_t)number + 1) ||
        !tdi_map_put(&world->allocator, &graph->by_id, id, number)) {
        tdi_world_out_of_memory(world);
        return TDI_ABSENT;
    }
    graph->bodies.count += !graph->free_body;
    graph->free_body = graph->free_body ? graph->bodies.items[number].next_free : 0;
    graph->bodies.items[number] = (tdi_toucher){.id = id, .first = TDI_ABSENT};
    return number;
}

void tdi_free_toucher(tdi_touch_graph *graph, uint32_t number) {
    tdi_map_remove(&graph->by_id, graph->bodies.items[number].id);
    graph->bodies.items[number].next_free = graph->free_body;
    graph->free_body = number + 1;
}

uint32_t tdi_add_pair(td_world *world, tdi_touch_graph *graph, uint32_t one, uint32_t other) {
    uint32_t number = graph->free_pair ? graph->free_pair - 1 : graph->pairs.count;
    if (!TDI_RESERVE(&world->allocator, &graph->pairs, (size_t)number + 1)) {
        tdi_world_out_of_memory(world);
        return TDI_ABSENT;
    }
    tdi_pair *pair = &graph->pairs.items[number];
    graph->pairs.count += !graph->free_pair;
    graph->free_pair = graph->free_pair ? pair->next[0] : 0;
    bool is_lower = (uint32_t)graph->bodies.items[one].id < (uint32_t)graph->bodies.items[other].id;
    *pair = (tdi_pair){.bodies = {is_lower ? one : other, is_lower ? other : one},
                       .previous = {TDI_ABSENT, TDI_ABSENT},
                       .touch = TDI_ABSENT,
                       .near = graph->bodies.items[one].outline.centre};
    for (uint32_t side = 0; side < 2; side++) {
        tdi_pair_link *first = &graph->bodies.items[pair->bodies[side]].first;
        if (*first != TDI_ABSENT) {
            tdi_linked_pair(graph, *first)->previous[*first % 2] = 2 * number + side;
        }
        pair->next[side] = *first;
        *first = 2 * number + side;
    }
    return number;
}

void tdi_free_pair(tdi_touch_graph *graph, uint32_t number) {
    tdi_pair *pair = &graph->pairs.items[number];
    for (uint32_t side = 0; side < 2; side++) {
        tdi_pair_link previous = pair->previous[side], next = pair->next[side];
        if (previous == TDI_ABSENT) {
            graph->bodies.items[pair->bodies[side]].first = next;
        } else {
            tdi_linked_pair(graph, previous)->next[previous % 2] = next;
        }
        if (next != TDI_ABSENT) {
            tdi_linked_pair(graph, next)->previous[next % 2] = previous;
        }
    }
    *pair = (tdi_pair){.bodies = {TDI_ABSENT, TDI_ABSENT}, .next = {graph->free_pair}};
    graph->free_pair = number + 1;
}

uint32_t tdi_add_touch(td_world *world, tdi_touch_graph *graph, const tdi_touch *touch) {
    uint32_t number = graph->free_touch ? graph->free_touch - 1 : graph->open.count;
    if (!TDI_RESERVE(&world->allocator, &graph->open, (size_t)number + 1)) {
        tdi_world_out_of_memory(world);
        return TDI_ABSENT;
    }
    graph->open.count += !graph->free_touch;
    graph->free_touch = graph->free_touch ? graph->open.items[number].next_free : 0;
    graph->open.items[number] = *touch;
    return number;
}

void tdi_free_touch(tdi_touch_graph *graph, uint32_t number) {
    tdi_touch *touch = &graph->open.items[number];
    touch->a = touch->b = TD_NONE;
    touch->next_free = graph->free_touch;
    graph->free_touch = number + 1;
}

// ---- Snapshots

static void free_graph(td_world *world, void *state) {
    tdi_touch_graph *graph = state;
    TDI_FREE_ARRAY(&world->allocator, &graph->bodies);
    TDI_FREE_ARRAY(&world->allocator, &graph->pairs);
    TDI_FREE_ARRAY(&world->allocator, &graph->open);
    TDI_FREE_ARRAY(&world->allocator, &graph->stirred);
    tdi_map_free(&world->allocator, &graph->by_id);
}

static void destroy(td_world *world, void *state) {
    tdi_touches *touches = state;
    free_graph(world, &touches->graph);
    free_graph(world, &touches->spare);
    TDI_FREE_ARRAY(&world->allocator, &touches->ended);
    TDI_FREE_ARRAY(&world->allocator, &touches->begun);
}

static bool copy_graph(const td_allocator *allocator, tdi_touch_graph *to, const tdi_touch_graph *from) {
    to->free_body = from->free_body;
    to->free_pair = from->free_pair;
    to->free_touch = from->free_touch;
    return TDI_COPY_ARRAY(allocator, &to->bodies, &from->bodies) &&
           TDI_COPY_ARRAY(allocator, &to->pairs, &from->pairs) &&
           TDI_COPY_ARRAY(allocator, &to->open, &from->open) &&
           TDI_COPY_ARRAY(allocator, &to->stirred, &from->stirred) &&
           tdi_map_copy(allocator, &to->by_id, &from->by_id);
}

static bool save(td_world *world, void *state, void *saved) {
    return copy_graph(&world->allocator, saved, &((tdi_touches *)state)->graph);
}

static bool prepare(td_world *world, void *state, const void *saved) {
    return copy_graph(&world->allocator, &((tdi_touches *)state)->spare, saved);
}

static bool restore(td_world *world, void *state, const void *saved) {
    (void)world, (void)saved;
    tdi_touches *touches = state;
    tdi_touch_graph former = touches->graph;
    touches->graph = touches->spare;
    touches->spare = former;
    return true;
}

// ---- Images

static void write_image(td_world *world, void *state, tdi_writer *writer) {
    (void)world;
    const tdi_touch_graph *graph = &((tdi_touches *)state)->graph;
    for (uint32_t i = 0; i < graph->open.count; i++) {
        const tdi_touch *touch = &graph->open.items[i];
        if (td_same(touch->a, touch->b)) {
            continue;
        }
        tdi_put_entity(writer, touch->a);
        tdi_put_entity(writer, touch->b);
        tdi_put(writer, &touch->point, sizeof touch->point);
        tdi_put(writer, &touch->normal, sizeof touch->normal);
        tdi_put_u8(writer, touch->is_sensor);
        tdi_put_string(writer, touch->labels[0]);
        tdi_put_string(writer, touch->labels[1]);
    }
}

// Its bodies have no outlines until the next step makes them anew.
static bool reopen(td_world *world, tdi_touch_graph *graph, const tdi_touch *touch) {
    uint32_t a = tdi_add_toucher(world, graph, tdi_entity_key(touch->a));
    uint32_t b = tdi_add_toucher(world, graph, tdi_entity_key(touch->b));
    uint32_t pair = a == TDI_ABSENT || b == TDI_ABSENT ? TDI_ABSENT : tdi_add_pair(world, graph, a, b);
    if (pair == TDI_ABSENT) {
        return false;
    }
    graph->pairs.items[pair].touch = tdi_add_touch(world, graph, touch);
    return graph->pairs.items[pair].touch != TDI_ABSENT;
}

static bool read_image(td_world *world, void *state, tdi_cursor *cursor) {
    while (cursor->left > 0 && !cursor->failed) {
        tdi_touch touch = {0};
        touch.a = tdi_take_entity(cursor);
        touch.b = tdi_take_entity(cursor);
        tdi_take(cursor, &touch.point, sizeof touch.point);
        tdi_take(cursor, &touch.normal, sizeof touch.normal);
        touch.is_sensor = tdi_take_u8(cursor);
        for (int side = 0; side < 2; side++) {
            (void)snprintf(touch.labels[side], sizeof touch.labels[side], "%s", tdi_take_string(cursor));
        }
        if (touch.a.index >= touch.b.index || !reopen(world, &((tdi_touches *)state)->graph, &touch)) {
            return false;
        }
    }
    return !cursor->failed;
}

static const tdi_attachment_kind touches_kind = {.name = "contacts",
                                                 .size = sizeof(tdi_touches),
                                                 .destroy = destroy,
                                                 .saved_size = sizeof(tdi_touch_graph),
                                                 .save = save,
                                                 .prepare = prepare,
                                                 .restore = restore,
                                                 .discard = free_graph,
                                                 .write_image = write_image,
                                                 .read_image = read_image};

void tdi_open_touches(td_world *world, const td_world_def *def) {
    (void)def;
    tdi_attach(world, &touches_kind);
}

tdi_touches *tdi_touches_of(const td_world *world) {
    return tdi_attached(world, &touches_kind);
}
