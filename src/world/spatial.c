// The public searches. The grid visits in no set order, so each result is settled by a total order.
#include "world/grid.h"

#include <math.h>

static bool is_before(td_found a, td_found b) {
    return a.distance < b.distance || (a.distance == b.distance && a.entity.index < b.entity.index);
}

static float keep_nearest(td_world *world, td_found found, void *context) {
    (void)world;
    td_found *best = context;
    *best = td_is_none(best->entity) || is_before(found, *best) ? found : *best;
    return best->distance;
}

td_found td_nearest(td_world *world, td_vec3 point, const td_search *search) {
    td_found best = {TD_NONE, INFINITY};
    tdi_grid_search(world, search ? search->having : NULL, point, INFINITY, search, keep_nearest, &best);
    return best;
}

// The nearest so far, as a heap with the furthest on top.
typedef struct shortlist {
    td_found *heap;
    uint32_t capacity, total;
    float radius;
} shortlist;

static void sink(td_found *heap, uint32_t count, td_found found) {
    uint32_t i = 0;
    for (uint32_t child = 1; child < count; i = child, child = 2 * i + 1) {
        child += child + 1 < count && is_before(heap[child], heap[child + 1]);
        if (!is_before(found, heap[child])) {
            break;
        }
        heap[i] = heap[child];
    }
    heap[i] = found;
}

static float keep_within(td_world *world, td_found found, void *context) {
    (void)world;
    shortlist *list = context;
    uint32_t i = list->total++;
    if (i < list->capacity) {
        for (; i > 0 && is_before(list->heap[(i - 1) / 2], found); i = (i - 1) / 2) {
            list->heap[i] = list->heap[(i - 1) / 2];
        }
        list->heap[i] = found;
    } else if (list->capacity && is_before(found, list->heap[0])) {
        sink(list->heap, list->capacity, found);
    }
    return list->radius;
}

uint32_t td_within(td_world *world, td_vec3 point, float radius, const td_search *search, td_found *found,
                   uint32_t capacity) {
    shortlist list = {.heap = found, .capacity = capacity, .radius = radius};
    tdi_grid_search(world, search ? search->having : NULL, point, radius, search, keep_within, &list);
    for (uint32_t count = list.total < capacity ? list.total : capacity; count > 1; count--) {
        td_found last = found[count - 1];
        found[count - 1] = found[0];
        sink(found, count - 1, last);
    }
    return list.total;
}
