#include "dev/viewer.h"

#include "base/error.h"
#include "base/hash.h"
#include "dev/catalogue.h"
#include "dev/json.h"
#include "dev/listings.h"
#include "files/disk.h"
#include "step/runtime.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <tandem/scene.h>

#define MOST_BYTES_BEHIND (256 << 10)

tdi_viewer *tdi_viewer_open(tdi_devtools *devtools, const char *room, struct tdi_viewer_outlet outlet) {
    tdi_viewer *viewer = devtools->viewers.count < TDI_MAX_DEV_SOCKETS ? malloc(sizeof *viewer) : NULL;
    if (!viewer || !TDI_PUSH(&tdi_heap, &devtools->viewers, viewer)) {
        free(viewer);
        return NULL;
    }
    *viewer = (tdi_viewer){.devtools = devtools, .outlet = outlet};
    (void)snprintf(viewer->room, sizeof viewer->room, "%s", *room ? room : TDI_MAIN_ROOM);
    tdi_viewer_publish(viewer, true);
    return viewer;
}

void tdi_viewer_close(tdi_viewer *viewer) {
    TDI_REMOVE(&viewer->devtools->viewers, viewer);
    free(viewer);
}

tdi_inspector *tdi_viewer_inspector(const tdi_viewer *viewer) {
    return tdi_inspector_of(tdi_rooms_find(viewer->devtools->rooms, viewer->room));
}

void tdi_viewer_forget_room(tdi_viewer *viewer) {
    memset(&viewer->feeds[TDI_FEED_GAME], 0, (TDI_FEED_COUNT - TDI_FEED_GAME) * sizeof *viewer->feeds);
    viewer->notices_sent = 0;
}

bool tdi_viewer_send(tdi_viewer *viewer) {
    tdi_writer *message = &viewer->devtools->message;
    return !message->failed && viewer->outlet.send(viewer->outlet.context, tdi_written(message), true);
}

// ---- Feeds

typedef struct outlook {
    const tdi_viewer *viewer;
    tdi_inspector *inspector;
    const tdi_runtime *runtime;
} outlook;

static void write_build(tdi_writer *json, const outlook *o) {
    static const char *const states[] = {"building", "failed", "ready"};
    const tdi_build_news *build = &o->viewer->devtools->build;
    tdi_print(json, "{\"type\":\"build\",\"state\":\"%s\"", states[build->state]);
    tdi_json_text(json, "output", build->output);
    tdi_print(json, ",\"edition\":%u,\"module\":\"%016" PRIx64 "\",\"milliseconds\":%" PRIu64 "}",
              build->edition, build->module, build->milliseconds);
}

static void write_game(tdi_writer *json, const outlook *o) {
    tdi_write_catalogue(json, o->viewer->devtools->build.name, o->runtime->game, o->runtime->content);
}

static void write_clock(tdi_writer *json, const outlook *o) {
    tdi_room *room = o->inspector->room;
    tdi_print(json, "{\"type\":\"clock\"");
    tdi_json_bool(json, "isPaused", tdi_room_is_paused(room));
    tdi_print(json, ",\"first\":%" PRId64 ",\"present\":%" PRId64 ",\"shown\":%" PRId64,
              tdi_timeline_first(&o->inspector->timeline), o->runtime->number,
              tdi_inspector_shown_step(o->inspector));
    tdi_json_text(json, "scene", TD_GET(tdi_room_world(room), TD_ROOT, td_current_scene).name);
    tdi_print(json, "}");
}

static void write_entities(tdi_writer *json, const outlook *o) {
    tdi_write_entities(json, tdi_inspector_shown_world(o->inspector));
}

static void write_values(tdi_writer *json, const outlook *o) {
    if (!td_is_none(o->viewer->watched)) {
        tdi_write_values(json, tdi_inspector_shown_world(o->inspector), o->viewer->watched);
    }
}

static void write_timings(tdi_writer *json, const outlook *o) {
    tdi_write_timings(json, &o->inspector->stopwatch, o->runtime->game);
}

static void write_traffic(tdi_writer *json, const outlook *o) {
    tdi_write_traffic(json, &o->inspector->traffic, tdi_room_host(o->inspector->room), o->runtime->game);
}

static void write_outlines(tdi_writer *json, const outlook *o) {
    if (o->viewer->topics[TDI_FEED_COLLIDERS]) {
        tdi_write_outlines(json, o->runtime->content);
    }
}

static void write_colliders(tdi_writer *json, const outlook *o) {
    tdi_write_colliders(json, tdi_inspector_shown_world(o->inspector));
}

static void write_still(tdi_writer *message, const outlook *o) {
    td_bytes still = tdi_inspector_still(o->inspector);
    tdi_put(message, still.data, still.size);
}

static const struct feed {
    void (*write)(tdi_writer *message, const outlook *o); // It may have nothing to write.
    const char *topic;                                    // NULL if every page gets it.
    uint32_t ms_apart;                                    // 0 if it changes only with the build.
} FEEDS[TDI_FEED_COUNT] = {
    [TDI_FEED_BUILD] = {write_build, NULL, 0},
    [TDI_FEED_GAME] = {write_game, NULL, 0},
    [TDI_FEED_CLOCK] = {write_clock, NULL, 200},
    [TDI_FEED_ENTITIES] = {write_entities, "entities", 250},
    [TDI_FEED_VALUES] = {write_values, NULL, 100},
    [TDI_FEED_TIMINGS] = {write_timings, "timings", 500},
    [TDI_FEED_TRAFFIC] = {write_traffic, "traffic", 500},
    [TDI_FEED_OUTLINES] = {write_outlines, NULL, 0},
    [TDI_FEED_COLLIDERS] = {write_colliders, "colliders", 40},
    [TDI_FEED_STILLS] = {write_still, "stills", 40},
};

bool tdi_feed_of_topic(const char *topic, tdi_feed *feed, td_error *error) {
    tdi_suggestion suggestion = {.typed = topic};
    for (*feed = 0; *feed < TDI_FEED_COUNT; ++*feed) {
        const char *name = FEEDS[*feed].topic;
        if (name && strcmp(name, topic) == 0) {
            return true;
        }
        if (name) {
            tdi_suggestion_offer(&suggestion, name);
        }
    }
    td_fail(error, TD_BAD_DATA, "there is no topic '%.64s'", topic);
    return tdi_error_suggest(error, &suggestion);
}

static void publish(tdi_viewer *viewer, const outlook *o, tdi_feed feed, uint64_t version) {
    tdi_feed_state *state = &viewer->feeds[feed];
    tdi_writer *message = &viewer->devtools->message;
    if (state->version == version || (FEEDS[feed].topic && !viewer->topics[feed])) {
        return;
    }
    tdi_writer_clear(message);
    FEEDS[feed].write(message, o);
    uint64_t digest = tdi_hash(message->data, message->size, 0);
    bool is_news = message->size && digest != state->digest;
    if (is_news &&
        !(feed == TDI_FEED_STILLS
              ? !message->failed && viewer->outlet.send(viewer->outlet.context, tdi_written(message), false)
              : tdi_viewer_send(viewer))) {
        digest = 0;
    }
    *state = (tdi_feed_state){version, digest, uv_now(viewer->devtools->timer.loop) + FEEDS[feed].ms_apart};
}

static void publish_notices(tdi_viewer *viewer, const tdi_inspector *inspector) {
    tdi_writer *json = &viewer->devtools->message;
    while (viewer->notices_sent < inspector->notices.count) {
        const tdi_dev_notice *notice = &inspector->notices.items[viewer->notices_sent++];
        tdi_writer_clear(json);
        tdi_print(json, "{\"type\":\"notice\",\"level\":\"%s\",\"step\":%" PRId64,
                  notice->is_error ? "error" : "warning", notice->step);
        tdi_json_text(json, "text", notice->said.message);
        tdi_print(json, "}");
        tdi_viewer_send(viewer);
    }
}

void tdi_viewer_publish(tdi_viewer *viewer, bool is_urgent) {
    if (viewer->outlet.queued(viewer->outlet.context) > MOST_BYTES_BEHIND) {
        return;
    }
    outlook o = {viewer, tdi_viewer_inspector(viewer), NULL};
    publish(viewer, &o, TDI_FEED_BUILD, viewer->devtools->news);
    if (!o.inspector) {
        return;
    }
    o.runtime = tdi_runtime_of(tdi_room_world(o.inspector->room));
    uint64_t now = uv_now(viewer->devtools->timer.loop);
    for (tdi_feed feed = TDI_FEED_GAME; feed < TDI_FEED_COUNT; feed++) {
        if (is_urgent || now >= viewer->feeds[feed].due_at) {
            publish(viewer, &o, feed, FEEDS[feed].ms_apart ? o.inspector->changes : 1);
        }
    }
    publish_notices(viewer, o.inspector);
}
