// Keeps a sleeping room's world small. Its columns are mostly empty cells, and its readers' copies repeat
// them, so they are held compressed until someone comes. The world that comes back is the same to the bit.
#pragma once

#include "base/bytes.h"

#include <tandem/world.h>

// Zeroed, it holds nothing.
typedef struct tdi_stowage {
    void *packed;
    size_t size;
} tdi_stowage;

// Afterwards, if `packed` is set, the world may only be unstowed or destroyed. It is left whole if memory
// runs out, if it is being recorded, or if it is so large that packing it would hold up the thread's other
// rooms.
void tdi_stow_world(tdi_stowage *stowage, td_world *world);

// False when memory runs out, and then nothing has changed.
bool tdi_unstow_world(tdi_stowage *stowage, td_world *world);

void tdi_stowage_free(tdi_stowage *stowage);
