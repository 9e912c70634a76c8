#include "dev/viewer.h"
#include "files/disk.h"

#include <string.h>

#define MS_BETWEEN_PUBLISHING 50
#define MOST_BYTES_QUEUED (256 << 20) // A still of a very large world must fit.

enum { CLOSE_UNSUPPORTED = 1003, CLOSE_TOO_LARGE = 1009 };

// ---- Rooms

static void prepare_room(void *context, const char *name, td_world_def *def) {
    const tdi_devtools *devtools = context;
    if (strcmp(name, TDI_MAIN_ROOM) == 0) {
        def->recording = devtools->recording;
    }
}

static void on_room_opened(void *context, tdi_room *room) {
    (void)context;
    tdi_inspector_attach(room);
}

static void on_room_closing(void *context, tdi_room *room) {
    const tdi_devtools *devtools = context;
    for (uint32_t i = 0; i < devtools->viewers.count; i++) {
        if (strcmp(devtools->viewers.items[i]->room, tdi_room_name(room)) == 0) {
            tdi_viewer_forget_room(devtools->viewers.items[i]);
        }
    }
    tdi_inspector_detach(room);
}

static bool step_room(void *context, tdi_room *room, td_error *error) {
    (void)context;
    tdi_inspector *inspector = tdi_inspector_of(room);
    return inspector ? tdi_inspector_step(inspector, error) : td_world_step(tdi_room_world(room), error);
}

// ---- The socket

static bool send_to_socket(void *socket, td_bytes message, bool is_text) {
    return tdi_socket_send(socket, message, is_text);
}

static size_t queued_on_socket(void *socket) {
    return tdi_socket_queued(socket);
}

static void *on_open(void *context, tdi_socket *socket, const char *room) {
    return tdi_viewer_open(context, room,
                           (struct tdi_viewer_outlet){socket, send_to_socket, queued_on_socket});
}

static void on_message(void *session, td_bytes message, bool is_text) {
    tdi_viewer *viewer = session;
    if (message.size > TDI_MAX_DEV_REQUEST) {
        tdi_socket_end(viewer->outlet.context, CLOSE_TOO_LARGE, "a request may have at most 1 MiB");
    } else if (!is_text) {
        tdi_socket_end(viewer->outlet.context, CLOSE_UNSUPPORTED, "a request is JSON text");
    } else {
        tdi_viewer_receive(viewer, message);
    }
}

static void on_close(void *session, uint16_t code) {
    (void)code;
    tdi_viewer_close(session);
}

tdi_channel tdi_devtools_channel(tdi_devtools *devtools) {
    return (tdi_channel){.path = "/dev",
                         .context = devtools,
                         .max_message = TDI_MAX_DEV_REQUEST,
                         .max_queue = MOST_BYTES_QUEUED,
                         .open = on_open,
                         .receive = on_message,
                         .close = on_close,
                         .is_for_own_page = true};
}

// ---- The whole

static void on_timer(uv_timer_t *timer) {
    const tdi_devtools *devtools = timer->data;
    for (uint32_t i = 0; i < devtools->viewers.count; i++) {
        tdi_viewer_publish(devtools->viewers.items[i], false);
    }
}

void tdi_devtools_open(tdi_devtools *devtools, tdi_rooms *rooms) {
    *devtools = (tdi_devtools){.rooms = rooms, .news = 1, .message.allocator = &tdi_heap};
    rooms->venue->hooks =
        (tdi_room_hooks){devtools, prepare_room, on_room_opened, on_room_closing, step_room};
    uv_timer_init(rooms->venue->loop, &devtools->timer);
    devtools->timer.data = devtools;
    uv_timer_start(&devtools->timer, on_timer, MS_BETWEEN_PUBLISHING, MS_BETWEEN_PUBLISHING);
}

void tdi_devtools_stop(tdi_devtools *devtools) {
    if (devtools->rooms) {
        uv_close((uv_handle_t *)&devtools->timer, NULL);
    }
}

void tdi_devtools_free(tdi_devtools *devtools) {
    if (devtools->rooms) {
        TDI_FREE_ARRAY(&tdi_heap, &devtools->viewers);
        tdi_writer_free(&devtools->message);
    }
}

void tdi_devtools_announce(tdi_devtools *devtools, const tdi_build_news *build) {
    bool is_reload = build->edition != devtools->build.edition;
    devtools->build = *build;
    devtools->news++;
    for (uint32_t i = 0; i < devtools->viewers.count; i++) {
        if (is_reload) {
            tdi_viewer_forget_room(devtools->viewers.items[i]);
        }
        tdi_viewer_publish(devtools->viewers.items[i], true);
    }
}
