// The endpoints of a server of rooms. The context of each is its tdi_door.
#pragma once

#include "room/endpoint.h"

// /healthz: 200 while it takes players, and otherwise 503.
void tdi_answer_health(void *door, tdi_answer *answer);

// /metrics, for Prometheus.
void tdi_answer_metrics(void *door, tdi_answer *answer);

// /new: a redirect to the link of a room that nobody knows yet. The room is made when someone joins it.
void tdi_answer_new_room(void *door, tdi_answer *answer);
