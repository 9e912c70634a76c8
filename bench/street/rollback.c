// Row S3: `rollback SCENE < game.content` runs a room of the street and one client, and times each update for
// which the client replays 12 steps. Prints the median and the 99th percentile, in milliseconds, and the
// memory.
//
// A client that guesses right replays nothing. So the room moves the character, which runs in a circle, and
// gives it a small push in each step, which the client cannot foresee.
#include "../require.h"
#include "../times.h"
#include "net/link.h"

#include <tandem/plugins/characters.h>
#include <tandem/plugins/rounds.h>
#include <tandem/tandem.h>
#include <time.h>

enum { REPLAYED = 12, WARM_SAMPLES = 200, SAMPLES = 500, MOST_TICKS = 20000, MOST_CONTENT = 1 << 22 };

// A client replays the steps of a round trip, here six up and five down, and one of its lead.
static const td_line UP = {.latency_ms = 100}, DOWN = {.latency_ms = 83};

// WebAssembly has no clock of CPU time.
static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double memory_mib(void) {
#ifdef __wasm__
    return (double)__builtin_wasm_memory_size(0) / 16;
#else
    return 0;
#endif
}

static td_world *open_room(const td_game *game, const char *scene) {
    static uint8_t content[MOST_CONTENT];
    td_error error;
    td_world *world =
        td_world_create(TD_WORLD_DEF(.game = game, .scene = scene, .role = TD_ROLE_ROOM,
                                     .content = {content, fread(content, 1, sizeof content, stdin)}),
                        &error);
    require(world, &error);
    TD_UPDATE_EACH(world, it, TD_WITH(td_character_spawn, spawn)) {
        spawn->movedBy = TD_MOVED_BY_ROOM;
    }
    // A scene may have one round, however many streets it has.
    TD_READ_EACH(world, it, TD_HAVING(td_round)) {
        if (it.index > 0) {
            TD_REMOVE(world, it.entity, td_round);
        }
    }
    return world;
}

static void step_both(td_world *world, tdi_link *link, int tick) {
    td_error error;
    require(tdi_link_step(link, &(td_input){.moveZ = -1, .yaw = (float)(tick % 120) * TD_PI / 60}, &error),
            &error);
    TD_UPDATE_EACH(world, it, TD_HAVING(td_character), TD_WITH(td_velocity, velocity)) {
        velocity->linear.x += tick % 2 ? 1.0f : -1.0f;
    }
    require(tdi_host_before_step(link->host, &error) && td_world_step(world, &error) &&
                tdi_host_after_step(link->host, &error),
            &error);
}

int main(int argc, char **argv) {
    static const td_allocator heap;
    static tdi_link link;
    static double times[WARM_SAMPLES + SAMPLES];
    require(argc == 2, &(td_error){.message = "usage: rollback SCENE < game.content"});
    td_error error;
    const td_game *game = td_game_create(td_game_entry(), &error);
    require(game, &error);
    td_world *world = open_room(game, argv[1]);
    tdi_host *host = tdi_host_create(&TDI_HOST_DEF(.world = world, .max_players = 1), &error);
    require(host, &error);
    require(tdi_link_open(&link,
                          &(tdi_link_def){.host = host, .game = game, .quality = DOWN, .allocator = &heap},
                          &error),
            &error);
    link.up.quality = UP;
    for (int tick = 0, count = 0; count < WARM_SAMPLES + SAMPLES; tick++) {
        require(tick < MOST_TICKS, &(td_error){.message = "too few updates made the client replay 12 steps"});
        step_both(world, &link, tick);
        uint64_t before = tdi_client_stats_of(link.client).replayed_steps;
        double start = milliseconds();
        tdi_link_deliver(&link);
        times[count] = milliseconds() - start;
        count += tdi_client_stats_of(link.client).replayed_steps - before == REPLAYED;
    }
    double *timed = times + WARM_SAMPLES;
    sort_times(timed, SAMPLES);
    printf("{\"medianMs\": %.3f, \"p99Ms\": %.3f, \"mib\": %.2f}\n", timed[SAMPLES / 2],
           timed[SAMPLES * 99 / 100 - 1], memory_mib());
    return 0;
}
