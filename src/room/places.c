#include "room/places.h"

#include "base/hash.h"
#include "files/disk.h"
#include "files/settings.h"

#include <stdlib.h>

// A room that someone is connected to counts as an average one until it has been measured, so that rooms
// which open together are spread. One that sleeps counts for nothing.
static uint32_t least_loaded(const tdi_places *places, uint32_t threads) {
    uint64_t loads[TDI_MAX_THREADS] = {0}, unmeasured[TDI_MAX_THREADS] = {0}, sum = 0, measured = 0;
    for (uint32_t i = 0; i < places->list.count; i++) {
        const tdi_place *place = places->list.items[i];
        uint64_t ns = place->step_ns;
        loads[place->thread] += ns;
        unmeasured[place->thread] += !ns && place->connections;
        sum += ns;
        measured += ns > 0;
    }
    uint32_t best = 0;
    for (uint32_t i = 0; i < threads; i++) {
        loads[i] += unmeasured[i] * (measured ? sum / measured : 1);
        best = loads[i] < loads[best] ? i : best;
    }
    return best;
}

static tdi_place *find_or_add(tdi_places *places, uint64_t hash, uint32_t threads) {
    for (uint32_t i = 0; i < places->list.count; i++) {
        if (places->list.items[i]->hash == hash) {
            return places->list.items[i];
        }
    }
    tdi_place *place = calloc(1, sizeof *place);
    if (!place || !TDI_PUSH(&tdi_heap, &places->list, place)) {
        free(place);
        return NULL;
    }
    place->hash = hash;
    place->thread = least_loaded(places, threads);
    return place;
}

tdi_place *tdi_places_hold(tdi_places *places, const char *name, tdi_holder holder, uint32_t threads) {
    pthread_mutex_lock(&places->lock);
    tdi_place *place = find_or_add(places, tdi_hash_text(name, 0), threads);
    if (place) {
        place->holds++;
        place->connections += holder == TDI_HELD_BY_CONNECTION;
    }
    pthread_mutex_unlock(&places->lock);
    return place;
}

void tdi_places_let_go(tdi_places *places, tdi_place *place, tdi_holder holder) {
    pthread_mutex_lock(&places->lock);
    place->connections -= holder == TDI_HELD_BY_CONNECTION;
    if (!--place->holds) {
        TDI_REMOVE(&places->list, place);
        free(place);
    }
    if (!places->list.count) {
        TDI_FREE_ARRAY(&tdi_heap, &places->list);
    }
    pthread_mutex_unlock(&places->lock);
}
