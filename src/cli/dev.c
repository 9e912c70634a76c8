// tandem dev: rooms and their page, with devtools and reload on save.
#include "cli/dev_build.h"
#include "cli/game_site.h"
#include "cli/process.h"
#include "cli/service.h"
#include "dev/rebuilder.h"
#include "dev/reload.h"
#include "files/bakery.h"
#include "files/recorder.h"

#include <stdlib.h>
#include <string.h>

typedef struct session {
    tdi_service service;
    tdi_devtools devtools;
    tdi_rebuilder rebuilder;
    tdi_recorder recorder;
    uint64_t id;
    tdi_dev_build *running; // NULL until the game first builds.
    tdi_dev_build *retired; // Only after `fatal`, when some room may still run it.
    td_error fatal;
    tdi_build_news news;
    tdi_writer output; // Of the last build that ended.
    uint64_t began_at; // Of the one under way, by uv_now.
} session;

static const td_world_def *def_of(const tdi_project *project, td_world_def *def) {
    *def = *TD_WORLD_DEF(.game = project->game, .scene = project->scene, .content = project->content);
    return def;
}

// ---- Building

static void on_start(void *context) {
    session *s = context;
    s->began_at = uv_now(&s->service.loop);
    s->news.state = TDI_BUILDING;
    tdi_devtools_announce(&s->devtools, &s->news);
}

static bool try_build(void *context, tdi_trial *trial, td_error *error) {
    session *s = context;
    const tdi_service_flags *flags = &s->service.flags;
    const tdi_project *project = tdi_dev_compile(flags->game, flags->scene, s->id, trial, error);
    return project && tdi_rehearse_reload(&s->devtools, def_of(project, &(td_world_def){0}), trial, error);
}

static void *load(void *context, bool has_passed, tdi_watch_list *watched, td_error *error) {
    const tdi_service_flags *flags = &((const session *)context)->service.flags;
    tdi_dev_build *build = has_passed ? tdi_dev_build_open(flags->game, flags->scene, error) : NULL;
    tdi_dev_list_files(build, watched);
    if (flags->scene && tdi_is_scene_path(flags->scene)) {
        tdi_watch_file(watched, flags->scene);
    }
    return build;
}

static void discard(void *build) {
    tdi_dev_build_close(build);
}

// ---- Reloading

// Takes the build if it returns true.
static bool run_build(session *s, tdi_dev_build *build, td_error *error) {
    tdi_world_list worlds = {0};
    // With rooms open the second call cannot fail, and with none there are no worlds.
    if (!tdi_prepare_reload(&s->devtools, def_of(build->project, &(td_world_def){0}), &worlds, error) ||
        !tdi_service_set_project(&s->service, build->project, error)) {
        return false;
    }
    if (tdi_finish_reload(&s->devtools, &worlds, &s->fatal)) {
        tdi_dev_build_close(s->running);
    } else {
        s->retired = s->running;
        uv_stop(&s->service.loop);
    }
    s->running = build;
    tdi_site_free(&s->service.site);
    s->service.site = build->site;
    build->site = (tdi_site){.texts.allocator = &tdi_heap};
    s->news = (tdi_build_news){
        .name = build->project->settings.name, .edition = s->news.edition + 1, .module = build->module};
    uv_update_time(&s->service.loop);
    s->news.milliseconds = uv_now(&s->service.loop) - s->began_at;
    return true;
}

static void tell_terminal(const session *s, const char *output, bool is_reload) {
    (void)fputs(output, stderr);
    if (s->news.state == TDI_BUILD_FAILED) {
        (void)fprintf(stderr, "tandem: %s\n",
                      s->running ? "the last good build runs on" : "the room opens once the game builds");
    } else if (is_reload) {
        (void)fprintf(stderr, "tandem: %s in %.2f s\n", s->news.edition > 1 ? "reloaded" : "ready",
                      (double)s->news.milliseconds / 1000);
    } else {
        (void)fprintf(stderr, "tandem: the running build is current\n");
    }
}

// While a build has failed any file in the folder starts another, and a log of this output may be one. So the
// terminal hears nothing that it has just heard.
static bool on_end(void *context, void *loaded, const char *said) {
    session *s = context;
    tdi_dev_build *build = loaded;
    td_error error = {0};
    bool is_current = build && s->running && build->whole == s->running->whole;
    bool is_reload = build && !is_current && run_build(s, build, &error);
    if (!is_reload) {
        tdi_dev_build_close(build);
    }
    tdi_writer output = {.allocator = &tdi_heap};
    tdi_print(&output, "%s", said);
    if (error.status != TD_OK) {
        tdi_print(&output, "tandem: %s\n", error.message);
    }
    bool is_repeat = !is_reload && strcmp(tdi_written_text(&output), tdi_written_text(&s->output)) == 0;
    tdi_writer_free(&s->output);
    s->output = output;
    s->news.state = is_current || is_reload ? TDI_BUILD_READY : TDI_BUILD_FAILED;
    s->news.output = tdi_written_text(&s->output);
    tdi_devtools_announce(&s->devtools, &s->news);
    if (!is_repeat) {
        tell_terminal(s, s->news.output, is_reload);
    }
    return s->news.state == TDI_BUILD_READY;
}

// ---- The command

// The page is served before there is a game, so that it can show why there is none.
static bool start(session *s, td_error *error) {
    tdi_service *service = &s->service;
    tdi_path page;
    if (!tdi_check_game_folder(service->flags.game, error) || !tdi_service_open(service, error) ||
        !tdi_service_open_saves(service, ".tandem/saves.db", error) ||
        !tdi_installed_path(TDI_DEVTOOLS_PAGE, &page, error) ||
        !tdi_site_add_folder(&service->site, page.text, error)) {
        return false;
    }
    tdi_devtools_open(&s->devtools, &service->rooms);
    service->venue.log.is_plain = true;
    service->mods.is_for_development = true;
    s->devtools.recording = s->recorder.path ? tdi_recorder_sink(&s->recorder) : (td_sink){0};
    tdi_channel channel = tdi_devtools_channel(&s->devtools);
    return tdi_service_listen(service, &(tdi_routes){.channels = &channel, .channel_count = 1}, error);
}

static tdi_exit run(int argc, char **argv) {
    session s = {.service.changes_game = true, .id = uv_hrtime(), .output.allocator = &tdi_heap};
    tdi_option options[TDI_MAX_SERVICE_OPTIONS + 2] = {0};
    uint32_t count = tdi_service_options(&s.service, options);
    options[count] = (tdi_option){"record", "FILE", "record the main room; each reload starts it afresh",
                                  .text = &s.recorder.path};
    tdi_exit status;
    tdi_usage usage = {
        &tdi_dev_command, .options = options,
        .notes = "The first line printed is the page's URL. Whoever can open that page can change the\n"
                 "room, so give players `tandem serve`. SIGINT or SIGTERM stops it."};
    if (!tdi_parse_options(&usage, argc, argv, &status)) {
        return status;
    }
    if (start(&s, &s.fatal)) {
        tdi_rebuilder_open(&s.rebuilder, &(tdi_rebuilder_def){&s.service.loop, s.service.flags.game, &s,
                                                              on_start, try_build, load, discard, on_end});
        tdi_service_run(&s.service);
        tdi_rebuilder_close(&s.rebuilder);
    }
    tdi_devtools_stop(&s.devtools);
    tdi_service_close(&s.service, s.fatal.status == TD_OK ? &s.fatal : NULL);
    tdi_devtools_free(&s.devtools);
    tdi_dev_build_close(s.running);
    tdi_dev_build_close(s.retired);
    tdi_writer_free(&s.output);
    td_error error = s.fatal;
    return tdi_recorder_close(&s.recorder, &error) && error.status == TD_OK ? TDI_EXIT_OK
                                                                            : tdi_complain(&error);
}

const tdi_command tdi_dev_command = {"dev", "Runs a room and its page, with devtools and reload on save.",
                                     run};
