#include "room/status.h"

#include "room/door.h"

#include <stdio.h>

void tdi_answer_health(void *door, tdi_answer *answer) {
    const tdi_rooms *rooms = ((const tdi_door *)door)->rooms;
    const char *trouble = rooms->is_closing ? "stopping" : !rooms->world.game ? "no game" : NULL;
    answer->status = trouble ? "503 Service Unavailable" : answer->status;
    tdi_print(&answer->body, "%s\n", trouble ? trouble : "ok");
}

void tdi_answer_metrics(void *door, tdi_answer *answer) {
    const tdi_door *own = door;
    tdi_gauges gauges = tdi_rooms_gauges(own->rooms);
    gauges.sockets = own->sockets.total;
    answer->type = "text/plain; version=0.0.4; charset=utf-8";
    tdi_print_metrics(&answer->body, &own->rooms->venue->counters, &gauges);
}

void tdi_answer_new_room(void *door, tdi_answer *answer) {
    (void)door;
    char name[TDI_MAX_ROOM_NAME + 1];
    tdi_invent_room_name(name);
    answer->status = "303 See Other";
    answer->type = "application/json";
    (void)snprintf(answer->location, sizeof answer->location, "./?room=%s", name);
    tdi_print(&answer->body, "{\"room\":\"%s\"}\n", name);
}
