#pragma once

#include "cli/service.h"

// tandem.json's room settings, with those that flags gave in their place.
tdi_room_settings tdi_override_settings(tdi_room_settings settings, const tdi_service_flags *flags);
