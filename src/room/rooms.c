#include "room/rooms.h"

#include "base/hash.h"
#include "files/disk.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INVENTED_CHARACTERS "abcdefghijkmnpqrstuvwxyz23456789" // None is mistaken for another.
#define INVENTED_LENGTH 16                                     // 80 bits.
#define STOPPING "the server is stopping"

void tdi_invent_room_name(char name[TDI_MAX_ROOM_NAME + 1]) {
    for (int i = 0; i < INVENTED_LENGTH; i++) {
        name[i] = INVENTED_CHARACTERS[randombytes_uniform(sizeof INVENTED_CHARACTERS - 1)];
    }
    name[INVENTED_LENGTH] = 0;
}

tdi_place *tdi_rooms_hold(tdi_rooms *rooms, const char *name) {
    return tdi_places_hold(&rooms->places, name, TDI_HELD_BY_CONNECTION, rooms->venue->threads.count);
}

void tdi_rooms_let_go(tdi_rooms *rooms, tdi_place *place) {
    tdi_places_let_go(&rooms->places, place, TDI_HELD_BY_CONNECTION);
}

// ---- The list. Call these under its lock.

static tdi_listed_room *find(const tdi_rooms *rooms, const char *name) {
    for (uint32_t i = 0; i < rooms->list.count; i++) {
        if (strcmp(rooms->list.items[i]->name, name) == 0) {
            return rooms->list.items[i];
        }
    }
    return NULL;
}

static void unlist(tdi_rooms *rooms, const tdi_listed_room *listed) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < rooms->list.count; i++) {
        if (rooms->list.items[i] != listed) {
            rooms->list.items[kept++] = rooms->list.items[i];
        }
    }
    rooms->doomed -= kept < rooms->list.count && listed->is_doomed;
    rooms->list.count = kept;
}

static void ring(tdi_listed_room *listed) {
    tdi_ring(&listed->rooms->venue->threads.items[listed->place->thread], &listed->bell);
}

static uint32_t count_made_by(const tdi_rooms *rooms, tdi_address maker) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < rooms->list.count; i++) {
        count += rooms->list.items[i]->maker == maker && !rooms->list.items[i]->is_doomed;
    }
    return count;
}

// A thread can ask its own rooms. Of another's it knows what they last said.
static bool is_empty(const tdi_listed_room *listed, uint32_t thread) {
    if (listed->place->thread != thread) {
        return listed->is_vacant;
    }
    return !tdi_room_is_awake(listed->room) && !tdi_host_player_count(tdi_room_host(listed->room));
}

static bool is_lasting(const tdi_listed_room *listed) {
    return !listed->rooms->venue->is_in_a_fleet && strcmp(listed->name, TDI_MAIN_ROOM) == 0;
}

// NULL if none is empty but the one that lasts.
static tdi_listed_room *doom_an_empty_room(tdi_rooms *rooms, uint32_t thread) {
    for (uint32_t i = 0; i < rooms->list.count; i++) {
        tdi_listed_room *listed = rooms->list.items[i];
        if (!listed->is_doomed && !is_lasting(listed) && is_empty(listed, thread)) {
            listed->is_doomed = true;
            rooms->doomed++;
            return listed;
        }
    }
    return NULL;
}

// Lists a room that is yet to be made. If one on the same thread makes way, the caller must end `*displaced`.
static bool enlist(tdi_listed_room *listed, tdi_listed_room **displaced, td_error *reason) {
    tdi_rooms *rooms = listed->rooms;
    const tdi_room_settings *settings = &rooms->venue->settings;
    uint32_t share = listed->maker == TDI_LOCAL_ADDRESS ? 0 : settings->maxRoomsPerAddress;
    if (rooms->is_closing) {
        return td_fail(reason, TD_BAD_CALL, STOPPING);
    }
    if (share && count_made_by(rooms, listed->maker) >= share) {
        return td_fail(reason, TD_BAD_DATA, "one address may have opened at most %u of the rooms", share);
    }
    if (!TDI_RESERVE(&tdi_heap, &rooms->list, rooms->list.count + 1)) {
        return tdi_out_of_memory(reason);
    }
    if (rooms->list.count - rooms->doomed >= settings->maxRooms) {
        tdi_listed_room *doomed = doom_an_empty_room(rooms, listed->place->thread);
        if (!doomed) {
            return td_fail(reason, TD_BAD_DATA, "the server is full: it takes %u rooms at most",
                           settings->maxRooms);
        }
        if (doomed->place->thread == listed->place->thread) {
            *displaced = doomed;
        } else {
            ring(doomed);
        }
    }
    rooms->list.items[rooms->list.count++] = listed;
    return true;
}

// ---- One room, on its own thread

// Its place goes last, so that its name reaches no other thread while it still holds its save.
static void end_room(tdi_listed_room *listed) {
    tdi_rooms *rooms = listed->rooms;
    const tdi_threads *threads = &rooms->venue->threads;
    pthread_mutex_lock(&rooms->lock);
    unlist(rooms, listed);
    pthread_mutex_unlock(&rooms->lock);
    if (threads->count) {
        tdi_silence(&threads->items[listed->place->thread], &listed->bell);
    }
    if (listed->room) {
        tdi_room_close(listed->room);
    }
    tdi_places_let_go(&rooms->places, listed->place, TDI_HELD_BY_ROOM);
    free(listed);
}

static void on_abandoned(void *listed, tdi_room *room) {
    (void)room;
    end_room(listed);
}

static void on_vacant(void *context) {
    tdi_listed_room *listed = context;
    pthread_mutex_lock(&listed->rooms->lock);
    listed->is_vacant = true;
    pthread_mutex_unlock(&listed->rooms->lock);
}

static void on_bell(void *context) {
    tdi_listed_room *listed = context;
    pthread_mutex_lock(&listed->rooms->lock);
    bool is_doomed = listed->is_doomed;
    pthread_mutex_unlock(&listed->rooms->lock);
    if (is_doomed) {
        end_room(listed);
    } else {
        tdi_room_clear(listed->room, TDI_END_CLOSING, STOPPING);
    }
}

// The room, if it is open. From here on no other thread takes it for empty.
static tdi_room *reclaim(tdi_rooms *rooms, const char *name) {
    pthread_mutex_lock(&rooms->lock);
    tdi_listed_room *listed = find(rooms, name);
    bool is_doomed = listed && listed->is_doomed;
    if (listed) {
        listed->is_vacant = false;
    }
    pthread_mutex_unlock(&rooms->lock);
    if (is_doomed) {
        end_room(listed);
    }
    return listed && !is_doomed ? listed->room : NULL;
}

// Takes one of the process's rooms for the name, and says which opening that is. NULL at a limit.
static tdi_listed_room *book(tdi_rooms *rooms, const char *name, tdi_address maker, uint64_t *opening,
                             td_error *reason) {
    tdi_listed_room *listed = malloc(sizeof *listed), *displaced = NULL;
    tdi_place *place = listed ? tdi_places_hold(&rooms->places, name, TDI_HELD_BY_ROOM, 1) : NULL;
    if (!place) {
        free(listed);
        tdi_out_of_memory(reason);
        return NULL;
    }
    *listed = (tdi_listed_room){rooms, .place = place, .maker = maker, .bell = {on_bell, .context = listed}};
    (void)snprintf(listed->name, sizeof listed->name, "%s", name);
    pthread_mutex_lock(&rooms->lock);
    bool is_listed = enlist(listed, &displaced, reason);
    *opening = rooms->openings;
    rooms->openings += is_listed;
    pthread_mutex_unlock(&rooms->lock);
    if (displaced || !is_listed) {
        end_room(is_listed ? displaced : listed);
    }
    return is_listed ? listed : NULL;
}

// On failure the booking is gone.
static tdi_room *open_room(tdi_listed_room *listed, uint64_t opening, td_error *error) {
    tdi_room_def def = {.venue = listed->rooms->venue,
                        .name = listed->name,
                        .world = listed->rooms->world,
                        .thread = listed->place->thread,
                        .step_ns = &listed->place->step_ns,
                        .context = listed};
    if (!is_lasting(listed)) {
        def.world.seed = tdi_hash_u64(opening, def.world.seed);
        def.on_vacant = on_vacant;
        def.on_abandoned = on_abandoned;
    }
    tdi_room *room = listed->room = tdi_room_open(&def, error);
    if (!room) {
        end_room(listed);
    }
    return room;
}

// A world is costly to make, so none is made for someone whom it would turn away for their ticket or token.
static bool may_open(const tdi_rooms *rooms, const char *name, const tdi_hello *hello, tdi_ending *ending,
                     td_error *reason) {
    if (hello->resumes) {
        *ending = TDI_END_SEAT_GONE;
        return td_fail(reason, TD_BAD_DATA, "the room has ended");
    }
    cJSON *claims = NULL;
    bool is_admitted = tdi_check_room_name(name, reason) &&
                       tdi_venue_check_token(rooms->venue, name, hello->token, &claims, reason);
    cJSON_Delete(claims);
    *ending = TDI_END_NOT_ADMITTED;
    return is_admitted;
}

tdi_room *tdi_rooms_admit(tdi_rooms *rooms, const char *name, const tdi_hello *hello, tdi_address address,
                          tdi_ending *ending, td_error *reason) {
    if (rooms->is_closing || !rooms->world.game) {
        *ending = TDI_END_CLOSING;
        td_fail(reason, TD_BAD_CALL, rooms->is_closing ? STOPPING : "the server has no game yet");
        return NULL;
    }
    tdi_room *room = reclaim(rooms, name);
    if (room || !may_open(rooms, name, hello, ending, reason)) {
        return room;
    }
    uint64_t opening;
    tdi_listed_room *listed = book(rooms, name, address, &opening, reason);
    if (!listed) {
        *ending = rooms->is_closing ? TDI_END_CLOSING : TDI_END_FULL;
        return NULL;
    }
    td_error error;
    room = open_room(listed, opening, &error);
    if (!room) {
        // The error may name the server's files, so it goes only to the log.
        TDI_LOG(&rooms->venue->log, TDI_LOG_ERROR, "roomFailed", {"room", .text = name},
                {"message", .text = error.message});
        *ending = TDI_END_FAULT;
        td_fail(reason, error.status, "the server could not open the room");
    }
    return room;
}

// ---- All of them

tdi_room *tdi_rooms_find(const tdi_rooms *rooms, const char *name) {
    const tdi_listed_room *listed = find(rooms, name);
    return listed ? listed->room : NULL;
}

static bool open_main_room(tdi_rooms *rooms, td_error *error) {
    uint64_t opening;
    tdi_listed_room *listed = book(rooms, TDI_MAIN_ROOM, TDI_LOCAL_ADDRESS, &opening, error);
    return listed && open_room(listed, opening, error);
}

// So that a server with no room yet still refuses a bad scene as it starts.
static bool try_world(td_world_def def, td_error *error) {
    def.role = TD_ROLE_ROOM;
    td_world *world = td_world_create(&def, error);
    td_world_destroy(world);
    return world != NULL;
}

bool tdi_rooms_set_game(tdi_rooms *rooms, const td_world_def *world, td_error *error) {
    td_world_def before = rooms->world;
    rooms->world = *world;
    bool ok = rooms->venue->is_in_a_fleet
                  ? try_world(*world, error)
                  : tdi_rooms_find(rooms, TDI_MAIN_ROOM) || open_main_room(rooms, error);
    rooms->world = ok ? *world : before;
    return ok;
}

tdi_gauges tdi_rooms_gauges(tdi_rooms *rooms) {
    const tdi_venue *venue = rooms->venue;
    tdi_gauges gauges = {.threads = venue->threads.count, .log_lines_dropped = venue->log.dropped};
    gauges.saves_unstored = venue->clerk ? tdi_clerk_unstored(venue->clerk) : 0;
    pthread_mutex_lock(&rooms->lock);
    gauges.rooms = rooms->list.count - rooms->doomed;
    pthread_mutex_unlock(&rooms->lock);
    return gauges;
}

// The first of the home thread's rooms that opened after `last`, or any if that is NULL.
static tdi_listed_room *next_at_home(tdi_rooms *rooms, const tdi_listed_room *last) {
    tdi_listed_room *next = NULL;
    pthread_mutex_lock(&rooms->lock);
    for (uint32_t i = rooms->list.count; i-- > 0 && rooms->list.items[i] != last;) {
        next = rooms->list.items[i]->place->thread == TDI_HOME_THREAD ? rooms->list.items[i] : next;
    }
    pthread_mutex_unlock(&rooms->lock);
    return next;
}

void tdi_rooms_drain(tdi_rooms *rooms) {
    pthread_mutex_lock(&rooms->lock);
    rooms->is_closing = true;
    for (uint32_t i = 0; i < rooms->list.count; i++) {
        if (rooms->list.items[i]->place->thread != TDI_HOME_THREAD) {
            ring(rooms->list.items[i]);
        }
    }
    pthread_mutex_unlock(&rooms->lock);
    for (tdi_listed_room *listed = NULL; (listed = next_at_home(rooms, listed));) {
        tdi_room_clear(listed->room, TDI_END_CLOSING, STOPPING);
    }
}

void tdi_rooms_free(tdi_rooms *rooms) {
    while (rooms->list.count) {
        end_room(rooms->list.items[rooms->list.count - 1]);
    }
    TDI_FREE_ARRAY(&tdi_heap, &rooms->list);
}
