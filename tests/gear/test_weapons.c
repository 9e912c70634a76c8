// Weapons and abilities. Player 1 stands at the origin and faces -z.
#include "gear/camp.h"
#include "physics/sight.h"

#include <math.h>

static td_weapon weapon;
static td_ability ability;

// What each of two screens has shown.
static struct {
    int began, landed, grounded, hurts, uses;
    td_trace last;
    float widest; // Radians off -z.
} shown[3];

static void armed(td_scene *s) {
    td_use(s, TD_WHOLE(td_weapon, weapon), (td_source)TD_HERE);
    TD_USE(s, td_abilities, .abilities = {1, {ability}});
    TD_USE(s, td_resources, .pools = TD_ITEMS(td_pool, {.name = "mana", .maximum = 100, .regeneration = 1}));
}

static void dummy(td_scene *s, const char *key, float x, float z, uint32_t team) {
    TD_ENTITY(s, .key = key, .position = {x, 0, z}, .body = TD_BODY()) {
        TD_USE(s, td_health, .maximum = 1000);
        TD_USE(s, td_team, .number = team);
    }
}

static void range(td_scene *s) {
    dummy(s, "target", 0, -10, 0);
    dummy(s, "beside", 2, -10, 0);
    dummy(s, "sheltered", -2, -10, 0);
    dummy(s, "far", 6, -10, 0);
    TD_ENTITY(s, .position = {-1.2f, 1, -10}, .collider = TD_COLLIDER(.size = {0.2f, 2, 3})) {
    }
    TD_ENTITY(s, .key = "wall", .position = {0, 1.5f, 10}, .collider = TD_COLLIDER(.size = {100, 3, 0.2f})) {
    }
}

static void watch(const td_step *step) {
    uint32_t player = td_local_player(step->world);
    TD_READ_EACH(step->world, it, TD_ADDED(td_trace), TD_WITH(td_trace, trace)) {
        shown[player].began += trace->began;
        shown[player].landed += trace->landed;
        shown[player].grounded += trace->landed && trace->to.y < 0.01f;
        shown[player].last = *trace;
        float angle = td_acos(-td_v3_normalize(td_v3_sub(trace->to, trace->from)).z);
        shown[player].widest = fmaxf(shown[player].widest, angle);
    }
    TD_EACH_EVENT(step, it, td_hurt, hurt) {
        shown[player].hurts++;
    }
    TD_EACH_EVENT(step, it, td_ability_used, used) {
        shown[player].uses++;
    }
}

static td_weapon rifle(void) {
    td_weapon made = TD_DEFAULTS(td_weapon);
    made.action = "fire";
    made.rate = 10;
    return made;
}

static const td_ability NOVA = {"nova",        "cast",           "mana",       .cost = 60,
                                .cooldown = 2, .castTime = 0.5f, .damage = 25, .blast = 3};

static void arm(td_weapon given, td_ability known, td_scene_fn *scene, setting how) {
    weapon = given;
    ability = known;
    memset(shown, 0, sizeof shown);
    start(armed, scene, how);
    the.screens = watch;
    if (how.players > 1) {
        send_to(td_rig_body(the.rig, 2), 30, 0);
        settle();
    }
}

static float lost(const char *place) {
    return 1000 - health_of(at(place));
}

static void fire_for(int ticks) {
    TD_HOLD(the.rig, 1, Hands, .fire = true);
    run(ticks);
    TD_HOLD(the.rig, 1, Hands, .fire = false);
    settle();
}

// ---- Instant weapons

TEST(a_held_weapon_fires_at_its_rate) {
    arm(rifle(), NOVA, range, SETTING);
    fire_for(60);
    assert_true(lost("target") == 100 && lost("beside") == 0);
    assert_int_equal(shown[1].began, 10);
    assert_int_equal(corrections(), 0);
}

TEST(a_character_that_its_client_moves_fires_as_it_runs) {
    setting given = LOSSY;
    given.client_moves = true;
    arm(rifle(), NOVA, range, given);
    TD_HOLD(the.rig, 1, td_input, .moveZ = -1);
    fire_for(60);
    assert_true(lost("target") == 100 && shown[1].began == 10 && corrections() == 0);
}

TEST(a_shot_shows_at_once_for_its_shooter_and_once_for_everyone) {
    arm(rifle(), NOVA, range, with_players(STEADY, 2));
    TD_TAP(the.rig, 1, Hands, .fire = true);
    run(1);
    assert_int_equal(shown[1].began, 1);
    assert_true(lost("target") == 0 && td_cooldown_left(the.screen, the.body, "weapon") > 0);
    settle();
    assert_true(shown[1].began == 1 && shown[2].began == 1 && shown[1].hurts == 1 && shown[2].hurts == 1);
    assert_true(td_v3_distance(shown[1].last.to, shown[2].last.to) < 0.05f);
    assert_float_equal(shown[2].last.to.z, -9.65f, 0.05);
    TD_READ_EACH(the.screen, it, TD_HAVING(td_trace)) {
        fail_msg("a trace has stayed");
    }
}

TEST(a_shot_goes_no_further_than_its_range) {
    td_weapon pistol = rifle();
    pistol.range = 9.5f;
    arm(pistol, NOVA, range, ALONE);
    fire_for(1);
    assert_true(lost("target") == 0 && shown[1].began == 1 && shown[1].landed == 0);
}

TEST(pellets_spread_within_their_cone_as_the_client_foresaw) {
    td_weapon shotgun = rifle();
    shotgun.pellets = 16;
    shotgun.spread = 0.08f;
    arm(shotgun, NOVA, range, STEADY);
    fire_for(12);
    assert_true(shown[1].began == 32 && shown[1].widest > 0.06f && shown[1].widest < 0.081f);
    int foreseen = shown[1].landed - shown[1].grounded;
    assert_in_range(foreseen, 1, 31);
    assert_true(lost("target") == 10.0f * (float)foreseen);
}

TEST(a_weapon_stops_when_it_cannot_pay_or_its_bearer_has_fallen) {
    td_weapon wand = rifle();
    wand.resource = "mana";
    wand.cost = 30;
    arm(wand, NOVA, range, SETTING);
    fire_for(60);
    assert_true(lost("target") == 30 && shown[1].began == 3);
    assert_int_equal(corrections(), 0);
    td_restore(the.referee, the.body, "mana", 100);
    td_damage(the.referee, the.body, 100, TD_NONE);
    fire_for(30);
    assert_true(lost("target") == 30);
}

static void crowd(td_scene *s) {
    dummy(s, "friend", 0, -2, 1);
    dummy(s, "twin", 0, -2.1f, 1);
    TD_ENTITY(s, .key = "fallen", .position = {0, 0, -4}, .body = TD_BODY()) {
        TD_USE(s, td_health, .current = 0);
        TD_USE(s, td_respawn, .seconds = 100);
    }
    TD_ENTITY(s, .key = "tank", .position = {0, 1, -8}) {
        TD_USE(s, td_health, .maximum = 1000);
        for (int i = 0; i < 2; i++) {
            TD_ENTITY(s, .position = {(float)i, 0, 0}, .collider = TD_COLLIDER()) {
            }
        }
    }
}

TEST(a_shot_passes_friends_and_the_fallen_and_hurts_the_owner_of_a_collider_once) {
    arm(rifle(), NOVA, crowd, SETTING);
    TD_SET(the.room, the.body, td_team, .number = 1);
    fire_for(1);
    assert_true(lost("friend") == 0 && lost("twin") == 0 && lost("tank") == 10);
    TD_SET(the.room, the.body, td_weapon, .blast = 7);
    run(10);
    fire_for(1);
    assert_true(lost("friend") == 0 && lost("tank") == 20 && health_of(the.body) == 100);
    TD_SET(the.room, the.body, td_team, .number = 0);
    TD_SET(the.room, the.body, td_weapon, .blast = 0);
    run(10);
    fire_for(1);
    assert_true(lost("friend") == 10);
}

static void fire_turret(const td_step *step) {
    td_fire_weapon(step, td_find_place(step->world, "far"));
}

TEST(an_entity_without_a_player_fires_at_its_aim) {
    arm(rifle(), NOVA, range, SETTING);
    TD_SET(the.room, at("far"), td_weapon, .rate = 0.1f);
    TD_SET(the.room, at("far"), td_aim, .at = {0, 1, 0});
    the.rule = fire_turret;
    settle();
    assert_true(health_of(the.body) == 90);
}

TEST(an_unknown_action_is_named) {
    weapon = rifle();
    weapon.action = "fier";
    assert_contains(mistake_in(armed, NULL), "did you mean 'fire'");
}

TEST(a_cost_in_an_unknown_resource_is_named) {
    td_weapon wand = rifle();
    td_ability nova = NOVA;
    wand.resource = nova.resource = "manna";
    wand.cost = 1;
    arm(wand, nova, range, ALONE);
    TD_TAP(the.rig, 1, Hands, .fire = true);
    assert_false(td_rig_run(the.rig, 1, &the.error));
    assert_contains(the.error.message, "the weapon 'weapon' costs the resource 'manna'");
    TD_TAP(the.rig, 1, Hands, .cast = true);
    assert_false(td_rig_run(the.rig, 2, &the.error));
    assert_contains(the.error.message, "the ability 'nova' costs the resource 'manna'");
}

// ---- Lag compensation. Player 2 runs across at 5 m/s.

static td_entity open_fire(td_line line, float z) {
    arm(rifle(), NOVA, range, (setting){.is_room = true, .line = line, .players = 2});
    td_entity runner = td_rig_body(the.rig, 2);
    TD_SET(the.room, runner, td_health, .maximum = 1000, .current = 1000);
    send_to(runner, -18, z);
    TD_HOLD(the.rig, 2, td_input, .moveX = 1);
    run(120);
    return runner;
}

// As the page does: from a camera over the shoulder, through the middle of the runner as they are drawn.
static void shoot_at_the_picture(td_entity runner) {
    assert_true(TD_HAS(the.screen, runner, td_pose));
    td_vec3 camera = {1.5f, 2, 0},
            chest = td_v3_add(TD_GET(the.screen, runner, td_pose).position, td_v3(0, 0.7f, 0));
    td_vec3 pointed = tdi_pointed_at(the.screen, camera, td_v3_normalize(td_v3_sub(chest, camera)), 0);
    TD_HOLD(the.rig, 1, td_pointer, .from = camera, .at = pointed);
    TD_TAP(the.rig, 1, Hands, .fire = true);
    run(12);
}

static const td_line LAGGING = {.latency_ms = 150, .jitter_ms = 10};

TEST(a_shot_at_what_a_player_with_150_ms_saw_hits) {
    td_entity runner = open_fire(LAGGING, -7);
    for (int shots = 0; shots < 10; shots++) {
        assert_true(td_v3_distance(TD_GET(the.screen, runner, td_pose).position, where(the.room, runner)) >
                    1);
        shoot_at_the_picture(runner);
    }
    settle();
    assert_true(health_of(runner) == 900);
    assert_int_equal(shown[1].landed, 10);
}

TEST(a_shot_at_where_the_room_has_the_runner_misses) {
    td_entity runner = open_fire(LAGGING, -7);
    TD_HOLD(the.rig, 1, td_pointer,
            .at = td_v3_add(where(td_rig_screen(the.rig, 2), runner), td_v3(0, 1, 0)));
    fire_for(1);
    assert_true(shown[2].began == 1 && health_of(runner) == 1000);
}

TEST(a_shot_through_a_wall_does_not_hit) {
    td_entity runner = open_fire(LAGGING, 14);
    TD_HOLD(the.rig, 1, td_pointer,
            .at = td_v3_add(TD_GET(the.screen, runner, td_pose).position, td_v3(0, 1, 0)));
    fire_for(1);
    assert_true(shown[2].landed == 1 && health_of(runner) == 1000);
    assert_float_equal(shown[2].last.to.z, 9.9f, 0.05);

    TD_SET(the.room, at("wall"), td_collider, .enabled = false);
    settle();
    shoot_at_the_picture(runner);
    settle();
    assert_true(health_of(runner) == 990);
}

TEST(a_shot_at_a_picture_older_than_the_rewind_limit_does_not_hit) {
    td_entity runner = open_fire((td_line){.latency_ms = 350}, -7);
    shoot_at_the_picture(runner);
    assert_int_equal(shown[1].landed, 1);
    run(60);
    assert_true(shown[2].began == 1 && health_of(runner) == 1000);

    TD_SET(the.room, TD_ROOT, td_rewind_options, .limit = 1);
    shoot_at_the_picture(runner);
    run(60);
    assert_true(health_of(runner) == 990);
}

// ---- Projectiles

static td_weapon launcher(void) {
    td_weapon made = rifle();
    made.speed = 12;
    return made;
}

static int projectiles_in(td_world *world) {
    int count = 0;
    TD_READ_EACH(world, it, TD_HAVING(td_projectile), TD_WITHOUT(td_vanished)) {
        count++;
    }
    return count;
}

TEST(a_projectile_is_there_at_once_flies_and_hurts_once) {
    arm(launcher(), NOVA, range, SETTING);
    TD_TAP(the.rig, 1, Hands, .fire = true);
    for (int i = 0; i < 45; i++) {
        run(1);
        assert_int_equal(projectiles_in(the.screen), 1);
    }
    assert_true(lost("target") == 0);
    run(60);
    assert_true(lost("target") == 10 && projectiles_in(the.room) == 0 && projectiles_in(the.screen) == 0);
    assert_true(shown[1].began == 1 && shown[1].landed == 1);
    assert_int_equal(corrections(), 0);
}

TEST(a_projectile_hits_what_a_lagging_player_saw_it_hit) {
    td_entity runner = open_fire(LAGGING, -7);
    TD_SET(the.room, the.body, td_weapon, .speed = 300);
    settle();
    shoot_at_the_picture(runner);
    settle();
    assert_true(health_of(runner) == 990 && shown[1].landed == 1);
}

TEST(a_fast_projectile_does_not_pass_a_thin_wall_and_a_heavy_one_falls_short) {
    td_weapon cannon = launcher();
    cannon.speed = 400;
    arm(cannon, NOVA, range, ALONE);
    TD_HOLD(the.rig, 1, td_input, .yaw = TD_PI);
    fire_for(1);
    run(10);
    assert_float_equal(shown[1].last.to.z, 9.9f, 0.01);
    TD_SET(the.room, the.body, td_weapon, .speed = 10, .gravity = 10);
    fire_for(1);
    run(60);
    assert_float_equal(shown[1].last.to.y, 0, 0.01);
    assert_float_equal(shown[1].last.to.z, 10 * sqrtf(2 * 1.05f / 10), 0.15);
}

TEST(a_fast_projectile_ends_at_its_range) {
    td_weapon cannon = launcher();
    cannon.speed = 400;
    cannon.blast = 0.1f;
    for (int metres = 1; metres < 9; metres += 7) {
        cannon.range = (float)metres;
        arm(cannon, NOVA, range, ALONE);
        fire_for(1);
        run(3);
        assert_float_equal(shown[1].last.to.z, -cannon.range, 0.01);
    }
}

TEST(a_blast_hurts_and_pushes_what_is_near_and_in_sight) {
    td_weapon rocket = launcher();
    rocket.blast = 3;
    rocket.push = 5;
    arm(rocket, NOVA, range, SETTING);
    fire_for(1);
    run(60);
    assert_true(lost("target") == 10 && lost("beside") == 10 && lost("sheltered") == 0 && lost("far") == 0);
    assert_true(where(the.room, at("beside")).x > 2.2f && where(the.room, at("sheltered")).x == -2);
}

// ---- Abilities

static float mana(td_world *world) {
    return td_resource_of(world, the.body, "mana").current;
}

TEST(an_ability_is_cast_paid_for_and_cooled_down_as_its_client_foresaw) {
    arm(rifle(), NOVA, range, with_players(SETTING, 2));
    send_to(the.body, 1, -9);
    settle();
    uint64_t before = corrections();
    TD_HOLD(the.rig, 1, Hands, .cast = true);
    run(30);
    assert_true(TD_HAS(the.screen, the.body, td_casting) && mana(the.screen) == 100);
    run_until(TD_HAS(td_rig_screen(the.rig, 2), the.body, td_casting), 1);
    run(1);
    assert_true(mana(the.screen) == 40 && td_cooldown_left(the.screen, the.body, "nova") == 120);
    run(200);
    assert_true(lost("target") == 25 && lost("beside") == 25 && lost("far") == 0);
    assert_true(shown[1].uses == 1 && shown[1].landed == 1 && !TD_HAS(the.screen, the.body, td_casting));
    assert_int_equal(corrections(), before);

    td_restore(the.referee, the.body, "mana", 100);
    run_until(lost("target") == 50, 40);
    td_restore(the.referee, the.body, "mana", 100);
    run(140);
    assert_true(lost("target") == 50);
    run_until(lost("target") == 75, 15);
}

TEST(an_interrupted_cast_costs_nothing_and_one_that_can_no_longer_pay_does_nothing) {
    arm(rifle(), NOVA, range, SETTING);
    for (int way = 0; way < 3; way++) {
        td_restore(the.referee, the.body, "mana", 100);
        TD_TAP(the.rig, 1, Hands, .cast = true);
        run_until(TD_HAS(the.room, the.body, td_casting), 60);
        assert_true(way == 0   ? TD_REMOVE(the.room, the.body, td_casting)
                    : way == 1 ? td_spend(the.room, the.body, "mana", 50)
                               : td_damage(the.referee, the.body, 100, TD_NONE) > 0);
        run(60);
        assert_true(mana(the.screen) >= (way == 1 ? 50 : 100));
        assert_true(shown[1].uses == 0 && td_cooldown_left(the.screen, the.body, "nova") == 0);
    }
}

TEST(an_ability_can_throw_a_projectile_and_share_a_weapons_cooldown) {
    td_ability bolt = {"bolt",      "spell",     .cooldown = 2, .timer = "weapon",
                       .damage = 7, .range = 30, .speed = 40};
    arm(rifle(), bolt, range, SETTING);
    TD_TAP(the.rig, 1, Hands, .spell = 2);
    run(1);
    assert_int_equal(projectiles_in(the.screen), 1);
    fire_for(60);
    assert_true(lost("target") == 7);
}

TEST(they_survive_snapshots_replays_and_a_reload) {
    td_weapon volley = launcher();
    volley.spread = 0.1f;
    ability = NOVA;
    ability.range = 20;
    ability.cooldown = ability.cost = 0;
    arm(volley, ability, range, checked(SETTING));
    TD_HOLD(the.rig, 1, Hands, .fire = true, .cast = true);
    run(110);
    assert_true(projectiles_in(the.room) > 3 && lost("beside") > 0 && TD_HAS(the.room, the.body, td_casting));
    assert_survives(60);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(a_held_weapon_fires_at_its_rate),
        ONCE(a_character_that_its_client_moves_fires_as_it_runs),
        ONCE(a_shot_shows_at_once_for_its_shooter_and_once_for_everyone),
        ONCE(a_shot_goes_no_further_than_its_range),
        ONCE(pellets_spread_within_their_cone_as_the_client_foresaw),
        BOTH_WAYS(a_weapon_stops_when_it_cannot_pay_or_its_bearer_has_fallen),
        BOTH_WAYS(a_shot_passes_friends_and_the_fallen_and_hurts_the_owner_of_a_collider_once),
        BOTH_WAYS(an_entity_without_a_player_fires_at_its_aim),
        ONCE(an_unknown_action_is_named),
        ONCE(a_cost_in_an_unknown_resource_is_named),
        ONCE(a_shot_at_what_a_player_with_150_ms_saw_hits),
        ONCE(a_shot_at_where_the_room_has_the_runner_misses),
        ONCE(a_shot_through_a_wall_does_not_hit),
        ONCE(a_shot_at_a_picture_older_than_the_rewind_limit_does_not_hit),
        BOTH_WAYS(a_projectile_is_there_at_once_flies_and_hurts_once),
        ONCE(a_projectile_hits_what_a_lagging_player_saw_it_hit),
        ONCE(a_fast_projectile_does_not_pass_a_thin_wall_and_a_heavy_one_falls_short),
        ONCE(a_fast_projectile_ends_at_its_range),
        BOTH_WAYS(a_blast_hurts_and_pushes_what_is_near_and_in_sight),
        BOTH_WAYS(an_ability_is_cast_paid_for_and_cooled_down_as_its_client_foresaw),
        BOTH_WAYS(an_interrupted_cast_costs_nothing_and_one_that_can_no_longer_pay_does_nothing),
        BOTH_WAYS(an_ability_can_throw_a_projectile_and_share_a_weapons_cooldown),
        BOTH_WAYS(they_survive_snapshots_replays_and_a_reload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
