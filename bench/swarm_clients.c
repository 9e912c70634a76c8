// Usage: swarm_clients PORT COUNT WARM_SECONDS SECONDS MIRRORS [REPORT_BYTES]
// Plays the swarm on a server on loopback. The first MIRRORS players have the client that a page runs, and
// the rest a stand-in. With REPORT_BYTES, for bare_room.c, those only send a message of that size in each
// frame. rows/rooms.mjs says what it prints.
#include "net/client.h"
#include "net/protocol.h"
#include "require.h"
#include "stand_in.h"
#include "step/game.h"
#include "swarm/src/swarm.h"

#include <libwebsockets.h>
#include <math.h>
#include <string.h>

enum { STEPS_PER_INPUT = 3 };

typedef struct player {
    struct lws *wsi;    // NULL until it is open.
    tdi_client *client; // Or NULL.
    stand_in stand_in;
    tdi_writer message; // The fragments so far of one.
} player;

typedef struct traffic {
    double messages, bytes;
} traffic;

static struct {
    struct lws_context *context;
    lws_sorted_usec_list_t timer;
    player *players;
    long count, mirrors, report_bytes, ticks;
    traffic down, up;
    lws_usec_t started_at;
} run;

static bool send_message(void *context, td_bytes message) {
    static uint8_t frame[LWS_PRE + TDI_MAX_PACKET];
    run.up.messages++;
    run.up.bytes += (double)message.size;
    memcpy(frame + LWS_PRE, message.data, message.size);
    return lws_write(((player *)context)->wsi, frame + LWS_PRE, message.size, LWS_WRITE_BINARY) >= 0;
}

static void receive(player *p, td_bytes message) {
    run.down.messages++;
    run.down.bytes += (double)message.size;
    if (p->client) {
        tdi_client_receive(p->client, message);
    } else if (!run.report_bytes) {
        stand_in_receive(&p->stand_in, message);
    }
}

static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *context, void *in, size_t size) {
    static const td_error lost = {.message = "a client has lost its connection"};
    player *p = context;
    require(reason != LWS_CALLBACK_CLIENT_CONNECTION_ERROR && reason != LWS_CALLBACK_CLIENT_CLOSED, &lost);
    if (reason == LWS_CALLBACK_CLIENT_ESTABLISHED) {
        p->wsi = wsi;
    } else if (reason == LWS_CALLBACK_CLIENT_RECEIVE) {
        tdi_put(&p->message, in, size);
        if (lws_is_final_fragment(wsi)) {
            receive(p, tdi_written(&p->message));
            tdi_writer_clear(&p->message);
        }
    }
    return 0;
}

static void step_player(player *p, const td_input *input) {
    static const uint8_t zeros[TDI_MAX_PACKET];
    td_error error;
    if (p->client) {
        require(tdi_client_step(p->client, input, &error), &error);
        require(!*tdi_client_refusal(p->client) ||
                    td_fail(&error, TD_IO_FAILED, "%s", tdi_client_refusal(p->client)),
                &error);
    } else if (!run.report_bytes) {
        stand_in_step(&p->stand_in, input);
    } else if (run.ticks % STEPS_PER_INPUT == 0) {
        send_message(p, (td_bytes){zeros, (size_t)run.report_bytes});
    }
}

static void tick(lws_sorted_usec_list_t *timer) {
    td_input input = {.yaw = (float)(run.ticks++ / STEPS_PER_INPUT % 100) / 50};
    for (player *p = run.players; p < run.players + run.count; p++) {
        if (p->wsi) {
            step_player(p, &input);
        }
    }
    lws_usec_t wait = run.started_at + run.ticks * LWS_US_PER_SEC / TD_STEPS_PER_SECOND - lws_now_usecs();
    lws_sul_schedule(run.context, 0, timer, tick, wait > 0 ? wait : 1);
}

// Counts the traffic afresh, and returns the seconds that it took.
static double play_for(long seconds) {
    run.down = run.up = (traffic){0};
    lws_usec_t start = lws_now_usecs();
    while (lws_now_usecs() - start < seconds * LWS_US_PER_SEC) {
        lws_service(run.context, 0);
    }
    return (double)(lws_now_usecs() - start) / LWS_US_PER_SEC;
}

static void print_traffic(const char *name, traffic all, double seconds) {
    double shares = seconds * (double)run.count;
    printf("\"%s\": {\"messages\": %.2f, \"bytes\": %.1f}, ", name, all.messages / shares,
           all.bytes / shares);
}

static void print_view(td_world *world) {
    require(world, &(td_error){.message = "a client has not joined"});
    printf("{\"player\": %u, \"tick\": %u, \"members\": [", td_local_player(world),
           TD_GET(world, TD_ROOT, Swarm).tick);
    TD_READ_EACH(world, it, TD_WITH(Vigour, vigour), TD_WITH(td_transform, at)) {
        printf("%s[%u, %.9g, %.9g, %.9g]", it.index ? ", " : "", vigour->hp, at->position.x, at->position.z,
               2 * atan2f(at->rotation.y, at->rotation.w));
    }
    printf("]}");
}

static void connect_players(const td_game *game, int port) {
    static const struct lws_protocols protocols[] = {{.name = "tandem", .callback = on_event}, {0}};
    static const td_allocator heap;
    static tdi_wire wire;
    lws_set_log_level(0, NULL);
    run.context = lws_create_context(&(struct lws_context_creation_info){.port = CONTEXT_PORT_NO_LISTEN,
                                                                         .protocols = protocols,
                                                                         .http_proxy_address = "",
                                                                         .gid = -1,
                                                                         .uid = -1});
    run.players = calloc((size_t)run.count, sizeof *run.players);
    require(run.context && run.players && tdi_wire_build(&heap, &wire, &game->schema),
            &(td_error){.message = "the clients could not start"});
    for (player *p = run.players; p < run.players + run.count; p++) {
        td_error error;
        p->message.allocator = &heap;
        p->stand_in = (stand_in){.wire = &wire, .send = {send_message, p}};
        if (p < run.players + run.mirrors) {
            p->client = tdi_client_create(
                &(tdi_client_def){.game = game, .send = {send_message, p}, .is_lossless = true}, &error);
            require(p->client, &error);
        }
        lws_client_connect_via_info(&(struct lws_client_connect_info){.context = run.context,
                                                                      .address = "127.0.0.1",
                                                                      .host = "127.0.0.1",
                                                                      .port = port,
                                                                      .path = "/room",
                                                                      .userdata = p});
    }
}

int main(int argc, char **argv) {
    require(argc == 6 || argc == 7,
            &(td_error){.message =
                            "usage: swarm_clients PORT COUNT WARM_SECONDS SECONDS MIRRORS [REPORT_BYTES]"});
    td_error error;
    const td_game *game = td_game_create(td_game_entry(), &error);
    require(game, &error);
    run.count = strtol(argv[2], NULL, 10);
    run.mirrors = strtol(argv[5], NULL, 10);
    run.report_bytes = argc == 7 ? strtol(argv[6], NULL, 10) : 0;
    require(run.mirrors <= run.count && run.report_bytes >= 0 && run.report_bytes <= TDI_MAX_PACKET,
            &(td_error){.message = "MIRRORS is at most COUNT, and REPORT_BYTES at most a packet's"});
    connect_players(game, (int)strtol(argv[1], NULL, 10));
    run.started_at = lws_now_usecs();
    tick(&run.timer);

    play_for(strtol(argv[3], NULL, 10));
    puts("measuring");
    fflush(stdout);
    double seconds = play_for(strtol(argv[4], NULL, 10));
    putchar('{');
    print_traffic("down", run.down, seconds);
    print_traffic("up", run.up, seconds);
    fputs("\"views\": [", stdout);
    for (player *p = run.players; p < run.players + run.mirrors; p++) {
        // What has left its view goes at a client's next step.
        require(tdi_client_step(p->client, NULL, &error), &error);
        fputs(p > run.players ? ", " : "", stdout);
        print_view(tdi_client_world(p->client));
    }
    puts("]}");
    return 0;
}
