// What a server and a client both need in order to run libwebsockets on a libuv loop.
#pragma once

#include <libwebsockets.h>
#include <stdint.h>
#include <uv.h>

#define TDI_NO_LWS "libwebsockets did not start; it needs the package libwebsockets-evlib-uv"

// Sets the process's limit of open files to what is wanted, or as near as it may go, and returns how many are
// free for connections. Call it before making a context, which sizes its tables by that limit.
uint32_t tdi_claim_descriptors(uint32_t wanted);

// Closes the context's connections and runs the loop until they have gone. `context` is the definition's
// `pcontext`, and may hold NULL. Call it from outside the loop.
void tdi_lws_destroy(struct lws_context **context, uv_loop_t *loop);
