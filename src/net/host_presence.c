// A player who is away must not go on walking, so their inputs rest. A client sends only changes of input, so
// what they were is kept for its return.
#include "net/host_state.h"
#include "schema/named.h"
#include "schema/record.h"

#include <tandem/player.h>

#define STEPS_TO_AWAY (3 * TD_STEPS_PER_SECOND)
#define STEPS_TO_AWAY_WHEN_DROPPED 12 // The last of its reports has been submitted by then.

static const td_trait *input_numbered(const tdi_host *host, uint32_t number) {
    const tdi_wire_trait *sent = &host->wire.traits.items[number];
    return sent->route == TDI_ROUTE_INPUT ? sent->trait->declared : NULL;
}

static void rest_inputs(tdi_host *host, const tdi_peer *peer) {
    for (uint32_t number = 0; number < host->wire.traits.count; number++) {
        const td_trait *trait = input_numbered(host, number);
        if (trait) {
            td_submit_input(host->world, peer->player, (td_props){.trait = trait, .record = trait->defaults});
        }
    }
}

static void mark(tdi_host *host, tdi_peer *peer, bool is_away) {
    peer->seat.is_away = is_away;
    td_submit_edit(host->world, td_seat(host->world, peer->player), TD_PROPS(td_presence, .isAway = is_away));
}

static void go_away(tdi_host *host, tdi_peer *peer) {
    td_entity seat = td_seat(host->world, peer->player);
    tdi_writer_clear(&peer->held_inputs);
    for (uint32_t number = 0; number < host->wire.traits.count; number++) {
        const td_trait *trait = input_numbered(host, number);
        if (trait) {
            TDI_RECORD(record, trait);
            td_get(host->world, seat, trait, record);
            tdi_put_named(&peer->held_inputs, trait, record, TDI_ALL_FIELDS);
        }
    }
    td_input last = TD_GET(host->world, seat, td_input);
    rest_inputs(host, peer);
    td_submit_input(host->world, peer->player, TD_PROPS(td_input, .yaw = last.yaw, .pitch = last.pitch));
    mark(host, peer, true);
}

// A button that was let go of meanwhile must not be pressed again, so what is about to change stays at rest.
static void come_back(tdi_host *host, tdi_peer *peer) {
    tdi_cursor held = tdi_cursor_over(tdi_written(&peer->held_inputs));
    for (uint32_t number = 0; number < host->wire.traits.count && held.left; number++) {
        const td_trait *trait = input_numbered(host, number);
        if (trait) {
            TDI_RECORD(record, trait);
            tdi_take_named(&held, trait, record, NULL);
            td_field_set changing =
                tdi_schedule_fields_to_come(&peer->schedule, &host->wire.traits.items[number]);
            tdi_copy_fields(trait, record, trait->defaults, changing);
            td_submit_input(host->world, peer->player, (td_props){.trait = trait, .record = record});
        }
    }
    mark(host, peer, false);
}

void tdi_peer_follow_presence(tdi_host *host, tdi_peer *peer) {
    const tdi_seat *seat = &peer->seat;
    if (seat->is_away && peer->schedule.has_news && !seat->is_dropped) {
        come_back(host, peer);
    } else if (!seat->is_away &&
               seat->silent_steps > (seat->is_dropped ? STEPS_TO_AWAY_WHEN_DROPPED : STEPS_TO_AWAY)) {
        go_away(host, peer);
    }
}

void tdi_peer_reset_inputs(tdi_host *host, tdi_peer *peer) {
    rest_inputs(host, peer);
    if (peer->seat.is_away || TD_GET(host->world, td_seat(host->world, peer->player), td_presence).isAway) {
        mark(host, peer, false);
    }
}
