// A client's world that is set to one image of its room after another, for a stage to draw. It is how a page
// shows a paused room and its past. The stream could not: it only goes forward, and some steps behind.
#pragma once

#include "base/bytes.h"

#include <tandem/step.h>

// Starts as `{.game = ..., .player = ..., .content.allocator = ...}`. The player, who may be 0, has the
// camera.
typedef struct tdi_still {
    const td_game *game;
    uint32_t player;
    tdi_writer content;
    td_world *world; // From the first message on, always the same one.
} tdi_still;

// A message is the room's content with its length, and then an image (world/image.h).
void tdi_put_still_head(tdi_writer *message, td_bytes content);

// Writes only what differs from the last image, and runs the Client systems once.
bool tdi_still_show(tdi_still *still, td_bytes message, td_error *error);

void tdi_still_free(tdi_still *still);
