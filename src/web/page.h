// What the page calls in a game's WebAssembly module: a world and its stage, behind numbers and bytes.
// page/src/instance.ts is the other side. A pointer that is handed out is valid until the next call.
#pragma once

#include "base/bytes.h"
#include "scene/stage.h"

#include <tandem/player.h>

#define TDI_EXPORT(name) __attribute__((export_name(name)))

typedef struct tdi_page tdi_page;

// A way to play: in a room, alone, or from a recording. Each has a file, whose exports begin it.
typedef struct tdi_play {
    // Steps once. It sets the page's `world` and `content` as soon as it has them, and never changes them.
    bool (*step)(tdi_page *page, const td_input *input, td_error *error);
    void (*set_input)(tdi_page *page, td_props input);                       // NULL if it takes none.
    void (*send)(tdi_page *page, const td_trait *event, const void *record); // Likewise.
} tdi_play;

// It lasts as long as the module's instance, and begins one play at most.
struct tdi_page {
    td_game *game;
    const tdi_play *play;
    void *state;     // The play's own.
    td_world *world; // NULL until there is one to draw.
    td_bytes content;
    tdi_stage *stage;         // NULL until the first step with a world.
    td_error error;           // Why the last call that failed did.
    TDI_ARRAY(uint8_t) inbox; // Where the page puts the bytes that a call takes.
    tdi_writer text;          // The last that an export returned.
    uint32_t anchor_count;
};

extern const td_allocator tdi_page_heap;

// Begins a play, and returns `size` zeroed bytes as its state. NULL with the page's error on failure.
void *tdi_page_begin(tdi_page *page, const tdi_play *play, size_t size);

// Takes the inbox's first `size` bytes for good.
td_bytes tdi_page_keep_inbox(tdi_page *page, uint32_t size);

// Sets fields of any of the player's inputs, from the next step on.
void tdi_page_set_input(tdi_page *page, td_props input);

// Runs the views on the world as it now is, if there is one.
bool tdi_page_update_stage(tdi_page *page, td_error *error);
