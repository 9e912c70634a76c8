// A game with every plugin that has a limit, whose systems do what a test asks.
#pragma once

#include <tandem/tandem.h>

TD_TRAIT(Note, "note", TD_STRING(text, "", TD_CLIENT_WRITABLE));
TD_EVENT(Shout, "shout", TD_FROM_CLIENTS, TD_STRING(text, ""));

typedef struct errands {
    td_system_fn *in_room, *on_client; // Each runs in the next step, once.
    td_scene_fn *scene;                // Declares the scene `asked`.
    uint32_t shouts, most_shouts;      // That the room has heard: in all, and in one step.
} errands;

extern errands the;
