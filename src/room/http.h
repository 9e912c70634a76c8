// Answers to HTTP requests. Those that return int return what the libwebsockets callback that asked must.
#pragma once

#include "room/endpoint.h"
#include "room/hosts.h"
#include "room/site.h"
#include "room/socket.h"

#include <libwebsockets.h>

#define TDI_MAX_HEADER 512

// What a server answers. All that it points at must outlive the server, and any of its threads may call.
typedef struct tdi_routes {
    const tdi_site *site; // With one thread, it may change between requests.
    const tdi_endpoint *endpoints;
    uint32_t endpoint_count;
    const tdi_channel *channels;
    uint32_t channel_count;
} tdi_routes;

// Whom it answers.
typedef struct tdi_audience {
    tdi_hosts hosts;
    bool takes_any_host;
    tdi_origins origins;
} tdi_audience;

int tdi_http_serve(struct lws *wsi, const tdi_audience *audience, const tdi_routes *routes, const char *path);

// A request to upgrade the connection. It is allowed if it is for a channel's WebSocket, from a page of this
// server or of an allowed origin, or from a program that is no browser. An offer of HTTP/2 is passed over.
int tdi_http_confirm_upgrade(struct lws *wsi, const tdi_audience *audience, const tdi_routes *routes,
                             char *offer);

// The channel that a path or a request is for, or NULL. Each fills `rest` with what follows the channel's
// path.
const tdi_channel *tdi_channel_at(const tdi_routes *routes, const char *path, char rest[TDI_MAX_HEADER]);
const tdi_channel *tdi_http_channel(struct lws *wsi, const tdi_routes *routes, char rest[TDI_MAX_HEADER]);
