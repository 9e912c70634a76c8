// A channel by itself, and the numbers that travel on it.
#include "base/hash.h"
#include "net/bits.h"
#include "net/channel.h"
#include "net/line.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <string.h>

static const td_allocator heap;

typedef struct pipe {
    tdi_line line;
    tdi_sender sender;
    tdi_receiver receiver;
    tdi_writer packet;
    uint32_t queued, taken, packets, loose;
    uint64_t payload, random;
    uint32_t refusals_percent;
} pipe;

static size_t size_of(uint32_t serial) {
    uint64_t hash = tdi_hash_u64(serial, 0);
    return 1 + (hash % 16 ? hash >> 8 & 255 : (hash >> 8) % (12 * TDI_SEGMENT_SIZE));
}

static bool carry(void *context, td_bytes packet) {
    pipe *p = context;
    assert_true(packet.size <= TDI_MAX_PACKET);
    p->random = tdi_hash_u64(p->random, 1);
    if (p->random % 100 < p->refusals_percent) {
        return false;
    }
    p->packets++;
    td_sink sink = tdi_line_sink(&p->line);
    return sink.write(sink.context, packet);
}

static void take_what_has_come(pipe *p) {
    for (td_bytes bytes; tdi_line_take(&p->line, &bytes);) {
        tdi_cursor packet = tdi_cursor_over(bytes), message;
        assert_int_equal(tdi_take_u8(&packet), TDI_PACKET);
        tdi_receiver_take(&p->receiver, &packet);
        assert_false(packet.failed);
        for (uint8_t kind; tdi_receiver_next(&p->receiver, &kind, &message);) {
            if (kind == TDI_UPDATE) {
                assert_int_equal(tdi_take_u32(&message), p->taken); // It comes just after what preceded it.
                p->loose++;
                continue;
            }
            assert_int_equal(1 + message.left, size_of(p->taken));
            assert_true(!message.left || message.at[message.left - 1] == (uint8_t)p->taken);
            p->taken++;
        }
    }
}

static void tick(pipe *p, uint32_t messages) {
    static uint8_t message[12 * TDI_SEGMENT_SIZE + 1];
    if (p->queued < messages && !tdi_sender_is_backed_up(&p->sender)) {
        size_t size = size_of(p->queued);
        memset(message, (uint8_t)p->queued++, size);
        message[0] = TDI_RECORD_MESSAGE;
        assert_true(tdi_sender_queue(&p->sender, (td_bytes){message, size}));
        p->payload += size;
    }
    tdi_sender_send(&p->sender, (uint64_t)p->line.now,
                    (td_bytes){(const uint8_t *)&p->queued, sizeof p->queued}, &p->packet,
                    (td_sink){carry, p});
    take_what_has_come(p);
    if (++p->line.now % 5 == 0) {
        tdi_sender_note_receipt(&p->sender, p->receiver.receipt);
    }
}

static pipe carry_messages(td_line quality, uint32_t refusals_percent, uint64_t seed) {
    pipe p = {.line = {.allocator = &heap, .quality = quality, .random = seed},
              .sender.bytes.allocator = &heap,
              .receiver.message.allocator = &heap,
              .packet.allocator = &heap,
              .refusals_percent = refusals_percent};
    while (p.taken < 200 || p.sender.segments.count) {
        tick(&p, 200);
        assert_in_range(p.line.now, 0, 5000);
    }
    pipe result = p;
    tdi_line_free(&p.line);
    tdi_sender_free(&p.sender);
    tdi_receiver_free(&p.receiver);
    tdi_writer_free(&p.packet);
    return result;
}

static void messages_arrive_once_and_in_order_on_any_line(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 8; seed++) {
        td_line line = {
            .latency_ms = 200, .jitter_ms = 20.0 * seed, .loss_percent = 5.0 * seed, .repeat_percent = 20};
        assert_true(carry_messages(line, seed % 2 * 30, seed).receiver.receipt.misses > 0);
    }
}

static void a_line_that_loses_nothing_carries_each_byte_once_however_slow_or_full(void **state) {
    (void)state;
    pipe p = carry_messages((td_line){.latency_ms = 900}, 30, 1);
    assert_int_equal(p.receiver.receipt.misses, 0);
    assert_in_range(p.sender.bytes_out, p.payload, p.payload + 16 * p.packets);
    assert_true(p.loose > 100);
}

static void numbers_come_back_from_either_side_of_each_power_of_two_and_of_each_rung(void **state) {
    (void)state;
    const uint64_t rungs[] = {23, 279, 4375, 135447, 4329751, 4299297047};
    tdi_writer bytes = {.allocator = &heap};
    for (uint32_t i = 0; i < 64 + TDI_COUNT(rungs); i++) {
        uint64_t edge = i < 64 ? (uint64_t)1 << i : rungs[i - 64];
        tdi_writer_clear(&bytes);
        tdi_bit_writer writer = {.bytes = &bytes};
        for (uint64_t k = 0; k < 3; k++) {
            tdi_put_number(&writer, edge - 1 + k);
            tdi_put_integer(&writer, k - 1 - edge);
        }
        tdi_align_writer(&writer);
        tdi_cursor cursor = tdi_cursor_over(tdi_written(&bytes));
        tdi_bit_reader reader = {.bytes = &cursor};
        for (uint64_t k = 0; k < 3; k++) {
            assert_int_equal(tdi_take_number(&reader), edge - 1 + k);
            assert_int_equal(tdi_take_integer(&reader), k - 1 - edge);
        }
        assert_true(!cursor.failed && !cursor.left);
    }
    tdi_writer_free(&bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_arrive_once_and_in_order_on_any_line),
        cmocka_unit_test(a_line_that_loses_nothing_carries_each_byte_once_however_slow_or_full),
        cmocka_unit_test(numbers_come_back_from_either_side_of_each_power_of_two_and_of_each_rung),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
