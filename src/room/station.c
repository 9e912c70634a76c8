#include "room/station.h"

#include "room/dialer.h"
#include "room/lws.h"
#include "room/socket_events.h"

#include <stdlib.h>
#include <unistd.h>

#define SECONDS_TO_STALL 20 // A request or a download that makes no progress for this long is closed.

// Left to itself, libwebsockets writes 4 KiB of a message, and waits to be told that it may write the rest.
#define LARGEST_WRITE (64 << 10)

// ---- Connections

typedef struct connection {
    tdi_accepted arrival;
    tdi_station *station;
    tdi_bell bell;
} connection;

static void release(tdi_station *station, const tdi_accepted *arrival) {
    if (arrival->reservation) {
        arrival->channel->release(arrival->channel->context, arrival->reservation);
    }
    tdi_tally_remove(&station->def->connections, arrival->address);
    station->thread->connections--;
}

static void forget(connection *c) {
    if (c) {
        release(c->station, &c->arrival);
        free(c);
    }
}

static void adopt(void *context) {
    connection *c = context;
    tdi_nap_note(&c->station->thread->nap, false);
    struct lws *wsi = lws_adopt_socket_vhost(c->station->vhost, c->arrival.descriptor);
    if (wsi) {
        lws_set_opaque_user_data(wsi, c);
    } else {
        forget(c);
    }
}

void tdi_station_take(tdi_station *station, tdi_accepted arrival) {
    station->thread->connections++;
    connection *c = malloc(sizeof *c);
    if (!c) {
        release(station, &arrival);
        close(arrival.descriptor);
        return;
    }
    *c = (connection){arrival, station, {adopt, .context = c}};
    tdi_ring(station->thread, &c->bell);
}

// ---- Events

static int open_socket(const tdi_station *station, struct lws *wsi, tdi_socket *socket) {
    char rest[TDI_MAX_HEADER];
    const tdi_channel *channel = tdi_http_channel(wsi, &station->def->routes, rest);
    connection *c = lws_get_opaque_user_data(wsi);
    if (channel && c && channel->is_for_servers &&
        tdi_tally_add(&station->def->connections, TDI_LOCAL_ADDRESS, 0, UINT32_MAX) == TDI_COUNTED) {
        tdi_tally_remove(&station->def->connections, c->arrival.address);
        c->arrival.address = TDI_LOCAL_ADDRESS;
    }
    return channel && c ? tdi_socket_on_open(socket, wsi, channel, rest, c->arrival.address, station->thread)
                        : -1;
}

static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *socket, void *in, size_t size) {
    const tdi_station *station = lws_context_user(lws_get_context(wsi));
    switch (reason) {
    case LWS_CALLBACK_HTTP:
        tdi_nap_note(&station->thread->nap, false);
        return tdi_http_serve(wsi, &station->def->audience, &station->def->routes, in);
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return tdi_http_confirm_upgrade(wsi, &station->def->audience, &station->def->routes, in);
    case LWS_CALLBACK_ESTABLISHED:
        return open_socket(station, wsi, socket);
    case LWS_CALLBACK_RECEIVE:
        tdi_socket_on_fragment(socket, (td_bytes){in, size});
        tdi_nap_note(&station->thread->nap, tdi_socket_can_wait(socket));
        return 0;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return tdi_socket_on_writable(socket);
    case LWS_CALLBACK_TIMER:
        return tdi_socket_on_timer(socket);
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
        tdi_socket_on_close_frame(socket, (td_bytes){in, size});
        return 0;
    case LWS_CALLBACK_CLOSED:
        tdi_socket_on_closed(socket);
        return 0;
    case LWS_CALLBACK_WSI_DESTROY:
        forget(lws_get_opaque_user_data(wsi));
        lws_set_opaque_user_data(wsi, NULL);
        return 0;
    case LWS_CALLBACK_RAW_ADOPT: // What a CONNECT request would become.
        return -1;
    default:
        return lws_callback_http_dummy(wsi, reason, socket, in, size);
    }
}

// ---- Opening and closing

static struct lws_context_creation_info info_of(tdi_station *station) {
    static const struct lws_protocols protocols[] = {{.name = "tandem",
                                                      .callback = on_event,
                                                      .per_session_data_size = sizeof(tdi_socket),
                                                      .tx_packet_size = LARGEST_WRITE},
                                                     {0}};
    struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
        .foreign_loops = (void **)&station->thread->loop,
        .pcontext = &station->context,
        .user = station,
        .retry_and_idle_policy = &station->def->liveness,
        .timeout_secs = SECONDS_TO_STALL,
        .max_http_header_data = 16384, // Cookies of other programs on localhost come here too.
        .ssl_cert_filepath = station->def->certificate,
        .ssl_private_key_filepath = station->def->private_key,
        .alpn = "http/1.1",
        .gid = -1,
        .uid = -1,
    };
    info.options |= station->def->certificate ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0;
    return info;
}

static bool has_fellow_servers(const tdi_routes *routes) {
    bool has_them = false;
    for (uint32_t i = 0; i < routes->channel_count; i++) {
        has_them |= routes->channels[i].is_for_servers;
    }
    return has_them;
}

// Each context replaces a global of libwebsockets that a vhost needs to stay as it is, so all contexts come
// before any vhost.
bool tdi_stations_open(tdi_station *stations, uint32_t count, td_error *error) {
    lws_set_log_level(0, NULL);
    bool ok = true;
    for (tdi_station *station = stations; ok && station < stations + count; station++) {
        struct lws_context_creation_info info = info_of(station);
        ok = (station->context = lws_create_context(&info)) != NULL;
    }
    for (tdi_station *station = stations; ok && station < stations + count; station++) {
        struct lws_context_creation_info info = info_of(station);
        ok = (station->vhost = lws_create_vhost(station->context, &info)) != NULL;
        if (ok && has_fellow_servers(&station->def->routes)) {
            station->thread->dialer = tdi_dialer_open_in(station->context, station->def->certificate != NULL);
            ok = station->thread->dialer != NULL;
        }
    }
    return ok || td_fail(error, TD_IO_FAILED, TDI_NO_LWS);
}

void tdi_station_close(tdi_station *station) {
    tdi_lws_destroy(&station->context, station->thread->loop);
    tdi_dialer_close(station->thread->dialer);
    station->thread->dialer = NULL;
}
