#include "room/venue.h"

#include <time.h>

bool tdi_venue_check_token(const tdi_venue *venue, const char *room_name, const char *token, cJSON **claims,
                           td_error *refusal) {
    *claims = NULL;
    if (!*token) {
        return !venue->key.size || venue->settings.allowGuests ||
               td_fail(refusal, TD_BAD_DATA, "this room takes only players with a join token");
    }
    if (!venue->key.size) {
        return td_fail(refusal, TD_BAD_DATA, "this server has no key with which to check a join token");
    }
    *claims = tdi_token_verify(token, &venue->key, room_name, (double)time(NULL), refusal);
    return *claims != NULL;
}

void tdi_venue_note_refusal(tdi_venue *venue, const char *room_name, uint32_t player, tdi_ending ending,
                            const char *reason) {
    bool is_routine = ending == TDI_END_REPLACED || ending == TDI_END_SEAT_GONE || ending == TDI_END_CLOSING;
    venue->counters.turned_away[ending]++;
    TDI_LOG(&venue->log, is_routine ? TDI_LOG_INFO : TDI_LOG_WARNING, "refused", {"room", .text = room_name},
            {"player", .text = player ? NULL : "", .number = player},
            {"cause", .text = tdi_ending_name(ending)}, {"reason", .text = reason});
}
