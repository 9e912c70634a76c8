// tandem bots: real clients that play in a served room, for load.
#include "cli/bots_report.h"
#include "cli/options.h"
#include "cli/project.h"
#include "files/disk.h"

#include <stdlib.h>
#include <time.h>

#define NS_PER_MS 1000000
#define NS_PER_STEP (1000000000 / TD_STEPS_PER_SECOND)
#define MOST_STEPS_AT_ONCE 6
#define MOST_JOINING 16 // At once, so that a crowd's arrival is not the whole of the load.
#define STEPS_TO_LEAVE 120
#define TOKEN_SECONDS 86400

typedef struct flags {
    const char *game, *url, *token_key, *authorities;
    int64_t count, rooms;
    double seconds;
    uint64_t seed;
    bool stands_still, is_json;
} flags;

typedef enum phase { JOINING, PLAYING, LEAVING } phase;

typedef struct crowd {
    flags flags;
    tdi_room_url url;
    tdi_token_key key;
    tdi_arena tokens;
    tdi_project *project;
    uv_loop_t loop;
    uv_timer_t timer;
    uv_signal_t signals[2];
    tdi_dialer *dialer;
    tdi_bot *bots;
    uint32_t started;
    phase phase;
    uint64_t next_step_at, phase_began_at;
    tdi_bots_run run;
} crowd;

// NULL when memory runs out, which the room then refuses in words.
static const char *mint_token(crowd *c, uint32_t index) {
    char id[32];
    (void)snprintf(id, sizeof id, "bot-%u", index + 1);
    cJSON *claims = cJSON_CreateObject();
    cJSON_AddStringToObject(claims, "sub", id);
    cJSON_AddNumberToObject(claims, "exp", (double)(time(NULL) + TOKEN_SECONDS));
    tdi_writer token = {.allocator = &tdi_heap};
    tdi_token_sign(&token, &c->key, claims);
    const char *kept = tdi_arena_text(&c->tokens, tdi_written_text(&token));
    tdi_writer_free(&token);
    cJSON_Delete(claims);
    return kept;
}

static void start_bot(crowd *c) {
    uint32_t index = c->started++;
    tdi_room_url url = c->url;
    if (c->flags.rooms > 1) {
        (void)snprintf(url.room, sizeof url.room, "%.50s-%u", *c->url.room ? c->url.room : "bots",
                       index % (uint32_t)c->flags.rooms + 1);
    }
    tdi_bot_def def = {c->project->game, c->key.size ? mint_token(c, index) : NULL,
                       c->flags.seed + ((uint64_t)index << 32), c->flags.stands_still};
    tdi_bot_start(&c->bots[index], &def, c->dialer, &url);
}

static void begin_phase(crowd *c, phase next) {
    uint64_t now = uv_hrtime();
    if (next == PLAYING) {
        c->run.before = tdi_bots_traffic(c->bots, c->started);
        c->run.skipped_steps = 0;
    } else if (c->phase == PLAYING) {
        c->run.seconds = (double)(now - c->phase_began_at) / 1e9;
        c->run.after = tdi_bots_traffic(c->bots, c->started);
    }
    for (uint32_t i = 0; next == LEAVING && i < c->started; i++) {
        tdi_bot_leave(&c->bots[i]);
    }
    c->phase = next;
    c->phase_began_at = now;
}

static void step(crowd *c) {
    uint32_t joining = 0, active = 0, connected = 0;
    for (tdi_bot *bot = c->bots; bot < c->bots + c->started; bot++) {
        tdi_bot_step(bot);
        joining += !bot->is_leaving && !bot->joined_at;
        active += !bot->is_leaving;
        connected += bot->socket != NULL;
    }
    double elapsed = (double)(uv_hrtime() - c->phase_began_at);
    if (c->phase == JOINING && !joining && c->started == c->flags.count) {
        begin_phase(c, PLAYING);
    } else if (c->phase == JOINING) {
        for (; joining < MOST_JOINING && c->started < c->flags.count; joining++) {
            start_bot(c);
        }
    } else if (c->phase == PLAYING && (elapsed >= c->flags.seconds * 1e9 || !active)) {
        begin_phase(c, LEAVING);
    } else if (c->phase == LEAVING && (!connected || elapsed > 1e9 * STEPS_TO_LEAVE / TD_STEPS_PER_SECOND)) {
        uv_stop(&c->loop);
    }
}

static void on_timer(uv_timer_t *timer) {
    crowd *c = timer->data;
    uint64_t now = uv_hrtime();
    for (int steps = 0; c->next_step_at <= now; steps++, c->next_step_at += NS_PER_STEP) {
        if (steps < MOST_STEPS_AT_ONCE) {
            step(c);
        } else {
            c->run.skipped_steps += c->phase == PLAYING;
        }
    }
    uv_update_time(&c->loop);
    now = uv_hrtime();
    uv_timer_start(timer, on_timer, (c->next_step_at > now ? c->next_step_at - now : 0) / NS_PER_MS + 1, 0);
}

static void on_signal(uv_signal_t *signal, int number) {
    (void)number;
    crowd *c = signal->data;
    if (c->phase != LEAVING) {
        begin_phase(c, LEAVING);
    }
}

static bool play(crowd *c, td_error *error) {
    static const int numbers[] = {SIGINT, SIGTERM};
    int status = uv_loop_init(&c->loop);
    if (status != 0) {
        return td_fail(error, TD_IO_FAILED, "cannot start an event loop: %s", uv_strerror(status));
    }
    c->dialer = tdi_dialer_open(&c->loop, c->url.is_secure, c->flags.authorities, error);
    if (c->dialer) {
        for (size_t i = 0; i < TDI_COUNT(numbers); i++) {
            uv_signal_init(&c->loop, &c->signals[i]);
            uv_signal_start(&c->signals[i], on_signal, numbers[i]);
            c->signals[i].data = c;
        }
        uv_timer_init(&c->loop, &c->timer);
        c->timer.data = c;
        c->next_step_at = uv_hrtime();
        uv_timer_start(&c->timer, on_timer, 0, 0);
        uv_run(&c->loop, UV_RUN_DEFAULT);
        uv_close((uv_handle_t *)&c->timer, NULL);
        for (size_t i = 0; i < TDI_COUNT(numbers); i++) {
            uv_close((uv_handle_t *)&c->signals[i], NULL);
        }
        tdi_dialer_close(c->dialer);
    }
    uv_loop_close(&c->loop);
    return c->dialer != NULL;
}

static bool set_up(crowd *c, td_error *error) {
    const flags *f = &c->flags;
    if (!f->url) {
        return td_fail(error, TD_BAD_DATA,
                       "bots needs a room's link: tandem bots --url http://127.0.0.1:8080/");
    }
    return tdi_room_url_parse(&c->url, f->url, error) &&
           (!f->token_key || tdi_token_key_read(&c->key, f->token_key, error)) &&
           (c->project = tdi_project_open_code(f->game, error)) &&
           ((c->bots = calloc((size_t)f->count, sizeof *c->bots)) || tdi_out_of_memory(error));
}

static tdi_exit run(int argc, char **argv) {
    crowd c = {.flags = {.game = ".", .count = 10, .rooms = 1, .seconds = 10, .seed = 1},
               .tokens.allocator = &tdi_heap};
    flags *f = &c.flags;
    const tdi_option options[] = {
        TDI_GAME_OPTION(&f->game),
        {"url", "U", "the room's link, as `serve` prints it", .text = &f->url},
        {"count", "N", "how many bots (default: 10)", .integer = &f->count, .minimum = 1, .maximum = 50000},
        {"seconds", "S", "how long they play once all have joined (default: 10)", .number = &f->seconds,
         .maximum = 1e7},
        {"rooms", "N", "deal them out among this many rooms, named after the link's (default: 1)",
         .integer = &f->rooms, .minimum = 1, .maximum = 50000},
        {"still", NULL, "stand still instead of wandering", .flag = &f->stands_still},
        {"seed", "N", "seed their wandering (default: 1)", .natural = &f->seed},
        {"token-key", "FILE", "sign a join token for each with the server's key", .text = &f->token_key},
        {"ca", "FILE", "trust these PEM certificates for https", .text = &f->authorities},
        TDI_JSON_OPTION(&f->is_json),
        {0},
    };
    tdi_exit status;
    tdi_usage usage = {&tdi_bots_command, .options = options,
                       .notes =
                           "The game must be the one that the server runs. It exits 1 if any bot fails."};
    if (!tdi_parse_options(&usage, argc, argv, &status)) {
        return status;
    }
    td_error error;
    if (set_up(&c, &error) && play(&c, &error)) {
        status = tdi_report_bots(c.bots, (uint32_t)f->count, &c.run, f->is_json);
    } else {
        status = tdi_complain(&error);
    }
    for (uint32_t i = 0; i < c.started; i++) {
        tdi_bot_free(&c.bots[i]);
    }
    free(c.bots);
    tdi_arena_free(&c.tokens);
    if (c.project) {
        tdi_project_close(c.project);
    }
    return status;
}

const tdi_command tdi_bots_command = {"bots", "Plays in a served room with many real clients, for load.",
                                      run};
