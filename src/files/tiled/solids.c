#include "files/tiled/solids.h"

#include "schema/record.h"

#include <stdlib.h>
#include <tandem/view.h>

static bool join_across(tdi_rectangle *a, const tdi_rectangle *b) {
    bool joins = a->top == b->top && a->bottom == b->bottom && a->right == b->left;
    a->right = joins ? b->right : a->right;
    return joins;
}

static bool join_down(tdi_rectangle *a, const tdi_rectangle *b) {
    bool joins = a->left == b->left && a->right == b->right && a->bottom == b->top;
    a->bottom = joins ? b->bottom : a->bottom;
    return joins;
}

bool tdi_add_rectangle(tdi_rectangles *rectangles, tdi_rectangle rectangle) {
    return (rectangles->count && join_across(&rectangles->items[rectangles->count - 1], &rectangle)) ||
           TDI_PUSH(&tdi_heap, rectangles, rectangle);
}

static int compare(const double *a, const double *b) {
    for (int i = 0; i < 4; i++) {
        if (a[i] != b[i]) {
            return a[i] < b[i] ? -1 : 1;
        }
    }
    return 0;
}

static int by_row(const void *first, const void *second) {
    const tdi_rectangle *a = first;
    const tdi_rectangle *b = second;
    return compare((double[]){a->top, a->bottom, a->left, a->right},
                   (double[]){b->top, b->bottom, b->left, b->right});
}

static int by_column(const void *first, const void *second) {
    const tdi_rectangle *a = first;
    const tdi_rectangle *b = second;
    return compare((double[]){a->left, a->right, a->top, a->bottom},
                   (double[]){b->left, b->right, b->top, b->bottom});
}

static void merge(tdi_rectangles *rectangles, td_compare_fn *order,
                  bool (*join)(tdi_rectangle *, const tdi_rectangle *)) {
    qsort(rectangles->items, rectangles->count, sizeof(tdi_rectangle), order);
    uint32_t last = 0;
    for (uint32_t i = 1; i < rectangles->count; i++) {
        if (order(&rectangles->items[last], &rectangles->items[i]) != 0 &&
            !join(&rectangles->items[last], &rectangles->items[i])) {
            rectangles->items[++last] = rectangles->items[i];
        }
    }
    rectangles->count = last + 1;
}

void tdi_merge_rectangles(tdi_rectangles *rectangles) {
    if (rectangles->count > 1) {
        merge(rectangles, by_row, join_across);
        merge(rectangles, by_column, join_down);
    }
}

bool tdi_read_collider(tdi_tiled *map, const tdi_at *owner, tdi_target own, tdi_target *collider) {
    collider->trait = TD_TRAIT_OF(td_collider);
    tdi_target targets[] = {own, *collider};
    if (!tdi_read_properties(map, owner, targets, TDI_COUNT(targets))) {
        return false;
    }
    *collider = targets[1];
    static const char *const drawn[] = {"shape", "size"};
    for (size_t i = 0; i < TDI_COUNT(drawn); i++) {
        if (tdi_in_set(collider->passed, (uint32_t)tdi_find_field(collider->trait, drawn[i], NULL))) {
            return tdi_refuse(owner, "a collider's '%s' comes from the map, and cannot be a property",
                              drawn[i]);
        }
    }
    return true;
}

void tdi_bake_solid(tdi_tiled *map, td_node_def node, td_vec3 size, tdi_target *collider) {
    tdi_offer(collider, "size", &td_type_of_td_vec3, &size);
    node.collider = tdi_props_of(collider);
    tdi_bake_node_begin(map->baker, &node);
    tdi_bake_use(map->baker, TD_PROPS(td_undrawn), (td_source){0});
    tdi_bake_node_end(map->baker);
}
