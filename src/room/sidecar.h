// JSON over HTTP with a program on this machine's loopback. A call waits for its answer, so make none on a
// thread that runs rooms. One thread at a time may use a sidecar.
#pragma once

#include <cjson/cJSON.h>
#include <tandem/base.h>

typedef struct tdi_sidecar tdi_sidecar;

// It does not connect yet. NULL on failure.
tdi_sidecar *tdi_sidecar_open(uint16_t port, td_error *error);

// Makes one request, and returns the JSON of its answer, to be freed with cJSON_Delete. `body` is JSON, or
// NULL for none. NULL unless the status is 200 and the whole answer comes within 2 s.
cJSON *tdi_sidecar_call(tdi_sidecar *sidecar, const char *method, const char *path, const char *body,
                        td_error *error);

// `sidecar` may be NULL.
void tdi_sidecar_close(tdi_sidecar *sidecar);
