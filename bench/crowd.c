// Usage: crowd PLAYERS STEPS clients|stand-ins
// Row R5: a room's steps with running players and ten entities for each, a fifth of them moving, at 1,000
// players a square kilometre and with 40 m of interest. The players are in this process, on perfect virtual
// lines, and only the room's share of each tick is timed.
// Prints {"medianMs", "meanMs", "p99Ms", "worstMs", "bytesPerSecond", "mib"}.
#include "meters.h"
#include "net/link.h"
#include "physics/rulings.h"
#include "require.h"
#include "stand_in.h"
#include "step/game.h"
#include "times.h"

#include <math.h>
#include <string.h>
#include <tandem/plugins/characters.h>
#include <tandem/tandem.h>

enum { ENTITIES_PER_PLAYER = 10, MOVER_EVERY = 5, WARM_STEPS = 90 };

typedef struct player {
    tdi_link link; // Without a client, if it has a stand-in.
    stand_in stand_in;
    td_entity body;
    td_vec3 position, velocity;
    float yaw;
    int64_t epoch;
} player;

static struct {
    int count;
    float edge; // Metres from the middle, within which all start.
    player *players;
    td_world *world;
    tdi_host *host;
    double bytes; // That all players have been sent.
} run;

// ---- The game

TD_TRAIT(Vigour, "vigour", TD_U16(hp, 100));
TD_TRAIT(Stroller, "stroller", TD_SERVER_ONLY, TD_F32(turn, 0));

static void stroll(const td_step *step) {
    TD_UPDATE_EACH(step->world, it, TD_WITH(Stroller, stroller), TD_WITH(td_transform, at)) {
        at->rotation =
            td_quat_normalize(td_quat_mul(at->rotation, td_quat_from_yaw(stroller->turn * step->dt)));
        at->position = td_v3_add(at->position, td_quat_rotate(at->rotation, td_v3(0, 0, -5 * step->dt)));
    }
}

TD_PLUGIN(stroll_plugin, b, .name = "stroll", .description = "Walks some entities in circles.") {
    TD_LIST_TRAIT(b, Vigour);
    TD_LIST_TRAIT(b, Stroller);
    TD_SYSTEM(b, TD_MOTION, stroll);
}

static void plain(td_scene *s) {
    TD_ENTITY(s, .position = {0, -0.5f, 0},
              .collider = TD_COLLIDER(.size = {2 * run.edge + 100, 1, 2 * run.edge + 100})) {
    }
    int side = (int)ceilf(sqrtf((float)run.count));
    for (int i = 0; i < run.count; i++) {
        int column = i % side, row = i / side;
        TD_ENTITY(
            s, .position = {run.edge * (2.0f * column / side - 1), 0, run.edge * (2.0f * row / side - 1)}) {
            TD_USE(s, td_character_spawn, .model = "");
        }
    }
}

static void list_parts(td_builder *b) {
    TD_USE_PLUGIN(b, td_physics_plugin);
    TD_USE_PLUGIN(b, td_characters_plugin);
    TD_USE_PLUGIN(b, stroll_plugin);
    TD_SCENE(b, plain);
}

static void scatter(td_world *world) {
    for (int i = 0; i < ENTITIES_PER_PLAYER * run.count; i++) {
        td_entity entity = td_spawn(world);
        TD_ADD(world, entity, Vigour);
        TD_SET(world, entity, td_transform,
               .position = {td_random_between(world, -run.edge, run.edge), 0,
                            td_random_between(world, -run.edge, run.edge)});
        if (i % MOVER_EVERY == 0) {
            TD_SET(world, entity, Stroller, .turn = td_random_between(world, 0.25f, 1));
        }
    }
}

// ---- The players

static td_entity body_of(const player *p) {
    return TD_GET(run.world, td_seat(run.world, tdi_peer_player(p->link.peer)), td_player).body;
}

// A stand-in reads where it starts from the room's world, since it has none.
static bool find_body(player *p) {
    tdi_ruling ruling;
    if (td_is_none(p->body) && p->stand_in.player &&
        td_get(run.world, body_of(p), TD_TRAIT_OF(tdi_ruling), &ruling) &&
        p->stand_in.known >= ruling.epoch) {
        p->body = body_of(p);
        p->position = ruling.position;
        p->epoch = ruling.epoch;
    }
    return !td_is_none(p->body);
}

// Journals the move that a character on level ground would make.
static void run_as_character(player *p, float yaw) {
    const td_characters_options usual = TD_DEFAULTS(td_characters_options);
    const float dt = 1.0f / TD_STEPS_PER_SECOND;
    td_vec3 lack = td_v3_sub(td_quat_rotate(td_quat_from_yaw(yaw), td_v3(0, 0, -usual.speed)), p->velocity);
    p->velocity =
        td_v3_add(p->velocity, td_v3_scale(lack, fminf(usual.acceleration * dt / td_v3_length(lack), 1)));
    p->position = td_v3_add(p->position, td_v3_scale(p->velocity, dt));
    p->yaw += fmaxf(fminf(remainderf(yaw - p->yaw, 2 * TD_PI), usual.turnSpeed * dt), -usual.turnSpeed * dt);
    tdi_move move = {.numbers = {[TDI_MOVE_KNOWN] = p->stand_in.known,
                                 [TDI_MOVE_FLAGS] = TDI_ON_GROUND,
                                 [TDI_MOVE_STEP] = p->stand_in.step + 1,
                                 [TDI_MOVE_EPOCH] = p->epoch}};
    tdi_set_move_state(&move, (td_transform){p->position, td_quat_from_yaw(p->yaw)},
                       (td_velocity){.linear = p->velocity});
    tdi_journal_add_move(&p->stand_in.journal, p->body, &move, 0);
}

static void step_player(player *p, const td_input *input) {
    td_error error;
    if (p->link.client) {
        require(tdi_client_step(p->link.client, input, &error), &error);
        return;
    }
    if (find_body(p)) {
        run_as_character(p, input->yaw);
    }
    stand_in_step(&p->stand_in, input);
}

static void deliver(player *p) {
    for (td_bytes message; tdi_line_take(&p->link.down, &message);) {
        run.bytes += (double)message.size;
        if (p->link.client) {
            tdi_client_receive(p->link.client, message);
        } else {
            stand_in_receive(&p->stand_in, message);
        }
    }
    tdi_link_pass_time(&p->link);
}

static void connect_players(const td_game *game, bool are_stand_ins) {
    static const td_allocator heap;
    static tdi_wire wire;
    td_error error = {.message = "the players could not start"};
    run.players = calloc((size_t)run.count, sizeof *run.players);
    require(run.players && tdi_wire_build(&heap, &wire, &game->schema), &error);
    for (player *p = run.players; p < run.players + run.count; p++) {
        require(tdi_link_open(&p->link, &(tdi_link_def){.host = run.host, .game = game, .allocator = &heap},
                              &error),
                &error);
        if (are_stand_ins) {
            tdi_client_destroy(p->link.client);
            p->link.client = NULL;
            p->stand_in = (stand_in){.wire = &wire, .send = tdi_line_sink(&p->link.up)};
        }
    }
}

static void check_players(void) {
    for (const player *p = run.players; p < run.players + run.count; p++) {
        require(td_v3_length(TD_GET(run.world, body_of(p), td_velocity).linear) > 1 &&
                    !TD_GET(run.world, body_of(p), tdi_ruling).setBacks && !td_refused_commands(run.world),
                &(td_error){.message = "a player is not running freely"});
    }
}

// ---- Measuring

// Returns its time, with that of taking the players' messages.
__attribute__((noinline)) static double step_room(void) {
    td_error error;
    double start = cpu_ms();
    for (player *p = run.players; p < run.players + run.count; p++) {
        tdi_link_reach_host(&p->link);
    }
    require(tdi_host_before_step(run.host, &error) && td_world_step(run.world, &error) &&
                tdi_host_after_step(run.host, &error),
            &error);
    return cpu_ms() - start;
}

static double tick(int number) {
    for (int i = 0; i < run.count; i++) {
        int turns = (i + number / 30) % 12;
        step_player(&run.players[i], &(td_input){.moveZ = -1, .yaw = (float)turns / 2 - 3});
    }
    double spent = step_room();
    for (player *p = run.players; p < run.players + run.count; p++) {
        deliver(p);
    }
    return spent;
}

// Returns the memory that it held.
static double close_room(void) {
    double before = heap_mib();
    tdi_host_destroy(run.host);
    td_world_destroy(run.world);
    return before - heap_mib();
}

int main(int argc, char **argv) {
    td_error error = {.message = "usage: crowd PLAYERS STEPS clients|stand-ins"};
    require(argc == 4, &error);
    run.count = (int)strtol(argv[1], NULL, 10);
    run.edge = 450 * sqrtf((float)run.count / 1000);
    int steps = (int)strtol(argv[2], NULL, 10);
    double *times = run.count > 0 && steps > 0 ? calloc((size_t)steps, sizeof *times) : NULL, sum = 0;
    require(times, &error);
    const td_game *game = td_game_create(TD_GAME_DEF(list_parts), &error);
    require(game, &error);
    run.world = td_world_create(TD_WORLD_DEF(.game = game, .scene = "plain", .role = TD_ROLE_ROOM), &error);
    require(run.world, &error);
    scatter(run.world);
    run.host = tdi_host_create(
        &TDI_HOST_DEF(.world = run.world, .max_players = (uint32_t)run.count, .stream.interest_radius = 40),
        &error);
    require(run.host, &error);
    connect_players(game, strcmp(argv[3], "stand-ins") == 0);
    for (int i = 0; i < WARM_STEPS; i++) {
        tick(i);
    }
    check_players();
    run.bytes = 0;
    for (int i = 0; i < steps; i++) {
        sum += times[i] = tick(WARM_STEPS + i);
    }
    check_players();
    sort_times(times, (size_t)steps);
    printf("{\"medianMs\": %.2f, \"meanMs\": %.2f, \"p99Ms\": %.2f, \"worstMs\": %.2f, "
           "\"bytesPerSecond\": %.0f, \"mib\": %.1f}\n",
           times[steps / 2], sum / steps, times[(steps * 99 + 99) / 100 - 1], times[steps - 1],
           run.bytes * TD_STEPS_PER_SECOND / steps / run.count, close_room());
    free(times);
    return 0;
}
