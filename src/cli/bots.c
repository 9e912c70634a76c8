// tandem bots: real clients that play in a served room, for load.
#include "base/hash.h"
#include "cli/bots_report.h"
#include "cli/options.h"
#include "cli/project.h"
#include "files/disk.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#define NS_PER_MS 1000000
#define NS_PER_STEP (1000000000 / TD_STEPS_PER_SECOND)
#define MOST_STEPS_AT_ONCE 6
#define MOST_JOINING 16 // At once, so that a crowd's arrival is not the whole of the load.
#define STEPS_TO_LEAVE 120
#define TOKEN_SECONDS 86400
#define DROPS_ONE_IN 3   // Of the bots whose stay is over.
#define RETURNS_ONE_IN 2 // Of those that replace them: it has the same identity.

typedef struct flags {
    const char *game, *url, *token_key, *authorities;
    int64_t count, rooms;
    double seconds, stay, room_seconds;
    uint64_t seed;
    bool stands_still, is_json;
} flags;

typedef enum phase { JOINING, PLAYING, LEAVING } phase;

// One of the crowd. With --stay, one bot after another takes it.
typedef struct slot {
    tdi_bot bot;
    uint64_t player; // The number in its token.
    tdi_writer token;
    uint64_t stay_ns;
} slot;

typedef struct crowd {
    flags flags;
    tdi_room_url url;
    tdi_token_key key;
    tdi_project *project;
    uv_loop_t loop;
    uv_timer_t timer;
    uv_signal_t signals[2];
    tdi_dialer *dialer;
    slot *slots;
    uint32_t started;
    uint64_t players, rolls;
    tdi_bots_tally gone; // The bots that have been replaced.
    phase phase;
    uint64_t next_step_at, phase_began_at;
    tdi_bots_run run;
} crowd;

// ---- Coming and going

static uint32_t roll(crowd *c, uint32_t sides) {
    return (uint32_t)(tdi_hash_u64(c->flags.seed, ++c->rolls) >> 32) % sides;
}

// "" when memory runs out, which the room then refuses in words.
static const char *mint_token(const crowd *c, slot *s) {
    char id[32];
    (void)snprintf(id, sizeof id, "bot-%" PRIu64, s->player);
    cJSON *claims = cJSON_CreateObject();
    cJSON_AddStringToObject(claims, "sub", id);
    cJSON_AddNumberToObject(claims, "exp", (double)(time(NULL) + TOKEN_SECONDS));
    tdi_writer_free(&s->token);
    s->token = (tdi_writer){.allocator = &tdi_heap};
    tdi_token_sign(&s->token, &c->key, claims);
    cJSON_Delete(claims);
    return tdi_written_text(&s->token);
}

static double seconds_in_phase(const crowd *c) {
    return (double)(uv_hrtime() - c->phase_began_at) / 1e9;
}

// With --room-seconds each room takes turns with a twin, and no two of them change over at once.
static tdi_room_url room_for(const crowd *c, uint32_t index) {
    const flags *f = &c->flags;
    uint32_t rooms = (uint32_t)f->rooms, room = index % rooms;
    if (f->room_seconds > 0 && c->phase == PLAYING) {
        uint64_t turn = (uint64_t)(seconds_in_phase(c) / f->room_seconds + (double)room / rooms);
        room += turn % 2 ? rooms : 0;
    }
    tdi_room_url url = c->url;
    if (rooms > 1 || f->room_seconds > 0) {
        (void)snprintf(url.room, sizeof url.room, "%.50s-%u", *c->url.room ? c->url.room : "bots", room + 1);
    }
    return url;
}

static void start_bot(crowd *c, uint32_t index) {
    slot *s = &c->slots[index];
    if (!s->player || roll(c, RETURNS_ONE_IN) != 0) {
        s->player = ++c->players;
    }
    s->stay_ns = (uint64_t)(c->flags.stay * 1e9 * (0.5 + roll(c, 1000) / 1000.0));
    tdi_room_url url = room_for(c, index);
    tdi_bot_def def = {c->project->game, c->key.size ? mint_token(c, s) : NULL,
                       c->flags.seed + ((uint64_t)index << 32) + c->gone.bots, c->flags.stands_still};
    tdi_bot_start(&s->bot, &def, c->dialer, &url);
}

// A bot that has failed keeps its slot, so that a server that refuses is not asked again and again.
static void replace_bots(crowd *c) {
    uint64_t now = uv_hrtime();
    for (uint32_t i = 0; i < c->started; i++) {
        tdi_bot *bot = &c->slots[i].bot;
        uint64_t since = bot->joined_at > c->phase_began_at ? bot->joined_at : c->phase_began_at;
        if (!bot->is_leaving && bot->joined_at && now >= since + c->slots[i].stay_ns) {
            bool drops = roll(c, DROPS_ONE_IN) == 0;
            c->run.dropped += drops;
            (drops ? tdi_bot_drop : tdi_bot_leave)(bot);
        } else if (bot->is_leaving && !bot->socket && bot->failure.status == TD_OK) {
            tdi_tally_bot(&c->gone, bot);
            tdi_bot_free(bot);
            start_bot(c, i);
        }
    }
}

// ---- The run

static tdi_bots_tally tally(const crowd *c) {
    tdi_bots_tally sum = c->gone;
    for (uint32_t i = 0; i < c->flags.count; i++) {
        tdi_tally_bot(&sum, &c->slots[i].bot);
    }
    return sum;
}

static void begin_phase(crowd *c, phase next) {
    tdi_bots_tally sum = tally(c);
    if (next == PLAYING) {
        c->run.crowd = sum.joined;
        c->run.before = sum.traffic;
        c->run.skipped_steps = 0;
    } else if (c->phase == PLAYING) {
        c->run.seconds = seconds_in_phase(c);
        c->run.after = sum.traffic;
    }
    for (uint32_t i = 0; next == LEAVING && i < c->started; i++) {
        tdi_bot_leave(&c->slots[i].bot);
    }
    c->phase = next;
    c->phase_began_at = uv_hrtime();
}

static void step(crowd *c) {
    uint32_t joining = 0, failed = 0, connected = 0;
    for (uint32_t i = 0; i < c->started; i++) {
        tdi_bot *bot = &c->slots[i].bot;
        tdi_bot_step(bot);
        joining += !bot->is_leaving && !bot->joined_at;
        failed += bot->failure.status != TD_OK;
        connected += bot->socket != NULL;
    }
    double elapsed = seconds_in_phase(c);
    bool is_over = elapsed >= c->flags.seconds || failed == c->started;
    if (c->phase == JOINING && !joining && c->started == c->flags.count) {
        begin_phase(c, PLAYING);
    } else if (c->phase == JOINING) {
        for (; joining < MOST_JOINING && c->started < c->flags.count; joining++) {
            start_bot(c, c->started++);
        }
    } else if (c->phase == PLAYING && !is_over && c->flags.stay > 0) {
        replace_bots(c);
    } else if (c->phase == PLAYING && is_over && !joining) {
        begin_phase(c, LEAVING);
    } else if (c->phase == LEAVING && (!connected || elapsed * TD_STEPS_PER_SECOND > STEPS_TO_LEAVE)) {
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
    if (c->phase == PLAYING && c->flags.seconds > 0) {
        c->flags.seconds = 0; // A newcomer who is on the way in is no failure, and may arrive first.
    } else if (c->phase != LEAVING) {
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
           ((c->slots = calloc((size_t)f->count, sizeof *c->slots)) || tdi_out_of_memory(error));
}

static tdi_exit run(int argc, char **argv) {
    crowd c = {.flags = {.game = ".", .count = 10, .rooms = 1, .seconds = 10, .seed = 1}};
    flags *f = &c.flags;
    const tdi_option options[] = {
        TDI_GAME_OPTION(&f->game),
        {"url", "U", "the room's link, as `serve` prints it", .text = &f->url},
        {"count", "N", "how many bots (default: 10)", .integer = &f->count, .minimum = 1, .maximum = 50000},
        {"seconds", "S", "how long they play once all have joined (default: 10)", .number = &f->seconds,
         .maximum = 1e7},
        {"rooms", "N", "deal them out among this many rooms, named after the link's (default: 1)",
         .integer = &f->rooms, .minimum = 1, .maximum = 50000},
        {"stay", "S", "each leaves after about this long, and another comes", .number = &f->stay,
         .minimum = 0.01, .maximum = 1e7},
        {"room-seconds", "S", "newcomers fill a room for this long, and then leave it to end for as long",
         .number = &f->room_seconds, .minimum = 0.01, .maximum = 1e7, .needs = "stay"},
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
        tdi_bots_tally sum = tally(&c);
        status = tdi_report_bots(&sum, &c.run, f->is_json);
    } else {
        status = tdi_complain(&error);
    }
    for (uint32_t i = 0; i < c.started; i++) {
        tdi_bot_free(&c.slots[i].bot);
        tdi_writer_free(&c.slots[i].token);
    }
    free(c.slots);
    if (c.project) {
        tdi_project_close(c.project);
    }
    return status;
}

const tdi_command tdi_bots_command = {"bots", "Plays in a served room with many real clients, for load.",
                                      run};
