// What each verb does, and what it refuses besides other mods' entities. The puppet's numbers are in
// thousandths.
#include "mods/theatre.h"

#include "scene/stage.h"
#include "step/runtime.h"

TEST(spawn_makes_an_archetype_with_its_children_where_it_is_told) {
    uint32_t before = td_entity_count(the.world);
    must(SPAWNER, "SPAWN 1 declarer:thing 2000 1500");
    td_entity thing = spawned(SPAWNER, "thing");
    assert_int_equal(td_entity_count(the.world), before + 3);
    assert_string_equal(TD_GET(the.world, thing, tdi_modded).declarer, "declarer");
    assert_near(TD_GET(the.world, thing, td_transform).position, td_v3(2, 0, -10));
    assert_float_equal(td_quat_yaw(TD_GET(the.world, thing, td_transform).rotation), 1.5, 1e-5);
    must(SPAWNER, "DESPAWN 1");
    assert_int_equal(td_entity_count(the.world), before);
}

TEST(an_archetype_may_be_a_prefab_that_the_game_lists) {
    must(SPAWNER, "SPAWN 1 coin 0 0");
    assert_int_equal(TD_GET(the.world, spawned(SPAWNER, "coin"), td_pickup).reward, 7);
    assert_string_equal(TD_GET(the.world, spawned(SPAWNER, "coin"), td_prefab).name, "coin");
}

TEST(spawn_refuses_unknown_names_and_places_that_are_nowhere) {
    assert_string_equal(ask(SPAWNER, "SPAWN 1 thingy 0 0"),
                        "unknown-name: the mod 'spawner' has no archetype 'thingy'; did you mean 'thing'?");
    assert_string_equal(ask(SPAWNER, "SPAWN 1 absent:thing 0 0"),
                        "unknown-name: this room has no mod 'absent'");
    assert_contains(ask(SPAWNER, "SPAWN 1 x*257 0 0"), "bad-value: text of 257 bytes");
    assert_contains(ask(SPAWNER, "SPAWN 1 thing nan 0"), "bad-value: a position must be finite");
    assert_contains(ask(SPAWNER, "SPAWN 1 thing 100001000 0"), "bad-value: a position");
    assert_contains(ask(SPAWNER, "SPAWN 1 thing 0 inf"), "bad-value: the yaw");
    assert_int_equal(count_spawned(SPAWNER, "thing", NULL), 0);
}

TEST(each_kind_of_value_is_written_and_read_back) {
    static const char *const cases[][3] = {
        {"gadget dial", "number 2500", "2.5"},
        {"gadget count", "number 255000", "255"},
        {"gadget isOn", "boolean 1", "true"},
        {"gadget mood", "text cross", "cross"},
        {"gadget look", "text robot", "robot"},
        {"gadget note", "text héllo", "héllo"},
        {"transform position", "vec3 1000 2000 3000", "1 2 3 0"},
        {"transform rotation", "quat 0 2000 0 0", "0 1 0 0"},
        {"material color", "rgba 1000 200 0 1000", "1 0.2 0 1"},
    };
    must(SPAWNER, "SPAWN 1 thing 0 0");
    for (size_t i = 0; i < TDI_COUNT(cases); i++) {
        must(SPAWNER, "SET 1 %s %s", cases[i][0], cases[i][1]);
        assert_string_equal(ask(SPAWNER, "GET 1 %s", cases[i][0]), cases[i][2]);
    }
    td_entity thing = spawned(SPAWNER, "thing");
    assert_int_equal(TD_GET(the.world, thing, td_material).color, 0xff3300);
    assert_int_equal(TD_GET(the.world, thing, Gadget).mood, CROSS);
    must(SPAWNER, "SET 1 gadget note text x*256");
    assert_int_equal(strlen(TD_GET(the.world, thing, Gadget).note), 256);
}

TEST(one_bad_value_refuses_the_whole_write) {
    static const char *const cases[][2] = {
        {"dial number nan", "bad-value: gadget.dial: the number is not finite"},
        {"dial number inf", "bad-value: gadget.dial: the number is not finite"},
        {"dial number 10001", "bad-value: gadget.dial is 10.001, outside its range of 0 to 10"},
        {"count number 256000", "bad-value: gadget.count: 256 is not a whole number that it can hold"},
        {"count number 1500", "bad-value: gadget.count: 1.5 is not a whole"},
        {"count number -1000", "bad-value: gadget.count: -1 is not a whole"},
        {"dial text five", "bad-value: gadget.dial: expected number, found text"},
        {"mood text crass", "bad-value: gadget.mood: 'crass' is none of its choices; did you mean 'cross'?"},
        {"look text rowboat", "bad-value: gadget.look: "},
        {"note text x*257", "bad-value: gadget.note: text of 257 bytes is past the limit of 256"},
        {"friend number 0", "unknown-name: gadget.friend holds a list, a record or an entity"},
        {"dail number 0", "did you mean 'dial'?"},
    };
    must(SPAWNER, "SPAWN 1 thing 0 0");
    for (size_t i = 0; i < TDI_COUNT(cases); i++) {
        assert_contains(ask(SPAWNER, "SET 1 gadget isOn boolean 1 %s", cases[i][0]), cases[i][1]);
        assert_false(TD_GET(the.world, spawned(SPAWNER, "thing"), Gadget).isOn);
    }
    assert_contains(ask(SPAWNER, "SET 1 transform position vec3 0 nan 0"), "bad-value: transform.position: ");
    assert_contains(ask(SPAWNER, "SET 1 transform rotation quat 0 0 0 0"), "bad-value: transform.rotation: ");
    assert_contains(ask(SPAWNER, "SET 1 material color rgba 1001 0 0 1000"), "bad-value: material.color: ");
    assert_contains(ask(SPAWNER, "SET 1 material color rgba 0 0 0 500"), "a material has an opacity");
}

// The components' ids are in the order of the whitelist, so 2 is the label.
TEST(ids_that_resolve_never_gave_are_refused) {
    assert_string_equal(ask(SPAWNER, "RAW-SET 999 0 1"), "1 no whitelisted component has the id 999");
    assert_string_equal(ask(SPAWNER, "RAW-SET 2 999 1"), "1 'label' has no field with the id 999");
    assert_string_equal(ask(SPAWNER, "RAW-SET 2 0 1"), "6 label.text: text cannot hold a zero byte");
    assert_string_equal(ask(SPAWNER, "RAW-SET 2 0 101"), "6 a call takes at most 100 fields");
}

TEST(only_whitelisted_rows_are_reached_and_only_insertable_ones_attached) {
    must(SPAWNER, "SPAWN 1 walker 0 0");
    td_entity walker = spawned(SPAWNER, "walker");
    assert_string_equal(ask(SPAWNER, "GET 1 velocity linear"),
                        "unknown-name: the game whitelists no component 'velocity'");
    assert_contains(ask(SPAWNER, "SET 1 gadget isOn boolean 1"), "missing-component: ");
    assert_contains(ask(SPAWNER, "SET 1 material glow number 1000"), "missing-component: ");
    assert_contains(ask(SPAWNER, "GET 1 label text"), "missing-component: ");
    assert_false(TD_HAS(the.world, walker, Gadget));
    must(SPAWNER, "SET 1 label text text hi");
    assert_string_equal(TD_GET(the.world, walker, td_label).text, "hi");
    assert_string_equal(ask(SPAWNER, "GET 1 label height"), "1.8");
}

static size_t bytes_recorded_for(const char *line) {
    size_t before = the.tape.size;
    must(SPAWNER, "%s", line);
    return the.tape.size - before;
}

TEST(writing_what_is_held_already_records_nothing) {
    must(SPAWNER, "SPAWN 1 thing 0 0");
    // The errand itself is recorded, so these lines are of one length.
    size_t nothing = bytes_recorded_for("SAY 1_gadget_dial_number_5000");
    assert_true(bytes_recorded_for("SET 1 gadget dial number 5000") > nothing);
    assert_int_equal(bytes_recorded_for("SET 1 gadget dial number 5000"), nothing);
}

TEST(a_games_text_reaches_a_mod_as_at_most_256_bytes_of_utf8) {
    must(SPAWNER, "SPAWN 1 thing 0 0");
    char note[300] = "a\xff\xed\xa0\x80z";
    td_submit_edit(the.world, spawned(SPAWNER, "thing"), TD_PROPS(Gadget, .note = note));
    assert_string_equal(ask(SPAWNER, "GET 1 gadget note"), "a????z");
    memset(note, 'x', 255);
    strcpy(note + 255, "é"); // NOLINT(clang-analyzer-security.insecureAPI.strcpy)
    td_submit_edit(the.world, spawned(SPAWNER, "thing"), TD_PROPS(Gadget, .note = note));
    assert_int_equal(strlen(ask(SPAWNER, "GET 1 gadget note")), 255);
}

TEST(moving_a_players_body_is_a_teleport) {
    uint32_t before = TD_GET(the.world, body_of(2), td_teleports).count;
    assert_string_equal(ask_during(2, STRANGER, "SET %d transform position vec3 9000 0 0", JOINED_BODY),
                        "ok");
    assert_near(TD_GET(the.world, body_of(2), td_transform).position, td_v3(9, 0, 0));
    assert_int_equal(TD_GET(the.world, body_of(2), td_teleports).count, before + 1);
}

TEST(part_follows_an_archetypes_keys_and_then_its_model) {
    must(SPAWNER, "SPAWN 1 thing 1000 0");
    must(SPAWNER, "SPAWN 2 thing 2000 0");
    must(SPAWNER, "PART 3 2 body");
    must(SPAWNER, "PART 4 3 skin");
    assert_string_equal(ask(SPAWNER, "GET 4 transform position"), "2 1 -10 0");
    assert_string_equal(ask(SPAWNER, "PART 4 1 skin"), "missing-part: the entity has no part 'skin'");
    assert_contains(ask(SPAWNER, "PART 4 1 bodyguard"), "missing-part: ");
    assert_contains(ask(SPAWNER, "PART 4 1"), "missing-part: ");

    must(SPAWNER, "SPAWN 1 statue 0 0");
    assert_contains(ask(SPAWNER, "PART 2 1 top/body/skim"), "did you mean 'body/skin'?");
    must(SPAWNER, "PART 2 1 top/body/skin");
    must(SPAWNER, "SET 2 material color rgba 0 1000 0 1000");
    int painted = 0;
    TD_READ_EACH(the.world, it, TD_WITH(td_part, part), TD_WITH(td_material, paint)) {
        painted += strcmp(part->path, "body/skin") == 0 && paint->color == 0x00ff00;
    }
    assert_int_equal(painted, 1);
}

TEST(a_part_that_is_moved_in_the_step_that_made_it_stays_there_and_follows_its_whole) {
    must(SPAWNER, "SPAWN 1 statue 0 0");
    must(SPAWNER, "MOVE-PART 1 top/body/skin vec3 0 5000 -10000");
    must(SPAWNER, "PART 2 1 top/body/skin");
    assert_string_equal(ask(SPAWNER, "GET 2 transform position"), "0 5 -10 0");
    must(SPAWNER, "SET 1 transform position vec3 3000 0 -10000");
    assert_string_equal(ask(SPAWNER, "GET 2 transform position"), "3 5 -10 0");
}

TEST(a_part_is_refused_until_it_exists) {
    must(SPAWNER, "SPAWN 1 walker 0 0");
    assert_contains(ask(SPAWNER, "PART 2 1 body"), "missing-part: ");
    td_submit_edit(the.world, spawned(SPAWNER, "walker"), TD_PROPS(td_model, .name = "robot"));
    must(SPAWNER, "PART 2 1 body");
}

TEST(find_takes_an_exact_id_or_a_family) {
    static const char *const ids[] = {"pair/a", "pairing", "pair/b/deep", "pair", "twin", "twin"};
    for (int i = 0; i < 6; i++) {
        must(SPAWNER, "SPAWN %d thing %d 0", i + 1, 1000 * (i + 1));
        must(SPAWNER, "SET-ID %d %s", i + 1, ids[i]);
    }
    assert_string_equal(ask(SPAWNER, "FIND pair/"), "1 3");
    assert_string_equal(ask(SPAWNER, "FIND pair"), "4");
    assert_string_equal(ask(SPAWNER, "FIND twin"), "5 6");
    assert_string_equal(ask(SPAWNER, "BY-ID 7 pair/"), "none");
    assert_string_equal(ask(SPAWNER, "BY-ID 7 twin"), "none");
    assert_string_equal(ask(SPAWNER, "BY-ID 7 pairing"), "one");
    assert_string_equal(ask(SPAWNER, "GET 7 transform position"), "2 0 -10 0");

    must(SPAWNER, "DESPAWN 1");
    must(SPAWNER, "SET-ID 2 pair/c");
    must(SPAWNER, "SET-ID 5");
    assert_string_equal(ask(SPAWNER, "FIND pair/"), "3 2");
    assert_string_equal(ask(SPAWNER, "BY-ID 7 twin"), "one");
    assert_string_equal(ask(SPAWNER, "BY-ID 7 pairing"), "none");
    assert_contains(ask(SPAWNER, "SET-ID 2 pair/"), "bad-value: an id cannot end in '/'");
    assert_contains(ask(SPAWNER, "SET-ID 2 x*257"), "bad-value: ");
}

TEST(each_mod_has_its_own_id_for_an_entity) {
    must(SPAWNER, "SPAWN 1 declarer:thing 0 0");
    show(DECLARER, spawned(SPAWNER, "thing"));
    must(SPAWNER, "SET-ID 1 ours");
    must(DECLARER, "SET-ID %d theirs", OTHER);
    assert_string_equal(ask(SPAWNER, "BY-ID 2 ours"), "one");
    assert_string_equal(ask(SPAWNER, "BY-ID 2 theirs"), "none");
    assert_string_equal(ask(DECLARER, "BY-ID 2 theirs"), "one");
    assert_string_equal(ask(DECLARER, "BY-ID 2 ours"), "none");
}

// ---- Events

static void forget_what_was_heard(void) {
    for (role who = 0; who < ROLES; who++) {
        heard_by(who);
    }
}

TEST(every_mod_hears_of_joins_and_leaves) {
    assert_string_equal(heard_by(STRANGER), "join 1; join 2; ");
    td_submit_leave(the.world, 1);
    td_submit_join(the.world, 3, NULL, 0);
    play_steps(2);
    assert_string_equal(heard_by(STRANGER), "leave 1 no-player; join 3; ");
}

TEST(a_press_goes_to_the_declarer_alone_with_its_own_id) {
    forget_what_was_heard();
    must(SPAWNER, "SPAWN 1 declarer:bell 4000 0");
    must(SPAWNER, "SET-ID 1 spawners");
    show(DECLARER, spawned(SPAWNER, "bell"));
    must(DECLARER, "SET-ID %d declarers", OTHER);
    td_submit_input(the.world, 2, TD_PROPS(td_input, .interact = true));
    play_steps(2);
    assert_string_equal(heard_by(DECLARER), "interact 2 'declarers' at 4 from 10; ");
    assert_string_equal(heard_by(SPAWNER), "");
}

TEST(a_player_interacts_from_the_body_that_a_gamemode_gave) {
    forget_what_was_heard();
    must(SPAWNER, "SPAWN 1 bell 4000 0");
    must(GAMEMODE, "SPAWN 1 walker 1000 0");
    must(GAMEMODE, "CONTROL 1 1");
    td_submit_input(the.world, 1, TD_PROPS(td_input, .interact = true));
    play_steps(2);
    assert_contains(heard_by(SPAWNER), "interact 1 '' at 4 from 3");
}

TEST(contacts_go_to_the_declarer_of_an_archetype_that_asks) {
    forget_what_was_heard();
    must(SPAWNER, "SPAWN 1 declarer:ball 0 0");
    must(STRANGER, "SPAWN 1 stone 5000 0");
    play_steps(5);
    assert_string_equal(heard_by(DECLARER), "touch '' ''; ");
    must(DECLARER, "SET-ID %d ball", TARGET);
    must(SPAWNER, "SET 1 transform position vec3 0 50000 0");
    play_steps(2);
    assert_string_equal(heard_by(DECLARER), "part 'ball' ''; ");
    assert_string_equal(heard_by(SPAWNER), "");
    assert_string_equal(heard_by(STRANGER), "");
}

// ---- Around the verbs

TEST(a_mod_learns_the_spawn_points_and_the_step) {
    assert_string_equal(ask(STRANGER, "POINTS"), "2, the last at 4 facing 1.00");
    long step = strtol(ask(STRANGER, "STEP"), NULL, 10);
    assert_int_equal(step, td_world_step_number(the.world));
}

static unsigned long first_draw(uint64_t seed, role who) {
    the.modding = TD_DEFAULTS(tdi_modding);
    open_room(seed);
    unsigned long drawn = strtoul(ask(who, "RANDOM"), NULL, 10);
    assert_int_not_equal(strtoul(ask(who, "RANDOM"), NULL, 10), drawn);
    replay_and_close(NULL);
    return drawn;
}

TEST(each_mods_random_stream_follows_from_the_seed) {
    assert_int_equal(first_draw(5, SPAWNER), first_draw(5, SPAWNER));
    assert_int_not_equal(first_draw(5, SPAWNER), first_draw(6, SPAWNER));
    assert_int_not_equal(first_draw(5, SPAWNER), first_draw(5, STRANGER));
}

TEST(a_watcher_of_the_replay_is_drawn_a_mods_shapes_and_labels) {
    must(SPAWNER, "SPAWN 1 thing 0 0");
    must(SPAWNER, "SET 1 label text text Greetings");
    td_replay *replay = td_replay_open(the.game, tape_bytes(&the.tape), NULL);
    assert_int_equal(td_replay_seek(replay, td_world_step_number(the.world), NULL), TD_REPLAY_PLAYED);
    td_world *watched = td_replay_world(replay);
    tdi_runtime_of(watched)->local_player = 1;
    tdi_stage *stage = tdi_stage_create(watched, NULL);
    assert_true(tdi_stage_update(stage, NULL));
    const char *drawn = tdi_stage_take_changes(stage);
    assert_contains(drawn, "\"kind\":\"shape\",\"props\":{\"form\":\"sphere\"");
    assert_contains(drawn, "\"text\":\"Greetings\"");
    tdi_stage_destroy(stage);
    td_replay_close(replay);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ROOM_TEST(spawn_makes_an_archetype_with_its_children_where_it_is_told),
        ROOM_TEST(an_archetype_may_be_a_prefab_that_the_game_lists),
        ROOM_TEST(spawn_refuses_unknown_names_and_places_that_are_nowhere),
        ROOM_TEST(each_kind_of_value_is_written_and_read_back),
        ROOM_TEST(one_bad_value_refuses_the_whole_write),
        ROOM_TEST(ids_that_resolve_never_gave_are_refused),
        ROOM_TEST(only_whitelisted_rows_are_reached_and_only_insertable_ones_attached),
        ROOM_TEST(writing_what_is_held_already_records_nothing),
        ROOM_TEST(a_games_text_reaches_a_mod_as_at_most_256_bytes_of_utf8),
        ROOM_TEST(moving_a_players_body_is_a_teleport),
        ROOM_TEST(part_follows_an_archetypes_keys_and_then_its_model),
        ROOM_TEST(a_part_that_is_moved_in_the_step_that_made_it_stays_there_and_follows_its_whole),
        ROOM_TEST(a_part_is_refused_until_it_exists),
        ROOM_TEST(find_takes_an_exact_id_or_a_family),
        ROOM_TEST(each_mod_has_its_own_id_for_an_entity),
        ROOM_TEST(every_mod_hears_of_joins_and_leaves),
        ROOM_TEST(a_press_goes_to_the_declarer_alone_with_its_own_id),
        ROOM_TEST(a_player_interacts_from_the_body_that_a_gamemode_gave),
        ROOM_TEST(contacts_go_to_the_declarer_of_an_archetype_that_asks),
        ROOM_TEST(a_mod_learns_the_spawn_points_and_the_step),
        cmocka_unit_test(each_mods_random_stream_follows_from_the_seed),
        ROOM_TEST(a_watcher_of_the_replay_is_drawn_a_mods_shapes_and_labels),
    };
    return cmocka_run_group_tests(tests, build_game_and_puppet, free_game);
}
