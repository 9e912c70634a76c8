// Sends a client any bytes as its room's. It may refuse them or report errors, but must not crash or hang.
#include "fuzz/fairground.h"

#define LAST_TICKS 3

static bool discard(void *context, td_bytes message) {
    (void)context;
    (void)message;
    return true;
}

static void step(tdi_client *client, int tick) {
    td_input input = honest_input(tick);
    tdi_client_stretch(client, 1);
    tdi_client_step(client, &input, NULL);
}

void record_script(tdi_writer *script, uint8_t variant) {
    record_a_player(script, variant, false);
}

void play_script(tdi_cursor *script, uint8_t variant) {
    (void)variant;
    td_error error;
    tdi_client *client =
        tdi_client_create(&(tdi_client_def){.game = fairground_game(), .send = {discard, NULL}}, &error);
    require(client, &error);
    int tick = 0;
    for (cue next; tdi_client_state_of(client) != TDI_CLIENT_REFUSED && take_cue(script, &next);) {
        for (; next.ticks && tick < SCRIPT_MOST_TICKS; next.ticks--) {
            step(client, tick++);
        }
        tdi_client_receive(client, next.message);
    }
    for (int i = 0; i < LAST_TICKS; i++) {
        step(client, tick++);
    }
    tdi_client_destroy(client);
}
