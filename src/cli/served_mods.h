// A server's mods. One whose files change is loaded again on another thread, and then takes the old one's
// place in every room. If it does not load, the old one runs on.
#pragma once

#include "cli/shelf.h"
#include "room/venue.h"

// Starts zeroed, and must not move.
typedef struct tdi_served_mods {
    bool is_for_development; // It builds mods, and goes on without one that does not load.
    tdi_venue *venue;
    tdi_shelf shelf;
    pthread_rwlock_t lock; // Held for writing while a mod is replaced.
    uv_timer_t timer;

    uv_work_t work;
    bool is_loading;
    tdi_path folder; // These three are the other thread's while it is.
    tdi_mod_code *loaded;
    td_error error;
} tdi_served_mods;

// Gives the venue's rooms the mods for this project, in place of any that they had. No other thread may
// be running rooms.
bool tdi_serve_mods(tdi_served_mods *served, tdi_venue *venue, const tdi_project *project,
                    const tdi_mod_flags *flags, td_error *error);

// Call it once the rooms are closed. It runs the loop until any load has ended.
void tdi_served_mods_close(tdi_served_mods *served);
