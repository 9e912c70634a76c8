#include "fuzz/fairground.h"

#include <stdio.h>
#include <stdlib.h>
#include <tandem/plugins/behaviours.h>
#include <tandem/plugins/characters.h>
#include <tandem/tandem.h>

#define RECORDED_TICKS 36

// clang-format off
TD_ENUM_TYPE(Hue, TD_CHOICE(HUE_RED, "red"), TD_CHOICE(HUE_BLUE, "blue"));
TD_RECORD(Prize, TD_STRING(name, ""), TD_REF(giver), TD_F32(worth, 0, TD_PRECISION(0.5)));
TD_TRAIT(Stall, "stall", TD_ENUM(Hue, hue, HUE_RED), TD_I8(tiny, 0), TD_F64(takings, 0, TD_PRECISION(0.01)),
         TD_COLOR(tint, 0), TD_ARRAY(float, odds, 2), TD_LIST(Prize, prizes, 3));
TD_TRAIT(Badge, "badge", TD_STRING(motto, "", TD_CLIENT_WRITABLE), TD_REF(favourite, TD_CLIENT_WRITABLE),
         TD_F32(size, 1, TD_RANGE(0, 9, 1), TD_CLIENT_WRITABLE), TD_U32(rank, 0));
TD_TRAIT(Bell, "bell", TD_U32(rings, 0, TD_CLIENT_WRITABLE), TD_STRING(by, "", TD_CLIENT_WRITABLE));
TD_TRAIT(Darts, "darts", TD_PREDICTED, TD_OWNER_ONLY, TD_I64(readyAt, 0), TD_LIST(int32_t, scores, 2));
TD_EVENT(Shout, "shout", TD_FROM_CLIENTS, TD_STRING(words, ""), TD_REF(at), TD_ENUM(Hue, hue, HUE_RED));
TD_EVENT(Echo, "echo", TD_STRING(words, ""), TD_REF(at), TD_ENUM(Hue, hue, HUE_RED));
TD_EVENT(Flash, "flash", TD_UNRELIABLE, TD_VEC3(at, 0, 0, 0));
// clang-format on

static const td_allocator heap;
static td_mover mover;

static void runStalls(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_HAVING(td_character), TD_WITHOUT(Darts)) {
        TD_ADD(world, it.entity, Darts);
        TD_ADD(world, it.entity, Badge);
    }
    TD_EACH_EVENT(step, it, Shout, shout) {
        TD_EMIT(step, TD_TO_ALL, Echo, .words = shout->words, .at = shout->at, .hue = shout->hue);
        TD_EMIT(step, TD_TO_ALL, Flash, .at = {1, 2, 3});
    }
    if (step->number % 5 == 0) {
        td_destroy(world, TD_GET(world, TD_ROOT, Stall).prizes.items[0].giver);
        td_entity giver = td_spawn(world);
        TD_SET(world, giver, td_transform, .position = {(float)(step->number % 20), 0, 0});
        TD_SET(world, TD_ROOT, Stall, .hue = step->number % 2, .takings = (double)step->number,
               .odds = {0.5f, 0}, .prizes = {1, {{"bear", giver, 2}}});
    }
    if (step->number == 20) {
        td_entity second = TD_GET(world, td_seat(world, 2), td_player).body;
        td_push_character(step->referee, second, td_v3(1, 0, 0));
        TD_SET(world, second, Badge, .size = 3);
    }
}

static void throwDarts(const td_step *step) {
    td_world *world = step->world;
    TD_UPDATE_EACH(world, it, TD_WITH(Darts, darts)) {
        if (td_predicts(world, it.entity) && darts->readyAt <= step->number &&
            TD_INPUT_OF(world, it.entity, td_input).action) {
            *darts = (Darts){step->number + 10, {1, {(int32_t)(step->number % 7)}}};
            TD_ADD(world, td_spawn_predicted(step, td_owner(world, it.entity)), td_transform);
        }
    }
}

static void polishBadges(const td_step *step) {
    TD_UPDATE_EACH(step->world, it, TD_WITH(Badge, badge)) {
        if (td_simulates(step->world, it.entity)) {
            badge->motto = step->number / 8 % 2 ? "onward" : "upward";
            badge->favourite = td_find_place(step->world, "bell");
        }
    }
}

static void showOff(const td_step *step) {
    td_world *world = step->world;
    uint32_t player = td_local_player(world);
    td_entity bell = td_find_place(world, "bell");
    if (step->number % 8 == 0) {
        TD_EMIT(step, TD_TO_ROOM, Shout, .words = "roll up", .at = bell, .hue = HUE_BLUE);
        TD_PROPOSE(step, player, bell, Bell, .rings = TD_GET(world, bell, Bell).rings + 1, .by = "me");
    }
}

TD_PLUGIN(stalls_plugin, b, .name = "stalls", .description = "Uses each part of the wire.") {
    const td_trait *traits[] = {TD_TRAIT_OF(Stall), TD_TRAIT_OF(Badge), TD_TRAIT_OF(Bell), TD_TRAIT_OF(Darts),
                                TD_TRAIT_OF(Shout), TD_TRAIT_OF(Echo),  TD_TRAIT_OF(Flash)};
    for (size_t i = 0; i < TDI_COUNT(traits); i++) {
        td_list_trait(b, traits[i]);
    }
    TD_SYSTEM(b, TD_RULES, runStalls);
    TD_SYSTEM(b, TD_RULES, throwDarts, .side = TD_BOTH);
    TD_SYSTEM(b, TD_RULES, polishBadges, .side = TD_BOTH);
    TD_SYSTEM(b, TD_RULES, showOff, .side = TD_CLIENT);
}

static void fair(td_scene *s) {
    TD_ENTITY(s, .position = {0, -0.5f, 0}, .collider = TD_COLLIDER(.size = {40, 1, 40})) {
    }
    TD_ENTITY(s, .key = "start") {
        TD_USE(s, td_character_spawn, .movedBy = mover);
    }
    TD_ENTITY(s, .key = "ball", .position = {0, 0.5f, -1.2f},
              .collider = TD_COLLIDER(.shape = TD_COLLIDER_SPHERE, .kind = TD_DYNAMIC)) {
        TD_USE(s, td_lendable);
    }
    TD_ENTITY(s, .key = "lift", .collider = TD_COLLIDER(.kind = TD_KINEMATIC, .size = {2, 0.1f, 1})) {
        TD_USE(s, td_track_mover, .points = TD_ITEMS(td_vec3, {0, -0.04f, 0}, {0, 2, 0}), .speed = 0.3f);
    }
    TD_ENTITY(s, .key = "bell") {
    }
    td_replicas(s);
}

static void list_fair(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, td_behaviours_plugin);
    TD_USE_PLUGIN(b, td_rewind_plugin);
    TD_USE_PLUGIN(b, stalls_plugin);
    TD_SCENE(b, fair);
}

void require(bool ok, const td_error *error) {
    if (!ok) {
        (void)fprintf(stderr, "%s\n", error->message);
        abort();
    }
}

const td_game *fairground_game(void) {
    static td_game *game;
    td_error error;
    require(game || (game = td_game_create(TD_GAME_DEF(list_fair), &error)), &error);
    return game;
}

void open_fairground(fairground *fair, uint8_t variant) {
    td_error error;
    mover = variant ? TD_MOVED_BY_ROOM : TD_MOVED_BY_CLIENT;
    fair->room = td_world_create(
        TD_WORLD_DEF(.game = fairground_game(), .scene = "fair", .role = TD_ROLE_ROOM), &error);
    require(fair->room, &error);
    td_entity bell = td_find_place(fair->room, "bell");
    TD_ADD(fair->room, bell, Bell);
    TD_SET(fair->room, bell, td_authority, .mode = TD_AUTHORITY_SHARED);
    fair->host = tdi_host_create(
        &TDI_HOST_DEF(.world = fair->room, .max_players = 2, .stream.interest_radius = 12), &error);
    require(fair->host, &error);
    tdi_link_def link = {fair->host, fairground_game(), 1, .allocator = &heap};
    require(tdi_link_open(&fair->bystander, &link, &error), &error);
}

void close_fairground(fairground *fair) {
    tdi_link_close(&fair->bystander);
    tdi_host_destroy(fair->host);
    td_world_destroy(fair->room);
}

void tick_fairground(fairground *fair) {
    td_error error;
    require(tdi_link_step(&fair->bystander, NULL, &error) && tdi_host_before_step(fair->host, &error) &&
                td_world_step(fair->room, &error) && tdi_host_after_step(fair->host, &error),
            &error);
    tdi_link_deliver(&fair->bystander);
    const char *refusal = tdi_client_refusal(fair->bystander.client);
    require(!*refusal || td_fail(&error, TD_BAD_DATA, "the bystander is out: %s", refusal), &error);
}

td_input honest_input(int64_t tick) {
    return (td_input){.moveZ = -1, .jump = tick > 28, .action = tick % 12 > 8};
}

// Copies what is on the line to the script, which has got as far as the tick `written`.
static void tap(tdi_writer *script, const tdi_line *line, int64_t tick, int64_t *written) {
    for (uint32_t i = 0; i < line->parcels.count; i++) {
        put_cue(script, (cue){(uint8_t)(tick - *written), tdi_written(&line->parcels.items[i].message)});
        *written = tick;
    }
}

void record_a_player(tdi_writer *script, uint8_t variant, bool to_room) {
    td_error error;
    fairground fair;
    tdi_link link;
    open_fairground(&fair, variant);
    require(
        tdi_link_open(&link, &(tdi_link_def){fair.host, fairground_game(), 2, .allocator = &heap}, &error),
        &error);
    int64_t written = 0;
    for (int64_t tick = 0; tick < RECORDED_TICKS; tick++) {
        td_input input = honest_input(tick);
        require(tdi_client_step(link.client, &input, &error), &error);
        if (to_room) {
            tap(script, &link.up, tick, &written);
        }
        tdi_link_reach_host(&link);
        tick_fairground(&fair);
        if (!to_room) {
            tap(script, &link.down, tick + 1, &written);
        }
        tdi_link_deliver(&link);
    }
    // A recording in which the player never got going would leave the fuzzers nothing to find.
    td_entity body = TD_GET(fair.room, td_seat(fair.room, 2), td_player).body;
    require(TD_GET(fair.room, body, td_transform).position.z < -1 && TD_GET(fair.room, body, Darts).readyAt,
            &(td_error){.message = "the honest player has not played"});
    tdi_link_close(&link);
    close_fairground(&fair);
}
