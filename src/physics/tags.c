#include "physics/tags.h"

#include "base/hash.h"
#include "schema/names.h"

#include <string.h>

bool tdi_means_all_layers(const char *name) {
    return strcmp(name, TD_ALL_LAYERS) == 0;
}

bool tdi_check_layer_name(const char *name, td_error *error) {
    if (tdi_means_all_layers(name)) {
        return td_fail(error, TD_BAD_DATA, "'%s' stands for every layer, so it cannot name one", name);
    }
    if (tdi_check_name(TDI_THING_NAME, "layer", name, (td_source){"", 0}, error)) {
        return true;
    }
    // Callers know the place better, so the empty one goes.
    const char *cause = error->message + strspn(error->message, ": ");
    memmove(error->message, cause, strlen(cause) + 1);
    return false;
}

bool tdi_check_tags(tdi_tags tags, td_error *error) {
    if (strlen(tags.label) > TD_MAX_LABEL) {
        return td_fail(error, TD_BAD_DATA, "the label '%.32s...' is longer than %d bytes", tags.label,
                       TD_MAX_LABEL);
    }
    for (uint32_t i = 0; i < tags.count; i++) {
        if (!tdi_means_all_layers(tags.collides_with[i]) &&
            !tdi_check_layer_name(tags.collides_with[i], error)) {
            return false;
        }
    }
    return tdi_check_layer_name(tags.layer, error);
}

uint32_t tdi_find_layer(const tdi_layer_table *table, const char *name) {
    uint64_t hash = tdi_hash_text(name, 0);
    for (uint32_t i = 0; i < table->count; i++) {
        if (table->names[i] == hash) {
            return 1U << i;
        }
    }
    return 0;
}

static bool add_bit(tdi_layer_table *table, const char *name, uint32_t *bits, td_error *error) {
    uint32_t bit = tdi_find_layer(table, name);
    if (!bit && table->count == TD_MAX_LAYERS) {
        return td_fail(error, TD_BAD_DATA, "'%s' is one layer more than the %d that a scene may use", name,
                       TD_MAX_LAYERS);
    }
    if (!bit) {
        bit = 1U << table->count;
        table->names[table->count++] = tdi_hash_text(name, 0);
    }
    *bits |= bit;
    return true;
}

bool tdi_number_layers(tdi_layer_table *table, tdi_tags tags, tdi_layers *layers, td_error *error) {
    uint32_t wanted = 0;
    for (uint32_t i = 0; i < tags.count; i++) {
        if (tdi_means_all_layers(tags.collides_with[i])) {
            wanted = UINT32_MAX;
        } else if (!add_bit(table, tags.collides_with[i], &wanted, error)) {
            return false;
        }
    }
    *layers = (tdi_layers){.shunned = ~wanted};
    return add_bit(table, tags.layer, &layers->own, error);
}
