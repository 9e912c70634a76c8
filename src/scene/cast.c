#include "scene/cast.h"

#include "scene/mount.h"
#include "scene/poses.h"

// The figure is made with the first view that is wanted.
typedef struct casting {
    tdi_stage *stage;
    td_entity entity;
    tdi_figure *figure;
} casting;

static tdi_figure *make_figure(tdi_stage *stage, td_entity entity) {
    const td_allocator *allocator = &stage->world->allocator;
    bool is_root = td_same(entity, TD_ROOT);
    uint32_t anchor = is_root ? 0 : tdi_take_id(allocator, &stage->anchor_ids);
    tdi_figure *figure = anchor == TDI_ABSENT ? NULL : tdi_alloc(allocator, sizeof *figure);
    if (!figure || !TDI_RESERVE(allocator, &stage->figures, anchor + 1) ||
        !tdi_place_anchor(stage, anchor, is_root ? TD_NONE : entity) ||
        !tdi_map_put(allocator, &stage->anchor_of, tdi_entity_key(entity), anchor)) {
        tdi_free(allocator, figure);
        return NULL;
    }
    *figure = (tdi_figure){.entity = entity, .anchor = anchor};
    stage->figures.items[anchor] = figure;
    stage->figures.count = anchor < stage->figures.count ? stage->figures.count : anchor + 1;
    return figure;
}

void tdi_figure_destroy(tdi_stage *stage, tdi_figure *figure) {
    const td_allocator *allocator = &stage->world->allocator;
    for (uint32_t i = 0; i < figure->views.count; i++) {
        tdi_view_destroy(figure->views.items[i]);
    }
    if (figure->anchor) {
        tdi_return_id(&stage->anchor_ids, figure->anchor);
    }
    stage->figures.items[figure->anchor] = NULL;
    tdi_map_remove(&stage->anchor_of, tdi_entity_key(figure->entity));
    tdi_release(figure->declaration);
    TDI_FREE_ARRAY(allocator, &figure->views);
    tdi_free(allocator, figure);
}

// Keeps the figure's view with this function, or adds one. Returns NULL when memory runs out.
static td_view *want(casting *cast, td_view_fn *run, bool is_fallback) {
    td_world *world = cast->stage->world;
    tdi_figure *figure = cast->figure = cast->figure ? cast->figure : make_figure(cast->stage, cast->entity);
    td_view *view = NULL;
    for (uint32_t i = 0; figure && i < figure->views.count; i++) {
        view = figure->views.items[i]->run == run ? figure->views.items[i] : view;
    }
    if (!view && figure && TDI_RESERVE(&world->allocator, &figure->views, figure->views.count + 1)) {
        view = figure->views.items[figure->views.count] =
            tdi_view_create(cast->stage, figure, run, is_fallback);
        figure->views.count += view != NULL;
    }
    if (view) {
        view->is_wanted = true;
    } else {
        tdi_world_out_of_memory(world);
    }
    return view;
}

static void want_node_views(casting *cast, const tdi_node *node) {
    for (const tdi_feature *feature = node->features; feature; feature = feature->next) {
        if (feature->kind == TDI_FEATURE_VIEW) {
            want(cast, feature->view, false);
        } else if (feature->kind == TDI_FEATURE_DRAWING) {
            td_view *view = want(cast, tdi_draw_node, false);
            if (view && cast->figure->node != node) {
                tdi_view_outdate(view);
            }
        }
    }
}

static bool applies(const casting *cast, const tdi_view *view) {
    const tdi_store *store = cast->stage->world->stores[view->trait_id];
    return store && (tdi_present_at(store, cast->entity.index) & tdi_bit_of(cast->entity.index));
}

static bool is_displaced(const casting *cast, const td_game *game, const tdi_view *view) {
    const td_trait *trait = game->schema.traits.items[view->trait_id].declared;
    for (uint32_t i = 0; i < game->views.count; i++) {
        const tdi_view *other = &game->views.items[i];
        if (other != view && other->instead_of && applies(cast, other) &&
            tdi_same_declaration(other->instead_of, trait)) {
            return true;
        }
    }
    return false;
}

static void want_trait_views(casting *cast) {
    const td_game *game = tdi_runtime_of(cast->stage->world)->game;
    for (uint32_t i = 0; i < game->views.count; i++) {
        const tdi_view *view = &game->views.items[i];
        if (applies(cast, view) && !is_displaced(cast, game, view)) {
            want(cast, view->run, view->is_fallback);
        }
    }
}

static void drop_unwanted_views(tdi_figure *figure) {
    uint32_t had = figure->views.count;
    figure->views.count = 0;
    for (uint32_t i = 0; i < had; i++) {
        td_view *view = figure->views.items[i];
        if (view->is_wanted) {
            view->is_wanted = false;
            figure->views.items[figure->views.count++] = view;
        } else {
            tdi_view_destroy(view);
        }
    }
    // What went may have been all that kept a fallback quiet.
    for (uint32_t i = 0; figure->views.count < had && i < figure->views.count; i++) {
        if (figure->views.items[i]->is_muted) {
            tdi_view_outdate(figure->views.items[i]);
        }
    }
}

static void draw_nothing(td_view *view) {
    (void)view;
}

void tdi_cast_figure(tdi_stage *stage, td_entity entity) {
    td_world *world = stage->world;
    uint32_t anchor = tdi_stage_anchor(stage, entity);
    casting cast = {stage, entity, anchor == TDI_NO_ANCHOR ? NULL : stage->figures.items[anchor]};
    tdi_declaration *scene = stage->declaration;
    bool is_root = td_same(entity, TD_ROOT);
    tdi_declaration *declaration = is_root ? tdi_retain(scene) : NULL;
    const tdi_node *node = !is_root ? tdi_node_of(world, entity, &declaration)
                           : scene  ? &scene->outside
                                    : NULL;
    bool is_shown = is_root || td_is_local(entity) || !scene || scene->has_replicas || declaration == scene;
    if (is_shown && td_is_alive(world, entity)) {
        if (node) {
            want_node_views(&cast, node);
        }
        want_trait_views(&cast);
    }
    if (stage->renderer.poses_all && TD_HAS(world, entity, td_transform)) {
        want(&cast, draw_nothing, false);
    }
    if (!cast.figure) {
        tdi_release(declaration);
        return;
    }
    drop_unwanted_views(cast.figure);
    tdi_release(cast.figure->declaration);
    cast.figure->declaration = declaration;
    cast.figure->node = node;
    if (cast.figure->views.count == 0) {
        tdi_figure_destroy(stage, cast.figure);
    }
}
