// tandem.json: a game's name, models, first scene and room settings.
#pragma once

#include "files/mod_settings.h"
#include "files/models.h"
#include "net/stream_settings.h"

#include <tandem/trait.h>

#define TDI_MAX_THREADS 256

// The "room" object. A field added here is read, checked, defaulted and given a flag of `serve` with
// no other change.
// clang-format off
TD_TRAIT(tdi_room_settings, "room",
         TD_U32(maxPlayers, 64, TD_RANGE(1, 10000, 1)),
         TD_U32(sendRate, TDI_USUAL_SEND_RATE, TD_RANGE(1, 60, 1)),
         TD_F32(interestRadius, 0, TD_RANGE(0, 100000, 1)),
         TD_U32(bytesPerSecond, TDI_USUAL_BYTES_PER_SECOND, TD_RANGE(1000, 100000000, 1000)),
         TD_U32(graceSeconds, 30, TD_RANGE(0, 86400, 1)),
         TD_U32(silentSeconds, 900, TD_RANGE(1, 86400, 1)),
         TD_U32(emptySeconds, 60, TD_RANGE(0, 86400, 1)),
         TD_U32(saveSeconds, 1, TD_RANGE(0, 3600, 1)),
         TD_U32(messagesPerSecond, 200, TD_RANGE(80, 10000, 1)),
         TD_U32(maxRooms, 1000, TD_RANGE(1, 100000, 1)),
         TD_U32(maxRoomsPerAddress, 16, TD_RANGE(0, 100000, 1)),
         TD_U32(maxSockets, 10000, TD_RANGE(1, 50000, 1)),
         TD_U32(maxSocketsPerAddress, 64, TD_RANGE(0, 50000, 1)),
         TD_U32(threads, 0, TD_RANGE(0, TDI_MAX_THREADS, 1)),
         TD_BOOL(allowGuests, false));
// clang-format on

static inline tdi_stream_settings tdi_stream_settings_of(const tdi_room_settings *room) {
    return (tdi_stream_settings){room->sendRate, room->interestRadius, room->bytesPerSecond};
}

typedef struct tdi_settings {
    const char *name;
    const char *scene; // The first one, or NULL if the file names none.
    tdi_room_settings room;
    tdi_mod_settings mods;
} tdi_settings;

// Reads `folder`/tandem.json, and lists its models in `models`, whose arena then holds the strings.
bool tdi_settings_read(const char *folder, tdi_settings *settings, tdi_models *models, td_error *error);

// Fails, saying what to do, unless the folder has a tandem.json.
bool tdi_check_game_folder(const char *folder, td_error *error);
