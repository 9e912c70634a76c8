// Adding to the TD_GAME block of a C file that someone wrote, while every byte of it stays as it was.
#pragma once

#include "base/bytes.h"

typedef struct tdi_game_addition {
    int line;           // Of the block, as the compiler gave it. A file may hold others under #if.
    const char *header; // To include.
    const char *macro;  // Such as "TD_USE_PLUGIN". The new statement follows the last one of its kind.
    const char *symbol; // What it lists.
} tdi_game_addition;

// Writes `source` with the #include and the statement added, laid out as their neighbours are. Returns false
// if it finds no such block.
bool tdi_add_to_game_block(tdi_writer *amended, const char *source, const tdi_game_addition *addition);
