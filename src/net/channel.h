// Messages of any size from a room to one client, delivered once and in order over a carrier that may lose,
// repeat or reorder packets.
//
// A message is cut into numbered segments. Each is sent once, which is all that a WebSocket needs. When a
// client reports that it has missed one, the sender turns careful, and for a while repeats each segment until
// its receipt comes: a small one in every packet, so that any later packet makes up for a lost one.
//
// A packet may end in a loose update, which is never repeated, and counts only if all before it has come.
#pragma once

#include "base/bytes.h"
#include "net/protocol.h"

#define TDI_CHANNEL_WINDOW 64                  // Segments that may be on their way at once.
#define TDI_SEGMENT_SIZE (TDI_MAX_PACKET - 48) // At most. A loose update has the same limit.
#define TDI_SMALL_SEGMENT 2048

typedef struct tdi_receipt {
    uint64_t first_missing;
    uint64_t later;  // Bit `i` says that segment `first_missing + i` has come.
    uint64_t misses; // How many packets have shown that an earlier one was lost or overtaken.
} tdi_receipt;

void tdi_put_receipt(tdi_writer *writer, tdi_receipt receipt);
tdi_receipt tdi_take_receipt(tdi_cursor *cursor);

// ---- The room's end

typedef struct tdi_segment {
    size_t offset;
    uint32_t size;
    bool continues; // Its message goes on in the next.
    uint64_t repeat_at;
} tdi_segment;

// Starts as `{.bytes = {.allocator = ...}}`.
typedef struct tdi_sender {
    tdi_writer bytes;
    TDI_ARRAY(tdi_segment) segments; // From `receipt.first_missing` on.
    tdi_receipt receipt;
    uint64_t sent;          // How many segments have gone at least once.
    uint64_t careful_until; // A value of `sent`.
    uint64_t bytes_out;

    // Unless 0, packets carry this, so that a new client can tell its channel from an earlier one.
    uint64_t opening;
} tdi_sender;

// Queues a copy. False when memory runs out, and then nothing is queued.
bool tdi_sender_queue(tdi_sender *sender, td_bytes message);

// Whether it should be given no more for now. That is what bounds it, for a client that has stopped reading.
bool tdi_sender_is_backed_up(const tdi_sender *sender);

void tdi_sender_note_receipt(tdi_sender *sender, tdi_receipt receipt);

// Sends what is due at the step `now`, and then `loose`, which may be empty: in one packet if they fit, and
// never in none. `packet` is for writing them. What the sink refuses waits for the next call, but for
// `loose`. Returns whether that went.
bool tdi_sender_send(tdi_sender *sender, uint64_t now, td_bytes loose, tdi_writer *packet, td_sink sink);

// Leaves it as it started.
void tdi_sender_free(tdi_sender *sender);

// ---- The client's end

// Starts as `{.message = {.allocator = ...}}`.
typedef struct tdi_receiver {
    tdi_writer message;
    bool is_delivered;
    uint64_t opening; // As its sender has it.
    tdi_receipt receipt;
    tdi_writer early[TDI_CHANNEL_WINDOW]; // By number, modulo the window.
    uint64_t continuing;                  // A bit for each of those.
    td_bytes loose;
    uint64_t loose_after; // How many segments come before it.
} tdi_receiver;

// Takes a packet from its count of segments on, which must last until tdi_receiver_next has returned false.
// Fails the cursor if it is damaged. If memory runs out, the packet is as if lost.
void tdi_receiver_take(tdi_receiver *receiver, tdi_cursor *packet);

// The next message that has become whole, and its kind, valid until the next call. The loose update comes
// last. A message past TDI_MAX_BULK, or one that memory cannot hold, has the kind 0.
bool tdi_receiver_next(tdi_receiver *receiver, uint8_t *kind, tdi_cursor *message);

// Leaves it as it started.
void tdi_receiver_free(tdi_receiver *receiver);
