// A tenant: one mod as it runs in one room, and all that the host keeps for it.
#pragma once

#include "mods/meter.h"
#include "mods/mods.h"
#include "scene/orders.h"
#include "schema/names.h"

#include <tandem/query.h>

// What one of the mod's resources stands for. A free one has the number of the next free one.
typedef struct tdi_resource {
    td_entity entity;
    uint32_t player;
    uint32_t next_free;
    bool is_held;
} tdi_resource;

typedef struct tdi_mod_id {
    td_entity entity;
    char *text;
} tdi_mod_id;

// Something that it spawned, or a model's part that it had made, with how many entities that took.
typedef struct tdi_made {
    td_entity entity;
    uint32_t size;
} tdi_made;

// A row that it attached to what it did not spawn.
typedef struct tdi_insertion {
    td_entity entity;
    char row[TDI_MAX_NAME + 1];
} tdi_insertion;

typedef struct tdi_tenant {
    tdi_mods *room;
    const tdi_mod *mod; // It is gone once the set has another edition, so what is needed then is copied.
    uint64_t edition;
    char name[TDI_MAX_NAME + 1];
    bool is_gamemode;
    const tdi_sandbox *sandbox;
    tdi_instance *instance; // NULL once it is stopped.
    td_error fault;
    tdi_meter meter;
    bool is_new; // It started after the last step, so that step's events are not for it.

    uint32_t player;      // Whose event it is handling, or 0.
    uint64_t seed, draws; // Its random stream.
    int64_t quiet_from;   // The step by which all that it has logged is paid for.

    TDI_ARRAY(tdi_resource) resources; // From number 1.
    uint32_t first_free, held;
    TDI_ARRAY(tdi_mod_id) ids; // Oldest first. This and the next two may have entities that are gone.
    TDI_ARRAY(tdi_made) made;
    TDI_ARRAY(tdi_insertion) insertions;
    uint32_t made_size;
} tdi_tenant;

struct tdi_mods {
    tdi_mod_listener listener;
    const tdi_mod_set *set; // These two hold only during a run.
    td_world *world;
    tdi_tenant *tenants[TDI_MAX_MODS]; // By their slots in the set.
    uint32_t count;
    uint64_t edition; // Of the set, at the last run.
    uint32_t scene_loads;
    bool must_restart;
    tdi_writer obeyed; // This run's orders.
    tdi_writer answer; // The items of the list that a call returns.
};

// ---- mods.c

// Calls one of its exports, and stops it if that fails.
void tdi_tell_tenant(tdi_tenant *tenant, tdi_export which, const tdi_datum *arguments);

// Ends it for the reason in its `fault`, and takes away what it made.
void tdi_stop_tenant(tdi_tenant *tenant);

void tdi_report_news(const tdi_tenant *tenant, tdi_mod_news news, const char *text);

// ---- events.c

// Tells a tenant that has just started of each player who is there.
void tdi_introduce_players(tdi_tenant *tenant);

// Hands each of the last step's events to the tenants that it is for.
void tdi_route_events(tdi_mods *room);

// ---- holdings.c. What fails here has passed a cap or run out of memory, and the tenant must be stopped.

// Each returns a new resource's number, or 0.
uint32_t tdi_issue_handle(tdi_tenant *tenant, td_entity entity, td_error *error);
uint32_t tdi_issue_player(tdi_tenant *tenant, uint32_t player, td_error *error);

// One that it does not hold stands for nothing.
tdi_resource tdi_resource_of(const tdi_tenant *tenant, uint32_t number);
void tdi_drop_resource(tdi_tenant *tenant, uint32_t number);

// "" takes the entity's id away.
bool tdi_give_id(tdi_tenant *tenant, td_entity entity, const char *id, td_error *error);

// NULL if it has none.
const char *tdi_given_id(const tdi_tenant *tenant, td_entity entity);

// Counts entities against its cap. Even on failure they go when it does.
bool tdi_note_made(tdi_tenant *tenant, tdi_made made, td_error *error);
bool tdi_note_insertion(tdi_tenant *tenant, td_entity entity, const tdi_mod_row *row, td_error *error);

// Undoes in the world what it made, inserted and gave players to control.
void tdi_clear_up_after(tdi_tenant *tenant);

// Frees its instance and what it holds.
void tdi_empty_tenant(tdi_tenant *tenant);
