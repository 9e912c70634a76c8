#include "step/overlay.h"

#include "schema/named.h"
#include "schema/record.h"
#include "world/attachment.h"

static void free_layer(tdi_layer *layer) {
    tdi_writer_free(&layer->asked);
    tdi_writer_free(&layer->hidden);
}

static void destroy(td_world *world, void *state) {
    tdi_overlay *overlay = state;
    for (uint32_t i = 0; i < overlay->layers.count; i++) {
        free_layer(&overlay->layers.items[i]);
    }
    TDI_FREE_ARRAY(&world->allocator, &overlay->layers);
}

static const tdi_attachment_kind overlay_kind = {
    .name = "overlay", .size = sizeof(tdi_overlay), .destroy = destroy};

tdi_overlay *tdi_overlay_of(const td_world *world) {
    return tdi_attached(world, &overlay_kind);
}

// Makes what the world holds the layer's hidden values. False if there is no such thing.
static bool hide(td_world *world, tdi_layer *layer) {
    const td_trait *trait = layer->trait->declared;
    TDI_RECORD(record, trait);
    layer->hidden = (tdi_writer){.allocator = &world->allocator};
    if (!td_get(world, layer->entity, trait, record)) {
        return false;
    }
    tdi_put_named(&layer->hidden, trait, record, layer->fields);
    return !layer->hidden.failed || tdi_world_out_of_memory(world);
}

// False, with nothing hidden any more, if the entity or its trait has gone.
static bool swap(td_world *world, tdi_layer *layer) {
    const td_trait *trait = layer->trait->declared;
    tdi_writer shown = layer->hidden;
    TDI_RECORD(record, trait);
    tdi_cursor values = tdi_cursor_over(tdi_written(&shown));
    bool is_swapped = shown.size && hide(world, layer) && tdi_take_named(&values, trait, record, NULL) &&
                      td_set(world, layer->entity, (td_props){trait, record, NULL, &layer->fields});
    if (shown.size) {
        tdi_writer_free(&shown);
    }
    return is_swapped;
}

tdi_layer *tdi_cover(td_world *world, td_entity entity, const td_trait *trait, td_field_set fields) {
    tdi_overlay *overlay = tdi_attach(world, &overlay_kind);
    const tdi_store *store = tdi_store_of(world, trait);
    if (!overlay || !store) {
        return NULL;
    }
    tdi_layer layer = {entity, store->trait, fields, .asked = {.allocator = &world->allocator}};
    if (hide(world, &layer) &&
        (TDI_PUSH(&world->allocator, &overlay->layers, layer) || tdi_world_out_of_memory(world))) {
        return &overlay->layers.items[overlay->layers.count - 1];
    }
    free_layer(&layer);
    return NULL;
}

void tdi_lift_overlay(td_world *world) {
    tdi_overlay *overlay = tdi_overlay_of(world);
    for (uint32_t i = overlay ? overlay->layers.count : 0; i-- > 0;) {
        swap(world, &overlay->layers.items[i]);
    }
}

void tdi_lay_overlay(td_world *world, tdi_layer_fate (*fate_of)(void *context, const tdi_layer *layer),
                     void *context) {
    tdi_overlay *overlay = tdi_overlay_of(world);
    if (!overlay) {
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < overlay->layers.count; i++) {
        tdi_layer *layer = &overlay->layers.items[i];
        tdi_layer_fate fate = fate_of(context, layer);
        if (fate != TDI_DROP_LAYER && swap(world, layer) && fate == TDI_LAY_LAYER) {
            overlay->layers.items[kept++] = *layer;
        } else {
            free_layer(layer);
        }
    }
    overlay->layers.count = kept;
}
