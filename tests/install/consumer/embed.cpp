// Prints what embed.c does, and on the way uses the macros that docs/install.md promises to C++.
#include "pile.h"

#include <tandem/testing.h>

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>

static td_error error;

#define REQUIRE(condition)                                           \
    if (!(condition)) {                                              \
        std::fprintf(stderr, "%s: %s\n", #condition, error.message); \
        std::exit(1);                                                \
    }

static void read_and_write(td_world *world, td_entity mine) {
    Tally tally = TD_GET(world, mine, Tally);
    REQUIRE(tally.steps == 5 + STEPS && std::string(tally.note) == "mine");

    td_reader *reader = td_reader_create(world);
    td_entity other = td_spawn(world);
    REQUIRE(TD_PUT(world, other, Tally, tally) && TD_ADD(world, other, Ball) &&
            TD_REMOVE(world, other, Ball));
    TD_UPDATE_EACH(world, it, TD_WITH(Tally, each), TD_WITHOUT(Ball)) {
        each->steps = 7;
    }
    uint32_t sum = 0;
    td_reader_look(reader);
    TD_READ_EACH(world, it, TD_WITH(Tally, each), TD_CHANGED(Tally), TD_SINCE(reader)) {
        sum += each->steps;
    }
    REQUIRE(sum == 14);

    uint32_t fallen = 0;
    TD_EACH_CHUNK(world, it, TD_HAVING(Ball), TD_HAVING(td_transform)) {
        const td_vec3 *positions = TD_CONST_COLUMN(it, td_transform, position);
        for (uint32_t i = 0; i < it.count; i++) {
            fallen += positions[i].y < 2.9f;
        }
    }
    REQUIRE(fallen == BALLS);
    REQUIRE(TD_HAS(world, td_nearest(world, {0, 0, 0}, TD_SEARCH(.having = TD_TRAIT_OF(Ball))).entity, Ball));

    REQUIRE(td_is_none(
        td_cast_ray(world, {0, 9, 0}, {0, -1, 0}, 20, TD_BODY_FILTER(.layers = TD_LAYERS("none"))).entity));
    td_entity found[BALLS];
    REQUIRE(td_overlap(world, TD_VOLUME(.extent = {50, 50, 50}), TD_BODY_FILTER(.kinds = TD_FIND_DYNAMIC),
                       found, BALLS) == BALLS);
}

// ---- A game that is all C++, which lists its parts through the functions behind the macros

TD_ENUM_TYPE(Mood, TD_CHOICE(CALM, "calm"), TD_CHOICE(LOUD, "loud"));
TD_TRAIT(Bell, "bell", TD_ENUM(Mood, mood, CALM), TD_U32(rings, 0), TD_LIST(float, pitches, 4));
TD_EVENT(Rung, "rung", TD_U32(times, 1));

static void ring(const td_step *step) {
    TD_EMIT(step, TD_TO_ROOM, Rung, .times = 2);
    TD_EACH_EVENT(step, it, Rung, rung) {
        TD_SET(step->world, TD_ROOT, Bell, .mood = LOUD,
               .rings = TD_GET(step->world, TD_ROOT, Bell).rings + rung->times);
    }
}

static void list_bells(td_builder *b) {
    TD_LIST_TRAIT(b, Bell);
    TD_LIST_TRAIT(b, Rung);
    td_system_def system = {.size = sizeof system, .phase = TD_RULES, .run = ring, .name = "ring"};
    td_list_system(b, &system);
}

static void list_game(td_builder *b) {
    static const td_plugin bells = {
        .size = sizeof bells, .name = "bells", .description = "Rings.", .build = list_bells};
    td_use_plugin(b, &bells, {}, TD_HERE);
}

static void ring_bells() {
    td_game *game = td_game_create(TD_GAME_DEF(list_game), &error);
    REQUIRE(game);
    td_rig *rig = td_rig_create(TD_RIG_DEF(.game = game), &error);
    REQUIRE(rig && TD_RUN_UNTIL(rig, TD_GET(td_rig_world(rig), TD_ROOT, Bell).rings == 6, 10, &error));
    td_rig_destroy(rig);
    td_game_destroy(game);
}

int main() {
    std::unique_ptr<td_game, decltype(&td_game_destroy)> game(td_game_create(td_game_entry(), &error),
                                                              td_game_destroy);
    REQUIRE(game);
    td_world *world = td_world_create(TD_WORLD_DEF(.game = game.get(), .scene = "pile"), &error);
    REQUIRE(world);
    td_entity mine = td_spawn(world);
    TD_SET(world, mine, Tally, .steps = 5, .note = std::string("mine").c_str());
    for (int i = 0; i < STEPS; i++) {
        REQUIRE(td_world_step(world, &error));
    }
    std::printf("%016" PRIx64 "\n", td_world_hash(world));
    read_and_write(world, mine);
    td_world_destroy(world);
    ring_bells();
}
