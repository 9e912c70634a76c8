#include "cli/service.h"

#include "cli/service_flags.h"
#include "files/disk.h"
#include "room/status.h"

#include <sodium.h>
#include <string.h>

#define SECONDS_TO_HANG_UP 45
#define LEASE_SECONDS 10
#define MS_TO_DRAIN 1000
#define MS_BETWEEN_DRAIN_CHECKS 10
#define CONNECTIONS_PER_SOCKET 8 // A page loads over six of its own, and then opens its socket.
#define SPARE_CONNECTIONS 256    // So that a full server still says so, and still answers its monitors.

bool tdi_service_open(tdi_service *s, td_error *error) {
    const tdi_service_flags *f = &s->flags;
    s->site.texts.allocator = &tdi_heap;
    s->venue.settings = tdi_override_settings(TD_DEFAULTS(tdi_room_settings), f);
    s->venue.stows_worlds = !s->changes_game;
    s->rooms.venue = &s->venue;
    s->door.rooms = &s->rooms;
    if (!tdi_log_level_named(f->log, &s->venue.log.least)) {
        return td_fail(error, TD_BAD_DATA, "--log takes info, warning or error, not '%.100s'", f->log);
    }
    if ((f->advertised || f->lease_seconds) && !tdi_service_is_in_a_fleet(s)) {
        return td_fail(error, TD_BAD_DATA, "--%s is for a fleet, which needs --saves postgresql://...",
                       f->advertised ? "advertise" : "lease-seconds");
    }
    if (sodium_init() < 0) {
        return td_fail(error, TD_IO_FAILED, "libsodium did not start");
    }
    if (f->token_key && !tdi_token_key_read(&s->venue.key, f->token_key, error)) {
        return false;
    }
    int status = uv_loop_init(&s->loop);
    if (status != 0) {
        return td_fail(error, TD_IO_FAILED, "cannot start an event loop: %s", uv_strerror(status));
    }
    s->venue.loop = &s->loop;
    s->server = tdi_server_open(&(tdi_server_def){.loop = &s->loop,
                                                  .host = f->host,
                                                  .port = (uint16_t)f->port,
                                                  .hosts = {f->hosts.items, f->hosts.count},
                                                  .origins = {f->origins.items, f->origins.count},
                                                  .certificate = f->certificate,
                                                  .private_key = f->private_key,
                                                  .seconds_to_hang_up = SECONDS_TO_HANG_UP},
                                error);
    return s->server != NULL;
}

bool tdi_service_is_in_a_fleet(const tdi_service *s) {
    return s->flags.saves && tdi_is_postgres_uri(s->flags.saves);
}

static bool join_fleet(tdi_service *s, td_error *error) {
    const tdi_service_flags *f = &s->flags;
    if (s->changes_game) {
        return td_fail(error, TD_BAD_DATA,
                       "only `tandem serve` keeps saves in PostgreSQL; name an SQLite file");
    }
    uint32_t lease = f->lease_seconds ? (uint32_t)f->lease_seconds : LEASE_SECONDS;
    const char *origin = f->advertised ? f->advertised : tdi_server_url(s->server);
    return tdi_fleet_name(&s->door.fleet, origin, f->certificate != NULL, error) &&
           tdi_venue_open_saves(&s->venue, tdi_postgres_open(f->saves, s->door.fleet.url, lease, error),
                                error);
}

bool tdi_service_open_saves(tdi_service *s, const char *usual, td_error *error) {
    if (tdi_service_is_in_a_fleet(s)) {
        return join_fleet(s, error);
    }
    const tdi_service_flags *f = &s->flags;
    bool is_usual = !f->saves && f->port;
    tdi_path path =
        is_usual ? tdi_path_in(f->game, usual) : tdi_path_of("%s", f->saves ? f->saves : TDI_SAVES_IN_MEMORY);
    return (!is_usual || tdi_make_folders(tdi_folder_of(path.text).text, error)) &&
           tdi_venue_open_saves(&s->venue, tdi_sqlite_open(path.text, error), error);
}

static uint32_t count_threads(const tdi_service *s) {
    uint32_t count = s->venue.settings.threads ? s->venue.settings.threads : tdi_usable_cores();
    return s->changes_game ? 1 : count < TDI_MAX_THREADS ? count : TDI_MAX_THREADS;
}

bool tdi_service_listen(tdi_service *s, const tdi_routes *extra, td_error *error) {
    tdi_routes routes = {.site = &s->site, .endpoints = s->endpoints, .channels = s->channels};
    s->endpoints[routes.endpoint_count++] = (tdi_endpoint){"/healthz", &s->door, tdi_answer_health, true};
    s->endpoints[routes.endpoint_count++] = (tdi_endpoint){"/metrics", &s->door, tdi_answer_metrics, true};
    s->endpoints[routes.endpoint_count++] = (tdi_endpoint){"/new", &s->door, tdi_answer_new_room, false};
    s->channels[routes.channel_count++] = tdi_door_channel(&s->door);
    if (s->venue.is_in_a_fleet) {
        s->channels[routes.channel_count++] = tdi_door_forwarded_channel(&s->door);
    }
    for (uint32_t i = 0; extra && i < extra->endpoint_count; i++) {
        s->endpoints[routes.endpoint_count++] = extra->endpoints[i];
    }
    for (uint32_t i = 0; extra && i < extra->channel_count; i++) {
        s->channels[routes.channel_count++] = extra->channels[i];
    }
    tdi_threads *threads = &s->venue.threads;
    return tdi_threads_open(threads, &s->loop, count_threads(s), error) &&
           tdi_server_start(s->server, threads, &routes, error) && tdi_threads_start(threads, error);
}

bool tdi_service_set_project(tdi_service *s, const tdi_project *project, td_error *error) {
    const tdi_room_settings *settings = &s->venue.settings;
    s->venue.settings = tdi_override_settings(project->settings.room, &s->flags);
    tdi_server_set_limits(s->server, 2 * settings->maxSockets + SPARE_CONNECTIONS,
                          CONNECTIONS_PER_SOCKET * settings->maxSocketsPerAddress);
    return tdi_rooms_set_game(&s->rooms,
                              TD_WORLD_DEF(.game = project->game, .scene = project->scene,
                                           .content = project->content, .seed = s->flags.seed),
                              error) &&
           tdi_serve_mods(&s->mods, &s->venue, project, &s->flags.mods, error);
}

static void on_signal(uv_signal_t *handle, int number) {
    (void)number;
    uv_stop(handle->loop);
}

typedef struct drain {
    const tdi_door *door;
    uint64_t deadline;
} drain;

static void check_drained(uv_timer_t *timer) {
    const drain *d = timer->data;
    if (!d->door->sockets.total || uv_now(timer->loop) >= d->deadline) {
        uv_stop(timer->loop);
    }
}

void tdi_service_run(tdi_service *s) {
    static const int numbers[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < TDI_COUNT(numbers); i++) {
        uv_signal_init(&s->loop, &s->signals[i]);
        uv_signal_start(&s->signals[i], on_signal, numbers[i]);
    }
    printf("%s\n", tdi_server_url(s->server));
    (void)fflush(stdout);
    TDI_LOG(&s->venue.log, TDI_LOG_INFO, "listening", {"url", .text = tdi_server_url(s->server)});
    uv_run(&s->loop, UV_RUN_DEFAULT);

    TDI_LOG(&s->venue.log, TDI_LOG_INFO, "stopping", {"players", .number = s->venue.counters.players});
    tdi_rooms_drain(&s->rooms);
    drain d = {&s->door, uv_now(&s->loop) + MS_TO_DRAIN};
    uv_timer_init(&s->loop, &s->drain);
    s->drain.data = &d;
    uv_timer_start(&s->drain, check_drained, 0, MS_BETWEEN_DRAIN_CHECKS);
    uv_run(&s->loop, UV_RUN_DEFAULT);
    uv_close((uv_handle_t *)&s->drain, NULL);
}

bool tdi_service_close(tdi_service *s, td_error *error) {
    if (!s->venue.loop) {
        return true;
    }
    tdi_threads_stop(&s->venue.threads);
    if (s->server) {
        tdi_server_close(s->server);
    }
    tdi_rooms_free(&s->rooms);
    tdi_served_mods_close(&s->mods);
    bool is_saved = tdi_venue_close_saves(&s->venue, error);
    for (size_t i = 0; i < TDI_COUNT(s->signals) && s->signals[i].loop; i++) {
        uv_close((uv_handle_t *)&s->signals[i], NULL);
    }
    tdi_threads_close(&s->venue.threads);
    uv_run(&s->loop, UV_RUN_NOWAIT);
    uv_loop_close(&s->loop);
    tdi_door_free(&s->door);
    tdi_site_free(&s->site);
    return is_saved;
}
