// What the player holds and has tapped. It outlasts any one world, as a finger on a key does.
#pragma once

#include "net/client.h"

typedef enum tdi_press { TDI_HELD, TDI_TAPPED } tdi_press;

typedef struct tdi_input {
    const td_trait *trait;
    tdi_writer fields[2]; // By tdi_press: those that were set, in named form.
} tdi_input;

typedef struct tdi_inputs {
    TDI_ARRAY(tdi_input) list; // One for each of the game's.
    tdi_writer scratch;
} tdi_inputs;

// Fills zeroed inputs. Free them even if memory ran out.
bool tdi_inputs_init(tdi_inputs *inputs, const td_game *game, const td_allocator *allocator, td_error *error);
void tdi_inputs_free(tdi_inputs *inputs);

// Sets the client's inputs for its next step, which uses up the taps.
void tdi_inputs_give(tdi_inputs *inputs, tdi_client *client);

void tdi_inputs_forget(tdi_inputs *inputs, tdi_press press);
