// A path whose answer to GET is worked out when it is asked for.
#pragma once

#include "base/bytes.h"

// It starts as an empty "200 OK" of plain text. Its strings must last until the next answer.
typedef struct tdi_answer {
    const char *status;
    const char *type;
    char location[128]; // For a redirect.
    tdi_writer body;
} tdi_answer;

typedef struct tdi_endpoint {
    const char *path; // Such as "/healthz".
    void *context;
    void (*answer)(void *context, tdi_answer *answer);
    bool takes_any_host; // For monitors, which ask by an address that the server cannot know.
} tdi_endpoint;
