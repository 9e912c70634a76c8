#include "dev/rebuilder.h"

#define MS_BETWEEN_LOOKS 50
#define REST_PER_LOOK 20 // So looking at very many files takes at most a twentieth of the time.
#define NS_PER_MS 1000000

static void begin_look(tdi_rebuilder *r);

static void on_verdict(void *context, bool has_passed, td_bytes output) {
    tdi_rebuilder *r = context;
    r->trial = NULL;
    r->has_verdict = true;
    r->has_passed = has_passed;
    tdi_writer_clear(&r->output);
    tdi_put(&r->output, output.data, output.size);
    begin_look(r);
}

static bool try_build(void *context, tdi_trial *trial, td_error *error) {
    const tdi_rebuilder *r = context;
    return r->def.try_build(r->def.context, trial, error);
}

static void end_build(tdi_rebuilder *r, void *build, const td_error *error) {
    if (error->status != TD_OK) {
        tdi_print(&r->output, "tandem: %s\n", error->message);
    }
    r->has_failed = !r->def.on_end(r->def.context, build, tdi_written_text(&r->output));
}

static void start_build(tdi_rebuilder *r) {
    if (r->trial) {
        tdi_trial_cancel(r->trial);
    }
    r->built = r->look.stamps;
    r->has_built = true;
    r->has_verdict = r->has_failed = false;
    r->def.on_start(r->def.context);
    td_error error;
    r->trial = tdi_trial_start(&(tdi_trial_def){r->def.loop, r, try_build, on_verdict}, &error);
    if (!r->trial) {
        tdi_writer_clear(&r->output);
        end_build(r, NULL, &error);
    }
}

// A file that is written without end, such as a recording, must not start build after build.
static bool has_changed(const tdi_rebuilder *r) {
    return !r->has_built || r->look.stamps.watched != r->built.watched ||
           (r->has_failed && r->look.stamps.folder != r->built.folder &&
            r->look.stamps.folder == r->last_folder_stamp);
}

static uint64_t thread_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / NS_PER_MS;
}

// On the other thread. The files are looked at before the load too, since it would compile a newer save.
static void look(uv_work_t *work) {
    tdi_rebuilder *r = work->data;
    struct tdi_look *look = &r->look;
    uint64_t began = thread_milliseconds();
    look->stamps.watched = tdi_watch_stamp(&r->watched);
    if (look->follows_trial && !has_changed(r)) {
        look->build = r->def.load(r->def.context, look->has_passed, &look->watched, &look->error);
        look->stamps.watched = tdi_watch_stamp(&r->watched);
    }
    if (r->has_failed || has_changed(r)) {
        look->stamps.folder = tdi_folder_stamp(r->def.folder);
    }
    look->milliseconds = thread_milliseconds() - began;
}

// A list that has gained or lost a file gives another stamp, and so one more build. That covers a save to the
// file in the time when nobody was looking.
static void take_watched(tdi_rebuilder *r) {
    if (r->look.build) {
        tdi_watch_list_free(&r->watched);
    }
    for (uint32_t i = 0; i < r->look.watched.others.count; i++) {
        tdi_watch_file(&r->watched, r->look.watched.others.items[i]);
    }
}

static void on_timer(uv_timer_t *timer) {
    begin_look(timer->data);
}

static void after_look(uv_work_t *work, int status) {
    (void)status;
    tdi_rebuilder *r = work->data;
    r->is_looking = false;
    uint64_t rest = r->look.follows_trial ? 0 : r->look.milliseconds * REST_PER_LOOK;
    bool is_outdated = r->is_closing || has_changed(r);
    if (is_outdated && r->look.build) {
        r->def.discard(r->look.build);
    }
    if (!is_outdated && r->look.follows_trial) {
        r->has_verdict = false;
        take_watched(r);
        end_build(r, r->look.build, &r->look.error);
    }
    tdi_watch_list_free(&r->look.watched);
    r->last_folder_stamp = r->look.stamps.folder;
    if (r->is_closing) {
        return;
    }
    if (is_outdated) {
        start_build(r);
    }
    uv_timer_start(&r->timer, on_timer, r->has_verdict ? 0 : MS_BETWEEN_LOOKS + rest, 0);
}

static void begin_look(tdi_rebuilder *r) {
    if (!r->is_looking) {
        r->is_looking = true;
        r->look = (struct tdi_look){.follows_trial = r->has_verdict,
                                    .has_passed = r->has_passed,
                                    .watched = {.folder = r->def.folder, .arena.allocator = &tdi_heap}};
        uv_queue_work(r->def.loop, &r->work, look, after_look);
    }
}

void tdi_rebuilder_open(tdi_rebuilder *rebuilder, const tdi_rebuilder_def *def) {
    *rebuilder = (tdi_rebuilder){.def = *def,
                                 .watched = {.folder = def->folder, .arena.allocator = &tdi_heap},
                                 .output.allocator = &tdi_heap,
                                 .work.data = rebuilder};
    uv_timer_init(def->loop, &rebuilder->timer);
    rebuilder->timer.data = rebuilder;
    uv_timer_start(&rebuilder->timer, on_timer, 0, 0);
}

void tdi_rebuilder_close(tdi_rebuilder *rebuilder) {
    rebuilder->is_closing = true;
    if (rebuilder->trial) {
        tdi_trial_cancel(rebuilder->trial);
    }
    uv_close((uv_handle_t *)&rebuilder->timer, NULL);
    do {
        uv_run(rebuilder->def.loop, rebuilder->is_looking ? UV_RUN_ONCE : UV_RUN_NOWAIT);
    } while (rebuilder->is_looking);
    tdi_watch_list_free(&rebuilder->watched);
    tdi_writer_free(&rebuilder->output);
}
