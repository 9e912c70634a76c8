#include "files/tiled/tile_layer.h"

#include "base/hash.h"
#include "files/tiled/cells.h"
#include "files/tiled/objects.h"
#include "files/tiled/solids.h"
#include "files/tiled/tilesets.h"

// The properties of a layer, besides a collider's, and of a tile.
TD_TRAIT(solidity, "solidity", TD_BOOL(solid, true));

#define MOST_SHAPES 16 // On one tile.

// One tile's number, flips and all, and the cells that hold it.
typedef struct stamp {
    tdi_tile tile;
    uint32_t shape_count;
    tdi_rectangle shapes[MOST_SHAPES]; // What blocks, from the cell's top left.
    TDI_ARRAY(uint32_t) cells;
} stamp;

typedef struct layer_reader {
    tdi_tiled *map;
    const tdi_at *at;
    const tdi_layer_look *look;
    bool is_solid;
    TDI_ARRAY(stamp) stamps;
    tdi_map stamp_by_number;
    tdi_rectangles solids;
} layer_reader;

// Where a tile is drawn, from its cell's top left. One that is larger than a cell stands on the bottom left.
static tdi_rectangle drawn_area(const tdi_tiled *map, const tdi_tile *tile) {
    bool is_turned = tile->flips & TDI_FLIPPED_DIAGONALLY;
    double bottom = map->cell_height + tile->offset_y;
    return (tdi_rectangle){tile->offset_x, bottom - (is_turned ? tile->width : tile->height),
                           tile->offset_x + (is_turned ? tile->height : tile->width), bottom};
}

// Tiled swaps x and y first, and mirrors after.
static tdi_rectangle placed_shape(const tdi_tiled *map, const tdi_tile *tile, tdi_rectangle r) {
    tdi_rectangle area = drawn_area(map, tile);
    r = tile->flips & TDI_FLIPPED_DIAGONALLY ? (tdi_rectangle){r.top, r.left, r.bottom, r.right} : r;
    bool flips_x = tile->flips & TDI_FLIPPED_X;
    bool flips_y = tile->flips & TDI_FLIPPED_Y;
    return (tdi_rectangle){flips_x ? area.right - r.right : area.left + r.left,
                           flips_y ? area.bottom - r.bottom : area.top + r.top,
                           flips_x ? area.right - r.left : area.left + r.right,
                           flips_y ? area.bottom - r.top : area.top + r.bottom};
}

static bool read_shapes(tdi_tiled *map, stamp *s) {
    tdi_at group = tdi_member(&s->tile.entry, "objectgroup");
    tdi_at shapes = tdi_member(&group, "objects");
    if (!tdi_tiled_list(&shapes)) {
        return false;
    }
    TDI_EACH_CHILD(at, &shapes) {
        tdi_object shape;
        if (!tdi_read_object(&at, &shape) || !tdi_read_properties(map, &at, NULL, 0)) {
            return false;
        }
        if (shape.outline != TDI_RECTANGLE || shape.keys.rotation != 0) {
            const char *what =
                shape.outline == TDI_RECTANGLE ? "a rotated rectangle" : tdi_outline_word(&shape);
            return tdi_unsupported(&s->tile.entry, tdi_tiled_text(map, "%s as a tile's collision", what),
                                   "draw it with upright rectangles");
        }
        if (s->shape_count == MOST_SHAPES || shape.keys.width == 0 || shape.keys.height == 0) {
            return tdi_refuse(&s->tile.entry,
                              "its collision must be at most %d rectangles, each with an area", MOST_SHAPES);
        }
        s->shapes[s->shape_count++] =
            placed_shape(map, &s->tile,
                         (tdi_rectangle){shape.keys.x, shape.keys.y, shape.keys.x + shape.keys.width,
                                         shape.keys.y + shape.keys.height});
    }
    if (!s->shape_count) {
        s->shapes[s->shape_count++] = (tdi_rectangle){0, 0, map->cell_width, map->cell_height};
    }
    return true;
}

static bool read_stamp(const layer_reader *r, uint32_t number, stamp *s) {
    solidity own = TD_DEFAULTS(solidity);
    const tdi_at *entry = &s->tile.entry;
    return tdi_find_tile(r->map, r->at, number, &s->tile) &&
           (!*tdi_tiled_class(entry) ||
            tdi_unsupported(r->at,
                            tdi_tiled_text(r->map, "painting with the tile %u, which has the class '%.40s',",
                                           s->tile.id, tdi_tiled_class(entry)),
                            "insert it on an object layer")) &&
           tdi_read_properties(r->map, entry, &(tdi_target){.trait = TD_TRAIT_OF(solidity), .record = &own},
                               1) &&
           (!r->is_solid || !own.solid || read_shapes(r->map, s));
}

static bool take_cell(layer_reader *r, uint32_t cell, uint32_t number) {
    tdi_tiled *map = r->map;
    uint32_t found = tdi_map_get(&r->stamp_by_number, number);
    if (found >= r->stamps.count) {
        stamp fresh = {0};
        found = r->stamps.count;
        if (found == TDI_MAX_MAP_SPRITES) {
            return tdi_refuse(r->at, "a layer may have at most %d different tiles", TDI_MAX_MAP_SPRITES);
        }
        if (!read_stamp(r, number, &fresh)) {
            return false;
        }
        if (!TDI_PUSH(&tdi_heap, &r->stamps, fresh) ||
            !tdi_map_put(&tdi_heap, &r->stamp_by_number, number, found)) {
            return tdi_out_of_memory(map->error);
        }
    }
    stamp *s = &r->stamps.items[found];
    uint32_t row = cell / map->columns;
    double x = (cell % map->columns) * map->cell_width;
    double y = row * map->cell_height;
    bool has_memory = !r->look->is_visible || TDI_PUSH(&tdi_heap, &s->cells, cell);
    for (const tdi_rectangle *shape = s->shapes; has_memory && shape < s->shapes + s->shape_count; shape++) {
        has_memory = tdi_add_rectangle(&r->solids, (tdi_rectangle){x + shape->left, y + shape->top,
                                                                   x + shape->right, y + shape->bottom});
    }
    return (has_memory || tdi_out_of_memory(map->error)) &&
           tdi_count_sprites(map, r->at, r->look->is_visible) &&
           (r->solids.count <= TDI_MAX_MAP_SOLIDS ||
            tdi_refuse(r->at, "a layer may have at most %d separate runs of solid tiles",
                       TDI_MAX_MAP_SOLIDS));
}

static td_vec3 middle_of(const layer_reader *r, tdi_rectangle area) {
    return tdi_tiled_point(r->map, r->look->x + (area.left + area.right) / 2,
                           r->look->y + (area.top + area.bottom) / 2);
}

static bool bake_stamp(const layer_reader *r, const stamp *s) {
    tdi_tiled *map = r->map;
    td_sprite sprite;
    if (!tdi_tile_sprite(map, &s->tile, r->look, &sprite)) {
        return false;
    }
    tdi_rectangle area = drawn_area(map, &s->tile);
    td_vec3 size = tdi_tiled_size(map, area.right - area.left, area.bottom - area.top);
    td_vec3 cell = tdi_tiled_size(map, map->cell_width, map->cell_height);
    sprite.width = size.x;
    sprite.height = size.y;
    sprite.position = middle_of(r, area);
    tdi_bake_sprites(map->baker, &sprite,
                     (tdi_sprite_grid){cell.x, -cell.y, map->columns, s->cells.items, s->cells.count});
    return true;
}

// Each goes by its layer and its top left, so an edit elsewhere on the map leaves it as it is.
static void bake_solids(layer_reader *r, tdi_target *collider) {
    tdi_merge_rectangles(&r->solids);
    td_source source = {tdi_tiled_text(r->map, "%s: layer %u", r->map->scene->title, r->look->ordinal), 0};
    uint32_t twins = 0;
    tdi_map corners = {0};
    for (uint32_t i = 0; i < r->solids.count; i++) {
        tdi_rectangle area = r->solids.items[i];
        const char *key = tdi_tiled_text(r->map, "layer%u@%.7g,%.7g", r->look->ordinal,
                                         area.left / r->map->cell_width, area.top / r->map->cell_height);
        // Two of a tile's own rectangles may share a corner.
        if (tdi_map_get(&corners, tdi_hash_text(key, 0)) != TDI_ABSENT) {
            key = tdi_tiled_text(r->map, "%s#%u", key, ++twins);
        } else if (!tdi_map_put(&tdi_heap, &corners, tdi_hash_text(key, 0), 0)) {
            tdi_out_of_memory(&r->map->baker->error);
        }
        td_node_def node = {
            .size = sizeof node, .key = key, .position = middle_of(r, area), .source = source};
        tdi_bake_solid(r->map, node, tdi_tiled_size(r->map, area.right - area.left, area.bottom - area.top),
                       collider);
    }
    tdi_map_free(&tdi_heap, &corners);
}

bool tdi_bake_tile_layer(tdi_tiled *map, const tdi_at *layer, const tdi_layer_look *look) {
    size_t count = (size_t)map->columns * map->rows;
    map->cells += count;
    if (map->cells > TDI_MAX_MAP_CELLS) {
        return tdi_refuse(layer, "a map's layers may have at most %d cells in all", TDI_MAX_MAP_CELLS);
    }
    solidity own = TD_DEFAULTS(solidity);
    td_collider fields = TD_DEFAULTS(td_collider);
    tdi_target collider = {.record = &fields};
    uint32_t *cells = tdi_alloc(&tdi_heap, count * sizeof *cells);
    if (!cells) {
        return tdi_out_of_memory(map->error);
    }
    bool ok = tdi_read_collider(map, layer, (tdi_target){.trait = TD_TRAIT_OF(solidity), .record = &own},
                                &collider) &&
              tdi_read_cells(layer, cells, count);
    layer_reader r = {.map = map, .at = layer, .look = look, .is_solid = own.solid};
    for (uint32_t cell = 0; ok && cell < count; cell++) {
        ok = !(cells[cell] & TDI_TILE_NUMBER) || take_cell(&r, cell, cells[cell]);
    }
    for (uint32_t i = 0; i < r.stamps.count; i++) {
        ok = ok && (!look->is_visible || bake_stamp(&r, &r.stamps.items[i]));
        TDI_FREE_ARRAY(&tdi_heap, &r.stamps.items[i].cells);
    }
    if (ok) {
        bake_solids(&r, &collider);
    }
    tdi_free(&tdi_heap, cells);
    TDI_FREE_ARRAY(&tdi_heap, &r.stamps);
    TDI_FREE_ARRAY(&tdi_heap, &r.solids);
    tdi_map_free(&tdi_heap, &r.stamp_by_number);
    return ok;
}
