// The messages between a room and its clients. Numbers are varints unless their size is given. A signed
// one is doubled, and if negative has all its bits flipped.
//
// A room numbers its sends as frames, from 1. Frames, reports and acts are counted in 64 bits, so none wraps.
#pragma once

// A hello's first field and a refusal keep their form in every version.
#define TDI_WIRE_VERSION 1

#define TDI_STEPS_PER_FRAME 3          // The most steps between two of a client's reports.
#define TDI_MAX_PACKET 16384           // Bytes in one message, either way.
#define TDI_MAX_BULK (64 << 20)        // Bytes in a message on a channel.
#define TDI_MAX_STREAM_SLOTS (1 << 20) // Entity indices in a room.
#define TDI_MAX_STEP (1LL << 52)

#define TDI_REPORT_SHARE (TDI_MAX_PACKET / 2 - 64) // Bytes of acts in a report, and as many of writes.

#define TDI_DAMAGED_REFUSAL "the room could not read a message from this client"
#define TDI_OVERSIZE_REFUSAL "a message may have at most %d bytes"

// Each message starts with one of these as a u8.
typedef enum tdi_message_kind {
    // From a client.
    TDI_HELLO = 1, // net/greeting.h

    // its number, the frame held, a receipt (net/channel.h), acts (net/acts.h) and writes (net/outbox.h)
    TDI_REPORT = 2,

    // From a room.
    TDI_REFUSAL = 3, // net/greeting.h
    TDI_PACKET = 4,  // net/channel.h
    TDI_OPENING = 5, // the same, until the client is known to have its welcome

    // Within those.
    TDI_WELCOME = 6,        // player, ticket, content with its length, and the first update
    TDI_DEFINITIONS = 7,    // the room's definitions, for a client whose digest differs
    TDI_UPDATE = 8,         // net/update.h
    TDI_RECORD_MESSAGE = 9, // net/feed.h
} tdi_message_kind;
