#include "files/tiled/tilesets.h"

#include "files/media.h"
#include "files/tiled/properties.h"
#include "files/values.h"

#include <stdlib.h>
#include <string.h>

// In the order of a grid of three by three, after the first.
TD_ENUM_TYPE(alignment, TD_CHOICE(UNSPECIFIED, "unspecified"), TD_CHOICE(TOP_LEFT, "topleft"),
             TD_CHOICE(TOP, "top"), TD_CHOICE(TOP_RIGHT, "topright"), TD_CHOICE(LEFT, "left"),
             TD_CHOICE(CENTER, "center"), TD_CHOICE(RIGHT, "right"), TD_CHOICE(BOTTOM_LEFT, "bottomleft"),
             TD_CHOICE(BOTTOM, "bottom"), TD_CHOICE(BOTTOM_RIGHT, "bottomright"));

// clang-format off
TD_TRAIT(tileset_keys, "tileset",
         TD_STRING(name, ""), TD_STRING(image, ""), TD_U32(imagewidth, 0), TD_U32(imageheight, 0),
         TD_U16(tilewidth, 0, TD_RANGE(1, 16384, 1)), TD_U16(tileheight, 0, TD_RANGE(1, 16384, 1)),
         TD_U16(margin, 0), TD_U16(spacing, 0), TD_U32(tilecount, 0),
         TD_ENUM(alignment, objectalignment, UNSPECIFIED),
         TD_STRING(tilerendersize, "tile"), TD_STRING(fillmode, "stretch"), TD_STRING(transparentcolor, ""));

// `x`, `y`, `width` and `height` cut a tile out of an image of its own.
TD_TRAIT(tile_keys, "tile",
         TD_U32(id, 0), TD_STRING(image, ""), TD_U16(imagewidth, 0), TD_U16(imageheight, 0),
         TD_U16(x, 0), TD_U16(y, 0), TD_U16(width, 0), TD_U16(height, 0));
// clang-format on

TD_TRAIT(reference_keys, "tileset", TD_U32(firstgid, 0, TD_RANGE(1, TDI_TILE_NUMBER, 1)));
TD_TRAIT(offset_keys, "tileoffset", TD_F64(x, 0), TD_F64(y, 0));
TD_TRAIT(frame_keys, "frame", TD_U32(tileid, 0), TD_U32(duration, 0, TD_RANGE(1, 3600000, 1)));
TD_TRAIT(tileset_properties, "tileset", TD_BOOL(smooth, false));

typedef struct tdi_tileset {
    tdi_at at;
    const char *folder; // Of its file, or of the map.
    uint32_t first;
    tileset_keys keys;
    offset_keys offset;
    tileset_properties properties;
    const char *image; // Its name among the game's, once a tile has been drawn.
    TDI_ARRAY(const cJSON *) entries;
    tdi_map entry_by_id;
} tdi_tileset;

// ---- Reading

static bool read_entry(const tdi_at *at, tile_keys *keys) {
    *keys = TD_DEFAULTS(tile_keys);
    return tdi_tiled_read(at,
                          (tdi_members){TD_TRAIT_OF(tile_keys), keys, "id",
                                        "animation class objectgroup probability properties terrain type"});
}

static bool index_entries(tdi_tileset *set) {
    tdi_at tiles = tdi_member(&set->at, "tiles");
    if (!tdi_tiled_list(&tiles)) {
        return false;
    }
    TDI_EACH_CHILD(entry, &tiles) {
        tile_keys keys;
        if (!read_entry(&entry, &keys)) {
            return false;
        }
        if (tdi_map_get(&set->entry_by_id, keys.id) != TDI_ABSENT) {
            return tdi_refuse(&entry, "the tile %u is listed twice", keys.id);
        }
        if (!tdi_map_put(&tdi_heap, &set->entry_by_id, keys.id, set->entries.count) ||
            !TDI_PUSH(&tdi_heap, &set->entries, entry.value)) {
            return tdi_out_of_memory(entry.error);
        }
    }
    return true;
}

static bool read_body(tdi_tiled *map, tdi_tileset *set, const tdi_at *at) {
    const char *name = cJSON_GetStringValue(tdi_member(at, "name").value);
    set->at = tdi_tiled_call(map, at, tdi_tiled_text(map, "tileset '%.40s'", name ? name : ""));
    set->folder = tdi_tiled_text(map, "%s", tdi_folder_of(at->file).text);
    at = &set->at;
    tileset_keys *keys = &set->keys;
    tdi_at offset = tdi_member(at, "tileoffset");
    tdi_members members = {TD_TRAIT_OF(tileset_keys), keys, "tilewidth tileheight tilecount",
                           "backgroundcolor class columns editorsettings firstgid grid properties terrains "
                           "tiledversion tileoffset tiles transformations type version wangsets"};
    return tdi_tiled_read(at, members) &&
           (!*keys->transparentcolor ||
            tdi_unsupported(at, "a transparent colour", "give the image an alpha channel")) &&
           (strcmp(keys->tilerendersize, "tile") == 0 ||
            tdi_unsupported(at, "the tile render size 'Map Grid Size'", "choose 'Tile Size'")) &&
           (strcmp(keys->fillmode, "stretch") == 0 ||
            tdi_unsupported(at, "the fill mode 'Preserve Aspect Ratio'", "choose 'Stretch'")) &&
           (!offset.value ||
            tdi_tiled_read(&offset, (tdi_members){TD_TRAIT_OF(offset_keys), &set->offset, "", ""})) &&
           tdi_read_properties(
               map, at, &(tdi_target){.trait = TD_TRAIT_OF(tileset_properties), .record = &set->properties},
               1) &&
           index_entries(set);
}

static bool read_external(tdi_tiled *map, tdi_tileset *set, const tdi_at *source) {
    const char *relative = "";
    if (!tdi_read_text(source, &relative)) {
        return false;
    }
    if (tdi_ends_with(relative, ".tsx")) {
        return tdi_unsupported(source, tdi_tiled_text(map, "the XML tileset %.100s", relative),
                               "save it as .tsj, or embed it in the map");
    }
    const char *path =
        tdi_tiled_text(map, "%s", tdi_path_in(tdi_folder_of(source->file).text, relative).text);
    if (!tdi_add_name(&map->bakery->side_files, map->bakery->models.arena, path, map->error)) {
        return false;
    }
    cJSON *root = tdi_bakery_read(map->bakery, path, map->error);
    if (!root) {
        return tdi_locate(source);
    }
    if (!TDI_PUSH(&tdi_heap, &map->documents, root)) {
        cJSON_Delete(root);
        return tdi_out_of_memory(map->error);
    }
    return read_body(map, set, &(tdi_at){.value = root, .file = path, .error = map->error});
}

static bool read_tileset(tdi_tiled *map, const tdi_at *at) {
    enum { MOST_TILESETS = 256 };
    reference_keys reference = {0};
    tdi_at first = tdi_member(at, "firstgid");
    if (!first.value || at->index == MOST_TILESETS) {
        return first.value ? tdi_refuse(at->parent, "a map may have at most %d tilesets", MOST_TILESETS)
                           : tdi_refuse(at, "the key 'firstgid' is missing");
    }
    if (!tdi_read_field(&first, TD_TRAIT_OF(reference_keys), &reference, &(td_field_set){0})) {
        return false;
    }
    if (at->index && reference.firstgid <= map->tilesets.items[at->index - 1]->first) {
        return tdi_refuse(&first, "tilesets must be in order of their first tiles");
    }
    tdi_tileset *set = tdi_arena_copy(
        &map->arena, &(tdi_tileset){.first = reference.firstgid, .keys = TD_DEFAULTS(tileset_keys)},
        sizeof *set);
    if (!set || !TDI_PUSH(&tdi_heap, &map->tilesets, set)) {
        return tdi_out_of_memory(map->error);
    }
    tdi_at source = tdi_member(at, "source");
    return source.value ? read_external(map, set, &source) : read_body(map, set, at);
}

bool tdi_read_tilesets(tdi_tiled *map, const tdi_at *list) {
    bool ok = tdi_tiled_list(list);
    TDI_EACH_CHILD(at, list) {
        ok = ok && read_tileset(map, &at);
    }
    return ok;
}

void tdi_free_tilesets(tdi_tiled *map) {
    for (uint32_t i = 0; i < map->tilesets.count; i++) {
        TDI_FREE_ARRAY(&tdi_heap, &map->tilesets.items[i]->entries);
        tdi_map_free(&tdi_heap, &map->tilesets.items[i]->entry_by_id);
    }
    TDI_FREE_ARRAY(&tdi_heap, &map->tilesets);
}

// ---- Tiles

bool tdi_find_tile(tdi_tiled *map, const tdi_at *at, uint32_t number, tdi_tile *tile) {
    uint32_t bare = number & TDI_TILE_NUMBER;
    tdi_tileset *set = NULL;
    for (uint32_t i = 0; i < map->tilesets.count && map->tilesets.items[i]->first <= bare; i++) {
        set = map->tilesets.items[i];
    }
    uint32_t found = set ? tdi_map_get(&set->entry_by_id, bare - set->first) : TDI_ABSENT;
    if (!set || (*set->keys.image ? bare - set->first >= set->keys.tilecount : found == TDI_ABSENT)) {
        tdi_refuse(at, "it uses the tile %u, which none of the map's tilesets has", bare);
        return false;
    }
    int place =
        (set->keys.objectalignment == UNSPECIFIED ? BOTTOM_LEFT : set->keys.objectalignment) - TOP_LEFT;
    int anchor_row = place / 3;
    *tile = (tdi_tile){.flips = number & (TDI_FLIPPED_X | TDI_FLIPPED_Y | TDI_FLIPPED_DIAGONALLY),
                       .tileset = set,
                       .id = bare - set->first,
                       .width = set->keys.tilewidth,
                       .height = set->keys.tileheight,
                       .offset_x = set->offset.x,
                       .offset_y = set->offset.y,
                       .anchor_x = (place % 3) / 2.0,
                       .anchor_y = anchor_row / 2.0};
    tdi_at entry = set->at;
    entry.value = found == TDI_ABSENT ? NULL : set->entries.items[found];
    tile->entry = tdi_tiled_call(map, &entry, tdi_tiled_text(map, "tile %u", tile->id));
    tile_keys keys = TD_DEFAULTS(tile_keys);
    if (!*set->keys.image && read_entry(&tile->entry, &keys)) {
        tile->width = keys.width ? keys.width : keys.imagewidth;
        tile->height = keys.height ? keys.height : keys.imageheight;
    }
    return (tile->width > 0 && tile->height > 0) || tdi_refuse(&tile->entry, "it has no image");
}

// ---- Images

// An image that has been resized since Tiled last saw it has its tiles under other numbers.
static bool check_size(const tdi_at *at, const char *path, uint32_t width, uint32_t height) {
    enum { SIZE_OFFSET = 16 };
    uint32_t size[2];
    tdi_writer start = {.allocator = &tdi_heap};
    bool is_read = tdi_read_start(path, SIZE_OFFSET + sizeof size, &start, at->error);
    bool is_png = is_read && start.size == SIZE_OFFSET + sizeof size && memcmp(start.data, "\x89PNG", 4) == 0;
    if (is_png) {
        memcpy(size, start.data + SIZE_OFFSET, sizeof size);
    }
    tdi_writer_free(&start);
    if (!is_png) {
        return is_read;
    }
    return (__builtin_bswap32(size[0]) == width && __builtin_bswap32(size[1]) == height) ||
           tdi_refuse(
               at,
               "%.100s is %u by %u pixels, and was %u by %u; open the tileset in Tiled, and save it again",
               tdi_file_name(path), __builtin_bswap32(size[0]), __builtin_bswap32(size[1]), width, height);
}

static bool list_image(tdi_tiled *map, const tdi_at *at, const tdi_tileset *set, tdi_medium grid,
                       const tile_keys *own, const char **name) {
    tdi_path path = tdi_path_in(set->folder, own ? own->image : set->keys.image);
    grid.kind = TD_MEDIA_IMAGE;
    grid.smooth = set->properties.smooth;
    return (tdi_media_find_or_add(&map->bakery->models, grid, path.text, name, map->error) ||
            tdi_locate(at)) &&
           check_size(at, path.text, own ? own->imagewidth : set->keys.imagewidth,
                      own ? own->imageheight : set->keys.imageheight);
}

// A td_sprite plays neighbouring frames at one rate.
static bool read_animation(const tdi_tile *tile, td_sprite *sprite) {
    tdi_at animation = tdi_member(&tile->entry, "animation");
    const tileset_keys *set = &tile->tileset->keys;
    frame_keys first = {0};
    if (!tdi_tiled_list(&animation)) {
        return false;
    }
    TDI_EACH_CHILD(at, &animation) {
        frame_keys frame;
        if (!tdi_tiled_read(&at, (tdi_members){TD_TRAIT_OF(frame_keys), &frame, "tileid duration", ""})) {
            return false;
        }
        first = at.index ? first : frame;
        if (!*set->image || frame.tileid != first.tileid + at.index || frame.duration != first.duration ||
            frame.tileid >= set->tilecount) {
            return tdi_unsupported(&tile->entry, "this animation",
                                   "its frames must follow each other in one image, and last equally long");
        }
        sprite->frame = first.tileid;
        sprite->frames = at.index + 1;
        sprite->fps = 1000.0F / (float)first.duration;
    }
    return true;
}

bool tdi_tile_sprite(tdi_tiled *map, const tdi_tile *tile, const tdi_layer_look *layer, td_sprite *sprite) {
    tdi_tileset *set = tile->tileset;
    *sprite = TD_DEFAULTS(td_sprite);
    sprite->flipX = tile->flips & TDI_FLIPPED_X;
    sprite->flipY = tile->flips & TDI_FLIPPED_Y;
    sprite->flipDiagonal = tile->flips & TDI_FLIPPED_DIAGONALLY;
    sprite->color = layer->tint;
    sprite->opacity = layer->opacity;
    sprite->layer = layer->order;
    sprite->facing = TD_FACE_ENTITY;
    if (!*set->keys.image) {
        tile_keys own;
        bool ok = read_entry(&tile->entry, &own) && read_animation(tile, sprite) &&
                  list_image(map, &tile->entry, set, (tdi_medium){0}, &own, &sprite->image);
        memcpy(sprite->region, (float[]){own.x, own.y, (float)tile->width, (float)tile->height},
               sizeof sprite->region);
        return ok;
    }
    tdi_medium grid = {.frameWidth = set->keys.tilewidth,
                       .frameHeight = set->keys.tileheight,
                       .margin = set->keys.margin,
                       .spacing = set->keys.spacing};
    if (!set->image && !list_image(map, &set->at, set, grid, NULL, &set->image)) {
        return false;
    }
    sprite->image = set->image;
    sprite->frame = tile->id;
    return read_animation(tile, sprite);
}

bool tdi_count_sprites(tdi_tiled *map, const tdi_at *at, uint64_t count) {
    map->sprites += count;
    return map->sprites <= TDI_MAX_MAP_SPRITES ||
           tdi_refuse(at, "a map may draw at most %d tiles", TDI_MAX_MAP_SPRITES);
}
