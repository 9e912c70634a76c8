#include "room/http.h"

#include "files/disk.h"

#include <stdio.h>
#include <string.h>

#define PLAIN_TEXT "text/plain; charset=utf-8"

// The header's value, or "" if it is absent or too long.
static const char *header(struct lws *wsi, enum lws_token_indexes token, char value[TDI_MAX_HEADER]) {
    return lws_hdr_copy(wsi, value, TDI_MAX_HEADER, token) > 0 ? value : "";
}

// Frees the answer. The connection ends, since the request may have a body. lws_return_http_status would not
// tell the client so.
static int send_answer(struct lws *wsi, tdi_answer *answer) {
    static const uint8_t headroom[LWS_PRE];
    tdi_writer whole = {.allocator = &tdi_heap};
    tdi_put(&whole, headroom, sizeof headroom);
    tdi_print(&whole,
              "HTTP/1.1 %s\r\nconnection: close\r\ncache-control: no-store\r\n"
              "x-content-type-options: nosniff\r\ncontent-type: %s\r\ncontent-length: %zu\r\n",
              answer->status, answer->type, answer->body.size);
    if (*answer->location) {
        tdi_print(&whole, "location: %s\r\n", answer->location);
    }
    tdi_print(&whole, "\r\n");
    if (!lws_hdr_total_length(wsi, WSI_TOKEN_HEAD_URI)) {
        tdi_put(&whole, answer->body.data, answer->body.size);
    }
    if (!whole.failed && !answer->body.failed) {
        lws_write(wsi, whole.data + LWS_PRE, whole.size - LWS_PRE, LWS_WRITE_HTTP_FINAL);
    }
    tdi_writer_free(&whole);
    tdi_writer_free(&answer->body);
    return -1;
}

static int refuse(struct lws *wsi, const char *status, const char *advice) {
    tdi_answer answer = {.status = status, .type = PLAIN_TEXT, .body.allocator = &tdi_heap};
    tdi_print(&answer.body, "%s%s", status, advice);
    return send_answer(wsi, &answer);
}

// A browser always sends a Host, so a request without one is no page's.
static bool is_for_other_host(struct lws *wsi, const tdi_audience *audience) {
    char host[TDI_MAX_HEADER];
    return !audience->takes_any_host && lws_hdr_total_length(wsi, WSI_TOKEN_HOST) &&
           !tdi_hosts_include(&audience->hosts, header(wsi, WSI_TOKEN_HOST, host));
}

static int refuse_host(struct lws *wsi) {
    return refuse(wsi, "403 Forbidden",
                  ": to answer to this host name, start the server with --allow-host NAME");
}

static const tdi_endpoint *find_endpoint(const tdi_routes *routes, const char *path) {
    for (uint32_t i = 0; i < routes->endpoint_count; i++) {
        if (strcmp(routes->endpoints[i].path, path) == 0) {
            return &routes->endpoints[i];
        }
    }
    return NULL;
}

static int serve_file(struct lws *wsi, const tdi_site_file *found) {
    char encodings[TDI_MAX_HEADER], headers[TDI_MAX_HEADER];
    bool is_compressed =
        found->brotli_file && tdi_accepts_brotli(header(wsi, WSI_TOKEN_HTTP_ACCEPT_ENCODING, encodings));
    int size =
        snprintf(headers, sizeof headers,
                 "cache-control: no-cache\r\nvary: accept-encoding\r\nx-content-type-options: nosniff\r\n%s",
                 is_compressed ? "content-encoding: br\r\n" : "");
    int ended = lws_serve_http_file(wsi, is_compressed ? found->brotli_file : found->file, found->type,
                                    headers, size);
    return ended ? -1 : 0;
}

int tdi_http_serve(struct lws *wsi, const tdi_audience *audience, const tdi_routes *routes,
                   const char *path) {
    const tdi_endpoint *endpoint = find_endpoint(routes, path);
    if (!(endpoint && endpoint->takes_any_host) && is_for_other_host(wsi, audience)) {
        return refuse_host(wsi);
    }
    if (!lws_hdr_total_length(wsi, WSI_TOKEN_GET_URI) && !lws_hdr_total_length(wsi, WSI_TOKEN_HEAD_URI)) {
        return refuse(wsi, "405 Method Not Allowed", "");
    }
    if (endpoint) {
        tdi_answer answer = {.status = "200 OK", .type = PLAIN_TEXT, .body.allocator = &tdi_heap};
        endpoint->answer(endpoint->context, &answer);
        return send_answer(wsi, &answer);
    }
    const tdi_site_file *found = tdi_site_find(routes->site, path);
    return found ? serve_file(wsi, found) : refuse(wsi, "404 Not Found", "");
}

// A browser always names the page that opens a socket. Any other program could name whatever it liked.
static bool is_from_allowed_page(struct lws *wsi, const tdi_audience *audience, const tdi_channel *channel) {
    if (!lws_hdr_total_length(wsi, WSI_TOKEN_ORIGIN)) {
        return true;
    }
    char value[TDI_MAX_HEADER], host[TDI_MAX_HEADER];
    const char *origin = header(wsi, WSI_TOKEN_ORIGIN, value), *after_scheme = strstr(origin, "://");
    return (!channel->is_for_own_page && tdi_origins_include(&audience->origins, origin)) ||
           (after_scheme && strcasecmp(after_scheme + strlen("://"), header(wsi, WSI_TOKEN_HOST, host)) == 0);
}

const tdi_channel *tdi_channel_at(const tdi_routes *routes, const char *path, char rest[TDI_MAX_HEADER]) {
    for (const tdi_channel *channel = routes->channels; channel < routes->channels + routes->channel_count;
         channel++) {
        size_t length = strlen(channel->path);
        if (strncmp(path, channel->path, length) == 0 && (!path[length] || path[length] == '/')) {
            (void)snprintf(rest, TDI_MAX_HEADER, "%s", path + length + (path[length] == '/'));
            return channel;
        }
    }
    return NULL;
}

const tdi_channel *tdi_http_channel(struct lws *wsi, const tdi_routes *routes, char rest[TDI_MAX_HEADER]) {
    char value[TDI_MAX_HEADER];
    return tdi_channel_at(routes, header(wsi, WSI_TOKEN_GET_URI, value), rest);
}

int tdi_http_confirm_upgrade(struct lws *wsi, const tdi_audience *audience, const tdi_routes *routes,
                             char *offer) {
    char protocol[TDI_MAX_HEADER], rest[TDI_MAX_HEADER];
    if (strcasecmp(header(wsi, WSI_TOKEN_UPGRADE, protocol), "h2c") == 0) {
        *offer = 0; // It reads the offer again, and finding none it goes on in HTTP/1.1.
        return 0;
    }
    if (strcasecmp(protocol, "websocket") != 0) {
        return -1; // libwebsockets has refused it already.
    }
    const tdi_channel *channel = tdi_http_channel(wsi, routes, rest);
    if (!(channel && channel->is_for_servers) && is_for_other_host(wsi, audience)) {
        return refuse_host(wsi);
    }
    if (!channel) {
        return refuse(wsi, "404 Not Found", "");
    }
    return is_from_allowed_page(wsi, audience, channel)
               ? 0
               : refuse(wsi, "403 Forbidden",
                        ": the Origin is not the Host. A proxy must pass the Host on, and a page from "
                        "elsewhere needs --allow-origin URL");
}
