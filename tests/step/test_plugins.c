#include "support/play.h"

TD_TRAIT(Log, "log", TD_LOCAL, TD_LIST(uint8_t, letters, 16));
TD_TRAIT(Score, "score", TD_I32(points, 0));
TD_TRAIT(Tuning, "tuning", TD_F32(gravity, 20, TD_RANGE(0, 100, 1)), TD_F32(drag, 2));
TD_TRAIT(Wrapped, NULL, TD_I32(value, 0));

static void note(const td_step *step, char letter) {
    Log log = TD_GET(step->world, TD_ROOT, Log);
    log.letters.items[log.letters.count++] = (uint8_t)(step->referee ? letter - 'a' + 'A' : letter);
    TD_PUT(step->world, TD_ROOT, Log, log);
}

#define NOTING(name, letter)                \
    static void name(const td_step *step) { \
        note(step, letter);                 \
    }
NOTING(serverRule, 's')
NOTING(bothRule, 'b')
NOTING(clientInput, 'c')
NOTING(engineRule, 'e')
NOTING(enginePhysics, 'p')

TD_PLUGIN(engine_plugin, b, .name = "built-in", .is_engine = true, .options = TD_TRAIT_OF(Tuning)) {
    TD_LIST_TRAIT(b, Log);
    TD_SYSTEM(b, TD_PHYSICS, enginePhysics);
    TD_SYSTEM(b, TD_RULES, engineRule);
}

TD_PLUGIN(first_plugin, b, .name = "first") {
    TD_NEEDS(b, engine_plugin);
    TD_SYSTEM(b, TD_RULES, serverRule);
}

TD_PLUGIN(second_plugin, b, .name = "second") {
    TD_SYSTEM(b, TD_RULES, bothRule, .side = TD_BOTH);
    TD_SYSTEM(b, TD_INPUT, clientInput, .side = TD_CLIENT);
}

static void three_plugins(td_builder *b) {
    TD_USE_PLUGIN(b, first_plugin);
    TD_USE_PLUGIN(b, second_plugin);
    TD_USE_PLUGIN(b, engine_plugin, TD_PROPS(Tuning, .gravity = 0));
}

// A capital letter is a system that was given a referee.
static void assert_runs(td_role role, const char *letters) {
    play p = play_start(three_plugins, TD_WORLD_DEF(.role = role));
    run_steps(p.world, 1);
    Log log = TD_GET(p.world, TD_ROOT, Log);
    assert_string_equal((const char *)log.letters.items, letters);
    assert_int_equal(td_world_step_number(p.world), 1);
    play_stop(p);
}

TEST(systems_run_by_phase_then_engine_first_on_their_own_side) {
    assert_runs(TD_ROLE_ALONE, "cESBP");
    assert_runs(TD_ROLE_ROOM, "ESBP");
    assert_runs(TD_ROLE_CLIENT, "cb");
}

TEST(a_plugin_finds_its_options_on_the_root) {
    play p = play_start(three_plugins, NULL);
    Tuning tuning = TD_GET(p.world, TD_ROOT, Tuning);
    assert_true(tuning.gravity == 0 && tuning.drag == 2);
    play_stop(p);
}

// ---- Mistakes

static int mistake;

static void tend_lamps(const td_step *step) {
    (void)step;
}

TD_PLUGIN(capital_plugin, b, .name = "Lamps") {
}

TD_PLUGIN(namesake_plugin, b, .name = "second") {
}

TD_PLUGIN(faulty_plugin, b, .name = "frost-nova") {
    if (mistake == 0) {
        TD_SYSTEM(b, TD_RULES, tend_lamps);
    } else if (mistake == 1) {
        TD_SYSTEM(b, TD_RULES, bothRule);
    } else if (mistake == 2) {
        TD_BEHAVIOUR(b, Score, .trust = TD_BOTH, .callbacks = {"enter"});
    } else if (mistake == 3) {
        TD_BEHAVIOUR(b, Score);
        TD_BEHAVIOUR(b, Wrapped, .name = "score");
    } else if (mistake == 4) {
        TD_BEHAVIOUR(b, Wrapped);
    }
}

static void mistaken_game(td_builder *b) {
    TD_USE_PLUGIN(b, second_plugin);
    TD_USE_PLUGIN(b, faulty_plugin);
    const td_plugin *extra[] = {[5] = &capital_plugin, &namesake_plugin, &first_plugin};
    if (mistake == 8) {
        TD_USE_PLUGIN(b, engine_plugin, TD_PROPS(Tuning, .gravity = -1));
    } else if (extra[mistake]) {
        TD_USE_PLUGIN(b, *extra[mistake]);
    }
}

TEST(a_game_that_breaks_a_rule_is_told_which) {
    static const char *const messages[] = {
        "the system name 'tend_lamps' must match [A-Za-z][A-Za-z0-9]*",
        "the system 'bothRule' is already defined at ",
        "the behaviour 'score' has a callback, which only a Client behaviour may",
        "the behaviour 'score' is already defined at ",
        "the behaviour name '' must match",
        "the plugin name 'Lamps' must match [a-z][a-z0-9-]*",
        "the plugin 'second' is already defined at ",
        "needs the plugin 'built-in', which the game does not list; add TD_USE_PLUGIN(b, engine_plugin)",
        "tuning.gravity is -1, outside its range",
    };
    for (mistake = 0; mistake < 9; mistake++) {
        assert_contains(game_error(mistaken_game), messages[mistake]);
    }
}

// ---- Clients cannot reach the hash

static td_system_fn *client_does;

static void decorate(const td_step *step) {
    client_does(step);
}

static void countEntities(const td_step *step) {
    int points = (int)td_random_below(step->world, 1000) + (int)td_entity_count(step->world);
    TD_READ_EACH(step->world, it, TD_HAVING(Score)) {
        points++;
    }
    TD_SET(step->world, td_spawn(step->world), Score, .points = points);
}

TD_PLUGIN(sides_plugin, b, .name = "sides") {
    TD_LIST_TRAIT(b, Score);
    TD_LIST_TRAIT(b, Log);
    TD_BEHAVIOUR(b, Wrapped, .name = "lent");
    TD_SYSTEM(b, TD_MOTION, countEntities);
    TD_SYSTEM(b, TD_RULES, decorate, .side = TD_CLIENT);
}

static void sides(td_builder *b) {
    TD_USE_PLUGIN(b, sides_plugin);
}

static void sparkle(const td_step *step) {
    td_entity spark = td_spawn(step->world);
    assert_true(td_is_local(spark));
    TD_SET(step->world, spark, Score, .points = (int)td_random_bits(step->world));
    TD_UPDATE_EACH(step->world, it, TD_WITH(Score, score)) {
        TD_ADD(step->world, it.entity, Log);
    }
}

TEST(client_systems_never_change_the_hash) {
    client_does = sparkle;
    play alone = play_start(sides, TD_WORLD_DEF(.seed = 5));
    play room = play_start(sides, TD_WORLD_DEF(.seed = 5, .role = TD_ROLE_ROOM));
    play other = play_start(sides, TD_WORLD_DEF(.seed = 6, .role = TD_ROLE_ROOM));
    run_steps(alone.world, 10);
    run_steps(room.world, 10);
    run_steps(other.world, 10);
    assert_int_equal(td_entity_count(alone.world), 20);
    assert_int_equal(td_world_hash(alone.world), td_world_hash(room.world));
    assert_int_not_equal(td_world_hash(other.world), td_world_hash(room.world));
    play_stop(alone);
    play_stop(room);
    play_stop(other);
}

static void cheat(const td_step *step) {
    TD_UPDATE_EACH(step->world, it, TD_WITH(Score, score)) {
        score->points = -1;
        assert_false(TD_SET(step->world, it.entity, Score, .points = -1) ||
                     TD_REMOVE(step->world, it.entity, Score) || td_destroy(step->world, it.entity));
    }
    TD_EACH_CHUNK(step->world, it, TD_HAVING(Score)) {
        TD_COLUMN(it, Score, points)[0] = 99;
    }
}

TEST(a_client_system_that_writes_a_shared_trait_is_refused_by_name) {
    client_does = cheat;
    play alone = play_start(sides, NULL);
    play room = play_start(sides, TD_WORLD_DEF(.role = TD_ROLE_ROOM));
    assert_contains(
        step_error(alone.world),
        "in sides.decorate: a Client system may write only local traits and local entities, and 'score'");
    run_steps(room.world, 1);
    assert_int_equal(td_world_hash(alone.world), td_world_hash(room.world));
    play_stop(alone);
    play_stop(room);
}

TEST(a_behaviour_lends_its_name_to_a_nameless_trait) {
    play p = play_start(sides, NULL);
    assert_ptr_equal(td_find_trait(p.world, "lent"), TD_TRAIT_OF(Wrapped));
    uint64_t before = td_world_hash(p.world);
    TD_ADD(p.world, TD_ROOT, Wrapped);
    assert_int_not_equal(td_world_hash(p.world), before);
    play_stop(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(systems_run_by_phase_then_engine_first_on_their_own_side),
        cmocka_unit_test(a_plugin_finds_its_options_on_the_root),
        cmocka_unit_test(a_game_that_breaks_a_rule_is_told_which),
        cmocka_unit_test(client_systems_never_change_the_hash),
        cmocka_unit_test(a_client_system_that_writes_a_shared_trait_is_refused_by_name),
        cmocka_unit_test(a_behaviour_lends_its_name_to_a_nameless_trait),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
