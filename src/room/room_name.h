// What a room may be called. A server and those who dial it both check.
#pragma once

#include <tandem/base.h>

#define TDI_MAX_ROOM_NAME 64

// Fails, saying what a name may hold.
bool tdi_check_room_name(const char *name, td_error *error);
