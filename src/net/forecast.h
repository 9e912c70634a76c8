// A client's predicted state as bytes, and the room's word that it stands over.
//
// A row is one trait of one entity, with its value or its absence. The state is the rows of what the player
// owns and of what every client moves, and any other predicted row that the client has changed: a guess, such
// as that a door opens. Equal states give equal bytes.
#pragma once

#include "net/predicted.h"

// Starts as `{.world = ..., .wire = ..., .scratch = {.allocator = ...}}`, and is then opened.
typedef struct tdi_forecast {
    td_world *world;
    const tdi_wire *wire;
    tdi_predictables table;
    td_world *word; // The predicted rows, as the stream last had them.
    uint64_t look;  // The world's clock when it held just that.
    tdi_writer scratch;
} tdi_forecast;

// False when memory runs out. The functions below keep that error in the world.
bool tdi_forecast_open(tdi_forecast *forecast);
void tdi_forecast_free(tdi_forecast *forecast);

// Replaces what `state` holds with the present state, and returns whether that has a guess.
bool tdi_forecast_capture(tdi_forecast *forecast, tdi_writer *state);

// Adds the rows that this client reports of an entity that it has authority over.
void tdi_forecast_capture_reported(tdi_forecast *forecast, td_entity entity, tdi_writer *state);

// Each changes the rows that a state lists: to the values that it holds, to the room's word, or to absent.
void tdi_forecast_restore(tdi_forecast *forecast, td_bytes state);
void tdi_forecast_undo(tdi_forecast *forecast, td_bytes state);
void tdi_forecast_remove(tdi_forecast *forecast, td_bytes state);

// Takes what the world holds, after an undo and an update, as the room's word.
void tdi_forecast_note_word(tdi_forecast *forecast);

// Restores those of a state's rows from which the world's differ only as the stream's rounding would.
void tdi_forecast_unround(tdi_forecast *forecast, td_bytes state);

// Writes the rows of a TDI_SECTION_PREDICTED to the world. False if it is damaged.
bool tdi_forecast_take_exact(tdi_forecast *forecast, td_bytes section);

// Whether the world differs from a state in something that the player owns or has guessed.
bool tdi_forecast_refute(tdi_forecast *forecast, td_bytes state);
