#include "room/agones.h"

#include "base/memory.h"
#include "room/sidecar.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PORT_VARIABLE "AGONES_SDK_HTTP_PORT"
#define ALLOCATION_STAMP "agones.dev/last-allocated" // An annotation that each allocation sets anew.

#define NS_PER_SECOND 1e9
#define MS_BETWEEN_ROUNDS 500    // Agones wants a ping once a second at the most.
#define ROUNDS_TO_STALL 4        // For which a thread has not answered when that is logged.
#define SECONDS_TO_TAKE_EFFECT 5 // The sidecar only queues a change of state, and may lose it.
#define SECONDS_BETWEEN_COUNTS 2 // Each is a write to the cluster's database.
#define TRIES_TO_SHUT_DOWN 3

// A thread shows that its loop turns by answering this.
typedef struct pulse {
    tdi_bell bell;
    _Atomic uint32_t unanswered;
} pulse;

// A change of state that has been asked for, and has not shown yet.
typedef enum wish { NO_WISH, TO_BE_READY, TO_BE_ALLOCATED } wish;

struct tdi_agones {
    tdi_venue *venue;
    double idle_seconds;
    tdi_sidecar *sidecar;
    pulse *pulses; // One for each of the venue's threads.
    uv_thread_t thread;
    bool has_started;
    _Atomic bool is_stopping;
    uv_mutex_t lock;
    uv_cond_t stop;

    // The rest is its own thread's. Times are in seconds.
    bool is_failing;
    uint64_t joins;
    double needed_at;   // When it last had a player, or was allocated.
    bool awaits_player; // Someone else has allocated it, and nobody has come since.
    char state[32];     // As last seen, like the stamp.
    char stamp[64];
    wish wish;
    double wished_at, counted_at;
};

static double now(void) {
    return (double)uv_hrtime() / NS_PER_SECOND;
}

// ---- Requests

static bool tell(tdi_agones *a, const char *method, const char *path, const char *body, td_error *error) {
    cJSON *answer = tdi_sidecar_call(a->sidecar, method, path, body, error);
    bool is_told = answer != NULL;
    cJSON_Delete(answer);
    return is_told;
}

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static const char *text_of(const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(member(object, key));
    return text ? text : "";
}

// A spell of failures is logged as it begins and as it ends.
static bool note_outcome(tdi_agones *a, bool ok, const td_error *error) {
    if (!ok && !a->is_failing) {
        TDI_LOG(&a->venue->log, TDI_LOG_WARNING, "agonesFailed", {"message", .text = error->message});
    } else if (ok && a->is_failing) {
        tdi_log_write(&a->venue->log, TDI_LOG_WARNING, "agonesRecovered", (tdi_log_field[]){{0}});
    }
    a->is_failing = !ok;
    return ok;
}

// ---- Health

static void answer_pulse(void *context) {
    pulse *p = context;
    p->unanswered = 0;
}

// Returns whether every thread has answered since the last time.
static bool take_pulses(tdi_agones *a) {
    bool are_alive = true;
    for (uint32_t i = 0; i < a->venue->threads.count; i++) {
        uint32_t unanswered = a->pulses[i].unanswered++;
        are_alive &= unanswered == 0;
        if (unanswered == ROUNDS_TO_STALL) {
            TDI_LOG(&a->venue->log, TDI_LOG_ERROR, "threadStalled", {"thread", .number = i});
        }
        tdi_ring(&a->venue->threads.items[i], &a->pulses[i].bell);
    }
    return are_alive;
}

// ---- State

static bool is_in(const tdi_agones *a, const char *state) {
    return strcmp(a->state, state) == 0;
}

static bool is_starting(const tdi_agones *a) {
    return is_in(a, "PortAllocation") || is_in(a, "Creating") || is_in(a, "Starting") ||
           is_in(a, "Scheduled");
}

// Returns whether the text that was kept is another now.
static bool replace_text(char *kept, size_t size, const char *text) {
    bool differs = strncmp(kept, text, size - 1) != 0;
    (void)snprintf(kept, size, "%s", text);
    return differs;
}

static void observe(tdi_agones *a, const cJSON *server) {
    const cJSON *annotations = member(member(server, "object_meta"), "annotations");
    bool has_moved = replace_text(a->state, sizeof a->state, text_of(member(server, "status"), "state"));
    bool is_stamped = replace_text(a->stamp, sizeof a->stamp, text_of(annotations, ALLOCATION_STAMP));
    if (has_moved) {
        TDI_LOG(&a->venue->log, TDI_LOG_INFO, "agonesState", {"state", .text = a->state});
    }
    if (is_in(a, "Allocated") && (has_moved || is_stamped)) {
        a->awaits_player = a->wish != TO_BE_ALLOCATED;
        a->needed_at = now();
    }
    if ((has_moved && !is_starting(a)) || is_stamped || now() - a->wished_at > SECONDS_TO_TAKE_EFFECT) {
        a->wish = NO_WISH;
    }
}

// It also notices a player who has come and gone since the last time.
static bool has_had_players(tdi_agones *a) {
    uint64_t joins = a->venue->counters.joins;
    bool has_had = a->venue->counters.players > 0 || joins != a->joins;
    a->joins = joins;
    if (has_had) {
        a->needed_at = now();
        a->awaits_player = false;
    }
    return has_had;
}

static wish choose(tdi_agones *a, bool is_alive) {
    if (has_had_players(a) && !is_starting(a)) {
        return is_in(a, "Ready") || is_in(a, "Reserved") ? TO_BE_ALLOCATED : NO_WISH;
    }
    bool is_spare = is_in(a, "Allocated") && !a->awaits_player && now() - a->needed_at >= a->idle_seconds;
    return is_alive && (is_starting(a) || is_spare) ? TO_BE_READY : NO_WISH;
}

// Asking twice for Ready could undo an allocation that is made in between, so a wish gets time to show.
static bool steer(tdi_agones *a, bool is_alive, td_error *error) {
    wish next = choose(a, is_alive);
    if (next == NO_WISH || next == a->wish) {
        return true;
    }
    if (!tell(a, "POST", next == TO_BE_READY ? "/ready" : "/allocate", "{}", error)) {
        return false;
    }
    a->wish = next;
    a->wished_at = now();
    return true;
}

// ---- Counters

// Only a counter that the GameServer declares can be set, and to no more than its capacity. Agones writes
// 64-bit numbers as strings.
static bool set_counter(tdi_agones *a, const cJSON *counters, const char *name, long long count,
                        bool *has_set, td_error *error) {
    const cJSON *counter = member(counters, name);
    long long capacity = strtoll(text_of(counter, "capacity"), NULL, 10);
    count = count < capacity ? count : capacity;
    if (!counter || count == strtoll(text_of(counter, "count"), NULL, 10)) {
        return true;
    }
    char path[64], body[64];
    (void)snprintf(path, sizeof path, "/v1beta1/counters/%s", name);
    (void)snprintf(body, sizeof body, "{\"count\":\"%lld\"}", count);
    *has_set = true;
    return tell(a, "PATCH", path, body, error);
}

static bool set_counters(tdi_agones *a, const cJSON *server, td_error *error) {
    if (now() - a->counted_at < SECONDS_BETWEEN_COUNTS) {
        return true;
    }
    const cJSON *counters = member(member(server, "status"), "counters");
    bool has_set = false;
    bool ok = set_counter(a, counters, "players", a->venue->counters.players, &has_set, error) &&
              set_counter(a, counters, "rooms", a->venue->counters.rooms_awake, &has_set, error);
    a->counted_at = ok && has_set ? now() : a->counted_at;
    return ok;
}

// ---- Its thread

// Each round starts from what Agones has, so whatever an earlier one failed to say is said again.
static bool run_round(tdi_agones *a, td_error *error) {
    bool is_alive = take_pulses(a);
    if (is_alive && !tell(a, "POST", "/health", "{}", error)) {
        return false;
    }
    cJSON *server = tdi_sidecar_call(a->sidecar, "GET", "/gameserver", NULL, error);
    bool ok = server && (*text_of(member(server, "status"), "state") ||
                         td_fail(error, TD_BAD_DATA, "GET /gameserver: the answer has no status.state"));
    if (ok) {
        observe(a, server);
        ok = a->is_stopping || (steer(a, is_alive, error) && set_counters(a, server, error));
    }
    cJSON_Delete(server);
    return ok;
}

// Returns false once it must stop.
static bool rest(tdi_agones *a) {
    uv_mutex_lock(&a->lock);
    if (!a->is_stopping) {
        uv_cond_timedwait(&a->stop, &a->lock, MS_BETWEEN_ROUNDS * UINT64_C(1000000));
    }
    uv_mutex_unlock(&a->lock);
    return !a->is_stopping;
}

static void run(void *context) {
    tdi_agones *a = context;
    pthread_setname_np(pthread_self(), "tandem-agones");
    take_pulses(a);
    while (rest(a)) {
        td_error error;
        note_outcome(a, run_round(a, &error), &error);
    }
}

// ---- Opening and closing

static bool read_port(uint16_t *port, td_error *error) {
    const char *text = getenv(PORT_VARIABLE);
    if (!text) {
        return td_fail(error, TD_BAD_DATA,
                       "--agones needs the variable " PORT_VARIABLE
                       ", which Agones sets in a GameServer's pod");
    }
    char *end;
    long number = strtol(text, &end, 10);
    *port = (uint16_t)number;
    return (!*end && number >= 1 && number <= UINT16_MAX) ||
           td_fail(error, TD_BAD_DATA, PORT_VARIABLE " must be a port from 1 to 65535, not '%.100s'", text);
}

tdi_agones *tdi_agones_open(tdi_venue *venue, double idle_seconds, td_error *error) {
    uint16_t port = 0;
    tdi_sidecar *sidecar = read_port(&port, error) ? tdi_sidecar_open(port, error) : NULL;
    if (!sidecar) {
        return NULL;
    }
    tdi_agones *a = malloc(sizeof *a);
    if (!a) {
        tdi_sidecar_close(sidecar);
        tdi_out_of_memory(error);
        return NULL;
    }
    *a = (tdi_agones){.venue = venue, .idle_seconds = idle_seconds, .sidecar = sidecar};
    // Neither can fail on Linux.
    uv_mutex_init(&a->lock);
    uv_cond_init(&a->stop);
    return a;
}

bool tdi_agones_start(tdi_agones *a, td_error *error) {
    a->pulses = calloc(a->venue->threads.count, sizeof *a->pulses);
    if (!a->pulses) {
        return tdi_out_of_memory(error);
    }
    for (pulse *p = a->pulses; p < a->pulses + a->venue->threads.count; p++) {
        p->bell = (tdi_bell){answer_pulse, .context = p};
    }
    int status = uv_thread_create(&a->thread, run, a);
    a->has_started = status == 0;
    return a->has_started || td_fail(error, TD_IO_FAILED, "cannot start a thread: %s", uv_strerror(status));
}

void tdi_agones_stop(tdi_agones *a) {
    if (a && a->has_started) {
        uv_mutex_lock(&a->lock);
        a->is_stopping = true;
        uv_cond_signal(&a->stop);
        uv_mutex_unlock(&a->lock);
        uv_thread_join(&a->thread);
    }
}

// If the sidecar never hears it, Agones still learns from the pod that the server has gone.
static void say_shutdown(tdi_agones *a) {
    td_error error;
    for (int tries = 1;
         !note_outcome(a, tell(a, "POST", "/shutdown", "{}", &error), &error) && tries < TRIES_TO_SHUT_DOWN;
         tries++) {
        uv_sleep(MS_BETWEEN_ROUNDS);
    }
}

void tdi_agones_close(tdi_agones *a) {
    if (!a) {
        return;
    }
    if (a->has_started) {
        say_shutdown(a);
    }
    tdi_sidecar_close(a->sidecar);
    uv_cond_destroy(&a->stop);
    uv_mutex_destroy(&a->lock);
    free(a->pulses);
    free(a);
}
