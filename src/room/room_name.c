#include "room/room_name.h"

#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"

bool tdi_check_room_name(const char *name, td_error *error) {
    size_t length = strspn(name, NAME_CHARACTERS);
    return (length && length <= TDI_MAX_ROOM_NAME && !name[length]) ||
           td_fail(error, TD_BAD_DATA, "a room's name is 1 to %d letters, digits, '-' and '_'",
                   TDI_MAX_ROOM_NAME);
}
