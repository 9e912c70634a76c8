#include "room/room_state.h"

#include "files/disk.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tandem/player.h>

#define NS_PER_MS 1000000
#define NS_PER_STEP (1000000000 / TD_STEPS_PER_SECOND)
#define MOST_STEPS_AT_ONCE 6 // The rest of a longer stall is dropped, so that sockets get their turn.
#define MS_BETWEEN_GRACE_CHECKS 1000
#define MS_BETWEEN_SAVE_CHECKS 10 // While the room's own save is being fetched.

// Each room steps on one of these beats, so that a thread wakes no more often for many rooms than for four.
#define BEATS_PER_STEP 4

// ---- The host's doorkeeper

static void draw_secret(void *context, void *secret, size_t size) {
    (void)context;
    randombytes_buf(secret, size);
}

static bool verify(void *context, const char *token, td_identity *identity, const td_trait *trait,
                   void *record, td_error *refusal) {
    tdi_room *room = context;
    cJSON_Delete(room->claims);
    return tdi_venue_check_token(room->def.venue, room->name, token, &room->claims, refusal) &&
           (!room->claims || tdi_token_read(room->claims, identity, trait, record, refusal));
}

static void note(void *context, const tdi_notice *notice) {
    static const char *const events[] = {[TDI_PLAYER_JOINED] = "joined",
                                         [TDI_PLAYER_DROPPED] = "dropped",
                                         [TDI_PLAYER_RETURNED] = "reconnected",
                                         [TDI_PLAYER_LEFT] = "left"};
    tdi_room *room = context;
    tdi_venue *venue = room->def.venue;
    if (notice->kind == TDI_PEER_TURNED_AWAY) {
        tdi_venue_note_refusal(venue, room->name, notice->player, notice->ending, notice->reason);
        return;
    }
    room->has_news = true;
    venue->counters.joins += notice->kind == TDI_PLAYER_JOINED;
    venue->counters.drops += notice->kind == TDI_PLAYER_DROPPED;
    venue->counters.returns += notice->kind == TDI_PLAYER_RETURNED;
    venue->counters.leaves += notice->kind == TDI_PLAYER_LEFT;
    TDI_LOG(&venue->log, TDI_LOG_INFO, events[notice->kind], {"room", .text = room->name},
            {"player", .number = notice->player}, {"identity", .text = notice->identity});
}

// ---- Stepping

// A faulty system fails in the same way on every step, so a repeat is left out.
static void log_unless(bool ok, tdi_room *room, const td_error *error) {
    if (ok) {
        return;
    }
    room->def.venue->counters.step_errors++;
    if (strcmp(error->message, room->last_logged.message) != 0) {
        TDI_LOG(&room->def.venue->log, TDI_LOG_ERROR, "stepFailed", {"room", .text = room->name},
                {"step", .number = (double)td_world_step_number(room->world)},
                {"message", .text = error->message});
        room->last_logged = *error;
    }
}

void tdi_room_step(tdi_room *room) {
    tdi_venue *venue = room->def.venue;
    if (room->keeper) {
        tdi_host_seat_waiting(room->host);
        tdi_room_count_seats(room);
    }
    // No system may meet the world without its save.
    if (tdi_keeper_open(room->keeper, NULL) != TDI_DONE) {
        return;
    }
    uint64_t start = uv_hrtime(), refused = td_refused_commands(room->world);
    td_error error;
    tdi_room_run_mods(room);
    log_unless(tdi_host_before_step(room->host, &error), room, &error);
    log_unless(venue->hooks.step ? venue->hooks.step(venue->hooks.context, room, &error)
                                 : td_world_step(room->world, &error),
               room, &error);
    tdi_keeper_note_step(room->keeper);
    log_unless(tdi_host_after_step(room->host, &error), room, &error);
    if (td_refused_commands(room->world) != refused) {
        venue->counters.refused_commands += td_refused_commands(room->world) - refused;
    }
    tdi_room_count_step(room, uv_hrtime() - start);
}

// Moves `next_step_at` up to the present, and returns by how many steps.
static uint64_t skip_to(tdi_room *room, uint64_t now) {
    uint64_t steps = now > room->next_step_at ? (now - room->next_step_at) / NS_PER_STEP : 0;
    room->next_step_at += steps * NS_PER_STEP;
    return steps;
}

static void count_sleep(tdi_room *room) {
    uint64_t steps = skip_to(room, uv_hrtime());
    (room->is_paused ? tdi_host_note_pause : tdi_host_note_sleep)(room->host, steps);
}

static void on_abandoned(uv_timer_t *timer) {
    tdi_room *room = timer->data;
    room->def.on_abandoned(room->def.context, room);
}

static bool sleep_on(tdi_room *room);

static void fall_asleep(tdi_room *room) {
    bool has_its_save = sleep_on(room);
    if (tdi_host_player_count(room->host)) {
        return;
    }
    if (room->def.venue->stows_worlds && has_its_save) {
        tdi_stow_world(&room->stowage, room->world);
    }
    if (room->def.on_vacant) {
        room->def.on_vacant(room->def.context);
    }
}

static void on_grace_check(uv_timer_t *timer) {
    tdi_room *room = timer->data;
    uint32_t players = tdi_host_player_count(room->host);
    count_sleep(room);
    if (tdi_host_player_count(room->host) < players) {
        tdi_room_step(room);
    }
    fall_asleep(room);
}

// Returns whether the room has its save, and so has no more use for its world until someone comes.
static bool sleep_on(tdi_room *room) {
    room->is_asleep = true;
    if (room->def.step_ns) {
        *room->def.step_ns = 0;
    }
    tdi_room_count_seats(room);
    tdi_keeper_save(room->keeper);
    tdi_outcome save = tdi_keeper_open(room->keeper, NULL);
    if (save == TDI_NOT_YET) {
        uv_timer_start(&room->timer, on_grace_check, MS_BETWEEN_SAVE_CHECKS, 0);
    } else if (tdi_host_player_count(room->host)) {
        uv_timer_start(&room->timer, on_grace_check, MS_BETWEEN_GRACE_CHECKS, 0);
    } else if (room->def.on_abandoned) {
        uv_timer_start(&room->timer, on_abandoned, (uint64_t)room->def.venue->settings.emptySeconds * 1000,
                       0);
    }
    return save == TDI_DONE;
}

// Steps are due at fixed times, so the timer's whole milliseconds add up to no drift.
static void on_steps_due(uv_timer_t *timer) {
    tdi_room *room = timer->data;
    uint64_t now = uv_hrtime();
    int steps = 0;
    for (; room->next_step_at <= now && steps < MOST_STEPS_AT_ONCE; steps++) {
        if (room->is_paused) {
            tdi_host_note_pause(room->host, 1);
        } else {
            tdi_room_step(room);
        }
        tdi_room_run_lines(room);
        room->next_step_at += NS_PER_STEP;
    }
    uint64_t skipped = skip_to(room, now);
    if (skipped) {
        tdi_host_note_pause(room->host, skipped);
        room->def.venue->counters.steps_skipped += skipped;
    }

    // The last player's leaving takes one more step.
    if (!room->guests.count && steps > 0) {
        fall_asleep(room);
        return;
    }
    // The loop's clock is left as it is. Were it moved on, rooms that are late would take turns for ever, and
    // no socket would be read.
    uint64_t due_ms = room->next_step_at / NS_PER_MS + 1, now_ms = uv_now(timer->loop);
    uv_timer_start(timer, on_steps_due, due_ms > now_ms ? due_ms - now_ms : 1, 0);
}

bool tdi_room_wake(tdi_room *room) {
    if (!tdi_unstow_world(&room->stowage, room->world)) {
        return false;
    }
    if (room->is_asleep) {
        room->is_asleep = false;
        count_sleep(room);
        tdi_room_count_seats(room);
        uv_timer_start(&room->timer, on_steps_due, 0, 0);
    }
    return true;
}

void tdi_room_pause(tdi_room *room, bool is_paused) {
    room->is_paused = is_paused;
}

// ---- Opening and closing

static bool log_warning(void *context, td_bytes text) {
    tdi_room *room = context;
    td_error copy;
    td_fail(&copy, TD_OK, "%.*s", (int)text.size, (const char *)text.data);
    TDI_LOG(&room->def.venue->log, TDI_LOG_WARNING, "warning", {"room", .text = room->name},
            {"message", .text = copy.message});
    return true;
}

td_sink tdi_room_warnings(tdi_room *room) {
    return (td_sink){log_warning, room};
}

static tdi_host_def host_def(tdi_room *room, td_world *world) {
    const tdi_venue *venue = room->def.venue;
    return (tdi_host_def){.world = world,
                          .name = room->name,
                          .max_players = venue->settings.maxPlayers,
                          .grace_seconds = venue->settings.graceSeconds,
                          .silent_seconds = venue->settings.silentSeconds,
                          .messages_per_second = venue->settings.messagesPerSecond,
                          .stream = tdi_stream_settings_of(&venue->settings),
                          .keeper = room->keeper,
                          .doorkeeper = {room, draw_secret, verify, note, tdi_name_guest}};
}

static bool make_world(tdi_room *room, td_error *error) {
    const tdi_venue *venue = room->def.venue;
    td_world_def world = room->def.world;
    world.role = TD_ROLE_ROOM;
    world.warnings = tdi_room_warnings(room);
    if (venue->hooks.prepare) {
        venue->hooks.prepare(venue->hooks.context, room->name, &world);
    }
    room->world = td_world_create(&world, error);
    if (!room->world || !tdi_room_open_saves(room, error)) {
        return false;
    }
    tdi_host_def host = host_def(room, room->world);
    room->host = tdi_host_create(&host, error);
    return room->host != NULL;
}

tdi_room *tdi_room_open(const tdi_room_def *def, td_error *error) {
    tdi_room *room = calloc(1, sizeof *room);
    if (!room) {
        tdi_out_of_memory(error);
        return NULL;
    }
    room->def = *def;
    (void)snprintf(room->name, sizeof room->name, "%s", def->name);
    if (!make_world(room, error)) {
        tdi_room_close_saves(room);
        td_world_destroy(room->world);
        free(room);
        return NULL;
    }
    tdi_venue *venue = def->venue;
    uv_timer_init(def->thread == TDI_HOME_THREAD ? venue->loop : venue->threads.items[def->thread].loop,
                  &room->timer);
    room->timer.data = room;
    uint64_t now = uv_hrtime();
    room->next_step_at = now - now % NS_PER_STEP % (NS_PER_STEP / BEATS_PER_STEP);
    sleep_on(room);
    venue->counters.rooms_opened++;
    TDI_LOG(&venue->log, TDI_LOG_INFO, "roomOpened", {"room", .text = room->name},
            {"thread", .number = def->thread});
    if (venue->hooks.opened) {
        venue->hooks.opened(venue->hooks.context, room);
    }
    return room;
}

void tdi_room_clear(tdi_room *room, tdi_ending ending, const char *reason) {
    if (room->stowage.packed) {
        return; // It is empty, and saved.
    }
    bool has_players = tdi_host_player_count(room->host) > 0;
    tdi_host_clear(room->host, ending, reason);
    if (has_players) {
        tdi_room_step(room);
    }
    tdi_keeper_save(room->keeper);
}

static void free_room(uv_handle_t *timer) {
    free(timer->data);
}

void tdi_room_close(tdi_room *room) {
    tdi_venue *venue = room->def.venue;
    tdi_room_clear(room, TDI_END_CLOSING, "");
    room->is_asleep = true;
    tdi_room_count_seats(room);
    if (venue->hooks.closing) {
        venue->hooks.closing(venue->hooks.context, room);
    }
    TDI_LOG(&venue->log, TDI_LOG_INFO, "roomClosed", {"room", .text = room->name});
    tdi_mods_destroy(room->mods);
    tdi_host_destroy(room->host);
    tdi_room_close_saves(room);
    td_world_destroy(room->world);
    tdi_stowage_free(&room->stowage);
    cJSON_Delete(room->claims);
    TDI_FREE_ARRAY(&tdi_heap, &room->guests);
    uv_close((uv_handle_t *)&room->timer, free_room);
}

bool tdi_room_replace_world(tdi_room *room, td_world *world, td_error *error) {
    tdi_host_def def = host_def(room, world);
    tdi_host *host = tdi_host_move(room->host, &def, error);
    if (!host) {
        return false;
    }
    if (world != room->world) {
        td_world_destroy(room->world);
    }
    room->host = host;
    room->world = world;
    room->last_logged = (td_error){0};
    tdi_mods_restart(room->mods);
    return true;
}

// ---- Questions

const char *tdi_room_name(const tdi_room *room) {
    return room->name;
}

bool tdi_room_is_awake(const tdi_room *room) {
    return !room->is_asleep;
}

bool tdi_room_is_paused(const tdi_room *room) {
    return room->is_paused;
}

td_world *tdi_room_world(const tdi_room *room) {
    return room->world;
}

tdi_host *tdi_room_host(const tdi_room *room) {
    return room->host;
}

void **tdi_room_data(tdi_room *room) {
    return &room->data;
}
