#include "fuzz/fairground.h"

#include <stdio.h>
#include <stdlib.h>
#include <tandem/plugins/abilities.h>
#include <tandem/plugins/behaviours.h>
#include <tandem/plugins/coop.h>
#include <tandem/plugins/day_clock.h>
#include <tandem/plugins/inventory.h>
#include <tandem/plugins/npcs.h>
#include <tandem/plugins/rounds.h>
#include <tandem/tandem.h>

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

TD_TRAIT(Row, "rowProps", TD_U32(count, 1, TD_RANGE(0, 10, 1)));
TD_TRAIT(Booth, "boothProps", TD_VEC3(size, 1, 1, 1), TD_BOOL(flipX, false), TD_I32(count, 0, TD_RANGE(0, 10, 1)),
         TD_COLOR(tint, 0), TD_QUAT(turn), TD_U64(takings, 0), TD_LIST(td_string, words, 4), TD_LIST(td_vec3, points, 3));

TD_RECORD(Keepsake, TD_STRING(name, ""), TD_U8(count, 1), TD_F32(worth, 0), TD_REF(giver));
TD_TRAIT(Pockets, "pockets", TD_SAVED, TD_OWNER_ONLY, TD_U32(tickets, 0), TD_I64(debt, 0), TD_F64(luck, 0),
         TD_ENUM(Hue, hue, HUE_RED), TD_BOOL(isTitled, false), TD_VEC3(home, 0, 0, 0), TD_QUAT(facing),
         TD_COLOR(tint, 0), TD_ARRAY(int16_t, best, 2), TD_LIST(Keepsake, keepsakes, 3));
TD_RECORD(OldTitle, TD_STRING(title, ""));
TD_RECORD(NewTitle, TD_BOOL(isTitled, false));
// clang-format on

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
    td_entity bell = td_find_place(world, "bell");
    if (!td_is_none(bell) && !TD_HAS(world, bell, Bell)) {
        TD_ADD(world, bell, Bell);
        TD_SET(world, bell, td_authority, .mode = TD_AUTHORITY_SHARED);
    }
    if (step->number % 5 == 0) {
        td_destroy(world, TD_GET(world, TD_ROOT, Stall).prizes.items[0].giver);
        td_entity giver = td_spawn(world);
        TD_SET(world, giver, td_transform, .position = {(float)(step->number % 20), 0, 0});
        TD_SET(world, TD_ROOT, Stall, .hue = step->number % 2, .takings = (double)step->number,
               .odds = {0.5f, 0}, .prizes = {1, {{"bear", giver, 2}}});
    }
    if (step->number == 14) {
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
        TD_EMIT(step, TD_TO_ROOM, td_bag_order, .verb = TD_BAG_USE, .item = "potion");
        TD_PROPOSE(step, player, bell, Bell, .rings = TD_GET(world, bell, Bell).rings + 1, .by = "me");
    }
}

static void note_title(const void *before, void *after) {
    ((NewTitle *)after)->isTitled = *((const OldTitle *)before)->title;
}

TD_PLUGIN(stalls_plugin, b, .name = "stalls", .description = "Uses each part of the wire.") {
    const td_trait *traits[] = {TD_TRAIT_OF(Stall), TD_TRAIT_OF(Badge), TD_TRAIT_OF(Bell), TD_TRAIT_OF(Darts),
                                TD_TRAIT_OF(Shout), TD_TRAIT_OF(Echo),  TD_TRAIT_OF(Flash)};
    for (size_t i = 0; i < TDI_COUNT(traits); i++) {
        td_list_trait(b, traits[i]);
    }
    TD_MIGRATION(b, Pockets, 2, .rename = "stubs", .to = "tickets");
    TD_MIGRATION(b, Pockets, 3, .was_named = "purse");
    TD_MIGRATION(b, Pockets, 3, .rename = "keepsakes.amount", .to = "count");
    TD_MIGRATION(b, Pockets, 4, .before = TD_TRAIT_OF(OldTitle), .after = TD_TRAIT_OF(NewTitle),
                 .convert = note_title);
    TD_SYSTEM(b, TD_RULES, runStalls);
    TD_SYSTEM(b, TD_RULES, throwDarts, .side = TD_BOTH);
    TD_SYSTEM(b, TD_RULES, polishBadges, .side = TD_BOTH);
    TD_SYSTEM(b, TD_RULES, showOff, .side = TD_CLIENT);
}

static void fair(td_scene *s) {
    Fair given = TD_GIVEN(s, Fair);
    TD_ENTITY(s, .key = "bell") {
    }
    // Players take the spawns in turn. In the market, a client moves the first and the room the second.
    if (!given.hasMarket || given.movedBy == TD_MOVED_BY_CLIENT) {
        TD_ENTITY(s, .key = "start") {
            TD_USE(s, td_character_spawn, .movedBy = given.movedBy);
        }
    }
    td_replicas(s);
    if (given.hasMarket) {
        TD_ENTITY(s, .key = "market") {
            TD_INCLUDE(s, "market");
        }
        return;
    }
    TD_ENTITY(s, .position = {0, -0.5f, 0}, .collider = TD_COLLIDER(.size = {40, 1, 40})) {
    }
    TD_ENTITY(s, .key = "ball", .position = {0, 0.5f, -1.1f},
              .collider = TD_COLLIDER(.shape = TD_COLLIDER_SPHERE, .kind = TD_DYNAMIC)) {
        TD_USE(s, td_lendable);
    }
    TD_ENTITY(s, .key = "lift", .collider = TD_COLLIDER(.kind = TD_KINEMATIC, .size = {2, 0.1f, 1})) {
        TD_USE(s, td_track_mover, .points = TD_ITEMS(td_vec3, {0, -0.04f, 0}, {0, 2, 0}), .speed = 0.3f);
    }
}

static void row(td_scene *s) {
    for (uint32_t i = 0; i < TD_GIVEN(s, Row).count; i++) {
        TD_ENTITY(s, .position = {(float)i, 0, 4}) {
        }
    }
}

static void booth(td_scene *s) {
    Booth given = TD_GIVEN(s, Booth);
    TD_ENTITY(s, .collider = TD_COLLIDER(.size = given.size)) {
        TD_USE(s, td_material, .color = given.tint);
        TD_ENTITY(s, .key = "sign", .rotation = given.turn,
                  .position = given.points.count ? given.points.items[0] : td_v3(0, 1, 0)) {
            TD_USE(s, td_label, .text = given.words.count ? given.words.items[0] : "");
        }
    }
}

static void entrance(td_scene *s) {
    TD_ENTITY(s) {
        TD_USE(s, td_character_spawn);
    }
}

void list_fairground(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_rewind_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, td_behaviours_plugin);
    TD_USE_PLUGIN(b, td_coop_plugin);
    TD_USE_PLUGIN(b, td_machines_plugin);
    TD_USE_PLUGIN(b, td_rounds_plugin);
    TD_USE_PLUGIN(b, td_npcs_plugin);
    TD_USE_PLUGIN(b, td_day_clock_plugin);
    TD_USE_PLUGIN(b, td_stats_plugin);
    TD_USE_PLUGIN(b, td_cooldowns_plugin);
    TD_USE_PLUGIN(b, td_resources_plugin);
    TD_USE_PLUGIN(b, td_inventory_plugin);
    TD_USE_PLUGIN(b, td_weapons_plugin);
    TD_USE_PLUGIN(b, td_abilities_plugin);
    TD_USE_PLUGIN(b, stalls_plugin);
    TD_SCENE(b, fair, .props = TD_TRAIT_OF(Fair));
    TD_SCENE(b, row, .props = TD_TRAIT_OF(Row));
    TD_PREFAB(b, booth, .props = TD_TRAIT_OF(Booth));
    TD_PREFAB(b, entrance);
}

void require_that(bool ok, const char *message) {
    if (!ok) {
        (void)fprintf(stderr, "%s\n", message);
        abort();
    }
}

void require(bool ok, const td_error *error) {
    require_that(ok, error->message);
}

const td_game *fairground_game(void) {
    static td_game *game;
    td_error error;
    require(game || (game = td_game_create(TD_GAME_DEF(list_fairground), &error)), &error);
    return game;
}

td_input honest_input(int64_t tick) {
    return (td_input){.moveZ = -1, .interact = tick % 8 == 2, .action = tick % 8 > 2, .jump = tick % 16 == 4};
}
