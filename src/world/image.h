// A world as bytes, by name: its entities, traits, systems' readers, and the attachments that take part.
// An image loads into a world whose traits have since gained, lost, moved or widened fields. A code reload
// goes through one, and so does a world that crosses from WebAssembly. docs/replays.md has the format.
#pragma once

#include "world/world.h"

// Running out of memory fails the writer.
void tdi_image_write(td_world *world, tdi_writer *writer);

// Loads into a world that has only its root. Sections for attachments that it lacks are skipped.
bool tdi_image_read(td_world *world, td_bytes image, td_error *error);
