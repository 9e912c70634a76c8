#include "room/threads.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

// ---- Bells

void tdi_ring(tdi_thread *thread, tdi_bell *bell) {
    pthread_mutex_lock(&thread->lock);
    bool is_new = !bell->is_rung;
    if (is_new) {
        bell->is_rung = true;
        thread->rung_count++;
        TAILQ_INSERT_TAIL(&thread->rung, bell, queued);
    }
    pthread_mutex_unlock(&thread->lock);
    if (is_new) {
        uv_async_send(&thread->alarm);
    }
}

static void unqueue(tdi_thread *thread, tdi_bell *bell) {
    if (bell && bell->is_rung) {
        bell->is_rung = false;
        thread->rung_count--;
        TAILQ_REMOVE(&thread->rung, bell, queued);
    }
}

void tdi_silence(tdi_thread *thread, tdi_bell *bell) {
    pthread_mutex_lock(&thread->lock);
    unqueue(thread, bell);
    pthread_mutex_unlock(&thread->lock);
}

// Those that are rung meanwhile wait for the loop's next turn, so that bells cannot keep a step waiting.
// Returns whether there were any.
static bool answer_bells(tdi_thread *thread) {
    pthread_mutex_lock(&thread->lock);
    uint32_t count = thread->rung_count;
    for (uint32_t i = 0; i < count && thread->rung_count; i++) {
        tdi_bell *bell = TAILQ_FIRST(&thread->rung);
        unqueue(thread, bell);
        pthread_mutex_unlock(&thread->lock);
        bell->answer(bell->context);
        pthread_mutex_lock(&thread->lock);
    }
    pthread_mutex_unlock(&thread->lock);
    return count > 0;
}

static void on_alarm(uv_async_t *alarm) {
    answer_bells(alarm->data);
}

void tdi_threads_settle(tdi_threads *threads) {
    for (bool has_answered = true; has_answered;) {
        has_answered = false;
        for (uint32_t i = 0; i < threads->count; i++) {
            has_answered |= answer_bells(&threads->items[i]);
        }
    }
}

// ---- Choosing

// The file holds a quota and its period, or "max" for no quota.
uint32_t tdi_usable_cores(void) {
    uint32_t cores = uv_available_parallelism();
    char line[64] = "", *rest;
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (file) {
        (void)!fgets(line, sizeof line, file);
        (void)fclose(file);
    }
    unsigned long quota = strtoul(line, &rest, 10), period = strtoul(rest, NULL, 10);
    unsigned long allowed = quota && period ? (quota + period - 1) / period : cores;
    return allowed < cores ? (uint32_t)allowed : cores;
}

// Of equals it takes the one with more guests, so a server with one room has all its sockets beside that
// room.
tdi_thread *tdi_threads_neediest(const tdi_threads *threads) {
    tdi_thread *best = threads->items;
    for (tdi_thread *other = best + 1; other < threads->items + threads->count; other++) {
        int32_t lead = (other->guests - other->connections) - (best->guests - best->connections);
        best = lead > 0 || (lead == 0 && other->guests > best->guests) ? other : best;
    }
    return best;
}

// ---- Life

static void stop_loop(void *loop) {
    uv_stop(loop);
}

static int open_thread(tdi_thread *thread, uv_loop_t *home) {
    thread->loop = home ? home : &thread->own_loop;
    int status = home ? 0 : uv_loop_init(thread->loop);
    if (status != 0) {
        return status;
    }
    // It cannot fail: a loop has made the descriptor that its async handles share.
    uv_async_init(thread->loop, &thread->alarm, on_alarm);
    thread->alarm.data = thread;
    thread->stop = (tdi_bell){stop_loop, .context = thread->loop};
    TAILQ_INIT(&thread->rung);
    tdi_nap_open(&thread->nap, thread->loop);
    return 0;
}

static bool check(int status, td_error *error) {
    return status == 0 ||
           td_fail(error, TD_IO_FAILED, "cannot start a thread: %s; ask for fewer with --threads",
                   uv_strerror(status));
}

bool tdi_threads_open(tdi_threads *threads, uv_loop_t *home, uint32_t count, td_error *error) {
    *threads = (tdi_threads){.items = calloc(count, sizeof *threads->items)};
    if (!threads->items) {
        return tdi_out_of_memory(error);
    }
    while (threads->count < count &&
           check(open_thread(&threads->items[threads->count], threads->count ? NULL : home), error)) {
        threads->count++;
    }
    return threads->count == count;
}

static void run_loop(void *loop) {
    pthread_setname_np(pthread_self(), "tandem-rooms");
    uv_run(loop, UV_RUN_DEFAULT);
}

bool tdi_threads_start(tdi_threads *threads, td_error *error) {
    bool ok = true;
    for (uint32_t i = TDI_HOME_THREAD + 1; ok && i < threads->count; i++) {
        tdi_thread *thread = &threads->items[i];
        ok = thread->is_running = check(uv_thread_create(&thread->handle, run_loop, thread->loop), error);
    }
    return ok;
}

void tdi_threads_stop(tdi_threads *threads) {
    for (uint32_t i = 0; i < threads->count; i++) {
        tdi_thread *thread = &threads->items[i];
        if (thread->is_running) {
            tdi_ring(thread, &thread->stop);
            uv_thread_join(&thread->handle);
            thread->is_running = false;
        }
    }
}

void tdi_threads_close(tdi_threads *threads) {
    for (uint32_t i = 0; i < threads->count; i++) {
        tdi_thread *thread = &threads->items[i];
        uv_close((uv_handle_t *)&thread->alarm, NULL);
        tdi_nap_close(&thread->nap);
        uv_run(thread->loop, UV_RUN_NOWAIT);
        if (i != TDI_HOME_THREAD) {
            uv_loop_close(thread->loop);
        }
    }
    free(threads->items);
    *threads = (tdi_threads){0};
}
