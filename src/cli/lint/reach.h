// Which of a game's code is simulation: all of it, except what only views, callbacks and Client systems
// reach.
#pragma once

#include "cli/lint/program.h"

// Of one symbol.
typedef struct tdi_reach {
    bool by_simulation, by_page;
    uint32_t through; // The use by which the simulation first reached it, or TDI_ABSENT if it starts there.
    bool draws;       // It takes a number from the world's random stream, or calls something that does.
} tdi_reach;

// One for each symbol, in the program's arena. NULL when memory runs out.
const tdi_reach *tdi_find_reach(tdi_program *program);
