// A map's tilesets, and what each tile's number stands for.
#pragma once

#include "files/tiled/reading.h"

#include <tandem/draw.h>

typedef struct tdi_tile {
    uint32_t flips; // The TDI_FLIPPED bits of its number.
    struct tdi_tileset *tileset;
    uint32_t id;               // Within that.
    tdi_at entry;              // What the tileset says of it. Most tiles have no value here.
    double width, height;      // Before it is flipped.
    double offset_x, offset_y; // By which it is drawn out of place.
    double anchor_x, anchor_y; // What an object's position gives, from 0, 0 at its top left to 1, 1.
} tdi_tile;

bool tdi_read_tilesets(tdi_tiled *map, const tdi_at *list);
void tdi_free_tilesets(tdi_tiled *map);

// Looks up a number from a layer or an object, which `at` is.
bool tdi_find_tile(tdi_tiled *map, const tdi_at *at, uint32_t number, tdi_tile *tile);

// Fills in all of a sprite but its place and size. Its image is listed among the game's.
bool tdi_tile_sprite(tdi_tiled *map, const tdi_tile *tile, const tdi_layer_look *layer, td_sprite *sprite);

// Counts sprites against the map's limit.
bool tdi_count_sprites(tdi_tiled *map, const tdi_at *at, uint64_t count);
