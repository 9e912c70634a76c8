// The usual carrier: a WebSocket, on an event loop that runs only when it is polled.
#pragma once

#include <tandem/client.h>

typedef struct tdi_websocket tdi_websocket;

// `authorities` is as in td_client_def. NULL on failure.
tdi_websocket *tdi_websocket_create(td_bytes link, const char *authorities, td_error *error);

td_carrier tdi_websocket_carrier(tdi_websocket *websocket);

// Between connections: lets those that were closed say so to the server. It takes NULL.
void tdi_websocket_tidy(tdi_websocket *websocket);

// Its carrier must be closed. It waits as td_client_destroy says, and takes NULL.
void tdi_websocket_destroy(tdi_websocket *websocket);
