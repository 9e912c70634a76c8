// How a connection begins and ends: the hello, the head of the welcome, and the refusal. Numbers are varints
// unless their size is given. "Bytes" are a length and that many; a string is the same, then a zero byte.
//
// A client sends its hello every 12 steps until it is answered. After the kind, TDI_HELLO:
//
//     version       TDI_WIRE_VERSION. A room of another version reads no further.
//     u64 digest    of the client's definitions (net/wire.h)
//     ticket        20 bytes: the last that this player was given, or zeros
//     u8 resumes    1 if this client still holds the world that came with that ticket, and otherwise 0
//     string token  a signed join token of at most 4,096 bytes, or "". A guest may send "guest:" and a
//                   secret of their own instead, by which their save is found
//
// The room answers with a refusal, with its definitions if the digest differs, or as follows:
//
//     ticket                 resumes  answer
//     zeros or unknown       0        a welcome to a new seat, or to the seat of the token's identity
//     unknown                1        the refusal TDI_END_SEAT_GONE
//     a seat's               0        a welcome to that seat
//     a seat's, its latest   1        the stream goes on, as it would after lost messages
//     a seat's, an older     1        the refusal TDI_END_REPLACED
//
// A connection that had the seat until then is refused with TDI_END_REPLACED. On a connection that is seated
// already a hello is a repeat and is ignored, unless it has the latest ticket and does not resume: that is a
// new client on the same connection, which is welcomed again.
//
// A welcome starts, after the kind TDI_WELCOME:
//
//     player   from 1
//     ticket   16 random bytes that name the seat, and a u32 that counts its welcomes from a random start
//
// A refusal is the kind TDI_REFUSAL, a string for the player to read, and a u8 tdi_ending. It is sent again
// in answer to any later message. Except after TDI_END_RESTART, a WebSocket is then closed: with 1001 for
// TDI_END_CLOSING, 1009 for TDI_END_TOO_LARGE and otherwise 1008.
#pragma once

#include "base/bytes.h"

#define TDI_MAX_JOIN_TOKEN 4096
#define TDI_GUEST_TOKEN "guest:"
#define TDI_MAX_REFUSAL 200 // Bytes in the reason that a room gives.

// A player's right to their seat: the reconnect token. Zeroed, it is none.
typedef struct tdi_ticket {
    uint8_t secret[16];
    uint32_t welcomes;
} tdi_ticket;

// Why a room ended a connection. On the wire: never renumber. A client takes an unknown one as the first.
typedef enum tdi_ending {
    TDI_END_FAULT,        // One end sent what the other could not take.
    TDI_END_OTHER_BUILD,  // The wire's version, or the game's definitions, differ.
    TDI_END_FULL,         // The room's seats, or the server's rooms or connections.
    TDI_END_NOT_ADMITTED, // For the token, for the room's name, or by the game.
    TDI_END_TOO_LARGE,
    TDI_END_TOO_FAST,
    TDI_END_SILENT,    // For so long that the seat was given up.
    TDI_END_REPLACED,  // Another connection has the seat. Do not reconnect.
    TDI_END_SEAT_GONE, // The grace time ran out. A new client may join.
    TDI_END_RESTART,   // The seat is kept for a new client with the ticket, on this connection or another.
    TDI_END_CLOSING,   // The server is stopping, or cannot reach its saves. Try again.
    TDI_ENDING_COUNT,
} tdi_ending;

// Such as "seatGone".
const char *tdi_ending_name(tdi_ending ending);

typedef struct tdi_hello {
    uint64_t version, digest;
    tdi_ticket ticket;
    bool resumes;
    const char *token;
    // Set when a hello is taken: "", or what followed "guest:", which leaves no token.
    const char *guest_secret;
} tdi_hello;

// Each writes a whole message.
void tdi_put_hello(tdi_writer *writer, const tdi_hello *hello);
void tdi_put_refusal(tdi_writer *writer, tdi_ending ending, const char *reason);

// Each takes what follows the kind, and leaves strings pointing into the message. A hello that is damaged or
// of another version gives false, with the refusal for it.
bool tdi_take_hello(tdi_cursor *cursor, tdi_hello *hello, tdi_ending *ending, td_error *reason);
const char *tdi_take_refusal(tdi_cursor *cursor, tdi_ending *ending);

// Whether they name one seat. The time taken says nothing of where they differ.
bool tdi_is_same_seat(const tdi_ticket *a, const tdi_ticket *b);
