#include "support/stream.h"

#include "base/hash.h"
#include "step/runtime.h"

#include <stdlib.h>
#include <tandem/query.h>

const td_line PERFECT_LINE = {0};
const td_line SLOW_LINE = {.latency_ms = 200};
const td_line BAD_LINE = {.latency_ms = 100, .jitter_ms = 80, .loss_percent = 20, .repeat_percent = 10};

static const td_allocator heap;

static void note(td_world *world, uint32_t serial, uint32_t sender) {
    Heard heard = TD_GET(world, TD_ROOT, Heard);
    if (heard.serials.count < TDI_COUNT(heard.serials.items)) {
        heard.serials.items[heard.serials.count++] = serial;
    }
    heard.early += !sender && TD_GET(world, TD_ROOT, Score).total < serial;
    heard.sender = sender;
    TD_PUT(world, TD_ROOT, Heard, heard);
}

static void runRoom(const td_step *step) {
    td_world *world = step->world;
    if (TD_HAS(world, TD_ROOT, Order)) {
        Order order = TD_GET(world, TD_ROOT, Order);
        TD_SET(world, TD_ROOT, Score, .total = order.serial);
        if (order.isSpark) {
            TD_EMIT(step, order.to, Spark, .serial = order.serial);
        } else {
            TD_EMIT(step, order.to, Chime, .serial = order.serial, .words = order.words);
        }
        TD_REMOVE(world, TD_ROOT, Order);
    }
    TD_EACH_EVENT(step, it, Wish, wish) {
        note(world, wish->serial, it.sender);
    }
    Heard heard = TD_GET(world, TD_ROOT, Heard);
    bool is_jumping = TD_GET(world, td_seat(world, 1), td_input).jump;
    TD_SET(world, TD_ROOT, Heard, .jumps = heard.jumps + (is_jumping && !heard.wasJumping),
           .wasJumping = is_jumping);
}

static void runClient(const td_step *step) {
    td_world *world = step->world;
    if (TD_HAS(world, TD_ROOT, Order)) {
        Order order = TD_GET(world, TD_ROOT, Order);
        TD_EMIT(step, TD_TO_ROOM, Wish, .serial = order.serial, .words = order.words);
        TD_REMOVE(world, TD_ROOT, Order);
    }
    TD_EACH_EVENT(step, it, Chime, chime) {
        note(world, chime->serial, 0);
    }
    TD_EACH_EVENT(step, it, Spark, spark) {
        note(world, spark->serial, 0);
    }
}

static void moveBodies(const td_step *step) {
    TD_UPDATE_EACH(step->world, it, TD_HAVING(td_control), TD_WITH(td_transform, transform)) {
        if (td_simulates(step->world, it.entity)) {
            transform->position.x += TD_INPUT_OF(step->world, it.entity, td_input).moveX;
        }
    }
}

TD_PLUGIN(stream_plugin, b, .name = "streamed", .description = "What the stream's tests need.") {
    const td_trait *traits[] = {
        TD_TRAIT_OF(Score), TD_TRAIT_OF(Medley), TD_TRAIT_OF(Marked),  TD_TRAIT_OF(Purse),
        TD_TRAIT_OF(Plan),  TD_TRAIT_OF(Glint),  TD_TRAIT_OF(Unnamed), TD_TRAIT_OF(Stance),
        TD_TRAIT_OF(Chime), TD_TRAIT_OF(Spark),  TD_TRAIT_OF(Wish),    TD_TRAIT_OF(Order),
        TD_TRAIT_OF(Heard), TD_TRAIT_OF(Wide64), TD_TRAIT_OF(Wide65),  TD_TRAIT_OF(Wide100)};
    for (size_t i = 0; i < TDI_COUNT(traits); i++) {
        td_list_trait(b, traits[i]);
    }
    TD_SYSTEM(b, TD_MOTION, moveBodies, .side = TD_BOTH);
    TD_SYSTEM(b, TD_RULES, runRoom);
    TD_SYSTEM(b, TD_RULES, runClient, .side = TD_CLIENT);
}

void stream_list_parts(td_builder *b) {
    TD_USE_PLUGIN(b, stream_plugin);
}

static void expect(bool ok, const td_error *error) {
    if (!ok) {
        fail_msg("%s", error->message);
    }
}

stream *stream_open_game(void (*build)(td_builder *), td_line quality, uint64_t seed,
                         const td_world_def *def) {
    stream *s = calloc(1, sizeof *s);
    assert_non_null(s);
    td_error error;
    s->quality = quality;
    s->seed = seed;
    expect((s->game = td_game_create(TD_GAME_DEF(build), &error)), &error);
    td_world_def room = def ? *def : *TD_WORLD_DEF(.seed = seed);
    room.game = s->game;
    room.role = TD_ROLE_ROOM;
    expect((s->room = td_world_create(&room, &error)), &error);
    expect((s->host = tdi_host_create(&TDI_HOST_DEF(.world = s->room, .max_players = STREAM_LINKS), &error)),
           &error);
    return s;
}

stream *stream_open(td_line quality, uint64_t seed, const td_world_def *def) {
    return stream_open_game(stream_list_parts, quality, seed, def);
}

void stream_close(stream *s) {
    for (int i = 0; i < STREAM_LINKS; i++) {
        tdi_link_close(&s->links[i]);
    }
    tdi_host_destroy(s->host);
    td_world_destroy(s->room);
    td_game_destroy(s->game);
    free(s);
}

void stream_connect(stream *s, int link, const td_game *game) {
    td_error error;
    tdi_link_def def = {.host = s->host,
                        .game = game ? game : s->game,
                        .quality = s->quality,
                        .seed = s->seed * 1000 + s->joins++,
                        .allocator = &heap};
    expect(tdi_link_open(&s->links[link], &def, &error), &error);
    s->inputs[link] = TD_DEFAULTS(td_input);
    s->is_stalled[link] = false;
}

td_world *stream_join(stream *s, int link) {
    stream_connect(s, link, NULL);
    for (int ticks = 0; !tdi_peer_is_playing(s->links[link].peer); ticks++) {
        assert_string_equal(tdi_client_refusal(s->links[link].client), "");
        assert_in_range(ticks, 0, 3600);
        stream_run(s, 1);
    }
    return tdi_client_world(s->links[link].client);
}

static void deliver(stream *s, int i) {
    tdi_link *link = &s->links[i];
    for (td_bytes message; tdi_line_take(&link->down, &message);) {
        s->digests[i] = tdi_hash(message.data, message.size, s->digests[i] + (uint64_t)link->down.now);
        tdi_client_receive(link->client, message);
    }
    tdi_link_pass_time(link);
}

void stream_run(stream *s, int ticks) {
    td_error error;
    for (; ticks > 0; ticks--) {
        for (int i = 0; i < STREAM_LINKS; i++) {
            if (s->links[i].peer && !s->is_stalled[i]) {
                expect(tdi_link_step(&s->links[i], &s->inputs[i], &error), &error);
            }
        }
        expect(tdi_host_before_step(s->host, &error) && td_world_step(s->room, &error) &&
                   tdi_host_after_step(s->host, &error),
               &error);
        for (int i = 0; i < STREAM_LINKS; i++) {
            if (s->links[i].peer) {
                deliver(s, i);
            }
        }
    }
}

void stream_settle(stream *s) {
    stream_run(s, 4 * TD_STEPS_PER_SECOND);
}

td_entity stream_give_body(stream *s, int link) {
    uint32_t player = tdi_peer_player(s->links[link].peer);
    td_entity body = td_spawn(s->room);
    TD_ADD(s->room, body, td_transform);
    TD_SET(s->room, body, td_authority, .mode = TD_AUTHORITY_CLIENT, .owner = player);
    assert_true(td_give_control(&tdi_runtime_of(s->room)->referee, player, body));
    return body;
}
