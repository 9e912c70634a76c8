// A room's part in running its venue's mods.
#include "room/room_state.h"
#include "step/runtime.h"

static void log_news(void *context, tdi_mod_news news, const char *mod, const char *text) {
    static const char *const events[] = {
        [TDI_MOD_STARTED] = "modStarted", [TDI_MOD_SAID] = "modSaid", [TDI_MOD_STOPPED] = "modStopped"};
    tdi_room *room = context;
    TDI_LOG(&room->def.venue->log, news == TDI_MOD_STOPPED ? TDI_LOG_ERROR : TDI_LOG_INFO, events[news],
            {"room", .text = room->name}, {"mod", .text = mod}, {"message", .text = text});
}

static void run_set(tdi_room *room, const tdi_mod_set *set) {
    // After a reload that failed halfway, the room may still be in the old game.
    if (!set || set->game != tdi_runtime_of(room->world)->game) {
        return;
    }
    if (!room->mods && set->count) {
        room->mods = tdi_mods_create((tdi_mod_listener){room, log_news});
    }
    if (room->mods) {
        tdi_mods_run(room->mods, set, room->world);
    }
}

void tdi_room_run_mods(tdi_room *room) {
    const tdi_venue *venue = room->def.venue;
    if (venue->mods_lock) {
        pthread_rwlock_rdlock(venue->mods_lock);
    }
    run_set(room, venue->mods);
    if (venue->mods_lock) {
        pthread_rwlock_unlock(venue->mods_lock);
    }
}
