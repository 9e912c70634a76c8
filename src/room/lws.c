#include "room/lws.h"

#include <sys/resource.h>

#define MOST_DESCRIPTORS (1 << 18)
#define SPARE_DESCRIPTORS 64

uint32_t tdi_claim_descriptors(uint32_t wanted) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    rlim_t most = wanted < MOST_DESCRIPTORS ? wanted + SPARE_DESCRIPTORS : MOST_DESCRIPTORS;
    limit.rlim_cur = limit.rlim_max < most ? limit.rlim_max : most;
    setrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur > SPARE_DESCRIPTORS ? (uint32_t)limit.rlim_cur - SPARE_DESCRIPTORS : 0;
}

// On a loop that it does not own, libwebsockets closes its handles on the first call, which takes the loop
// two turns, and frees itself on the second.
void tdi_lws_destroy(struct lws_context **context, uv_loop_t *loop) {
    lws_context_destroy(*context);
    uv_run(loop, UV_RUN_NOWAIT);
    uv_run(loop, UV_RUN_NOWAIT);
    lws_context_destroy(*context);
}
