// A process that serves rooms: what `serve` and `dev` have in common. It is used in this order:
//
//     tdi_service_options, tdi_service_open, tdi_service_listen, tdi_service_run, tdi_service_close
//
// It is given its game and its site before it listens. With `changes_game` it has one thread, and may be
// given them, or others, at any time.
#pragma once

#include "cli/options.h"
#include "cli/project.h"
#include "cli/served_mods.h"
#include "room/door.h"
#include "room/server.h"

#define TDI_MAX_ROOM_SETTINGS 24
#define TDI_MAX_SERVICE_OPTIONS (20 + TDI_MAX_ROOM_SETTINGS)
#define TDI_MAX_SERVICE_ROUTES 8

// The flag that overrides one of tandem.json's room settings.
typedef struct tdi_setting_flag {
    char name[48], help[112];
    int64_t integer; // Each is negative unless it was given.
    double number;
    bool is_set;
} tdi_setting_flag;

typedef struct tdi_service_flags {
    const char *game, *scene, *host, *certificate, *private_key, *token_key, *log, *saves, *advertised;
    tdi_texts hosts, origins;
    tdi_mod_flags mods;
    int64_t port, lease_seconds;
    uint64_t seed;
    tdi_setting_flag settings[TDI_MAX_ROOM_SETTINGS];
} tdi_service_flags;

// Starts zeroed, and must not move. The venue's hooks and log may be set before it has a game.
typedef struct tdi_service {
    tdi_service_flags flags;
    bool changes_game;
    uv_loop_t loop;
    tdi_venue venue;
    tdi_rooms rooms;
    tdi_site site;
    tdi_served_mods mods;

    tdi_server *server;
    tdi_door door;
    tdi_endpoint endpoints[TDI_MAX_SERVICE_ROUTES];
    tdi_channel channels[TDI_MAX_SERVICE_ROUTES];
    uv_signal_t signals[2];
    uv_timer_t drain;
} tdi_service;

// Sets the flags' defaults, writes their options, and returns how many, so that a command can add its own.
uint32_t tdi_service_options(tdi_service *service, tdi_option options[TDI_MAX_SERVICE_OPTIONS]);

// Starts the loop, reads the keys and takes the port. Close the service even if this fails.
bool tdi_service_open(tdi_service *service, td_error *error);

// Whether --saves names a database that other servers share.
bool tdi_service_is_in_a_fleet(const tdi_service *service);

// Before it has a game, opens the saves that --saves names, or else `usual` in the game's folder. Without the
// flag, a server on --port 0 keeps them in memory: no page could find it again. With saves in
// PostgreSQL it joins a fleet, unless it changes its game.
bool tdi_service_open_saves(tdi_service *service, const char *usual, td_error *error);

// Starts the threads. Serves the site, /room, /new, /healthz and /metrics, and up to four each of a command's
// own endpoints and channels, which are copied. `extra` may be NULL, and its site is ignored.
bool tdi_service_listen(tdi_service *service, const tdi_routes *extra, td_error *error);

// Takes the project's game and settings for the rooms to come, and opens the main room if it is not open.
// Rooms that are open keep their worlds: see tdi_room_replace_world. The project must outlive every world of
// its game.
bool tdi_service_set_project(tdi_service *service, const tdi_project *project, td_error *error);

// Prints the URL, and runs until SIGINT, SIGTERM or the loss of its lease. It then tells the players, and
// waits for their sockets to close, for 1 s at most or until a second signal.
void tdi_service_run(tdi_service *service);

// Closes the sockets, the rooms, the saves and the loop. Call uv_close on any other handles of the loop
// first. False if the last changes to saves could not be stored.
bool tdi_service_close(tdi_service *service, td_error *error);
