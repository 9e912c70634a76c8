#include "room/fleet.h"

#include "room/dialer.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

#define SECRET_BYTES 16

bool tdi_fleet_name(tdi_fleet *fleet, const char *origin, bool has_tls, td_error *error) {
    tdi_room_url url;
    if (strncmp(origin, "http", strlen("http")) != 0 || !tdi_room_url_parse(&url, origin, NULL) ||
        strlen(origin) > (size_t)(strstr(origin, "://") - origin) + strlen(":///") + strlen(url.authority)) {
        return td_fail(error, TD_BAD_DATA,
                       "--advertise takes a URL with no path, such as http://10.0.0.5:8080/, not '%.200s'",
                       origin);
    }
    if (strcmp(url.name, "0.0.0.0") == 0 || strcmp(url.name, "::") == 0) {
        return td_fail(error, TD_BAD_DATA,
                       "the other servers cannot reach this one at %.200s; say where they can with "
                       "--advertise, such as http://10.0.0.5:%u/",
                       origin, url.port);
    }
    if (url.is_secure != has_tls) {
        return td_fail(error, TD_BAD_DATA,
                       "--advertise takes an https URL with --tls-cert, and an http one without");
    }
    uint8_t bytes[SECRET_BYTES];
    char secret[2 * SECRET_BYTES + 1];
    randombytes_buf(bytes, sizeof bytes);
    sodium_bin2hex(secret, sizeof secret, bytes, sizeof bytes);
    (void)snprintf(fleet->url, sizeof fleet->url, "%s://%s/forwarded/%s/", url.is_secure ? "https" : "http",
                   url.authority, secret);
    (void)snprintf(fleet->door, sizeof fleet->door, "/forwarded/%s/room", secret);
    return true;
}

// ---- The directory

static tdi_slot *slot_of(tdi_vault *vault, const char *room) {
    char key[TDI_MAX_SAVE_KEY + 1];
    (void)snprintf(key, sizeof key, TDI_ROOM_KEY "%s", room);
    return tdi_vault_slot(vault, key);
}

tdi_slot_state tdi_locate_room(tdi_venue *venue, const char *room, char server[TDI_MAX_SERVER_URL]) {
    tdi_vault *vault = tdi_clerk_vault(venue->clerk);
    tdi_vault_lock(vault);
    const tdi_slot *slot = slot_of(vault, room);
    tdi_slot_state state = slot ? slot->state : TDI_SLOT_UNREADABLE;
    if (state == TDI_SLOT_ELSEWHERE) {
        (void)snprintf(server, TDI_MAX_SERVER_URL, "%.*s", (int)slot->save.size,
                       (const char *)slot->save.data);
    }
    tdi_vault_unlock(vault);
    return state;
}

void tdi_doubt_location(tdi_venue *venue, const char *room) {
    tdi_vault *vault = tdi_clerk_vault(venue->clerk);
    tdi_vault_lock(vault);
    tdi_slot *slot = slot_of(vault, room);
    if (slot && slot->state == TDI_SLOT_ELSEWHERE && !slot->holder) {
        slot->state = TDI_SLOT_WANTED;
        tdi_vault_wake(vault);
    }
    tdi_vault_unlock(vault);
}
