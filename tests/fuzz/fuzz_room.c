// Sends a room any bytes as a client's. It must not crash, have an error, or trouble its other player.
#include "fuzz/fairground.h"

#include <math.h>
#include <tandem/tandem.h>

// Enough for the last message to be acted on, and for what came of it to reach the bystander.
#define LAST_TICKS 4

static bool discard(void *context, td_bytes message) {
    (void)context;
    (void)message;
    return true;
}

static void require_finite_places(td_world *world) {
    TD_READ_EACH(world, it, TD_WITH(td_transform, at)) {
        require(isfinite(td_v3_length(at->position)), &(td_error){.message = "a position is not finite"});
    }
}

void record_script(tdi_writer *script, uint8_t variant) {
    record_a_player(script, variant, true);
}

void play_script(tdi_cursor *script, uint8_t variant) {
    fairground fair;
    open_fairground(&fair, variant);
    tdi_peer *peer = tdi_host_connect(fair.host, (td_sink){discard, NULL}, 2);
    int ticks = 0;
    for (cue next; !tdi_peer_refusal(peer) && take_cue(script, &next);) {
        for (; next.ticks && ticks < SCRIPT_MOST_TICKS; next.ticks--, ticks++) {
            tick_fairground(&fair);
        }
        tdi_host_receive(fair.host, peer, next.message);
    }
    for (int i = 0; i < LAST_TICKS; i++) {
        tick_fairground(&fair);
    }
    require_finite_places(tdi_client_world(fair.bystander.client));
    close_fairground(&fair);
}
