// One page's connection to the devtools: what it has asked to see, and what it has been sent.
#pragma once

#include "dev/devtools.h"

// In the order in which they are sent. A page subscribes to some of them.
typedef enum tdi_feed {
    TDI_FEED_BUILD,
    TDI_FEED_GAME,
    TDI_FEED_CLOCK,
    TDI_FEED_ENTITIES,
    TDI_FEED_VALUES,
    TDI_FEED_TIMINGS,
    TDI_FEED_TRAFFIC,
    TDI_FEED_OUTLINES,
    TDI_FEED_COLLIDERS,
    TDI_FEED_STILLS,
    TDI_FEED_COUNT,
} tdi_feed;

// Zeroed, nothing has been sent.
typedef struct tdi_feed_state {
    uint64_t version; // Of its source, when it was last written out.
    uint64_t digest;  // Of the last message, since most are the same as that and are not sent.
    uint64_t due_at;  // By uv_now.
} tdi_feed_state;

struct tdi_viewer {
    tdi_devtools *devtools;
    // Takes one whole message. False if it has too many waiting.
    struct tdi_viewer_outlet {
        void *context;
        bool (*send)(void *context, td_bytes message, bool is_text);
        size_t (*queued)(void *context);
    } outlet;
    char room[TDI_MAX_ROOM_NAME + 2]; // It need not be open. One too long stays too long.
    bool topics[TDI_FEED_COUNT];
    td_entity watched;
    tdi_feed_state feeds[TDI_FEED_COUNT];
    uint32_t notices_sent;
};

// NULL when there are too many, or memory runs out.
tdi_viewer *tdi_viewer_open(tdi_devtools *devtools, const char *room, struct tdi_viewer_outlet outlet);
void tdi_viewer_close(tdi_viewer *viewer);

// NULL while its room is not open.
tdi_inspector *tdi_viewer_inspector(const tdi_viewer *viewer);

// Makes it start afresh with a room that has closed, or has a new world.
void tdi_viewer_forget_room(tdi_viewer *viewer);

// Sends the devtools' `message` as text.
bool tdi_viewer_send(tdi_viewer *viewer);

// Sends what has changed, unless the page is behind with its reading. While the room runs each feed keeps to
// its own pace, unless it `is_urgent`.
void tdi_viewer_publish(tdi_viewer *viewer, bool is_urgent);

// The feed that a page subscribes to by this name. The error suggests the nearest.
bool tdi_feed_of_topic(const char *topic, tdi_feed *feed, td_error *error);

// Carries out a request, and answers it.
void tdi_viewer_receive(tdi_viewer *viewer, td_bytes text);
