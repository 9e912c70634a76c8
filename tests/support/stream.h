// A room with clients on the virtual network, and a game with one trait of each kind that the stream meets.
#pragma once

#include "net/link.h"
#include "support/wide_traits.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <tandem/scene.h>
#include <tandem/view.h>

// clang-format off
TD_ENUM_TYPE(Mood, TD_CHOICE(MOOD_CALM, "calm"), TD_CHOICE(MOOD_WARY, "wary"), TD_CHOICE(MOOD_WILD, "wild"));
TD_RECORD(Stop, TD_VEC3(at, 0, 0, 0, TD_PRECISION(0.25)), TD_STRING(sign, ""), TD_REF(keeper));

TD_TRAIT(Score, "score", TD_I32(points, 7), TD_U64(total, 0));
TD_TRAIT(Medley, "medley",
         TD_BOOL(on, true), TD_I8(tiny, -1), TD_I64(huge, 0), TD_U16(count, 0), TD_F32(exact, 0.1f),
         TD_F32(coarse, 0, TD_PRECISION(0.01)), TD_F64(fine, 0), TD_F64(rough, 0, TD_PRECISION(0.5)),
         TD_ENUM(Mood, mood, MOOD_WARY), TD_COLOR(tint, 0x102030), TD_STRING(text, "hello"), TD_REF(target),
         TD_ARRAY(float, weights, 3, TD_PRECISION(0.125)), TD_ARRAY(td_string, names, 2),
         TD_LIST(Stop, route, 4));
TD_TAG(Marked, "marked");
TD_TRAIT(Purse, "purse", TD_OWNER_ONLY, TD_U32(coins, 0), TD_STRING(note, ""));
TD_TRAIT(Plan, "plan", TD_SERVER_ONLY, TD_U32(goal, 0));
TD_TRAIT(Glint, "glint", TD_LOCAL, TD_U32(phase, 0));
TD_TRAIT(Unnamed, NULL, TD_U32(value, 0));
TD_TRAIT(Stance, "stance", TD_U32(height, 0, TD_RANGE(0, 10, 1), TD_CLIENT_WRITABLE), TD_U32(rank, 0));

// Each step, the room emits these orders' events and a client sends its own; both then remove the order.
TD_EVENT(Chime, "chime", TD_U32(serial, 0), TD_STRING(words, ""));
TD_EVENT(Spark, "spark", TD_UNRELIABLE, TD_U32(serial, 0));
TD_EVENT(Wish, "wish", TD_FROM_CLIENTS, TD_U32(serial, 0), TD_STRING(words, ""));
TD_TRAIT(Order, "order", TD_LOCAL, TD_U32(to, TD_TO_ALL), TD_U32(serial, 0), TD_BOOL(isSpark, false),
         TD_STRING(words, ""));

// On TD_ROOT of each world: the events that its systems have met. The room sets Score.total to the serial of
// each that it emits, so `early` counts those that came ahead of their state.
TD_TRAIT(Heard, "heard", TD_LOCAL, TD_LIST(uint32_t, serials, 1024), TD_U32(early, 0), TD_U32(sender, 0),
         TD_U32(jumps, 0), TD_BOOL(wasJumping, false));
// clang-format on

#define STREAM_LINKS 4

typedef struct stream {
    td_game *game;
    td_world *room;
    tdi_host *host;
    td_line quality; // Of the links that join from now on.
    uint64_t seed;
    uint32_t joins;
    tdi_link links[STREAM_LINKS];
    td_input inputs[STREAM_LINKS];
    bool is_stalled[STREAM_LINKS];  // Its client does not step, as in a hidden tab.
    uint64_t digests[STREAM_LINKS]; // Of every message that has reached it, and when.

    // Whether it is right that a link does or does not hold an entity. If NULL, each must hold them all.
    bool (*may_hold)(struct stream *s, int link, td_entity entity, bool is_held);
} stream;

extern const td_line PERFECT_LINE, SLOW_LINE, BAD_LINE;

// Lists the traits above, and systems that act on an Order, fill Heard, and move what a player controls by
// moveX metres a step.
void stream_list_parts(td_builder *b);

// `def` may be NULL. It gives the room's recording and allocator.
stream *stream_open(td_line quality, uint64_t seed, const td_world_def *def);
stream *stream_open_game(void (*build)(td_builder *), td_line quality, uint64_t seed,
                         const td_world_def *def);
void stream_close(stream *s);

// Connects a client of `game`, or of the room's if that is NULL.
void stream_connect(stream *s, int link, const td_game *game);

// Connects a client, runs until it plays, and returns its world.
td_world *stream_join(stream *s, int link);

void stream_run(stream *s, int ticks);

// Runs long enough for everything to arrive on any of the lines above.
void stream_settle(stream *s);

// Spawns an entity with a transform, which the link's player controls and holds.
td_entity stream_give_body(stream *s, int link);

// Why the link's world is not exactly what its player may see of the room, or "" if it is.
const char *stream_mismatch(stream *s, int link);

#define assert_mirrors(s, link) assert_string_equal(stream_mismatch(s, link), "")
