// Going through text that may not be UTF-8, a character at a time.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define TDI_NO_CHARACTER 0xfffdu

// Takes one from text that has not ended. A byte that starts no character gives TDI_NO_CHARACTER.
uint32_t tdi_take_character(const char **text);

// Whether it could end a line or steer a terminal.
static inline bool tdi_is_control(uint32_t character) {
    return character < ' ' || (character >= 0x7f && character < 0xa0) || character == 0x2028 ||
           character == 0x2029;
}
