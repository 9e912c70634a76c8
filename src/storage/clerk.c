#include "storage/clerk.h"

#include "base/error.h"
#include "files/disk.h"
#include "saves/keeper.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define MS_TO_RETRY 1000
#define MS_BETWEEN_LOOKS 1000
#define IDLE_LOOKS_TO_FORGET 2  // Long enough for whoever asked for a slot to come back for it.
#define MS_BETWEEN_RENEWALS 500 // Also how soon it hears that another server wants a save.
#define MS_BETWEEN_ASKS 100     // For a save that another server has yet to let go.
#define TRIES_AT_CLOSE 4

// What the other thread works on. Of a slot it reads only the key, which never changes.
typedef struct parcel {
    tdi_slot *slot;
    uint64_t revision;
    tdi_writer save;
    tdi_fetched outcome;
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
    bool is_busy, is_closing, has_told_of_ousting;
    uint64_t store_at, look_at, renew_at; // By uv_now, the earliest for each.

    // The errand.
    bool renews;
    tdi_writer wanted_elsewhere;
    parcel_list fetches, stores;
    TDI_ARRAY(tdi_stored_save) rows;
    TDI_ARRAY(tdi_slot *) releases; // Out of the vault already.
    TDI_ARRAY(const char *) released_keys;
    td_error store_error, other_error;
};

static bool is_ousted(const tdi_clerk *clerk) {
    return clerk->def.storage->ousting.status != TD_OK;
}

static bool is_for_a_room(const tdi_slot *slot) {
    return strncmp(slot->key, TDI_ROOM_KEY, strlen(TDI_ROOM_KEY)) == 0;
}

static bool is_unstored(const tdi_slot *slot) {
    return slot->revision != slot->stored_revision;
}

static bool is_idle(const tdi_slot *slot) {
    return !slot->holder && !is_unstored(slot);
}

static void clear(parcel_list *parcels) {
    while (parcels->count) {
        tdi_writer_free(&parcels->items[--parcels->count].save);
    }
}

// ---- Before an errand, with the vault locked

// Whatever memory is lacking for is left for a later errand.
static void gather_fetches(tdi_clerk *clerk, uint64_t now) {
    for (uint32_t i = 0; i < clerk->vault.slots.count; i++) {
        tdi_slot *slot = clerk->vault.slots.items[i];
        if (slot->state == TDI_SLOT_WANTED && now >= slot->fetch_at) {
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

static void gather_releases(tdi_clerk *clerk, bool is_a_look) {
    tdi_vault *vault = &clerk->vault;
    for (uint32_t i = vault->slots.count; i-- > 0;) {
        tdi_slot *slot = vault->slots.items[i];
        if (is_idle(slot) &&
            (slot->is_wanted_elsewhere || (is_a_look && slot->idle_looks++ >= IDLE_LOOKS_TO_FORGET)) &&
            TDI_RESERVE(&tdi_heap, &clerk->released_keys, clerk->released_keys.count + 1) &&
            TDI_PUSH(&tdi_heap, &clerk->releases, slot)) {
            vault->slots.items[i] = vault->slots.items[--vault->slots.count];
            if (slot->state != TDI_SLOT_ELSEWHERE) {
                clerk->released_keys.items[clerk->released_keys.count++] = slot->key;
            }
        }
    }
}

// ---- The errand

static void run_errand(uv_work_t *work) {
    tdi_clerk *clerk = work->data;
    tdi_storage *storage = clerk->def.storage;
    if (clerk->renews) {
        storage->renew(storage, &clerk->wanted_elsewhere, &clerk->other_error);
    }
    if (clerk->rows.count) {
        storage->store(storage, clerk->rows.items, clerk->rows.count, &clerk->store_error);
    }
    if (storage->release && clerk->released_keys.count) {
        storage->release(storage, clerk->released_keys.items, clerk->released_keys.count,
                         &clerk->other_error);
    }
    for (uint32_t i = 0; i < clerk->fetches.count; i++) {
        parcel *wanted = &clerk->fetches.items[i];
        wanted->outcome = storage->fetch(storage, wanted->slot->key, !is_for_a_room(wanted->slot),
                                         &wanted->save, &clerk->other_error);
    }
}

// ---- After it, with the vault locked

static void deliver(parcel *fetched, uint64_t now) {
    tdi_slot *slot = fetched->slot;
    if (fetched->outcome == TDI_HELD_ELSEWHERE && !is_for_a_room(slot)) {
        slot->fetch_at = now + MS_BETWEEN_ASKS;
        return;
    }
    slot->idle_looks = 0;
    tdi_writer_clear(&slot->save);
    tdi_put(&slot->save, fetched->save.data, fetched->save.size);
    slot->state = fetched->outcome == TDI_NOT_FETCHED || slot->save.failed ? TDI_SLOT_UNREADABLE
                  : fetched->outcome == TDI_FETCHED                        ? TDI_SLOT_READY
                                                                           : TDI_SLOT_ELSEWHERE;
}

// A key may have no slot, if an earlier release failed. It gets one, and so is released again.
static void recall_for_others(tdi_clerk *clerk) {
    tdi_cursor keys = tdi_cursor_over(tdi_written(&clerk->wanted_elsewhere));
    while (keys.left && !keys.failed) {
        const char *key = tdi_take_string(&keys);
        tdi_slot *slot = *key ? tdi_vault_slot(&clerk->vault, key) : NULL;
        if (slot) {
            slot->is_wanted_elsewhere = true;
            tdi_recall_save(slot);
        }
    }
    tdi_writer_clear(&clerk->wanted_elsewhere);
}

static void report(tdi_clerk *clerk, bool is_stored) {
    const td_error *failure = !is_stored                           ? &clerk->store_error
                              : clerk->other_error.status != TD_OK ? &clerk->other_error
                                                                   : NULL;
    bool has_stored = is_stored && clerk->stores.count;
    bool is_store_pending = uv_now(clerk->def.loop) < clerk->store_at;
    if (failure || has_stored || (clerk->renews && !is_store_pending)) {
        clerk->def.report(clerk->def.context, failure, has_stored);
    }
}

// Returns whether all that was to be stored is.
static bool settle(tdi_clerk *clerk, td_error *error) {
    tdi_vault_lock(&clerk->vault);
    for (uint32_t i = 0; i < clerk->fetches.count; i++) {
        deliver(&clerk->fetches.items[i], uv_now(clerk->def.loop));
    }
    bool is_stored = tdi_error_pass(error, &clerk->store_error);
    for (uint32_t i = 0; is_stored && i < clerk->stores.count; i++) {
        clerk->stores.items[i].slot->stored_revision = clerk->stores.items[i].revision;
    }
    recall_for_others(clerk);
    while (clerk->releases.count) {
        tdi_slot_free(&clerk->vault, clerk->releases.items[--clerk->releases.count]);
    }
    tdi_vault_unlock(&clerk->vault);
    report(clerk, is_stored);
    clear(&clerk->fetches);
    clear(&clerk->stores);
    clerk->rows.count = clerk->released_keys.count = 0;
    clerk->renews = false;
    clerk->store_error = clerk->other_error = (td_error){0};
    return is_stored;
}

// ---- Time

static void on_timer(uv_timer_t *timer);

// When the slot next needs an errand, unless a room wakes the clerk first.
static uint64_t due_at(const tdi_slot *slot, uint64_t now) {
    if (is_idle(slot) && slot->is_wanted_elsewhere) {
        return now + 1;
    }
    if (slot->state == TDI_SLOT_WANTED) {
        return slot->fetch_at > now ? slot->fetch_at : now + 1;
    }
    return !slot->holder || is_unstored(slot) ? now + MS_TO_RETRY : UINT64_MAX;
}

static void schedule(tdi_clerk *clerk) {
    uint64_t now = uv_now(clerk->def.loop), next = clerk->def.storage->renew ? clerk->renew_at : UINT64_MAX;
    tdi_vault_lock(&clerk->vault);
    for (uint32_t i = 0; i < clerk->vault.slots.count; i++) {
        uint64_t due = due_at(clerk->vault.slots.items[i], now);
        next = due < next ? due : next;
    }
    next = clerk->is_woken ? now : next;
    tdi_vault_unlock(&clerk->vault);
    if (!clerk->is_closing && next != UINT64_MAX) {
        uv_timer_start(&clerk->timer, on_timer, next > now ? next - now : 0, 0);
    }
}

static void on_errand_done(uv_work_t *work, int status) {
    (void)status;
    tdi_clerk *clerk = work->data;
    clerk->is_busy = false;
    if (!settle(clerk, NULL)) {
        clerk->store_at = uv_now(clerk->def.loop) + MS_TO_RETRY;
    }
    if (is_ousted(clerk) && !clerk->has_told_of_ousting) {
        clerk->has_told_of_ousting = true;
        clerk->def.ousted(clerk->def.context);
    }
    schedule(clerk);
}

static void on_timer(uv_timer_t *timer) {
    tdi_clerk *clerk = timer->data;
    uint64_t now = uv_now(timer->loop);
    tdi_vault_lock(&clerk->vault);
    clerk->is_woken = false;
    bool is_a_look = now >= clerk->look_at;
    clerk->look_at = is_a_look ? now + MS_BETWEEN_LOOKS : clerk->look_at;
    gather_releases(clerk, is_a_look);
    gather_fetches(clerk, now);
    if (now >= clerk->store_at) {
        gather_stores(clerk);
    }
    tdi_vault_unlock(&clerk->vault);
    clerk->renews = clerk->def.storage->renew && now >= clerk->renew_at;
    clerk->renew_at = clerk->renews ? now + MS_BETWEEN_RENEWALS : clerk->renew_at;
    clerk->is_busy = clerk->renews || clerk->releases.count || clerk->fetches.count || clerk->stores.count;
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
    *clerk = (tdi_clerk){.def = *def,
                         .vault = {.wake = wake, .lock = lock, .context = clerk},
                         .open_handles = 2,
                         .wanted_elsewhere.allocator = &tdi_heap};
    pthread_mutex_init(&clerk->lock, NULL);
    uv_async_init(def->loop, &clerk->waker, on_woken);
    uv_timer_init(def->loop, &clerk->timer);
    clerk->timer.data = clerk->waker.data = clerk->work.data = clerk;
    schedule(clerk);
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

// A database that is restarting may be back soon, so it gets as long as a lease.
static bool store_the_rest(tdi_clerk *clerk, td_error *error) {
    const tdi_storage *storage = clerk->def.storage;
    uint64_t deadline = uv_hrtime() + storage->lease_seconds * UINT64_C(1000000000);
    for (int tries = 1;; tries++) {
        gather_stores(clerk);
        run_errand(&clerk->work);
        if (settle(clerk, error)) {
            return tdi_error_pass(error, &storage->ousting);
        }
        if (is_ousted(clerk) || (storage->renew ? uv_hrtime() >= deadline : tries == TRIES_AT_CLOSE)) {
            tdi_error_append(error, "; the latest changes to %u of them are lost", tdi_clerk_unstored(clerk));
            return false;
        }
        uv_sleep(storage->renew ? MS_BETWEEN_RENEWALS : 0);
    }
}

bool tdi_clerk_close(tdi_clerk *clerk, td_error *error) {
    clerk->is_closing = true;
    uv_timer_stop(&clerk->timer);
    while (clerk->is_busy) {
        uv_run(clerk->def.loop, UV_RUN_ONCE);
    }
    bool is_stored = store_the_rest(clerk, error);
    clerk->def.storage->close(clerk->def.storage);
    tdi_vault_free(&clerk->vault);
    TDI_FREE_ARRAY(&tdi_heap, &clerk->fetches);
    TDI_FREE_ARRAY(&tdi_heap, &clerk->stores);
    TDI_FREE_ARRAY(&tdi_heap, &clerk->rows);
    TDI_FREE_ARRAY(&tdi_heap, &clerk->releases);
    TDI_FREE_ARRAY(&tdi_heap, &clerk->released_keys);
    tdi_writer_free(&clerk->wanted_elsewhere);
    uv_close((uv_handle_t *)&clerk->timer, on_handle_closed);
    uv_close((uv_handle_t *)&clerk->waker, on_handle_closed);
    return is_stored;
}
