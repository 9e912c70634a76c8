#include "net/greeting.h"

#include "net/protocol.h"

#include <string.h>

_Static_assert(sizeof(tdi_ticket) == 20, "a ticket is copied to and from the wire");

const char *tdi_ending_name(tdi_ending ending) {
    static const char *const names[TDI_ENDING_COUNT] = {"fault",    "otherBuild", "full",   "notAdmitted",
                                                        "tooLarge", "tooFast",    "silent", "replaced",
                                                        "seatGone", "restart",    "closing"};
    return names[ending];
}

void tdi_put_hello(tdi_writer *writer, const tdi_hello *hello) {
    tdi_put_u8(writer, TDI_HELLO);
    tdi_put_varint(writer, hello->version);
    tdi_put_u64(writer, hello->digest);
    tdi_put(writer, &hello->ticket, sizeof hello->ticket);
    tdi_put_u8(writer, hello->resumes);
    tdi_put_string(writer, hello->token);
}

bool tdi_take_hello(tdi_cursor *cursor, tdi_hello *hello, tdi_ending *ending, td_error *reason) {
    *hello = (tdi_hello){.version = tdi_take_varint(cursor)};
    if (!cursor->failed && hello->version != TDI_WIRE_VERSION) {
        *ending = TDI_END_OTHER_BUILD;
        return td_fail(reason, TD_BAD_DATA,
                       "the room speaks version %d of the wire, and this client version %llu",
                       TDI_WIRE_VERSION, (unsigned long long)hello->version);
    }
    hello->digest = tdi_take_u64(cursor);
    tdi_take(cursor, &hello->ticket, sizeof hello->ticket);
    hello->resumes = tdi_take_u8(cursor) != 0;
    hello->token = tdi_take_string(cursor);
    *ending = cursor->failed ? TDI_END_FAULT : TDI_END_TOO_LARGE;
    if (cursor->failed) {
        return td_fail(reason, TD_BAD_DATA, TDI_DAMAGED_REFUSAL);
    }
    size_t length = strlen(hello->token);
    bool is_guest = strncmp(hello->token, TDI_GUEST_TOKEN, strlen(TDI_GUEST_TOKEN)) == 0;
    hello->guest_secret = is_guest ? hello->token + strlen(TDI_GUEST_TOKEN) : "";
    hello->token = is_guest ? "" : hello->token;
    return length <= TDI_MAX_JOIN_TOKEN ||
           td_fail(reason, TD_BAD_DATA, "a join token may have at most %d bytes", TDI_MAX_JOIN_TOKEN);
}

void tdi_put_refusal(tdi_writer *writer, tdi_ending ending, const char *reason) {
    tdi_put_u8(writer, TDI_REFUSAL);
    tdi_put_string(writer, reason);
    tdi_put_u8(writer, (uint8_t)ending);
}

const char *tdi_take_refusal(tdi_cursor *cursor, tdi_ending *ending) {
    const char *reason = tdi_take_string(cursor);
    uint8_t code = tdi_take_u8(cursor);
    *ending = code < TDI_ENDING_COUNT ? (tdi_ending)code : TDI_END_FAULT;
    return reason;
}

bool tdi_is_same_seat(const tdi_ticket *a, const tdi_ticket *b) {
    uint64_t words[2][2];
    memcpy(words[0], a->secret, sizeof a->secret);
    memcpy(words[1], b->secret, sizeof b->secret);
    return ((words[0][0] ^ words[1][0]) | (words[0][1] ^ words[1][1])) == 0;
}
