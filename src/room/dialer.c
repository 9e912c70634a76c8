#include "room/dialer.h"

#include "files/disk.h"
#include "room/lws.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_URL 2048
#define SECONDS_TO_CONNECT 20
#define FEW_CALLS 64

struct tdi_dialer {
    uv_loop_t *loop; // NULL if the context is another's.
    struct lws_context *context;
    struct lws_vhost *vhost; // NULL for the context's first.
};

// ---- URLs

static bool copy_part(char *to, size_t size, const char *from, size_t length) {
    return (size_t)snprintf(to, size, "%.*s", (int)length, from) < size;
}

static bool take_room_name(tdi_room_url *url, const char *name, size_t length, td_error *error) {
    bool fits = copy_part(url->room, sizeof url->room, name, length);
    return !length || tdi_check_room_name(fits ? url->room : "", error);
}

// `path` runs to the end of the URL.
static bool take_path(tdi_room_url *url, const char *path, bool is_socket, td_error *error) {
    size_t length = strcspn(path, "?#");
    const char *last = memrchr(path, '/', length);
    const char *before = last ? memrchr(path, '/', (size_t)(last - path)) : NULL;
    if (is_socket && before && strncmp(before, "/room/", strlen("/room/")) == 0) {
        return copy_part(url->folder, sizeof url->folder, path, (size_t)(before + 1 - path)) &&
               take_room_name(url, last + 1, (size_t)(path + length - last - 1), error);
    }
    for (const char *item = path + length; *item == '?' || *item == '&';
         item += 1 + strcspn(item + 1, "&#")) {
        const char *name = item + 1 + strlen("room=");
        if (strncmp(item + 1, "room=", strlen("room=")) == 0 &&
            !take_room_name(url, name, strcspn(name, "&#"), error)) {
            return false;
        }
    }
    return copy_part(url->folder, sizeof url->folder, last ? path : "/",
                     last ? (size_t)(last + 1 - path) : 1);
}

bool tdi_room_url_parse(tdi_room_url *url, const char *text, td_error *error) {
    *url = (tdi_room_url){0};
    td_fail(error, TD_BAD_DATA, "'%.200s' is not a room's link, such as http://127.0.0.1:8080/?room=friday",
            text);
    const char *authority = strstr(text, "://");
    authority = authority ? authority + strlen("://") : text;
    size_t length = strcspn(authority, "/?#");
    char origin[MAX_URL];
    const char *scheme, *name, *unused;
    int port = 0;
    if (!copy_part(origin, sizeof origin, text, (size_t)(authority - text) + length) || authority == text ||
        lws_parse_uri(origin, &scheme, &name, &port, &unused) != 0 || !*name || port < 1 ||
        port > UINT16_MAX) {
        return false;
    }
    bool is_socket = strcmp(scheme, "ws") == 0 || strcmp(scheme, "wss") == 0;
    url->is_secure = strcmp(scheme, "https") == 0 || strcmp(scheme, "wss") == 0;
    url->port = (uint16_t)port;
    return (is_socket || url->is_secure || strcmp(scheme, "http") == 0) &&
           copy_part(url->name, sizeof url->name, name, strlen(name)) &&
           copy_part(url->authority, sizeof url->authority, authority, length) &&
           take_path(url, authority + length, is_socket, error);
}

// ---- Calls

static void fail(tdi_outcall *call, const char *reason) {
    if (call && !call->is_settled) {
        call->is_settled = true;
        call->fail(call->channel.context, reason);
    }
}

static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in, size_t size) {
    tdi_outcall *call = user;
    switch (reason) {
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
        fail(call, in ? in : "no reason was given");
        return 0;
    case LWS_CALLBACK_OPENSSL_PERFORM_SERVER_CERT_VERIFICATION: // `size` is 0 for one that ends the call.
        fail(size ? NULL : lws_wsi_user(wsi),
             "its certificate is not trusted, is out of date, or is for another name");
        return 0;
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        call->is_settled = true;
        return tdi_socket_on_open(&call->socket, wsi, &call->channel, "", TDI_LOCAL_ADDRESS, NULL);
    case LWS_CALLBACK_CLIENT_RECEIVE:
        tdi_socket_on_fragment(&call->socket, (td_bytes){in, size});
        return 0;
    case LWS_CALLBACK_CLIENT_WRITEABLE:
        return tdi_socket_on_writable(&call->socket);
    case LWS_CALLBACK_TIMER:
        return tdi_socket_on_timer(&call->socket);
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
        tdi_socket_on_close_frame(&call->socket, (td_bytes){in, size});
        return 0;
    case LWS_CALLBACK_CLOSED_CLIENT_HTTP: // The only word of one that ends while its request waits.
        fail(call, "the server did not answer");
        return 0;
    case LWS_CALLBACK_CLIENT_CLOSED:
        fail(call, "the server closed the connection");
        tdi_socket_on_closed(&call->socket);
        return 0;
    default:
        return 0;
    }
}

static struct lws_context_creation_info vhost_info(bool needs_tls, const char *authorities) {
    static const struct lws_protocols protocols[] = {{.name = "tandem", .callback = on_event}, {0}};
    return (struct lws_context_creation_info){
        .port = CONTEXT_PORT_NO_LISTEN,
        .protocols = protocols,
        .options = LWS_SERVER_OPTION_LIBUV | (needs_tls ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0),
        .client_ssl_ca_filepath = authorities,
        .http_proxy_address = "", // Or it would take $http_proxy, even for loopback.
        .gid = -1,
        .uid = -1,
    };
}

// With `most_calls` 0, it takes as many as the process may have open files.
static tdi_dialer *open_dialer(uv_loop_t *loop, bool needs_tls, const char *authorities, unsigned most_calls,
                               td_error *error) {
    if (authorities && access(authorities, R_OK) != 0) {
        tdi_fail_io(error, "read the certificates", authorities);
        return NULL;
    }
    tdi_dialer *dialer = calloc(1, sizeof *dialer);
    if (!dialer) {
        tdi_out_of_memory(error);
        return NULL;
    }
    dialer->loop = loop;
    lws_set_log_level(0, NULL);
    struct lws_context_creation_info info = vhost_info(needs_tls, authorities);
    info.foreign_loops = (void **)&dialer->loop;
    info.pcontext = &dialer->context;
    info.fd_limit_per_thread = most_calls;
    info.timeout_secs = SECONDS_TO_CONNECT;
    dialer->context = lws_create_context(&info);
    if (!dialer->context) {
        td_fail(error, TD_IO_FAILED, TDI_NO_LWS);
        free(dialer);
        return NULL;
    }
    return dialer;
}

tdi_dialer *tdi_dialer_open(uv_loop_t *loop, bool needs_tls, const char *authorities, td_error *error) {
    tdi_claim_descriptors(UINT32_MAX);
    return open_dialer(loop, needs_tls, authorities, 0, error);
}

tdi_dialer *tdi_dialer_open_small(uv_loop_t *loop, bool needs_tls, const char *authorities, td_error *error) {
    return open_dialer(loop, needs_tls, authorities, FEW_CALLS, error);
}

tdi_dialer *tdi_dialer_open_in(struct lws_context *context, bool needs_tls) {
    struct lws_context_creation_info info = vhost_info(needs_tls, NULL);
    struct lws_vhost *vhost = lws_create_vhost(context, &info);
    tdi_dialer *dialer = vhost ? malloc(sizeof *dialer) : NULL;
    if (dialer) {
        *dialer = (tdi_dialer){.context = context, .vhost = vhost};
    }
    return dialer;
}

void tdi_dial(tdi_dialer *dialer, const tdi_room_url *url, tdi_outcall *call) {
    char path[sizeof url->folder + sizeof "room/" + sizeof url->room];
    (void)snprintf(path, sizeof path, "%sroom%s%s", url->folder, *url->room ? "/" : "", url->room);
    struct lws_client_connect_info info = {
        .context = dialer->context,
        .vhost = dialer->vhost,
        .address = url->name,
        .port = url->port,
        .ssl_connection = LCCSCF_HTTP_NO_FOLLOW_REDIRECT | (url->is_secure ? LCCSCF_USE_SSL : 0),
        .host = url->authority,
        .path = path,
        .alpn = "http/1.1",
        .userdata = call,
    };
    if (!lws_client_connect_via_info(&info)) {
        fail(call, "the name is unknown, or nothing listens there");
    }
}

void tdi_dialer_close(tdi_dialer *dialer) {
    if (dialer && dialer->loop) {
        tdi_lws_destroy(&dialer->context, dialer->loop);
    }
    free(dialer);
}
