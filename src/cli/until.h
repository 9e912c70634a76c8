// The condition of --until: a jq filter over the dump of a run.
#pragma once

#include "cli/run.h"

typedef struct tdi_until tdi_until;

// Compiles the filter, for a run with that many clients. On failure it returns NULL, with jq's own words.
tdi_until *tdi_until_create(const char *filter, uint32_t clients, td_error *error);
void tdi_until_destroy(tdi_until *until);

// Tries the filter on the run as it is now. It holds if any of its outputs is neither false nor null.
bool tdi_until_try(tdi_until *until, tdi_run *run, int64_t step, bool *holds, td_error *error);
