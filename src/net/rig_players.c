// A rig's players: their coming and going, and the trouble that a test gives them.
#include "base/hash.h"
#include "net/rig_state.h"
#include "world/world.h"

#include <stdio.h>

#define MOST_SECONDS_TO_JOIN 120

tdi_rig_player *tdi_rig_player_of(const td_rig *rig, uint32_t number, const char *caller) {
    if (number >= 1 && number <= rig->players.count && !rig->players.items[number - 1]->has_left) {
        return rig->players.items[number - 1];
    }
    if (caller) {
        td_world_fail(rig->world, TD_BAD_CALL, "%s: player %u is not in the game", caller, number);
    }
    return NULL;
}

tdi_client *tdi_rig_client(const td_rig *rig, uint32_t player) {
    const tdi_rig_player *found = tdi_rig_player_of(rig, player, NULL);
    return found ? found->link.client : NULL;
}

td_world *td_rig_screen(const td_rig *rig, uint32_t player) {
    const tdi_rig_player *found = tdi_rig_player_of(rig, player, NULL);
    if (!found) {
        return NULL;
    }
    return rig->host ? tdi_client_world(found->link.client) : rig->world;
}

td_entity td_rig_body(const td_rig *rig, uint32_t player) {
    return TD_GET(rig->world, td_seat(rig->world, player), td_player).body;
}

const td_client_stats *td_rig_stats(td_rig *rig, uint32_t player) {
    static const td_client_stats none;
    tdi_rig_player *found = tdi_rig_player_of(rig, player, __func__);
    const td_world *screen = td_rig_screen(rig, player);
    if (!found || !screen || !rig->host) {
        return &none;
    }
    found->stats = tdi_client_stats_of(found->link.client);
    found->stats.lead = td_world_step_number(screen) - td_world_step_number(rig->world);
    return &found->stats;
}

// ---- Coming and going

bool tdi_rig_add_player(td_rig *rig, const char *token, td_error *error) {
    const td_rig_def *def = &rig->def;
    tdi_rig_player *player = tdi_alloc(&def->allocator, sizeof *player);
    if (!player || !TDI_PUSH(&def->allocator, &rig->players, player)) {
        tdi_free(&def->allocator, player);
        return tdi_out_of_memory(error);
    }
    player->number = rig->players.count;
    player->clock_rate = 1;
    if (token) {
        (void)snprintf(player->token, sizeof player->token, "%s", token);
    } else if (rig->keeper) {
        (void)snprintf(player->token, sizeof player->token, TDI_GUEST_TOKEN "%u", player->number);
    }
    tdi_link_def link = {.host = rig->host,
                         .game = def->game,
                         .player = player->number,
                         .quality = def->line,
                         .seed = tdi_hash_u64(player->number - 1, def->seed),
                         .allocator = &def->allocator,
                         .token = player->token};
    bool is_in =
        rig->host ? tdi_link_open(&player->link, &link, error) : tdi_rig_seat_alone(rig, player, error);
    player->has_left = !is_in;
    return is_in;
}

static bool is_ready(const tdi_rig_player *player) {
    const tdi_client *client = player->link.client;
    return !player->link.peer || (tdi_client_is_connected(client) && tdi_client_is_in_time(client));
}

bool tdi_rig_await_players(td_rig *rig, td_error *error) {
    int64_t deadline = rig->ticks + (int64_t)MOST_SECONDS_TO_JOIN * TD_STEPS_PER_SECOND;
    for (uint32_t i = 0; rig->host && i < rig->players.count; i++) {
        while (!is_ready(rig->players.items[i])) {
            if (rig->ticks == deadline) {
                return td_fail(error, TD_IO_FAILED,
                               "player %u could not join in %d s; lower the latency or the loss", i + 1,
                               MOST_SECONDS_TO_JOIN);
            }
            if (!td_rig_run(rig, 1, error)) {
                return false;
            }
        }
    }
    return true;
}

uint32_t td_rig_join(td_rig *rig, td_error *error) {
    return tdi_rig_add_player(rig, NULL, error) && tdi_rig_await_players(rig, error) ? rig->players.count : 0;
}

void td_rig_leave(td_rig *rig, uint32_t player) {
    tdi_rig_player *found = tdi_rig_player_of(rig, player, __func__);
    if (!found) {
        return;
    }
    found->has_left = true;
    found->taps.count = 0;
    tdi_link_close(&found->link);
    if (!rig->host) {
        tdi_keeper_unseat(rig->keeper, player);
        td_submit_leave(rig->world, player);
    }
}

// ---- Trouble

static tdi_rig_player *trouble(td_rig *rig, uint32_t number, const char *caller) {
    if (!rig->host) {
        td_world_fail(rig->world, TD_BAD_CALL, "%s needs a room; set .is_room in the rig's definition",
                      caller);
        return NULL;
    }
    tdi_rig_player *player = tdi_rig_player_of(rig, number, caller);
    if (player) {
        player->keeps_time = true;
    }
    return player;
}

void td_rig_drop(td_rig *rig, uint32_t player) {
    tdi_rig_player *found = trouble(rig, player, __func__);
    if (found) {
        tdi_link_drop(&found->link);
    }
}

static bool bring_back(td_rig *rig, tdi_rig_player *player, bool renews_client, td_error *error) {
    if (!player) {
        return td_world_check(rig->world, error);
    }
    player->stalled_ticks = 0;
    return tdi_link_reconnect(&player->link, renews_client, error) && tdi_rig_await_players(rig, error);
}

bool td_rig_reconnect(td_rig *rig, uint32_t player, td_error *error) {
    return bring_back(rig, trouble(rig, player, __func__), false, error);
}

bool td_rig_reload(td_rig *rig, uint32_t player, td_error *error) {
    return bring_back(rig, trouble(rig, player, __func__), true, error);
}

void td_rig_set_line(td_rig *rig, uint32_t player, td_line line) {
    td_error error;
    tdi_rig_player *found = trouble(rig, player, __func__);
    if (found && (tdi_check_line(line, &error) || tdi_world_keep(rig->world, &error))) {
        found->link.up.quality = found->link.down.quality = line;
    }
}

void td_rig_stall(td_rig *rig, uint32_t player, int64_t ticks) {
    tdi_rig_player *found = trouble(rig, player, __func__);
    if (found) {
        found->stalled_ticks = ticks > 0 ? ticks : 0;
    }
}

void td_rig_set_clock_rate(td_rig *rig, uint32_t player, double rate) {
    tdi_rig_player *found = trouble(rig, player, __func__);
    if (!(rate >= 0.5 && rate <= 2)) {
        td_world_fail(rig->world, TD_BAD_CALL, "a clock's rate must be from 0.5 to 2, not %g", rate);
    } else if (found) {
        found->clock_rate = rate;
    }
}
