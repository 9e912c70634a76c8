#include "room/nap.h"

#include <tandem/step.h>

#define MS_REMEMBERED 100                        // Twice the time between an idle client's reports.
#define MOST_MS (1000 / TD_STEPS_PER_SECOND + 2) // A timer that is further off is no step's.

// It also sets the loop's clock, which has stood still through the steps, before the loop works out its wait.
static void take_nap(uv_prepare_t *prepare) {
    tdi_nap *nap = prepare->data;
    uv_loop_t *loop = prepare->loop;
    uv_update_time(loop);
    int ms = uv_backend_timeout(loop);
    bool is_alert = nap->vigils || uv_now(loop) < nap->alert_until;
    if (is_alert || uv_now(loop) >= nap->drowsy_until || ms > MOST_MS) {
        ms = nap->has_message && ms > 1 ? 1 : 0;
    }
    nap->has_message = false;
    if (ms > 0) {
        uv_sleep((unsigned)ms);
        uv_update_time(loop);
    }
}

void tdi_nap_open(tdi_nap *nap, uv_loop_t *loop) {
    *nap = (tdi_nap){.prepare.data = nap};
    uv_prepare_init(loop, &nap->prepare);
    uv_prepare_start(&nap->prepare, take_nap);
}

void tdi_nap_note(tdi_nap *nap, bool can_wait) {
    *(can_wait ? &nap->drowsy_until : &nap->alert_until) = uv_now(nap->prepare.loop) + MS_REMEMBERED;
    nap->has_message |= can_wait;
}

void tdi_nap_close(tdi_nap *nap) {
    uv_close((uv_handle_t *)&nap->prepare, NULL);
}
