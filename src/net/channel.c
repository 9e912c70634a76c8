#include "net/channel.h"

#include <string.h>

#define NEW_PER_SEND 8                           // Segments.
#define REPEATED_PER_SEND (2 * TDI_SEGMENT_SIZE) // Bytes.
#define REPEAT_STEPS 24                          // For a segment that is not small.
#define CAREFUL_SEGMENTS 600                     // After a miss: 30 s of a world in motion.
#define SEGMENT_HEAD 4                           // Bytes, at most.

void tdi_put_receipt(tdi_writer *writer, tdi_receipt receipt) {
    tdi_put_varint(writer, receipt.first_missing);
    tdi_put_varint(writer, receipt.later);
    tdi_put_varint(writer, receipt.misses);
}

tdi_receipt tdi_take_receipt(tdi_cursor *cursor) {
    tdi_receipt receipt;
    receipt.first_missing = tdi_take_varint(cursor);
    receipt.later = tdi_take_varint(cursor);
    receipt.misses = tdi_take_varint(cursor);
    return receipt;
}

// ---- The room's end

bool tdi_sender_queue(tdi_sender *sender, td_bytes message) {
    if (!TDI_RESERVE(sender->bytes.allocator, &sender->segments,
                     sender->segments.count + message.size / TDI_SEGMENT_SIZE + 1)) {
        return false;
    }
    size_t offset = sender->bytes.size;
    tdi_put(&sender->bytes, message.data, message.size);
    if (sender->bytes.failed) {
        sender->bytes.failed = false;
        return false;
    }
    for (size_t done = 0; done < message.size; done += TDI_SEGMENT_SIZE) {
        bool continues = message.size - done > TDI_SEGMENT_SIZE;
        sender->segments.items[sender->segments.count++] = (tdi_segment){
            offset + done, continues ? TDI_SEGMENT_SIZE : (uint32_t)(message.size - done), continues, 0};
    }
    return true;
}

static uint32_t on_their_way(const tdi_sender *sender) {
    return (uint32_t)(sender->sent - sender->receipt.first_missing);
}

bool tdi_sender_is_backed_up(const tdi_sender *sender) {
    return sender->segments.count > on_their_way(sender) || sender->segments.count >= TDI_CHANNEL_WINDOW;
}

// Bytes move only once more have gone than remain, so that a long message is not moved for each receipt.
static void forget_segments(tdi_sender *sender, uint32_t count) {
    sender->segments.count -= count;
    tdi_segment *segments = sender->segments.items;
    memmove(segments, segments + count, sender->segments.count * sizeof *segments);
    size_t gone = sender->segments.count ? segments[0].offset : 0;
    if (!sender->segments.count && !sender->receipt.first_missing) {
        // The welcome is far larger than what follows.
        tdi_writer_free(&sender->bytes);
    } else if (!sender->segments.count) {
        tdi_writer_recycle(&sender->bytes);
    } else if (gone >= sender->bytes.size - gone) {
        sender->bytes.size -= gone;
        memmove(sender->bytes.data, sender->bytes.data + gone, sender->bytes.size);
        for (uint32_t i = 0; i < sender->segments.count; i++) {
            segments[i].offset -= gone;
        }
    }
}

void tdi_sender_note_receipt(tdi_sender *sender, tdi_receipt receipt) {
    if (receipt.first_missing < sender->receipt.first_missing || receipt.first_missing > sender->sent) {
        return;
    }
    if (receipt.first_missing > sender->receipt.first_missing) {
        forget_segments(sender, (uint32_t)(receipt.first_missing - sender->receipt.first_missing));
    }
    if (receipt.misses != sender->receipt.misses) {
        sender->careful_until = sender->sent + CAREFUL_SEGMENTS;
    }
    sender->receipt = receipt;
}

// A packet as it is gathered. It has one new segment at most, so that a client can tell a miss from `sent`.
typedef struct parcel {
    tdi_sender *sender;
    tdi_writer *packet;
    td_sink sink;
    uint64_t now;
    uint64_t chosen; // A bit for each of the sender's segments.
    size_t size;
    bool has_new;
} parcel;

static bool post(parcel *p, td_bytes loose) {
    tdi_sender *sender = p->sender;
    uint32_t count = on_their_way(sender) + p->has_new;
    tdi_writer_clear(p->packet);
    tdi_put_u8(p->packet, sender->opening ? TDI_OPENING : TDI_PACKET);
    if (sender->opening) {
        tdi_put_varint(p->packet, sender->opening);
    }
    tdi_put_varint(p->packet, sender->sent + p->has_new);
    TDI_EACH_BIT(i, p->chosen) {
        const tdi_segment *segment = &sender->segments.items[i];
        tdi_put_varint(p->packet, (count - i) << 1 | segment->continues);
        tdi_put_bytes(p->packet, (td_bytes){sender->bytes.data + segment->offset, segment->size});
    }
    tdi_put_u8(p->packet, 0);
    tdi_put(p->packet, loose.data, loose.size);
    if (p->packet->failed || !p->sink.write(p->sink.context, tdi_written(p->packet))) {
        return false;
    }
    TDI_EACH_BIT(i, p->chosen) {
        tdi_segment *segment = &sender->segments.items[i];
        segment->repeat_at = p->now + (segment->size > TDI_SMALL_SEGMENT ? REPEAT_STEPS : 1);
    }
    sender->sent += p->has_new;
    sender->bytes_out += p->packet->size;
    p->chosen = p->size = 0;
    p->has_new = false;
    return true;
}

static bool add_segment(parcel *p, uint32_t i, bool is_new) {
    size_t size = p->sender->segments.items[i].size;
    if (p->chosen && (p->has_new || p->size + size > TDI_SEGMENT_SIZE) && !post(p, (td_bytes){0})) {
        return false;
    }
    p->chosen |= (uint64_t)1 << i;
    p->size += size + SEGMENT_HEAD;
    p->has_new = is_new;
    return true;
}

bool tdi_sender_send(tdi_sender *sender, uint64_t now, td_bytes loose, tdi_writer *packet, td_sink sink) {
    parcel p = {.sender = sender, .packet = packet, .sink = sink, .now = now};
    uint32_t old = on_their_way(sender), end = old + NEW_PER_SEND;
    end = end < sender->segments.count ? end : sender->segments.count;
    end = end < TDI_CHANNEL_WINDOW ? end : TDI_CHANNEL_WINDOW;
    size_t repeated = 0;
    for (uint32_t i = sender->sent < sender->careful_until ? 0 : old; i < end; i++) {
        const tdi_segment *segment = &sender->segments.items[i];
        if (i < old &&
            (sender->receipt.later >> i & 1 || now < segment->repeat_at || repeated >= REPEATED_PER_SEND)) {
            continue;
        }
        repeated += segment->size;
        if (!add_segment(&p, i, i >= old)) {
            return false;
        }
    }
    if (end < sender->segments.count) {
        post(&p, (td_bytes){0});
        return false;
    }
    return (!loose.size || p.size + loose.size <= TDI_SEGMENT_SIZE || post(&p, (td_bytes){0})) &&
           post(&p, loose);
}

void tdi_sender_free(tdi_sender *sender) {
    TDI_FREE_ARRAY(sender->bytes.allocator, &sender->segments);
    tdi_writer_free(&sender->bytes);
    *sender = (tdi_sender){.bytes = sender->bytes};
}

// ---- The client's end

static void keep_segment(tdi_receiver *receiver, uint64_t number, bool continues, td_bytes bytes) {
    uint64_t ahead = number - receiver->receipt.first_missing;
    if (ahead >= TDI_CHANNEL_WINDOW || receiver->receipt.later >> ahead & 1) {
        return;
    }
    uint32_t place = number % TDI_CHANNEL_WINDOW;
    tdi_writer *kept = &receiver->early[place];
    kept->allocator = receiver->message.allocator;
    tdi_writer_clear(kept);
    tdi_put(kept, bytes.data, bytes.size);
    receiver->receipt.later |= (uint64_t)!kept->failed << ahead;
    receiver->continuing = (receiver->continuing & ~((uint64_t)1 << place)) | (uint64_t)continues << place;
}

void tdi_receiver_take(tdi_receiver *receiver, tdi_cursor *packet) {
    tdi_receipt *receipt = &receiver->receipt;
    uint64_t sent = tdi_take_varint(packet);
    for (uint64_t head; (head = tdi_take_varint(packet));) {
        td_bytes bytes = tdi_take_bytes(packet);
        if (packet->failed || head < 2 || head >> 1 > sent) {
            tdi_cursor_fail(packet);
            return;
        }
        keep_segment(receiver, sent - (head >> 1), head & 1, bytes);
    }
    receipt->misses +=
        sent > receipt->first_missing && (sent > receipt->first_missing + 1 || !(receipt->later & 1));
    receiver->loose = (td_bytes){packet->at, packet->left};
    receiver->loose_after = sent;
}

bool tdi_receiver_next(tdi_receiver *receiver, uint8_t *kind, tdi_cursor *message) {
    tdi_receipt *receipt = &receiver->receipt;
    if (receiver->is_delivered) {
        tdi_writer_recycle(&receiver->message);
        receiver->is_delivered = false;
    }
    while (receipt->later & 1) {
        uint32_t place = receipt->first_missing++ % TDI_CHANNEL_WINDOW;
        receipt->later >>= 1;
        tdi_put(&receiver->message, receiver->early[place].data, receiver->early[place].size);
        bool is_held = !receiver->message.failed && receiver->message.size <= TDI_MAX_BULK;
        if (is_held && receiver->continuing >> place & 1) {
            tdi_writer_free(&receiver->early[place]);
            continue;
        }
        *message = tdi_cursor_over(is_held ? tdi_written(&receiver->message) : (td_bytes){0});
        *kind = tdi_take_u8(message);
        receiver->is_delivered = true;
        return true;
    }
    *kind = TDI_UPDATE;
    *message = tdi_cursor_over(receiver->loose);
    receiver->loose = (td_bytes){0};
    return message->left && receiver->loose_after == receipt->first_missing;
}

void tdi_receiver_free(tdi_receiver *receiver) {
    for (uint32_t i = 0; i < TDI_CHANNEL_WINDOW; i++) {
        tdi_writer_free(&receiver->early[i]);
    }
    tdi_writer_free(&receiver->message);
    *receiver = (tdi_receiver){.message = receiver->message};
}
