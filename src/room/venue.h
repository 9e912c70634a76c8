// What the rooms of one process have in common. With several threads, only the log, the counters, the saves
// and the mods change once those have started, and each of them looks after its own locking.
#pragma once

#include "files/settings.h"
#include "room/log.h"
#include "room/metrics.h"
#include "room/threads.h"
#include "room/tokens.h"
#include "storage/clerk.h"

#include <tandem/step.h>
#include <uv.h>

typedef struct tdi_room tdi_room;

// How a program takes part in its rooms. Any function may be NULL. Each is called on the room's thread.
typedef struct tdi_room_hooks {
    void *context;
    void (*prepare)(void *context, const char *room_name, td_world_def *def); // Before its world is made.
    void (*opened)(void *context, tdi_room *room);
    void (*closing)(void *context, tdi_room *room); // Everyone has left, and the world is still whole.
    bool (*step)(void *context, tdi_room *room, td_error *error); // In place of td_world_step.
} tdi_room_hooks;

// It must outlive its rooms.
typedef struct tdi_venue {
    uv_loop_t *loop;            // The home thread's.
    tdi_threads threads;        // Without any, every room is on that loop.
    tdi_room_settings settings; // A room reads them as it opens, and when its world is replaced.
    tdi_token_key key;
    tdi_room_hooks hooks;
    bool stows_worlds; // Of empty rooms (room/stowage.h). Nothing may then ask such a room for its world.
    const struct tdi_mod_set *mods; // What each room runs from its next step, or NULL.
    pthread_rwlock_t *mods_lock;    // Unless NULL, a room holds it to read `mods`.
    tdi_log log;
    tdi_counters counters;
    tdi_clerk *clerk;   // NULL if it keeps no saves.
    bool is_in_a_fleet; // Other servers share them, and a room opens here only with the lease on its save.
    _Atomic uint64_t forward_failed_at; // By uv_hrtime, when that was last logged.
    td_error saving_failure;            // The last that was logged, until saves are stored again.
} tdi_venue;

// Keeps the saves of the rooms to come in the storage, which it closes. False if that is NULL. If other
// servers end the storage's lease, the venue's loop is stopped.
bool tdi_venue_open_saves(tdi_venue *venue, tdi_storage *storage, td_error *error);

// Once its rooms are closed, stores what is left. False if that could not be done.
bool tdi_venue_close_saves(tdi_venue *venue, td_error *error);

// Checks a join token, or "", for a room. It fills `*claims` unless it lets a guest in; free them with
// cJSON_Delete.
bool tdi_venue_check_token(const tdi_venue *venue, const char *room_name, const char *token, cJSON **claims,
                           td_error *refusal);

// Counts and logs a connection that is turned away. `player` is 0 if it has no seat.
void tdi_venue_note_refusal(tdi_venue *venue, const char *room_name, uint32_t player, tdi_ending ending,
                            const char *reason);
