// What colliders and walkers have in common: layers and a label.
#pragma once

#include "physics/space.h"

typedef struct tdi_tags {
    const char *layer, *label;
    const td_string *collides_with;
    uint32_t count;
} tdi_tags;

// Of a td_collider or a td_body, which it points into.
#define TDI_TAGS_OF(record) \
    ((tdi_tags){(record)->layer, (record)->label, (record)->collidesWith.items, (record)->collidesWith.count})

bool tdi_means_all_layers(const char *name);

bool tdi_check_layer_name(const char *name, td_error *error);

// Checks the layers' names and the label's length.
bool tdi_check_tags(tdi_tags tags, td_error *error);

// The layer's bit, or 0 if no body has used it.
uint32_t tdi_find_layer(const tdi_layer_table *table, const char *name);

// Turns names into bits, adding to the table those that are new. False if it is full.
bool tdi_number_layers(tdi_layer_table *table, tdi_tags tags, tdi_layers *layers, td_error *error);
