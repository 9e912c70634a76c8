#include "storage/clerk.h"

#include "base/error.h"
#include "files/disk.h"

#include <pthread.h>
#include <stdlib.h>

#define MS_TO_RETRY 1000
#define MS_BETWEEN_LOOKS 1000
#define IDLE_LOOKS_TO_FORGET 2 // Long enough for whoever asked for a slot to come back for it.
#define TRIES_AT_CLOSE 4

// What the other thread works on. Of a slot it reads only the key, which never changes.
typedef struct parcel {
    tdi_slot *slot;
    uint64_t revision;
    tdi_writer save;
    bool is_fetched;
} parcel;

typedef TDI_ARRAY(parcel) parcel_list;

struct tdi_clerk {
    uv_timer_t timer;
    uv_async_t waker;
    uint32_t open_handles;
    uv_work_t work;
    tdi_clerk_def def;
    pthread_mutex_t lock; // Of the vault, and `is_woken`.
    tdi_vault vault;
    bool is_woken;
    bool is_busy, is_closing;
    uint64_t store_at, look_at; // By uv_now, the earliest for each.

    parcel_list fetches, stores;
    TDI_ARRAY(tdi_stored_save) rows;
    TDI_ARRAY(tdi_slot *) releases; // Out of the vault already.
    td_error fetch_error, store_error;
};

static bool is_unstored(const tdi_slot *slot) {
    return slot->revision != slot->stored_revision;
}

static bool is_idle(const tdi_slot *slot) {
    return !slot->holder && !is_unstored(slot) && slot->state != TDI_SLOT_WANTED;
}

static void clear(parcel_list *parcels) {
    while (parcels->count) {
        tdi_writer_free(&parcels->items[--parcels->count].save);
    }
}

// ---- Before an errand, with the vault locked

// Whatever memory is lacking for is left for a later errand.
static void gather_fetches(tdi_clerk *clerk) {
    for (uint32_t i = 0; i < clerk->vault.slots.count; i++) {
        tdi_slot *slot = clerk->vault.slots.items[i];
        if (slot->state == TDI_SLOT_WANTED) {
            (void)TDI_PUSH(&tdi_heap, &clerk->fetches, (parcel){slot, .save.allocator = &tdi_heap});
        }
    }
}

static bool gather_store(tdi_clerk *clerk, tdi_slot *slot) {
    if (!TDI_PUSH(&tdi_heap, &clerk->stores, (parcel){slot, slot->revision, .save.allocator = &tdi_heap})) {
        return false;
    }
    tdi_writer *copy = &clerk->stores.items[clerk->stores.count - 1].save;
    tdi_put(copy, slot->save.data, slot->save.size);
    return !copy->failed &&
           TDI_PUSH(&tdi_heap, &clerk->rows, (tdi_stored_save){slot->key, tdi_written(copy)});
}

static void gather_stores(tdi_clerk *clerk) {
    for (uint32_t i = 0; i < clerk->vault.slots.count; i++) {
        tdi_slot *slot = clerk->vault.slots.items[i];
        if (is_unstored(slot) && !gather_store(clerk, slot)) {
            clerk->rows.count = 0;
            tdi_out_of_memory(&clerk->store_error);
            return;
        }
    }
}

static void gather_releases(tdi_clerk *clerk) {
    tdi_vault *vault = &clerk->vault;
    for (uint32_t i = vault->slots.count; i-- > 0;) {
        tdi_slot *slot = vault->slots.items[i];
        if (is_idle(slot) && slot->idle_looks++ >= IDLE_LOOKS_TO_FORGET &&
            TDI_PUSH(&tdi_heap, &clerk->releases, slot)) {
            vault->slots.items[i] = vault->slots.items[--vault->slots.count];
        }
    }
}

// ---- The errand

static void run_errand(uv_work_t *work) {
    tdi_clerk *clerk = work->data;
    tdi_storage *storage = clerk->def.storage;
    for (uint32_t i = 0; storage->release && i < clerk->releases.count; i++) {
        storage->release(storage, clerk->releases.items[i]->key);
    }
    for (uint32_t i = 0; i < clerk->fetches.count; i++) {
        parcel *wanted = &clerk->fetches.items[i];
        wanted->is_fetched = storage->fetch(storage, wanted->slot->key, &wanted->save, &clerk->fetch_error);
    }
    if (clerk->rows.count) {
        storage->store(storage, clerk->rows.items, clerk->rows.count, &clerk->store_error);
    }
}

// Returns whether all that was to be stored is.
static bool settle(tdi_clerk *clerk, td_error *error) {
    tdi_vault_lock(&clerk->vault);
    for (uint32_t i = 0; i < clerk->fetches.count; i++) {
        const parcel *wanted = &clerk->fetches.items[i];
        tdi_put(&wanted->slot->save, wanted->save.data, wanted->save.size);
        wanted->slot->state =
            wanted->is_fetched && !wanted->slot->save.failed ? TDI_SLOT_READY : TDI_SLOT_UNREADABLE;
    }
    bool is_stored = tdi_error_pass(error, &clerk->store_error);
    for (uint32_t i = 0; is_stored && i < clerk->stores.count; i++) {
        clerk->stores.items[i].slot->stored_revision = clerk->stores.items[i].revision;
    }
    tdi_vault_unlock(&clerk->vault);
    if (clerk->fetch_error.status != TD_OK) {
        clerk->def.report(clerk->def.context, &clerk->fetch_error);
    }
    if (clerk->stores.count || !is_stored) {
        clerk->def.report(clerk->def.context, is_stored ? NULL : &clerk->store_error);
    }
    while (clerk->releases.count) {
        tdi_slot_free(&clerk->vault, clerk->releases.items[--clerk->releases.count]);
    }
    clear(&clerk->fetches);
    clear(&clerk->stores);
    clerk->rows.count = 0;
    clerk->fetch_error = clerk->store_error = (td_error){0};
    return is_stored;
}

// ---- Time

static void on_timer(uv_timer_t *timer);

static void schedule(tdi_clerk *clerk) {
    bool has_loose_ends = false;
    tdi_vault_lock(&clerk->vault);
    for (uint32_t i = 0; i < clerk->vault.slots.count && !has_loose_ends; i++) {
        has_loose_ends = !clerk->vault.slots.items[i]->holder || is_unstored(clerk->vault.slots.items[i]);
    }
    bool is_woken = clerk->is_woken;
    tdi_vault_unlock(&clerk->vault);
    if (!clerk->is_closing && (is_woken || has_loose_ends)) {
        uv_timer_start(&clerk->timer, on_timer, is_woken ? 0 : MS_TO_RETRY, 0);
    }
}

static void on_errand_done(uv_work_t *work, int status) {
    (void)status;
    tdi_clerk *clerk = work->data;
    clerk->is_busy = false;
    if (!settle(clerk, NULL)) {
        clerk->store_at = uv_now(clerk->def.loop) + MS_TO_RETRY;
    }
    schedule(clerk);
}

static void on_timer(uv_timer_t *timer) {
    tdi_clerk *clerk = timer->data;
    uint64_t now = uv_now(timer->loop);
    tdi_vault_lock(&clerk->vault);
    clerk->is_woken = false;
    if (now >= clerk->look_at) {
        clerk->look_at = now + MS_BETWEEN_LOOKS;
        gather_releases(clerk);
    }
    gather_fetches(clerk);
    if (now >= clerk->store_at) {
        gather_stores(clerk);
    }
    tdi_vault_unlock(&clerk->vault);
    clerk->is_busy = clerk->releases.count || clerk->fetches.count || clerk->stores.count;
    if (clerk->is_busy) {
        uv_queue_work(timer->loop, &clerk->work, run_errand, on_errand_done);
    } else {
        schedule(clerk);
    }
}

static void on_woken(uv_async_t *waker) {
    tdi_clerk *clerk = waker->data;
    if (!clerk->is_busy && !clerk->is_closing) {
        uv_timer_stop(&clerk->timer);
        on_timer(&clerk->timer);
    }
}

static void wake(void *context) {
    tdi_clerk *clerk = context;
    if (!clerk->is_woken) {
        clerk->is_woken = true;
        uv_async_send(&clerk->waker);
    }
}

static void lock(void *context, bool is_locking) {
    tdi_clerk *clerk = context;
    (is_locking ? pthread_mutex_lock : pthread_mutex_unlock)(&clerk->lock);
}

// ---- Opening and closing

tdi_clerk *tdi_clerk_open(const tdi_clerk_def *def, td_error *error) {
    tdi_clerk *clerk = malloc(sizeof *clerk);
    if (!clerk) {
        def->storage->close(def->storage);
        tdi_out_of_memory(error);
        return NULL;
    }
    *clerk =
        (tdi_clerk){.def = *def, .vault = {.wake = wake, .lock = lock, .context = clerk}, .open_handles = 2};
    pthread_mutex_init(&clerk->lock, NULL);
    uv_async_init(def->loop, &clerk->waker, on_woken);
    uv_timer_init(def->loop, &clerk->timer);
    clerk->timer.data = clerk->waker.data = clerk->work.data = clerk;
    return clerk;
}

tdi_vault *tdi_clerk_vault(tdi_clerk *clerk) {
    return &clerk->vault;
}

uint32_t tdi_clerk_unstored(const tdi_clerk *clerk) {
    uint32_t count = 0;
    tdi_vault_lock(&clerk->vault);
    for (uint32_t i = 0; i < clerk->vault.slots.count; i++) {
        count += is_unstored(clerk->vault.slots.items[i]);
    }
    tdi_vault_unlock(&clerk->vault);
    return count;
}

static void on_handle_closed(uv_handle_t *handle) {
    tdi_clerk *clerk = handle->data;
    if (!--clerk->open_handles) {
        pthread_mutex_destroy(&clerk->lock);
        free(clerk);
    }
}

bool tdi_clerk_close(tdi_clerk *clerk, td_error *error) {
    clerk->is_closing = true;
    uv_timer_stop(&clerk->timer);
    while (clerk->is_busy) {
        uv_run(clerk->def.loop, UV_RUN_ONCE);
    }
    bool is_stored = false;
    for (int tries = 0; tries < TRIES_AT_CLOSE && !is_stored; tries++) {
        gather_stores(clerk);
        run_errand(&clerk->work);
        is_stored = settle(clerk, error);
    }
    if (!is_stored) {
        tdi_error_append(error, "; the latest changes to %u of them are lost", tdi_clerk_unstored(clerk));
    }
    clerk->def.storage->close(clerk->def.storage);
    tdi_vault_free(&clerk->vault);
    TDI_FREE_ARRAY(&tdi_heap, &clerk->fetches);
    TDI_FREE_ARRAY(&tdi_heap, &clerk->stores);
    TDI_FREE_ARRAY(&tdi_heap, &clerk->rows);
    TDI_FREE_ARRAY(&tdi_heap, &clerk->releases);
    uv_close((uv_handle_t *)&clerk->timer, on_handle_closed);
    uv_close((uv_handle_t *)&clerk->waker, on_handle_closed);
    return is_stored;
}
