// A rig's life, and its ticks.
#include "base/error.h"
#include "net/rig_state.h"
#include "step/runtime.h"

#include <math.h>

#define MOST_PLAYERS 10000
#define MOST_STEPS_AT_ONCE 30 // As on a page. The rest of a longer stall is dropped.

static bool open_rig(td_rig *rig, td_error *error) {
    const td_rig_def *def = &rig->def;
    if (!tdi_check_line(def->line, error)) {
        return false;
    }
    if (def->is_room && def->players > MOST_PLAYERS) {
        return td_fail(error, TD_BAD_CALL, "td_rig_create: a room takes at most %d players", MOST_PLAYERS);
    }
    rig->world = td_world_create(
        TD_WORLD_DEF(.game = def->game, .scene = def->scene, .scene_props = def->scene_props,
                     .content = def->content, .seed = def->seed,
                     .role = def->is_room ? TD_ROLE_ROOM : TD_ROLE_ALONE, .recording = def->recording,
                     .warnings = def->warnings, .allocator = def->allocator),
        error);
    if (!rig->world || !tdi_rig_open_saves(rig, error) ||
        (def->is_room &&
         !(rig->host = tdi_host_create(
               &TDI_HOST_DEF(.world = rig->world, .max_players = MOST_PLAYERS, .keeper = rig->keeper,
                             .doorkeeper.verify = tdi_rig_verify,
                             .stream = {def->send_rate, def->interest_radius, def->bytes_per_second}),
               error)))) {
        return false;
    }
    for (uint32_t i = 0; i < def->players; i++) {
        if (!tdi_rig_add_player(rig, NULL, error)) {
            return false;
        }
    }
    return tdi_rig_await_players(rig, error);
}

td_rig *td_rig_create(const td_rig_def *def, td_error *error) {
    td_rig_def own;
    tdi_copy_def(&own, sizeof own, def);
    td_rig *rig = tdi_alloc(&own.allocator, sizeof *rig);
    if (!rig) {
        tdi_out_of_memory(error);
        return NULL;
    }
    rig->def = own;
    rig->scratch.allocator = &rig->def.allocator;
    if (!open_rig(rig, error)) {
        td_rig_destroy(rig);
        return NULL;
    }
    rig->ticks = 0;
    return rig;
}

void td_rig_destroy(td_rig *rig) {
    if (!rig) {
        return;
    }
    tdi_keeper_save(rig->keeper);
    td_allocator allocator = rig->def.allocator;
    for (uint32_t i = 0; i < rig->players.count; i++) {
        tdi_rig_player *player = rig->players.items[i];
        tdi_link_close(&player->link);
        TDI_FREE_ARRAY(&allocator, &player->taps);
        tdi_free(&allocator, player);
    }
    TDI_FREE_ARRAY(&allocator, &rig->players);
    tdi_host_destroy(rig->host);
    tdi_keeper_destroy(rig->keeper);
    tdi_vault_free(&rig->own_saves);
    td_world_destroy(rig->world);
    tdi_writer_free(&rig->scratch);
    tdi_free(&allocator, rig);
}

// ---- Ticks

static bool step_world(td_rig *rig, td_error *error) {
    bool ok = rig->def.checks_determinism && !rig->difference.found
                  ? td_step_twice(rig->world, &rig->difference, error)
                  : td_world_step(rig->world, error);
    tdi_keeper_note_step(rig->keeper);
    return ok;
}

static int count_due_steps(tdi_rig_player *player) {
    if (!player->keeps_time) {
        return 1;
    }
    player->elapsed += player->clock_rate;
    if (player->stalled_ticks) {
        return 0;
    }
    player->owed += tdi_client_stretch(player->link.client, player->elapsed);
    player->elapsed = 0;
    double due = floor(player->owed);
    player->owed -= due;
    return (int)fmin(due, MOST_STEPS_AT_ONCE);
}

static bool step_client(td_rig *rig, tdi_rig_player *player, td_error *error) {
    for (int due = count_due_steps(player); due > 0; due--) {
        if (!tdi_client_step(player->link.client, NULL, error)) {
            return tdi_error_prefix(error, "on the client of player %u: ", player->number);
        }
        tdi_rig_end_taps(rig, player);
    }
    tdi_link_reach_host(&player->link);
    return true;
}

static bool deliver(tdi_rig_player *player, td_error *error) {
    tdi_link *link = &player->link;
    if (player->stalled_ticks) {
        player->stalled_ticks--;
        tdi_link_pass_time(link);
        return true;
    }
    tdi_link_deliver(link);
    if (tdi_client_state_of(link->client) != TDI_CLIENT_REFUSED) {
        return true;
    }
    tdi_link_drop(link);
    return td_fail(error, TD_BAD_DATA, "player %u is out of the room: %s", player->number,
                   tdi_client_refusal(link->client));
}

static bool tick_room(td_rig *rig, td_error *error) {
    for (uint32_t i = 0; i < rig->players.count; i++) {
        if (rig->players.items[i]->link.peer && !step_client(rig, rig->players.items[i], error)) {
            return false;
        }
    }
    if (!tdi_host_before_step(rig->host, error) || !step_world(rig, error) ||
        !tdi_host_after_step(rig->host, error)) {
        return false;
    }
    for (uint32_t i = 0; i < rig->players.count; i++) {
        if (rig->players.items[i]->link.peer && !deliver(rig->players.items[i], error)) {
            return false;
        }
    }
    return true;
}

static bool tick_alone(td_rig *rig, td_error *error) {
    bool ok = step_world(rig, error);
    for (uint32_t i = 0; i < rig->players.count; i++) {
        rig->players.items[i]->has_submitted = false;
        tdi_rig_end_taps(rig, rig->players.items[i]);
    }
    return ok;
}

bool td_rig_run(td_rig *rig, int64_t ticks, td_error *error) {
    bool ok = td_world_check(rig->world, error);
    for (; ok && ticks > 0; ticks--) {
        rig->ticks++;
        ok = rig->host ? tick_room(rig, error) : tick_alone(rig, error);
    }
    return ok;
}

bool td_rig_await(td_rig *rig, const char *awaited, int64_t deadline, td_error *error) {
    return rig->ticks < deadline
               ? td_rig_run(rig, 1, error)
               : td_fail(error, TD_BAD_CALL, "still false at tick %lld: %s", (long long)rig->ticks, awaited);
}

bool tdi_rig_tick(td_rig *rig, const td_input *inputs, td_error *error) {
    for (uint32_t i = 0; i < rig->def.players; i++) {
        td_rig_hold(rig, i + 1, TD_WHOLE(td_input, inputs[i]));
    }
    return td_rig_run(rig, 1, error);
}

int64_t td_rig_ticks(const td_rig *rig) {
    return rig->ticks;
}

td_world *td_rig_world(const td_rig *rig) {
    return rig->world;
}

td_referee *td_rig_referee(const td_rig *rig) {
    return &tdi_runtime_of(rig->world)->referee;
}

tdi_host *tdi_rig_host(const td_rig *rig) {
    return rig->host;
}

const td_difference *td_rig_difference(const td_rig *rig) {
    return &rig->difference;
}
