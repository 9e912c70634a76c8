// Changing one cue's body in a way that suits what it holds.
#pragma once

#include "base/bytes.h"

#include <cjson/cJSON.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

// For text, and for the engine's binary formats, where it keeps the lengths around a change in step with it.
void mutate_bytes(tdi_writer *body);

// Changes one value of a JSON object. False, with nothing done, if the body is not one.
bool mutate_json(tdi_writer *body);

// Turns the "data" of a Tiled layer into base64, with the `n`th of the four compressions.
void pack_layer(cJSON *layer, uint32_t n);
