// LLVM assembly, as `clang -S -emit-llvm -g` writes it: a line for each definition, instruction and piece of
// debug information. Macros, comments and includes are gone by then, and every name is resolved.
#pragma once

#include "base/arena.h"

// Starts as `{.arena = ...}`.
typedef struct tdi_assembly {
    tdi_arena *arena;              // For the names that it hands out.
    TDI_ARRAY(const char *) lines; // All but the metadata.
    TDI_ARRAY(const char *) nodes; // The metadata, by number.
    TDI_ARRAY(const char *) files; // By number too: each file node's path, once it has been asked for.
} tdi_assembly;

// Cuts `text` into lines where it lies. Returns false when memory runs out.
bool tdi_assembly_open(tdi_assembly *assembly, char *text);
void tdi_assembly_free(tdi_assembly *assembly);

// A global's name, after '@', or a local value's or a type's, after '%'. It points into its line.
typedef struct tdi_token {
    const char *text; // From the sigil.
    size_t length;
} tdi_token;

// Moves to the next name on the line that is not within a string. Start with `{line, 0}`.
bool tdi_next_token(tdi_token *token);

bool tdi_token_is(tdi_token token, const char *text);

// The name without its sigil, quotes and escapes. NULL when memory runs out.
const char *tdi_token_name(tdi_assembly *assembly, tdi_token token);

// Where in the C sources a line came from. The file is NULL if the compiler made it up.
td_source tdi_source_of_line(tdi_assembly *assembly, const char *line);

// Whether the function that a line defines has a parameter of this type, or one that points to it.
bool tdi_takes_type(const tdi_assembly *assembly, const char *line, const char *type);
