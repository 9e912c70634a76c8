// tandem serve: rooms and their page, from one port.
#include "cli/game_site.h"
#include "cli/service.h"
#include "files/recorder.h"
#include "room/agones.h"
#include "step/migrations.h"

#include <string.h>

static void record_main_room(void *context, const char *room_name, td_world_def *def) {
    if (strcmp(room_name, TDI_MAIN_ROOM) == 0) {
        def->recording = tdi_recorder_sink(context);
    }
}

static tdi_exit run(int argc, char **argv) {
    tdi_service service = {0};
    tdi_recorder replay = {0};
    bool uses_agones = false;
    double idle_seconds = 60;
    tdi_option options[TDI_MAX_SERVICE_OPTIONS + 4] = {0};
    uint32_t count = tdi_service_options(&service, options);
    options[count++] =
        (tdi_option){"record", "FILE", "record the main room as it plays", .text = &replay.path};
    options[count++] = (tdi_option){"agones", NULL, "run as a GameServer of Agones, beside its sidecar",
                                    .flag = &uses_agones};
    options[count++] = (tdi_option){"agones-idle-seconds",
                                    "S",
                                    "be Ready again after this long with no player (default: 60)",
                                    .number = &idle_seconds,
                                    .maximum = 1e7,
                                    .needs = "agones"};
    tdi_exit status;
    tdi_usage usage = {
        &tdi_serve_command, .options = options,
        .notes = "The first line printed is the page's URL; /new there leads to a fresh room.\n"
                 "Saves are in the game's saves.db, or in memory with --port 0. SIGINT or SIGTERM stops it."};
    if (!tdi_parse_options(&usage, argc, argv, &status)) {
        return status;
    }
    td_error error;
    if (replay.path && tdi_service_is_in_a_fleet(&service)) {
        td_fail(&error, TD_BAD_DATA, "--record needs a main room that lasts, and a fleet has none");
        return tdi_complain(&error);
    }
    if (replay.path) {
        service.venue.hooks = (tdi_room_hooks){.context = &replay, .prepare = record_main_room};
    }
    // The port comes first: a busy one is then reported at once, and leaves another server's recording alone.
    tdi_project *project = NULL;
    tdi_agones *agones = NULL;
    bool has_started = (!uses_agones || (agones = tdi_agones_open(&service.venue, idle_seconds, &error))) &&
                       tdi_service_open(&service, &error) &&
                       (project = tdi_project_open(service.flags.game, service.flags.scene, &error)) &&
                       tdi_gather_site(&service.site, project, &error) &&
                       (!(tdi_game_saves(project->game) || tdi_service_is_in_a_fleet(&service)) ||
                        tdi_service_open_saves(&service, "saves.db", &error)) &&
                       tdi_service_set_project(&service, project, &error) && replay.error.status == TD_OK &&
                       tdi_service_listen(&service, NULL, &error) &&
                       (!agones || tdi_agones_start(agones, &error));
    if (has_started) {
        tdi_service_run(&service);
    }
    tdi_agones_stop(agones);
    bool is_saved = tdi_service_close(&service, has_started ? &error : NULL);
    if (project) {
        tdi_project_close(project);
    }
    status =
        tdi_recorder_close(&replay, &error) && has_started && is_saved ? TDI_EXIT_OK : tdi_complain(&error);
    tdi_agones_close(agones);
    return status;
}

const tdi_command tdi_serve_command = {"serve", "Runs rooms, and serves their page.", run};
