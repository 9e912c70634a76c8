// A rig's saves, and the players who come back to them.
#include "net/rig_state.h"
#include "step/migrations.h"

#include <stdio.h>
#include <string.h>

static const td_allocator heap = {0};

td_saves *td_saves_create(void) {
    return tdi_alloc(&heap, sizeof(td_saves));
}

void td_saves_destroy(td_saves *saves) {
    if (saves) {
        tdi_vault_free(saves);
        tdi_free(&heap, saves);
    }
}

// A room keeps the seat of one who had dropped, even once they have left the rig.
static void evict(void *context, uint32_t player) {
    td_rig *rig = context;
    if (tdi_rig_player_of(rig, player, NULL)) {
        td_rig_leave(rig, player);
    }
    if (rig->host) {
        tdi_host_evict(rig->host, player);
    }
}

// A save that cannot be made must fail the test. One that cannot be opened fails the join, with the same
// words.
static void report(void *context, const char *key, const td_error *error) {
    const td_rig *rig = context;
    if (error->status == TD_OUT_OF_MEMORY) {
        td_world_fail(rig->world, error->status, "the save '%s': %s", key, error->message);
    }
}

bool tdi_rig_open_saves(td_rig *rig, td_error *error) {
    const td_rig_def *def = &rig->def;
    if (!tdi_game_saves(def->game)) {
        return true;
    }
    rig->own_saves.allocator = def->allocator;
    rig->keeper = tdi_keeper_create(&(tdi_keeper_def){def->saves ? def->saves : &rig->own_saves, rig->world,
                                                      def->room ? def->room : "main", TD_STEPS_PER_SECOND,
                                                      rig, evict, .report = report},
                                    error);
    return rig->keeper && tdi_keeper_open(rig->keeper, error) == TDI_DONE;
}

void td_rig_crash(td_rig *rig) {
    tdi_keeper_halt(rig ? rig->keeper : NULL);
    td_rig_destroy(rig);
}

// ---- Who is who

static const char *id_in(const char *token) {
    size_t length = strlen(TDI_IDENTITY_KEY);
    return strncmp(token, TDI_IDENTITY_KEY, length) == 0 ? token + length : "";
}

bool tdi_rig_verify(void *context, const char *token, td_identity *identity, const td_trait *trait,
                    void *claims, td_error *refusal) {
    (void)context;
    (void)trait;
    (void)claims;
    identity->id = id_in(token);
    return !*token || *identity->id || td_fail(refusal, TD_BAD_DATA, "this room takes no join tokens");
}

// A guest has the key that a room would give them, so that the two kinds of rig can share saves.
bool tdi_rig_seat_alone(td_rig *rig, const tdi_rig_player *player, td_error *error) {
    const char *id = id_in(player->token);
    char key[sizeof player->token + sizeof "/1"];
    (void)snprintf(key, sizeof key, "%s%s", player->token, *id ? "" : "/1");
    return tdi_keeper_seat(rig->keeper, rig->world, player->number, key,
                           (td_props[]){TD_PROPS(td_identity, .id = id)}, *id != 0, error) == TDI_DONE;
}

static uint32_t join_with(td_rig *rig, const char *token, td_error *error) {
    for (uint32_t i = 0; *token && i < rig->players.count; i++) {
        if (strcmp(rig->players.items[i]->token, token) == 0) {
            evict(rig, i + 1);
        }
    }
    return tdi_rig_add_player(rig, token, error) && tdi_rig_await_players(rig, error) ? rig->players.count
                                                                                      : 0;
}

uint32_t td_rig_join_as(td_rig *rig, const char *id, td_error *error) {
    if (!*id || strlen(id) > TD_MAX_IDENTITY) {
        return td_fail(error, TD_BAD_CALL, "td_rig_join_as: an id has 1 to %d bytes", TD_MAX_IDENTITY);
    }
    char token[TDI_MAX_SAVE_KEY + 1];
    (void)snprintf(token, sizeof token, TDI_IDENTITY_KEY "%s", id);
    return join_with(rig, token, error);
}

uint32_t td_rig_rejoin(td_rig *rig, uint32_t player, td_error *error) {
    if (player < 1 || player > rig->players.count) {
        return td_fail(error, TD_BAD_CALL, "td_rig_rejoin: there has been no player %u", player);
    }
    evict(rig, player);
    return join_with(rig, rig->players.items[player - 1]->token, error);
}
