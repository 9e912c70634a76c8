// What was around a walker when its client made a move, as far as a room can tell.
//
// The room does not know which bodies that client steps ahead and which it is streamed. So a body that has
// changed holds or shoves a walker if it did so as of any step that the client may have had it at, and blocks
// it only if it did so as of all of them.
#pragma once

#include "physics/passage.h"
#include "physics/walk.h"

typedef struct tdi_surroundings {
    tdi_trial *trial;
    tdi_walker before, after;
    float margin; // Metres within which it looks.

    bool is_supported;  // It could stand there, and jump.
    bool is_on_floor;   // Not only on a rim or in a cleft.
    bool is_near_floor; // That may have lifted it on the way.
    bool is_leaning;    // On something too steep to stand on, which slows a fall.
    bool is_deflected;  // By a slanted face, which turns a rise or a fall aside.
    bool is_under, is_beside;
    bool is_blocked; // It has gone into something solid.
    bool is_walled;  // And no moving body that was pressing on it can have put it there.
    bool is_blind;   // Something that the room has forgotten may have held it.

    float carried_level, carried_vertical; // Metres that moving bodies may have taken it.
    float buried_fixed, buried_other;      // How deep it was in bodies before the move.
} tdi_surroundings;

// Looks at the bodies as they are now, and at the past of the one that the move names as its ground. That
// settles nearly every move.
void tdi_survey_quickly(tdi_surroundings *around);

// Looks at the past of every body that has changed, and at where the walker was before.
void tdi_survey_fully(tdi_surroundings *around);
