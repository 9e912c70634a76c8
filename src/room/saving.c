// A venue's saves, and each room's part in them.
#include "room/room_state.h"

#include "base/error.h"

#include <sodium.h>
#include <string.h>

static void note_errand(void *context, const td_error *error, bool has_stored) {
    tdi_venue *venue = context;
    td_error *last = &venue->saving_failure;
    venue->counters.save_commits += has_stored;
    venue->counters.save_failures += !!error;
    if (error && strcmp(error->message, last->message) != 0) {
        TDI_LOG(&venue->log, TDI_LOG_ERROR, "savesFailed", {"message", .text = error->message});
    } else if (!error && last->status != TD_OK) {
        TDI_LOG(&venue->log, TDI_LOG_WARNING, "savesRecovered",
                {"message", .text = "saves are stored again"});
    }
    *last = error ? *error : (td_error){0};
}

static void stop(void *context) {
    tdi_venue *venue = context;
    uv_stop(venue->loop);
}

bool tdi_venue_open_saves(tdi_venue *venue, tdi_storage *storage, td_error *error) {
    if (!storage) {
        return false;
    }
    venue->is_in_a_fleet = storage->renew != NULL;
    venue->clerk = tdi_clerk_open(&(tdi_clerk_def){venue->loop, storage, note_errand, stop, venue}, error);
    return venue->clerk != NULL;
}

bool tdi_venue_close_saves(tdi_venue *venue, td_error *error) {
    td_error failure;
    bool is_stored = !venue->clerk || tdi_clerk_close(venue->clerk, &failure);
    venue->clerk = NULL;
    return is_stored || tdi_error_pass(error, &failure);
}

// A sleeping room would not hear of the leaving until someone came.
static void evict(void *context, uint32_t player) {
    tdi_room *room = context;
    tdi_host_evict(room->host, player);
    tdi_room_count_seats(room);
    if (room->is_asleep) {
        tdi_room_step(room);
        tdi_keeper_save(room->keeper);
    }
}

static void recall(void *context) {
    tdi_room *room = context;
    tdi_ring(&room->def.venue->threads.items[room->def.thread], &room->recall);
}

static void yield(void *context) {
    const tdi_room *room = context;
    tdi_keeper_yield(room->keeper);
}

static void report(void *context, const char *key, const td_error *error) {
    tdi_room *room = context;
    room->def.venue->counters.save_failures++;
    TDI_LOG(&room->def.venue->log, TDI_LOG_ERROR, "saveRefused", {"room", .text = room->name},
            {"key", .text = key}, {"message", .text = error->message});
}

bool tdi_room_open_saves(tdi_room *room, td_error *error) {
    const tdi_venue *venue = room->def.venue;
    if (!venue->clerk) {
        return true;
    }
    uint32_t steps = venue->settings.saveSeconds * TD_STEPS_PER_SECOND;
    room->recall = (tdi_bell){yield, .context = room};
    room->keeper = tdi_keeper_create(&(tdi_keeper_def){tdi_clerk_vault(venue->clerk), room->world, room->name,
                                                       steps, room, evict, report, room->def.thread, recall},
                                     error);
    return room->keeper != NULL;
}

// Only a room that holds a save is recalled, so nobody rings once the keeper has gone.
void tdi_room_close_saves(tdi_room *room) {
    const tdi_threads *threads = &room->def.venue->threads;
    tdi_keeper_destroy(room->keeper);
    if (threads->count) {
        tdi_silence(&threads->items[room->def.thread], &room->recall);
    }
}

// Whoever reads the saves, or the log, cannot then pass for the guest.
void tdi_name_guest(void *context, const char *secret, char name[TDI_MAX_GUEST_NAME + 1]) {
    (void)context;
    uint8_t digest[crypto_generichash_BYTES_MIN];
    crypto_generichash(digest, sizeof digest, (const uint8_t *)secret, strlen(secret), NULL, 0);
    sodium_bin2hex(name, TDI_MAX_GUEST_NAME + 1, digest, sizeof digest);
}
