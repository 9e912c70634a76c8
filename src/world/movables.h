// The bulk of a world's memory is in pieces that hold no pointer to themselves, and that only their owner
// points at. Whoever knows that nothing will use the world for a while may take those away, and bring them
// back.
#pragma once

#include "base/memory.h"

#include <tandem/world.h>

// `move` is given a piece from the world's allocator, or NULL where there is none at present, and returns
// what is to stand in its place.
typedef struct tdi_mover {
    void *(*move)(void *context, void *piece, size_t size);
    void *context;
} tdi_mover;

#define TDI_MOVE_ARRAY(mover, array) \
    ((array)->items =                \
         (mover).move((mover).context, (array)->items, (array)->capacity * sizeof *(array)->items))

// Call it between steps. Until the world is used again, each call meets the same sizes in the same order.
// While any piece is away the world may only be destroyed, and not even that if it is being recorded.
void tdi_move_pieces(td_world *world, tdi_mover mover);

// Frees what the world keeps only to make its next step quicker. That step gives the same bits. Pieces
// may be away.
void tdi_trim_world(td_world *world);
