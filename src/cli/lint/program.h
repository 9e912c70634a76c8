// A game's code as lint sees it: its functions and variables, and which of them uses which.
#pragma once

#include "base/arena.h"
#include "base/map.h"

#include <tandem/game.h>

// What is no function or variable, and is noted as a use of an undefined symbol all the same.
#define TDI_LONG_DOUBLE "long double"
#define TDI_INLINE_ASSEMBLY "asm"
#define TDI_REFEREE "step->referee"

typedef struct tdi_symbol {
    const char *name; // A function's static variable is "function.variable".
    td_source source;
    bool is_defined; // By the game.
    bool is_static;
    bool is_mutable, is_thread_local;
    bool may_be_written; // Something does more with it than read it.
    bool is_view;        // It takes a td_view, which only a page has.
    bool is_entry;       // A scene, a prefab, or a system that runs in the room.
} tdi_symbol;

typedef enum tdi_use_kind {
    TDI_CALLED,
    TDI_NAMED,         // Read, written, or its address taken.
    TDI_GIVEN_TO_PAGE, // Listed as a Client system, or as a callback.
} tdi_use_kind;

typedef struct tdi_use {
    uint32_t user, used; // Symbols.
    tdi_use_kind kind;
    td_source source;
} tdi_use;

// A part of an expression that holds calls. Parts come before the wholes that they are in.
typedef struct tdi_operation {
    uint32_t callee;      // A symbol, or TDI_ABSENT.
    uint32_t left, right; // Operations, or TDI_ABSENT.
    bool is_ordered;      // C says which of the two is evaluated first.
    uint32_t user;
    td_source source;
} tdi_operation;

// A TD_BEHAVIOUR, or a TD_ON, which has no `trust` of its own.
typedef struct tdi_listing {
    const char *type; // The trait's C type.
    td_side trust;
    bool has_callback;
    td_source source;
} tdi_listing;

// Starts as `{.arena.allocator = &tdi_heap}`.
typedef struct tdi_program {
    tdi_arena arena;
    TDI_ARRAY(tdi_symbol) symbols;
    TDI_ARRAY(tdi_use) uses;
    TDI_ARRAY(tdi_operation) operations;
    TDI_ARRAY(tdi_listing) behaviours, listeners;
    tdi_map shared_names; // Of the symbols that are not static.
} tdi_program;

// Adds one C file from its LLVM assembly, which is cut up in the process. Returns false when memory runs out.
bool tdi_program_add(tdi_program *program, char *assembly);

void tdi_program_free(tdi_program *program);
