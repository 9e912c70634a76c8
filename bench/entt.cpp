// The workloads on EnTT. Walks use an owning group, its fastest form; the other rows have none, as it slows
// them.
#include "harness.h"

#include <cstdlib>
#include <cstring>
#include <entt/entity/mixin.hpp>
#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>
#include <vector>

namespace {

struct Position : bench_vec3 {};
struct Velocity : bench_vec3 {};
struct Health {
    int32_t hp;
};
struct Shield {
    int32_t strength;
};

entt::entity spawn(entt::registry &registry, uint32_t index, uint32_t stride) {
    entt::entity entity = registry.create();
    registry.emplace<Position>(entity, bench_position(index));
    registry.emplace<Velocity>(entity, bench_velocity(index, stride));
    registry.emplace<Health>(entity, bench_hp(index));
    return entity;
}

std::vector<entt::entity> populate(entt::registry &registry, uint32_t count, uint32_t stride) {
    std::vector<entt::entity> entities(count);
    for (uint32_t i = 0; i < count; i++) {
        entities[i] = spawn(registry, i, stride);
    }
    return entities;
}

double weigh(entt::registry &registry) {
    double sum = 0;
    registry.view<Position, Health>().each(
        [&](const Position &p, const Health &health) { sum += bench_weigh(p.x, p.y, p.z, health.hp); });
    return sum;
}

void move(Position &position, const Velocity &velocity) {
    position.x += velocity.x * BENCH_DT;
    position.y += velocity.y * BENCH_DT;
    position.z += velocity.z * BENCH_DT;
}

BENCH_VECTORISED double move_by_columns(bench *b, uint32_t count) {
    entt::registry registry;
    populate(registry, count, 1);
    auto movers = registry.group<Position, Velocity>();
    while (bench_next_pass(b)) {
        movers.each([](Position &position, const Velocity &velocity) { move(position, velocity); });
    }
    return weigh(registry);
}

// EnTT does not find changes, so the loop compares and reports them.
double move_and_read_changes(bench *b, uint32_t count) {
    entt::registry registry;
    populate(registry, count, 100);
    auto movers = registry.group<Position, Velocity>();
    auto &changed = registry.storage<entt::reactive>();
    changed.on_update<Position>();
    double sum = 0;
    while (bench_next_pass(b)) {
        movers.each([&](entt::entity entity, const Position &position, const Velocity &velocity) {
            Position next = position;
            move(next, velocity);
            if (next.x != position.x || next.y != position.y || next.z != position.z) {
                registry.replace<Position>(entity, next);
            }
        });
        for (entt::entity entity : changed) {
            sum += movers.get<Position>(entity).x;
        }
        changed.clear();
    }
    return sum + weigh(registry);
}

double spawn_and_destroy(bench *b, uint32_t count) {
    entt::registry registry;
    std::vector<entt::entity> entities(count);
    double sum = 0;
    while (bench_next_pass(b)) {
        for (uint32_t i = 0; i < count; i++) {
            entities[i] = spawn(registry, i, 1);
        }
        bench_pause(b);
        sum += weigh(registry);
        bench_resume(b);
        for (entt::entity entity : entities) {
            registry.destroy(entity);
        }
    }
    return sum + weigh(registry);
}

double sum_shields(entt::registry &registry) {
    double sum = 0;
    registry.view<Shield>().each([&](const Shield &shield) { sum += shield.strength; });
    return sum;
}

double add_and_remove(bench *b, uint32_t count) {
    entt::registry registry;
    std::vector<entt::entity> entities = populate(registry, count, 1);
    double sum = 0;
    while (bench_next_pass(b)) {
        for (entt::entity entity : entities) {
            registry.emplace<Shield>(entity, 5);
        }
        bench_pause(b);
        sum += sum_shields(registry);
        bench_resume(b);
        for (entt::entity entity : entities) {
            registry.erase<Shield>(entity);
        }
    }
    return sum + sum_shields(registry);
}

double get_shuffled(bench *b, uint32_t count) {
    entt::registry registry;
    std::vector<entt::entity> entities = populate(registry, count, 1);
    std::vector<entt::entity> shuffled(count);
    uint32_t *order = bench_shuffled(count);
    for (uint32_t i = 0; i < count; i++) {
        shuffled[i] = entities[order[i]];
    }
    std::free(order);
    double sum = 0;
    while (bench_next_pass(b)) {
        int64_t total = 0;
        for (entt::entity entity : shuffled) {
            const Position &position = registry.get<Position>(entity);
            total += (int64_t)(position.x + position.y + position.z);
        }
        sum += (double)total;
    }
    return sum;
}

// The archives are the plainest possible: bytes in a buffer that is already large enough.
struct Writer {
    char *cursor;
    template <typename T> void operator()(const T &value) {
        std::memcpy(cursor, &value, sizeof value);
        cursor += sizeof value;
    }
};

struct Reader {
    const char *cursor;
    template <typename T> void operator()(T &value) {
        std::memcpy(&value, cursor, sizeof value);
        cursor += sizeof value;
    }
};

template <typename Snapshot, typename Archive> void transfer(Snapshot &&snapshot, Archive archive) {
    snapshot.template get<entt::entity>(archive);
    snapshot.template get<Position>(archive);
    snapshot.template get<Velocity>(archive);
    snapshot.template get<Health>(archive);
}

void change_everything(bench *b, entt::registry &registry) {
    bench_pause(b);
    registry.view<Position, Velocity, Health>().each(
        [](Position &position, Velocity &velocity, Health &health) {
            move(position, velocity);
            velocity.y += 1;
            health.hp += 1;
        });
    bench_resume(b);
}

double save_and_restore(bench *b, uint32_t count) {
    entt::registry registry;
    populate(registry, count, 1);
    std::vector<char> saved(64 * (size_t{count} + 1));
    while (bench_next_pass(b)) {
        change_everything(b, registry);
        transfer(entt::snapshot{registry}, Writer{saved.data()});
        change_everything(b, registry);
        // The loader needs an empty registry. Clearing each storage keeps its memory.
        registry.clear<Position, Velocity, Health>();
        registry.storage<entt::entity>().clear();
        transfer(entt::snapshot_loader{registry}, Reader{saved.data()});
    }
    return weigh(registry);
}

} // namespace

int main(int argc, char **argv) {
    const bench_row rows[] = {{"E1", move_by_columns},   {"E2", move_and_read_changes},
                              {"E3", spawn_and_destroy}, {"E4", add_and_remove},
                              {"E5", get_shuffled},      {"E6", save_and_restore}};
    return bench_main(argc, argv, rows, std::size(rows));
}
