// A server's threads. Each has a loop, with rooms and sockets that no other thread touches. To have another
// do something, a thread changes what they share, under its lock, and rings a bell there.
//
// The mutexes of this layer start zeroed, which on Linux is PTHREAD_MUTEX_INITIALIZER.
#pragma once

#include "room/nap.h"

#include <pthread.h>
#include <sys/queue.h>
#include <tandem/base.h>

// The thread that opens the others. It also accepts connections, and tends the saves and the mods.
#define TDI_HOME_THREAD 0

// A call that any thread may ask one to make. Only the first two members are the owner's.
typedef struct tdi_bell {
    void (*answer)(void *context);
    void *context;
    bool is_rung;
    TAILQ_ENTRY(tdi_bell) queued;
} tdi_bell;

typedef struct tdi_thread {
    uv_loop_t *loop;
    tdi_nap nap;
    struct tdi_dialer *dialer;   // To the other servers of a fleet, while its station is open.
    _Atomic int32_t connections; // That it reads and writes.
    _Atomic int32_t guests;      // Sockets, on any thread, whose rooms it runs.

    pthread_mutex_t lock; // Of the bells. No other lock is taken while it is held.
    TAILQ_HEAD(, tdi_bell) rung;
    uint32_t rung_count;
    uv_async_t alarm;
    tdi_bell stop;
    uv_loop_t own_loop;
    uv_thread_t handle;
    bool is_running;
} tdi_thread;

// Zeroed, there are none, and everything runs on the caller's loop.
typedef struct tdi_threads {
    tdi_thread *items;
    uint32_t count;
} tdi_threads;

// The cores that the process may use, by its affinity and its container's quota.
uint32_t tdi_usable_cores(void);

// Makes the loops, of which `home` is the first. Close them even if it fails.
bool tdi_threads_open(tdi_threads *threads, uv_loop_t *home, uint32_t count, td_error *error);

// Runs every loop but the home one. Before this and after tdi_threads_stop, they are all the caller's.
bool tdi_threads_start(tdi_threads *threads, td_error *error);
void tdi_threads_stop(tdi_threads *threads);

// While they are stopped, answers bells until none is rung.
void tdi_threads_settle(tdi_threads *threads);

// Every other handle of their loops must be closing. It runs each loop once, and closes all but the home one.
void tdi_threads_close(tdi_threads *threads);

// The thread that has the fewest connections for its guests: the best guess for one whose room is unknown.
tdi_thread *tdi_threads_neediest(const tdi_threads *threads);

// The thread answers soon, and once for any number of rings until then. A bell belongs to one thread.
void tdi_ring(tdi_thread *thread, tdi_bell *bell);

// Takes back any ring. Call it on the bell's thread before freeing the bell, once nobody else can ring it.
void tdi_silence(tdi_thread *thread, tdi_bell *bell);
