#include "cli/served_mods.h"

#include "cli/mod_build.h"

#define MS_BETWEEN_LOOKS 100

static void log_failure(void *context, const char *folder, const td_error *error) {
    const tdi_served_mods *served = context;
    TDI_LOG(&served->venue->log, TDI_LOG_ERROR, "modNotLoaded", {"folder", .text = folder},
            {"message", .text = error->message});
}

static void load(uv_work_t *work) {
    tdi_served_mods *served = work->data;
    served->loaded = tdi_load_mod(served->folder.text, served->is_for_development, &served->error);
    if (served->loaded && !served->loaded->component) {
        served->error = served->loaded->fault;
        tdi_mod_code_free(served->loaded);
        served->loaded = NULL;
    }
}

static bool replace(tdi_served_mods *served, uint32_t slot) {
    pthread_rwlock_wrlock(&served->lock);
    bool ok = tdi_shelf_replace(&served->shelf, slot, served->loaded, &served->error);
    pthread_rwlock_unlock(&served->lock);
    return ok;
}

static void on_loaded(uv_work_t *work, int status) {
    (void)status;
    tdi_served_mods *served = work->data;
    served->is_loading = false;
    uint32_t slot = tdi_shelf_find(&served->shelf, served->folder.text);
    if (slot == TDI_ABSENT) {
        tdi_mod_code_free(served->loaded);
    } else if (served->loaded && replace(served, slot)) {
        TDI_LOG(&served->venue->log, TDI_LOG_INFO, "modReloaded",
                {"mod", .text = served->shelf.set->mods[slot]->name});
    } else {
        log_failure(served, served->folder.text, &served->error);
    }
}

// Files must stand still from one look to the next, so that a copy is not read halfway.
static void look(uv_timer_t *timer) {
    tdi_served_mods *served = timer->data;
    for (uint32_t i = 0; !served->is_loading && i < served->shelf.mods.count; i++) {
        tdi_shelved_mod *mod = &served->shelf.mods.items[i];
        uint64_t stamp = tdi_mod_stamp(mod->folder.text, served->is_for_development);
        if (stamp != mod->stamp && stamp == mod->seen) {
            mod->stamp = stamp;
            served->folder = mod->folder;
            served->is_loading = uv_queue_work(timer->loop, &served->work, load, on_loaded) == 0;
        }
        mod->seen = stamp;
    }
}

bool tdi_serve_mods(tdi_served_mods *served, tdi_venue *venue, const tdi_project *project,
                    const tdi_mod_flags *flags, td_error *error) {
    if (!served->venue) {
        served->venue = venue;
        // Busy rooms might otherwise never all let go at once.
        served->lock = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
        served->shelf = (tdi_shelf){served->is_for_development,
                                    served->is_for_development ? log_failure : NULL, .context = served};
        uv_timer_init(venue->loop, &served->timer);
        served->timer.data = served->work.data = served;
    }
    bool ok = tdi_shelf_stock(&served->shelf, project, flags, error);
    venue->mods = served->shelf.set;
    venue->mods_lock = served->shelf.mods.count ? &served->lock : NULL;
    uv_timer_start(&served->timer, look, MS_BETWEEN_LOOKS, served->shelf.mods.count ? MS_BETWEEN_LOOKS : 0);
    return ok;
}

void tdi_served_mods_close(tdi_served_mods *served) {
    if (!served->venue) {
        return;
    }
    uv_close((uv_handle_t *)&served->timer, NULL);
    served->venue->mods = NULL;
    tdi_shelf_free(&served->shelf);
    while (served->is_loading) {
        uv_run(served->venue->loop, UV_RUN_ONCE);
    }
}
