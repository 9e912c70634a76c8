#include "room/sidecar.h"

#include "base/bytes.h"
#include "base/error.h"
#include "files/disk.h"

#include <libwebsockets.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PROTOCOL "sidecar"
#define SECONDS_TO_ANSWER 2
#define MAX_ANSWER_MIB 4
#define MAX_QUOTED 200 // Bytes of a refusal that go into the error.
#define DESCRIPTORS 8  // Left to itself, libwebsockets makes tables for all that the process may open.
#define READ_SIZE 4096

struct tdi_sidecar {
    struct lws_context *context;
    uint16_t port;
    char authority[sizeof "127.0.0.1:65535"];

    // The call that is under way.
    struct lws *wsi; // NULL once its connection has gone.
    lws_sorted_usec_list_t deadline;
    tdi_writer request; // The LWS_PRE bytes that lws_write needs, and the body. Empty for none.
    tdi_writer answer;
    uint32_t status;
    bool is_complete;
    td_error failure;
};

// ---- Events

static int announce_body(tdi_sidecar *s, struct lws *wsi, unsigned char **at, size_t room) {
    static const unsigned char type[] = "application/json";
    unsigned char *end = *at + room;
    lws_client_http_body_pending(wsi, 1);
    return lws_add_http_header_by_token(wsi, WSI_TOKEN_HTTP_CONTENT_TYPE, type, sizeof type - 1, at, end) ||
           lws_add_http_header_content_length(wsi, s->request.size - LWS_PRE, at, end);
}

static int send_body(tdi_sidecar *s, struct lws *wsi) {
    size_t size = s->request.size - LWS_PRE;
    tdi_writer_clear(&s->request);
    lws_client_http_body_pending(wsi, 0);
    return lws_write(wsi, s->request.data + LWS_PRE, size, LWS_WRITE_HTTP_FINAL) < 0 ? -1 : 0;
}

static int read_some(struct lws *wsi) {
    char buffer[LWS_PRE + READ_SIZE], *at = buffer + LWS_PRE;
    return lws_http_client_read(wsi, &at, &(int){READ_SIZE}) < 0 ? -1 : 0;
}

static int keep(tdi_sidecar *s, const void *piece, size_t size) {
    if (s->answer.size + size > (size_t)MAX_ANSWER_MIB << 20) {
        td_fail(&s->failure, TD_BAD_DATA, "the answer is longer than %d MiB", MAX_ANSWER_MIB);
        return -1;
    }
    tdi_put(&s->answer, piece, size);
    return 0;
}

static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in, size_t size) {
    tdi_sidecar *s = user;
    if (!s || wsi != s->wsi) {
        return 0;
    }
    switch (reason) {
    case LWS_CALLBACK_CLIENT_APPEND_HANDSHAKE_HEADER:
        return s->request.size ? announce_body(s, wsi, in, size) : 0;
    case LWS_CALLBACK_CLIENT_HTTP_WRITEABLE:
        return s->request.size ? send_body(s, wsi) : 0;
    case LWS_CALLBACK_ESTABLISHED_CLIENT_HTTP:
        s->status = lws_http_client_http_response(wsi);
        return 0;
    case LWS_CALLBACK_RECEIVE_CLIENT_HTTP:
        return read_some(wsi);
    case LWS_CALLBACK_RECEIVE_CLIENT_HTTP_READ:
        return keep(s, in, size);
    case LWS_CALLBACK_COMPLETED_CLIENT_HTTP:
        s->is_complete = true;
        return -1;
    case LWS_CALLBACK_WSI_DESTROY:
        s->wsi = NULL;
        lws_cancel_service(s->context); // If a timer ended it, lws_service would now wait for ever.
        return 0;
    default:
        return 0;
    }
}

// libwebsockets has time limits of its own, but none on an answer's body.
static void on_deadline(lws_sorted_usec_list_t *deadline) {
    tdi_sidecar *s = lws_container_of(deadline, tdi_sidecar, deadline);
    if (s->wsi) {
        td_fail(&s->failure, TD_IO_FAILED, "no answer within %d s", SECONDS_TO_ANSWER);
        lws_set_timeout(s->wsi, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
    }
}

// ---- Calls

static void exchange(tdi_sidecar *s, const char *method, const char *path) {
    struct lws_client_connect_info info = {.context = s->context,
                                           .address = "127.0.0.1",
                                           .port = s->port,
                                           .ssl_connection = LCCSCF_HTTP_NO_FOLLOW_REDIRECT,
                                           .host = s->authority,
                                           .method = method,
                                           .path = path,
                                           .local_protocol_name =
                                               PROTOCOL, // Without it, the answer's body is thrown away.
                                           .userdata = s,
                                           .pwsi = &s->wsi};
    s->wsi = lws_client_connect_via_info(&info);
    lws_sul_schedule(s->context, 0, &s->deadline, on_deadline, SECONDS_TO_ANSWER * LWS_US_PER_SEC);
    while (s->wsi) {
        lws_service(s->context, 0);
    }
    lws_sul_cancel(&s->deadline);
}

static cJSON *read_answer(tdi_sidecar *s, td_error *error) {
    const char *text = tdi_written_text(&s->answer);
    cJSON *json = NULL;
    if (s->request.failed || s->answer.failed) {
        tdi_out_of_memory(error);
    } else if (s->failure.status != TD_OK) {
        tdi_error_pass(error, &s->failure);
    } else if (!s->status) {
        td_fail(error, TD_IO_FAILED, "nothing answers at %s", s->authority);
    } else if (s->status != HTTP_STATUS_OK) {
        td_fail(error, TD_IO_FAILED, "status %u: %.*s", s->status,
                (int)tdi_whole_characters(text, MAX_QUOTED), text);
    } else if (!s->is_complete) {
        td_fail(error, TD_IO_FAILED, "the answer was cut short");
    } else if (!(json = cJSON_Parse(text))) {
        td_fail(error, TD_BAD_DATA, "the answer is not JSON");
    }
    return json;
}

cJSON *tdi_sidecar_call(tdi_sidecar *s, const char *method, const char *path, const char *body,
                        td_error *error) {
    static const uint8_t headroom[LWS_PRE];
    s->request = s->answer = (tdi_writer){.allocator = &tdi_heap};
    s->status = 0;
    s->is_complete = false;
    s->failure.status = TD_OK;
    if (body) {
        tdi_put(&s->request, headroom, sizeof headroom);
        tdi_put(&s->request, body, strlen(body));
    }
    if (!s->request.failed) {
        exchange(s, method, path);
    }
    cJSON *json = read_answer(s, error);
    if (!json) {
        tdi_error_prefix(error, "%s %s: ", method, path);
    }
    tdi_writer_free(&s->request);
    tdi_writer_free(&s->answer);
    return json;
}

// ---- Opening and closing

// A context without TLS leaves alone the global that room/station.c has to guard.
tdi_sidecar *tdi_sidecar_open(uint16_t port, td_error *error) {
    static const struct lws_protocols protocols[] = {{.name = PROTOCOL, .callback = on_event}, {0}};
    tdi_sidecar *s = calloc(1, sizeof *s);
    if (!s) {
        tdi_out_of_memory(error);
        return NULL;
    }
    s->port = port;
    (void)snprintf(s->authority, sizeof s->authority, "127.0.0.1:%u", port);
    lws_set_log_level(0, NULL);
    s->context = lws_create_context(&(struct lws_context_creation_info){
        .port = CONTEXT_PORT_NO_LISTEN,
        .protocols = protocols,
        .fd_limit_per_thread = DESCRIPTORS,
        .http_proxy_address = "", // Or it would take $http_proxy, even for loopback.
        .gid = -1,
        .uid = -1,
    });
    if (!s->context) {
        td_fail(error, TD_IO_FAILED, "libwebsockets did not start");
        free(s);
        return NULL;
    }
    return s;
}

void tdi_sidecar_close(tdi_sidecar *s) {
    if (s) {
        lws_context_destroy(s->context);
        free(s);
    }
}
