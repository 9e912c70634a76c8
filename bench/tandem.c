// The workloads on Tandem, through its public API, with a reader watching for changes as a game's would.
#include "harness.h"
#include "require.h"

#include <tandem/tandem.h>

TD_TRAIT(Position, "position", TD_VEC3(value, 0, 0, 0));
TD_TRAIT(Velocity, "speed", TD_VEC3(value, 0, 0, 0));
TD_TRAIT(Health, "health", TD_I32(hp, 0));
TD_TRAIT(Shield, "shield", TD_I32(strength, 5));

TD_PLUGIN(bench_plugin, b, .name = "bench", .description = "The traits that the workloads use.") {
    TD_LIST_TRAIT(b, Position);
    TD_LIST_TRAIT(b, Velocity);
    TD_LIST_TRAIT(b, Health);
    TD_LIST_TRAIT(b, Shield);
}

static void list_parts(td_builder *b) {
    TD_USE_PLUGIN(b, bench_plugin);
}

typedef struct fixture {
    td_game *game;
    td_world *world;
    td_reader *reader;
    td_entity *entities;
} fixture;

// In line, as in the other contestants, so that no division by `stride` is timed.
TD_INLINE void spawn(fixture f, uint32_t count, uint32_t stride) {
    for (uint32_t i = 0; i < count; i++) {
        bench_vec3 p = bench_position(i);
        bench_vec3 v = bench_velocity(i, stride);
        td_entity entity = td_spawn(f.world);
        TD_PUT(f.world, entity, Position, (Position){{p.x, p.y, p.z}});
        TD_PUT(f.world, entity, Velocity, (Velocity){{v.x, v.y, v.z}});
        TD_PUT(f.world, entity, Health, (Health){bench_hp(i)});
        f.entities[i] = entity;
    }
}

static double read_changes(fixture f) {
    double sum = 0;
    td_reader_look(f.reader);
    TD_READ_EACH(f.world, it, TD_WITH(Position, position), TD_CHANGED(Position), TD_SINCE(f.reader)) {
        sum += position->value.x;
    }
    return sum;
}

static fixture open_empty(uint32_t count) {
    td_error error;
    fixture f = {.entities = bench_allocate(count, sizeof(td_entity))};
    f.game = td_game_create(TD_GAME_DEF(list_parts), &error);
    require(f.game, &error);
    f.world = td_world_create(TD_WORLD_DEF(.game = f.game), &error);
    require(f.world, &error);
    f.reader = td_reader_create(f.world);
    require(td_world_check(f.world, &error), &error);
    read_changes(f);
    return f;
}

static fixture open_populated(uint32_t count, uint32_t stride) {
    fixture f = open_empty(count);
    spawn(f, count, stride);
    read_changes(f);
    return f;
}

// Passes `check` through, unless the world kept an error.
static double close_with(fixture f, double check) {
    td_error error;
    require(td_world_check(f.world, &error), &error);
    td_world_destroy(f.world);
    td_game_destroy(f.game);
    free(f.entities);
    return check;
}

static double weigh(td_world *world) {
    double sum = 0;
    TD_READ_EACH(world, it, TD_WITH(Position, p), TD_WITH(Health, health)) {
        sum += bench_weigh(p->value.x, p->value.y, p->value.z, health->hp);
    }
    return sum;
}

static inline void move(td_vec3 *position, const td_vec3 *velocity) {
    position->x += velocity->x * BENCH_DT;
    position->y += velocity->y * BENCH_DT;
    position->z += velocity->z * BENCH_DT;
}

TD_VECTORISED static void move_all(td_vec3 *restrict positions, const td_vec3 *restrict velocities,
                                   uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        move(&positions[i], &velocities[i]);
    }
}

static double move_by_columns(bench *b, uint32_t count) {
    fixture f = open_populated(count, 1);
    while (bench_next_pass(b)) {
        TD_EACH_CHUNK(f.world, it, TD_HAVING(Position), TD_HAVING(Velocity)) {
            move_all(TD_COLUMN(it, Position, value), TD_CONST_COLUMN(it, Velocity, value), it.count);
        }
    }
    return close_with(f, weigh(f.world));
}

static double move_and_read_changes(bench *b, uint32_t count) {
    fixture f = open_populated(count, 100);
    double sum = 0;
    while (bench_next_pass(b)) {
        TD_UPDATE_EACH(f.world, it, TD_WITH(Position, position), TD_WITH(Velocity, velocity)) {
            move(&position->value, &velocity->value);
        }
        sum += read_changes(f);
    }
    return close_with(f, sum + weigh(f.world));
}

static double spawn_and_destroy(bench *b, uint32_t count) {
    fixture f = open_empty(count);
    double sum = 0;
    while (bench_next_pass(b)) {
        spawn(f, count, 1);
        bench_pause(b);
        sum += weigh(f.world);
        bench_resume(b);
        for (uint32_t i = 0; i < count; i++) {
            td_destroy(f.world, f.entities[i]);
        }
    }
    return close_with(f, sum + weigh(f.world));
}

static double sum_shields(td_world *world) {
    double sum = 0;
    TD_READ_EACH(world, it, TD_WITH(Shield, shield)) {
        sum += shield->strength;
    }
    return sum;
}

static double add_and_remove(bench *b, uint32_t count) {
    fixture f = open_populated(count, 1);
    double sum = 0;
    while (bench_next_pass(b)) {
        for (uint32_t i = 0; i < count; i++) {
            TD_ADD(f.world, f.entities[i], Shield);
        }
        bench_pause(b);
        sum += sum_shields(f.world);
        bench_resume(b);
        for (uint32_t i = 0; i < count; i++) {
            TD_REMOVE(f.world, f.entities[i], Shield);
        }
    }
    return close_with(f, sum + sum_shields(f.world));
}

static double get_shuffled(bench *b, uint32_t count) {
    fixture f = open_populated(count, 1);
    td_entity *shuffled = bench_allocate(count, sizeof *shuffled);
    uint32_t *order = bench_shuffled(count);
    for (uint32_t i = 0; i < count; i++) {
        shuffled[i] = f.entities[order[i]];
    }
    free(order);
    double sum = 0;
    while (bench_next_pass(b)) {
        int64_t total = 0;
        for (uint32_t i = 0; i < count; i++) {
            td_vec3 position = TD_GET(f.world, shuffled[i], Position).value;
            total += (int64_t)(position.x + position.y + position.z);
        }
        sum += (double)total;
    }
    free(shuffled);
    return close_with(f, sum);
}

// Changes every trait of one entity in every `stride`.
static void change(bench *b, td_world *world, uint32_t stride) {
    bench_pause(b);
    TD_UPDATE_EACH(world, it, TD_WITH(Position, p), TD_WITH(Velocity, v), TD_WITH(Health, health)) {
        if (it.index % stride == 0) {
            move(&p->value, &v->value);
            v->value.y += 1;
            health->hp += 1;
        }
    }
    bench_resume(b);
}

static double save_and_restore(bench *b, uint32_t count) {
    fixture f = open_populated(count, 1);
    td_error error;
    td_snapshot *snapshot = td_snapshot_create(f.world, &error);
    require(snapshot, &error);
    while (bench_next_pass(b)) {
        change(b, f.world, 1);
        require(td_snapshot_save(snapshot, &error), &error);
        change(b, f.world, 1);
        require(td_snapshot_restore(snapshot, &error), &error);
    }
    return close_with(f, weigh(f.world));
}

static double hash_and_rewind_a_few(bench *b, uint32_t count) {
    fixture f = open_populated(count, 1);
    td_error error;
    td_snapshot *snapshot = td_snapshot_create(f.world, &error);
    require(snapshot, &error);
    uint32_t faults = 0;
    while (bench_next_pass(b)) {
        change(b, f.world, BENCH_FEW);
        require(td_snapshot_save(snapshot, &error), &error);
        uint64_t hash = td_world_hash(f.world);
        change(b, f.world, BENCH_FEW);
        require(td_snapshot_restore(snapshot, &error), &error);
        faults += td_world_hash(f.world) != hash;
    }
    return close_with(f, weigh(f.world) + faults);
}

int main(int argc, char **argv) {
    const bench_row rows[] = {{"E1", move_by_columns},      {"E2", move_and_read_changes},
                              {"E3", spawn_and_destroy},    {"E4", add_and_remove},
                              {"E5", get_shuffled},         {"E6", save_and_restore},
                              {"E7", hash_and_rewind_a_few}};
    return bench_main(argc, argv, rows, sizeof rows / sizeof *rows);
}
