// What the stream saves by sharing and by following on from the frame before, by its own counts; and that the
// short cuts change no byte.
#include "support/stream.h"

#include "net/host_state.h"
#include "support/play.h"

#include <tandem/tandem.h>

enum {
    SIDE = 40,
    COUNT = SIDE * SIDE,
    MOVER_EVERY = 100,
    MOVERS = COUNT / MOVER_EVERY,
    FRAMES = 10,
    SPACING = 2
};

typedef struct work {
    uint64_t roundings, encodings, planned_blocks, filings, judgements, packets;
} work;

static td_entity grid[COUNT];
static uint64_t packets;

static td_verdict leave_to_the_radius(const td_sighting *s) {
    (void)s;
    return TD_AS_USUAL;
}

TD_PLUGIN(idle_rule_plugin, b, .name = "idle-rule", .description = "Has every view found afresh.") {
    TD_INTEREST_RULE(b, Plan, leave_to_the_radius);
}

static void list_with_rule(td_builder *b) {
    stream_list_parts(b);
    TD_USE_PLUGIN(b, idle_rule_plugin);
}

static void shift(stream *s, td_entity entity, float x, float z) {
    td_vec3 position = TD_GET(s->room, entity, td_transform).position;
    TD_SET(s->room, entity, td_transform, .position = td_v3_add(position, td_v3(x, 0, z)));
}

static td_entity seat_of(stream *s, int link) {
    return td_seat(s->room, tdi_peer_player(s->links[link].peer));
}

static bool count_packet(void *line, td_bytes packet) {
    packets++;
    return tdi_line_sink(line).write(line, packet);
}

// Each player looks out from a mover in the middle.
static stream *open_grid(int players, float radius) {
    stream *s = stream_open(PERFECT_LINE, 1, NULL);
    s->host->source.settings.interest_radius = radius;
    for (int i = 0; i < COUNT; i++) {
        int column = (i + SIDE / 2) % SIDE, row = i / SIDE;
        grid[i] = td_spawn(s->room);
        TD_SET(s->room, grid[i], td_transform, .position = {column * SPACING, 0, row * SPACING});
    }
    for (int i = 0; i < players; i++) {
        stream_join(s, i);
        s->links[i].peer->send.write = count_packet;
        TD_SET(s->room, seat_of(s, i), td_viewpoint, .focus = grid[COUNT / 2]);
    }
    return s;
}

static work work_so_far(const stream *s) {
    const tdi_source *source = &s->host->source;
    return (work){source->ledger.roundings, source->entries.encodings, source->planned_blocks,
                  source->atlas.filings,    source->atlas.judgements,  packets};
}

// In FRAMES frames in which every `every`th entity moves, after as many to settle. If they `blink`, they
// gain or lose a trait in each, so no entry is steady.
static work work_of_motion(stream *s, int every, bool blink) {
    work before = {0};
    for (int step = 0; step < 2 * FRAMES * TDI_STEPS_PER_FRAME; step++) {
        before = step == FRAMES * TDI_STEPS_PER_FRAME ? work_so_far(s) : before;
        for (int i = 0; i < COUNT; i += every) {
            shift(s, grid[i], 0.05f, 0);
            if (blink && !TD_REMOVE(s->room, grid[i], Marked)) {
                TD_ADD(s->room, grid[i], Marked);
            }
        }
        stream_run(s, 1);
    }
    work after = work_so_far(s);
    return (work){after.roundings - before.roundings,           after.encodings - before.encodings,
                  after.planned_blocks - before.planned_blocks, after.filings - before.filings,
                  after.judgements - before.judgements,         after.packets - before.packets};
}

TEST(clients_that_see_all_share_one_plan_and_one_encoding_and_each_gets_one_packet_a_frame) {
    for (int players = 1; players <= STREAM_LINKS; players += STREAM_LINKS - 1) {
        stream *s = open_grid(players, 0);
        work done = work_of_motion(s, MOVER_EVERY, true);
        assert_int_equal(done.roundings, MOVERS * FRAMES);
        assert_int_equal(done.encodings, MOVERS * FRAMES);
        assert_int_equal(done.planned_blocks, s->host->source.ledger.blocks.count * FRAMES);
        assert_int_equal(done.packets, players * FRAMES);
        assert_int_equal(work_of_motion(s, MOVER_EVERY, false).encodings, 0); // The ledger's drafts serve.
        stream_close(s);
    }
}

TEST(clients_with_a_radius_share_the_encoding_of_each_entity) {
    stream *alone = open_grid(1, 30);
    work of_one = work_of_motion(alone, MOVER_EVERY, true);
    stream_close(alone);
    stream *s = open_grid(STREAM_LINKS, 30);
    work of_all = work_of_motion(s, MOVER_EVERY, true);
    assert_true(of_one.encodings > FRAMES);
    assert_int_equal(of_all.encodings, of_one.encodings);
    assert_int_equal(of_all.packets, STREAM_LINKS * FRAMES);
    stream_close(s);
}

TEST(a_moving_view_costs_its_movers_and_its_edge_and_not_all_that_it_holds) {
    stream *s = open_grid(1, 30);
    work done = work_of_motion(s, MOVER_EVERY, false);
    uint32_t held = td_entity_count(tdi_client_world(s->links[0].client));
    assert_in_range(held, 700, 900);
    assert_int_equal(done.filings, MOVERS * FRAMES);
    assert_in_range(done.judgements, FRAMES, held * FRAMES / 20);
    stream_close(s);
}

TEST(entities_that_have_come_to_rest_soon_cost_nothing) {
    stream *s = open_grid(1, 30);
    assert_int_equal(work_of_motion(s, 2, false).filings, COUNT / 2 * FRAMES);
    stream_run(s, FRAMES * TDI_STEPS_PER_FRAME);
    work before = work_so_far(s);
    stream_run(s, FRAMES * TDI_STEPS_PER_FRAME);
    work after = work_so_far(s);
    assert_int_equal(after.filings, before.filings);
    assert_int_equal(after.judgements, before.judgements);
    assert_in_range(after.planned_blocks - before.planned_blocks, FRAMES,
                    2 * FRAMES); // The root's and the seat's.
    stream_close(s);
}

// ---- The same bytes

enum { POOL = 200 };

static void change_something(stream *s, td_entity *pool) {
    td_world *room = s->room;
    td_entity *place = &pool[td_random_below(room, POOL)], other = pool[td_random_below(room, POOL)];
    td_vec3 anywhere = td_v3(td_random_between(room, -40, 40), td_random_between(room, -2, 2),
                             td_random_between(room, -40, 40));
    uint32_t n = td_random_below(room, STREAM_LINKS);
    const td_props writes[] = {
        TD_PROPS(td_transform, .position = anywhere),
        TD_PROPS(td_interest, .reach = (float)(n * n * n)),
        TD_PROPS(td_interest, .always = n == 0),
        TD_PROPS(Score, .points = (int32_t)n),
        TD_PROPS(td_authority, .mode = n ? TD_AUTHORITY_CLIENT : TD_AUTHORITY_SERVER, .owner = n),
    };
    uint32_t choice = td_random_below(room, 100);
    if (choice < 20) {
        td_destroy(room, *place);
        *place = td_spawn(room);
        td_set(room, *place, writes[0]);
    } else if (choice < 22) {
        TD_SET(room, seat_of(s, (int)n), td_viewpoint, .focus = other);
    } else if (choice < 24 && TD_HAS(room, *place, td_transform) && TD_HAS(room, other, td_transform) &&
               place->index > other.index) {
        td_attach(room, *place, other);
    } else if (choice < 26) {
        s->is_stalled[n] = !s->is_stalled[n];
    } else if (choice < 36) {
        td_remove(room, *place, writes[choice % TDI_COUNT(writes)].trait);
    } else {
        td_set(room, *place, writes[choice % TDI_COUNT(writes)]);
    }
}

// A rule has every view found afresh, and the meter has every entry encoded afresh.
static stream *play_at_random(uint64_t seed, bool is_afresh) {
    stream *s = stream_open_game(is_afresh ? list_with_rule : stream_list_parts,
                                 (td_line){.latency_ms = 30, .loss_percent = seed % 5}, seed, NULL);
    s->host->source.settings.interest_radius = seed % 3 ? 15 : 0;
    s->host->source.settings.bytes_per_second = seed % 4 ? 1 << 20 : 1500;
    assert_true(tdi_host_meter(s->host, is_afresh));
    td_entity pool[POOL];
    for (int i = 0; i < POOL; i++) {
        pool[i] = td_spawn(s->room);
        shift(s, pool[i], td_random_between(s->room, -40, 40), td_random_between(s->room, -40, 40));
    }
    for (int i = 0; i < STREAM_LINKS; i++) {
        stream_join(s, i);
        TD_SET(s->room, seat_of(s, i), td_viewpoint, .focus = pool[i]);
    }
    for (int step = 0; step < 240; step++) {
        change_something(s, pool);
        for (int i = 0; i < POOL / 5; i++) {
            float pace = (step / 20 + i) % 3 ? 0.01f * (float)(i % 7 * (i % 5) + 5) : 0;
            shift(s, pool[i], i % 2 ? pace : -pace, i % 3 ? 0 : pace);
            TD_SET(s->room, pool[i], td_transform,
                   .rotation = td_quat_from_yaw((float)(step * (i % 4)) * pace));
        }
        stream_run(s, 1);
    }
    return s;
}

TEST(each_client_is_sent_the_same_bytes_as_if_nothing_were_shared_or_kept_between_frames) {
    for (uint64_t seed = 1; seed <= setting_of("TANDEM_SEEDS", 12); seed++) {
        stream *quick = play_at_random(seed, false), *afresh = play_at_random(seed, true);
        assert_memory_equal(quick->digests, afresh->digests, sizeof quick->digests);
        stream_close(quick);
        stream_close(afresh);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            clients_that_see_all_share_one_plan_and_one_encoding_and_each_gets_one_packet_a_frame),
        cmocka_unit_test(clients_with_a_radius_share_the_encoding_of_each_entity),
        cmocka_unit_test(a_moving_view_costs_its_movers_and_its_edge_and_not_all_that_it_holds),
        cmocka_unit_test(entities_that_have_come_to_rest_soon_cost_nothing),
        cmocka_unit_test(each_client_is_sent_the_same_bytes_as_if_nothing_were_shared_or_kept_between_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
