// Random operations on the world and on a plain model of it, which must always agree.
#include "traits.h"

#include <stdio.h>

enum { SLOTS = 1400, SEEDS = 24, OPERATIONS = 1500, COPIES = 2 };

typedef struct row {
    uint32_t generation; // Odd while alive.
    bool has_count, has_name, is_frozen;
    int32_t count;
    int name; // The entity's name is this number as text.
} row;

typedef struct model {
    row rows[SLOTS];
} model;

typedef struct trial {
    uint64_t seed;
    uint32_t crowd; // Slots in play: small trials collide often, and large ones span pages.
    td_world *world;
    model now;
    td_reader *readers[COPIES];
    model seen[COPIES];
    td_snapshot *snapshots[COPIES];
    model saved[COPIES];
    uint64_t saved_hashes[COPIES];
} trial;

typedef struct text {
    char digits[16];
} text;

static text text_of(int number) {
    text made;
    (void)snprintf(made.digits, sizeof made.digits, "%d", number);
    return made;
}

static td_entity handle(const model *m, uint32_t slot) {
    return (td_entity){slot, m->rows[slot].generation};
}

// ---- Operations

static uint32_t spawn(trial *t) {
    uint32_t slot = 1;
    while (slot < t->crowd && t->now.rows[slot].generation % 2) {
        slot++;
    }
    if (slot == t->crowd) {
        return 0;
    }
    t->now.rows[slot].generation++;
    assert_same(td_spawn(t->world), handle(&t->now, slot));
    return slot;
}

// Changes one entity, or spawns one and returns its slot.
static uint32_t mutate(trial *t) {
    uint32_t slot = 1 + roll(&t->seed, t->crowd - 1);
    row *r = &t->now.rows[slot];
    td_entity e = handle(&t->now, slot);
    bool alive = r->generation % 2;
    int value = (int)roll(&t->seed, 3);
    switch (roll(&t->seed, 9)) {
    case 0:
        assert_int_equal(td_destroy(t->world, e), alive);
        *r = (row){.generation = r->generation + alive};
        return 0;
    case 1:
    case 2:
        assert_int_equal(TD_PUT(t->world, e, Count, (Count){value, 0}), r->has_count = alive);
        r->count = value;
        return 0;
    case 3:
        assert_int_equal(TD_REMOVE(t->world, e, Count), r->has_count);
        r->has_count = false;
        return 0;
    case 4:
    case 5:
        r->name = value ? (int)roll(&t->seed, 100000) : 0;
        assert_int_equal(TD_SET(t->world, e, Named, .name = text_of(r->name).digits), r->has_name = alive);
        return 0;
    case 6:
        r->is_frozen = value ? TD_ADD(t->world, e, Frozen) : TD_REMOVE(t->world, e, Frozen) && false;
        return 0;
    default:
        return spawn(t);
    }
}

static uint32_t next_thawed_count(const trial *t, uint32_t slot, const bool *is_new) {
    while (slot < SLOTS && (!t->now.rows[slot].has_count || t->now.rows[slot].is_frozen || is_new[slot])) {
        slot++;
    }
    return slot;
}

static void update_while_mutating(trial *t) {
    bool is_new[SLOTS] = {false};
    uint32_t slot = 0;
    TD_UPDATE_EACH(t->world, it, TD_WITH(Count, count), TD_WITHOUT(Frozen)) {
        slot = next_thawed_count(t, slot + 1, is_new);
        assert_true(slot < SLOTS && td_same(it.entity, handle(&t->now, slot)));
        assert_int_equal(count->value, t->now.rows[slot].count);
        count->value += roll(&t->seed, 4) == 0;
        while (roll(&t->seed, 3) == 0) {
            is_new[mutate(t)] = true;
        }
        if (td_same(it.entity, handle(&t->now, slot))) {
            t->now.rows[slot].count = count->value;
        }
    }
    assert_int_equal(next_thawed_count(t, slot + 1, is_new), SLOTS);
}

static void write_columns(trial *t) {
    TD_EACH_CHUNK(t->world, it, TD_HAVING(Count), TD_HAVING(Named)) {
        int32_t *values = TD_COLUMN(it, Count, value);
        for (uint32_t i = 0; i < it.count; i++) {
            values[i] += values[i] % 2;
        }
    }
    for (row *r = t->now.rows; r < t->now.rows + SLOTS; r++) {
        r->count += r->has_name ? r->count % 2 : 0;
    }
}

static void save_or_restore(trial *t) {
    uint32_t i = roll(&t->seed, COPIES);
    if (t->snapshots[i] && roll(&t->seed, 2)) {
        assert_true(td_snapshot_restore(t->snapshots[i], NULL));
        assert_int_equal(td_world_hash(t->world), t->saved_hashes[i]);
        t->now = t->saved[i];
        return;
    }
    t->snapshots[i] = t->snapshots[i] ? t->snapshots[i] : td_snapshot_create(t->world, NULL);
    assert_true(td_snapshot_save(t->snapshots[i], NULL));
    t->saved[i] = t->now;
    t->saved_hashes[i] = td_world_hash(t->world);
}

// ---- Checks

static bool is_news(td_match match, bool of_name, row before, row after) {
    bool had = of_name ? before.has_name : before.has_count;
    bool has = of_name ? after.has_name : after.has_count;
    bool stayed = had && has && before.generation == after.generation;
    bool differs = of_name ? before.name != after.name : before.count != after.count;
    return match == TD_MATCH_REMOVED ? had && !stayed
                                     : has && (!stayed || (match == TD_MATCH_CHANGED && differs));
}

static void check_news(trial *t, uint32_t i, td_match match, bool of_name) {
    const td_term terms[] = {{match, of_name ? TD_TRAIT_OF(Named) : TD_TRAIT_OF(Count), NULL},
                             {TD_MATCH_SINCE, NULL, t->readers[i]}};
    td_walk walk;
    td_entity entity;
    td_walk_begin(&walk, t->world, terms, 2);
    for (uint32_t slot = 1; slot < t->crowd; slot++) {
        if (is_news(match, of_name, t->seen[i].rows[slot], t->now.rows[slot])) {
            assert_true(td_walk_next(&walk, &entity));
            assert_same(entity, handle(match == TD_MATCH_REMOVED ? &t->seen[i] : &t->now, slot));
        }
    }
    assert_false(td_walk_next(&walk, &entity));
}

static void look(trial *t) {
    uint32_t i = roll(&t->seed, COPIES);
    td_reader_look(t->readers[i]);
    for (td_match match = TD_MATCH_ADDED; match <= TD_MATCH_REMOVED; match++) {
        check_news(t, i, match, false);
        check_news(t, i, match, true);
    }
    t->seen[i] = t->now;
}

static void check_contents(trial *t) {
    for (uint32_t slot = 1; slot < t->crowd; slot++) {
        row r = t->now.rows[slot];
        td_entity e = handle(&t->now, slot);
        assert_int_equal(td_is_alive(t->world, e), r.generation % 2);
        assert_int_equal(TD_HAS(t->world, e, Frozen), r.is_frozen);
        assert_int_equal(TD_GET(t->world, e, Count).value, r.has_count ? r.count : 7);
        assert_string_equal(TD_GET(t->world, e, Named).name, r.has_name ? text_of(r.name).digits : "nobody");
    }
}

// A copy has no history, so its hash is computed whole.
static void check_hash(trial *t, const td_game *game) {
    td_world *copy = td_world_migrate(t->world, TD_WORLD_DEF(.game = game), NULL);
    assert_int_equal(td_world_hash(copy), td_world_hash(t->world));
    td_world_destroy(copy);
}

static void operate(trial *t, const td_game *game) {
    uint32_t choice = roll(&t->seed, 200);
    if (choice < 4) {
        update_while_mutating(t);
    } else if (choice < 6) {
        write_columns(t);
    } else if (choice < 10) {
        save_or_restore(t);
    } else if (choice < 16) {
        look(t);
    } else if (choice < 22) {
        run_steps(t->world, 1); // Sweeps strings.
    } else if (choice < 23) {
        check_contents(t);
        check_hash(t, game);
    } else if (choice < 24) {
        for (uint32_t i = roll(&t->seed, t->crowd); i > 0; i--) {
            spawn(t);
            mutate(t);
        }
    } else {
        mutate(t);
    }
}

static void the_world_agrees_with_a_plain_model(void **state) {
    static trial t;
    static const uint32_t crowds[] = {6, 70, 300, SLOTS};
    uint64_t seed = *(const uint64_t *)*state;
    play p = play_start(list_traits, NULL);
    t = (trial){.seed = seed,
                .crowd = crowds[seed % 4],
                .world = p.world,
                .readers = {td_reader_create(p.world), td_reader_create(p.world)}};
    for (int i = 0; i < OPERATIONS; i++) {
        operate(&t, p.game);
    }
    check_contents(&t);
    check_hash(&t, p.game);
    play_stop(p);
}

int main(void) {
    static uint64_t seeds[SEEDS];
    static char names[SEEDS][64];
    struct CMUnitTest tests[SEEDS];
    for (int i = 0; i < SEEDS; i++) {
        seeds[i] = (uint64_t)i;
        (void)snprintf(names[i], sizeof names[i], "the_world_agrees_with_a_plain_model, seed %d", i);
        tests[i] = (struct CMUnitTest){names[i], the_world_agrees_with_a_plain_model, NULL, NULL, &seeds[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
