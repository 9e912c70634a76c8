// What the walks by row and by chunk share.
#pragma once

#include <tandem/query.h>

// The matches in the block that starts at the index `first`. It points the walk's terms at that block.
uint64_t tdi_walk_match(td_walk *walk, uint32_t first);

// Moves to the first block with a match at or after the index `walk->next_`, and returns those matches. At
// the walk's end it returns 0.
uint64_t tdi_walk_seek(td_walk *walk);
