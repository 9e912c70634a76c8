// A game's own predicted traits and spawns: a gun, its shots, gems and a gate.
#include "prediction/range.h"

TD_TRAIT(Gun, "gun", TD_PREDICTED, TD_OWNER_ONLY, TD_I64(readyAt, 0), TD_F32(heat, 0, TD_PRECISION(0.25)),
         TD_U32(gems, 0), TD_LIST(int32_t, log, 4));
TD_TRAIT(Shot, "shot", TD_PREDICTED, TD_I32(life, 40), TD_F32(drift, 0));
TD_TAG(Gem, "gem", TD_PREDICTED);
TD_TRAIT(Gate, "gate", TD_PREDICTED, TD_BOOL(open, false), TD_F32(swing, 0, TD_PRECISION(0.25)));
TD_TAG(Spark, "spark", TD_LOCAL);
TD_SIGNAL(Bang, "bang", TD_LOCAL);
TD_TRAIT(Bangs, "bangs", TD_LOCAL, TD_U32(heard, 0));

// On TD_ROOT. Clients cannot know of it, so they predict wrongly.
TD_TAG(Truce, "truce", TD_SERVER_ONLY);

static void armPlayers(const td_step *step) {
    TD_READ_EACH(step->world, it, TD_HAVING(td_character), TD_WITHOUT(Gun)) {
        TD_ADD(step->world, it.entity, Gun);
    }
}

static void fire(const td_step *step, td_entity shooter, Gun *gun) {
    td_world *world = step->world;
    gun->readyAt = step->number + 5;
    gun->heat += 1.1f;
    gun->log.items[0] = (int32_t)step->number;
    gun->log.count = 1;
    for (int side = -1; side <= 1; side += 2) {
        td_entity shot = td_spawn_predicted(step, td_owner(world, shooter));
        TD_SET(world, shot, Shot, .drift = 0.013f * (float)side);
        TD_SET(world, shot, td_transform, .position = where(world, shooter));
    }
    TD_EMIT(step, TD_TO_ALL, Bang);
    if (!step->referee) {
        TD_ADD(world, td_spawn(world), Spark);
    }
}

static void useGuns(const td_step *step) {
    td_world *world = step->world;
    TD_UPDATE_EACH(world, it, TD_WITH(Gun, gun)) {
        if (!td_predicts(world, it.entity)) {
            continue;
        }
        gun->heat *= 0.97f;
        if (TD_INPUT_OF(world, it.entity, td_input).action && gun->readyAt <= step->number &&
            !TD_HAS(world, TD_ROOT, Truce)) {
            fire(step, it.entity, gun);
        }
    }
}

static void flyShots(const td_step *step) {
    TD_UPDATE_EACH(step->world, it, TD_WITH(Shot, shot), TD_WITH(td_transform, at)) {
        if (td_simulates(step->world, it.entity)) {
            at->position = td_v3_add(at->position, td_v3(shot->drift, 0, -0.3f));
            if (--shot->life == 0) {
                td_destroy_predicted(step, it.entity);
            }
        }
    }
}

static td_entity reacher(td_world *world, td_vec3 place) {
    td_found near = td_nearest_controlled(world, place, NULL);
    return near.distance < 1 && td_predicts(world, near.entity) && !TD_HAS(world, TD_ROOT, Truce)
               ? near.entity
               : TD_NONE;
}

static void reachThings(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_HAVING(Gem), TD_WITH(td_transform, at)) {
        td_entity finder = reacher(world, at->position);
        if (!td_is_none(finder)) {
            TD_SET(world, finder, Gun, .gems = TD_GET(world, finder, Gun).gems + 1);
            td_destroy_predicted(step, it.entity);
        }
    }
    TD_UPDATE_EACH(world, it, TD_WITH(Gate, gate), TD_WITH(td_transform, at)) {
        if (!td_is_none(reacher(world, td_v3_add(at->position, td_v3(0, 0, 1))))) {
            *gate = (Gate){true, 1.1f};
        }
        TD_SET(world, it.entity, td_collider, .enabled = !gate->open);
    }
}

static void hearBangs(const td_step *step) {
    TD_EACH_EVENT(step, it, Bang, bang) {
        TD_SET(step->world, TD_ROOT, Bangs, .heard = TD_GET(step->world, TD_ROOT, Bangs).heard + 1);
    }
}

TD_PLUGIN(guns_plugin, b, .name = "guns") {
    const td_trait *traits[] = {TD_TRAIT_OF(Gun),  TD_TRAIT_OF(Shot),  TD_TRAIT_OF(Spark),
                                TD_TRAIT_OF(Bang), TD_TRAIT_OF(Bangs), TD_TRAIT_OF(Truce)};
    for (size_t i = 0; i < sizeof traits / sizeof *traits; i++) {
        td_list_trait(b, traits[i]);
    }
    TD_BEHAVIOUR(b, Gem, .trust = TD_BOTH);
    TD_BEHAVIOUR(b, Gate, .trust = TD_BOTH);
    TD_SYSTEM(b, TD_INPUT, armPlayers);
    TD_SYSTEM(b, TD_RULES, useGuns, .side = TD_BOTH);
    TD_SYSTEM(b, TD_RULES, flyShots, .side = TD_BOTH);
    TD_SYSTEM(b, TD_RULES, reachThings, .side = TD_BOTH);
    TD_SYSTEM(b, TD_RULES, hearBangs, .side = TD_CLIENT);
}

static uint32_t count_of(td_world *world, const td_trait *trait) {
    uint32_t count = 0;
    td_walk walk;
    td_walk_begin(&walk, world, &(td_term){.trait = trait}, 1);
    for (td_entity entity; td_walk_next(&walk, &entity);) {
        count++;
    }
    return count;
}

#define COUNT(world, T) count_of(world, TD_TRAIT_OF(T))

static td_entity shot_numbered(td_world *world, uint32_t ordinal) {
    TD_READ_EACH(world, it, TD_HAVING(Shot), TD_WITH(td_spawn_key, key)) {
        if (key->ordinal == ordinal) {
            return it.entity;
        }
    }
    return TD_NONE;
}

TEST(a_shot_flies_at_once_and_the_rooms_takes_over_in_mid_air) {
    for (int client_moves = 0; client_moves <= 1; client_moves++) {
        START(.plugin = &guns_plugin, .line = STEADY, .has_two = true, .client_moves = client_moves);
        td_world *other = td_rig_screen(the.rig, 2);
        TD_TAP(the.rig, 1, td_input, .action = true);
        td_vec3 expected = where(the.screen, the.body);
        for (int tick = 1; tick < 40; tick++) {
            run(1);
            td_entity shot = shot_numbered(the.screen, 1);
            expected = td_v3_add(expected, td_v3(0.013f, 0, -0.3f));
            assert_true(td_v3_distance(drawn(shot), expected) == 0);
            assert_int_equal(COUNT(the.screen, Shot), 2);
            assert_true(tick > 10 || (td_is_local(shot) && COUNT(other, Shot) == 0));
            assert_true(tick < 20 || (td_same(shot, shot_numbered(the.room, 1)) && COUNT(other, Shot) == 2));
        }
        run(1);
        assert_int_equal(COUNT(the.screen, Shot), 0);
        assert_true(TD_HAS(the.screen, shot_numbered(the.room, 1), td_undrawn));
        run(30);
        assert_int_equal(COUNT(the.screen, td_spawn_key), 0);
        assert_int_equal(stats().corrections, 0);
        assert_int_equal(TD_GET(other, TD_ROOT, Bangs).heard, 0);
    }
}

TEST(a_replayed_step_repeats_no_event_or_effect_and_keeps_its_spawns) {
    START(.plugin = &guns_plugin, .line = STEADY);
    TD_TAP(the.rig, 1, td_input, .action = true);
    td_push_character(td_rig_referee(the.rig), the.body, td_v3(5, 0, 0));
    run(1);
    td_entity shot = shot_numbered(the.screen, 0);
    float x = where(the.screen, shot).x;
    run_until(stats().corrections, 10);
    assert_same(shot_numbered(the.screen, 0), shot);
    assert_true(where(the.screen, shot).x > x + 0.05f);
    run(30);
    assert_int_equal(TD_GET(the.screen, TD_ROOT, Bangs).heard, 1);
    assert_int_equal(COUNT(the.screen, Spark), 1);
}

TEST(a_shot_that_the_room_does_not_fire_goes) {
    START(.plugin = &guns_plugin, .line = STEADY);
    TD_ADD(the.room, TD_ROOT, Truce);
    TD_TAP(the.rig, 1, td_input, .action = true);
    run(5);
    assert_int_equal(COUNT(the.screen, Shot), 2);
    run(12);
    assert_int_equal(COUNT(the.screen, Shot), 0);
    assert_int_equal(TD_GET(the.screen, the.body, Gun).readyAt, 0);
    assert_int_equal(stats().corrections, 1);
}

static void lane(td_scene *s) {
    TD_ENTITY(s, .key = "gem", .position = {0, 0, -2}) {
        TD_USE(s, Gem);
    }
    TD_ENTITY(s, .key = "gate", .position = {0, 0, -6}, .collider = TD_COLLIDER(.size = {6, 6, 0.2f})) {
        TD_USE(s, Gate);
    }
}

TEST(a_gem_and_a_gate_answer_at_once_and_never_flicker) {
    for (int client_moves = 0; client_moves <= 1; client_moves++) {
        START(.plugin = &guns_plugin, .scene = lane, .line = STEADY, .client_moves = client_moves);
        td_entity gem = at("gem"), gate = at("gate");
        TD_HOLD(the.rig, 1, td_input, .moveZ = -1);
        run_until(!TD_HAS(the.screen, gem, Gem), 30);
        assert_true(td_is_alive(the.room, gem) && TD_HAS(the.screen, gem, td_undrawn));
        while (!TD_GET(the.screen, gate, Gate).open) {
            assert_false(TD_HAS(the.screen, gem, Gem));
            assert_int_equal(TD_GET(the.screen, the.body, Gun).gems, 1);
            assert_in_range(td_rig_ticks(the.rig), 0, 100);
            run(1);
        }
        assert_false(TD_GET(the.room, gate, Gate).open);
        for (int tick = 0; tick < 60; tick++) {
            run(1);
            assert_true(TD_GET(the.screen, gate, Gate).open);
        }
        assert_false(td_is_alive(the.screen, gem));
        assert_true(where(the.room, the.body).z < -7);
        assert_true(client_moves || stats().corrections == 0);
    }
}

TEST(what_the_room_denies_is_reverted) {
    START(.plugin = &guns_plugin, .scene = lane, .line = STEADY);
    td_entity gem = at("gem"), gate = at("gate");
    TD_ADD(the.room, TD_ROOT, Truce);
    TD_HOLD(the.rig, 1, td_input, .moveZ = -1);
    run_until(TD_GET(the.screen, gate, Gate).open, 100);
    run(30);
    TD_HOLD(the.rig, 1, td_input, .moveZ = 0, .moveX = 1);
    run(30);
    td_rig_release(the.rig, 1);
    run(60);
    assert_true(TD_HAS(the.screen, gem, Gem) && !TD_HAS(the.screen, gem, td_undrawn));
    assert_int_equal(TD_GET(the.screen, the.body, Gun).gems, 0);
    assert_false(TD_GET(the.screen, gate, Gate).open);
    assert_true(TD_GET(the.screen, gate, td_collider).enabled && where(the.room, the.body).z > -6);
    assert_at_one_place(the.body);
}

TEST(played_alone_the_same_systems_need_no_prediction) {
    START(.plugin = &guns_plugin, .scene = lane, .is_alone = true);
    TD_HOLD(the.rig, 1, td_input, .moveZ = -1);
    TD_TAP(the.rig, 1, td_input, .action = true);
    run(39);
    assert_false(td_is_local(shot_numbered(the.room, 1)) || td_is_none(shot_numbered(the.room, 1)));
    run(1);
    assert_int_equal(COUNT(the.room, td_spawn_key) + COUNT(the.room, Gem), 0);
    assert_int_equal(TD_GET(the.room, TD_ROOT, Bangs).heard, 1);
}

static void gem_field(td_scene *s) {
    for (int i = 0; i < 100; i++) {
        int row = i / 10;
        TD_ENTITY(s, .position = {(float)(i % 10) - 4.5f, 0, (float)row - 4.5f}) {
            TD_USE(s, Gem);
        }
    }
}

static bool agrees_with_the_room(uint32_t player) {
    td_world *screen = td_rig_screen(the.rig, player);
    Gun seen = TD_GET(screen, td_rig_body(the.rig, player), Gun),
        real = TD_GET(the.room, td_rig_body(the.rig, player), Gun);
    return seen.gems == real.gems && seen.readyAt == real.readyAt && seen.log.items[0] == real.log.items[0] &&
           COUNT(screen, Gem) == COUNT(the.room, Gem) && COUNT(screen, Gun) == 1 &&
           COUNT(screen, td_spawn_key) + COUNT(screen, td_vanished) + COUNT(screen, td_undrawn) == 0;
}

TEST(rivals_on_bad_lines_end_with_what_the_room_gave_them) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        START(.plugin = &guns_plugin, .scene = gem_field, .line = ROUGH, .has_two = true, .seed = seed,
              .client_moves = seed % 2);
        uint64_t random = seed;
        for (int turn = 0; turn < 30; turn++) {
            uint32_t player = 1 + roll(&random, 2);
            TD_HOLD(the.rig, player, td_input, .moveZ = -1, .yaw = (float)roll(&random, 6) - 3,
                    .action = roll(&random, 2));
            if (roll(&random, 6) == 0) {
                td_rig_stall(the.rig, player, roll(&random, 80));
            }
            run(1 + roll(&random, 15));
        }
        td_rig_release(the.rig, 1);
        td_rig_release(the.rig, 2);
        run(240);
        uint32_t found =
            TD_GET(the.room, the.body, Gun).gems + TD_GET(the.room, td_rig_body(the.rig, 2), Gun).gems;
        if (!agrees_with_the_room(1) || !agrees_with_the_room(2) || found < 5 ||
            found + COUNT(the.room, Gem) != 100) {
            fail_msg("seed %d ends in disagreement", (int)seed);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_shot_flies_at_once_and_the_rooms_takes_over_in_mid_air),
        CASE(a_replayed_step_repeats_no_event_or_effect_and_keeps_its_spawns),
        CASE(a_shot_that_the_room_does_not_fire_goes),
        CASE(a_gem_and_a_gate_answer_at_once_and_never_flicker),
        CASE(what_the_room_denies_is_reverted),
        CASE(played_alone_the_same_systems_need_no_prediction),
        CASE(rivals_on_bad_lines_end_with_what_the_room_gave_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
